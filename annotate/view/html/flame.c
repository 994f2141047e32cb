#include "annotate/view/html/flame.h"

#include "annotate/analysis/graph/call_tree.h"
#include "annotate/view/annotated/weights.h"
#include "annotate/view/html/card.h"
#include "annotate/view/html/figures.h"
#include "annotate/view/words/numbers.h"
#include "annotate/view/words/quotes.h"
#include "parsers/base/buffer.h"

#include <math.h>

enum {
    ROW_HEIGHT = 20,
    MOST_FRAMES = 1500,
    MOST_FRAMES_OF_OTHER_EVENTS = 400,
};

/* One tool's graphs. */
struct flame {
    const struct plan *plan;
    const struct part *part;
    struct value *data, *views, *functions;
    uint32_t function_count;
    uint32_t *places; /* By function: its place in `functions` plus one, or 0. */
};

static const char *cost_text(struct arena *arena, const struct plan *plan,
                             const struct measure *measure, double share)
{
    const int64_t *totals = plan->tally->totals;
    double samples, cost = share * (double)measure_count(measure, totals);
    const char *text = number_percent(arena, share > 0.999999 ? 1 : share);
    if (tally_samples(plan->tally, totals, measure->column, &samples))
        return arena_printf(arena, "%s, about %s", text,
                            number_counted(arena, llround(share * samples), "sample"));
    if (fabs(cost) > 9e18)
        return text;
    return arena_printf(
        arena, "%s, %s", text,
        number_text(arena, (struct decimal){llround(cost), measure->scale}, measure->unit, false));
}

static bool is_foreign(const struct plan *plan, uint32_t function)
{
    return plan->listed_files.count && !plan->homes[function] &&
           !quotes_available(plan->tally, plan->tally->functions.at[function].file);
}

static void add_frame(struct value *frames, const struct plan *plan, const struct measure *measure,
                      const struct tree_node *node)
{
    const struct tally *tally = plan->tally;
    struct value *frame = value_add_object(frames, NULL);
    bool others = node->function == PATHS_OTHERS;
    int heat = 0;
    if (others || !node->depth) {
        value_add_text(frame, "name", others ? "(others)" : "all");
        value_add_null(frame, "full_name");
        value_add_null(frame, "href");
    } else {
        card_add_link(frame, plan, node->function);
        const int64_t *self = costs_read(&tally->function_self, node->function);
        if (!is_foreign(plan, node->function))
            heat = MAX(number_heat(measure_share(measure, tally, self)), 2);
    }
    value_add_bool(frame, "others", others);
    value_add_double(frame, "x", node->start * 100, 4);
    value_add_double(frame, "width", node->share * 100, 4);
    value_add_int(frame, "y", (int64_t)node->depth * ROW_HEIGHT);
    value_add_text(frame, "cost", cost_text(value_arena(frames), plan, measure, node->share));
    value_add_int(frame, "heat", heat);
}

/* The graph that needs no script. */
static void add_frames(struct flame *flame, const struct measure *measure,
                       const struct call_trees *trees)
{
    value_add_text(flame->data, "tool", measure->tool);
    value_add_text(flame->data, "event", measure->name);
    value_add_bool(flame->data, "estimated", trees->estimated);
    value_add_bool(flame->data, "cut", trees->down.cut);
    struct value *frames = value_add_list(flame->data, "frames");
    int64_t depth = 0;
    ARRAY_EACH (node, trees->down.nodes) {
        add_frame(frames, flame->plan, measure, node);
        depth = MAX(depth, node->depth);
    }
    value_add_int(flame->data, "height", (depth + 1) * ROW_HEIGHT);
}

/* Other tools' counts would only take room. */
static const char *own_counts(const struct flame *flame, const struct costs *table, uint32_t row)
{
    const struct tally *tally = flame->plan->tally;
    uint32_t first = flame->part->first_column;
    AUTO_FREE int64_t *counts = memory_zeroed(tally->columns.count, sizeof *counts);
    tally_add_counts(counts + first, costs_read(table, row) + first,
                     flame->part->profile->events.count);
    return figures_counts(value_arena(flame->data), tally, counts);
}

static uint32_t place_of(struct flame *flame, uint32_t id)
{
    const struct tally *tally = flame->plan->tally;
    if (!flame->places[id]) {
        flame->places[id] = ++flame->function_count;
        struct value *function = value_add_object(flame->functions, NULL);
        card_add_link(function, flame->plan, id);
        value_add_bool(function, "foreign", is_foreign(flame->plan, id));
        value_add_text(function, "counts", own_counts(flame, &tally->function_self, id));
        value_add_text(function, "inclusive_counts",
                       own_counts(flame, &tally->function_inclusive, id));
        value_add_int(function, "estimated_by",
                      part_set_bits(tally->functions.at[id].estimated_by));
    }
    return flame->places[id] - 1;
}

