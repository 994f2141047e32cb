#include "annotate/view/html/source.h"

#include "annotate/analysis/growth/rows.h"
#include "annotate/analysis/query/own_lines.h"
#include "annotate/view/annotated/colouring.h"
#include "annotate/view/html/card.h"
#include "annotate/view/html/figures.h"
#include "annotate/view/html/links.h"
#include "annotate/view/words/numbers.h"
#include "annotate/view/words/phrases.h"

#include <inttypes.h>

enum {
    MOST_CALLS = 30,
    SLIGHT_ONE_IN = 1000,
};

struct layout {
    const struct plan *plan;
    const struct tally *tally;
    uint32_t file;
    struct figure_columns columns;
    struct arena *arena;
    struct annotated_file rows;
    struct value *sections, *lines; /* `lines` is of the open section, or NULL. */
    struct value *marks;
    struct colouring colouring;
};

static struct value *open_section(struct layout *layout)
{
    struct value *section = value_add_object(layout->sections, NULL);
    layout->lines = value_add_list(section, "lines");
    return section;
}

/* An iterator's operator++ and its like would stand under most lines of C++. */
static bool is_clutter(const struct plan *plan, const struct neighbour *callee)
{
    const struct tally *tally = plan->tally;
    bool is_slight =
        !plan->options.full && callee->inlined && !tally->functions.at[callee->function].is_own;
    for (uint32_t i = 0; is_slight && i < tally->columns.count; i++)
        is_slight = llabs(callee->costs[i]) <= llabs(tally->totals[i]) / SLIGHT_ONE_IN;
    return is_slight;
}

static void add_calls(struct layout *layout, struct value *to, const struct annotated_line *row)
{
    const struct plan *plan = layout->plan;
    struct annotated_calls callees = annotated_calls_of(
        layout->arena, &plan->annotator, row, plan->options.full ? UINT32_MAX : MOST_CALLS);
    struct value *calls = callees.count ? value_add_list(to, "calls") : NULL;
    ARRAY_EACH (callee, callees) {
        if (is_clutter(plan, callee))
            continue;
        struct value *call = value_add_object(calls, NULL);
        figures_add_call(call, layout->columns, callee);
        card_add_link(call, plan, callee->function);
        value_add_text(call, "phrase", phrase_of_call(layout->arena, callee));
    }
    if (callees.left_out)
        value_add_text(to, "more_calls",
                       number_counted(layout->arena, callees.left_out, "more callee"));
}

static void add_instructions(struct layout *layout, struct value *to, struct code_range range)
{
    const struct plan *plan = layout->plan;
    struct annotated_code code =
        annotated_code_among(layout->arena, &plan->annotator, range, plan->most_instructions);
    struct value *instructions = value_add_list(to, "instructions");
    value_add_int(to, "instruction_count", range.count);
    if (code.left_out)
        value_add_text(to, "more_instructions",
                       number_counted(layout->arena, code.left_out, "cheaper instruction"));
    ARRAY_EACH (each, code) {
        struct value *instruction = value_add_object(instructions, NULL);
        figures_add(instruction, layout->columns, each->costs, true);
        figures_add_share(instruction, plan, each->costs);
        value_add_printf(instruction, "address", "%" PRIx64, each->row->address);
        value_add_text(instruction, "text", each->row->text);
        value_add_text(instruction, "jump", phrase_of_jump(layout->arena, each->row));
        value_add_text(instruction, "object", each->object);
    }
}

static void add_mark(struct layout *layout, const struct annotated_line *row)
{
    struct value *mark = value_add_object(layout->marks, NULL);
    value_add_int(mark, "number", row->number);
    value_add_int(mark, "heat", number_heat(row->share));
    value_add_double(mark, "position", 100.0 * (double)(row - layout->rows.at) / layout->rows.count,
                     2);
}

static void add_costs(struct layout *layout, struct value *line, const struct annotated_line *row)
{
    const struct plan *plan = layout->plan;
    struct value *cost = value_add_object(line, "cost");
    figures_add(cost, layout->columns, row->costs, false);
    figures_add_share(cost, plan, row->costs);
    if (growth_measure(plan->selection))
        value_add_text(cost, "growth",
                       growth_row_words(layout->arena, plan->selection, BY_LINE, row->id));
    const int64_t *own = own_lines_costs(layout->tally, row->id);
    bool causes_more = memcmp(own, row->costs, layout->tally->columns.count * sizeof *own) != 0;
    value_add_int(cost, "own_heat", number_heat(row->share));
    value_add_text(cost, "own_counts",
                   causes_more ? figures_counts(layout->arena, layout->tally, own) : "");
    if (causes_more)
        figures_add_share(value_add_object(cost, "own"), plan, own);
    add_calls(layout, line, row);
    if (number_heat(row->share) > 1)
        add_mark(layout, row);
    const char *url = phrase_source_url(layout->arena, plan->options.source_url, layout->tally,
                                        layout->file, row->number);
    if (url)
        value_add_text(line, "line_url", url);
}

/* What a line lacks is not added, as the listing has an empty one of each for it to fall back on.
 */
