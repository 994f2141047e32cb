#include "annotate/view/words/wording.h"

#include "annotate/source/text_lines.h"
#include "annotate/view/words/numbers.h"
#include "parsers/base/utf8.h"
#include "parsers/model/vocabulary.h"

#include <ctype.h>
#include <math.h>

const char *wording_printable(struct arena *arena, struct span text)
{
    struct buffer spaced = {0}, clean = {0};
    text_expand_tabs(span_trim_right(text), 0, &spaced);
    utf8_add_printable(&clean, buffer_span(&spaced));
    const char *result = arena_copy(arena, buffer_span(&clean));
    buffer_free(&spaced);
    buffer_free(&clean);
    return result;
}

void wording_add_heat(struct value *to, double share)
{
    int heat = number_heat(share);
    value_add_int(to, "heat", heat);
    value_add_text(to, "marker", number_heat_marker(heat));
    value_add_bool(to, "hot", heat == 3);
    value_add_bool(to, "hotter", heat == 4);
    value_add_bool(to, "hottest", heat == 5);
}

static void add_doubt(struct value *to, const struct doubt *doubt, const char *tool)
{
    struct arena *arena = value_arena(to);
    char *heading = arena_printf(arena, "%s", doubt_title(doubt));
    for (char *c = heading; *c; c++)
        *c = (char)toupper(*c);
    value_add_text(to, "tool", tool);
    value_add_text(to, "kind", doubt_words[doubt->kind]);
    value_add_known_text(to, "evidence", doubt->text);
    value_add_known_int(to, "count", (int64_t)doubt->count);
    value_add_known_int(to, "whole", (int64_t)doubt->whole);
    value_add_text(to, "title", doubt_title(doubt));
    value_add_text(to, "capitals", heading);
    value_add_text(to, "message", doubt_message(arena, doubt, tool));
    value_add_text(to, "advice", doubt_advice(doubt));
}

void wording_add_doubts(struct value *list, const struct study *study, const char *of)
{
    ARRAY_EACH (profile, study->profiles) {
        struct doubts doubts = study_doubts(study, (*profile)->producer);
        ARRAY_EACH (doubt, doubts) {
            struct value *item = value_add_object(list, NULL);
            add_doubt(item, doubt, (*profile)->producer->name);
            value_add_text(item, "of", of);
        }
        free(doubts.at);
    }
}

void wording_add_damage(struct value *to, const struct study *study)
{
    wording_add_doubts(value_add_list(to, "doubts"), study, NULL);
    struct value *partial = value_add_list(to, "partial"), *skipped = value_add_list(to, "skipped");
    ARRAY_EACH (each, study->profiles) {
        const struct profile *profile = *each;
        if (profile_partial(profile)) {
            struct value *mark = value_add_object(partial, NULL);
            value_add_text(mark, "tool", profile->producer->name);
            value_add_text(mark, "reason", profile_partial(profile));
        }
        if (profile_skipped_lines(profile)) {
            struct value *mark = value_add_object(skipped, NULL);
            value_add_text(mark, "tool", profile->producer->name);
            value_add_text(
                mark, "lines",
                number_counted(value_arena(to), (int64_t)profile_skipped_lines(profile), "line"));
        }
    }
}

static const char *reason_words(struct arena *arena, const struct selection *selection)
{
    switch (selection->reason) {
    case RANK_TIME:
        return arena_printf(arena, "Enough time was sampled to rank by it; --event %s ranks by %s.",
                            selection->measures.all.at->name, selection->measures.all.at->meaning);
    case RANK_FEW_SAMPLES:
        return arena_printf(arena, "Time would rank with %d samples or more, from a longer run.",
                            TRUSTED_SAMPLES);
    case RANK_WAITING:
        return arena_printf(arena, "The run mostly waits, so that ranks; --event %s ranks by %s.",
                            selection->measures.all.at->name,
                            *selection->measures.all.at->meaning
                                ? selection->measures.all.at->meaning
                                : "that event");
    case RANK_NO_CALLERS:
        return "Time would rank if it had been sampled with whole stacks.";
    default:
        return NULL;
    }
}

static void add_rank(struct value *to, const struct selection *selection, struct look look)
{
    const struct measure *measure = selection->rank;
    const struct tally *tally = selection->tally;
    struct arena *arena = value_arena(to);
    value_add_text(to, "name", measure->name);
    value_add_text(to, "tool", measure->tool);
    value_add_text(to, "title", number_title(arena, measure, tally));
    value_add_text(to, "meaning", measure->meaning);
    value_add_text(to, "reason", reason_words(arena, selection));
    const char *total = number_of_measure(arena, measure, tally->totals, look.exact);
    value_add_text(to, "total", total ? total : "0");
    double samples;
    bool sampled = tally->columns.at[measure->column].sample_column != measure->column &&
                   event_unit_tells_samples(measure->unit) &&
                   tally_samples(tally, tally->totals, measure->column, &samples);
    value_add_text(to, "samples",
                   sampled ? number_counted(arena, llround(samples), "sample") : NULL);
}

void wording_add_selection(struct value *to, const struct selection *selection, struct look look)
{
    if (selection->rank)
        add_rank(value_add_object(to, "ranked_by"), selection, look);
    else
        value_add_null(to, "ranked_by");
    AUTO(buffer) names = {0};
    const char *tool = NULL;
    ARRAY_EACH (each, selection->left_out) {
        const struct measure *measure = *each;
        if (names.size)
            buffer_add_string(&names, tool == measure->tool ? " " : "; ");
        buffer_add_string(&names, tool == measure->tool
                                      ? measure->name
                                      : number_title(value_arena(to), measure, selection->tally));
        tool = measure->tool;
    }
    value_add_printf(to, "left_out", "%s", buffer_string(&names));
}

void wording_add_advice(struct value *to, const char *key, const struct tally *tally)
{
    struct value *advice = value_add_list(to, key);
    bool any_lines = false, any_source = false;
    ARRAY_EACH (part, tally->parts) {
        bool goes_without_saying =
            profile_has(part->profile, TRAIT_WHOLE_RUNS) && tally->parts.count > 1;
        bool is_empty =
            !profile_has(part->profile, TRAIT_WHOLE_RUNS) && !profile_has_cost(part->profile);
        if (is_empty)
            value_add_printf(
                advice, NULL,
                "%s recorded no cost: check that the code of interest ran while it was collecting.",
                part->profile->producer->name);
        else if (!part->has_lines && !goes_without_saying && part->profile->producer->line_advice)
            value_add_text(advice, NULL, part->profile->producer->line_advice);
        any_lines = any_lines || part->has_lines;
    }
    ARRAY_EACH (file, tally->files)
        any_source = any_source || file->source->state == SOURCE_FOUND;
    if (any_lines && !any_source)
        value_add_text(advice, NULL,
                       "No source file was found: run this in the project's folder, or use "
                       "--source-dir DIR or --map-path OLD=NEW. Build with -g.");
}
