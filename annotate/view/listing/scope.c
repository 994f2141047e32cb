#include "annotate/view/listing/scope.h"

#include "annotate/view/listing/excerpt.h"
#include "annotate/view/words/numbers.h"
#include "parsers/text/nearest.h"

struct subject {
    const char *noun;
    uint32_t count;
    bool (*matches)(const struct tally *tally, uint32_t id, const char *glob);
};

static bool report_no_match(const struct tally *tally, struct subject subject, const char *glob,
                            struct diag *diag)
{
    struct nearest nearest = {.typed = span_of(glob)};
    for (uint32_t id = 1; id < subject.count; id++)
        nearest_offer(&nearest, subject.matches == tally_file_matches
                                    ? tally->files.at[id].label
                                    : tally->functions.at[id].name);
    if (nearest_is_close(&nearest))
        return diag_error(diag, NULL, 0, "no %s matches '%s'; did you mean '%s'?", subject.noun,
                          glob, nearest.best);
    return diag_error(diag, NULL, 0, "no %s matches '%s'; 'linelight top --by %s' lists them",
                      subject.noun, glob, subject.noun);
}

static bool mark_matches(const struct tally *tally, struct subject subject,
                         const struct string_list *globs, bool *marks, struct diag *diag)
{
    memset(marks, !globs->count, subject.count);
    ARRAY_EACH (glob, *globs) {
        bool any = false;
        for (uint32_t id = 1; id < subject.count; id++)
            if (subject.matches(tally, id, *glob))
                any = marks[id] = true;
        if (!any)
            return report_no_match(tally, subject, *glob, diag);
    }
    return true;
}

bool scope_make(struct scope *scope, const struct tally *tally,
                const struct string_list *file_globs, const struct string_list *function_globs,
                struct diag *diag)
{
    *scope = (struct scope){
        .tally = tally,
        .filtered = file_globs->count || function_globs->count,
        .functions = memory_zeroed(tally->functions.count, sizeof(bool)),
        .files = memory_zeroed(tally->files.count, sizeof(bool)),
        .sites = memory_zeroed(tally->sites.count, sizeof(bool)),
        .line_costs = {.width = tally->columns.count},
        .shown_lines = memory_zeroed(tally->lines.count, sizeof(bool)),
    };
    if (!mark_matches(tally, (struct subject){"file", tally->files.count, tally_file_matches},
                      file_globs, scope->files, diag) ||
        !mark_matches(tally,
                      (struct subject){"function", tally->functions.count, tally_function_matches},
                      function_globs, scope->functions, diag))
        return false;
    costs_extend(&scope->line_costs, tally->lines.count);
    for (uint32_t id = 0; id < tally->sites.count; id++) {
        const struct site *site = &tally->sites.at[id];
        uint32_t file = site->line != UNKNOWN ? tally->lines.at[site->line].file
                                              : tally->functions.at[site->function].file;
        scope->sites[id] = scope->files[file] &&
                           (scope->functions[site->function] || scope->functions[site->inner]);
        if (scope->sites[id])
            tally_add_counts(costs_write(&scope->line_costs, site->line),
                             costs_read(&tally->site_self, id), tally->columns.count);
    }
    return true;
}

void scope_free(struct scope *scope)
{
    free(scope->functions);
    free(scope->files);
    free(scope->sites);
    free(scope->shown_lines);
    costs_free(&scope->line_costs);
}

enum cause {
    CAUSE_SHOWN,
    CAUSE_COLDER,
    CAUSE_FILTERED,
    CAUSE_LIBRARY,
    CAUSE_MISSING,
    CAUSE_AMBIGUOUS,
    CAUSE_OUTSIDE,
    CAUSE_UNREADABLE,
    CAUSE_NO_LINE,
    CAUSE_COUNT,
};

static const char *const cause_names[CAUSE_COUNT] = {
    [CAUSE_SHOWN] = "on the lines shown",
    [CAUSE_COLDER] = "on colder lines",
    [CAUSE_FILTERED] = "outside --file and --function",
    [CAUSE_LIBRARY] = "in library code",
    [CAUSE_MISSING] = "source not found",
    [CAUSE_AMBIGUOUS] = "several sources match",
    [CAUSE_OUTSIDE] = "source outside the source folders",
    [CAUSE_UNREADABLE] = "source unreadable",
    [CAUSE_NO_LINE] = "no line information",
};

static enum cause cause_for(const struct scope *scope, uint32_t site)
{
    static const enum cause by_state[] = {
        [SOURCE_NOT_SOUGHT] = CAUSE_MISSING, [SOURCE_FOUND] = CAUSE_COLDER,
        [SOURCE_MISSING] = CAUSE_MISSING,    [SOURCE_AMBIGUOUS] = CAUSE_AMBIGUOUS,
        [SOURCE_OUTSIDE] = CAUSE_OUTSIDE,    [SOURCE_UNREADABLE] = CAUSE_UNREADABLE,
    };
    const struct tally *tally = scope->tally;
    uint32_t line = tally->sites.at[site].line;
    if (!scope->sites[site])
        return CAUSE_FILTERED;
    if (line == UNKNOWN)
        return CAUSE_NO_LINE;
    if (scope->shown_lines[line])
        return CAUSE_SHOWN;
    if (tally->line_own.width && !tally->lines.at[line].is_own)
        return CAUSE_LIBRARY;
    return by_state[tally->files.at[tally->lines.at[line].file].source->state];
}

static void add_account(struct grid *grid, struct arena *arena, const struct selection *selection,
                        const struct measure_list *columns, const int64_t *costs, struct look look)
{
    grid_row(grid);
    grid_cell(grid, number_percent(arena, measure_share(selection->rank, selection->tally, costs)));
    ARRAY_EACH (measure, *columns) {
        const char *figure = number_of_measure(arena, *measure, costs, look.exact);
        grid_cell(grid, figure ? figure : ".");
    }
}

void scope_accounts(struct value *to, const struct scope *scope, const struct selection *selection,
                    struct look look)
{
    const struct tally *tally = scope->tally;
    struct arena *arena = value_arena(to);
    AUTO(costs) sums = {.width = tally->columns.count};
    costs_extend(&sums, CAUSE_COUNT);
    for (uint32_t site = 0; site < tally->sites.count; site++)
        tally_add_counts(costs_write(&sums, cause_for(scope, site)),
                         costs_read(&tally->site_self, site), sums.width);

    AUTO_FREE struct measure_list columns = {0};
    ARRAY_EACH (measure, selection->shown)
        if (measure_adds_up(*measure))
            ARRAY_PUSH(columns, *measure);
    struct grid *grid = grid_new(to);
    grid_column(grid, "", "share", ALIGN_RIGHT);
    excerpt_add_columns(grid, arena, &columns, tally);
    grid_column(grid, "", "where the cost is", ALIGN_LEFT);
    for (uint32_t cause = 0; cause < CAUSE_COUNT; cause++) {
        if (cause != CAUSE_SHOWN && !costs_any(costs_read(&sums, cause), sums.width))
            continue;
        add_account(grid, arena, selection, &columns, costs_read(&sums, cause), look);
        grid_cell(grid, cause_names[cause]);
    }
    add_account(grid, arena, selection, &columns, tally->totals, look);
    grid_cell(grid, "total");
    grid_finish(grid);
}
