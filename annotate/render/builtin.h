/* builtin.h: the files under templates/, which embed.sh compiles into the program. */
#pragma once

#include <stddef.h>

struct builtin_file {
    const char *name; /* From templates/, as in "html/page.mustache". */
    const unsigned char *bytes;
    size_t size;
};

/* Sorted by name. Ends with a NULL name. */
extern const struct builtin_file builtin_files[];
