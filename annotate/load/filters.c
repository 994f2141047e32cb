#include "annotate/load/filters.h"

#include "annotate/load/filter_labels.h"
#include "annotate/load/library_code.h"
#include "annotate/symbols/names/patterns.h"
#include "parsers/base/buffer.h"
#include "parsers/filter/hide.h"
#include "parsers/filter/keep.h"
#include "parsers/model/builder.h"
#include "parsers/model/threads.h"
#include "parsers/text/number_wording.h"

struct filtering {
    const struct filters *filters;
    struct study *study;
    const char *options;          /* As they would be typed. */
    struct buffer effects, unfit; /* Lists, for the profiles that are shown. */
    struct diag *diag;
    const char *lack; /* Why an input cannot answer; or NULL. */
    bool keeps_cost;
    const char *overflowed; /* The name of a producer, or NULL. */
};

struct labelling filters_labelling(const struct filters *filters)
{
    return (struct labelling){filters->threads.count || filters->time, filters->window};
}

static bool leaves_cost_out(const struct filters *filters)
{
    return filters->focus.count || filters->ignore.count || filters_labelling(filters).wanted;
}

static bool hides_frames(const struct filters *filters)
{
    return filters->own || filters->hide.count;
}

bool filters_are_on(const struct filters *filters)
{
    return leaves_cost_out(filters) || hides_frames(filters);
}

static void add_option(struct buffer *text, const char *name, struct string_list values)
{
    ARRAY_EACH (value, values)
        buffer_printf(text, "%s--%s '%s'", text->size ? " " : "", name, *value);
}

static const char *as_typed(const struct filters *filters, struct arena *arena)
{
    AUTO(buffer) text = {0};
    buffer_add_string(&text, filters->own ? "--own" : "");
    add_option(&text, "library", filters->own ? filters->library : (struct string_list){0});
    add_option(&text, "focus", filters->focus);
    add_option(&text, "ignore", filters->ignore);
    add_option(&text, "hide", filters->hide);
    add_option(&text, "thread", filters->threads);
    if (filters->time)
        buffer_printf(&text, "%s--time %s", text.size ? " " : "", filters->time);
    return arena_copy(arena, buffer_span(&text));
}

/* By function. NULL if there are no globs; otherwise the caller frees it. */
static bool *functions_named(const struct profile *profile, struct string_list globs)
{
    bool *named = globs.count ? memory_zeroed(profile->functions.count, sizeof *named) : NULL;
    for (uint32_t id = 1; named && id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.at[id];
        AUTO(arena) arena = {0};
        struct pattern_names names =
            pattern_names_of(&arena, function->name, profile->files.at[function->file].path);
        ARRAY_EACH (glob, globs)
            named[id] = named[id] || pattern_matches_names(&names, *glob);
    }
    return named;
}

static bool names_any(const struct study *study, const char *glob)
{
    ARRAY_EACH (profile, study->profiles)
        ARRAY_EACH (function, (*profile)->functions)
            if (pattern_matches_name(function->name, (*profile)->files.at[function->file].path,
                                     glob))
                return true;
    return false;
}

static bool all_match(const struct study *study, const char *option, struct string_list globs,
                      struct diag *diag)
{
    ARRAY_EACH (glob, globs)
        if (!names_any(study, *glob))
            return diag_error(diag, NULL, 0,
                              "--%s '%s' matches no function; 'linelight top --limit 0' lists them",
                              option, *glob);
    return true;
}

/* A sample without a chain is a stack of one frame, and says nothing of what it lay under. */
static bool knows_callers(const struct profile *profile)
{
    return profile->frames.count > profile->stacks.count || profile->arc_costs.rows ||
           profile_has(profile, TRAIT_EVERY_CALL);
}

