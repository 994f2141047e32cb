#include "annotate/host/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

bool file_read_all(int fd, size_t limit, struct buffer *into)
{
    enum {
        STEP = 64 * 1024
    };
    for (size_t total = 0; total <= limit;) {
        ssize_t size = read(fd, buffer_reserve(into, STEP), STEP);
        if (size < 0 && errno == EINTR)
            continue;
        if (size <= 0)
            return size == 0;
        into->size += (size_t)size;
        total += (size_t)size;
    }
    errno = EFBIG;
    return false;
}

bool file_read(const char *path, size_t limit, struct buffer *into)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool ok = file_read_all(fd, limit, into);
    int error = errno;
    close(fd);
    errno = error;
    return ok;
}

bool file_write_all(int fd, struct span bytes)
{
    while (bytes.size) {
        ssize_t size = write(fd, bytes.at, bytes.size);
        if (size < 0 && errno != EINTR)
            return false;
        bytes = span_from(bytes, size < 0 ? 0 : (size_t)size);
    }
    return true;
}

const char *file_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

bool file_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool make_folder(const char *path)
{
    if (mkdir(path, 0777) == 0)
        return true;
    int error = errno == EEXIST ? ENOTDIR : errno;
    bool exists = file_is_folder(path);
    errno = error;
    return exists;
}

bool file_make_folders(const char *path)
{
    if (file_is_folder(path))
        return true;
    AUTO_FREE char *copy = memory_string(path);
    bool ok = true;
    for (char *slash = *copy ? strchr(copy + 1, '/') : NULL; ok && slash;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        ok = make_folder(copy);
        *slash = '/';
    }
    return ok && make_folder(copy);
}

int64_t file_modified_at(const struct stat *status)
{
    return (int64_t)((uint64_t)status->st_mtim.tv_sec * 1000000000U) + status->st_mtim.tv_nsec;
}
