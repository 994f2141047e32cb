/* inquiry.h: the evidence that rules read, and the findings so far. */
#pragma once

#include "annotate/analysis/findings/ledger.h"
#include "annotate/analysis/query/counters.h"
#include "annotate/analysis/query/selection.h"
#include "annotate/analysis/query/waiting.h"
#include "parsers/base/buffer.h"

enum {
    LEAST_SAMPLES = 10, /* Behind any one finding. */
    SKID_LINES = 2,     /* How far from a stall its samples may land. */
};
/* The shortest run whose times are compared. */
#define LEAST_SECONDS 0.1

/* Code whose cost a finding accounts for, so that later rules pass over it. */
struct explained {
    struct spot spot;
    bool skids;         /* Its samples may lie on the lines beside it. */
    bool in_library;    /* The spot is not the user's. */
    struct spot caller; /* The user's spot that leads there, if it is known. */
};

struct inquiry {
    const struct selection *selection;
    const struct tally *tally;
    const struct measures *measures;
    const struct measure *cost;    /* What shares are of. NULL if no measure has shares. */
    const struct profile *counted; /* The one with whole-run counters, or NULL. */
    struct waiting waiting;
    struct causes causes;
    struct ledger ledger; /* Of `cost`. Without one, it has no charges. */
    ARRAY(struct explained) explained;

    const struct rule *rule; /* The one that is running. */
    struct arena *arena;
    struct buffer sentence; /* Of the next finding. */
    struct findings found;
};

/* Makes the sentence so far a finding of the running rule, with that rule's hint. The result is
 * for a rule that knows a better one, and lasts until the next call. */
struct finding *inquiry_add(struct inquiry *inquiry, double share, struct spot place);
bool inquiry_has_found(const struct inquiry *inquiry, const struct rule *rule);
/* Whether the spot lies in a function, be that the real one or one that is inlined there. */
bool inquiry_lies_in(const struct inquiry *inquiry, struct spot spot, uint32_t function);
/* Whether a finding accounts for a line; or, for no line, for a part of the function. */
bool inquiry_is_explained(const struct inquiry *inquiry, struct spot spot);

/* Whether there is a measure and its shares mean anything: its total is above zero, and no cost is
 * negative. */
bool inquiry_has_shares(const struct inquiry *inquiry, const struct measure *measure);
/* Whether this share of it rests on LEAST_SAMPLES, where it is sampled. */
bool inquiry_is_solid(const struct inquiry *inquiry, const struct measure *measure, double share);
/* Whether it is time or cycles, from TRUSTED_SAMPLES at least. */
bool inquiry_is_trusted_time(const struct inquiry *inquiry, const struct measure *measure);
/* Whether code with these self costs has far more of the sampled time than of the instructions,
 * so that the processor must be waiting there. `instructions` may be NULL. */
bool inquiry_stalls(const struct inquiry *inquiry, const struct measure *instructions,
                    const int64_t *row);
/* Whether samples of one line may land on the other. */
bool inquiry_within_skid(const struct inquiry *inquiry, uint32_t line, uint32_t other);
/* Whether the measure's producer has any of the traits. */
bool inquiry_has_trait(const struct inquiry *inquiry, const struct measure *measure,
                       unsigned traits);
/* Whether the measure is from a profile of the heap. */
bool inquiry_is_of_heap(const struct inquiry *inquiry, const struct measure *measure);
/* The spot of a call that the user's function makes, without the line if that is a library's. */
struct spot inquiry_own_spot(const struct inquiry *inquiry, uint32_t function, uint32_t line);
