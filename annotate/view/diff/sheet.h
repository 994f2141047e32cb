/* sheet.h: the files whose lines can be shown, each as rows of old and new lines. */
#pragma once

#include "annotate/view/annotated/line.h"
#include "annotate/view/diff/tables.h"

struct sheet_row {
    struct annotated_line line[SIDES]; /* Its number is 0 on a side that lacks it. */
    enum code_status status;
    bool moved;
    struct change change;
    struct change calls; /* What it calls or inlines, where both profiles tell. */
    uint32_t rank;       /* Among the edits, or NO_ID. */
};

struct sheet_edit {
    struct sheet_row row;
    uint32_t index; /* Among the rows of its sheet. */
    uint32_t hunk;  /* The best rank among the edited rows that it stands with. */
};

struct sheet {
    uint32_t id; /* In the comparison's files. */
    const struct compared_file *file;
    double weight; /* The sizes of its real changes, added up. */
    bool edited;
    struct id_list lines; /* In the comparison's lines. */

    /* From ranking_gather. */
    ARRAY(struct sheet_edit) edits; /* In order of rows. */
    uint32_t rank;                  /* The best among them, or NO_ID. */
};

struct sheets {
    struct sheet *at;
    uint32_t count, capacity;
    uint32_t edit_count;
    bool has_calls;
    struct tally *tallies[SIDES]; /* NULL unless there are calls or annotations to show. */
    struct annotation_index annotations[SIDES];
};

ARRAY_TYPE(sheet_rows, struct sheet_row);

enum sheet_scope {
    SHEETS_EDITED,
    SHEETS_CHANGED, /* Also those where only the cost did. */
};

/* The files in no order, and with their edits not yet ranked. */
struct sheets sheet_gather(const struct run_diff *diff, enum sheet_scope scope);
void sheet_release(struct sheets *sheets);

/* Every line of the file, in the order of the new text. The caller frees `at`. */
struct sheet_rows sheet_rows(const struct run_diff *diff, const struct sheets *sheets,
                             const struct sheet *sheet);

/* The part of `text` that `other` does not share at its start or end. */
struct span sheet_edited_part(struct span text, struct span other);

/* "sort.c", or "order.c (was sort.c)". */
const char *sheet_title(struct arena *arena, const struct sheet *sheet);

/* The text to show for a side: lines paired by number may have only the other's. */
const struct text_lines *sheet_text(const struct sheet *sheet, enum side side);
