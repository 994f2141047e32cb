#include "annotate/view/diff/records.h"

#include "annotate/view/words/numbers.h"

#include <math.h>

static const char *const figure_keys[] = {"old", "new", "delta"};

struct further {
    const struct chosen_metric *chosen;
    const char *keys[COUNT_OF(figure_keys)];
    struct change rest;
};

struct recorder {
    const struct diff_view *view;
    struct wording wording;
    struct value *columns, *rows;
    enum mover_kind kind;
    ARRAY(struct further) metrics; /* The ranking one first. */
};

static void add_figures(struct value *to, const char *const *keys, const struct metric *metric,
                        const struct change *change)
{
    int64_t figures[] = {change->cost[SIDE_OLD], change->cost[SIDE_NEW], diff_delta(change)};
    bool known[] = {metric->side[SIDE_OLD].counted, metric->side[SIDE_NEW].counted,
                    metric_is_shared(metric)};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if (known[i])
            value_add_decimal(to, keys[i], (struct decimal){figures[i], metric->scale});
        else
            value_add_null(to, keys[i]);
}

static void add_interval(struct value *to, const struct metric *metric, const struct change *change)
{
    double unit = change->has_interval ? pow(10, metric->scale) : NAN;
    value_add_double(to, "delta_low", change->low / unit, metric->scale);
    value_add_double(to, "delta_high", change->high / unit, metric->scale);
}

static void add_evidence(struct value *to, const struct metric *metric)
{
    static const char *const names[] = {"same",        "better",    "worse",
                                        "cannot-tell", "no-change", "no-real-change"};
    enum conclusion conclusion = verdicts_conclude(metric, &metric->total);
    bool lacks_repeats = conclusion == CONCLUSION_CANNOT_TELL && metric->total.has_interval;
    add_interval(to, metric, &metric->total);
    value_add_text(to, "conclusion", metric_is_shared(metric) ? names[conclusion] : NULL);
    value_add_int(to, "old_runs", metric->side[SIDE_OLD].runs);
    value_add_int(to, "new_runs", metric->side[SIDE_NEW].runs);
    value_add_bool(to, "paired", metric->paired);
    value_add_known_int(to, "repeats_needed",
                        lacks_repeats ? verdicts_repeats_needed(metric, &metric->total) : 0);
}

static void add_total(struct value *list, const struct metric *metric)
{
    struct value *total = value_add_object(list, NULL);
    value_add_text(total, "tool", metric->producer->name);
    value_add_text(total, "event", metric->name);
    value_add_text(total, "unit", metric->unit);
    add_figures(total, figure_keys, metric, &metric->total);
    value_add_text(total, "verdict",
                   metric_is_shared(metric) ? diff_verdict_name(metric->total.verdict) : NULL);
    add_evidence(total, metric);
}

static void add_columns(struct value *columns, const char *names)
{
    for (struct span rest = span_of(names); rest.size;)
        value_add_span(columns, NULL, span_take_word(&rest));
}

static void choose_metrics(struct recorder *recorder)
{
    ARRAY_EACH (chosen, recorder->view->diff->chosen) {
        if (!chosen->changes.functions)
            continue;
        struct further further = {.chosen = chosen};
        for (size_t i = 0; i < COUNT_OF(figure_keys); i++) {
            further.keys[i] = figure_keys[i];
            if (!recorder->metrics.count)
                continue;
            further.keys[i] = arena_printf(recorder->wording.arena, "%s:%s:%s", figure_keys[i],
                                           chosen->metric->producer->name, chosen->metric->name);
            value_add_text(recorder->columns, NULL, further.keys[i]);
        }
        ARRAY_PUSH(recorder->metrics, further);
    }
}

static const struct change *change_of(const struct recorder *recorder,
                                      const struct further *further, const struct mover *mover)
{
    const struct changes *changes = &further->chosen->changes;
    return &(recorder->kind == MOVER_LINE ? changes->lines : changes->functions)[mover->id];
}

static bool has_cost(const struct recorder *recorder, const struct mover *mover)
{
    ARRAY_EACH (further, recorder->metrics)
        if (costs_any(change_of(recorder, further, mover)->cost, SIDES))
            return true;
    return false;
}

