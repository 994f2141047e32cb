#include "annotate/view/report/preamble.h"

#include "annotate/view/report/totals.h"
#include "annotate/view/timings/tables.h"
#include "parsers/base/path.h"

enum {
    COMMAND_WIDTH = 300,
};

static bool names_an_object(const struct study *study, const char *name)
{
    ARRAY_EACH (profile, study->profiles)
        ARRAY_EACH (object, (*profile)->objects)
            if (strcmp(path_basename(object->path), name) == 0)
                return true;
    return false;
}

/* "app", for "./app 30" and for "/usr/bin/perf record -g -o perf.data ./app 30". Or "". */
static const char *program_of(struct arena *arena, const struct study *study)
{
    struct span command = span_of(totals_command(study));
    const char *word = path_basename(arena_copy(arena, span_take_word(&command)));
    if (!span_starts(span_of(word), "perf") || !span_is(span_take_word(&command), "record"))
        return word;
    do
        word = path_basename(arena_copy(arena, span_take_word(&command)));
    while (command.size && !(*word && names_an_object(study, word)));
    return names_an_object(study, word) ? word : "";
}

const char *preamble_title(struct arena *arena, const struct study *study, const char *title)
{
    if (title)
        return title;
    const char *subject = program_of(arena, study);
    if (!*subject && study->profiles.count && !study->profiles.at[0]->saved)
        subject = path_basename(study->profiles.at[0]->origin);
    const char *label = study->provenance.label;
    return arena_printf(arena, "Profile%s%s%s%s", *subject ? " of " : "", subject,
                        label ? ": " : "", label ? label : "");
}

void preamble_add(struct value *to, const struct selection *selection)
{
    const struct study *study = selection->tally->study;
    value_add_text(to, "command",
                   wording_clipped(value_arena(to), span_of(totals_command(study)), COMMAND_WIDTH));
    totals_add_provenance(to, &study->provenance);
    totals_tables(to, &selection->measures);
    timings_section(to, "timings", study);
    wording_add_advice(to, "advice", selection->tally);
}
