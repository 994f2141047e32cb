/* list.h: what compilers said of loops and calls, from any number of inputs. All zeroes is an
 * empty list, which owns its text. */
#pragma once

#include "parsers/base/strings.h"
#include "parsers/input/lines.h"
#include "parsers/model/annotations.h"

struct remark_place {
    const char *file; /* Normalised. NULL if the compiler gave no place. */
    uint32_t line, column;
};

/* All text is interned, and "" where there is none. */
struct remark {
    struct remark_place place;
    enum annotation_topic topic;
    bool missed;
    bool lacks_body; /* The callee is defined elsewhere. */
    bool mixed;      /* By remarks_sift: the loop was vectorised, but another copy of it was not. */
    const char *callee;
    const char *host;   /* The function that was being compiled, if the compiler says. */
    const char *detail; /* Why it was missed, or how it was done. */
    struct remark_place cause;
    const char *compiler;
    int64_t written_at; /* The input's date. */
    uint32_t position;  /* In the order of reading. */
};

struct remarks {
    ARRAY(struct remark) all;
    struct strings strings;
    struct strings given_paths;
    struct string_list paths; /* Normalised, by id in `given_paths`. */
};

const char *remarks_text(struct remarks *remarks, struct span text);
/* The same for a compiler's prose: one line, without a full stop, and of a readable length. */
const char *remarks_detail(struct remarks *remarks, struct span text);
struct remark_place remarks_place(struct remarks *remarks, struct span file, uint32_t line,
                                  uint32_t column);

/* Text may be NULL. One without a place is left out. False, with a message, past the limit. */
bool remarks_add(struct remarks *remarks, struct input *input, struct remark remark);
void remarks_warn_cut_short(struct input *input);

/* Leaves one verdict for each loop and call, by file and line. A success overrules a miss, and of
 * calls only the misses stay. */
void remarks_sift(struct remarks *remarks);

void remarks_free(struct remarks *remarks);
