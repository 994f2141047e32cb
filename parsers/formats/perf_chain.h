/* perf_chain.h: gathers the frame lines of one sample after another, and turns them into the
 * profile's locations. Millions of lines repeat a few thousand texts, so each text is parsed once.
 * Set `profile` and `maps`, which are borrowed, and leave the rest zero. */
#pragma once

#include "parsers/formats/perf_maps.h"
#include "parsers/formats/perf_seen.h"
#include "parsers/input/input.h"

struct perf_link {
    uint32_t frame; /* An id in `frame_lines`. */
    uint32_t place; /* An id in `srclines`, or NO_ID. */
};

struct perf_chain {
    struct profile *profile;
    const struct perf_maps *maps;

    ARRAY(struct perf_link) links; /* The sample so far, innermost first. Empty it for the next. */
    bool objects_are_printed;

    struct perf_seen frame_lines, srclines, symbol_names;
    ARRAY(struct perf_known_frame) frames;
    ARRAY(struct perf_frame_details) details; /* Apart from `frames`, which must stay small. */
    ARRAY(struct perf_symbol) symbols;
    ARRAY(struct perf_place) places;
    struct id_list stack;
};

/* Each is false, and changes nothing, if the line is not of its kind. */
bool perf_chain_add_frame(struct perf_chain *chain, struct span line);
bool perf_chain_add_known_frame(struct perf_chain *chain, struct span line);
bool perf_chain_add_srcline(struct perf_chain *chain, struct span line); /* To the last frame. */

/* The fast path: consumes some of the frames that come next in the input's block, as long as they
 * start with perf's own tab. Returns how many. */
uint32_t perf_chain_add_frames(struct perf_chain *chain, struct input *input);

/* The sample's locations, innermost first, one for each real function. They last until the next
 * call. `kind` is what the addresses are where nothing says more. */
const struct id_list *perf_chain_locate(struct perf_chain *chain, uint32_t view,
                                        enum address_kind kind);

void perf_chain_free(struct perf_chain *chain);
