#include "annotate/archive/container/digest.h"

#include <nettle/version.h>

struct digest digest_start(void)
{
    struct digest digest = {.size = 0};
    sha256_init(&digest.state);
    return digest;
}

void digest_add(struct digest *digest, struct span block)
{
    if (block.size)
        sha256_update(&digest->state, block.size, (const uint8_t *)block.at);
    digest->size += block.size;
}

void digest_finish(struct digest *digest, char text[DIGEST_TEXT_SIZE])
{
    uint8_t bytes[SHA256_DIGEST_SIZE];
#if NETTLE_VERSION_MAJOR >= 4
    sha256_digest(&digest->state, bytes);
#else
    sha256_digest(&digest->state, sizeof bytes, bytes);
#endif
    for (size_t i = 0; i < sizeof bytes; i++)
        snprintf(text + 2 * i, 3, "%02x", bytes[i]);
}

void digest_of(struct span bytes, char text[DIGEST_TEXT_SIZE])
{
    struct digest digest = digest_start();
    digest_add(&digest, bytes);
    digest_finish(&digest, text);
}
