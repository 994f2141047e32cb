/* json_walk.h: a JSON document, one member or element at a time, so that only one is ever a tree.
 * The first failure is reported with its line, and every later call then returns nothing. */
#pragma once

#include "parsers/input/lines.h"

#include <jansson.h>

struct json_walk {
    struct input *input;
    struct buffer text;
    struct id_list line_ends;
    struct span rest;
    const char *latest; /* Where the last value or sign starts. */
    bool failed;
};

/* Reads the whole input. Release the walk with json_walk_free, whether or not it has failed. */
struct json_walk json_walk_of(struct input *input);
void json_walk_free(struct json_walk *walk);

/* Steps into an object ("{}") or array ("[]"), or on to its next item. False after the last.
 * `count` starts at 0. */
bool json_walk_next(struct json_walk *walk, const char *brackets, uint32_t *count);
/* The caller releases each. NULL on failure. */
json_t *json_walk_key(struct json_walk *walk);
json_t *json_walk_value(struct json_walk *walk);

/* Reports a fault in the last value, and is false. */
bool json_walk_fail(struct json_walk *walk, const char *format, ...) PRINTF_LIKE(2, 3);
