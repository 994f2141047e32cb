#include "parsers/model/events.h"

#include "parsers/base/memory.h"

static const struct event_type types[] = {
    {"Ir", ROLE_INSTRUCTIONS, "instructions executed", "instructions", .simulated = true},
    {"Dr", ROLE_ATTEMPTS, "data reads", .simulated = true},
    {"Dw", ROLE_ATTEMPTS, "data writes", .simulated = true},
    {"I1mr", ROLE_CACHE_MISSES, "I1 instruction misses", .simulated = true,
     .penalty = PENALTY_NEAR},
    {"D1mr", ROLE_CACHE_MISSES, "D1 read misses", .simulated = true, .leads = true,
     .penalty = PENALTY_NEAR, .tries = "Dr", .attempts = "reads", .deeper = "DLmr"},
    {"D1mw", ROLE_CACHE_MISSES, "D1 write misses", .simulated = true, .penalty = PENALTY_NEAR,
     .tries = "Dw", .attempts = "writes", .deeper = "DLmw"},
    {"ILmr", ROLE_CACHE_MISSES, "LL instruction misses", .simulated = true, .penalty = PENALTY_FAR},
    {"DLmr", ROLE_CACHE_MISSES, "LL read misses", .simulated = true, .penalty = PENALTY_FAR},
    {"DLmw", ROLE_CACHE_MISSES, "LL write misses", .simulated = true, .penalty = PENALTY_FAR},
    {"I2mr", ROLE_CACHE_MISSES, "L2 instruction misses", .simulated = true, .penalty = PENALTY_FAR},
    {"D2mr", ROLE_CACHE_MISSES, "L2 read misses", .simulated = true, .penalty = PENALTY_FAR},
    {"D2mw", ROLE_CACHE_MISSES, "L2 write misses", .simulated = true, .penalty = PENALTY_FAR},
    {"Bc", ROLE_ATTEMPTS, "conditional branches", .simulated = true},
    {"Bcm", ROLE_MISPREDICTS, "mispredicted conditional branches", "mispredicted branches",
     .simulated = true, .penalty = PENALTY_NEAR, .tries = "Bc", .attempts = "branches"},
    {"Bi", ROLE_ATTEMPTS, "indirect branches", .simulated = true},
    {"Bim", ROLE_MISPREDICTS, "mispredicted indirect branches", .simulated = true,
     .penalty = PENALTY_NEAR, .tries = "Bi", .attempts = "indirect branches"},

    {"seconds", .noun = "gprof's time"},
    {"samples", .role = ROLE_SAMPLES},

    {"task-clock", ROLE_CLOCK, .noun = "CPU time"},
    {"cpu-clock", ROLE_CLOCK, .noun = "CPU time"},
    {"cpu", .noun = "CPU time"},
    {"cycles", ROLE_CYCLES, .alias = "cpu-cycles"},
    {"instructions", .role = ROLE_INSTRUCTIONS},
    {"branches", ROLE_ATTEMPTS, .alias = "branch-instructions"},
    {"L1-dcache-load-misses", ROLE_CACHE_MISSES, .noun = "D1 read misses", .penalty = PENALTY_NEAR,
     .tries = "L1-dcache-loads", .attempts = "loads", .deeper = "LLC-load-misses"},
    {"LLC-load-misses", ROLE_CACHE_MISSES, .noun = "LL read misses", .penalty = PENALTY_FAR,
     .tries = "LLC-loads", .attempts = "LL loads"},
    {"cache-misses", ROLE_CACHE_MISSES, .noun = "cache misses", .penalty = PENALTY_FAR,
     .tries = "cache-references", .attempts = "cache references"},
    {"branch-misses", ROLE_MISPREDICTS, .noun = "mispredicted branches", .penalty = PENALTY_NEAR,
     .tries = "branches", .attempts = "branches"},

    {"wait", .meaning = "time blocked, in all threads", .better = "delay"},
    {"waits", .meaning = "calls that may block"},
    {"delay", .meaning = "time by which waiting held the run up"},

    {"peak-bytes", ROLE_HEAP_PEAK, .meaning = "bytes in use at the peak"},
    {"end-bytes", ROLE_HEAP, .meaning = "bytes in use at exit"},
    {"curB", ROLE_HEAP, .meaning = "bytes in use at exit", .better = "totB"},
    {"curBk", ROLE_HEAP, .meaning = "blocks in use at exit"},
    {"totB", ROLE_HEAP, .meaning = "bytes allocated"},
    {"totBk", ROLE_HEAP, .meaning = "blocks allocated"},
    {"totFdB", ROLE_HEAP, .meaning = "bytes freed"},
    {"totFdBk", ROLE_HEAP, .meaning = "blocks freed"},
    {"RB", .better = "DB"},
    {"DBk", ROLE_HEAP, .meaning = "blocks definitely lost"},
    {"alloc_space", ROLE_HEAP, .meaning = "bytes allocated"},
    {"alloc_objects", ROLE_HEAP, .meaning = "blocks allocated"},
    {"inuse_space", ROLE_HEAP, .meaning = "bytes in use"},
    {"inuse_objects", ROLE_HEAP, .meaning = "blocks in use"},
};

