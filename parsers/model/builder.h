/* builder.h: the only way to add to a profile. Text is copied, and equal records share an id.
 *
 * A row of `costs` has one count for each event that the profile has at the time of the call.
 * Functions that return bool return false when a sum overflows; the profile is then of no use
 * except to be freed. */
#pragma once

#include "parsers/model/profile.h"

#define OVERFLOW_CAUSE "the sum overflows a signed 64-bit count"

const char *build_text(struct profile *profile, struct span text);

/* Adds an event, at any time, and returns its index; or NO_ID if LIMIT_EVENTS are there already.
 * It starts with no unit, scale 0 and no sample counter: set those in `profile->events`. */
uint32_t build_event(struct profile *profile, struct span name, enum event_kind kind);
/* Inserts, before the first of the `parts`, an event like it that is their sum in every row. They
 * must agree in scale. Later events move up by one. NO_ID if there is no room, or it overflows. */
uint32_t build_event_sum(struct profile *profile, struct span name, struct id_list parts);
/* Raises an event's scale, if it is lower, and its counts so far with it. */
bool build_scale(struct profile *profile, uint32_t event, int scale);
/* Sets all of an event's counts to zero. */
void build_erase_event(struct profile *profile, uint32_t event);
/* Turns a number into a count of the event, raising the event's scale where it must. */
bool build_count(struct profile *profile, uint32_t event, struct decimal number, int64_t *count);

/* An empty path gives UNKNOWN. */
uint32_t build_object(struct profile *profile, struct span path);
uint32_t build_file(struct profile *profile, struct span path);
/* Gives a file its text, which must be UTF-8 with LF as the line end. */
void build_source_text(struct profile *profile, uint32_t file, struct span text);

uint32_t build_function(struct profile *profile, struct span name, uint32_t file, uint32_t object);
/* The same from a whole record, whose `name` must be text of this profile. The record's `line`
 * is kept if the function has none or a later one. */
uint32_t build_function_from(struct profile *profile, struct function function);

/* `inlined_at` must exist already. A location may be rewritten in place later, as long as its
 * chain still ends: two equal locations do no harm. */
uint32_t build_location(struct profile *profile, struct location location);
/* An empty location of its own, for a reader that will fill it in place. */
uint32_t build_blank_location(struct profile *profile);

bool build_self(struct profile *profile, uint32_t location, const int64_t *costs);
/* `arc.count` must not be negative. `costs` is NULL where the input has only counts. */
bool build_arc(struct profile *profile, struct arc arc, const int64_t *costs);
bool build_stated_inclusive(struct profile *profile, uint32_t function, const int64_t *costs);
/* `frames` are locations, innermost first. Adds the self cost too; with no frames, to UNKNOWN. */
bool build_stack(struct profile *profile, const uint32_t *frames, uint32_t depth,
                 const int64_t *costs);
/* The same without the self cost, for copying a profile whose `self` is copied as well. */
bool build_stack_only(struct profile *profile, const uint32_t *frames, uint32_t depth,
                      const int64_t *costs);
/* For a profile without stacks that is about to get some: each self cost becomes one frame. */
void build_flat_stacks(struct profile *profile);
/* The id of a stack, which gets no cost. */
uint32_t build_stack_id(struct profile *profile, const uint32_t *frames, uint32_t depth);
/* Either text may be NULL. */
uint32_t build_labels(struct profile *profile, struct labels labels);
/* Says where and when a part of a stack's cost arose. It adds nothing to the stack. */
bool build_labelled(struct profile *profile, struct labelled part, const int64_t *costs);

/* Its text may be NULL. */
void build_doubt(struct profile *profile, struct doubt doubt);
/* Adds DOUBT_PARTIAL, unless that is there: the first evidence is the best. */
void build_partial(struct profile *profile, const char *evidence);

bool build_jump(struct profile *profile, struct jump jump);
void build_instruction(struct profile *profile, uint32_t object, uint64_t address,
                       struct span text);

/* Adds a counter of 0 that was counted all the time. The pointer lasts until the next call. */
struct counter *build_counter(struct profile *profile, uint32_t run, struct span name,
                              struct span unit);
/* A fact that is there already, or has an empty value, is not added. */
void build_fact(struct profile *profile, uint32_t run, struct span key, struct span value);
