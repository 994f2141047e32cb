/* pairing.h: pairs the members of two sides, such as two tools' files or two builds' functions.
 *
 * It goes in rounds, from the surest evidence to the weakest. In each, the members that are still
 * single offer keys or paths, and those pair that alone on their sides have something in common.
 * A doubtful match is no match. Time and memory follow the size of what is offered. */
#pragma once

#include "parsers/base/suffixes.h"

/* Who offered one key or suffix. */
struct holders {
    uint32_t member[2]; /* By side, or NO_ID. */
    bool several;
};

struct pairing {
    struct id_list partners[2]; /* By side and member: one of the other side, or NO_ID. */

    /* Of the round in hand, which has either keys or paths. */
    struct strings keys;
    struct suffixes suffixes;
    ARRAY(struct holders) holders;
};

/* Members are numbered from 0 on each side. The caller frees the result with pairing_free. */
struct pairing pairing_new(uint32_t first_count, uint32_t second_count);
void pairing_free(struct pairing *pairing);

static inline bool pairing_is_single(const struct pairing *pairing, unsigned side, uint32_t member)
{
    return pairing->partners[side].at[member] == NO_ID;
}

/* Does nothing unless both are single. */
void pairing_join(struct pairing *pairing, const uint32_t pair[2]);

/* Both do nothing unless the member is single. Paths are normalised, and pair by the longest
 * suffix that they share with one of their kind. */
void pairing_offer_key(struct pairing *pairing, unsigned side, uint32_t member, struct span key);
void pairing_offer_path(struct pairing *pairing, unsigned side, uint32_t member, const char *path,
                        uint32_t kind);

typedef bool pairing_test(const void *context, const uint32_t pair[2]);

/* Ends a round in which each member offered one thing. `allows` may be NULL. */
void pairing_settle(struct pairing *pairing, pairing_test *allows, const void *context);

/* Ends a round in which members offered all that they contain, as keys. Two pair if they share at
 * least half of what the smaller one alone holds. */
void pairing_settle_by_content(struct pairing *pairing);
