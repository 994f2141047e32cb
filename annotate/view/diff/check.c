#include "annotate/view/diff/check.h"

#include "annotate/analysis/query/place_wording.h"
#include "annotate/view/data/grid.h"
#include "annotate/view/diff/words.h"
#include "annotate/view/words/growth_fields.h"
#include "annotate/view/words/numbers.h"
#include "annotate/view/words/quotes.h"

enum {
    NAME_WIDTH = 60,
};

static const char *const result_names[] = {"met", "noise", "exceeded", "refused"};

static const char *noise_words(struct arena *arena, const struct budget_outcome *outcome)
{
    const struct change *cost = &outcome->cost;
    if (outcome->result == BUDGET_EXCEEDED && cost->verdict == VERDICT_NOISE)
        return ", and the functions that changed beyond noise exceed the limit by themselves";
    if (outcome->result != BUDGET_NOISE)
        return "";
    if (!cost->has_interval)
        return ", which is noise";
    return arena_printf(arena, ", which is noise (%s)",
                        diff_repeats_words(arena, outcome->metric, cost));
}

static const char *change_words(const struct wording *exact, const struct budget_outcome *outcome)
{
    const struct change *cost = &outcome->cost;
    if (!diff_delta(cost))
        return arena_printf(exact->arena, "stayed at %s",
                            diff_cost_words(exact, cost->cost[SIDE_NEW]));
    const char *ratio = diff_ratio_words(exact->arena, cost);
    const char *interval = diff_interval_words(exact->arena, cost);
    if (*interval)
        ratio = arena_printf(exact->arena, "%s; by the repeats, %s", ratio, interval);
    return arena_printf(
        exact->arena, "%s from %s to %s%s%s%s%s", diff_delta(cost) > 0 ? "grew" : "fell",
        diff_cost_words(exact, cost->cost[SIDE_OLD]), diff_cost_words(exact, cost->cost[SIDE_NEW]),
        *ratio ? " (" : "", ratio, *ratio ? ")" : "", noise_words(exact->arena, outcome));
}

static const char *exponent_words(struct arena *arena, const struct budget_outcome *outcome)
{
    const struct growth *growth = &outcome->exponent.growth;
    const char *how;
    if (growth->is_good && growth->named == GROWTH_CONSTANT)
        how = "is constant";
    else if (growth->is_good)
        how = arena_printf(arena, "grows as n^%.2f", growth->exponent);
    else if (outcome->result == BUDGET_EXCEEDED)
        how = arena_printf(arena, "grows as n^%.2f or faster", growth->at_least);
    else
        how = arena_printf(arena, "grows no faster than n^%.2f", growth->high);
    return arena_printf(arena, "%s from size %.15g to %.15g%s", how, outcome->exponent.least_size,
                        growth->size,
                        outcome->result == BUDGET_NOISE ? ", which is within its error" : "");
}

/* With every digit, as a rounded figure could seem to be on the other side of the limit. */
static const char *outcome_words(struct wording wording, const struct budget_outcome *outcome)
{
    const struct budget_rule *rule = outcome->rule;
    const struct metric *metric = outcome->metric;
    struct arena *arena = wording.arena;
    wording.look.exact = true;
    int64_t cost = outcome->cost.cost[SIDE_NEW], total = metric->total.cost[SIDE_NEW];
    const char *amount = rule->kind == BUDGET_GROWTH
                             ? change_words(&wording, outcome)
                             : arena_printf(arena, "is %s", diff_cost_words(&wording, cost));
    if (rule->kind == BUDGET_SHARE && total)
        amount = arena_printf(arena, "%s of %s (%s)", amount, diff_cost_words(&wording, total),
                              number_percent(arena, (double)cost / (double)total));
    if (outcome->is_lower_bound)
        amount = arena_printf(arena, "%s or more", amount);
    const char *scope = !rule->glob ? ""
                                    : arena_printf(arena, " in %s%s", rule->glob,
                                                   rule->inclusive ? ", with callees," : "");
    if (rule->kind == BUDGET_EXPONENT)
        return arena_printf(arena, "%s's %s%s %s; the limit is n^%s", metric->producer->name,
                            metric->name, scope, exponent_words(arena, outcome),
                            number_text(arena, rule->limit, "", true));
    return arena_printf(arena, "%s's %s%s %s; the limit is %s%s%s", metric->producer->name,
                        diff_with_unit(&wording, metric->name), scope, amount,
                        (rule->is_floor ? (rule->kind == BUDGET_GROWTH ? "-" : "at least ")
                         : rule->kind == BUDGET_GROWTH ? "+"
                                                       : ""),
                        number_text(arena, rule->limit, "", true),
                        rule->kind == BUDGET_COUNT ? "" : "%");
}

