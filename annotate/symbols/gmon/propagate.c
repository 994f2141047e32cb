#include "annotate/symbols/gmon/propagate.h"

#include "parsers/base/cycles.h"
#include "parsers/model/builder.h"

/* A function, or several that call each other. */
struct cycle {
    int64_t time;
    uint64_t calls, calls_paid;
};

/* An arc, by the cycles at its ends. */
struct crossing {
    uint32_t from, to, arc;
};

static int callees_first(const void *left, const void *right)
{
    const struct crossing *a = left, *b = right;
    return a->from != b->from ? ORDER(a->from, b->from) : ORDER(b->arc, a->arc);
}

void propagate_time(struct profile *profile)
{
    /* From the last arc to the first. The order decides only which call gets a rounded unit. */
    AUTO_FREE ARRAY(struct edge) edges = {0};
    for (uint32_t id = profile->arcs.count; id-- > 0;) {
        const struct arc *arc = &profile->arcs.at[id];
        ARRAY_PUSH(edges,
                   (struct edge){profile_outermost(profile, arc->site)->function, arc->callee});
    }
    AUTO_FREE uint32_t *cycle_of = cycles_find(profile->functions.count, edges.at, edges.count);
    AUTO_FREE struct cycle *cycles = memory_zeroed(profile->functions.count, sizeof *cycles);
    for (uint32_t id = 0; id < profile->self.rows; id++)
        cycles[cycle_of[profile_outermost(profile, id)->function]].time +=
            *costs_read(&profile->self, id);
    AUTO_FREE ARRAY(struct crossing) crossings = {0};
    ARRAY_EACH (edge, edges) {
        struct crossing crossing = {cycle_of[edge->from], cycle_of[edge->to],
                                    edges.count - 1 - crossings.count};
        if (crossing.from != crossing.to)
            cycles[crossing.to].calls += (uint64_t)profile->arcs.at[crossing.arc].count;
        ARRAY_PUSH(crossings, crossing);
    }
    ARRAY_SORT(crossings, callees_first);
    ARRAY_EACH (crossing, crossings) {
        struct arc arc = profile->arcs.at[crossing->arc];
        struct cycle *callee = &cycles[crossing->to];
        int64_t time = 0;
        if (crossing->from != crossing->to) {
            uint64_t paid = callee->calls_paid;
            callee->calls_paid += (uint64_t)arc.count;
            time = decimal_share(callee->time, paid, callee->calls_paid, callee->calls);
        }
        cycles[crossing->from].time += time;
        arc.count = 0;
        build_arc(profile, arc, &time); /* No sum can overflow, as none exceeds the total. */
    }
    profile->inclusive_is_estimated = true;
}
