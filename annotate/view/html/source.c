#include "annotate/view/html/source.h"

#include "annotate/source/text_lines.h"
#include "annotate/view/html/card.h"
#include "annotate/view/html/figures.h"
#include "annotate/view/html/links.h"
#include "annotate/view/words/numbers.h"
#include "annotate/view/words/phrases.h"

#include <inttypes.h>

enum {
    CONTEXT = 3,
    SHORTEST_FOLD = 6,
    MOST_CALLS = 30,
};

/* A line of the text, or one past its end that the profile names all the same. */
struct row {
    uint32_t number;
    uint32_t line; /* In the tally, or NO_ID. */
    struct span text;
    bool in_text, kept;
    uint32_t first_heading, heading_count; /* In the planned file's functions. */
};

struct builder {
    const struct plan *plan;
    const struct tally *tally;
    uint32_t file;
    struct figure_columns columns;
    struct arena *arena;
    ARRAY(struct row) rows;
    struct value *sections, *lines; /* `lines` is of the open section, or NULL. */
    struct value *marks;
    struct highlighter highlighter;
    struct token_list tokens;
};

static void gather_rows(struct builder *builder)
{
    const struct tally_file *file = &builder->tally->files.at[builder->file];
    struct text_lines text = text_lines_of(file->source);
    uint32_t line = file->first_line, end = line + file->line_count, next = 0;
    while (line < end || next < text.lines.count) {
        uint64_t profiled = line < end ? builder->tally->lines.at[line].number : UINT64_MAX;
        uint64_t written = next < text.lines.count ? (uint64_t)text.first + next : UINT64_MAX;
        struct row row = {
            .number = (uint32_t)MIN(profiled, written), .line = NO_ID, .text = SPAN("")};
        if (profiled <= written)
            row.line = line++;
        if (written <= profiled) {
            row.text = text.lines.at[next++];
            row.in_text = true;
        }
        ARRAY_PUSH(builder->rows, row);
    }
    text_lines_free(&text);
}

static void place_headings(struct builder *builder)
{
    const struct id_list *functions = &builder->plan->files[builder->file].functions;
    uint32_t at = 0;
    for (uint32_t i = 0; builder->rows.count && i < functions->count; i++) {
        uint32_t start = builder->plan->starts[functions->at[i]];
        while (at + 1 < builder->rows.count && builder->rows.at[at].number < start)
            at++;
        if (!builder->rows.at[at].heading_count++)
            builder->rows.at[at].first_heading = i;
    }
}

static bool is_wanted(const struct builder *builder, const struct row *row)
{
    return row->heading_count || wording_is_line_table(builder->tally) ||
           (row->line != NO_ID && builder->plan->lines_listed[row->line]) ||
           pins_on_lines(builder->plan->options.pins, builder->file, row->number, row->number)
               .count;
}

static void mark_kept_rows(struct builder *builder)
{
    uint32_t count = builder->rows.count;
    for (uint32_t at = 0; at < count; at++)
        if (is_wanted(builder, &builder->rows.at[at]))
            for (uint32_t near = MAX(at, CONTEXT) - CONTEXT; near < count && near <= at + CONTEXT;
                 near++)
                builder->rows.at[near].kept = true;
}

static struct value *open_section(struct builder *builder)
{
    struct value *section = value_add_object(builder->sections, NULL);
    builder->lines = value_add_list(section, "lines");
    return section;
}

static void add_calls(struct builder *builder, struct value *to, uint32_t line)
{
    const struct plan *plan = builder->plan;
    struct neighbours callees =
        graph_callees_at(builder->arena, builder->tally, plan->selection->rank, line);
    if (!callees.count)
        return;
    struct value *calls = value_add_list(to, "calls");
    uint32_t count = plan->options.full ? callees.count : MIN(callees.count, MOST_CALLS);
    for (uint32_t i = 0; i < count; i++) {
        const struct neighbour *callee = &callees.at[i];
        if (neighbour_is_incidental(builder->tally, callee))
            continue;
        struct value *call = value_add_object(calls, NULL);
        figures_add_call(call, builder->columns, callee);
        card_add_link(call, plan, callee->function);
        value_add_text(call, "phrase", phrase_of_call(builder->arena, callee));
    }
    if (count < callees.count)
        value_add_text(to, "more_calls",
                       number_counted(builder->arena, callees.count - count, "more callee"));
}

