/* reader.h: a tar or zip file, opened for reading with libarchive. */
#pragma once

#include "parsers/input/lines.h"

#include <archive.h>

struct container;

/* Whether these first bytes, after decompression, are those of a tar or a zip. */
bool container_recognise(struct span magic);

/* Reads the descriptor, or else the input if `fd` is -1, and borrows it until it is closed.
 * Failure shows when the first header is read. */
struct container *container_open(int fd, struct input *input);
void container_close(struct container *container);

/* The next entry. NULL at the end, or when container_failure has a reason. */
struct archive_entry *container_next(struct container *container);
/* The next block of that entry, which lasts until the next call. Empty at its end or a failure. */
struct span container_read(struct container *container);

/* Why reading stopped, or NULL. The container owns the text. */
const char *container_failure(const struct container *container);
