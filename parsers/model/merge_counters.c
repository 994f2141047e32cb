#include "parsers/model/merge_counters.h"

#include "parsers/model/builder.h"

/* Counters that lie side by side in a profile, and belong to one run. */
struct run {
    struct counter *at;
    uint32_t count;
};

static struct counter *counter_like(struct run run, const struct counter *wanted)
{
    ARRAY_EACH (counter, run)
        if (strcmp(counter->name, wanted->name) == 0 && strcmp(counter->unit, wanted->unit) == 0 &&
            counter->state == wanted->state)
            return counter;
    return NULL;
}

static bool is_peak(const struct counter *counter)
{
    return strcmp(counter->name, COUNTER_PEAK_RESIDENT) == 0;
}

/* Also false if a name occurs twice, as its two counters could not be told apart. */
static bool counters_are_in(struct run run, struct run other)
{
    ARRAY_EACH (counter, run)
        if (!is_peak(counter) &&
            (!counter_like(other, counter) || counter_like(run, counter) != counter))
            return false;
    return true;
}

/* The run of `sum` that the only run of `part` adds to; or an empty one. */
static struct run find_shard(const struct profile *sum, const struct profile *part)
{
    struct run own = {part->counters.at, part->counters.count};
    ARRAY_EACH (first, sum->shard_starts) {
        struct run run = {sum->counters.at + *first, 0};
        while (*first + run.count < sum->counters.count && run.at[run.count].run == run.at->run)
            run.count++;
        if (counters_are_in(run, own) && counters_are_in(own, run))
            return run;
    }
    return (struct run){0};
}

static void check_caches(const struct profile *sum, const struct profile *part, struct diag *diag)
{
    ARRAY_EACH (fact, part->facts) {
        const char *known =
            span_ends(span_of(fact->key), FACT_CACHE_SUFFIX) ? profile_fact(sum, fact->key) : NULL;
        if (known && strcmp(known, profile_fact(part, fact->key)) != 0) {
            diag_warning(diag, part->origin, 0,
                         "its %s (%s) differs from that of an earlier input (%s), and the two are "
                         "added up; to compare them, use 'linelight diff'",
                         fact->key, fact->value, known);
            return;
        }
    }
}

static int by_run_and_text(const void *left, const void *right)
{
    const struct fact *a = left, *b = right;
    if (a->run != b->run)
        return ORDER(a->run, b->run);
    return a->key != b->key ? strcmp(a->key, b->key) : strcmp(a->value, b->value);
}

bool merge_counters(struct profile *sum, const struct profile *part, struct diag *diag)
{
    uint32_t run_count = sum->counters.count ? profile_run_count(sum) : 0;
    if (!sum->merged && run_count == 1)
        ARRAY_PUSH(sum->shard_starts, 0);
    bool one_run = part->counters.count && profile_run_count(part) == 1;
    struct run shard = one_run ? find_shard(sum, part) : (struct run){0};
    if (one_run && !shard.count)
        ARRAY_PUSH(sum->shard_starts, sum->counters.count);
    uint32_t runs_before = shard.count ? shard.at->run - 1 : run_count;
    ARRAY_EACH (counter, part->counters) {
        struct counter *joined = counter_like(shard, counter);
        /* A shard may lack a peak, which can join only the last run, and only as its last. */
        if (!joined && shard.count &&
            (shard.at->run != run_count || counter != &part->counters.at[part->counters.count - 1]))
            continue;
        if (!joined)
            joined = build_counter(sum, runs_before + counter->run, span_of(counter->name),
                                   span_of(counter->unit));
        joined->state = counter->state;
        joined->running_percent = MIN(joined->running_percent, counter->running_percent);
        joined->repeats = MAX(joined->repeats, counter->repeats);
        joined->error_percent = MAX(joined->error_percent, counter->error_percent);
        if (is_peak(counter))
            joined->value = decimal_to_double(counter->value) > decimal_to_double(joined->value)
                                ? counter->value
                                : joined->value;
        else if (!decimal_add(&joined->value, counter->value))
            return false;
    }
    check_caches(sum, part, diag);
    ARRAY_EACH (fact, part->facts)
        build_fact(sum, fact->run ? runs_before + fact->run : 0, span_of(fact->key),
                   span_of(fact->value));
    /* So that the first value of a key does not depend on the order of the inputs. */
    ARRAY_SORT(sum->facts, by_run_and_text);
    return true;
}
