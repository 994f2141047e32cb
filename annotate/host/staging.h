/* staging.h: output that appears whole or not at all.
 *
 * Files are written beside their targets under temporary names, and renamed once all are complete.
 * Those not yet renamed are removed on failure, at exit, and on a signal that ends the program.
 * Any thread may add files. Each function that returns false has reported why. */
#pragma once

#include "parsers/base/diag.h"

struct staging;

/* `durable` syncs each file and its folder to disk. The diag is borrowed until the end. */
struct staging *staging_new(bool durable, struct diag *diag);

/* Stages `bytes` as the file `path`, creating the folders above it. */
bool staging_add(struct staging *staging, const char *path, struct span bytes);

/* The same for a file that is written bit by bit. Returns a descriptor that the staging owns, or
 * -1. A caller whose write fails reports that, and does not commit. */
int staging_open(struct staging *staging, const char *path);

/* The same for a file that only its owner may read, whatever the one that it replaces allowed. */
int staging_open_private(struct staging *staging, const char *path);

bool staging_commit(struct staging *staging);

/* Removes whatever was not committed. Accepts NULL. */
void staging_free(struct staging *staging);

/* All of the above for one file. */
bool staging_write_file(const char *path, struct span bytes, struct diag *diag);
