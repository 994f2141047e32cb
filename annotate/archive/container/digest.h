/* digest.h: the size and SHA-256 of bytes that arrive in blocks. */
#pragma once

#include "annotate/archive/container/members.h"

#include <nettle/sha2.h>

struct digest {
    struct sha256_ctx state;
    uint64_t size;
};

struct digest digest_start(void);
void digest_add(struct digest *digest, struct span block);
void digest_finish(struct digest *digest, char text[DIGEST_TEXT_SIZE]);

void digest_of(struct span bytes, char text[DIGEST_TEXT_SIZE]);
