/* table.h: a row for each thread, for scripts and for people. */
#pragma once

#include "annotate/analysis/query/thread_costs.h"
#include "annotate/view/words/wording.h"

struct thread_table {
    const struct selection *selection; /* Of its columns, those of the same tool are shown. */
    const struct thread_costs *costs;
    uint32_t limit; /* 0 shows every row. */
    struct look look;

    /* The `href` of a place, or NULL. The function may be NULL too. */
    const char *(*link)(const void *context, struct arena *arena, uint32_t file, uint32_t line);
    const void *context;
};

/* Adds `columns` and `rows`, as render/records.h takes them. */
void thread_table_records(struct value *to, const struct thread_table *table);

/* Adds a grid, whose rows also have heat and whose cells `href`. Threads that the limit cuts off
 * are summed in a last row. Needs TALLY_LINES. */
void thread_table_grid(struct value *to, const struct thread_table *table);