/* Scripts read these names, so LLmiss% keeps the meaning that it has for each kind of input. */
static const struct event_ratio ratios[] = {
    {"D1miss%", "D1 misses per data access", MEASURE_PERCENT, RATIO_OF_PLACES, "D1mr D1mw",
     "Dr Dw"},
    {"LLmiss%", "LL misses per data access", MEASURE_PERCENT, RATIO_OF_PLACES, "DLmr DLmw",
     "Dr Dw"},
    {"mispred%", "mispredictions per branch", MEASURE_PERCENT, RATIO_OF_PLACES, "Bcm Bim", "Bc Bi"},
    {"IPC", "instructions per cycle", MEASURE_RATIO, RATIO_OF_PLACES | RATIO_OF_RUNS,
     "instructions", "cycles"},
    {"mispred%", "mispredictions per branch", MEASURE_PERCENT, RATIO_OF_RUNS, "branch-misses",
     "branches"},
    {"miss%", "misses per cache reference", MEASURE_PERCENT, RATIO_OF_RUNS, "cache-misses",
     "cache-references"},
    {"D1miss%", "D1 misses per load", MEASURE_PERCENT, RATIO_OF_PLACES | RATIO_OF_RUNS,
     "L1-dcache-load-misses", "L1-dcache-loads"},
    {"LLmiss%", "misses per cache reference", MEASURE_PERCENT, RATIO_OF_PLACES, "cache-misses",
     "cache-references"},
    {"mispred%", "mispredictions per branch", MEASURE_PERCENT, RATIO_OF_PLACES, "branch-misses",
     "branches"},
    {"I1miss%", "I1 misses per load", MEASURE_PERCENT, RATIO_OF_RUNS, "L1-icache-load-misses",
     "L1-icache-loads"},
    {"LLmiss%", "LL misses per LL load", MEASURE_PERCENT, RATIO_OF_RUNS, "LLC-load-misses",
     "LLC-loads"},
    {"dTLBmiss%", "data TLB misses per load", MEASURE_PERCENT, RATIO_OF_RUNS, "dTLB-load-misses",
     "dTLB-loads"},
    {"iTLBmiss%", "instruction TLB misses per load", MEASURE_PERCENT, RATIO_OF_RUNS,
     "iTLB-load-misses", "iTLB-loads"},
};

/* cycles:u    cpu_core/cycles/u    cpu-clock/freq=99/ */
static struct span without_modifiers(struct span name)
{
    struct span base = span_take_field(&name, '/');
    if (span_starts(base, "cpu") && !span_starts(base, "cpu-") && span_contains(name, "/"))
        base = span_take_field(&name, '/');
    return span_take_field(&base, ':');
}

const struct event_type *event_type_of(struct span name)
{
    static const struct event_type unknown = {.name = ""};
    struct span base = without_modifiers(name);
    for (const struct event_type *type = types; type < types + COUNT_OF(types); type++)
        if (span_is(type->simulated ? name : base, type->name) ||
            (type->alias && span_is(base, type->alias)))
            return type;
    return &unknown;
}

const struct event_type *event_next_type(const struct event_type *type)
{
    type = type ? type + 1 : types;
    return type < types + COUNT_OF(types) ? type : NULL;
}

bool event_is(const char *name, struct span wanted)
{
    const char *known = event_type_of(span_of(name))->name;
    return span_equal(*known ? span_of(known) : without_modifiers(span_of(name)), wanted);
}

bool event_is_clock(struct span name)
{
    return event_type_of(name)->role == ROLE_CLOCK;
}

bool event_unit_tells_samples(const char *unit)
{
    return strcmp(unit, "bytes") != 0;
}

