/* excerpt.h: one block of a plain-text listing: a heading, then aligned costs beside source. */
#pragma once

#include "annotate/view/annotated/line.h"
#include "annotate/view/data/grid.h"
#include "annotate/view/words/wording.h"

/* What all the blocks of one listing share. */
struct excerpt_style {
    struct annotator annotator; /* Heat is of the ranking measure, unless only another has lines. */
    struct look look;
    struct measure_list columns; /* Those shown that have lines. */
    bool folds;                  /* Cold calls and remarks are left out. */
};

/* How much a row of costs matters: its share of the heat, or less of that of another column. */
double excerpt_weight(const struct excerpt_style *style, const int64_t *costs);
#define EXCERPT_COLD 0.005

/* How many rows the calls of a line will take. */
uint32_t excerpt_call_rows(struct arena *arena, const struct excerpt_style *style, uint32_t line);

struct excerpt_heading {
    const char *name, *place, *problem;
    const char *url; /* Or NULL. */
    struct string_list phrases;
    double share;
    struct annotation_range notes;
};

struct excerpt;

/* Adds the block to the list. Everything lives in the list's arena. */
struct excerpt *excerpt_start(struct value *blocks, const struct excerpt_style *style,
                              struct excerpt_heading heading);

/* A source line, then its calls, instructions and annotations. */
void excerpt_line(struct excerpt *excerpt, const struct annotated_line *line, bool file_has_text);
/* A row that is not source: a gap, a file's name, or cost that stands elsewhere. */
void excerpt_remark(struct excerpt *excerpt, const char *text, const int64_t *costs);
/* A remark for lines that are folded away: `share` includes the library code that they call. */
void excerpt_fold(struct excerpt *excerpt, const char *text, const int64_t *costs, double share);
/* The costliest few of some calls that no line shows. */
void excerpt_calls(struct excerpt *excerpt, struct neighbours calls);
/* A function's heading and notes as rows, within the listing of a whole file. */
void excerpt_subheading(struct excerpt *excerpt, struct excerpt_heading heading);
/* The instructions of a function that have no line. */
void excerpt_lineless_code(struct excerpt *excerpt, uint32_t function);

void excerpt_finish(struct excerpt *excerpt);

/* Adds a column for each measure, under its tool where there are several. */
void excerpt_add_columns(struct grid *grid, struct arena *arena, const struct measure_list *columns,
                         const struct tally *tally);
