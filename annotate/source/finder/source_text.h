/* source_text.h: reads a source file as UTF-8, with LF as the line end. */
#pragma once

#include "parsers/base/buffer.h"

struct source_text {
    struct buffer bytes;
    uint32_t lines;
    int64_t modified;    /* In ns since 1970. */
    const char *problem; /* Why it could not be read; or NULL. */
};

/* `path` must be free of links. The caller frees `bytes`. */
struct source_text source_text_read(const char *path);
