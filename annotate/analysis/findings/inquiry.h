/* inquiry.h: the steps of findings_seek, and their thresholds. */
#pragma once

#include "annotate/analysis/findings/ledger.h"
#include "annotate/analysis/findings/seek.h"

/* docs/findings.md lists each of these, and a test keeps the two alike. */
#define HOT_LINE_SHARE 0.2
#define HOT_FUNCTION_SHARE 0.3
#define TOP_LINE_PART 0.2
#define MISS_COST_SHARE 0.05
#define MISS_TIME_SHARE 0.1
#define MISS_SHARE 0.15
#define LEAST_MISSES 10000
#define SKID_LINES 2
#define CHEAP_CALLS 100000
#define CHEAP_INSTRUCTIONS 50
#define CHEAP_NANOSECONDS 20
#define CHEAP_SHARE 0.1
#define CAUSE_SHARE 0.1
#define LIBRARY_SHARE 0.15
#define ALL_LIBRARIES_SHARE 0.5
#define TRACED_PART 0.25
#define NO_SYMBOLS_SHARE 0.2
#define LEAST_INSTRUCTIONS 1000000
#define STALL_SHARE 0.1
#define LEAST_CYCLES 100000000
#define KERNEL_SHARE 0.25
#define WAITING_SHARE 0.5
#define WAITING_SECONDS 0.25
#define UNSEEN_SHARE 0.5
#define LEAST_SECONDS 0.1
#define TRUSTED_SAMPLES 100
#define LEAST_SAMPLES 10
#define MOST_OF_A_KIND 2
#define MOST_FINDINGS 6

struct inquiry {
    const struct tally *tally;
    const struct measures *measures;
    const struct measure *cost; /* What shares of cost are of. NULL if there are only counters. */
    struct owners owners;
    struct ledger ledger; /* Of `cost`. */
    struct findings found;
};

/* In this order, as a later rule leaves out what an earlier one has said. */
void seek_misses(struct inquiry *inquiry);
void seek_cheap_calls(struct inquiry *inquiry);
void seek_hot_code(struct inquiry *inquiry);
void seek_causes(struct inquiry *inquiry);
void seek_in_counters(struct inquiry *inquiry);
void seek_blind_spots(struct inquiry *inquiry);

/* Whether shares of it mean anything: its total is above zero, and no cost is negative. */
bool has_shares(const struct tally *tally, const struct measure *measure);
/* Whether this share of it rests on LEAST_SAMPLES, where it is sampled. */
bool is_solid(const struct tally *tally, struct portion portion);
/* Whether it is time or cycles, from TRUSTED_SAMPLES at least. */
bool is_trusted_time(const struct tally *tally, const struct measure *measure);
/* Whether samples of one line may land on the other. */
bool within_skid(const struct tally *tally, uint32_t line, uint32_t other);
bool has_finding(const struct inquiry *inquiry, enum finding_kind kind);

/* One kind of miss, as Valgrind or perf counts it. */
struct miss_event {
    enum finding_kind kind;
    const char *name;
    const char *deeper;   /* Those of them that miss the last level too, or NULL. */
    const char *tries;    /* The event that counts hits and misses alike. */
    const char *attempts; /* What that counts. */
    const char *priced_as;
};

/* Ends with one that has no name. */
extern const struct miss_event miss_events[];
