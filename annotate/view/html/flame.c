#include "annotate/view/html/flame.h"

#include "annotate/analysis/graph/call_tree.h"
#include "annotate/view/html/card.h"
#include "annotate/view/words/numbers.h"
#include "annotate/view/words/quotes.h"

#include <math.h>

enum {
    ROW_HEIGHT = 20,
    MOST_DEPTH = 120,
    DEPTH_FOR_SLIVERS = 24,
    MOST_FRAMES = 2000,
};

static struct call_tree pruned_tree(const struct plan *plan, const struct measure *measure)
{
    for (unsigned thousandths = 1;; thousandths *= 4) {
        struct call_tree tree =
            call_tree_of(&plan->graph, measure, thousandths / 1000.0, MOST_DEPTH);
        if (tree.nodes.count <= MOST_FRAMES)
            return tree;
        free(tree.nodes.at);
    }
}

static const char *cost_text(struct arena *arena, const struct plan *plan,
                             const struct measure *measure, double share)
{
    const int64_t *totals = plan->tally->totals;
    double samples, cost = share * (double)totals[measure->column];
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

static void add_frame(struct value *frames, const struct plan *plan, const struct measure *measure,
                      const struct tree_node *node)
{
    const struct tally *tally = plan->tally;
    const struct tally_function *function = &tally->functions.at[node->function];
    struct value *frame = value_add_object(frames, NULL);
    if (!node->depth)
        value_add_text(frame, "name", "all");
    card_add_link(frame, plan, node->function);
    value_add_double(frame, "x", node->start * 100, 4);
    value_add_double(frame, "width", node->share * 100, 4);
    value_add_int(frame, "y", (int64_t)node->depth * ROW_HEIGHT);
    value_add_text(frame, "cost", cost_text(value_arena(frames), plan, measure, node->share));
    bool foreign = !node->depth || (plan->listed_files.count && !plan->homes[node->function] &&
                                    !quotes_available(tally, function->file));
    double self = measure_share(measure, tally, costs_read(&tally->function_self, node->function));
    value_add_int(frame, "heat", foreign ? 0 : MAX(number_heat(self), 2));
}

static void add_flame(struct value *flames, const struct plan *plan, const struct measure *measure)
{
    const double sliver = 0.02;
    const struct tally *tally = plan->tally;
    if (!tally_part_of(tally, measure->column)->has_inclusive ||
        tally->totals[measure->column] <= 0)
        return;
    struct call_tree tree = pruned_tree(plan, measure);
    struct value *flame = value_add_object(flames, NULL);
    value_add_text(flame, "tool", measure->tool);
    value_add_text(flame, "event", measure->name);
    value_add_bool(flame, "estimated", tree.estimated);
    struct value *frames = value_add_list(flame, "frames");
    int64_t depth = 0;
    ARRAY_EACH (node, tree.nodes) {
        /* One sample of a deep recursion would otherwise make screens of blank space. */
        if (node->depth > DEPTH_FOR_SLIVERS && node->share < sliver) {
            tree.cut = true;
            continue;
        }
        add_frame(frames, plan, measure, node);
        depth = MAX(depth, node->depth);
    }
    value_add_bool(flame, "cut", tree.cut);
    value_add_int(flame, "height", (depth + 1) * ROW_HEIGHT);
    free(tree.nodes.at);
}

void flame_add_graphs(struct value *to, const char *key, const struct plan *plan)
{
    struct value *flames = value_add_list(to, key);
    const struct measure *rank = plan->selection->rank;
    const char *tool = NULL;
    if (rank && rank->kind == MEASURE_EVENT && !selection_time_lacks_callers(plan->selection))
        add_flame(flames, plan, rank);
    ARRAY_EACH (measure, plan->selection->measures.all) {
        bool drawn = rank && measure->tool == rank->tool && rank->kind == MEASURE_EVENT;
        if (measure->tool != tool && !drawn)
            add_flame(flames, plan, measure);
        tool = measure->tool;
    }
}
