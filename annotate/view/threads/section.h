/* section.h: a report's section on threads. */
#pragma once

#include "annotate/view/threads/table.h"

/* Adds `threads`: null, unless several have cost. Otherwise the table's grid, with `tool` and
 * `event`. `timeline` is null or {periods, period, of_time, ticks: [{text, left}]}, and each row
 * then has the SVG path `outline`, in a box `periods` wide and 100 high. `table` needs a limit, and
 * no `costs`. */
void thread_section_add(struct value *to, struct thread_table table);