/* What the profile lacks to answer, for the sentence "... needs to know "; or NULL. */
static const char *lack_of(const struct filters *filters, const struct profile *profile,
                           struct arena *arena)
{
    const char *tool = profile->producer->name;
    if (filters->time && !profile->time_step)
        return arena_printf(
            arena, "when each cost arose, and the %s profile has no times; " THREADS_ADVICE, tool);
    if (filters->threads.count && !threads_are_known(profile))
        return arena_printf(
            arena, "the thread of each cost, and the %s profile has no threads; " THREADS_ADVICE,
            tool);
    if (filters->threads.count && profile->arcs.count)
        return arena_printf(arena,
                            "the thread of each call, and %s's calls were added up; give that "
                            "thread's own file alone",
                            tool);
    if ((filters->focus.count || filters->ignore.count) && !knows_callers(profile))
        return arena_printf(arena,
                            "who called whom, which %s did not record; use callgrind, or 'perf "
                            "record --call-graph dwarf'",
                            tool);
    return NULL;
}

static struct profile *kept(const struct filters *filters, const struct profile *profile,
                            bool *estimated)
{
    AUTO_FREE bool *focus = functions_named(profile, filters->focus);
    AUTO_FREE bool *ignore = functions_named(profile, filters->ignore);
    struct time_window window =
        filters->time ? filter_window_in(profile, filters->window) : filters->window;
    AUTO_FREE bool *labels = filters_labelling(filters).wanted
                                 ? filter_label_sets(profile, filters->threads, window)
                                 : NULL;
    return filter_keep(profile, (struct keep){focus, ignore, labels}, estimated);
}

static struct profile *with_frames_hidden(const struct filters *filters,
                                          const struct profile *profile, bool *estimated)
{
    AUTO_FREE bool *named = functions_named(profile, filters->hide);
    AUTO(library_code) hidden =
        filters->own ? library_code_of(profile)
                     : (struct library_code){memory_zeroed(profile->functions.count, sizeof(bool)),
                                             memory_zeroed(profile->locations.count, sizeof(bool))};
    for (uint32_t id = 0; named && id < profile->functions.count; id++)
        hidden.functions[id] |= named[id];
    for (uint32_t id = 0; named && id < profile->locations.count; id++)
        hidden.locations[id] |= named[profile->locations.at[id].function];
    return filter_hide(profile, hidden.functions, hidden.locations, estimated);
}

static const char *share_of(struct arena *arena, int64_t part, int64_t whole)
{
    return number_percent(arena, whole ? (double)part / (double)whole : 0);
}

/* Tables for scripts have no place for the sentence, so it is a warning too. */
static void note_rounded_window(struct filtering *filtering, const struct profile *profile)
{
    const struct filters *filters = filtering->filters;
    struct time_window taken = filter_window_in(profile, filters->window);
    if (taken.from == filters->window.from && taken.to == filters->window.to)
        return;
    AUTO(arena) arena = {0};
    const char *window = filter_window_text(&arena, taken);
    buffer_printf(&filtering->effects, " (taken as %s)", window);
    diag_warning(filtering->diag, NULL, 0,
                 "this run was saved with its times in steps of %s, so --time %s is taken as %s",
                 number_text(&arena, (struct decimal){(int64_t)profile->time_step, 0}, "ns", false),
                 filters->time, window);
}

/* "perf's cpu-clock: 61.8% left out, 2.0% unattributed" */
static void note_effect(struct filtering *filtering, const struct profile *before,
                        const struct profile *after, bool estimated)
{
    AUTO(arena) arena = {0};
    const struct event *whole = before->events.at, *left = after->events.at;
    struct buffer *effects = &filtering->effects;
    buffer_printf(effects, "%s%s's %s", effects->size ? "; " : "", before->producer->name,
                  whole->name);
    if (leaves_cost_out(filtering->filters))
        buffer_printf(effects, ", %s left out",
                      share_of(&arena, whole->total - left->total, whole->total));
    if (hides_frames(filtering->filters))
        buffer_printf(effects, ", %s unattributed",
                      share_of(&arena, costs_read(&after->self, UNKNOWN)[0], left->total));
    buffer_add_string(effects, estimated ? " (estimated from calls)" : "");
    if (filtering->filters->time)
        note_rounded_window(filtering, before);
    filtering->keeps_cost |= left->magnitude > 0 || !whole->magnitude;
}

