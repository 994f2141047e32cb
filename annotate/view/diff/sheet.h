/* sheet.h: the files whose lines can be shown, each as rows of old and new lines. */
#pragma once

#include "annotate/analysis/tally/tables.h"
#include "annotate/view/diff/tables.h"

struct sheet_row {
    uint32_t line[SIDES]; /* 0 on a side that lacks it. */
    enum code_status status;
    bool moved;
    struct change change;
    struct change calls; /* What it calls or inlines, where both profiles tell. */
};

struct sheet {
    uint32_t id; /* In the comparison's files. */
    const struct compared_file *file;
    double weight; /* The sizes of its real changes, added up. */
    bool edited;
    struct id_list lines; /* In the comparison's lines. */
};

struct sheets {
    struct sheet *at;
    uint32_t count, capacity;
    struct tally *tallies[SIDES]; /* For the cost of calls; NULL if there is none. */
};

struct sheet_rows {
    struct sheet_row *at;
    uint32_t count, capacity;
};

/* The files that were edited or whose cost changed, the most changed first. */
struct sheets sheets_of(const struct run_diff *diff);
void sheets_free(struct sheets *sheets);

/* Every line of the file, in the order of the new text. The caller frees `at`. */
struct sheet_rows sheet_rows(const struct run_diff *diff, const struct sheets *sheets,
                             const struct sheet *sheet);

/* "sort.c", or "order.c (was sort.c)". */
const char *sheet_title(struct arena *arena, const struct sheet *sheet);

/* The side whose text to show for this one: lines paired by number may have only one. */
enum side sheet_text_side(const struct sheet *sheet, enum side side);
