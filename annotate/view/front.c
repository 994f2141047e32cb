#include "annotate/view/front.h"

#include "annotate/view/timings.h"
#include "annotate/view/totals.h"
#include "parsers/base/path.h"

enum {
    COMMAND_WIDTH = 300,
};

const char *report_title(struct arena *arena, const struct study *study, const char *title)
{
    if (title)
        return title;
    struct span command = span_of(study_command(study));
    const char *subject = path_basename(arena_copy(arena, span_take_word(&command)));
    if (!*subject && study->profiles.count && !study->profiles.at[0]->saved)
        subject = path_basename(study->profiles.at[0]->origin);
    const char *label = study->provenance.label;
    return arena_printf(arena, "Profile%s%s%s%s", *subject ? " of " : "", subject,
                        label ? ": " : "", label ? label : "");
}

void add_report_front(struct value *to, const struct selection *selection)
{
    const struct study *study = selection->tally->study;
    value_add_text(to, "command",
                   clipped(value_arena(to), span_of(study_command(study)), COMMAND_WIDTH));
    add_provenance(to, &study->provenance);
    totals_tables(to, &selection->measures);
    timings_section(to, "timings", study);
    add_advice(to, "advice", selection->tally);
}
