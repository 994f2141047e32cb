/* members.h: the files of an archive or a recorded folder, by name. All zeroes is an empty set. */
#pragma once

#include "parsers/base/buffer.h"
#include "parsers/base/diag.h"
#include "parsers/base/strings.h"

enum {
    DIGEST_TEXT_SIZE = 65,
};

enum member_role {
    ROLE_MANIFEST,
    ROLE_MODEL,
    ROLE_SOURCE,
    ROLE_NOTES,
    ROLE_INPUT,
    ROLE_REPORT,
};

struct member {
    const char *name; /* From the top folder. */
    enum member_role role;
    uint64_t size;
    char digest[DIGEST_TEXT_SIZE]; /* SHA-256, in lower-case hexadecimal. */
    struct buffer bytes;           /* The content, where it is held in memory; */
    const char *path;              /* or else the file that has it, or NULL. */
    bool is_private;               /* Only its owner may read it, or an archive that holds it. */
};

struct members {
    ARRAY(struct member) list;
    struct strings names; /* In the order of `list`. */
    struct strings taken; /* In lower case: each name, and each folder with a slash at its end. */
    struct arena arena;
};

/* Whether it is a plain relative path, which cannot lead out of a folder. */
bool member_name_is_safe(struct span name);

/* A safe name in `folder` that is free, and as close to `path` as every file system allows. */
const char *members_free_name(struct members *members, const char *folder, const char *path);

/* NULL if the name is there already. Pointers to members last until the next is added. */
struct member *members_add(struct members *members, const char *name, enum member_role role);
struct member *members_find(const struct members *members, const char *name); /* Or NULL. */

/* These two need a free name, and work out size and digest. The first takes the buffer's bytes and
 * leaves it empty. The second is false, with a message, if the file cannot be read. */
void members_add_bytes(struct members *members, const char *name, enum member_role role,
                       struct buffer *bytes);
bool members_add_file(struct members *members, const char *name, enum member_role role,
                      const char *path, struct diag *diag);

typedef bool member_taker(void *context, struct span block);
/* Passes the content to `take`, block by block. False if `take` is; or, with a message, if the
 * member's file cannot be read or no longer has its digest. */
bool member_copy(const struct member *member, member_taker *take, void *context, struct diag *diag);

void members_free(struct members *members);
