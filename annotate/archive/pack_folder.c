#include "annotate/archive/pack_folder.h"

#include "annotate/archive/container/format.h"
#include "annotate/archive/unpack.h"
#include "annotate/host/files.h"
#include "parsers/base/path.h"

#include <errno.h>
#include <unistd.h>

struct folder_writer {
    const char *path;
    struct members earlier; /* Of the run that is there now. */
    struct staging *staging;
    struct diag *diag;
    const char *target;
    int fd;
    struct arena arena;
};

static char *path_of(struct folder_writer *writer, struct span name)
{
    return arena_printf(&writer->arena, "%s/%.*s", writer->path, SPAN_ARG(name));
}

static bool list_earlier_run(struct folder_writer *writer)
{
    struct stat status;
    if (stat(writer->path, &status) == 0 && !S_ISDIR(status.st_mode))
        return diag_error(writer->diag, writer->path, 0, "it is a file; name a folder for the run");
    return lstat(path_of(writer, SPAN(MANIFEST_MEMBER)), &status) != 0 ||
           unpack_manifest(writer->path, &writer->earlier, writer->diag) ||
           diag_error(writer->diag, writer->path, 0,
                      "it cannot be told which files here belong to an earlier run; remove the "
                      "folder, or name another");
}

static void release(struct folder_writer *writer)
{
    members_free(&writer->earlier);
    arena_free(&writer->arena);
}

/* Only trying tells. That is done in the nearest folder that exists, so as to leave none behind. */
static bool can_write(struct folder_writer *writer)
{
    const char *folder = writer->path;
    struct stat status;
    while (lstat(folder, &status) != 0 && errno == ENOENT && *folder && strcmp(folder, ".") != 0) {
        struct span rest = span_of(folder);
        folder = span_take_suffix(&rest, "/") ? arena_copy(&writer->arena, rest)
                                              : path_folder(&writer->arena, folder);
    }
    char *trial = arena_printf(&writer->arena, "%s/.linelight-XXXXXX", folder);
    return (mkdtemp(trial) && rmdir(trial) == 0) ||
           diag_error(writer->diag, writer->path, 0, "cannot write: %s", strerror(errno));
}

bool pack_folder_is_usable(const char *path, struct diag *diag)
{
    struct folder_writer writer = {.path = path, .diag = diag};
    bool ok = list_earlier_run(&writer) && can_write(&writer);
    release(&writer);
    return ok;
}

/* What stands where the member or one of its folders must go, or NULL. */
static const char *obstacle(struct folder_writer *writer, const struct member *member)
{
    struct span name = span_of(member->name);
    struct stat status;
    for (size_t i = 0; i < name.size; i++) {
        const char *folder = name.at[i] == '/' ? path_of(writer, span_head(name, i)) : NULL;
        if (folder && lstat(folder, &status) == 0 && !S_ISDIR(status.st_mode))
            return folder;
    }
    const char *path = path_of(writer, name);
    const struct member *earlier = members_find(&writer->earlier, member->name);
    bool replaceable = member->role == ROLE_MANIFEST || lstat(path, &status) != 0 ||
                       (earlier && unpack_folder_has(writer->path, earlier)) ||
                       unpack_folder_has(writer->path, member);
    return replaceable ? NULL : path;
}

static bool write_block(void *context, struct span block)
{
    struct folder_writer *writer = context;
    return file_write_all(writer->fd, block) ||
           diag_error(writer->diag, writer->target, 0, "cannot write: %s", strerror(errno));
}

static bool gather_block(void *bytes, struct span block)
{
    buffer_add(bytes, block);
    return true;
}

/* A file that is staged bit by bit stays open to the end, and a run may have thousands. */
static bool stage(struct folder_writer *writer, const struct member *member)
{
    enum {
        GATHERED_BYTES = 64 * 1024 * 1024
    };
    writer->target = path_of(writer, span_of(member->name));
    if (member->size > GATHERED_BYTES || member->is_private) {
        writer->fd = (member->is_private ? staging_open_private : staging_open)(writer->staging,
                                                                                writer->target);
        return writer->fd >= 0 && member_copy(member, write_block, writer, writer->diag);
    }
    AUTO(buffer) bytes = {0};
    return member_copy(member, gather_block, &bytes, writer->diag) &&
           staging_add(writer->staging, writer->target, buffer_span(&bytes));
}

/* With the folders that this leaves empty. */
static void remove_member(struct folder_writer *writer, struct span name)
{
    unlink(path_of(writer, name));
    while ((name.size = span_find_last(name, '/')) != SPAN_NOT_FOUND)
        rmdir(path_of(writer, name));
}

static bool replace_run(struct folder_writer *writer, const struct members *members)
{
    ARRAY_EACH (member, members->list) {
        const char *path = obstacle(writer, member);
        if (path)
            return diag_error(writer->diag, path, 0,
                              "it is in the way, and is not as an earlier run left it; move it, "
                              "or name another folder");
    }
    ARRAY_EACH (member, members->list)
        if (!stage(writer, member))
            return false;
    if (!staging_commit(writer->staging))
        return false;
    ARRAY_EACH (member, writer->earlier.list)
        if (!members_find(members, member->name) && unpack_folder_has(writer->path, member))
            remove_member(writer, span_of(member->name));
    return true;
}

bool pack_folder(const struct members *members, const char *path, struct staging *staging,
                 struct diag *diag)
{
    struct folder_writer writer = {.path = path, .staging = staging, .diag = diag};
    bool ok = list_earlier_run(&writer) && replace_run(&writer, members);
    release(&writer);
    return ok;
}
