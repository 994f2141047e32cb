/* plan.h: what an HTML report holds, and where. A plan does not change once it is made, so threads
 * can build pages from it at once. */
#pragma once

#include "annotate/view/annotated/folds.h"
#include "annotate/view/annotated/line.h"
#include "annotate/view/words/wording.h"

enum listed {
    LISTED_NOT,
    LISTED_IN_PART, /* Its hottest lines, in a single page that has no room for more. */
    LISTED_WHOLE,
};

struct line_range {
    uint32_t first, last; /* Numbers. */
};

struct planned_file {
    enum listed listed;
    const char *slug;         /* Safe in a file name or an id, and its alone whatever the case. */
    struct headings headings; /* Of the functions in its listing, in order of line. */
    ARRAY(struct line_range) held; /* The lines that its listing has, in order. */
};

struct plan_options {
    bool site;
    bool full; /* Nothing is left out for the sake of size. */
    struct look look;
    const char *source_url; /* A pattern, or NULL. */
    const struct annotation_index *annotations;
};

struct plan {
    struct plan_options options;
    const struct selection *selection;
    const struct tally *tally;
    struct call_graph graph;
    struct annotator annotator; /* With the instructions of the lines that are worth it. */

    uint32_t most_instructions; /* On one line, as an inlined one may have thousands. */

    struct planned_file *files;
    struct id_list listed_files; /* Costliest first. */
    uint32_t files_left_out, files_in_part;
    bool *lines_listed; /* By line: it is shown for its own sake, and not only as context. */

    const char **labels;     /* By function: its name, shortened once for the many links to it. */
    const char **box_labels; /* Shorter still, for diagrams. NULL if there are no calls. */
    const char **anchors;    /* By function; NULL for one without a heading. */
    uint32_t *starts;        /* By function: its first line, if a file lists it. */
    uint32_t *homes;         /* By function: its file if that is listed, or 0. */
    struct id_list homeless; /* Those with a heading and no listing, costliest first. */
    struct arena arena;
};

/* Borrows the selection and the annotations. The tally needs TALLY_CALLS and TALLY_GROUPS. */
struct plan *plan_new(const struct selection *selection, struct plan_options options);
void plan_free(struct plan *plan);

/* Whether graphs can show the measure. Broken stacks give way to a tool that knows calls better. */
bool plan_knows_calls(const struct plan *plan, const struct measure *measure);

/* Which rows of a listed file are open. The others are folded if it is whole, or else left out. */
struct folds plan_folds(const struct plan *plan, struct annotated_file rows);
bool plan_holds_line(const struct plan *plan, uint32_t file, uint32_t number);
