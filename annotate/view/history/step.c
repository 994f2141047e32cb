#include "annotate/view/history/step.h"

#include "annotate/view/diff/lead.h"
#include "annotate/view/diff/listings.h"
#include "annotate/view/diff/ranking.h"
#include "annotate/view/diff/remark.h"

enum {
    JUMP_LINES = 4,
};

void history_step(struct value *to, const struct diff_view *view, uint32_t most_rows,
                  const struct diag *doubts)
{
    bool is_loss;
    diff_page(to, *view, most_rows);
    value_add_text(to, "line_remark",
                   diff_shows_lines(view) ? diff_line_remark(value_arena(to), view->diff, &is_loss)
                                          : NULL);
    value_add_bool(to, "source_left_out", !most_rows && view->diff->comparison);
    diff_add_messages(to, "warnings", doubts, 0, SEVERITY_WARNING);
    diff_add_messages(to, "remarks", doubts, 0, SEVERITY_NOTE);
}

const struct value *history_step_edits(struct arena *arena, const struct diff_view *view,
                                       uint32_t most_rows)
{
    struct value *data = value_new_object(arena);
    struct sheets sheets = ranking_gather(view, SHEETS_EDITED);
    lead_add_edits(data, view, &sheets, JUMP_LINES, diff_page_edits(most_rows));
    sheet_release(&sheets);
    return value_get(data, "top_edits");
}
