/* namesakes.h: functions by stem, so that each is compared with few others however many overloads
 * there are. All zeroes is an empty set. */
#pragma once

#include "annotate/analysis/matching/identity.h"

enum {
    NAMESAKES_MOST = 256 /* Among more than so many, nothing is guessed. */
};

struct namesake_key {
    uint32_t stem, file, signature, line;
};

struct namesake_group {
    struct namesake_key key; /* With NO_ID for what its members need not share. */
    uint32_t newest, count;  /* In `links`. */
};

struct namesake_link {
    uint32_t member, next;
};

struct namesakes {
    ARRAY(struct namesake_key) members;
    ARRAY(struct namesake_group) groups;
    ARRAY(struct namesake_link) links;
    struct index index;
    struct id_list found;
};

/* Members are numbered from 0 in order of arrival. */
void namesakes_add(struct namesakes *namesakes, uint32_t stem, const struct identity *identity);

/* The members with the stem, newest first. Where they are too many, only those that share a file,
 * a signature or a line with the function, and some perhaps twice. Lasts until the next search. */
struct id_list namesakes_find(struct namesakes *namesakes, uint32_t stem,
                              const struct identity *identity);

void namesakes_free(struct namesakes *namesakes);
