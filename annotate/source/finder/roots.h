/* roots.h: the folders that sources may come from, and the files in them.
 * Looks at names only, and reads no file. Text that is returned lives as long as the roots. */
#pragma once

#include "annotate/source/finder/sources.h"

enum root_kind {
    ROOT_CURRENT = 1, /* The current folder, or the work tree around it. */
    ROOT_NAMED = 2,   /* The user said that sources are there. */
};

enum {
    ROOTS_MOST_TIES = 16 /* A search stops at so many equally good files of one root. */
};

/* A regular file inside the roots. */
struct candidate {
    const char *real;      /* Absolute, and free of links. */
    const char *from_root; /* Points into `real`. */
    uint32_t suffix;       /* How many last components it shares with the path that was sought. */
    bool whole;            /* They are all that the path has. */
    bool named;            /* It lies in a ROOT_NAMED. */
    bool covered;          /* The shared components reach up to a root. */
    bool certain;          /* An absolute path or a map leads straight to it. */
};

struct candidates {
    ARRAY(struct candidate) best; /* Equally good. The caller frees `best.at`. */
    const char *outside;          /* Where the path leads, if to a file outside the roots. */
    bool partial;                 /* A root was too large to be searched through. */
};

struct roots;

/* NULL, with a message, if a folder or map is not usable. */
struct roots *roots_open(const struct source_roots *given, struct diag *diag);
void roots_close(struct roots *roots); /* Accepts NULL. */

/* Announce every path before the first search, so that one walk serves them all. */
void roots_expect(struct roots *roots, const char *path);

/* The same for all that is named like source code, where the paths are not known yet. */
void roots_expect_code(struct roots *roots);

/* `path` is normalised. `kinds` are the roots that may be used, and `walked` those worth a walk. */
struct candidates roots_search(struct roots *roots, const char *path, unsigned kinds,
                               unsigned walked);
