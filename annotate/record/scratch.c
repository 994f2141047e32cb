#include "annotate/record/scratch.h"

#include "annotate/host/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <unistd.h>

const char *scratch_create(struct arena *arena, struct diag *diag)
{
    const char *parent = file_temporary_folder();
    /* The program may change its current folder before a profiler writes. */
    AUTO_FREE char *absolute = realpath(parent, NULL);
    const char *folder =
        absolute ? mkdtemp(arena_printf(arena, "%s/linelight-XXXXXX", absolute)) : NULL;
    if (!folder)
        diag_report(diag, SEVERITY_ERROR, parent, 0,
                    "cannot make a temporary folder here: %s; set TMPDIR to another",
                    strerror(errno));
    return folder;
}

void scratch_list(const char *folder, const char *prefix, struct string_list *paths,
                  struct arena *arena)
{
    AUTO_FREE struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, versionsort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (*name != '.' && span_starts(span_of(name), prefix))
            ARRAY_PUSH(*paths, arena_printf(arena, "%s/%s", folder, name));
        free(entries[i]);
    }
}

bool scratch_has_room(const char *folder)
{
    static const char block[64 * 1024];
    struct buffer path = {0};
    buffer_printf(&path, "%s/room", folder);
    int fd = open(buffer_string(&path), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    bool ok = fd >= 0 && file_write_all(fd, (struct span){block, sizeof block});
    int error = errno;
    if (fd >= 0)
        close(fd);
    unlink(buffer_string(&path));
    buffer_free(&path);
    errno = error;
    return ok;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void scratch_remove(const char *folder)
{
    enum {
        OPEN_FOLDERS = 4
    };
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
