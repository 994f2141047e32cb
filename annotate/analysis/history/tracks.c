#include "annotate/analysis/history/tracks.h"

#include "parsers/base/path.h"

#include <math.h>

static const double LEAST_HOT_SHARE = 0.01;

/* The arrays are by the comparison's functions. */
struct step {
    struct history_functions *functions;
    uint32_t run;
    const struct comparison *comparison;
    const struct change *changes;
    uint32_t *tracks;
    struct arena arena;
};

struct history_functions history_functions_new(const struct history *history, uint32_t runs)
{
    struct history_functions functions = {.history = history};
    functions.runs = arena_alloc(&functions.arena, runs, sizeof *functions.runs);
    return functions;
}

void history_functions_free(struct history_functions *functions)
{
    free(functions->tracks.at);
    free(functions->named_tracks.at);
    free(functions->last_tracks.at);
    strings_free(&functions->names);
    arena_free(&functions->arena);
}

static void inherit_tracks(struct step *step)
{
    struct history_functions *functions = step->functions;
    const uint32_t *ids = step->comparison->ids[SIDE_OLD].function;
    uint32_t count = comparison_profile(step->comparison, SIDE_OLD)->functions.count;
    for (uint32_t id = 0; id < step->comparison->functions.count; id++)
        step->tracks[id] = NO_ID;
    for (uint32_t id = 0; id < MIN(count, functions->last_tracks.count); id++) {
        uint32_t track = functions->last_tracks.at[id];
        if (ids[id] == NO_ID || track == NO_ID)
            continue;
        step->tracks[ids[id]] = track;
        functions->tracks.at[track].claimed_by = step->run;
    }
}

/* A function that the run before lacked may have been in an earlier one, and is known by name. */
static void name_track(struct step *step, uint32_t id)
{
    struct history_functions *functions = step->functions;
    const struct compared_function *function = &step->comparison->functions.at[id];
    const char *file = path_basename(comparison_path(&step->comparison->files.at[function->file]));
    const char *key = arena_printf(&step->arena, "%s/%s", file, function->name);
    uint32_t name = strings_id(&functions->names, span_of(key));
    if (name == functions->named_tracks.count || !functions->named_tracks.at)
        ARRAY_PUSH(functions->named_tracks, NO_ID);
    uint32_t known = functions->named_tracks.at[name];
    if (step->tracks[id] == NO_ID && known != NO_ID &&
        functions->tracks.at[known].claimed_by != step->run)
        step->tracks[id] = known;
    if (step->tracks[id] == NO_ID) {
        step->tracks[id] = functions->tracks.count;
        ARRAY_PUSH(functions->tracks, (struct track){0});
    }
    functions->named_tracks.at[name] = step->tracks[id];

    struct track *track = &functions->tracks.at[step->tracks[id]];
    track->claimed_by = step->run;
    const struct function *latest =
        function->function[function->function[SIDE_NEW] ? SIDE_NEW : SIDE_OLD];
    const char *shown = functions->history->raw_names ? latest->name : function->name;
    if (!track->name || strcmp(track->name, shown) != 0) {
        track->former_name = track->name;
        track->name = arena_copy(&functions->arena, span_of(shown));
    }
    if (!track->file || strcmp(track->file, file) != 0)
        track->file = arena_copy(&functions->arena, span_of(file));
    int64_t total = step->comparison->metric->total.cost[SIDE_NEW];
    if (total > 0)
        track->peak = fmax(track->peak, (double)step->changes[id].cost[SIDE_NEW] / (double)total);
}

static int costliest_first(const void *a, const void *b)
{
    const struct track_change *left = a, *right = b;
    int order = ORDER(MAX(right->change.cost[SIDE_OLD], right->change.cost[SIDE_NEW]),
                      MAX(left->change.cost[SIDE_OLD], left->change.cost[SIDE_NEW]));
    return order ? order : ORDER(left->track, right->track);
}

static int most_moved_first(const void *a, const void *b)
{
    const struct change *left = &((const struct track_change *)a)->change;
    const struct change *right = &((const struct track_change *)b)->change;
    int order = ORDER(diff_is_real(right), diff_is_real(left));
    if (!order)
        order = ORDER(decimal_magnitude(diff_delta(right)), decimal_magnitude(diff_delta(left)));
    return order ? order : costliest_first(a, b);
}

