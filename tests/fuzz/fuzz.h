/* fuzz.h: what the libFuzzer targets share. A rule that does not hold ends in abort(). */
#pragma once

#include "parsers/model/study.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

static inline struct span fuzz_bytes(const uint8_t *data, size_t size)
{
    return (struct span){(const char *)data, size};
}

/* Reads the bytes in that format, or by content if it is NULL, and checks what comes of them. */
int fuzz_format(struct span bytes, const char *format_name);

/* Tallies and ranks the study: every view must add up, and no inclusive cost exceed the total. */
void fuzz_study(const struct study *study);
