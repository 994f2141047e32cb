/* line.h: what stands on a source line: its text, costs, heat, calls, instructions and
 * annotations. The terminal's listing, the page and the diff only arrange these. */
#pragma once

#include "annotate/analysis/graph/neighbours.h"
#include "annotate/analysis/query/instructions.h"
#include "annotate/analysis/query/selection.h"
#include "annotate/source/text_lines.h"
#include "annotate/view/annotated/annotation_index.h"

/* What lines are made from. It is only read, so threads can share one. */
struct annotator {
    const struct tally *tally;
    const struct costs *line_costs; /* The tally's self costs, or a part of them. */
    const struct annotation_index *annotations;
    /* A diff, which judges the changes of costs and not their shares, leaves the rest zero. */
    const struct selection *selection;
    const struct measure *heat;
    struct code code; /* Of the lines whose instructions are wanted. */
};

struct annotated_line {
    uint32_t number;
    uint32_t id; /* In the tally's `lines`, or NO_ID. */
    struct span text;
    bool in_text;                     /* The profile may name lines that the text lacks. */
    const int64_t *costs, *inclusive; /* NULL without an id. */
    double share;                     /* For heat, with the library code that it calls. */
    struct code_range code;
    struct annotation_range annotations;
    uint32_t first_heading, heading_count; /* Among those given to annotated_file_of. */
};

/* `text` is the file's, and may be empty. With no tally, a line has only its number and text. */
struct annotated_line annotated_line_at(const struct annotator *annotator,
                                        const struct text_lines *text, uint32_t file,
                                        uint32_t number);

/* Where a function starts. */
struct heading {
    uint32_t number, function;
};

ARRAY_TYPE(headings, struct heading);

ARRAY_TYPE(annotated_file, struct annotated_line);

void annotated_sort_headings(struct headings *headings);

/* Every line that the text or the profile has, in order. Each of the sorted headings goes to the
 * first line from its start on, or else to the last. The caller frees `at`. */
struct annotated_file annotated_file_of(const struct annotator *annotator,
                                        const struct text_lines *text, uint32_t file,
                                        struct headings headings);

struct annotated_calls {
    struct neighbour *at; /* Costliest first. */
    uint32_t count, left_out;
};

/* Of the `most` costliest callees, those that are worth a row. Reuses their array. */
struct annotated_calls annotated_calls_among(const struct tally *tally, struct neighbours callees,
                                             uint32_t most);
/* The same for a line. The array lives in the arena. */
struct annotated_calls annotated_calls_of(struct arena *arena, const struct annotator *annotator,
                                          const struct annotated_line *line, uint32_t most);

struct annotated_instruction {
    const struct code_row *row;
    const int64_t *costs;
    const char *object; /* Named only where the instructions are of several binaries; else NULL. */
};

struct annotated_code {
    struct annotated_instruction *at; /* In order of binary and address. */
    uint32_t count, left_out;
};

/* The `most` costliest of some instructions. The array lives in the arena. */
struct annotated_code annotated_code_among(struct arena *arena, const struct annotator *annotator,
                                           struct code_range range, uint32_t most);
