/* tables.h: the records of a pprof file that samples refer to. Fields come in any order, so all are
 * gathered before any is looked up. The first failure is reported, and sets `failed`. */
#pragma once

#include "parsers/formats/pprof/wire.h"
#include "parsers/formats/reading.h"

struct pprof_record {
    uint64_t id;
    struct span bytes;
    uint32_t made[2]; /* What it became in the profile, or NO_ID. A location: as leaf and caller. */
};

struct pprof_records {
    struct pprof_record *at;
    uint32_t count, capacity;
    struct index index;
};

struct pprof_string {
    struct span bytes;
    const char *text;      /* The profile's copy, once there is one. */
    uint32_t file, object; /* NO_ID until it has named one. */
};

/* Set the first two and leave the rest zero. Release it with pprof_tables_free. */
struct pprof_tables {
    struct reading *reading;
    struct span file;
    ARRAY(struct pprof_string) strings;
    struct pprof_records mappings, locations, functions;
    struct span at; /* The record at hand, for messages. */
    bool failed;
};

bool pprof_gather(struct pprof_tables *tables);
void pprof_tables_free(struct pprof_tables *tables);

/* After a failure, these give zeroes, "" and UNKNOWN. */
void pprof_numbers(struct pprof_tables *tables, struct span message, uint64_t numbers[WIRE_FIELDS]);
const char *pprof_text(struct pprof_tables *tables, uint64_t index);
uint32_t pprof_location(struct pprof_tables *tables, uint64_t id, bool is_caller);

/* A frame that only the binary can name. `offset` is into the object's file, if that is known. */
uint32_t pprof_bare_location(struct profile *profile, uint32_t object, uint64_t offset,
                             bool is_caller);

bool pprof_fail(struct pprof_tables *tables, const char *format, ...)
    PRINTF_LIKE(2, 3); /* False. */
/* All that is left of the input. False, with a message, on failure or past the limit. */
bool pprof_whole_input(struct input *input, struct buffer *bytes);
