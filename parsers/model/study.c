#include "parsers/model/study.h"

#include "parsers/model/merge.h"

struct profile *study_profile(const struct study *study, enum tool tool)
{
    ARRAY_EACH (profile, study->profiles)
        if ((*profile)->tool == tool)
            return *profile;
    return NULL;
}

bool study_add(struct study *study, struct profile *profile, struct diag *diag)
{
    struct profile *sum = study_profile(study, profile->tool);
    if (!sum) {
        ARRAY_PUSH(study->profiles, profile);
        return true;
    }
    bool ok = merge_profiles(sum, profile, diag);
    profile_free(profile);
    return ok;
}

bool study_is_partial(const struct study *study)
{
    ARRAY_EACH (profile, study->profiles)
        if ((*profile)->partial)
            return true;
    return false;
}

void study_free(struct study *study)
{
    ARRAY_EACH (profile, study->profiles)
        profile_free(*profile);
    free(study->profiles.at);
    free(study->timings.at);
    arena_free(&study->arena);
    *study = (struct study){0};
}
