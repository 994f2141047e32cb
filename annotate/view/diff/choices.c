#include "annotate/view/diff/choices.h"

#include "annotate/view/words/numbers.h"

/* Each event is a whole comparison. */
enum {
    MOST_CHOICES = 24,
    MOST_LOCATIONS = 3000000,
};

static uint64_t locations_of(const struct metric *metric)
{
    uint64_t count = 0;
    for (enum side side = 0; side < SIDES; side++)
        count += (uint64_t)metric->side[side].profile->locations.count * metric->side[side].runs;
    return count;
}

struct choices choices_of(const struct diff_view *view)
{
    const struct run_diff *diff = view->diff;
    struct choices choices = {0};
    if (view->by == DIFF_BY_TOTAL)
        return choices;
    for (uint32_t i = 1; i < diff->chosen.count; i++)
        if (metric_has_places(diff->chosen.at[i].metric))
            ARRAY_PUSH(choices, diff->chosen.at[i].metric);
    uint64_t locations = 0;
    ARRAY_EACH (metric, diff->metrics) {
        if (run_diff_has_chosen(diff, metric) || metric->kind != MEASURE_EVENT ||
            !metric_has_places(metric) || !costs_any(metric->total.cost, SIDES))
            continue;
        if (choices.count < MOST_CHOICES && locations + locations_of(metric) <= MOST_LOCATIONS) {
            locations += locations_of(metric);
            ARRAY_PUSH(choices, metric);
        } else {
            choices.left_out++;
        }
    }
    return choices;
}

const char *choices_name(struct arena *arena, const struct metric *metric)
{
    return arena_printf(arena, "%s:%s", metric->producer->name, metric->name);
}

static void add_names(struct value *to, const struct run_diff *diff, const struct metric *metric)
{
    value_add_text(to, "event_name", choices_name(value_arena(to), metric));
    value_add_text(to, "event_title", diff_metric_words(value_arena(to), &diff->metrics, metric));
}

struct value *choices_add(struct value *to, const struct diff_view *view,
                          const struct choices *choices)
{
    add_names(to, view->diff, view->diff->chosen.at[0].metric);
    value_add_text(to, "events_left_out",
                   choices->left_out
                       ? number_counted(value_arena(to), choices->left_out, "more event")
                       : NULL);
    value_add_bool(to, "has_other_events", choices->count > 0);
    struct value *list = value_add_list(to, "other_events");
    ARRAY_EACH (metric, *choices)
        add_names(value_add_object(list, NULL), view->diff, *metric);
    return list;
}

const char *choices_sound_clock(struct arena *arena, const struct study *const studies[SIDES])
{
    if (studies[SIDE_OLD]->runs.count < 2 || studies[SIDE_NEW]->runs.count < 2)
        return NULL;
    AUTO(diag) unheard = {0};
    AUTO_FREE struct metrics metrics = {0};
    if (!metrics_pair(&metrics, studies, &unheard))
        return NULL;
    ARRAY_EACH (metric, metrics)
        if (metric->kind == MEASURE_EVENT && metric->sampled && metric->is_time &&
            metric->repeated && metric_has_places(metric) &&
            verdicts_conclude(metric, &metric->total) != CONCLUSION_CANNOT_TELL)
            return choices_name(arena, metric);
    return NULL;
}
