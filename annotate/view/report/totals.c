#include "annotate/view/report/totals.h"

#include "annotate/analysis/query/counters.h"
#include "annotate/view/data/grid.h"
#include "annotate/view/words/numbers.h"
#include "annotate/view/words/spread.h"

#include <math.h>

static const char *const state_names[] = {
    [COUNTER_COUNTED] = "counted",
    [COUNTER_NOT_COUNTED] = "not counted",
    [COUNTER_NOT_SUPPORTED] = "not supported",
};

static bool is_multiplexed(const struct counter *counter)
{
    return counter->state == COUNTER_COUNTED && counter->running_percent < 100;
}

static struct value *start_record(struct value *rows, const char *tool, uint32_t run)
{
    struct value *record = value_add_object(rows, NULL);
    value_add_text(record, "tool", tool);
    value_add_int(record, "run", run);
    return record;
}

static void add_total_record(struct value *rows, const struct profile *profile,
                             const struct counter *total)
{
    struct value *record = start_record(rows, profile->producer->name, total->run);
    value_add_text(record, "event", total->name);
    if (total->state == COUNTER_COUNTED)
        value_add_decimal(record, "total", total->value);
    else
        value_add_null(record, "total");
    value_add_known_text(record, "unit", total->unit);
    value_add_text(record, "state",
                   is_multiplexed(total) ? "multiplexed" : state_names[total->state]);
    value_add_bool(record, "partial", profile_partial(profile) != NULL);
}

static void add_ratio_record(struct value *rows, const char *tool, uint32_t run, const char *name,
                             enum measure_kind kind, double value)
{
    struct value *record = start_record(rows, tool, run);
    value_add_text(record, "name", name);
    value_add_double(record, "value", value * (kind == MEASURE_PERCENT ? 100 : 1), 6);
}

void totals_records(struct value *to, const struct measures *measures)
{
    static const char *const names[] = {"tool", "run",   "event",  "total",
                                        "unit", "state", "partial"};
    const struct tally *tally = measures->tally;
    value_add_texts(to, "columns", names, COUNT_OF(names));
    struct value *rows = value_add_list(to, "rows");
    struct value *ratios = value_add_list(to, "ratios");
    ARRAY_EACH (part, tally->parts) {
        const struct profile *profile = part->profile;
        ARRAY_EACH (event, profile->events) {
            struct counter total = {.run = 1,
                                    .name = event->name,
                                    .unit = event->unit,
                                    .value = {event->total, event->scale},
                                    .running_percent = 100};
            if (!event->hidden)
                add_total_record(rows, profile, &total);
        }
        ARRAY_EACH (counter, profile->counters)
            add_total_record(rows, profile, counter);
        for (struct counter_run run = {0}; counter_next_run(profile, &run);) {
            AUTO_FREE struct counter_ratios derived = counter_ratios_of(run);
            ARRAY_EACH (ratio, derived)
                add_ratio_record(ratios, profile->producer->name, run.at->run, ratio->name,
                                 ratio->kind, ratio->value);
        }
    }
    double value;
    ARRAY_EACH (measure, measures->all)
        if (!measure_adds_up(measure) && measure_quotient(measure, tally->totals, &value))
            add_ratio_record(ratios, measure->tool, 1, measure->name, measure->kind, value);
}

static void add_pair(struct value *list, const char *key, const char *value)
{
    if (!value)
        return;
    struct value *pair = value_add_object(list, NULL);
    value_add_text(pair, "key", key);
    value_add_text(pair, "value", value);
}

static struct grid *start_run(struct value *runs, const struct profile *profile, uint32_t number,
                              bool numbered)
{
    struct value *run = value_add_object(runs, NULL);
    value_add_text(run, "tool", profile->producer->name);
    value_add_known_int(run, "run", numbered ? number : 0);
    struct value *facts = value_add_list(run, "facts");
    const char *command = NULL;
    ARRAY_EACH (fact, profile->facts) {
        if (fact->run && fact->run != number)
            continue;
        if (!command && strcmp(fact->key, FACT_COMMAND) == 0)
            command = fact->value;
        else
            add_pair(facts, fact->key, fact->value);
    }
    value_add_text(run, "command", command);
    struct grid *grid = grid_new(run);
    grid_column(grid, "", "event", ALIGN_LEFT);
    grid_column(grid, "", "total", ALIGN_RIGHT);
    grid_column(grid, "", "remark", ALIGN_LEFT);
    return grid;
}

static void add_row(struct grid *grid, const char *name, const char *figure, const char *remark,
                    bool derived)
{
    value_add_bool(grid_row(grid), "derived", derived);
    grid_cell(grid, name);
    grid_cell(grid, figure);
    grid_cell(grid, remark);
}

