#include "annotate/source/finder/roots.h"

#include "annotate/host/files.h"
#include "annotate/source/finder/privacy.h"
#include "parsers/base/path.h"
#include "parsers/base/suffixes.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

/* Directory entries that one walk looks at. The current folder may be anything, such as /. */
enum {
    WALK_CURRENT = 100000,
    WALK_NAMED = 2000000,
    FOLDER_COST = 4, /* In entries, as opening a folder is the slow part. */
    DEEPEST_PROBE = 32,
};

struct root {
    const char *path; /* Real, and ending in a slash. */
    enum root_kind kind;
    bool walked, partial;
    struct suffixes suffixes;        /* Of the files that have an expected base name. */
    ARRAY(struct string_list) files; /* By suffix. */
};

struct path_map {
    const char *from, *to; /* Normalised. `to` is a root's path. */
};

struct roots {
    ARRAY(struct root) all; /* Named ones first. */
    ARRAY(struct path_map) maps;
    const char *current;   /* Ending in a slash; NULL unless it is allowed. */
    const char *work_tree; /* Likewise, and NULL if git has none around the current folder. */
    struct strings expected;
    bool expects_code;
    struct arena arena;
};

struct search {
    struct roots *roots;
    const char *path;
    const char *tail; /* The path without the "../" that it starts with. */
    unsigned kinds;
    struct candidates found;
};

static const char *real_folder(struct roots *roots, const char *path)
{
    char real[PATH_MAX];
    if (!realpath(path, real))
        return NULL;
    if (file_is_folder(real))
        return arena_printf(&roots->arena, "%s%s", real, real[1] ? "/" : "");
    errno = ENOTDIR;
    return NULL;
}

static const char *add_named_root(struct roots *roots, const char *folder, const char *option,
                                  struct diag *diag)
{
    const char *path = real_folder(roots, folder);
    if (path)
        ARRAY_PUSH(roots->all, (struct root){.path = path, .kind = ROOT_NAMED});
    else
        diag_report(diag, SEVERITY_ERROR, folder, 0, "%s needs a folder: %s", option,
                    strerror(errno));
    return path;
}

/* /build/proj=src */
static bool add_map(struct roots *roots, const char *text, struct diag *diag)
{
    const char *equals = strchr(text, '=');
    if (!equals || equals == text || !equals[1])
        return diag_error(diag, NULL, 0, "--map-path takes OLD=NEW, as in /build/src=src, not '%s'",
                          text);
    struct path_map map = {
        .from =
            path_normalise(&roots->arena, arena_copy(&roots->arena, span_between(text, equals))),
        .to = add_named_root(roots, equals + 1, "--map-path", diag),
    };
    ARRAY_PUSH(roots->maps, map);
    return map.to != NULL;
}

static void add_current_root(struct roots *roots)
{
    roots->current = real_folder(roots, ".");
    if (!roots->current)
        return;
    struct span top = span_of(roots->current);
    while (top.size && access(arena_printf(&roots->arena, "%.*s.git", SPAN_ARG(top)), F_OK) != 0)
        top.size = top.size > 1 ? span_find_last(span_head(top, top.size - 1), '/') + 1 : 0;
    roots->work_tree = top.size ? arena_copy(&roots->arena, top) : NULL;
    const char *path = top.size ? roots->work_tree : roots->current;
    ARRAY_PUSH(roots->all, (struct root){.path = path, .kind = ROOT_CURRENT});
}

struct roots *roots_open(const struct source_roots *given, struct diag *diag)
{
    struct roots *roots = memory_zeroed(1, sizeof *roots);
    bool ok = true;
    ARRAY_EACH (folder, given->folders)
        ok = ok && add_named_root(roots, *folder, "--source-dir", diag);
    ARRAY_EACH (map, given->path_maps)
        ok = ok && add_map(roots, *map, diag);
    if (!ok) {
        roots_close(roots);
        return NULL;
    }
    if (given->current_folder)
        add_current_root(roots);
    return roots;
}

void roots_close(struct roots *roots)
{
    if (!roots)
        return;
    ARRAY_EACH (root, roots->all) {
        ARRAY_EACH (files, root->files)
            free(files->at);
        free(root->files.at);
        suffixes_free(&root->suffixes);
    }
    free(roots->all.at);
    free(roots->maps.at);
    strings_free(&roots->expected);
    arena_free(&roots->arena);
    free(roots);
}

