#include "annotate/host/site_folder.h"

#include "annotate/host/files.h"
#include "annotate/host/staging.h"
#include "parsers/base/strings.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#define LIST_NAME ".linelight-files"

enum {
    LARGEST_FILE = 1 << 30,
};

struct file_list {
    struct strings names;
    struct id_list hashes; /* By name. */
};

struct site_folder {
    const char *path;
    struct diag *diag;
    struct staging *staging;
    struct file_list earlier, written;
    bool refused;
    pthread_mutex_t lock;
};

static void list_file(struct file_list *list, struct span name, uint32_t hash)
{
    if (strings_id(&list->names, name) == list->hashes.count)
        ARRAY_PUSH(list->hashes, hash);
}

static void free_list(struct file_list *list)
{
    strings_free(&list->names);
    free(list->hashes.at);
}

/* 5f3a9c01 source/grid.c.html */
struct site_folder *site_folder_open(const char *path, struct diag *diag)
{
    struct site_folder *folder = memory_zeroed(1, sizeof *folder);
    *folder = (struct site_folder){.path = path, .diag = diag, .staging = staging_new(false, diag)};
    pthread_mutex_init(&folder->lock, NULL);
    struct buffer name = {0}, list = {0};
    buffer_printf(&name, "%s/" LIST_NAME, path);
    file_read(buffer_string(&name), LARGEST_FILE, &list);
    struct span line;
    for (struct span rest = buffer_span(&list); span_take_line(&rest, &line);) {
        uint64_t hash;
        if (span_to_hex(span_take_field(&line, ' '), &hash) && !span_contains(line, ".."))
            list_file(&folder->earlier, line, (uint32_t)hash);
    }
    buffer_free(&name);
    buffer_free(&list);
    return folder;
}

/* A copy of a site may have lost the list, but every page says what made it. */
static bool may_replace(const struct site_folder *folder, const char *name, const char *path)
{
    if (strings_find(&folder->earlier.names, span_of(name)) != NO_ID)
        return true;
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return access(path, F_OK) != 0;
    char start[512];
    ssize_t size = read(fd, start, sizeof start);
    close(fd);
    return size == 0 ||
           (size > 0 && span_contains((struct span){start, (size_t)size}, "linelight"));
}

bool site_folder_add(struct site_folder *folder, const char *name, struct span bytes)
{
    AUTO(buffer) path = {0};
    buffer_printf(&path, "%s%s%s", folder->path, span_ends(span_of(folder->path), "/") ? "" : "/",
                  name);
    bool ok = may_replace(folder, name, buffer_string(&path));
    uint32_t hash = index_hash(bytes.at, bytes.size);
    pthread_mutex_lock(&folder->lock);
    list_file(&folder->written, span_of(name), hash);
    if (!ok && !folder->refused)
        diag_report(
            folder->diag, SEVERITY_ERROR, path.at, 0,
            "linelight did not write this file, and will not replace it; move it, or choose "
            "another folder");
    folder->refused = folder->refused || !ok;
    /* Staging may report too, and a diag takes one thread at a time. */
    ok = !folder->refused && staging_add(folder->staging, path.at, bytes);
    pthread_mutex_unlock(&folder->lock);
    return ok;
}

static int by_name(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool stage_list(struct site_folder *folder)
{
    AUTO_FREE struct string_list names = {0};
    ARRAY_EACH (name, folder->written.names.texts)
        ARRAY_PUSH(names, name->at);
    ARRAY_SORT(names, by_name);
    struct buffer list = {0}, path = {0};
    ARRAY_EACH (name, names)
        buffer_printf(
            &list, "%08x %s\n",
            folder->written.hashes.at[strings_find(&folder->written.names, span_of(*name))], *name);
    buffer_printf(&path, "%s/" LIST_NAME, folder->path);
    bool ok = staging_add(folder->staging, buffer_string(&path), buffer_span(&list));
    buffer_free(&list);
    buffer_free(&path);
    return ok;
}

static void remove_stale_files(const struct site_folder *folder)
{
    struct buffer path = {0}, bytes = {0};
    for (uint32_t id = 0; id < folder->earlier.hashes.count; id++) {
        struct span name = folder->earlier.names.texts.at[id];
        struct stat status;
        path.size = bytes.size = 0;
        buffer_printf(&path, "%s/%s", folder->path, name.at);
        if (strings_find(&folder->written.names, name) == NO_ID &&
            lstat(buffer_string(&path), &status) == 0 && S_ISREG(status.st_mode) &&
            file_read(path.at, LARGEST_FILE, &bytes) &&
            index_hash(bytes.at, bytes.size) == folder->earlier.hashes.at[id])
            unlink(path.at);
    }
    buffer_free(&path);
    buffer_free(&bytes);
}

bool site_folder_commit(struct site_folder *folder)
{
    if (!stage_list(folder) || !staging_commit(folder->staging))
        return false;
    remove_stale_files(folder);
    return true;
}

void site_folder_close(struct site_folder *folder)
{
    staging_free(folder->staging);
    free_list(&folder->earlier);
    free_list(&folder->written);
    pthread_mutex_destroy(&folder->lock);
    free(folder);
}