static int heaviest_first(const void *left, const void *right)
{
    return ORDER(*(const double *)right, *(const double *)left);
}

static double weight_of(const struct plan *plan, const struct code_row *row)
{
    return plan_weight(plan, costs_read(&plan->code.costs, row->costs));
}

/* The instructions that are shown weigh more than `weight`; so do `ties` of those that equal it. */
struct cutoff {
    double weight;
    uint32_t ties;
};

static struct cutoff cutoff_for(const struct builder *builder, struct code_range range)
{
    uint32_t most = builder->plan->most_instructions;
    if (range.count <= most)
        return (struct cutoff){-1, 0};
    double *weights = arena_alloc(builder->arena, range.count, sizeof *weights);
    for (uint32_t i = 0; i < range.count; i++)
        weights[i] = weight_of(builder->plan, &range.at[i]);
    qsort(weights, range.count, sizeof *weights, heaviest_first);
    struct cutoff cutoff = {weights[most - 1], 0};
    for (uint32_t i = 0; i < most; i++)
        cutoff.ties += weights[i] == cutoff.weight;
    return cutoff;
}

static void add_instructions(struct builder *builder, struct value *to, struct code_range range)
{
    struct value *instructions = value_add_list(to, "instructions");
    bool several_binaries = range.at[0].binary != range.at[range.count - 1].binary;
    value_add_int(to, "instruction_count", range.count);
    struct cutoff cutoff = cutoff_for(builder, range);
    if (range.count > builder->plan->most_instructions)
        value_add_text(to, "more_instructions",
                       number_counted(builder->arena,
                                      range.count - builder->plan->most_instructions,
                                      "cheaper instruction"));
    ARRAY_EACH (row, range) {
        double weight = weight_of(builder->plan, row);
        if (weight < cutoff.weight || (weight == cutoff.weight && !cutoff.ties))
            continue;
        cutoff.ties -= weight == cutoff.weight;
        struct value *instruction = value_add_object(instructions, NULL);
        const int64_t *costs = costs_read(&builder->plan->code.costs, row->costs);
        figures_add(instruction, builder->columns, costs, true);
        figures_add_share(instruction, builder->plan, costs);
        value_add_printf(instruction, "address", "%" PRIx64, row->address);
        value_add_text(instruction, "text", row->text);
        value_add_text(instruction, "jump", phrase_of_jump(builder->arena, row));
        value_add_text(instruction, "object",
                       several_binaries ? wording_object(builder->tally, row->object) : "");
    }
}

static void add_mark(struct builder *builder, const struct row *row, double share)
{
    struct value *mark = value_add_object(builder->marks, NULL);
    value_add_int(mark, "number", row->number);
    value_add_int(mark, "heat", number_heat(share));
    value_add_double(mark, "position",
                     100.0 * (double)(row - builder->rows.at) / builder->rows.count, 2);
}

static void add_costs(struct builder *builder, struct value *line, const struct row *row)
{
    const struct plan *plan = builder->plan;
    const int64_t *costs = costs_read(&builder->tally->line_self, row->line);
    struct value *cost = value_add_object(line, "cost");
    figures_add(cost, builder->columns, costs, false);
    figures_add_share(cost, plan, costs);
    add_calls(builder, line, row->line);
    double share = measure_share(plan->selection->rank, builder->tally, costs);
    if (number_heat(share) > 1)
        add_mark(builder, row, share);
    const char *url = phrase_source_url(builder->arena, plan->options.source_url, builder->tally,
                                        builder->file, row->number);
    if (url)
        value_add_text(line, "line_url", url);
}

/* What a line lacks is not added, as the listing has an empty one of each for it to fall back on.
 */
