#include "annotate/analysis/findings/holdings.h"
#include "annotate/symbols/names/spelling.h"

#include <math.h>

/* A line stands for itself, whichever functions it is inlined into. */
static int by_spot(const void *left, const void *right)
{
    struct spot a = ((const struct holding *)left)->spot, b = ((const struct holding *)right)->spot;
    return a.line || b.line ? ORDER(a.line, b.line) : ORDER(a.function, b.function);
}

static void join_equal_spots(struct holdings *holdings)
{
    ARRAY_SORT(holdings->all, by_spot);
    uint32_t kept = 0;
    ARRAY_EACH (holding, holdings->all) {
        if (kept && by_spot(&holdings->all.at[kept - 1], holding) == 0)
            holdings->all.at[kept - 1].count += holding->count;
        else
            holdings->all.at[kept++] = *holding;
    }
    holdings->all.count = kept;
}

/* xmalloc, checked_realloc, luaM_malloc_: whoever calls them decides what is allocated. */
static bool wraps_the_allocator(const char *name)
{
    static const char *const endings[] = {"malloc", "calloc", "realloc", "strdup"};
    AUTO(arena) arena = {0};
    struct span stem = span_of(arena_lower_case(&arena, span_of(name_stem(&arena, name))));
    span_take_suffix(&stem, "_");
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (span_ends(stem, endings[i]))
            return true;
    return span_starts(stem, "operator new");
}

static struct ledger ledger_past_wrappers(const struct inquiry *inquiry,
                                          const struct measure *measure)
{
    const struct tally *tally = inquiry->tally;
    struct causes causes = inquiry->causes;
    AUTO_FREE bool *wrappers = memory_zeroed(tally->functions.count, sizeof *wrappers);
    for (uint32_t id = 0; id < tally->functions.count; id++)
        wrappers[id] = wraps_the_allocator(tally->functions.at[id].name);
    causes.wrappers = wrappers;
    return ledger_of(&causes, measure);
}

struct holdings holdings_of(const struct inquiry *inquiry, const struct profile *profile,
                            const char *event)
{
    struct holdings holdings = {0};
    struct measure measure = {.kind = MEASURE_EVENT};
    ARRAY_EACH (column, inquiry->tally->columns) {
        if (!holdings.profile && (!profile || column->profile == profile) &&
            strcmp(column->event->name, event) == 0) {
            holdings.profile = column->profile;
            holdings.total = (double)column->event->total;
            measure.column = (uint32_t)(column - inquiry->tally->columns.at);
        }
    }
    if (!holdings.profile || !inquiry_has_shares(inquiry, &measure))
        return holdings;
    AUTO(ledger) ledger = ledger_past_wrappers(inquiry, &measure);
    ARRAY_EACH (charge, ledger.charges)
        if (charge->traced)
            ARRAY_PUSH(holdings.all,
                       (struct holding){ledger_spot(charge), charge->share * holdings.total});
    join_equal_spots(&holdings);
    ARRAY_EACH (holding, holdings.all)
        holding->count = round(holding->count);
    return holdings;
}

void holdings_free(struct holdings *holdings)
{
    free(holdings->all.at);
}

double holdings_at(const struct holdings *holdings, struct spot spot)
{
    struct holding wanted = {.spot = spot};
    const struct holding *found =
        holdings->all.at
            ? bsearch(&wanted, holdings->all.at, holdings->all.count, sizeof wanted, by_spot)
            : NULL;
    return found ? found->count : 0;
}
