/* phrases.h: the wording that listings in every format share. Results live in the arena. */
#pragma once

#include "annotate/analysis/graph/neighbours.h"
#include "annotate/analysis/query/instructions.h"
#include "annotate/view/words/wording.h"

/* "41.2% of Ir (3.15M), 48.9% of D1mr; 97.0% inclusive; 12 calls": one phrase after another. */
struct string_list phrases_of_function(struct arena *arena, const struct selection *selection,
                                       uint32_t function, struct look look);
/* The shares alone, of any row of self costs. */
struct string_list phrases_of_shares(struct arena *arena, const struct selection *selection,
                                     const int64_t *self, struct look look);

/* Whether the measure's inclusive figures are, as its stacks are broken. */
bool phrase_is_lower_bound(const struct tally *tally, const struct measure *measure);
/* What stands before an inclusive figure that is not exact: "≥" or "~". */
const char *phrase_estimate_mark(const struct tally *tally, const struct measure *measure);
/* A figure with "~" before it, if the measure's part is among those. Keeps NULL and "". */
const char *phrase_estimate(struct arena *arena, const char *figure,
                            const struct part_set *estimated_by, const struct tally *tally,
                            const struct measure *measure);

/* "3 calls", "inlined", "3 calls, recursive", or "". */
const char *phrase_of_call(struct arena *arena, const struct neighbour *call);
/* "taken 60 of 100", "taken 40", or "". */
const char *phrase_of_jump(struct arena *arena, const struct code_row *row);

/* Why a file is not shown, or why its text may not be what ran; or "". */
const char *phrase_source_problem(const struct source_file *source);

/* `pattern` with {path} and {line} filled in, safe to use as a link's target. NULL if the
 * pattern is, or if the file is not one of the project's. */
const char *phrase_source_url(struct arena *arena, const char *pattern, const struct tally *tally,
                              uint32_t file, uint32_t line);