static struct span pmu_of(const char *name)
{
    return (struct span){name, strchr(name, '/') ? strcspn(name, "/") : 0};
}

static const char *modifiers_of(const char *name)
{
    const char *mark = strrchr(name, strchr(name, '/') ? '/' : ':');
    return mark ? mark + 1 : "";
}

bool event_scopes_agree(const char *a, const char *b)
{
    return span_equal(pmu_of(a), pmu_of(b)) && strcmp(modifiers_of(a), modifiers_of(b)) == 0;
}

struct event_spelling event_spelling_of(const char *name)
{
    struct event_spelling spelling = {SPAN(""), span_of(name), SPAN("")};
    struct span rest = spelling.base, first = span_take_field(&rest, '/');
    if (span_contains(rest, "/") && (span_is(first, "cpu") || span_contains(first, "_"))) {
        spelling.pmu = first;
        spelling.base = span_take_field(&rest, '/');
        spelling.modifiers = rest;
    }
    /* A tracepoint has a colon too. */
    size_t colon = span_find_last(spelling.base, ':');
    struct span last = span_from(spelling.base, colon + 1);
    if (colon != SPAN_NOT_FOUND && last.size && strspn(last.at, "ukhIGHpPSDWeb") >= last.size) {
        spelling.base.size = colon;
        spelling.modifiers = last;
    }
    return spelling;
}

enum level {
    LEVEL_USER = 1,
    LEVEL_KERNEL = 2,
};

static unsigned levels_of(struct span modifiers)
{
    unsigned levels = (span_contains(modifiers, "u") ? LEVEL_USER : 0U) |
                      (span_contains(modifiers, "k") ? LEVEL_KERNEL : 0U);
    return levels || span_contains(modifiers, "h") ? levels : LEVEL_USER | LEVEL_KERNEL;
}

bool event_omits_kernel(const char *name)
{
    return !(levels_of(event_spelling_of(name).modifiers) & LEVEL_KERNEL);
}

/* 0 if the name cannot be meant. */
static int likeness_of(const struct event_choice *choice, const char *wanted_name,
                       const struct producer *producer, const char *name)
{
    struct event_spelling wanted = event_spelling_of(wanted_name), own = event_spelling_of(name);
    const struct event_type *type = event_type_of(own.base);
    bool clocks = type->role == ROLE_CLOCK && event_is_clock(wanted.base);
    bool same_base =
        span_equal(own.base, wanted.base) || (type->alias && type == event_type_of(wanted.base));
    /* perf stat counts its clocks in other units than perf samples them in. */
    bool same_unit = choice->is_recorded || !producer_has(producer, TRAIT_WHOLE_RUNS);
    if (type->simulated || !(same_base || (clocks && same_unit)) ||
        !span_equal(wanted.pmu, own.pmu))
        return 0;
    /* perf adds ":u" on its own where it may not measure the kernel. */
    unsigned levels = levels_of(own.modifiers), wanted_levels = levels_of(wanted.modifiers);
    bool is_open = clocks || (!choice->is_recorded && !wanted.modifiers.size);
    if (levels != wanted_levels && !(is_open && (levels & wanted_levels & LEVEL_USER)))
        return 0;
    return 1 + 2 * same_base + (levels == wanted_levels);
}

void event_offer(struct event_choice *choice, const struct producer *producer, const char *name,
                 const void *token)
{
    struct span wanted = span_of(choice->wanted);
    if (!span_take(&wanted, producer->name) || !span_take(&wanted, ":"))
        wanted = span_of(choice->wanted);
    int likeness = likeness_of(choice, wanted.at, producer, name);
    if (!likeness || likeness < choice->likeness)
        return;
    choice->is_tied = likeness == choice->likeness;
    choice->likeness = likeness;
    choice->best = token;
}

double event_seconds_per(const char *unit)
{
    static const struct {
        const char *unit;
        double seconds;
    } units[] = {{"seconds", 1}, {"msec", 1e-3}, {"ns", 1e-9}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strcmp(unit, units[i].unit) == 0)
            return units[i].seconds;
    return 0;
}

const struct event_ratio *event_next_ratio(const struct event_ratio *ratio, enum ratio_use use)
{
    for (ratio = ratio ? ratio + 1 : ratios; ratio < ratios + COUNT_OF(ratios); ratio++)
        if (ratio->uses & use)
            return ratio;
    return NULL;
}
