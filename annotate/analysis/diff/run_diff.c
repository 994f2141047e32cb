#include "annotate/analysis/diff/run_diff.h"

#include "annotate/analysis/diff/fairness.h"

bool run_diff_has_chosen(const struct run_diff *diff, const struct metric *metric)
{
    ARRAY_EACH (chosen, diff->chosen)
        if (chosen->metric == metric)
            return true;
    return false;
}

static void choose(struct run_diff *diff, const struct metric *metric)
{
    if (!run_diff_has_chosen(diff, metric))
        ARRAY_PUSH(diff->chosen, (struct chosen_metric){metric, {.total = metric->total}});
}

static bool choose_named(struct run_diff *diff, const char *name, struct diag *diag)
{
    bool wants_all = name && strcmp(name, "all") == 0;
    struct buffer why = {0};
    const struct metric *metric = metrics_find(&diff->metrics, wants_all ? NULL : name, &why);
    if (metric)
        choose(diff, metric);
    else
        diag_report(diag, SEVERITY_ERROR, NULL, 0, "%s", buffer_string(&why));
    buffer_free(&why);
    ARRAY_EACH (other, diff->metrics)
        if (wants_all && metric_is_shared(other) && other->kind == MEASURE_EVENT)
            choose(diff, other);
    return metric != NULL;
}

static void measure_chosen(struct run_diff *diff, const struct string_list *touched)
{
    const struct metric *rank = diff->chosen.at[0].metric;
    if (!metric_has_places(rank))
        return;
    diff->comparison = comparison_new(rank, touched);
    ARRAY_EACH (chosen, diff->chosen)
        if (comparison_covers(diff->comparison, chosen->metric))
            chosen->changes = comparison_measure(diff->comparison, chosen->metric,
                                                 (struct cost_filter){0}, &diff->arena);
}

static void note_uniform_change(const struct run_diff *diff, struct diag *diag)
{
    const struct changes *changes = &diff->chosen.at[0].changes;
    if (!diff->comparison || !diff_is_real(&changes->total) || diff->comparison->metric->paired ||
        !diff->comparison->metric->sampled)
        return;
    for (uint32_t id = 0; id < diff->comparison->functions.count; id++)
        if (diff_is_real(&changes->functions[id]))
            return;
    diag_note(diag, NULL, 0,
              "the total changed, but no function did beyond noise; the machine may have been "
              "busier in one run");
}

bool run_diff_make(struct run_diff *diff, const struct study *const studies[SIDES],
                   const struct string_list *events, const struct string_list *touched,
                   struct diag *diag)
{
    *diff =
        (struct run_diff){.studies = {studies[SIDE_OLD], studies[SIDE_NEW]}, .touched = touched};
    if (!metrics_pair(&diff->metrics, studies, diag))
        return false;
    for (uint32_t i = 0; i < MAX(events->count, 1); i++)
        if (!choose_named(diff, events->count ? events->at[i] : NULL, diag))
            return false;
    ARRAY_EACH (chosen, diff->chosen)
        fairness_report(chosen->metric, studies, diag);
    measure_chosen(diff, touched);
    note_uniform_change(diff, diag);
    return true;
}

void run_diff_free(struct run_diff *diff)
{
    comparison_free(diff->comparison);
    free(diff->metrics.at);
    free(diff->chosen.at);
    arena_free(&diff->arena);
    *diff = (struct run_diff){0};
}

int run_diff_largest_first(const void *a, const void *b)
{
    const struct mover *left = a, *right = b;
    const struct change *one = left->change, *other = right->change;
    int order = ORDER(diff_is_real(other), diff_is_real(one));
    order = order ? order : ORDER(diff_size(other), diff_size(one));
    order = order ? order : ORDER(other->cost[SIDE_NEW], one->cost[SIDE_NEW]);
    order = order ? order : strcmp(left->name, right->name);
    order = order ? order : ORDER(left->line[SIDE_NEW], right->line[SIDE_NEW]);
    return order ? order : ORDER(left->id, right->id);
}

static void list_functions(struct movers *movers, const struct comparison *comparison,
                           const struct changes *changes)
{
    uint32_t listed = NO_ID;
    ARRAY_EACH (cell, comparison->cells) {
        if (cell->function == listed)
            continue;
        listed = cell->function;
        const struct compared_function *function = &comparison->functions.at[listed];
        ARRAY_PUSH(*movers, (struct mover){.id = listed,
                                           .change = &changes->functions[listed],
                                           .name = function->name,
                                           .function = listed,
                                           .file = function->file,
                                           .status = function->status});
    }
}

static void list_lines(struct movers *movers, const struct comparison *comparison,
                       const struct changes *changes)
{
    for (uint32_t id = 0; id < comparison->lines.count; id++) {
        const struct compared_line *line = &comparison->lines.at[id];
        ARRAY_PUSH(*movers, (struct mover){.id = id,
                                           .change = &changes->lines[id],
                                           .name = comparison->functions.at[line->function].name,
                                           .function = line->function,
                                           .file = line->file,
                                           .line = {line->line[SIDE_OLD], line->line[SIDE_NEW]},
                                           .status = line->status});
    }
}

struct movers run_diff_list_movers(const struct comparison *comparison,
                                   const struct changes *changes, enum mover_kind kind)
{
    struct movers movers = {0};
    (kind == MOVER_LINE ? list_lines : list_functions)(&movers, comparison, changes);
    return movers;
}

struct movers run_diff_movers(const struct comparison *comparison, const struct changes *changes,
                              enum mover_kind kind)
{
    struct movers movers = run_diff_list_movers(comparison, changes, kind);
    ARRAY_SORT(movers, run_diff_largest_first);
    return movers;
}