static void add_line(struct layout *layout, const struct annotated_line *row)
{
    const struct plan *plan = layout->plan;
    /* A line with instructions has a section to itself, so that opening it needs no script. */
    if (row->code.count || !layout->lines)
        open_section(layout);
    struct value *line = value_add_object(layout->lines, NULL);
    value_add_int(line, "number", row->number);
    colouring_add(line, &layout->colouring, row, (struct span){0});
    if (row->costs)
        add_costs(layout, line, row);
    if (!row->in_text)
        value_add_bool(line, "past_end", true);
    struct value *cards = row->heading_count ? value_add_list(line, "cards") : NULL;
    for (uint32_t i = 0; i < row->heading_count; i++)
        card_add(cards, plan,
                 plan->files[layout->file].headings.at[row->first_heading + i].function);
    if (annotation_has_note(row->annotations))
        annotation_add_note(line, "note", plan->options.annotations, row->annotations);
    annotation_add_list(line, row->annotations);
    if (row->code.count) {
        add_instructions(layout, line, row->code);
        layout->lines = NULL;
    }
}

static void add_omitted_share(struct layout *layout, struct value *section, struct stretch stretch)
{
    const struct measure *rank = layout->plan->selection->rank;
    double share = 0;
    for (uint32_t row = stretch.first; row < stretch.end; row++)
        share += layout->rows.at[row].share;
    if (share != 0)
        value_add_printf(section, "omitted_share", "%s of %s", number_percent(layout->arena, share),
                         number_title(layout->arena, rank, layout->tally));
}

static void add_stretch(struct layout *layout, struct stretch stretch)
{
    bool whole = layout->plan->files[layout->file].listed == LISTED_WHOLE;
    if (!stretch.open) {
        struct value *section = open_section(layout);
        value_add_text(section, whole ? "folded" : "omitted",
                       number_counted(layout->arena, stretch.end - stretch.first, "line"));
        if (!whole)
            add_omitted_share(layout, section, stretch);
    }
    for (uint32_t row = stretch.first; (whole || stretch.open) && row < stretch.end; row++)
        add_line(layout, &layout->rows.at[row]);
    if (!stretch.open)
        layout->lines = NULL;
}

static void add_own_total(struct layout *layout, struct value *listing)
{
    const struct measure *rank = layout->plan->selection->rank;
    const int64_t *self = costs_read(&layout->tally->file_self, layout->file);
    double share = 0;
    ARRAY_EACH (row, layout->rows)
        share += row->share;
    bool is_more = share - measure_share(rank, layout->tally, self) >= 1.0 / SLIGHT_ONE_IN;
    value_add_text(listing, "own_total",
                   is_more ? arena_printf(layout->arena, "%s of %s",
                                          number_percent(layout->arena, share),
                                          number_title(layout->arena, rank, layout->tally))
                           : NULL);
}

static void add_heading(struct layout *layout, struct value *listing)
{
    static const char *const absent[] = {
        "cards",
        "cost",
        "own",
        "calls",
        "instructions",
        "note",
        "annotations",
        "line_url",
        "past_end",
        "more_calls",
        "folded",
        "omitted",
        "omitted_share",
        "instruction_count",
        "more_instructions",
    };
    const struct plan *plan = layout->plan;
    const struct tally_file *file = &layout->tally->files.at[layout->file];
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        value_add_null(listing, absent[i]);
    value_add_text(listing, "prefix", link_line_prefix(layout->arena, plan, layout->file));
    value_add_text(listing, "slug", plan->files[layout->file].slug);
    value_add_text(listing, "title",
                   *file->source->found_as ? file->source->found_as : file->label);
    value_add_text(listing, "problem", phrase_source_problem(file->source));
    value_add_text(
        listing, "url",
        phrase_source_url(layout->arena, plan->options.source_url, layout->tally, layout->file, 1));
    struct string_list phrases =
        phrases_of_shares(layout->arena, plan->selection,
                          costs_read(&layout->tally->file_self, layout->file), plan->options.look);
    value_add_texts(listing, "totals", phrases.at, phrases.count);
    add_own_total(layout, listing);
    figures_add_head(listing, layout->columns, 3);
}

void source_add_listing(struct value *listing, const struct plan *plan, uint32_t file)
{
    const struct source_file *source = plan->tally->files.at[file].source;
    AUTO(text_lines) text = text_lines_of(source);
    struct layout layout = {
        .plan = plan,
        .tally = plan->tally,
        .file = file,
        .columns = {plan, true},
        .arena = value_arena(listing),
        .rows = annotated_file_of(&plan->annotator, &text, file, plan->files[file].headings),
        .colouring = colouring_start(source->path, &text),
    };
    add_heading(&layout, listing);
    layout.marks = value_add_list(listing, "marks");
    layout.sections = value_add_list(listing, "sections");
    value_add_int(listing, "line_count", layout.rows.count);
    AUTO_FREE struct folds folds = plan_folds(plan, layout.rows);
    ARRAY_EACH (stretch, folds)
        add_stretch(&layout, *stretch);
    free(layout.rows.at);
    colouring_free(&layout.colouring);
}