static void keep_changes(struct step *step)
{
    AUTO_FREE ARRAY(struct track_change) all = {0};
    for (uint32_t id = 0; id < step->comparison->functions.count; id++) {
        if (!costs_any(step->changes[id].cost, SIDES))
            continue;
        name_track(step, id);
        ARRAY_PUSH(all, (struct track_change){step->tracks[id], step->changes[id]});
    }
    ARRAY_SORT(all, costliest_first);
    struct run_functions *kept = &step->functions->runs[step->run];
    *kept = (struct run_functions){.scale = step->comparison->metric->scale,
                                   .followed = true,
                                   .cut_short = all.count > HISTORY_KEPT_FUNCTIONS};
    all.count = MIN(all.count, (uint32_t)HISTORY_KEPT_FUNCTIONS);
    ARRAY_SORT(all, most_moved_first);
    kept->at = arena_alloc(&step->functions->arena, all.count, sizeof *kept->at);
    ARRAY_EACH (each, all)
        kept->at[kept->count++] = *each;
}

void history_functions_add(struct history_functions *functions, uint32_t run,
                           const struct run_diff *diff)
{
    const struct comparison *comparison = diff->comparison;
    /* The ratios of functions are no shares of the whole, and explain none of its jumps. */
    if (!comparison || metric_is_quotient(comparison->metric))
        return;
    struct step step = {.functions = functions, .run = run, .comparison = comparison};
    uint32_t count = comparison->functions.count;
    step.tracks = arena_alloc(&step.arena, count, sizeof *step.tracks);
    step.changes = diff->chosen.at[0].changes.functions;
    inherit_tracks(&step);
    keep_changes(&step);

    const uint32_t *ids = comparison->ids[SIDE_NEW].function;
    functions->last_tracks.count = 0;
    for (uint32_t id = 0; id < comparison_profile(comparison, SIDE_NEW)->functions.count; id++)
        ARRAY_PUSH(functions->last_tracks, ids[id] == NO_ID ? NO_ID : step.tracks[ids[id]]);
    arena_free(&step.arena);
}

static struct trend_point point_of(const struct history_functions *functions, uint32_t track,
                                   uint32_t run)
{
    const struct run_functions *kept = &functions->runs[run];
    const struct trend_point *total = &history_rank(functions->history)->points[run];
    struct trend_point point = {.counted = kept->followed && !kept->cut_short,
                                .has_samples = total->has_samples,
                                .before = total->before,
                                .change_scale = kept->scale};
    ARRAY_EACH (each, *kept)
        if (each->track == track) {
            point.counted = true;
            point.change = each->change;
        }
    point.cost = (struct decimal){point.change.cost[SIDE_NEW], kept->scale};
    point.samples = point.change.samples[SIDE_NEW];
    point.jump = history_is_jump(functions->history, &point.change, total->change.cost[SIDE_OLD]);
    return point;
}

struct contender {
    double peak;
    uint32_t track;
};

static int hottest_first(const void *a, const void *b)
{
    const struct contender *left = a, *right = b;
    int order = ORDER(right->peak, left->peak);
    return order ? order : ORDER(left->track, right->track);
}

struct trends history_hot_functions(struct history_functions *functions, uint32_t limit)
{
    AUTO_FREE ARRAY(struct contender) hot = {0};
    for (uint32_t id = 0; id < functions->tracks.count; id++)
        if (functions->tracks.at[id].peak >= LEAST_HOT_SHARE)
            ARRAY_PUSH(hot, (struct contender){functions->tracks.at[id].peak, id});
    ARRAY_SORT(hot, hottest_first);
    hot.count = limit ? MIN(hot.count, limit) : hot.count;

    struct trends trends = {0};
    uint32_t runs = functions->history->runs.count;
    ARRAY_EACH (each, hot) {
        const struct track *track = &functions->tracks.at[each->track];
        struct trend trend = *history_rank(functions->history);
        trend.name = track->name;
        trend.file = track->file;
        trend.former_name = track->former_name;
        trend.points = arena_alloc(&functions->arena, runs, sizeof *trend.points);
        for (uint32_t run = 0; run < runs; run++)
            trend.points[run] = point_of(functions, each->track, run);
        ARRAY_PUSH(trends, trend);
    }
    return trends;
}