struct blame {
    struct wording wording;
    bool by_growth; /* Otherwise by cost. */
    struct value *culprits;
    struct grid *grid;
};

/* The path that a forge knows the file by, or NULL. The C library's paths are relative too, so one
 * that was not found counts only where no source was, and then only if it is plain. */
static const char *repository_path(const struct comparison *comparison, uint32_t file)
{
    const struct source_file *source = comparison->files.at[file].source[SIDE_NEW];
    if (!source)
        return NULL;
    if (span_of(source->found_as).size)
        return source->found_as;
    ARRAY_EACH (other, comparison->metric->side[SIDE_NEW].profile->files)
        if (span_of(other->found_as).size)
            return NULL;
    struct span path = span_of(source->path);
    span_take(&path, "./");
    return path.size && path.at[0] != '/' && !span_contains(path, "./") ? path.at : NULL;
}

static void add_culprit(struct blame *blame, const struct culprit *culprit)
{
    const struct mover *mover = &culprit->mover;
    bool is_line = culprit->kind == MOVER_LINE;
    blame->wording.comparison = culprit->comparison;
    const struct wording *wording = &blame->wording;
    const struct comparison *comparison = wording->comparison;
    const struct change *change = mover->change;
    struct arena *arena = wording->arena;
    const char *amount = blame->by_growth ? diff_delta_words(wording, diff_delta(change))
                                          : diff_cost_words(wording, change->cost[SIDE_NEW]);
    const char *function =
        diff_function_words(wording, mover->function, wording->look.width ? NAME_WIDTH : 0);
    const char *place = diff_place_words(wording, mover);
    struct span source = diff_source_words(wording, mover, SIDE_NEW);
    const char *name = is_line ? place : function, *detail = place;
    if (is_line)
        detail = source.size ? wording_clipped(arena, source, wording->look.width ? NAME_WIDTH : 0)
                             : arena_printf(arena, "(in %s)", function);
    const char *spent = *culprit->spent_in ? arena_printf(arena, ", in %s", culprit->spent_in) : "";

    struct value *row = value_add_object(blame->culprits, NULL);
    grid_adopt_row(blame->grid, row);
    grid_cell(blame->grid, amount);
    grid_cell(blame->grid, is_line ? "line" : "function");
    grid_cell(blame->grid, arena_printf(arena, "%s%s", name, spent));
    grid_cell(blame->grid, detail);
    const struct function *own = comparison->functions.at[mover->function].function[SIDE_NEW];
    value_add_bool(row, "is_line", is_line);
    value_add_text(row, "path", repository_path(comparison, mover->file));
    value_add_int(row, "line", is_line ? mover->line[SIDE_NEW] : own ? own->line : 0);
    value_add_printf(row, "message", "%s %s in %s%s%s%s", amount, wording->metric->name, function,
                     *place ? ", " : "", place, spent);
}

static void add_steep(struct blame *blame, const struct tally *tally, const struct prospect *steep)
{
    struct arena *arena = blame->wording.arena;
    size_t width = blame->wording.look.width ? NAME_WIDTH : 0;
    const struct tally_function *function = &tally->functions.at[steep->function];
    uint32_t file = steep->line ? tally->lines.at[steep->line].file : function->file;
    uint32_t line = steep->line ? tally->lines.at[steep->line].number : function->line;
    const char *words = growth_words_or_bound(arena, &steep->growth);
    const char *name = wording_function(arena, tally, steep->function, width);
    const char *place = wording_place(arena, tally, file, line);
    AUTO(quotes) quotes = {.tally = tally};
    struct value *row = value_add_object(blame->culprits, NULL);
    grid_adopt_row(blame->grid, row);
    grid_cell(blame->grid, words);
    grid_cell(blame->grid, steep->line ? "line" : "function");
    grid_cell(blame->grid, steep->line ? place : name);
    grid_cell(blame->grid, steep->line
                               ? wording_clipped(arena, quotes_line(&quotes, file, line), width)
                               : place);
    const struct source_file *source = tally->files.at[file].source;
    value_add_bool(row, "is_line", steep->line != UNKNOWN);
    value_add_text(row, "path", source && span_of(source->found_as).size ? source->found_as : NULL);
    value_add_int(row, "line", line);
    value_add_printf(row, "message", "%s grows as %s", steep->line ? place : name, words);
}

