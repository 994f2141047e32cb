#include "annotate/view/html/plan.h"

#include "annotate/view/annotated/weights.h"
#include "annotate/view/html/links.h"
#include "annotate/view/words/quotes.h"
#include "annotate/view/words/subject.h"

enum {
    INSTRUCTIONS_ON_A_LINE = 48,
    LABEL_WIDTH = 64,
    BOX_LABEL_WIDTH = 25,
    CONTEXT = 3,
    SHORTEST_FOLD = 6,
    ROWS_OF_LONG_FILES = 30000, /* Where all others are whole. */
};

struct allowance {
    uint32_t lines;        /* Of source. */
    uint32_t headings;     /* Of functions in listings. */
    uint32_t homeless;     /* Of other functions. */
    uint32_t instructions; /* Rows under the hottest lines. */
};

/* A single page should be small enough to mail, and a site quick to open. */
static const struct allowance page_allowance = {3000, 150, 40, 2000};
static const struct allowance site_allowance = {UINT32_MAX, 50000, 500, 30000};
static const struct allowance full_allowance = {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX};

/* Every row but the unattributed one. The caller frees `at`. */
static struct weights weigh(const struct plan *plan, const struct costs *self,
                            const struct costs *inclusive)
{
    /* Self cost counts for more, or a long chain of callers would crowd out where the time goes. */
    const double inclusive_weight = 0.05;
    struct weights rows = {0};
    for (uint32_t id = 1; id < self->rows; id++)
        ARRAY_PUSH(rows, (struct weighed){
                             weights_of_costs(plan->selection, costs_read(self, id)) +
                                 weights_of_costs(plan->selection, costs_read(inclusive, id)) *
                                     inclusive_weight,
                             id});
    weights_sort(&rows);
    return rows;
}

/* The hottest lines and their context, until there is no more room. Returns what is left of it, and
 * adds each file's rows to `taken`. */
static uint32_t choose_lines(struct plan *plan, const struct weights *lines, uint32_t room,
                             uint32_t *taken)
{
    const struct tally *tally = plan->tally;
    AUTO(fold_excerpts) shown = {0};
    for (uint32_t i = 0; i < lines->count && shown.shown.count < room; i++) {
        const struct tally_line *line = &tally->lines.at[lines->at[i].id];
        if (!quotes_available(tally, line->file))
            continue;
        plan->lines_listed[lines->at[i].id] = true;
        plan->files[line->file].listed = LISTED_IN_PART;
        for (uint32_t step = 0; step <= 2 * CONTEXT; step++)
            if (line->number + step > CONTEXT)
                taken[line->file] += fold_show(
                    &shown, (struct line_place){line->file, line->number + step - CONTEXT});
    }
    return room - MIN(room, shown.shown.count);
}

/* The room that hot lines leave goes to the rest of their files, from the costliest on. */
static void choose_files(struct plan *plan, const struct weights *lines, uint32_t room)
{
    const struct tally *tally = plan->tally;
    AUTO_FREE uint32_t *taken = memory_zeroed(tally->files.count, sizeof *taken);
    bool unlimited = room == UINT32_MAX, fits = true;
    uint32_t left = choose_lines(plan, lines, unlimited ? ROWS_OF_LONG_FILES : room, taken);
    room = unlimited ? room : left;
    ARRAY_EACH (note, plan->options.annotations->placed)
        if (note->is_note && note->file != UNKNOWN)
            plan->files[note->file].listed = LISTED_IN_PART;
    AUTO_FREE struct weights files = weigh(plan, &tally->file_self, &tally->file_inclusive);
    ARRAY_EACH (each, files) {
        const struct tally_file *file = &tally->files.at[each->id];
        struct planned_file *planned = &plan->files[each->id];
        if (!quotes_available(tally, each->id) || (!file->line_count && !planned->listed))
            continue;
        uint32_t size = unlimited ? 0 : MAX(text_count_lines(file->source->text), file->line_count);
        size -= MIN(size, taken[each->id]);
        fits = fits && size <= room;
        if ((fits || !size) && !text_is_too_long(file->source)) {
            room -= size;
            planned->listed = LISTED_WHOLE;
            memset(plan->lines_listed + file->first_line, true, file->line_count);
        }
        plan->files_left_out += planned->listed == LISTED_NOT;
        plan->files_in_part += planned->listed == LISTED_IN_PART;
        if (planned->listed)
            ARRAY_PUSH(plan->listed_files, each->id);
    }
}

