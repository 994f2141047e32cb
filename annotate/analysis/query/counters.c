#include "annotate/analysis/query/counters.h"

static const struct rule {
    const char *name, *meaning;
    enum measure_kind kind;
    const char *over, *under;
} rules[] = {
    {"IPC", "instructions per cycle", MEASURE_RATIO, "instructions", "cycles"},
    {"mispred%", "mispredictions per branch", MEASURE_PERCENT, "branch-misses", "branches"},
    {"miss%", "misses per cache reference", MEASURE_PERCENT, "cache-misses", "cache-references"},
    {"D1miss%", "D1 misses per load", MEASURE_PERCENT, "L1-dcache-load-misses", "L1-dcache-loads"},
    {"I1miss%", "I1 misses per load", MEASURE_PERCENT, "L1-icache-load-misses", "L1-icache-loads"},
    {"LLmiss%", "LL misses per LL load", MEASURE_PERCENT, "LLC-load-misses", "LLC-loads"},
    {"dTLBmiss%", "data TLB misses per load", MEASURE_PERCENT, "dTLB-load-misses", "dTLB-loads"},
    {"iTLBmiss%", "instruction TLB misses per load", MEASURE_PERCENT, "iTLB-load-misses",
     "iTLB-loads"},
};

bool counter_next_run(const struct profile *profile, struct counter_run *run)
{
    uint32_t first = run->at ? (uint32_t)(run->at - profile->counters.at) + run->count : 0;
    if (first == profile->counters.count)
        return false;
    *run = (struct counter_run){&profile->counters.at[first], 0};
    while (first + run->count < profile->counters.count && run->at[run->count].run == run->at->run)
        run->count++;
    return true;
}

static bool is_counted(const struct counter *counter, const char *base)
{
    return counter->state == COUNTER_COUNTED && span_is(perf_event_base(counter->name), base);
}

const struct counter *counter_named(struct counter_run run, const char *base)
{
    ARRAY_EACH (counter, run)
        if (is_counted(counter, base))
            return counter;
    return NULL;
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

static bool count_the_same_code(const struct counter *a, const struct counter *b)
{
    return span_equal(pmu_of(a->name), pmu_of(b->name)) &&
           strcmp(modifiers_of(a->name), modifiers_of(b->name)) == 0;
}

static void apply(struct counter_ratios *ratios, const struct rule *rule, struct counter_run run,
                  const struct counter *over)
{
    ARRAY_EACH (under, run) {
        if (is_counted(under, rule->under) && count_the_same_code(over, under) &&
            under->value.units > 0) {
            double value = decimal_to_double(over->value) / decimal_to_double(under->value);
            ARRAY_PUSH(*ratios, (struct counter_ratio){rule->name, rule->meaning, rule->kind, value,
                                                       over, under});
            return;
        }
    }
}

struct counter_ratios counter_ratios_of(struct counter_run run)
{
    struct counter_ratios ratios = {0};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        ARRAY_EACH (over, run)
            if (is_counted(over, rules[i].over))
                apply(&ratios, &rules[i], run, over);
    return ratios;
}
