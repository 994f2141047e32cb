/* unit.h: cmocka, and what the unit tests share. Tests run from the top of the source tree. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "parsers/base/diag.h"
#include "parsers/model/profile.h"

/* Detects the format of `text` and reads it in full detail. NULL if it is refused. */
struct profile *read_text(const char *text, struct diag *diag);

/* Each fails the test if the profile has no such event. */
int64_t total_of(const struct profile *profile, const char *event);
/* Summed over the real functions of that name. */
int64_t function_self(const struct profile *profile, const char *event, const char *name);
int64_t line_self(const struct profile *profile, const char *event, const char *path,
                  uint32_t line);

/* Whether any message holds the text. */
bool was_reported(const struct diag *diag, const char *text);

void assert_span_is(struct span actual, const char *expected);