static void add_line(struct builder *builder, const struct row *row)
{
    const struct plan *plan = builder->plan;
    struct code_range code = {0};
    if (row->line != NO_ID)
        code = instructions_at(&plan->code, row->line, UNKNOWN);
    /* A line with instructions has a section to itself, so that opening it needs no script. */
    if (code.count || !builder->lines)
        open_section(builder);
    struct value *line = value_add_object(builder->lines, NULL);
    value_add_int(line, "number", row->number);
    figures_add_tokens(line, &builder->highlighter, row->text, &builder->tokens);
    if (row->line != NO_ID)
        add_costs(builder, line, row);
    if (!row->in_text)
        value_add_bool(line, "past_end", true);
    struct value *cards = row->heading_count ? value_add_list(line, "cards") : NULL;
    for (uint32_t i = 0; i < row->heading_count; i++)
        card_add(cards, plan, plan->files[builder->file].functions.at[row->first_heading + i]);
    struct pin_range notes =
        pins_on_lines(plan->options.pins, builder->file, row->number, row->number);
    if (notes.count)
        pins_add(line, "note", plan->options.pins, notes);
    if (code.count) {
        add_instructions(builder, line, code);
        builder->lines = NULL;
    }
}

static void add_cold_stretch(struct builder *builder, uint32_t first, uint32_t count)
{
    bool whole = builder->plan->files[builder->file].listed == LISTED_WHOLE;
    bool folds = count >= SHORTEST_FOLD;
    if (folds)
        value_add_text(open_section(builder), whole ? "folded" : "omitted",
                       number_counted(builder->arena, count, "line"));
    for (const struct row *row = &builder->rows.at[first]; count--; row++) {
        if (whole || !folds)
            add_line(builder, row);
        else
            highlight_line(&builder->highlighter, row->text, &builder->tokens);
    }
    if (folds)
        builder->lines = NULL;
}

static void add_sections(struct builder *builder)
{
    for (uint32_t at = 0; at < builder->rows.count;) {
        uint32_t cold = 0;
        while (at + cold < builder->rows.count && !builder->rows.at[at + cold].kept)
            cold++;
        if (cold)
            add_cold_stretch(builder, at, cold);
        else
            add_line(builder, &builder->rows.at[at]);
        at += MAX(cold, 1);
    }
}

static void add_heading(struct builder *builder, struct value *listing)
{
    static const char *const absent[] = {"cards",
                                         "cost",
                                         "calls",
                                         "instructions",
                                         "note",
                                         "line_url",
                                         "past_end",
                                         "more_calls",
                                         "folded",
                                         "omitted",
                                         "instruction_count",
                                         "more_instructions"};
    const struct plan *plan = builder->plan;
    const struct tally_file *file = &builder->tally->files.at[builder->file];
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        value_add_null(listing, absent[i]);
    value_add_text(listing, "prefix", link_line_prefix(builder->arena, plan, builder->file));
    value_add_text(listing, "slug", plan->files[builder->file].slug);
    value_add_text(listing, "title",
                   *file->source->found_as ? file->source->found_as : file->label);
    value_add_text(listing, "problem", phrase_source_problem(file->source));
    value_add_text(listing, "url",
                   phrase_source_url(builder->arena, plan->options.source_url, builder->tally,
                                     builder->file, 1));
    struct string_list phrases = phrases_of_shares(
        builder->arena, plan->selection, costs_read(&builder->tally->file_self, builder->file),
        plan->options.look);
    struct value *totals = value_add_list(listing, "totals");
    ARRAY_EACH (phrase, phrases)
        value_add_text(totals, NULL, *phrase);
    figures_add_head(listing, builder->columns, 3);
}

void source_add_listing(struct value *listing, const struct plan *plan, uint32_t file)
{
    struct builder builder = {
        .plan = plan,
        .tally = plan->tally,
        .file = file,
        .columns = {plan, true},
        .arena = value_arena(listing),
        .highlighter = highlight_start(plan->tally->files.at[file].source->path),
    };
    add_heading(&builder, listing);
    builder.marks = value_add_list(listing, "marks");
    builder.sections = value_add_list(listing, "sections");
    gather_rows(&builder);
    value_add_int(listing, "line_count", builder.rows.count);
    place_headings(&builder);
    mark_kept_rows(&builder);
    add_sections(&builder);
    free(builder.rows.at);
    free(builder.tokens.at);
}
