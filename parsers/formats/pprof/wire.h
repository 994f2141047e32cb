/* wire.h: as much of protocol buffers as pprof's profile.proto uses, and its field numbers. */
#pragma once

#include "parsers/base/buffer.h"

enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE,
    PROFILE_MAPPING,
    PROFILE_LOCATION,
    PROFILE_FUNCTION,
    PROFILE_STRING,
    PROFILE_DROP_FRAMES,
    PROFILE_PERIOD_TYPE = 11,
    PROFILE_PERIOD,
    PROFILE_COMMENT,
    PROFILE_DEFAULT_TYPE,

    TYPE_NAME = 1,
    TYPE_UNIT,

    SAMPLE_LOCATION = 1,
    SAMPLE_VALUE,
    SAMPLE_LABEL,

    LABEL_KEY = 1,
    LABEL_TEXT,
    LABEL_NUMBER,
    LABEL_UNIT,

    RECORD_ID = 1, /* Of a mapping, a location or a function. */

    MAPPING_START = 2,
    MAPPING_LIMIT,
    MAPPING_OFFSET,
    MAPPING_FILE,
    MAPPING_BUILD_ID,
    MAPPING_HAS_FUNCTIONS,
    MAPPING_HAS_FILES,
    MAPPING_HAS_LINES,
    MAPPING_HAS_INLINING,

    PLACE_MAPPING = 2, /* Of a location. */
    PLACE_ADDRESS,
    PLACE_LINE,

    LINE_FUNCTION = 1,
    LINE_NUMBER,

    FUNCTION_NAME = 2,
    FUNCTION_SYSTEM_NAME,
    FUNCTION_FILE,
    FUNCTION_START,

    WIRE_FIELDS = 16, /* Above all of these. */
};

struct wire_field {
    uint64_t number;
    bool has_bytes;
    uint64_t value;
    struct span bytes; /* Its content or, for a number, that number as a packed list of one. */
};

/* Each of these removes what it returns. False, and leaves the data, at its end or if what comes
 * next is malformed or unfinished. */
bool wire_take_number(struct span *data, uint64_t *value);
bool wire_take_field(struct span *data, struct wire_field *field);
/* Whether data from which no field can be taken starts like one, which is longer. */
bool wire_is_unfinished(struct span data);

/* The numbers of a message by field, 0 where absent. False if the message is malformed. */
bool wire_numbers(struct span message, uint64_t numbers[WIRE_FIELDS]);

void wire_add_number(struct buffer *out, uint64_t value);
void wire_put_number(struct buffer *out, unsigned field, uint64_t value); /* Leaves 0 out. */
void wire_put_bytes(struct buffer *out, unsigned field, struct span bytes);

#define WIRE_STEP "x 1e-" /* Starts the unit of values that have decimals. */

/* pprof's word for one of our units, and the reverse. Others stay as they are. */
const char *wire_unit_spelled(const char *unit);
const char *wire_unit_meant(const char *word);
