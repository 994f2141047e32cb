/* valgrind_review.h: tells from Valgrind's logs and profiles what became of each process. */
#pragma once

#include "annotate/record/stage.h"

struct valgrind_file {
    const char *path;
    pid_t process;
    bool is_log; /* There is one for each program that the process ran. */
};

/* In the order in which they appeared. */
struct valgrind_files {
    struct valgrind_file *at;
    uint32_t count, capacity;
};

/* Gives the stage the profiles that are whole, and its doubts. Returns why a profile that should be
 * whole is not, or NULL. */
const char *valgrind_review(struct stage *stage, const struct valgrind_files *files);
