#include "annotate/load/sides.h"

#include "annotate/host/files.h"
#include "annotate/source/finder/sources.h"

/* Old sources are mostly checked out or copied after the run, so their dates say nothing. The
 * comparison tests them against the profile instead. */
static bool find_old_sources(struct source_roots roots, struct study *study, struct diag *diag)
{
    ARRAY_EACH (folder, roots.folders)
        if (!file_is_folder(*folder))
            return diag_error(diag, *folder, 0, "--old-source-dir needs a folder");
    ARRAY_EACH (profile, study->profiles)
        (*profile)->recorded_at = 0;
    return sources_find(study, &roots, diag);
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
    struct profile *perf = study_profile_with(study, TRAIT_NEEDS_LINES),
                   *gprof = study_profile_with(study, TRAIT_NEEDS_NAMES);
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

static void weigh_dates(struct source_roots named, struct sides *sides, int64_t old_run)
{
    named.current_folder = false;
    ARRAY_EACH (profile, sides->studies[SIDE_NEW].profiles) {
        if ((*profile)->saved)
            continue;
        if (old_run)
            list_touched(sides, *profile, named, old_run);
        if (named.folders.count || named.path_maps.count)
            trust_named(*profile, &named);
    }
}

bool sides_load(const struct load loads[SIDES], struct sides *sides, struct diag *diag)
{
    *sides = (struct sides){0};
    const struct load *before = &loads[SIDE_OLD];
    if (before->inputs.count && !load_study(before, &sides->studies[SIDE_OLD], diag))
        return false;
    if (!before->binaries.count && !distrust_rebuilt(&sides->studies[SIDE_OLD], diag))
        return false;
    int64_t old_run = earliest_recording(&sides->studies[SIDE_OLD]);
    if (!find_old_sources(before->roots, &sides->studies[SIDE_OLD], diag) ||
        !load_study(&loads[SIDE_NEW], &sides->studies[SIDE_NEW], diag))
        return false;
    weigh_dates(loads[SIDE_NEW].roots, sides, old_run);
    return true;
}

void sides_free(struct sides *sides)
{
    study_free(&sides->studies[SIDE_OLD]);
    study_free(&sides->studies[SIDE_NEW]);
    free(sides->touched.at);
}
