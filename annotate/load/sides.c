#include "annotate/load/sides.h"

#include "annotate/cli/arguments.h"
#include "annotate/cli/options.h"
#include "annotate/host/files.h"
#include "annotate/source/finder/sources.h"

static bool names_standard_input(const struct string_list *inputs)
{
    ARRAY_EACH (input, *inputs)
        if (strcmp(*input, "-") == 0)
            return true;
    return false;
}

/* Old sources are mostly checked out or copied after the run, so their dates say nothing. The
 * comparison tests them against the profile instead. */
static bool find_old_sources(struct invocation *invocation, struct study *study)
{
    struct source_roots roots = {.folders = argument_values(invocation, &option_old_source_dir)};
    ARRAY_EACH (folder, roots.folders)
        if (!file_is_folder(*folder))
            return diag_error(invocation->diag, *folder, 0, "--old-source-dir needs a folder");
    ARRAY_EACH (profile, study->profiles)
        (*profile)->recorded_at = 0;
    return sources_find(study, &roots, invocation->diag);
}

static bool was_rebuilt(const struct profile *profile, const struct object *object)
{
    struct stat status;
    return !profile->saved && profile->recorded_at && stat(object->path, &status) == 0 &&
           file_modified_at(&status) > profile->recorded_at;
}

/* Without a build id, a program that was rebuilt in place can pass for the old one, and then gives
 * the old samples the new lines. */
static void forget_lines_of_rebuilt(struct profile *profile)
{
    bool *rebuilt = memory_zeroed(profile->objects.count, sizeof *rebuilt);
    for (uint32_t id = 1; id < profile->objects.count; id++)
        rebuilt[id] =
            !*profile->objects.at[id].build_id && was_rebuilt(profile, &profile->objects.at[id]);
    for (uint32_t id = 0; id < profile->locations.count; id++) {
        const struct location *real = profile_outermost(profile, id);
        if (real->address_kind == ADDRESS_LINKED &&
            rebuilt[profile->functions.at[real->function].object])
            profile->locations.at[id].line = 0;
    }
    free(rebuilt);
}

/* A gmon.out has only addresses, so with another build even its functions are wrong. */
static bool distrust_rebuilt(struct study *study, struct diag *diag)
{
    struct profile *perf = study_profile(study, TOOL_PERF),
                   *gprof = study_profile(study, TOOL_GPROF);
    if (perf)
        forget_lines_of_rebuilt(perf);
    for (uint32_t id = 1; gprof && id < gprof->objects.count; id++)
        if (was_rebuilt(gprof, &gprof->objects.at[id]))
            return diag_error(
                diag, gprof->origin, 0,
                "%s was built after this run; give the program that ran with --old-binary",
                gprof->objects.at[id].path);
    return true;
}

static int64_t earliest_recording(const struct study *study)
{
    int64_t earliest = 0;
    ARRAY_EACH (profile, study->profiles)
        if ((*profile)->recorded_at && (!earliest || (*profile)->recorded_at < earliest))
            earliest = (*profile)->recorded_at;
    return earliest;
}

/* What the finder would say of the profile's files if it had been recorded at another time (0 for
 * no known one). The caller frees the result, whose text belongs to the profile. */
static struct source_file *find_again(struct profile *profile, const struct source_roots *roots,
                                      int64_t recorded_at)
{
    struct source_file *kept = profile->files.at;
    struct source_file *again = memory_zeroed(profile->files.count, sizeof *again);
    for (uint32_t id = 0; id < profile->files.count; id++)
        again[id] = (struct source_file){.path = kept[id].path, .found_as = "", .problem = ""};
    int64_t true_date = profile->recorded_at;
    struct study alone = {.profiles = {.at = &profile, .count = 1}};
    struct diag unheard = {0};
    profile->files.at = again;
    profile->recorded_at = recorded_at;
    sources_find(&alone, roots, &unheard);
    profile->files.at = kept;
    profile->recorded_at = true_date;
    diag_free(&unheard);
    return again;
}

static bool is_doubted(const struct source_file *file)
{
    return file->state == SOURCE_FOUND && span_of(file->problem).size;
}

static void list_touched(struct sides *sides, struct profile *profile, struct source_roots roots,
                         int64_t old_run)
{
    roots.current_folder = true;
    struct source_file *again = find_again(profile, &roots, old_run);
    for (uint32_t id = 0; id < profile->files.count; id++)
        if (is_doubted(&again[id]))
            ARRAY_PUSH(sides->touched, again[id].path);
    free(again);
}

/* New sources that the user names may be a fresh checkout too. The finder has warned of their
 * dates, and the comparison tests them against the profile. */
static void trust_named(struct profile *profile, const struct source_roots *named)
{
    struct source_file *again = find_again(profile, named, 0);
    for (uint32_t id = 0; id < profile->files.count; id++) {
        struct source_file *file = &profile->files.at[id];
        if (is_doubted(file) && again[id].state == SOURCE_FOUND &&
            span_equal(file->text, again[id].text))
            file->problem = again[id].problem;
    }
    free(again);
}

static void weigh_dates(struct invocation *invocation, struct sides *sides, int64_t old_run)
{
    struct source_roots named = {.folders = argument_values(invocation, &option_source_dir),
                                 .path_maps = argument_values(invocation, &option_map_path)};
    ARRAY_EACH (profile, sides->studies[SIDE_NEW].profiles) {
        if ((*profile)->saved)
            continue;
        if (old_run)
            list_touched(sides, *profile, named, old_run);
        if (named.folders.count || named.path_maps.count)
            trust_named(*profile, &named);
    }
}

bool sides_load(struct invocation *invocation, const struct string_list inputs[SIDES],
                struct sides *sides)
{
    *sides = (struct sides){0};
    if (names_standard_input(&inputs[SIDE_OLD]) && names_standard_input(&inputs[SIDE_NEW]))
        return arguments_refuse(invocation, "only one side can come from standard input");
    struct load before = {.inputs = inputs[SIDE_OLD], .detail = DETAIL_LINES, .old_side = true};
    struct load after = {.inputs = inputs[SIDE_NEW], .detail = DETAIL_LINES, .wants_sources = true};
    if (before.inputs.count && !load_study(invocation, &before, &sides->studies[SIDE_OLD]))
        return false;
    if (!argument_given(invocation, &option_old_binary) &&
        !distrust_rebuilt(&sides->studies[SIDE_OLD], invocation->diag))
        return false;
    int64_t old_run = earliest_recording(&sides->studies[SIDE_OLD]);
    if (!find_old_sources(invocation, &sides->studies[SIDE_OLD]) ||
        !load_study(invocation, &after, &sides->studies[SIDE_NEW]))
        return false;
    weigh_dates(invocation, sides, old_run);
    return true;
}

void sides_free(struct sides *sides)
{
    study_free(&sides->studies[SIDE_OLD]);
    study_free(&sides->studies[SIDE_NEW]);
    free(sides->touched.at);
}