static void add_blame(struct value *to, struct wording wording,
                      const struct budget_outcome *outcome)
{
    struct blame blame = {
        .wording = wording,
        .by_growth = outcome->has_baseline,
        .culprits = value_add_list(to, "culprits"),
        .grid = grid_new(value_new_object(wording.arena)),
    };
    for (int column = 0; column < 4; column++)
        grid_column(blame.grid, "", "", column ? ALIGN_LEFT : ALIGN_RIGHT);
    ARRAY_EACH (culprit, outcome->culprits)
        add_culprit(&blame, culprit);
    for (uint32_t i = 0; i < outcome->exponent.culprit_count; i++)
        add_steep(&blame, outcome->exponent.tally, &outcome->exponent.culprits[i]);
    grid_finish(blame.grid);
    const char *heading = outcome->exponent.culprit_count ? "What grows too fast"
                          : blame.by_growth               ? "What grew most"
                                                          : "What costs most";
    value_add_text(to, "heading", value_is_true(blame.culprits) ? heading : NULL);
}

static void add_doubts(struct value *to, const struct check_view *view)
{
    struct value *doubts = value_add_list(to, "doubts");
    for (enum side side = 0; side < SIDES; side++)
        if (view->studies[side])
            wording_add_doubts(doubts, view->studies[side],
                               side == SIDE_OLD ? "the baseline" : NULL);
}

void check_rules(struct value *to, const struct check_view *view)
{
    add_doubts(to, view);
    struct arena *arena = value_arena(to);
    struct value *rules = value_add_list(to, "rules");
    uint32_t counts[COUNT_OF(result_names)] = {0};
    ARRAY_EACH (outcome, view->outcomes) {
        struct wording wording = {arena, outcome->comparison, outcome->metric, view->look,
                                  view->raw_names};
        struct value *rule = value_add_object(rules, NULL);
        counts[outcome->result]++;
        value_add_text(rule, "rule", outcome->rule->text);
        value_add_bool(rule, "passed", outcome->result < BUDGET_EXCEEDED);
        value_add_bool(rule, "exceeded", outcome->result == BUDGET_EXCEEDED);
        value_add_bool(rule, "refused", outcome->result == BUDGET_REFUSED);
        value_add_text(rule, "message",
                       outcome->refusal ? outcome->refusal : outcome_words(wording, outcome));
        add_blame(rule, wording, outcome);
    }
    value_add_int(to, "rule_count", view->outcomes.count);
    value_add_int(to, "exceeded_count", counts[BUDGET_EXCEEDED]);
    value_add_int(to, "refused_count", counts[BUDGET_REFUSED]);
    const char *all = number_counted(arena, view->outcomes.count, "budget");
    if (counts[BUDGET_REFUSED])
        value_add_printf(to, "summary", "%u of %s could not be checked, and %u exceeded",
                         counts[BUDGET_REFUSED], all, counts[BUDGET_EXCEEDED]);
    else if (counts[BUDGET_EXCEEDED])
        value_add_printf(to, "summary", "%u of %s exceeded", counts[BUDGET_EXCEEDED], all);
    else
        value_add_printf(to, "summary", "%s met", all);
}

static void add_cost(struct value *row, const char *key, const struct budget_outcome *outcome,
                     enum side side)
{
    if (outcome->refusal || !outcome->metric ||
        (side == SIDE_OLD && outcome->rule->kind != BUDGET_GROWTH))
        value_add_null(row, key);
    else
        value_add_decimal(row, key,
                          (struct decimal){outcome->cost.cost[side], outcome->metric->scale});
}

void check_records(struct value *to, const struct check_view *view)
{
    static const char *const names[] = {"result", "rule", "tool", "event", "old", "new"};
    add_doubts(to, view);
    struct value *columns = value_add_texts(to, "columns", names, COUNT_OF(names));
    bool has_exponents = false;
    ARRAY_EACH (outcome, view->outcomes)
        has_exponents |= outcome->rule->kind == BUDGET_EXPONENT;
    if (has_exponents)
        growth_add_columns(columns);
    struct value *rows = value_add_list(to, "rows");
    ARRAY_EACH (outcome, view->outcomes) {
        struct value *row = value_add_object(rows, NULL);
        value_add_text(row, "result", result_names[outcome->result]);
        value_add_text(row, "rule", outcome->rule->text);
        value_add_text(row, "tool", outcome->metric ? outcome->metric->producer->name : NULL);
        value_add_text(row, "event", outcome->metric ? outcome->metric->name : NULL);
        add_cost(row, "old", outcome, SIDE_OLD);
        add_cost(row, "new", outcome, SIDE_NEW);
        if (has_exponents)
            growth_add_fields(row, outcome->exponent.growth);
    }
}
