/* library_code.h: which frames of a profile are not the user's, by ownership.h and by name. */
#pragma once

#include "parsers/model/study.h"

/* Marks the files and functions that --library names, in every run, Go's library, and files that
 * are known only by the end of a path which is not among the user's. Returns a glob that names
 * nothing, or NULL. */
const char *library_declare(struct study *study, struct string_list globs);

/* As filter_hide takes them. */
struct library_code {
    bool *functions, *locations;
};

/* Ask once sources were sought. Release the result with library_code_free. */
struct library_code library_code_of(const struct profile *profile);
void library_code_free(struct library_code *code);