static struct profile *filter_one(void *context, const struct profile *profile)
{
    struct filtering *filtering = context;
    const struct filters *filters = filtering->filters;
    bool shown = study_profile(filtering->study, profile->producer) == profile;
    const char *lack = lack_of(filters, profile, &filtering->study->arena);
    if (lack) {
        if (!filtering->lack || profile->stacks.count)
            filtering->lack = lack;
        if (shown)
            buffer_printf(&filtering->unfit, "%s%s", filtering->unfit.size ? ", " : "",
                          profile->producer->name);
        return NULL;
    }
    bool estimated = false, shared_out = false;
    struct profile *part = leaves_cost_out(filters) ? kept(filters, profile, &estimated) : NULL;
    struct profile *result = part;
    if (hides_frames(filters) && (part || !leaves_cost_out(filters))) {
        result = with_frames_hidden(filters, part ? part : profile, &shared_out);
        profile_free(part);
    }
    if (!result) {
        filtering->overflowed = profile->producer->name;
        return NULL;
    }
    build_fact(result, 0, SPAN(FACT_FILTER), span_of(filtering->options));
    if (shown && profile->events.count)
        note_effect(filtering, profile, result, estimated || shared_out);
    return result;
}

/* An export keeps the options, so that it cannot pass for a whole run. */
static void recall_filters(struct study *study)
{
    ARRAY_EACH (profile, study->profiles)
        if (profile_fact(*profile, FACT_FILTER) && !study->filtered)
            study->filtered = arena_printf(&study->arena, "%s, when it was saved",
                                           profile_fact(*profile, FACT_FILTER));
}

bool filters_apply(const struct filters *filters, struct study *study, bool must_match,
                   struct diag *diag)
{
    recall_filters(study);
    const char *unmatched = library_declare(study, filters->library);
    if (unmatched && must_match)
        diag_warning(diag, NULL, 0, "--library '%s' matches no file or function", unmatched);
    if (!filters_are_on(filters) || !study->profiles.count)
        return true;
    if (must_match && !(all_match(study, "focus", filters->focus, diag) &&
                        all_match(study, "ignore", filters->ignore, diag) &&
                        all_match(study, "hide", filters->hide, diag) &&
                        filter_threads_exist(study, filters->threads, diag)))
        return false;
    struct filtering filtering = {filters, study, .diag = diag,
                                  .options = as_typed(filters, &study->arena)};
    study_replace(study, filter_one, &filtering);
    AUTO(buffer) effects = filtering.effects;
    AUTO(buffer) unfit = filtering.unfit;
    if (filtering.overflowed)
        return diag_error(diag, NULL, 0, "in %s's filtered profile, " OVERFLOW_CAUSE,
                          filtering.overflowed);
    if (!study->profiles.count)
        return diag_error(diag, NULL, 0, "%s needs to know %s", filtering.options, filtering.lack);
    if (unfit.size) {
        buffer_printf(&effects, "; without %s, which cannot tell", buffer_string(&unfit));
        study->left_out =
            arena_printf(&study->arena, "%s leaves out the events of %s, as it needs to know %s",
                         filtering.options, buffer_string(&unfit), filtering.lack);
    }
    if (!filtering.keeps_cost && leaves_cost_out(filters))
        diag_warning(diag, NULL, 0, "%s leaves no cost%s", filtering.options,
                     filters->time ? "; times are in seconds from the first sample" : "");
    study->filtered = arena_printf(&study->arena, "%s%s%s", filtering.options,
                                   effects.size ? ": " : "", buffer_string(&effects));
    return true;
}
