/* frames.h: stacks as Valgrind's heap profilers print them, and those that borrow their formats. */
#pragma once

#include "parsers/formats/reading.h"

struct heap_frame {
    uint64_t address;  /* 0 if it has none. */
    uint32_t location; /* Its function and line, without the calls that inlined it. */
    bool is_valgrinds; /* Its stand-in for malloc or memcpy, which the program does not have. */
};

ARRAY_TYPE(heap_frames, struct heap_frame);

/* Any text is a frame: what has no address or place is a function's name. */
struct heap_frame heap_frame_of(struct profile *profile, struct span text);

/* Adds a stack, innermost first. False, with a message, if a sum overflows. */
bool heap_add_stack(struct reading *reading, struct heap_frames frames, const int64_t *costs);

/* Once all is read: says how to get whole paths, if no file has one. */
void heap_note_base_names(struct reading *reading);
