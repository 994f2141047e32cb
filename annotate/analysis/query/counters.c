#include "annotate/analysis/query/counters.h"

bool counter_next_run(const struct profile *profile, struct counter_run *run)
{
    if (!profile)
        return false;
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
    return counter->state == COUNTER_COUNTED && event_is(counter->name, span_of(base));
}

const struct counter *counter_named(struct counter_run run, const char *base)
{
    ARRAY_EACH (counter, run)
        if (is_counted(counter, base))
            return counter;
    return NULL;
}

double counter_value(struct counter_run run, const char *base)
{
    const struct counter *counter = counter_named(run, base);
    return counter ? decimal_to_double(counter->value) : 0;
}

double counter_seconds(struct counter_run run, const char *base)
{
    const struct counter *counter = counter_named(run, base);
    return counter ? decimal_to_double(counter->value) * event_seconds_per(counter->unit) : 0;
}

double counter_cpu_seconds(struct counter_run run)
{
    double clock = 0;
    for (const struct event_type *type = NULL; (type = event_next_type(type));)
        if (type->role == ROLE_CLOCK)
            clock = MAX(clock, counter_seconds(run, type->name));
    return clock > 0 ? clock : counter_seconds(run, "user") + counter_seconds(run, "sys");
}

static void apply(struct counter_ratios *ratios, const struct event_ratio *rule,
                  struct counter_run run, const struct counter *over)
{
    ARRAY_EACH (under, run) {
        if (is_counted(under, rule->under) && event_scopes_agree(over->name, under->name) &&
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
    for (const struct event_ratio *rule = NULL; (rule = event_next_ratio(rule, RATIO_OF_RUNS));)
        ARRAY_EACH (over, run)
            if (is_counted(over, rule->over))
                apply(&ratios, rule, run, over);
    return ratios;
}
