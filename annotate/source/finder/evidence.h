/* evidence.h: what a study says about each source path, which tells its file from another
 * of the same name. Does no I/O. */
#pragma once

#include "parsers/model/study.h"

enum {
    EVIDENCE_NAMES = 16
};

/* One path, pooled over the profiles that name it. */
struct evidence {
    const char *path;        /* Normalised. */
    bool saved;              /* It comes from a saved run. */
    bool system;             /* The path, or every object built from it, belongs to the system. */
    struct id_list profiles; /* The places in the study of those that name it. */
    uint32_t last_line;
    const struct profile *latest;      /* The last of them to be recorded. */
    const char *names[EVIDENCE_NAMES]; /* Words that name functions it defines. */
    uint32_t name_count;
    bool in_system_object, in_own_object;
};

/* A file of a profile that has no text yet. */
struct mention {
    struct profile *profile;
    struct source_file *file;
    uint32_t evidence;
    uint32_t last_line;
};

struct path_evidence {
    ARRAY(struct evidence) paths;
    ARRAY(struct mention) mentions;
    uint32_t profile_count; /* Of those gathered. */
    struct strings keys, words;
    struct arena arena;
};

/* The result points into the study. The caller frees it. */
struct path_evidence evidence_gather(struct study *study);
void evidence_free(struct path_evidence *known);

/* Whether one profile names both paths. */
bool evidence_shares_profile(const struct evidence *a, const struct evidence *b);

/* How many of the names the text holds. */
uint32_t evidence_names_in(const struct evidence *evidence, const char *text);
