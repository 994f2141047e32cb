/* header.h: the "key: value" lines of callgrind and cachegrind files, and the parts into
 * which they divide a file. Functions that return bool have reported why when they are false. */
#pragma once

#include "parsers/base/buffer.h"
#include "parsers/formats/reading.h"
#include "parsers/formats/valgrind/scan.h"

/* Who wrote the file. It decides what names mean, and which line closes a part. */
enum writer {
    WRITER_OTHER,
    WRITER_CALLGRIND,
    WRITER_CACHEGRIND,
    WRITER_XDEBUG,
    WRITER_PPROF,
    WRITER_GPERFTOOLS,
    WRITER_YAPPI,
    WRITER_LINELIGHT,
};

enum {
    MOST_COORDINATES = 3, /* instr, bb and line. */
};

/* The columns that start a cost line. One that is absent has the index MOST_COORDINATES. */
struct layout {
    uint32_t count, address, line;
};

struct dump {
    bool has_events, has_body, closed;
    uint64_t checksum_line; /* Or 0. */
    int64_t checksum[LIMIT_EVENTS];
    int64_t totals_before[LIMIT_EVENTS];
};

struct header {
    struct reading *reading;
    enum writer writer;
    bool has_creator;
    bool rewritten; /* It is not in its creator's own form, so it may lack the closing line. */
    bool counts_only, next_call_uncounted, next_call_unreal; /* See remarks.h. */
    struct layout layout;
    struct dump part;
    struct labels thread; /* Its tid is 0 unless the file came from --separate-threads. */
    bool in_command;
    struct buffer command;
    struct buffer legends; /* The "event:" lines, which come before their events. */
};

void header_start(struct header *header, struct reading *reading);
void header_free(struct header *header);

/* Whether header_read should have this line. */
bool header_claims(const struct header *header, struct span line);
/* `line` must come from input_line, and all self cost so far must be in the profile. */
bool header_read(struct header *header, struct span line);
/* For the end of the input. */
bool header_finish(struct header *header);

/* Whether this writer always closes a part with a line that has not come yet. */
bool header_awaits_closing(const struct header *header);

/* reading_bad_line for a scan that failed. `expected` is the cause if the line is malformed. */
bool header_report_scan(struct reading *reading, enum scan result, const char *expected);
