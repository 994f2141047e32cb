#include "annotate/view/html/pages.h"

#include "annotate/view/html/card.h"
#include "annotate/view/html/figures.h"
#include "annotate/view/html/flame.h"
#include "annotate/view/html/growth_chart.h"
#include "annotate/view/html/heap_chart.h"
#include "annotate/view/html/links.h"
#include "annotate/view/html/source.h"
#include "annotate/view/html/tables.h"
#include "annotate/view/threads/section.h"
#include "annotate/view/words/numbers.h"
#include "annotate/view/words/spread.h"
#include "annotate/view/words/subject.h"

static void add_frame(struct value *to, const struct plan *plan, const char *root)
{
    value_add_bool(to, "site", plan->options.site);
    value_add_text(to, "root", root);
    value_add_bool(to, "has_functions",
                   plan->selection->rank && subject_has_functions(plan->tally));
    value_add_bool(to, "exact", plan->options.look.exact);
    wording_add_damage(to, plan->tally->study);
    spread_add(to, plan->tally->study);
    wording_add_selection(to, plan->selection, plan->options.look);
    figures_add_events(to, plan);
}

static void add_tiles(struct value *to, const struct plan *plan)
{
    struct value *tiles = value_add_list(to, "tiles");
    ARRAY_EACH (each, plan->selection->shown) {
        const struct measure *measure = *each;
        const char *figure = number_of_measure(value_arena(to), measure, plan->tally->totals,
                                               plan->options.look.exact);
        struct value *tile = value_add_object(tiles, NULL);
        value_add_text(tile, "figure", figure ? figure : "0");
        value_add_text(tile, "name", measure->name);
        value_add_text(tile, "tool", measure->tool);
        value_add_text(tile, "meaning", measure->meaning);
    }
}

static void add_homeless(struct value *to, const struct plan *plan, bool wanted)
{
    value_add_bool(to, "has_other_functions", plan->homeless.count > 0);
    struct value *cards = value_add_list(to, "other_functions");
    for (uint32_t i = 0; wanted && i < plan->homeless.count; i++)
        card_add(cards, plan, plan->homeless.at[i]);
}

static void add_omissions(struct value *to, const struct plan *plan)
{
    struct arena *arena = value_arena(to);
    if (!plan->files_left_out && !plan->files_in_part) {
        value_add_null(to, "omissions");
        return;
    }
    struct value *omissions = value_add_object(to, "omissions");
    value_add_text(omissions, "left_out",
                   plan->files_left_out ? number_counted(arena, plan->files_left_out, "source file")
                                        : "");
    value_add_text(omissions, "in_part",
                   plan->files_in_part ? number_counted(arena, plan->files_in_part, "file") : "");
}

static const char *link_to_place(const void *plan, struct arena *arena, uint32_t file,
                                 uint32_t line)
{
    return link_to_line(arena, plan, file, line);
}

static void add_threads(struct value *to, const struct plan *plan)
{
    enum {
        ROWS = 32,
        FULL_ROWS = 1000,
        WIDTH = 130,
    };
    struct thread_table table = {.selection = plan->selection,
                                 .limit = plan->options.full ? FULL_ROWS : ROWS,
                                 .look = {plan->options.look.exact, WIDTH},
                                 .link = link_to_place,
                                 .context = plan};
    thread_section_add(to, table);
}

void page_add_overview(struct value *to, const struct plan *plan)
{
    add_frame(to, plan, "");
    add_tiles(to, plan);
    annotation_add_opening(to, plan->options.annotations);
    table_add_own_lines(to, plan);
    table_add(to, "hot_lines", plan, BY_LINE);
    growth_chart_add(to, "growth_chart", plan);
    heap_chart_add(to, "heap", plan->tally->study);
    table_add(to, "functions", plan, BY_FUNCTION);
    table_add(to, "files", plan, BY_FILE);
    table_add(to, "objects", plan, BY_OBJECT);
    flame_add_graphs(to, "flames", plan);
    value_add_bool(to, "has_flames", value_is_true(value_get(to, "flames")));
    struct value *listings = value_add_list(to, "listings");
    for (uint32_t i = 0; !plan->options.site && i < plan->listed_files.count; i++)
        source_add_listing(value_add_object(listings, NULL), plan, plan->listed_files.at[i]);
    value_add_bool(to, "has_listings", value_is_true(listings));
    add_homeless(to, plan, !plan->options.site);
    add_omissions(to, plan);
    add_threads(to, plan);
}

void page_add_source(struct value *to, const struct plan *plan, uint32_t file)
{
    add_frame(to, plan, "../");
    source_add_listing(value_add_object(to, "listing"), plan, file);
}

void page_add_functions(struct value *to, const struct plan *plan)
{
    add_frame(to, plan, "");
    add_homeless(to, plan, true);
}
