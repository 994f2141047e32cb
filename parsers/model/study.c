#include "parsers/model/study.h"

#include "parsers/model/merge.h"

#include <math.h>

static struct profile **find_among(struct profiles profiles, const struct producer *producer)
{
    ARRAY_EACH (profile, profiles)
        if ((*profile)->producer == producer)
            return profile;
    return NULL;
}

struct profile *study_profile(const struct study *study, const struct producer *producer)
{
    struct profile **found = find_among(study->profiles, producer);
    return found ? *found : NULL;
}

struct profile *study_profile_with(const struct study *study, unsigned traits)
{
    ARRAY_EACH (profile, study->profiles)
        if (profile_has(*profile, traits))
            return *profile;
    return NULL;
}

struct candidate {
    struct profile *profile;
    double size, total;
    uint32_t repeat;
};

static double first_total(const struct profile *profile)
{
    if (profile->events.count)
        return decimal_to_double(
            (struct decimal){profile->events.at->total, profile->events.at->scale});
    return profile->counters.count ? decimal_to_double(profile->counters.at->value) : 0;
}

static int largest_size_first(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    if (a->size != b->size)
        return ORDER(b->size, a->size);
    return a->total != b->total ? ORDER(a->total, b->total) : ORDER(a->repeat, b->repeat);
}

ARRAY_TYPE(candidates, struct candidate);

/* For each size, the largest first: a run that really happened, and not a mean, so that its counts
 * are whole and add up. The caller frees `at`. */
static struct candidates typical_runs(const struct study *study, const struct producer *producer)
{
    struct candidates all = {0};
    ARRAY_EACH (run, study->runs) {
        struct profile **profile = find_among(run->profiles, producer);
        if (profile)
            ARRAY_PUSH(all, (struct candidate){*profile, decimal_to_double(run->key.size),
                                               first_total(*profile), run->key.repeat});
    }
    ARRAY_SORT(all, largest_size_first);
    uint32_t kept = 0;
    for (uint32_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && all.at[end].size == all.at[first].size)
            end++;
        all.at[kept++] = all.at[(first + end - 1) / 2];
    }
    all.count = kept;
    return all;
}

static struct profile *typical_profile(const struct study *study, const struct producer *producer)
{
    AUTO_FREE struct candidates typical = typical_runs(study, producer);
    return typical.at ? typical.at->profile : NULL;
}

static struct study_run *find_run(const struct study *study, struct run_key key)
{
    ARRAY_EACH (run, study->runs)
        if (run->key.repeat == key.repeat &&
            decimal_to_double(run->key.size) == decimal_to_double(key.size))
            return run;
    return NULL;
}

struct profile *study_profile_of_run(const struct study *study, struct run_key key,
                                     const struct producer *producer)
{
    const struct study_run *run = find_run(study, key);
    struct profile **found = run ? find_among(run->profiles, producer) : NULL;
    return found ? *found : NULL;
}

/* NULL if there are too many. */
static struct study_run *run_for(struct study *study, struct run_key key)
{
    struct study_run *known = find_run(study, key);
    if (known || study->runs.count == LIMIT_RUNS)
        return known;
    ARRAY_PUSH(study->runs, (struct study_run){.key = key});
    return &study->runs.at[study->runs.count - 1];
}

bool study_add_to_run(struct study *study, struct run_key key, struct profile *profile,
                      struct diag *diag)
{
    key.size = key.size.units ? key.size : study->door.size;
    if (study->door.admits && !study->door.admits(study->door.context, key, profile)) {
        profile_free(profile);
        return true;
    }
    const struct producer *producer = profile->producer;
    struct study_run *run = run_for(study, key);
    struct profile **sum = run ? find_among(run->profiles, producer) : NULL;
    if (run && !sum) {
        ARRAY_PUSH(run->profiles, profile);
    } else {
        bool ok = sum ? merge_profiles(*sum, profile, diag)
                      : diag_error(diag, profile->origin, 0,
                                   "there are more runs than the limit of %d", LIMIT_RUNS);
        profile_free(profile);
        if (!ok)
            return false;
    }
    struct profile **shown = find_among(study->profiles, producer);
    if (shown)
        *shown = typical_profile(study, producer);
    else
        ARRAY_PUSH(study->profiles, typical_profile(study, producer));
    return true;
}

static void replace_shown(struct study *study, const struct profile *old, struct profile *successor)
{
    uint32_t kept = 0;
    ARRAY_EACH (shown, study->profiles)
        if (*shown != old || successor)
            study->profiles.at[kept++] = *shown == old ? successor : *shown;
    study->profiles.count = kept;
}

