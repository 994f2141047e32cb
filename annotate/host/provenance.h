/* provenance.h: when and where a run is saved. Nothing here names a user or a host. */
#pragma once

#include "parsers/model/study.h"

#include <time.h>

struct moment {
    time_t seconds;
    bool fixed; /* It comes from SOURCE_DATE_EPOCH, so no other time may reach the output. */
};

/* False, with a message, if SOURCE_DATE_EPOCH is set but is not a time. */
bool provenance_now(struct moment *moment, struct diag *diag);

/* Fills in what the study's provenance lacks: from its profiles' facts where they tell, and else
 * from this machine and the git work tree around the current folder. Forgets the folders of the
 * inputs, and their times too if the moment is fixed. */
void provenance_complete(struct study *study, struct moment moment);

/* The commit that the git work tree around the current folder is at, in the arena; or NULL. */
const char *provenance_commit(struct arena *arena);

/* The first line that a command prints, in the arena. NULL if it cannot be run or fails. */
const char *provenance_first_line(const char *const *arguments, struct arena *arena);