static const char *remark_on(struct arena *arena, const struct measure *measure,
                             const struct tally *tally)
{
    double samples;
    if (*measure->meaning && event_seconds_per(measure->unit) > 0)
        return arena_printf(arena, "%s, %s", measure->unit, measure->meaning);
    if (measure->kind != MEASURE_EVENT || !event_unit_tells_samples(measure->unit) ||
        tally->columns.at[measure->column].sample_column == measure->column ||
        !tally_samples(tally, tally->totals, measure->column, &samples))
        return *measure->meaning ? measure->meaning : measure->unit;
    const char *unit = strcmp(measure->unit, measure->name) == 0 ? "" : measure->unit;
    return arena_printf(arena, "%s%sfrom %s", unit, *unit ? ", " : "",
                        number_counted(arena, llround(samples), "sample"));
}

static const char *joined(struct arena *arena, const char *remark, const char *more)
{
    return more ? arena_printf(arena, "%s%s%s", remark, *remark ? "; " : "", more) : remark;
}

static void add_events(struct grid *grid, struct arena *arena, const struct measures *measures,
                       const struct part *part, const struct metrics *spread)
{
    const struct tally *tally = measures->tally;
    ARRAY_EACH (measure, measures->all) {
        const char *figure = number_of_measure(arena, measure, tally->totals, true);
        if (tally_part_of(tally, measure->column) == part && (figure || measure_adds_up(measure)))
            add_row(grid, measure->name, figure ? figure : "0",
                    joined(arena, remark_on(arena, measure, tally),
                           spread_words(arena, spread, part->profile, measure->name)),
                    measure->kind != MEASURE_EVENT);
    }
}

static void add_counters(struct grid *grid, struct arena *arena, const struct profile *profile,
                         struct counter_run run, const struct metrics *spread)
{
    ARRAY_EACH (counter, run) {
        const char *remark = counter->unit;
        if (is_multiplexed(counter))
            remark = arena_printf(arena, "%s%smultiplexed: scaled up from %.2f%% of the time",
                                  remark, *remark ? ", " : "", counter->running_percent);
        remark =
            joined(arena, remark,
                   counter->error_percent > 0
                       ? arena_printf(arena, "± %.2f%% by perf stat -r", counter->error_percent)
                       : spread_words(arena, spread, profile, counter->name));
        add_row(grid, counter->name,
                counter->state == COUNTER_COUNTED
                    ? number_text(arena, counter->value, "", true)
                    : arena_printf(arena, "<%s>", state_names[counter->state]),
                remark, false);
    }
    struct counter_ratios ratios = counter_ratios_of(run);
    ARRAY_EACH (ratio, ratios)
        add_row(grid, ratio->name,
                ratio->kind == MEASURE_PERCENT ? number_percent(arena, ratio->value)
                                               : arena_printf(arena, "%.2f", ratio->value),
                arena_printf(arena, "%s (%s / %s)", ratio->meaning, ratio->over->name,
                             ratio->under->name),
                true);
    free(ratios.at);
}

/* The counters of a profile's only run stand under the same heading as its events. */
static void add_part(struct value *runs, const struct measures *measures, const struct part *part,
                     const struct metrics *spread)
{
    const struct profile *profile = part->profile;
    struct arena *arena = value_arena(runs);
    struct grid *grid = NULL;
    if (profile->events.count) {
        grid = start_run(runs, profile, 1, false);
        add_events(grid, arena, measures, part, spread);
    }
    for (struct counter_run run = {0}; counter_next_run(profile, &run);) {
        bool numbered = run.count < profile->counters.count;
        if (grid && numbered)
            grid_finish(grid);
        if (!grid || numbered)
            grid = start_run(runs, profile, run.at->run, numbered);
        add_counters(grid, arena, profile, run, spread);
    }
    if (grid)
        grid_finish(grid);
}

void totals_tables(struct value *to, const struct measures *measures)
{
    struct value *runs = value_add_list(to, "runs");
    AUTO_FREE struct metrics spread = spread_of(measures->tally->study);
    bool lacks_counters = false;
    ARRAY_EACH (part, measures->tally->parts) {
        add_part(runs, measures, part, &spread);
        ARRAY_EACH (counter, part->profile->counters)
            lacks_counters = lacks_counters || counter->state != COUNTER_COUNTED;
    }
    value_add_bool(to, "lacks_counters", lacks_counters && !measures_find(measures, "D1mr"));
}

void totals_add_provenance(struct value *to, const struct provenance *provenance)
{
    struct arena *arena = value_arena(to);
    struct value *about = value_add_list(to, "about");
    add_pair(about, "label", provenance->label);
    add_pair(about, "date", provenance->date);
    if (provenance->has_exit_status && provenance->exit_status)
        add_pair(about, "exit status", arena_printf(arena, "%d", provenance->exit_status));
    if (provenance->commit)
        add_pair(about, "commit",
                 arena_printf(arena, "%.12s%s", provenance->commit,
                              provenance->dirty ? ", with uncommitted changes" : ""));
    add_pair(about, "CPU", provenance->cpu);
    value_add_bool(to, "has_about", value_is_true(about));
}

const char *totals_command(const struct study *study)
{
    const char *command = study->provenance.command;
    ARRAY_EACH (profile, study->profiles)
        if (!command)
            command = profile_fact(*profile, FACT_COMMAND);
    return command;
}
