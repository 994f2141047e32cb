/* sizes.h: what a study's runs at several sizes must be, for growth to be told from them. */
#pragma once

#include "parsers/model/study.h"

/* For sizes that the user gave to existing inputs. False, with a message, if no tool has enough of
 * them; a warning if they seem to be in the wrong order. */
bool sizes_review(const struct study *study, struct diag *diag);