struct folds plan_folds(const struct plan *plan, struct annotated_file rows)
{
    AUTO_FREE struct weights wanted = {0};
    ARRAY_EACH (row, rows)
        if (row->heading_count || subject_is_line_table(plan->tally) ||
            (row->id != NO_ID && plan->lines_listed[row->id]) ||
            annotation_has_note(row->annotations))
            ARRAY_PUSH(wanted, (struct weighed){.id = (uint32_t)(row - rows.at)});
    return folds_of(rows.count, wanted, (struct fold_rule){CONTEXT, SHORTEST_FOLD, UINT32_MAX});
}

static void note_held_lines(struct plan *plan, uint32_t id)
{
    struct planned_file *file = &plan->files[id];
    AUTO(text_lines) text = text_lines_of(plan->tally->files.at[id].source);
    if (file->listed == LISTED_WHOLE) {
        ARRAY_PUSH(file->held, (struct line_range){text.first, text.first + text.lines.count - 1});
        return;
    }
    AUTO_FREE struct annotated_file rows =
        annotated_file_of(&plan->annotator, &text, id, file->headings);
    AUTO_FREE struct folds folds = plan_folds(plan, rows);
    ARRAY_EACH (stretch, folds)
        if (stretch->open)
            ARRAY_PUSH(file->held, (struct line_range){rows.at[stretch->first].number,
                                                       rows.at[stretch->end - 1].number});
}

static int within_range(const void *number, const void *range)
{
    const struct line_range *lines = range;
    return (*(const uint32_t *)number > lines->last) - (*(const uint32_t *)number < lines->first);
}

bool plan_holds_line(const struct plan *plan, uint32_t file, uint32_t number)
{
    const struct planned_file *planned = &plan->files[file];
    uint32_t line = tally_find_line(plan->tally, file, number);
    return (line != NO_ID && plan->lines_listed[line]) ||
           (planned->held.count && bsearch(&number, planned->held.at, planned->held.count,
                                           sizeof *planned->held.at, within_range));
}

/* The loader's hundreds of little functions are not, unless the listed code calls them. */
static bool is_of_interest(const struct plan *plan, uint32_t function)
{
    const double least_share = 0.001;
    const struct call_graph *graph = &plan->graph;
    const struct tally *tally = plan->tally;
    for (uint32_t i = graph->first_into[function]; i < graph->first_into[function + 1]; i++)
        if (plan->lines_listed[tally->calls.at[graph->into[i]].line])
            return true;
    bool has_calls = graph->first_into[function] < graph->first_into[function + 1] ||
                     graph->first_out[function] < graph->first_out[function + 1];
    return has_calls && (plan->options.full || !plan->listed_files.count ||
                         weights_of_costs(plan->selection, costs_read(&tally->function_inclusive,
                                                                      function)) >= least_share);
}

static void choose_functions(struct plan *plan, struct allowance allowance, bool *chosen)
{
    const struct tally *tally = plan->tally;
    AUTO_FREE struct weights functions =
        weigh(plan, &tally->function_self, &tally->function_inclusive);
    uint32_t headings = 0;
    AUTO(quotes) quotes = {.tally = tally};
    ARRAY_EACH (each, functions) {
        uint32_t file = quotes_function_file(&quotes, each->id);
        bool noted =
            annotation_has_note(annotation_on_function(plan->options.annotations, each->id));
        if (subject_is_title(tally, each->id) && !noted)
            continue;
        if (tally->functions.at[each->id].line && plan->files[file].listed) {
            chosen[each->id] = noted || headings < allowance.headings;
            plan->starts[each->id] = quotes_function_start(&quotes, each->id);
            plan->homes[each->id] = file;
            if (!chosen[each->id])
                continue;
            headings++;
            ARRAY_PUSH(plan->files[file].headings,
                       (struct heading){plan->starts[each->id], each->id});
        } else if (noted ||
                   (plan->homeless.count < allowance.homeless && is_of_interest(plan, each->id))) {
            chosen[each->id] = true;
            ARRAY_PUSH(plan->homeless, each->id);
        }
    }
    ARRAY_EACH (file, plan->listed_files)
        annotated_sort_headings(&plan->files[*file].headings);
}

