#include "annotate/view/words/phrases.h"

#include "annotate/analysis/growth/rows.h"
#include "annotate/analysis/query/ranking.h"
#include "annotate/view/words/numbers.h"
#include "parsers/base/buffer.h"

struct string_list phrases_of_shares(struct arena *arena, const struct selection *selection,
                                     const int64_t *self, struct look look)
{
    enum {
        ROOM_FOR_OTHERS = 3
    };
    const struct tally *tally = selection->tally;
    struct string_list phrases = {
        .at = arena_alloc(arena, selection->shown.count + ROOM_FOR_OTHERS, sizeof *phrases.at)};
    const char *amount = number_of_measure(arena, selection->rank, self, look.exact);
    const char *title = number_title(arena, selection->rank, tally);
    /* The differences from cg_diff can add up to zero, and nothing is a share of that. */
    phrases.at[phrases.count++] =
        measure_count(selection->rank, tally->totals)
            ? arena_printf(arena, "%s of %s (%s)",
                           number_percent(arena, measure_share(selection->rank, tally, self)),
                           title, amount ? amount : "0")
            : arena_printf(arena, "%s %s", amount ? amount : "0", title);
    ARRAY_EACH (each, selection->shown) {
        const struct measure *measure = *each;
        bool says_the_same =
            strcmp(measure->name, "samples") == 0 && measure->tool == selection->rank->tool;
        if (measure == selection->rank || says_the_same || !measure_adds_up(measure) ||
            !measure_count(measure, self) || !measure_count(measure, tally->totals))
            continue;
        phrases.at[phrases.count++] = arena_printf(
            arena, "%s of %s", number_percent(arena, measure_share(measure, tally, self)),
            number_title(arena, measure, tally));
    }
    return phrases;
}

bool phrase_is_lower_bound(const struct tally *tally, const struct measure *measure)
{
    return doubts_bound_inclusive(&tally->columns.at[measure->column].profile->doubts);
}

const char *phrase_estimate_mark(const struct tally *tally, const struct measure *measure)
{
    return phrase_is_lower_bound(tally, measure) && measure_adds_up(measure) ? "≥" : "~";
}

struct string_list phrases_of_function(struct arena *arena, const struct selection *selection,
                                       uint32_t function, struct look look)
{
    const struct tally *tally = selection->tally;
    const struct measure *rank = selection->rank;
    struct ranked row = ranking_function(tally, rank, function);
    struct string_list phrases = phrases_of_shares(arena, selection, row.self, look);
    if (tally->functions.at[function].only_inlined)
        phrases.at[0] = "inlined";
    if (ranking_has_part(row.inclusive_known, tally, rank) &&
        measure_count(rank, row.inclusive) != measure_count(rank, row.self))
        phrases.at[phrases.count++] =
            arena_printf(arena, "%s%s inclusive",
                         phrase_is_lower_bound(tally, rank)                ? "at least "
                         : ranking_has_part(row.estimated_by, tally, rank) ? "about "
                                                                           : "",
                         number_percent(arena, measure_share(rank, tally, row.inclusive)));
    if (row.calls)
        phrases.at[phrases.count++] = number_counted(arena, row.calls, "call");
    struct growth growth = growth_of_row(tally, growth_measure(selection), BY_FUNCTION, function);
    if (growth.is_good && growth.named != GROWTH_CONSTANT)
        phrases.at[phrases.count++] =
            arena_printf(arena, "grows as %s", growth_words(arena, &growth));
    return phrases;
}

const char *phrase_estimate(struct arena *arena, const char *figure,
                            const struct part_set *estimated_by, const struct tally *tally,
                            const struct measure *measure)
{
    bool marks =
        figure && *figure && *figure != '<' && ranking_has_part(estimated_by, tally, measure);
    return marks ? arena_printf(arena, "%s%s", phrase_estimate_mark(tally, measure), figure)
                 : figure;
}

const char *phrase_of_call(struct arena *arena, const struct neighbour *call)
{
    if (!call->count)
        return call->inlined ? "inlined" : call->recursive ? "recursive" : "";
    const char *count = number_counted(arena, call->count, "call");
    return call->recursive ? arena_printf(arena, "%s, recursive", count) : count;
}

const char *phrase_of_jump(struct arena *arena, const struct code_row *row)
{
    if (!row->jumps)
        return "";
    if (!row->conditional)
        return arena_printf(arena, "taken %s", number_count(arena, row->taken));
    return arena_printf(arena, "taken %s of %s", number_count(arena, row->taken),
                        number_count(arena, row->executed));
}

const char *phrase_source_problem(const struct source_file *source)
{
    if (source->state == SOURCE_FOUND)
        return source->problem;
    return *source->problem && strcmp(source->problem, "not found") != 0 ? source->problem
                                                                         : "source not found";
}

static void add_encoded(struct buffer *out, struct span text, const char *also_kept)
{
    for (size_t i = 0; i < text.size; i++) {
        char c = text.at[i];
        if (is_letter(c) || is_digit(c) || (c && (strchr("-._~/", c) || strchr(also_kept, c))))
            buffer_add_char(out, c);
        else
            buffer_printf(out, "%%%02X", (unsigned char)c);
    }
}

const char *phrase_source_url(struct arena *arena, const char *pattern, const struct tally *tally,
                              uint32_t file, uint32_t line)
{
    const char *path = tally->files.at[file].source->found_as;
    if (!pattern || !*path)
        return NULL;
    AUTO(buffer) url = {0};
    for (struct span rest = span_of(pattern); rest.size;) {
        if (span_take(&rest, "{path}")) {
            add_encoded(&url, span_of(path), "");
        } else if (span_take(&rest, "{line}")) {
            buffer_printf(&url, "%u", MAX(line, 1));
        } else {
            add_encoded(&url, span_head(rest, 1), ":?#@!$&+,;=%");
            rest = span_from(rest, 1);
        }
    }
    return arena_copy(arena, buffer_span(&url));
}
