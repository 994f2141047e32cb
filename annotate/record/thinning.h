/* thinning.h: copies perf.data while perf writes it, and keeps the copy small however long the run
 * and however many its threads.
 *
 * A sample loses the part of its stack copy that the kernel did not fill. Whenever the copy passes
 * its limit, every second sample goes, and the others stand for twice as much; so the whole run
 * is always sampled at one rate. What has been copied is freed in perf's own file. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct thinning;

struct thinned {
    uint64_t samples; /* That perf took. */
    unsigned step;    /* One in so many was kept. */
};

/* Borrows both paths. Neither file need exist. Only its owner can read the copy. From the start,
 * one sample in `step` is kept. */
struct thinning *thinning_new(const char *raw_path, const char *copy_path, uint64_t most_bytes,
                              unsigned step);

/* Copies some of what is new. False until perf has begun its file. */
bool thinning_follow(struct thinning *thinning);

/* For when perf has ended. Completes the copy, if perf began at all, removes perf's file, and frees
 * the thinning. False, with errno set, on failure; ENODATA means
 * that perf left its file unfinished. */
bool thinning_finish(struct thinning *thinning, struct thinned *result);