static void add_place(struct value *row, const char *function, const char *path,
                      const uint32_t lines[SIDES])
{
    value_add_known_text(row, "function", function);
    value_add_known_text(row, "file", path);
    value_add_known_int(row, "old_line", lines[SIDE_OLD]);
    value_add_known_int(row, "new_line", lines[SIDE_NEW]);
}

static void add_row(struct recorder *recorder, const struct mover *mover)
{
    struct value *row = value_add_object(recorder->rows, NULL);
    ARRAY_EACH (further, recorder->metrics)
        add_figures(row, further->keys, further->chosen->metric,
                    change_of(recorder, further, mover));
    value_add_text(row, "status", linemap_status_name(mover->status));
    value_add_text(row, "verdict", diff_verdict_name(mover->change->verdict));
    add_interval(row, recorder->wording.metric, mover->change);
    add_place(row, diff_function_name(&recorder->wording, mover->function),
              comparison_path(&recorder->wording.comparison->files.at[mover->file]), mover->line);
}

static void add_rest(struct recorder *recorder, uint32_t count)
{
    struct value *row = value_add_object(recorder->rows, NULL);
    struct arena *arena = recorder->wording.arena;
    ARRAY_EACH (further, recorder->metrics) {
        verdicts_judge(further->chosen->metric, &further->rest);
        add_figures(row, further->keys, further->chosen->metric, &further->rest);
        if (further == recorder->metrics.at)
            value_add_text(row, "verdict", diff_verdict_name(further->rest.verdict));
    }
    value_add_null(row, "status");
    add_interval(row, recorder->wording.metric, &recorder->metrics.at->rest);
    const char *noun = recorder->kind == MOVER_LINE ? "more line" : "more function";
    add_place(row, arena_printf(arena, "(%s)", number_counted(arena, count, noun)), "",
              (uint32_t[SIDES]){0});
}

static void add_rows(struct recorder *recorder)
{
    const struct diff_view *view = recorder->view;
    AUTO_FREE struct movers movers =
        run_diff_movers(view->diff->comparison, &view->diff->chosen.at[0].changes, recorder->kind);
    uint32_t shown = 0, left_out = 0;
    ARRAY_EACH (mover, movers) {
        if (!has_cost(recorder, mover))
            continue;
        if (!view->limit || shown++ < view->limit) {
            add_row(recorder, mover);
            continue;
        }
        left_out++;
        ARRAY_EACH (further, recorder->metrics)
            diff_add_change(&further->rest, change_of(recorder, further, mover));
    }
    if (left_out)
        add_rest(recorder, left_out);
}

void diff_records(struct value *to, const struct diff_view *view)
{
    const struct run_diff *diff = view->diff;
    struct recorder recorder = {.view = view, .wording = diff_wording(view, value_arena(to))};
    value_add_text(to, "tool", recorder.wording.metric->producer->name);
    value_add_text(to, "event", recorder.wording.metric->name);
    struct value *totals = value_add_list(to, "totals");
    ARRAY_EACH (metric, diff->metrics)
        if (metric->kind == MEASURE_EVENT || run_diff_has_chosen(diff, metric))
            add_total(totals, metric);

    recorder.columns = value_add_list(to, "columns");
    add_columns(recorder.columns, "old new delta status verdict function file old_line new_line");
    recorder.rows = value_add_list(to, "rows");
    if (view->by == DIFF_BY_TOTAL || !diff->comparison) {
        add_columns(recorder.columns, "tool event unit delta_low delta_high");
        ARRAY_EACH (metric, diff->metrics)
            if ((view->by == DIFF_BY_TOTAL && metric->kind == MEASURE_EVENT) ||
                run_diff_has_chosen(diff, metric))
                add_total(recorder.rows, metric);
        return;
    }
    bool by_line = view->by == DIFF_BY_LINE ||
                   (view->by == DIFF_BY_ALL && !comparison_has_functions(diff->comparison));
    recorder.kind = by_line ? MOVER_LINE : MOVER_FUNCTION;
    choose_metrics(&recorder);
    add_columns(recorder.columns, "delta_low delta_high");
    add_rows(&recorder);
    free(recorder.metrics.at);
}
