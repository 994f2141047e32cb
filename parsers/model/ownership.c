#include "parsers/model/ownership.h"

#include "parsers/base/path.h"

/* How sure it is that what lies in a folder is not the user's. */
enum certainty {
    NO_SIGN,
    POSSIBLE, /* People package their own programs too. */
    LIKELY,   /* Unless its source is among the user's. */
    CERTAIN,  /* Even if the user has its source at hand. */
};

/* A star stands for any beginning. The first match counts. Not /usr/src or /usr/local as a whole,
 * where people build and install programs of their own. */
static const struct {
    const char *start;
    enum certainty certainty;
} folders[] = {
    {"/usr/include/", CERTAIN},
    {"/usr/src/debug/", CERTAIN},
    {"/build/glibc-", CERTAIN},
    {"/build/gcc-", CERTAIN},
    {"*/include/c++/", CERTAIN},
    {"/rustc/", CERTAIN},
    {"/rust/deps/", CERTAIN},
    {"*/m_replacemalloc/", CERTAIN},
    {"*/.cargo/registry/", CERTAIN},
    {"*/.cargo/git/", CERTAIN},
    {"*/.cargo/", LIKELY},
    {"/usr/local/go/", LIKELY},
    {"*/go/pkg/", LIKELY},
    {"*/usr/include/", LIKELY},
    {"/lib/", LIKELY},
    {"/usr/lib/", LIKELY},
    {"/lib32/", LIKELY},
    {"/usr/lib32/", LIKELY},
    {"/lib64/", LIKELY},
    {"/usr/lib64/", LIKELY},
    {"/usr/libexec/", LIKELY},
    {"[kernel", LIKELY},
    {"[vdso", LIKELY},
    {"/boot/", POSSIBLE},
    {"/bin/", POSSIBLE},
    {"/usr/bin/", POSSIBLE},
    {"/nix/store/", POSSIBLE},
    {"/gnu/store/", POSSIBLE},
};

static enum certainty certainty_of(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *start = folders[i].start;
        if (*start == '*' ? strstr(path, start + 1) != NULL : !strncmp(path, start, strlen(start)))
            return folders[i].certainty;
    }
    return NO_SIGN;
}

bool ownership_is_library_path(const char *path)
{
    return certainty_of(path) >= LIKELY;
}

bool ownership_is_installed(const char *path)
{
    return certainty_of(path) >= POSSIBLE;
}

bool ownership_is_library_file(const struct source_file *file)
{
    enum certainty certainty = certainty_of(file->path);
    if (file->declared_library)
        return true;
    if (file->state == SOURCE_FOUND)
        return certainty == CERTAIN;
    /* Debian's glibc: ./malloc/./malloc/malloc.c, ./string/../sysdeps/x86_64/memset.S */
    struct span path = span_of(file->path);
    return certainty != NO_SIGN ||
           (span_starts(path, "./") && (span_contains(path, "/./") || span_contains(path, "/../")));
}

static bool is_in_kernel(const char *name, const char *object)
{
    struct span base = span_of(path_basename(object));
    return span_starts(base, "[kernel") || span_starts(base, "vmlinux") || span_ends(base, ".ko") ||
           span_contains(base, ".ko.") || span_ends(span_of(name), "_[k]");
}

enum owner ownership_of_code(const char *name, const struct source_file *file, const char *object)
{
    bool in_library_file = ownership_is_library_file(file);
    if (file->state == SOURCE_FOUND && !in_library_file)
        return OWNER_USER;
    if (is_in_kernel(name, object))
        return OWNER_KERNEL;
    if (in_library_file || ownership_is_installed(object))
        return OWNER_LIBRARY;
    return *file->path ? OWNER_USER : OWNER_UNKNOWN;
}

static enum owner owner_in_file(const struct profile *profile, uint32_t id, uint32_t file)
{
    const struct function *function = &profile->functions.at[id];
    if (function->declared_library)
        return OWNER_LIBRARY;
    return ownership_of_code(function->name,
                             &profile->files.at[file != UNKNOWN ? file : function->file],
                             profile->objects.at[function->object].path);
}

enum owner ownership_of_function(const struct profile *profile, uint32_t function)
{
    return owner_in_file(profile, function, UNKNOWN);
}

enum owner ownership_of_location(const struct profile *profile, uint32_t location)
{
    const struct location *record = &profile->locations.at[location];
    return owner_in_file(profile, record->function, record->file);
}
