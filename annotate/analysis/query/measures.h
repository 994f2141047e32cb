/* measures.h: what can be shown for a row of a tally: its events, and figures derived from them. */
#pragma once

#include "annotate/analysis/tally/tables.h"
#include "parsers/model/events.h"

struct term {
    uint32_t column;
    int64_t weight;
};

struct formula {
    struct term terms[10];
    uint32_t count;
};

struct measure {
    const char *name, *unit;
    const char *meaning;           /* A few words, or "". */
    const struct event_type *type; /* Of ROLE_UNKNOWN for what is derived. */
    const char *tool;
    enum measure_kind kind;
    uint32_t column; /* The event's; or else the first of those it derives from. */
    int scale;
    struct formula over, under;
};

/* The measures of each part in turn: its events that are not hidden, then what they allow. */
struct measures {
    const struct tally *tally;
    ARRAY(struct measure) all;
};

/* Borrows the tally. Release the result with measures_free. */
struct measures measures_of(const struct tally *tally);
/* Only the derived ones, and without a tally: their columns are the profile's events. */
struct measures measures_derived_in(const struct profile *profile);
void measures_free(struct measures *measures);

/* By exact name, then as TOOL:NAME; of several, the first input's. NULL if there is none. */
const struct measure *measures_find(const struct measures *measures, const char *name);
/* The same, or else by another spelling. A miss is an error that offers the nearest name. */
const struct measure *measures_require(const struct measures *measures, const char *name,
                                       struct diag *diag);
/* `preferred`, which may be NULL, if its profile passes the test; else the first measure that adds
 * up and whose profile does; or NULL. */
const struct measure *measures_find_where(const struct measures *measures,
                                          const struct measure *preferred,
                                          bool (*test)(const struct profile *profile));
/* Within one part. NULL if there is none. */
const struct measure *measures_find_in(const struct measures *measures, uint32_t part,
                                       const char *name);

static inline bool measure_adds_up(const struct measure *measure)
{
    return measure->kind == MEASURE_EVENT || measure->kind == MEASURE_SUM;
}

/* For a measure that adds up: its value in a row, at its scale. */
int64_t measure_count(const struct measure *measure, const int64_t *row);
/* The same in a row of the costs of its own profile. */
int64_t measure_count_in_part(const struct measure *measure, const struct part *part,
                              const int64_t *row);
/* That count over the total, from 0 to 1; or 0 if the total is. */
double measure_share(const struct measure *measure, const struct tally *tally, const int64_t *row);
/* For the others. False if the divisor is zero. */
bool measure_quotient(const struct measure *measure, const int64_t *row, double *quotient);
