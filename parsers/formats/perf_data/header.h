/* header.h: what perf.data says of itself: its events, its machine, the builds that ran, and where
 * its records are. A file has that around its records, and a pipe's stream has it among them. */
#pragma once

#include "parsers/base/diag.h"
#include "parsers/base/strings.h"
#include "parsers/formats/perf_data/fields.h"

struct perf_event {
    struct perf_event_attr settings;
    const char *name; /* NULL if the file has none: ask perf_header_event_name. */
};

/* A run of records. The descriptor is borrowed. */
struct perf_part {
    int fd;
    uint64_t start, end;
};

/* Set `name` and `diag`, which are borrowed, and leave the rest zero. */
struct perf_header {
    const char *name;
    struct diag *diag;

    ARRAY(struct perf_part) parts;
    bool has_more_parts; /* perf record --threads wrote them beside the file: data.0, data.1... */
    uint32_t buffers;    /* How many the kernel filled. Each has one of those parts. */
    ARRAY(struct perf_event) events;
    bool is_timed; /* Every record says when it was made. */
    const char *version, *cpu, *command, *machine, *release; /* Or NULL. */

    const char *cut;       /* What shows that the file was cut short, or NULL. */
    const char *unhandled; /* What it holds that only perf can read, or NULL. */

    ARRAY(struct perf_event_id) ids;
    struct index id_index;
    struct strings built_paths;
    struct string_list build_ids; /* By id in `built_paths`. */
    struct arena arena;
};

bool perf_header_recognise(struct span magic);

/* These two are false, with a message, if the file is damaged or cannot be read. The second passes
 * over a record that does not describe the file. */
bool perf_header_read(struct perf_header *header, int fd);
bool perf_header_take_record(struct perf_header *header, const struct perf_record *record);
/* Reports it, and is false. */
bool perf_header_damaged(const struct perf_header *header, const char *cause);

/* The event that has this id, or NULL. */
struct perf_event *perf_header_event(const struct perf_header *header, uint64_t id);
const char *perf_header_event_name(struct perf_header *header, const struct perf_event *event);
/* In hexadecimal, or "". */
const char *perf_header_build_id(const struct perf_header *header, struct span path);

void perf_header_free(struct perf_header *header);