void roots_expect(struct roots *roots, const char *path)
{
    strings_id(&roots->expected, span_of(path_basename(path)));
}

void roots_expect_code(struct roots *roots)
{
    roots->expects_code = true;
}

static bool belongs_to_kernel(const char *path)
{
    return span_starts(span_of(path), "/proc/") || span_starts(span_of(path), "/sys/");
}

static bool is_worth_entering(const char *name)
{
    static const char *const skipped[] = {".",    "..",     ".git",        ".hg",
                                          ".svn", ".cache", "node_modules"};
    for (size_t i = 0; i < COUNT_OF(skipped); i++)
        if (strcmp(name, skipped[i]) == 0)
            return false;
    return true;
}

/* Links to folders are not followed: a target inside the roots is reached by its own name. */
static bool is_subfolder(DIR *folder, const struct dirent *entry)
{
    struct stat status;
    if (entry->d_type != DT_UNKNOWN)
        return entry->d_type == DT_DIR;
    return fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISDIR(status.st_mode);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void add_file(struct root *root, const char *path)
{
    uint32_t id = suffixes_add(&root->suffixes, path, 0);
    while (root->files.count < root->suffixes.all.count)
        ARRAY_PUSH(root->files, (struct string_list){0});
    for (; id != NO_ID; id = root->suffixes.all.at[id].shorter)
        ARRAY_PUSH(root->files.at[id], path);
}

/* Breadth first, so that a walk that is cut short has seen the likeliest places. */
static void walk(struct roots *roots, struct root *root)
{
    root->walked = true;
    int budget = root->kind == ROOT_NAMED ? WALK_NAMED : WALK_CURRENT;
    AUTO_FREE struct string_list queue = {0};
    ARRAY_PUSH(queue, root->path);
    for (uint32_t i = 0; i < queue.count && budget > 0; i++, budget -= FOLDER_COST) {
        const char *path = queue.at[i];
        uint32_t first_child = queue.count;
        DIR *folder = belongs_to_kernel(path) ? NULL : opendir(path);
        if (!folder)
            continue;
        for (struct dirent *entry; budget-- > 0 && (entry = readdir(folder));) {
            const char *name = entry->d_name;
            uint32_t id = strings_find(&roots->expected, span_of(name));
            if (is_subfolder(folder, entry) && is_worth_entering(name))
                ARRAY_PUSH(queue, arena_printf(&roots->arena, "%s%s/", path, name));
            else if (id != NO_ID || (roots->expects_code && privacy_is_source_code(name)))
                add_file(root, arena_printf(&roots->arena, "%s%s", path, name));
        }
        closedir(folder);
        qsort(queue.at + first_child, queue.count - first_child, sizeof *queue.at, by_text);
    }
    root->partial = budget <= 0;
}

static const struct root *root_holding(const struct search *search, const char *real)
{
    if (strstr(real, "/.git/") || span_ends(span_of(real), "/.git") || belongs_to_kernel(real))
        return NULL;
    ARRAY_EACH (root, search->roots->all)
        if (root->kind & search->kinds && span_starts(span_of(real), root->path))
            return root;
    return NULL;
}

static int by_merit(const struct candidate *a, const struct candidate *b)
{
    if (a->suffix != b->suffix)
        return ORDER(a->suffix, b->suffix);
    return a->named != b->named ? ORDER(a->named, b->named) : ORDER(a->covered, b->covered);
}

/* False if it was there already. */
static bool keep_if_best(struct candidates *found, struct candidate candidate)
{
    int order = found->best.count ? by_merit(&candidate, found->best.at) : 1;
    if (order < 0)
        return true;
    if (order > 0)
        found->best.count = 0;
    ARRAY_EACH (other, found->best)
        if (strcmp(other->real, candidate.real) == 0)
            return false;
    ARRAY_PUSH(found->best, candidate);
    return true;
}

/* `merit` holds what the way to the file says of it. Returns whether it was a further file
 * inside the roots. */
static bool offer(struct search *search, const char *path, struct candidate merit)
{
    char real[PATH_MAX];
    struct stat status;
    merit.suffix = path_common_suffix(search->tail, path);
    merit.whole = merit.suffix == path_components(search->tail);
    if (search->found.best.count && merit.suffix < search->found.best.at[0].suffix)
        return false;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !realpath(path, real))
        return false;
    merit.real = arena_copy(&search->roots->arena, span_of(real));
    const struct root *root = root_holding(search, real);
    if (!root) {
        if (!search->found.outside)
            search->found.outside = merit.real;
        return false;
    }
    /* Links to a forge need the path from the top of the work tree, whichever root led to it. */
    const char *top = search->roots->work_tree;
    merit.from_root =
        merit.real + strlen(top && span_starts(span_of(real), top) ? top : root->path);
    merit.named = root->kind == ROOT_NAMED;
    return keep_if_best(&search->found, merit);
}

