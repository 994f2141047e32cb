#include "annotate/load/sides.h"

#include "annotate/host/files.h"
#include "annotate/load/program_files.h"
#include "annotate/source/finder/sources.h"
#include "annotate/source/finder/staleness.h"
#include "annotate/symbols/resolve/level.h"

static bool was_rebuilt(const struct profile *profile, const struct object *object)
{
    struct stat status;
    return !profile->saved && stat(object->path, &status) == 0 &&
           profile_predates(profile, file_modified_at(&status));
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

static void list_touched(struct sides *sides)
{
    int64_t old_run = earliest_recording(&sides->studies[SIDE_OLD]);
    ARRAY_EACH (profile, sides->studies[SIDE_NEW].profiles)
        ARRAY_EACH (file, (*profile)->files)
            if (old_run && !(*profile)->saved && file->modified_at &&
                staleness_since(file, old_run))
                ARRAY_PUSH(sides->touched, file->path);
}

/* Old sources are mostly checked out or copied after the run, and so may the new ones be that the
 * user names. Their dates say nothing, and the comparison tests them against the profile instead.
 */
bool sides_load(const struct load loads[SIDES], struct sides *sides, struct diag *diag)
{
    *sides = (struct sides){0};
    struct load before = loads[SIDE_OLD], after = loads[SIDE_NEW];
    before.filters = (struct filters){0}; /* They come last, once lines and sources are settled. */
    before.roots.dates = DATES_IGNORED;
    after.roots.dates = DATES_COUNT_UNLESS_NAMED;
    ARRAY_EACH (folder, before.roots.folders)
        if (!file_is_folder(*folder))
            return diag_error(diag, *folder, 0, "--old-source-dir needs a folder");
    struct study *old = &sides->studies[SIDE_OLD];
    if ((before.inputs.count && !load_study(&before, old, diag)) ||
        (!before.binaries.count && !distrust_rebuilt(old, diag)) ||
        !sources_find(old, &before.roots, diag))
        return false;
    if (before.roots.folders.count)
        program_files_add(&before, old, diag);
    after.wants_own_files = old->own_files.count > 0;
    if (!filters_apply(&loads[SIDE_OLD].filters, old, false, diag) ||
        !load_study(&after, &sides->studies[SIDE_NEW], diag))
        return false;
    level_inline_chains(old, &sides->studies[SIDE_NEW]);
    list_touched(sides);
    return true;
}

static void forget_edited(struct profile *profile, struct diag *diag)
{
    AUTO_FREE int64_t *built = memory_zeroed(profile->objects.count, sizeof *built);
    struct stat status;
    for (uint32_t id = 0; id < profile->objects.count; id++)
        built[id] =
            stat(profile->objects.at[id].path, &status) ? INT64_MAX : file_modified_at(&status);
    ARRAY_EACH (location, profile->locations) {
        struct source_file *file = &profile->files.at[location->file];
        if (file->state != SOURCE_FOUND ||
            file->modified_at <= built[profile->functions.at[location->function].object])
            continue;
        diag_warning(diag, file->found_as, 0,
                     "it was written after the old program was built, so its lines are not "
                     "compared; give that program's sources with --old-source-dir");
        *file = (struct source_file){.path = file->path,
                                     .state = SOURCE_MISSING,
                                     .found_as = "",
                                     .problem = "edited after the program was built"};
    }
}

static void forget_edited_own_files(struct study *study)
{
    int64_t built = 0;
    struct stat status;
    ARRAY_EACH (profile, study->profiles)
        ARRAY_EACH (object, (*profile)->objects)
            if (stat(object->path, &status) == 0)
                built = MAX(built, file_modified_at(&status));
    uint32_t kept = 0;
    ARRAY_EACH (file, study->own_files)
        if (file->modified_at <= built)
            study->own_files.at[kept++] = *file;
    study->own_files.count = kept;
}

void sides_forget_edited(struct study *study, struct diag *diag)
{
    forget_edited_own_files(study);
    ARRAY_EACH (run, study->runs)
        ARRAY_EACH (profile, run->profiles)
            forget_edited(*profile, diag);
}

void sides_free(struct sides *sides)
{
    study_free(&sides->studies[SIDE_OLD]);
    study_free(&sides->studies[SIDE_NEW]);
    free(sides->touched.at);
}
