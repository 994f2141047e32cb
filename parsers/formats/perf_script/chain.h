/* chain.h: gathers the frame lines of one sample after another, and turns them into the
 * profile's locations. Millions of lines repeat a few thousand texts, so each text is parsed once.
 * Set `profile` and `maps`, which are borrowed, and leave the rest zero. */
#pragma once

#include "parsers/formats/perf_script/maps.h"
#include "parsers/formats/perf_script/seen.h"

struct perf_link {
    uint32_t frame;
    uint32_t place; /* An id in `srclines`, or NO_ID. */
};

struct perf_chain {
    struct profile *profile;
    const struct perf_maps *maps;

    ARRAY(struct perf_link) links; /* The sample so far, innermost first. Empty it for the next. */
    bool objects_are_printed;

    struct perf_seen frame_lines, srclines, symbol_names;
    struct id_list frame_by_line; /* By id in `frame_lines`. */
    ARRAY(struct perf_known_frame) frames;
    ARRAY(struct perf_frame_details) details; /* Apart from `frames`, which must stay small. */
    ARRAY(struct perf_symbol) symbols;
    ARRAY(struct perf_place) places;
    struct id_list stack;
};

/* The frame that a line gives, or NO_ID if it is not one. The first parses the line without looking
 * for it, and the second never parses. */
uint32_t perf_chain_new_frame(struct perf_chain *chain, struct span line);
uint32_t perf_chain_known_frame(const struct perf_chain *chain, struct span line);
uint32_t perf_chain_frame(struct perf_chain *chain, struct span line);

void perf_chain_add(struct perf_chain *chain, uint32_t frame);
/* Adds by_number[n] for each of the numbers, up to the first NO_ID. Returns how many. */
uint32_t perf_chain_add_numbered(struct perf_chain *chain, const uint32_t *numbers, uint32_t count,
                                 const uint32_t *by_number);
/* For the last frame. False, and changes nothing, if the line is not a srcline. */
bool perf_chain_add_srcline(struct perf_chain *chain, struct span line);

/* Whether the last frame, which must exist, is marked as inlined. */
bool perf_chain_ends_inlined(const struct perf_chain *chain);

/* The sample's locations, innermost first, one for each real function. They last until the next
 * call. `kind` is what the addresses are where nothing says more. */
const struct id_list *perf_chain_locate(struct perf_chain *chain, uint32_t view,
                                        enum address_kind kind);

void perf_chain_free(struct perf_chain *chain);
