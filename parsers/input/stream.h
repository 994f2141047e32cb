/* stream.h: the bytes of a file, pipe or block of memory, decompressed where they are gzip, xz,
 * zstd or bzip2. */
#pragma once

#include "parsers/base/span.h"

struct stream;

/* Both borrow their argument until the stream is closed. Failure shows at the first read. */
struct stream *stream_from_fd(int fd);
struct stream *stream_from_memory(struct span bytes);
void stream_close(struct stream *stream); /* Accepts NULL. */

/* Reads up to `room` bytes. 0 means the end or a failure; stream_failure tells which. */
size_t stream_read(struct stream *stream, char *into, size_t room);

/* Why reading stopped early, or NULL. The stream owns the text. */
const char *stream_failure(const struct stream *stream);
/* Whether that failure is compressed data that ends too soon, so that what came before is good. */
bool stream_was_cut(const struct stream *stream);
