/* cost_lines.h: the state of a callgrind or cachegrind reader, and the lines that hold numbers.
 * Functions that return bool have reported why when they are false. */
#pragma once

#include "parsers/formats/valgrind/calls.h"
#include "parsers/formats/valgrind/names.h"

/* The last element stands for the columns that a file does not have, and stays 0. */
struct position {
    uint64_t at[MOST_COORDINATES + 1];
};

/* What the line before has made of the next cost line. */
enum awaited {
    AWAIT_SELF,
    AWAIT_CALL,
    AWAIT_JUMP,
};

enum slot {
    SLOT_OBJECT,
    SLOT_HOME, /* The function's file. */
    SLOT_FILE,
    SLOT_FUNCTION,
    SLOT_CALLEE_OBJECT,
    SLOT_CALLEE_FILE,
    SLOT_CALLEE,
    SLOT_UNUSED,
    SLOT_COUNT,
};

/* Self cost gathers here for as long as its location stays the same. */
struct pending_cost {
    struct location place;
    uint32_t location; /* NO_ID until it is needed. */
    uint64_t lines;
    int64_t costs[LIMIT_EVENTS];
};

struct body {
    struct reading *reading;
    struct profile *profile;
    struct header header;
    struct names names;
    struct calls calls;
    struct id_list *lines;
    ARRAY(uint64_t) starts; /* By function: the address that gave it its line. */

    struct name named[SLOT_COUNT];
    bool fresh[SLOT_COUNT]; /* Named since the last line that used it. */
    uint32_t function;      /* NO_ID until the function has a cost or a call. */
    bool keeps_addresses;   /* In this function. */
    bool seeks_start;       /* No line of the function's own file has come yet. */
    struct position base;   /* Of the last self cost. */

    enum awaited awaited;
    int64_t call_count;
    struct jump jump;

    /* Code goes back and forth between a function's own file and an inlined one: each has a tally.
     */
    struct pending_cost tallies[2], *tally;
    uint32_t last_location;
    int64_t row[LIMIT_EVENTS];
};

static inline bool cost_line_starts(char c)
{
    static const bool starts[UINT8_MAX + 1] = {
        ['0'] = true, true, true, true,         true,         true,        true,
        true,         true, true, ['+'] = true, ['-'] = true, ['*'] = true};
    return starts[(unsigned char)c];
}

/* Takes the self cost lines at `input->next`, of which there must be one. Not for a last line
 * without a line end, nor before the events are known. */
bool cost_lines_read_run(struct body *body);

/* `at` points into the line last read: at its start for costs, and otherwise after the '='. */
bool cost_line_read(struct body *body, const char *at);
bool cost_line_read_call(struct body *body, const char *at);
bool cost_line_read_jump(struct body *body, const char *at, bool conditional);

void cost_lines_enter_function(struct body *body);
void cost_lines_forget_callee(struct body *body);
/* Puts the self cost so far into the profile. */
bool cost_lines_flush(struct body *body);