void study_replace(struct study *study,
                   struct profile *(*replace)(void *context, const struct profile *profile),
                   void *context)
{
    ARRAY_EACH (run, study->runs) {
        uint32_t kept = 0;
        ARRAY_EACH (profile, run->profiles) {
            struct profile *successor = replace(context, *profile);
            replace_shown(study, *profile, successor);
            profile_free(*profile);
            if (successor)
                run->profiles.at[kept++] = successor;
        }
        run->profiles.count = kept;
    }
}

static bool events_agree(const struct profile *a, const struct profile *b)
{
    bool agree = a->events.count == b->events.count;
    for (uint32_t id = 0; agree && id < a->events.count; id++)
        agree = strcmp(a->events.at[id].name, b->events.at[id].name) == 0 &&
                a->events.at[id].scale == b->events.at[id].scale;
    return agree;
}

static int earliest_first(const void *left, const void *right)
{
    return ORDER(((const struct study_repeat *)left)->number,
                 ((const struct study_repeat *)right)->number);
}

struct study_repeats study_repeats(const struct study *study, const struct profile *shown)
{
    struct study_repeats repeats = {0};
    double size = NAN;
    ARRAY_EACH (run, study->runs)
        ARRAY_EACH (profile, run->profiles)
            size = *profile == shown ? decimal_to_double(run->key.size) : size;
    ARRAY_EACH (run, study->runs) {
        struct profile **profile = find_among(run->profiles, shown->producer);
        if (profile && decimal_to_double(run->key.size) == size && events_agree(*profile, shown))
            ARRAY_PUSH(repeats, (struct study_repeat){*profile, run->key.repeat});
    }
    if (!repeats.count)
        ARRAY_PUSH(repeats, (struct study_repeat){shown, 0});
    ARRAY_SORT(repeats, earliest_first);
    return repeats;
}

bool study_has_sizes(const struct study *study)
{
    ARRAY_EACH (run, study->runs)
        if (run->key.size.units)
            return true;
    return false;
}

struct study_sizes study_sizes(const struct study *study, const struct profile *shown)
{
    AUTO_FREE struct candidates typical = typical_runs(study, shown->producer);
    struct study_sizes sizes = {0};
    bool is_sound = true;
    for (uint32_t i = typical.count; i-- > 0;) {
        const struct profile *profile = i ? typical.at[i].profile : shown;
        if (typical.at[i].size <= 0)
            continue;
        is_sound &= events_agree(profile, shown) && !profile_partial(profile);
        ARRAY_PUSH(sizes, (struct study_size){typical.at[i].size, profile});
    }
    sizes.count = is_sound && sizes.count >= STUDY_FEWEST_SIZES ? sizes.count : 0;
    return sizes;
}

bool study_was_in_turn(const struct study *study, const struct study *other)
{
    const char *own = study->provenance.pairing, *theirs = other->provenance.pairing;
    return study != other && own && theirs && strcmp(own, theirs) == 0;
}

void study_add_own_file(struct study *study, struct span name, struct span text)
{
    const char *path = arena_copy(&study->arena, name);
    ARRAY_PUSH(study->own_files,
               (struct source_file){.path = path,
                                    .state = SOURCE_FOUND,
                                    .text = {arena_copy(&study->arena, text), text.size},
                                    .found_as = path,
                                    .problem = ""});
}

const char *study_version(const struct study *study, const struct producer *producer)
{
    ARRAY_EACH (version, study->provenance.versions)
        if (version->producer == producer)
            return version->text;
    return NULL;
}

void study_note_version(struct study *study, const struct producer *producer, const char *text)
{
    if (text && !study_version(study, producer))
        ARRAY_PUSH(study->provenance.versions,
                   (struct producer_version){producer, arena_copy(&study->arena, span_of(text))});
}

struct doubts study_doubts(const struct study *study, const struct producer *producer)
{
    struct doubts doubts = {0};
    for (uint32_t run = 0; run < MAX(study->runs.count, 1); run++) {
        struct profile **profile = find_among(
            study->runs.count ? study->runs.at[run].profiles : study->profiles, producer);
        for (uint32_t i = 0; profile && i < (*profile)->doubts.count; i++)
            doubts_add(&doubts, (*profile)->doubts.at[i]);
    }
    return doubts;
}

bool study_is_partial(const struct study *study)
{
    ARRAY_EACH (profile, study->profiles)
        if (profile_partial(*profile))
            return true;
    return false;
}

void study_free(struct study *study)
{
    ARRAY_EACH (run, study->runs) {
        ARRAY_EACH (profile, run->profiles)
            profile_free(*profile);
        free(run->profiles.at);
    }
    free(study->runs.at);
    free(study->profiles.at);
    free(study->timings.at);
    free(study->annotations.at);
    free(study->own_files.at);
    free(study->provenance.versions.at);
    arena_free(&study->arena);
    *study = (struct study){0};
}
