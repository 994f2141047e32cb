/* lister.h: a plain-text listing while it is made: what it has shown, and the parts that blocks of
 * functions and of whole files have in common. */
#pragma once

#include "annotate/view/annotated/folds.h"
#include "annotate/view/listing/blocks.h"
#include "annotate/view/listing/choice.h"
#include "annotate/view/listing/excerpt.h"
#include "annotate/view/listing/scope.h"

struct lister {
    const struct tally *tally;
    const struct selection *selection;
    const struct listing_options *options;
    struct arena *arena;
    struct value *blocks;
    struct excerpt_style style;
    struct scope scope;
    struct choice choice;
    struct quotes quotes;
    struct fold_excerpts folds;
    struct call_graph graph;
    bool any_source;
    bool *functions_shown;
};

/* Bare line numbers are worth showing only where they were asked for, or are all there is. */
bool lister_can_list(const struct lister *lister, uint32_t file, uint32_t own_file);
bool lister_can_list_line(const struct lister *lister, uint32_t line, uint32_t own_file);

struct line_place lister_start_of(struct lister *lister, uint32_t function);
struct excerpt_heading lister_heading(struct lister *lister, uint32_t function);
/* Starts a block that is headed by a file's name and totals. */
struct excerpt *lister_start_file(struct lister *lister, uint32_t file);

/* Does nothing if the line has been shown. */
void lister_print(struct lister *lister, struct excerpt *excerpt, uint32_t file,
                  const struct annotated_line *line);
void lister_print_window(struct lister *lister, struct excerpt *excerpt, uint32_t file,
                         struct fold_window window);
