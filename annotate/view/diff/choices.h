/* choices.h: the events that a diff shows to people. */
#pragma once

#include "annotate/view/diff/tables.h"

struct choices {
    const struct metric **at; /* The caller frees it. */
    uint32_t count, capacity;
    uint32_t left_out; /* For the time or the room that they would take. */
};

/* Those that a page offers beside the one that ranks: the other chosen ones, and then the rest. */
struct choices choices_of(const struct diff_view *view);

/* Adds `event_name`, `event_title`, `events_left_out` and `other_events`, and returns that list. */
struct value *choices_add(struct value *to, const struct diff_view *view,
                          const struct choices *choices);

/* "callgrind:Ir", as --event takes it. */
const char *choices_name(struct arena *arena, const struct metric *metric);

/* The name of a sampled time that has repeats on both sides, enough to tell by; or NULL. */
const char *choices_sound_clock(struct arena *arena, const struct study *const studies[SIDES]);
