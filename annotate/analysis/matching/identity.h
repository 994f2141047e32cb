/* identity.h: what tells one function from another, between tools and between builds.
 *
 * Tools differ in how much of a name they print, and builds in their suffixes, so functions are
 * matched by stem, and then by whatever else both sides know. */
#pragma once

#include "parsers/base/buffer.h"
#include "parsers/model/profile.h"

enum {
    IDENTITY_LONGEST_HEADING = 16, /* In lines, from a declaration to its first instruction. */
    IDENTITY_ROUNDS = 5,
};

struct identity {
    const char *raw_name;
    const char *name;       /* Readable. */
    const char *plain_name; /* And without a clone's suffix, such as ".isra.0". */
    const char *object_path;
    uint32_t file, object; /* The caller translates these to numbers that both sides share. */
    uint32_t line, twin;
    enum function_start start;
    bool is_clone, only_inlined;
};

enum use {
    USE_INLINED = 1,
    USE_REAL = 2,
    USE_CALLED = 4,
};

/* The uses of each function. It has none if resolving addresses left its record behind. The caller
 * frees the array. */
uint8_t *identity_uses(const struct profile *profile);

/* Leaves `only_inlined` false. The names belong to the profile or live in the arena. */
struct identity identity_of(struct arena *arena, const struct profile *profile, uint32_t function);

/* Tells overloads apart, even where perf names them without their parameters. */
uint32_t identity_signature(const struct identity *identity);
bool identity_has_parameters(const struct identity *identity);

/* Between tools, for two of one stem whose files agree: higher is more alike, and 0 means that they
 * are two functions. */
uint64_t identity_likeness(const struct identity *known, const struct identity *other);
/* Adds what another tool knows of the same function. */
void identity_learn(struct identity *known, const struct identity *other);

/* Between builds, where lines move: what a function must keep in each round of a pairing. Replaces
 * what the buffer held. */
struct span identity_key(const struct identity *identity, unsigned round, struct buffer *key);
