/* decoder.h: a stream as UTF-8, without its byte-order mark. UTF-16 is converted; all other bytes,
 * binary formats included, pass through untouched. */
#pragma once

#include "parsers/base/buffer.h"
#include "parsers/input/stream.h"

struct decoder;

/* Borrows the stream until the decoder is freed. */
struct decoder *decoder_new(struct stream *stream);
void decoder_free(struct decoder *decoder); /* Accepts NULL. */

/* Reads up to `room` bytes, which must be at least 4. 0 means that the stream has ended. */
size_t decoder_read(struct decoder *decoder, char *into, size_t room);

/* For text that is held whole. Adds it as valid UTF-8 with LF for each CRLF and lone CR. Without
 * the mark of UTF-16, bytes that are not UTF-8 are taken for Windows-1252. */
void decoder_add_text(struct buffer *out, struct span bytes);
