/* top.h: a ranking, for scripts and for people. */
#pragma once

#include "annotate/analysis/query/ranking.h"
#include "annotate/view/words/wording.h"

struct top {
    const struct selection *selection;
    enum rank_by by;
    struct ranking ranking;
    uint32_t limit;         /* 0 shows every row. */
    bool hides_free_rows;   /* Rows without self cost in the ranking event are left out. */
    bool with_source;       /* Records of lines get the column `source`. */
    bool may_lose_columns;  /* A table that is too wide shows only the event that ranks. */
    const char *source_url; /* A pattern for the `url` of each place, or NULL. */
};

/* Adds `columns` and `rows`, as render/records.h takes them. */
void top_records(struct value *to, const struct top *top);

/* Adds a grid, whose rows also have heat. Those that the limit cuts off are summed in a last row.
 */
void top_table(struct value *to, const struct top *top, struct look look);
