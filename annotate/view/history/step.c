/* The diff of one step, made fit to stand on a page among many others. */
#include "annotate/view/history/step.h"

#include "annotate/view/diff/listings.h"
#include "annotate/view/diff/remark.h"

struct trimmer {
    const char *prefix;
    uint32_t room;          /* Rows. */
    struct strings anchors; /* Of the rows that stay, without the prefix. */
};

static void prefix_anchor(struct value *row, const char *prefix)
{
    struct value *anchor = value_get(row, "anchor");
    if (anchor && value_is_true(anchor))
        anchor->text =
            span_of(arena_printf(value_arena(row), "%s%.*s", prefix, SPAN_ARG(anchor->text)));
}

static uint32_t length_of(const struct value *list)
{
    uint32_t length = 0;
    VALUE_EACH (member, list)
        length++;
    return length;
}

/* What the diff would fold is left out, as every step would repeat it. */
static void trim_stretch(struct trimmer *trimmer, struct value *stretch)
{
    struct value *rows = value_get(stretch, "rows"), *folded = value_get(stretch, "folded");
    if (folded->truth || length_of(rows) > trimmer->room) {
        folded->truth = true;
        value_get(stretch, "has_rows")->truth = false;
        rows->members.first = rows->members.last = NULL;
    }
    VALUE_EACH (row, rows) {
        strings_id(&trimmer->anchors, value_get(row, "anchor")->text);
        prefix_anchor(row, trimmer->prefix);
        trimmer->room--;
    }
}

/* A file's heading and folds take room too, so that a thousand files cannot all stay. */
static void trim_listings(struct trimmer *trimmer, struct value *to)
{
    struct value *listings = value_get(to, "listings");
    VALUE_EACH (listing, listings) {
        struct value *stretches = value_get(listing, "stretches");
        VALUE_EACH (stretch, stretches)
            trim_stretch(trimmer, stretch);
        trimmer->room -= MIN(trimmer->room, length_of(stretches));
        if (trimmer->room || !listing->next)
            continue;
        listing->next = NULL;
        listings->members.last = listing;
        struct value *left_out = value_get(to, "listings_left_out");
        left_out->kind = VALUE_TEXT;
        left_out->text = SPAN("the other files");
    }
}

static void add_doubts(struct value *to, const struct diag *doubts)
{
    struct value *warnings = value_add_list(to, "warnings");
    struct value *remarks = value_add_list(to, "remarks");
    ARRAY_EACH (message, doubts->messages)
        value_add_text(message->severity == SEVERITY_NOTE ? remarks : warnings, NULL,
                       message->text);
}

void history_step(struct value *to, struct diff_view view, const char *prefix, uint32_t most_rows,
                  const struct diag *doubts)
{
    struct trimmer trimmer = {.prefix = prefix, .room = most_rows};
    struct strings untrimmed = {0};
    struct diff_view sources = view;
    sources.anchors = &untrimmed;
    sources.by = most_rows ? view.by : DIFF_BY_FUNCTION;
    diff_listings(to, &sources);
    trim_listings(&trimmer, to);

    view.anchors = &trimmer.anchors;
    diff_tables(to, &view);
    struct value *lines = value_get(to, "lines");
    if (value_is_true(lines))
        VALUE_EACH (row, value_get(lines, "rows"))
            prefix_anchor(row, prefix);

    bool is_loss;
    value_add_text(to, "line_remark",
                   diff_shows_lines(&view) ? diff_line_remark(value_arena(to), view.diff, &is_loss)
                                           : NULL);
    add_doubts(to, doubts);
    strings_free(&untrimmed);
    strings_free(&trimmer.anchors);
}
