/* totals.h: what was run, and the totals and ratios of each tool. */
#pragma once

#include "annotate/view/words/wording.h"

/* Adds `columns` and `rows`, as render/records.h takes them, and `ratios`: rows of tool, run, name,
 * value.
 */
void totals_records(struct value *to, const struct measures *measures);

/* Adds `runs`: one for each tool, or each run of perf stat, with tool, run, command, facts
 * [{key, value}] and a grid of its totals and ratios; and `lacks_counters`. */
void totals_tables(struct value *to, const struct measures *measures);

/* Adds `about`: [{key, value}], from what `record` or `archive` noted. */
void totals_add_provenance(struct value *to, const struct provenance *provenance);

/* The command that was profiled, or NULL. */
const char *totals_command(const struct study *study);