/* `nodes` has "depth,function,x,width" for each frame but the first, in millionths. */
static struct value *add_view(struct flame *flame, const struct measure *measure,
                              const struct call_tree *tree, bool inverted, bool written)
{
    const struct tally *tally = flame->plan->tally;
    struct value *view = value_add_object(flame->views, NULL);
    value_add_int(view, "index", figures_event_index(flame->plan, measure));
    value_add_bool(view, "inverted", inverted);
    value_add_bool(view, "written", written);
    value_add_bool(view, "cut", tree->cut);
    double samples;
    bool sampled = tally_samples(tally, tally->totals, measure->column, &samples);
    value_add_double(view, "samples", sampled ? samples : NAN, 0);
    AUTO(buffer) nodes = {0};
    for (uint32_t i = 1; !written && i < tree->nodes.count; i++) {
        const struct tree_node *node = &tree->nodes.at[i];
        buffer_printf(&nodes, "%s%u,", i > 1 ? " " : "", node->depth);
        if (node->function != PATHS_OTHERS)
            buffer_printf(&nodes, "%u", place_of(flame, node->function));
        buffer_printf(&nodes, ",%lld,%lld", llround(node->start * 1e6), llround(node->share * 1e6));
    }
    value_add_copy(view, "nodes", buffer_span(&nodes));
    return view;
}

bool flame_can_draw(const struct plan *plan, const struct measure *measure)
{
    return measure_adds_up(measure) && plan_knows_calls(plan, measure) &&
           measure_count(measure, plan->tally->totals) > 0;
}

/* Search finds the costliest functions, drawn or not. Returns a share that none of the rest has. */
static double add_searched(struct flame *flame, const struct measure *measure, uint32_t most)
{
    const double least_shown = 0.001;
    const struct tally *tally = flame->plan->tally;
    AUTO_FREE struct weights functions = {0};
    for (uint32_t id = 0; id < tally->functions.count; id++) {
        double share = measure_share(measure, tally, costs_read(&tally->function_inclusive, id));
        if (share >= least_shown / 2)
            ARRAY_PUSH(functions, (struct weighed){share, id});
    }
    weights_sort(&functions);
    for (uint32_t i = 0; i < MIN(functions.count, most); i++)
        place_of(flame, functions.at[i].id);
    return least_shown + (functions.count > most ? functions.at[most].weight : 0);
}

static void add_event(struct flame *flame, const struct measure *measure, bool written)
{
    uint32_t most = written ? MOST_FRAMES : MOST_FRAMES_OF_OTHER_EVENTS;
    AUTO(call_trees) trees = call_trees_of(flame->plan->tally, measure, most);
    if (written)
        add_frames(flame, measure, &trees);
    const char *least =
        number_percent(value_arena(flame->data), add_searched(flame, measure, most));
    value_add_text(add_view(flame, measure, &trees.down, false, written), "least_found", least);
    value_add_text(add_view(flame, measure, &trees.inverted, true, false), "least_found", least);
}

static void add_flame(struct value *flames, const struct plan *plan, const struct measure *first)
{
    const struct tally *tally = plan->tally;
    AUTO_FREE uint32_t *places = memory_zeroed(tally->functions.count, sizeof *places);
    struct flame flame = {.plan = plan,
                          .part = tally_part_of(tally, first->column),
                          .data = value_add_object(flames, NULL),
                          .places = places};
    flame.views = value_add_list(flame.data, "views");
    flame.functions = value_add_list(flame.data, "known_functions");
    ARRAY_EACH (measure, plan->selection->measures.all)
        if (tally_part_of(tally, measure->column) == flame.part && flame_can_draw(plan, measure))
            add_event(&flame, measure, measure == first);
}

void flame_add_graphs(struct value *to, const char *key, const struct plan *plan)
{
    const struct tally *tally = plan->tally;
    struct value *flames = value_add_list(to, key);
    const struct measure *rank = plan->selection->rank;
    AUTO_FREE bool *drawn = memory_zeroed(tally->parts.count, sizeof *drawn);
    if (rank && flame_can_draw(plan, rank)) {
        add_flame(flames, plan, rank);
        drawn[tally->columns.at[rank->column].part] = true;
    }
    ARRAY_EACH (measure, plan->selection->measures.all) {
        bool *done = &drawn[tally->columns.at[measure->column].part];
        if (!*done && flame_can_draw(plan, measure)) {
            add_flame(flames, plan, measure);
            *done = true;
        }
    }
}
