/* headline.h: the verdict on a whole diff, with the evidence for it and what speaks against it. */
#pragma once

#include "annotate/view/diff/words.h"

void headline_add(struct value *to, const struct run_diff *diff, const struct wording *wording);
