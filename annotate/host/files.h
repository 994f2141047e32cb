/* files.h: whole files and folders. Each function that fails returns false with errno set. */
#pragma once

#include "parsers/base/buffer.h"

#include <sys/stat.h>

/* These add to `into`. More than `limit` bytes is EFBIG. */
bool file_read_all(int fd, size_t limit, struct buffer *into);
bool file_read(const char *path, size_t limit, struct buffer *into);

bool file_write_all(int fd, struct span bytes);

/* Creates the folder and any above it that are missing. */
bool file_make_folders(const char *path);
bool file_is_folder(const char *path);
const char *file_temporary_folder(void); /* TMPDIR, or /tmp. */

/* In ns since 1970. */
int64_t file_modified_at(const struct stat *status);