/* The hottest lines get instructions, until there is no more room. */
static void choose_code(struct plan *plan, const struct weights *lines, uint32_t room)
{
    const struct tally *tally = plan->tally;
    AUTO_FREE uint32_t *sizes = memory_zeroed(tally->lines.count, sizeof *sizes);
    ARRAY_EACH (part, tally->parts)
        for (uint32_t id = 0; id < part->profile->self.rows; id++)
            sizes[tally->sites.at[part->sites[id]].line] +=
                part->profile->locations.at[id].address_kind != ADDRESS_NONE;
    AUTO_FREE bool *wanted = memory_zeroed(tally->lines.count, sizeof *wanted);
    ARRAY_EACH (line, *lines) {
        uint32_t size = MIN(sizes[line->id], plan->most_instructions);
        wanted[line->id] = plan->lines_listed[line->id] && size <= room;
        room -= wanted[line->id] ? size : 0;
    }
    plan->annotator.code = instructions_of(tally, wanted);
}

static const char **label_functions(struct plan *plan, size_t width)
{
    const char **labels = arena_alloc(&plan->arena, plan->tally->functions.count, sizeof *labels);
    for (uint32_t id = 0; id < plan->tally->functions.count; id++)
        labels[id] = wording_function(&plan->arena, plan->tally, id, width);
    return labels;
}

struct plan *plan_new(const struct selection *selection, struct plan_options options)
{
    const struct tally *tally = selection->tally;
    struct plan *plan = memory_zeroed(1, sizeof *plan);
    *plan = (struct plan){
        .options = options, .selection = selection, .tally = tally, .graph = graph_of(tally)};
    plan->annotator = (struct annotator){.tally = tally,
                                         .line_costs = &tally->line_self,
                                         .annotations = options.annotations,
                                         .selection = selection,
                                         .heat = selection->rank};
    plan->files = arena_alloc(&plan->arena, tally->files.count, sizeof *plan->files);
    plan->lines_listed = arena_alloc(&plan->arena, tally->lines.count, sizeof(bool));
    plan->anchors = arena_alloc(&plan->arena, tally->functions.count, sizeof *plan->anchors);
    plan->starts = arena_alloc(&plan->arena, tally->functions.count, sizeof *plan->starts);
    plan->homes = arena_alloc(&plan->arena, tally->functions.count, sizeof *plan->homes);
    plan->labels = label_functions(plan, LABEL_WIDTH);
    plan->box_labels = tally->calls.count ? label_functions(plan, BOX_LABEL_WIDTH) : NULL;
    bool *has_heading = arena_alloc(&plan->arena, tally->functions.count, sizeof(bool));

    struct allowance allowance = options.full   ? full_allowance
                                 : options.site ? site_allowance
                                                : page_allowance;
    plan->most_instructions = options.full ? UINT32_MAX : INSTRUCTIONS_ON_A_LINE;
    AUTO_FREE struct weights lines = weigh(plan, &tally->line_self, &tally->line_inclusive);
    choose_files(plan, &lines, allowance.lines);
    choose_functions(plan, allowance, has_heading);
    choose_code(plan, &lines, allowance.instructions);
    ARRAY_EACH (file, plan->listed_files)
        note_held_lines(plan, *file);
    links_name_places(plan, has_heading);
    return plan;
}

bool plan_knows_calls(const struct plan *plan, const struct measure *measure)
{
    const struct part *part = tally_part_of(plan->tally, measure->column);
    return part->has_inclusive &&
           !(selection_time_lacks_callers(plan->selection) &&
             part == tally_part_of(plan->tally, plan->selection->rank->column));
}

void plan_free(struct plan *plan)
{
    for (uint32_t file = 0; file < plan->tally->files.count; file++) {
        free(plan->files[file].headings.at);
        free(plan->files[file].held.at);
    }
    free(plan->listed_files.at);
    free(plan->homeless.at);
    graph_free(&plan->graph);
    instructions_free(&plan->annotator.code);
    arena_free(&plan->arena);
    free(plan);
}
