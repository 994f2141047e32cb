/* unpack.h: reads the members of a saved run into memory, and checks them against its manifest.
 * Nothing is written to disk, and no link is followed.
 *
 * Each function fills `members` as the manifest lists them; the caller frees them whatever the
 * result. Each is false, with a message that names the member, unless all is whole. */
#pragma once

#include "annotate/archive/container/members.h"
#include "parsers/input/lines.h"

enum unpack_purpose {
    UNPACK_TO_READ,   /* Holds the model, sources and notes. Stops at the first fault. */
    UNPACK_TO_COPY,   /* Holds the original inputs too. */
    UNPACK_TO_VERIFY, /* Holds nothing, and goes on to report every fault. */
};

/* Reads the descriptor, or else the input if `fd` is -1. `name` is for messages. */
bool unpack_archive(int fd, struct input *input, const char *name, enum unpack_purpose purpose,
                    struct members *members, struct diag *diag);

/* The same for an input that was opened from `path`, which may be "-". */
bool unpack_input(struct input *input, const char *path, enum unpack_purpose purpose,
                  struct members *members);

/* A folder may hold other files besides. Members that the purpose does not need are not opened. */
bool unpack_folder(const char *path, enum unpack_purpose purpose, struct members *members,
                   struct diag *diag);

/* Only the list of a folder's members. */
bool unpack_manifest(const char *path, struct members *members, struct diag *diag);

/* Whether the folder has the member as a plain file, with its size and digest. */
bool unpack_folder_has(const char *path, const struct member *member);
