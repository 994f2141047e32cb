/* decoder.h: a stream as UTF-8, without its byte-order mark. UTF-16 is converted; all other bytes,
 * binary formats included, pass through untouched. */
#pragma once

#include "parsers/input/stream.h"

struct decoder;

/* Borrows the stream until the decoder is freed. */
struct decoder *decoder_new(struct stream *stream);
void decoder_free(struct decoder *decoder); /* Accepts NULL. */

/* Reads up to `room` bytes, which must be at least 4. 0 means that the stream has ended. */
size_t decoder_read(struct decoder *decoder, char *into, size_t room);
