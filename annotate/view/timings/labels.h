/* labels.h: long labels, shortened so that they can still be told apart. */
#pragma once

#include "parsers/base/arena.h"
#include "parsers/base/array.h"

/* Prepares the list for label_shortened. */
void labels_sort(struct string_list *labels);

/* `label`, which is one of `all`, in about `width` columns. It keeps the words in which it differs
 * from the others, and as much of both ends as there is room for. The result lives in the arena. */
const char *label_shortened(struct arena *arena, struct string_list all, const char *label,
                            size_t width);
