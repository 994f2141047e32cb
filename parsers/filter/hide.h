/* hide.h: a profile with frames taken out. Their cost goes to the nearest caller that stays, or to
 * the unknown location if there is none, so the totals do not change. Does no I/O. */
#pragma once

#include "parsers/model/profile.h"

/* `functions` and `locations` mark what goes, by id. The two may disagree where a profiler gives
 * inlined lines without their chain: a hidden line of a function that stays is that function's cost
 * without a line, and a line that stays keeps its hidden function.
 *
 * From arcs, a hidden function's cost is shared out by what each call to it cost. That is exact
 * unless it has several callers and also calls what stays; `estimated` is then set.
 *
 * The caller frees the result, which is NULL if a sum overflows. */
struct profile *filter_hide(const struct profile *profile, const bool *functions,
                            const bool *locations, bool *estimated);
/* The same without addresses, instructions and jumps, which makes a far smaller copy. */
struct profile *filter_hide_by_line(const struct profile *profile, const bool *functions,
                                    const bool *locations, bool *estimated);

/* The location to whose line filter_hide would give a stack's self cost; or UNKNOWN if to none. */
uint32_t filter_hide_leaf(const struct profile *profile, const bool *functions,
                          const bool *locations, struct stack stack);
