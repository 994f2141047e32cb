#include "annotate/host/staging.h"

#include "annotate/host/files.h"
#include "parsers/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

struct staged_file {
    const char *target;
    const char *temporary; /* NULL for a device or pipe, which is written in place. */
    int fd;                /* Or -1 once closed. */
    struct staged_file *_Atomic older;
    struct staging *owner;
};

struct staging {
    ARRAY(struct staged_file *) files;
    bool durable, failed;
    struct diag *diag;
    struct arena arena;
};

/* The one global: a signal handler has no other way to find the files of every staging. */
static struct staged_file *_Atomic newest_file;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP};

static void remove_unfinished(void)
{
    for (struct staged_file *file = newest_file; file; file = file->older)
        if (file->temporary)
            unlink(file->temporary);
}

static void end_on_signal(int number)
{
    remove_unfinished();
    signal(number, SIG_DFL);
    raise(number);
}

static void install_cleanup(void)
{
    atexit(remove_unfinished);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        struct sigaction action;
        if (sigaction(ending_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            action = (struct sigaction){.sa_handler = end_on_signal};
            sigaction(ending_signals[i], &action, NULL);
        }
    }
}

struct staging *staging_new(bool durable, struct diag *diag)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_cleanup);
    struct staging *staging = memory_zeroed(1, sizeof *staging);
    staging->durable = durable;
    staging->diag = diag;
    return staging;
}

static bool fail(struct staging *staging, const char *path)
{
    int error = errno;
    pthread_mutex_lock(&lock);
    if (!staging->failed)
        diag_report(staging->diag, SEVERITY_ERROR, path, 0, "cannot write: %s", strerror(error));
    staging->failed = true;
    pthread_mutex_unlock(&lock);
    return false;
}

/* The file is listed before it exists, so that no signal can fall in between. */
static struct staged_file *enlist(struct staging *staging, const char *path, bool in_place,
                                  const char **folder)
{
    static unsigned serial;
    pthread_mutex_lock(&lock);
    struct staged_file *file = arena_alloc(&staging->arena, 1, sizeof *file);
    file->target = arena_copy(&staging->arena, span_of(path));
    const char *slash = strrchr(path, '/');
    *folder = slash ? arena_copy(&staging->arena, span_between(path, slash + 1)) : "./";
    if (!in_place)
        file->temporary = arena_printf(&staging->arena, "%s.linelight-%ld-%u.tmp", *folder,
                                       (long)getpid(), serial++);
    file->fd = -1;
    file->owner = staging;
    file->older = newest_file;
    newest_file = file;
    ARRAY_PUSH(staging->files, file);
    pthread_mutex_unlock(&lock);
    return file;
}

static struct staged_file *create(struct staging *staging, const char *path, bool is_private)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    bool in_place = exists && !S_ISREG(status.st_mode);
    const char *folder;
    struct staged_file *file = enlist(staging, path, in_place, &folder);
    if (in_place)
        file->fd = open(path, O_WRONLY | O_CLOEXEC);
    else if (exists || file_make_folders(folder))
        file->fd = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                        is_private ? 0600 : 0666);
    if (file->fd < 0) {
        fail(staging, path);
        return NULL;
    }
    if (exists && !in_place && !is_private)
        fchmod(file->fd, status.st_mode & 0777);
    return file;
}

static bool finish(struct staging *staging, struct staged_file *file)
{
    int fd = file->fd;
    if (fd < 0)
        return true;
    file->fd = -1;
    bool ok =
        !staging->durable || !file->temporary || fsync(fd) == 0 || fail(staging, file->target);
    return (close(fd) == 0 || fail(staging, file->target)) && ok;
}

bool staging_add(struct staging *staging, const char *path, struct span bytes)
{
    struct staged_file *file = create(staging, path, false);
    return file && (file_write_all(file->fd, bytes) || fail(staging, path)) &&
           finish(staging, file);
}

int staging_open(struct staging *staging, const char *path)
{
    struct staged_file *file = create(staging, path, false);
    return file ? file->fd : -1;
}

int staging_open_private(struct staging *staging, const char *path)
{
    struct staged_file *file = create(staging, path, true);
    return file ? file->fd : -1;
}

static void sync_folder_of(struct staging *staging, const char *path)
{
    int fd = open(path_folder(&staging->arena, path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0) {
        fsync(fd);
        close(fd);
    }
}

bool staging_commit(struct staging *staging)
{
    ARRAY_EACH (file, staging->files)
        finish(staging, *file);
    /* An interrupt waits for the renames, which are quick, rather than leave half of them done. */
    sigset_t held, before;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        sigaddset(&held, ending_signals[i]);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    for (uint32_t i = 0; !staging->failed && i < staging->files.count; i++) {
        struct staged_file *file = staging->files.at[i];
        if (file->temporary && rename(file->temporary, file->target) != 0)
            fail(staging, file->target);
        else
            file->temporary = NULL;
        if (staging->durable)
            sync_folder_of(staging, file->target);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !staging->failed;
}

void staging_free(struct staging *staging)
{
    if (!staging)
        return;
    ARRAY_EACH (file, staging->files) {
        if ((*file)->fd >= 0)
            close((*file)->fd);
        if ((*file)->temporary)
            unlink((*file)->temporary);
    }
    pthread_mutex_lock(&lock);
    for (struct staged_file *_Atomic *link = &newest_file; *link;) {
        struct staged_file *file = *link;
        if (file->owner == staging)
            *link = file->older;
        else
            link = &file->older;
    }
    pthread_mutex_unlock(&lock);
    free(staging->files.at);
    arena_free(&staging->arena);
    free(staging);
}

bool staging_write_file(const char *path, struct span bytes, struct diag *diag)
{
    struct staging *staging = staging_new(false, diag);
    bool ok = staging_add(staging, path, bytes) && staging_commit(staging);
    staging_free(staging);
    return ok;
}
