#include "annotate/view/html/plan.h"

#include "annotate/view/annotated/weights.h"
#include "annotate/view/html/links.h"
#include "annotate/view/words/quotes.h"
#include "annotate/view/words/subject.h"

enum {
    INSTRUCTIONS_ON_A_LINE = 48,
    LABEL_WIDTH = 64,
    BOX_LABEL_WIDTH = 25,
};

struct allowance {
    uint32_t whole_lines;  /* In files that are listed whole. */
    uint32_t hot_lines;    /* Listed even if their files are not. */
    uint32_t headings;     /* Of functions in listings. */
    uint32_t homeless;     /* Of other functions. */
    uint32_t instructions; /* Rows under the hottest lines. */
};

/* A single page should be small enough to mail, and a site quick to open. */
static const struct allowance page_allowance = {2500, 200, 150, 40, 2000};
static const struct allowance site_allowance = {UINT32_MAX, 0, 50000, 500, 30000};
static const struct allowance full_allowance = {UINT32_MAX, 0, UINT32_MAX, UINT32_MAX, UINT32_MAX};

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

static uint32_t count_lines(struct span text)
{
    uint32_t count = 0;
    for (struct span line; span_take_line(&text, &line);)
        count++;
    return count;
}

static void mark_hot_lines(struct plan *plan, const struct weights *lines, uint32_t most)
{
    ARRAY_EACH (line, *lines) {
        uint32_t file = plan->tally->lines.at[line->id].file;
        if (!most || line->weight == 0)
            break;
        if (quotes_available(plan->tally, file)) {
            plan->lines_listed[line->id] = true;
            plan->files[file].listed = LISTED_IN_PART;
            most--;
        }
    }
    ARRAY_EACH (note, plan->options.annotations->placed)
        if (note->is_note && note->file != UNKNOWN)
            plan->files[note->file].listed = LISTED_IN_PART;
}

static void choose_files(struct plan *plan, uint32_t room)
{
    const struct tally *tally = plan->tally;
    AUTO_FREE struct weights files = weigh(plan, &tally->file_self, &tally->file_inclusive);
    ARRAY_EACH (each, files) {
        const struct tally_file *file = &tally->files.at[each->id];
        struct planned_file *planned = &plan->files[each->id];
        if (!quotes_available(tally, each->id) || (!file->line_count && !planned->listed))
            continue;
        uint32_t size =
            room == UINT32_MAX ? 0 : MAX(count_lines(file->source->text), file->line_count);
        if (size <= room) {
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
            if (!chosen[each->id])
                continue;
            headings++;
            plan->homes[each->id] = file;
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
    mark_hot_lines(plan, &lines, allowance.hot_lines);
    choose_files(plan, allowance.whole_lines);
    choose_functions(plan, allowance, has_heading);
    choose_code(plan, &lines, allowance.instructions);
    links_name_places(plan, has_heading);
    return plan;
}

void plan_free(struct plan *plan)
{
    for (uint32_t file = 0; file < plan->tally->files.count; file++)
        free(plan->files[file].headings.at);
    free(plan->listed_files.at);
    free(plan->homeless.at);
    graph_free(&plan->graph);
    instructions_free(&plan->annotator.code);
    arena_free(&plan->arena);
    free(plan);
}
