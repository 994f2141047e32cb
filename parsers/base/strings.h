/* strings.h: interned byte strings, numbered from 0 in order of arrival.
 * All zeroes is an empty set. The set owns its copies, which end in NUL and never move. */
#pragma once

#include "parsers/base/arena.h"
#include "parsers/base/array.h"
#include "parsers/base/index.h"

struct strings {
    ARRAY(struct span) texts;
    struct index index;
    struct arena arena;
};

/* A string that is new gets the id `texts.count` had before the call. */
uint32_t strings_id(struct strings *strings, struct span text);
uint32_t strings_find(const struct strings *strings, struct span text); /* Or NO_ID. */

/* Equal texts give the same pointer. */
const char *strings_intern(struct strings *strings, struct span text);

void strings_free(struct strings *strings);