static void probe(struct search *search, const char *folder, const char *rest, bool certain)
{
    AUTO(buffer) path = {0};
    buffer_printf(&path, "%s%s", folder, rest);
    offer(search, buffer_string(&path), (struct candidate){.covered = true, .certain = certain});
}

static void probe_roots(struct search *search, const char *rest)
{
    ARRAY_EACH (root, search->roots->all)
        if (root->kind & search->kinds)
            probe(search, root->path, rest, false);
}

/* What follows `prefix` in the path, or NULL. The empty prefix, from ".", fits relative paths. */
static const char *after_prefix(const char *path, const char *prefix)
{
    size_t size = strlen(prefix);
    if (!size)
        return *path == '/' ? NULL : path;
    if (strncmp(path, prefix, size) != 0)
        return NULL;
    if (prefix[size - 1] == '/')
        return path + size;
    return path[size] == '/' ? path + size + 1 : NULL;
}

static void try_maps(struct search *search)
{
    const struct path_map *longest = NULL;
    ARRAY_EACH (map, search->roots->maps)
        if (after_prefix(search->path, map->from) &&
            (!longest || strlen(map->from) > strlen(longest->from)))
            longest = map;
    if (longest)
        probe(search, longest->to, after_prefix(search->path, longest->from), true);
}

static void try_as_written(struct search *search)
{
    if (*search->path == '/') {
        probe(search, "", search->path, true);
        return;
    }
    bool from_here = search->roots->current && search->kinds & ROOT_CURRENT;
    ARRAY_EACH (root, search->roots->all)
        if (root->kind == ROOT_NAMED)
            probe(search, root->path, search->path, false);
    if (from_here && !search->found.best.count)
        probe(search, search->roots->current, search->path, false);
}

/* These need no walk, so they work in a tree of any size and through links to folders. */
static void try_suffixes(struct search *search)
{
    const char *path = search->tail;
    size_t at = strlen(path);
    for (int depth = 0; at > 0 && depth < DEEPEST_PROBE;) {
        at--;
        if (path[at] != '/' && (at == 0 || path[at - 1] == '/')) {
            probe_roots(search, path + at);
            depth++;
        }
    }
    if (search->roots->current && search->kinds & ROOT_CURRENT)
        probe(search, search->roots->current, path_basename(path), false);
}

/* From the files that share the longest suffix with the path, until no other can be as good. */
static void try_walked_files(struct search *search, const struct root *root)
{
    const struct suffix *all = root->suffixes.all.at;
    for (uint32_t id = suffixes_find(&root->suffixes, search->tail, 0); id != NO_ID;
         id = all[id].shorter) {
        if (search->found.best.count && all[id].components < search->found.best.at[0].suffix)
            return;
        const struct string_list *files = &root->files.at[id];
        for (uint32_t i = 0, seen = 0; i < files->count && seen < ROOTS_MOST_TIES; i++)
            seen += offer(search, files->at[i], (struct candidate){0});
    }
}

static void try_walks(struct search *search, unsigned kinds)
{
    ARRAY_EACH (root, search->roots->all) {
        if (!(root->kind & kinds))
            continue;
        if (!root->walked)
            walk(search->roots, root);
        search->found.partial |= root->partial;
        try_walked_files(search, root);
    }
}

static int by_real_path(const void *a, const void *b)
{
    return strcmp(((const struct candidate *)a)->real, ((const struct candidate *)b)->real);
}

struct candidates roots_search(struct roots *roots, const char *path, unsigned kinds,
                               unsigned walked)
{
    struct search search = {.roots = roots, .path = path, .tail = path, .kinds = kinds};
    while (span_starts(span_of(search.tail), "../"))
        search.tail += strlen("../");
    try_maps(&search);
    if (!search.found.best.count)
        try_as_written(&search);
    if (!search.found.best.count) {
        try_suffixes(&search);
        try_walks(&search, kinds & walked);
    }
    ARRAY_SORT(search.found.best, by_real_path);
    return search.found;
}
