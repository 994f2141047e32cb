/* card.h: a function's heading in an HTML report: its totals, its callers and callees as tables,
 * and the geometry of their diagram. */
#pragma once

#include "annotate/view/html/plan.h"

/* Adds one object to the list. The function must have an anchor in the plan. */
void card_add(struct value *list, const struct plan *plan, uint32_t function);

/* name (shortened), full_name (null where that is the same), and href. */
void card_add_link(struct value *to, const struct plan *plan, uint32_t function);
