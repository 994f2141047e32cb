#include "annotate/archive/container/members.h"

#include "annotate/archive/container/digest.h"
#include "annotate/archive/container/format.h"
#include "parsers/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    COMPONENT_BYTES = 120,
    BLOCK_BYTES = 64 * 1024,
};

static bool is_step_aside(struct span component)
{
    return !component.size || span_is(component, ".") || span_is(component, "..");
}

bool member_name_is_safe(struct span name)
{
    if (!name.size || name.size > LIMIT_MEMBER_NAME_BYTES || span_ends(name, "/"))
        return false;
    for (size_t i = 0; i < name.size; i++)
        if (name.at[i] < ' ' || name.at[i] > '~' || name.at[i] == '\\')
            return false;
    while (name.size)
        if (is_step_aside(span_take_field(&name, '/')))
            return false;
    return true;
}

/* Keeps the end of a long component, where its extension is. */
static void add_portable_path(struct buffer *name, struct span path)
{
    size_t start = name->size;
    while (path.size) {
        struct span component = span_take_field(&path, '/');
        if (is_step_aside(component))
            continue;
        component = span_from(component, component.size - MIN(component.size, COMPONENT_BYTES));
        buffer_add_char(name, '/');
        for (size_t i = 0; i < component.size; i++) {
            char c = component.at[i];
            buffer_add_char(name, (char)(is_alphanumeric(c) || strchr("._-+,=@ ", c) ? c : '_'));
        }
    }
    if (name->size == start)
        buffer_add_string(name, "/unnamed");
}

/* In lower case, with a slash added. */
static struct span as_folder_key(struct members *members, const char *name)
{
    const char *key = arena_printf(&members->arena, "%s/", name);
    return span_of(arena_lower_case(&members->arena, span_of(key)));
}

/* Also if it is in use as a folder, or one of its folders is in use as a file. */
static bool is_taken(struct members *members, const char *name)
{
    struct span key = as_folder_key(members, name);
    for (size_t i = 0; i < key.size; i++)
        if (key.at[i] == '/' && strings_find(&members->taken, span_head(key, i)) != NO_ID)
            return true;
    return strings_find(&members->taken, key) != NO_ID;
}

static void take_name(struct members *members, const char *name)
{
    struct span key = as_folder_key(members, name);
    for (size_t i = 0; i < key.size; i++)
        if (key.at[i] == '/')
            strings_id(&members->taken, span_head(key, i + 1 < key.size ? i + 1 : i));
}

const char *members_free_name(struct members *members, const char *folder, const char *path)
{
    struct buffer name = {0};
    path = path_normalise(&members->arena, path);
    buffer_add_string(&name, folder);
    add_portable_path(&name, span_of(path));
    if (name.size > LIMIT_MEMBER_NAME_BYTES / 2 || is_taken(members, buffer_string(&name))) {
        /* No portable path has a tilde, so this folder is new. */
        name.size = 0;
        buffer_printf(&name, "%s/~%u", folder, members->list.count);
        add_portable_path(&name, span_of(path_basename(path)));
    }
    const char *result = arena_copy(&members->arena, buffer_span(&name));
    buffer_free(&name);
    take_name(members, result);
    return result;
}

struct member *members_add(struct members *members, const char *name, enum member_role role)
{
    uint32_t id = strings_id(&members->names, span_of(name));
    if (id < members->list.count)
        return NULL;
    ARRAY_PUSH(members->list,
               (struct member){.name = members->names.texts.at[id].at, .role = role});
    return &members->list.at[id];
}

struct member *members_find(const struct members *members, const char *name)
{
    uint32_t id = strings_find(&members->names, span_of(name));
    return id == NO_ID ? NULL : &members->list.at[id];
}

void members_add_bytes(struct members *members, const char *name, enum member_role role,
                       struct buffer *bytes)
{
    struct member *member = members_add(members, name, role);
    member->bytes = *bytes;
    member->size = bytes->size;
    digest_of(buffer_span(bytes), member->digest);
    *bytes = (struct buffer){0};
}

/* Sets the size and digest of `seen` from its file. `take` may be NULL. */
static bool scan_file(struct member *seen, member_taker *take, void *context, struct diag *diag)
{
    int fd = open(seen->path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return diag_error(diag, seen->path, 0, "cannot open: %s", strerror(errno));
    struct digest digest = digest_start();
    char block[BLOCK_BYTES];
    bool ok = true;
    ssize_t size = 0;
    while (ok && (size = TEMP_FAILURE_RETRY(read(fd, block, sizeof block))) > 0) {
        digest_add(&digest, (struct span){block, (size_t)size});
        ok = !take || take(context, (struct span){block, (size_t)size});
    }
    if (size < 0)
        ok = diag_error(diag, seen->path, 0, "cannot read: %s", strerror(errno));
    close(fd);
    seen->size = digest.size;
    digest_finish(&digest, seen->digest);
    return ok;
}

bool members_add_file(struct members *members, const char *name, enum member_role role,
                      const char *path, struct diag *diag)
{
    struct member *member = members_add(members, name, role);
    member->path = arena_copy(&members->arena, span_of(path));
    return scan_file(member, NULL, NULL, diag);
}

bool member_copy(const struct member *member, member_taker *take, void *context, struct diag *diag)
{
    if (!member->path)
        return !member->size || take(context, buffer_span(&member->bytes));
    struct member seen = *member;
    return scan_file(&seen, take, context, diag) &&
           (strcmp(seen.digest, member->digest) == 0 ||
            diag_error(diag, member->path, 0, "it changed while it was being saved; try again"));
}

void members_free(struct members *members)
{
    ARRAY_EACH (member, members->list)
        buffer_free(&member->bytes);
    free(members->list.at);
    strings_free(&members->names);
    strings_free(&members->taken);
    arena_free(&members->arena);
    *members = (struct members){0};
}
