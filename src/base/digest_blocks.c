#include "base/digest_blocks.h"

#ifdef __x86_64__

#include "base/lazy_library.h"

#include <md5.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>
#include <string.h>

#define NETTLE_FUNCTIONS(X) X(nettle_sha1_compress) X(nettle_sha256_update)

static struct {
    NETTLE_FUNCTIONS(LAZY_POINTER)
} nettle;
static lazy_library nettle_library = LAZY_LIBRARY("libnettle.so.8", NETTLE_FUNCTIONS, &nettle);

void digest_md5_block(uint32_t state[4], const uint8_t block[DIGEST_BLOCK_BYTES])
{
    MD5Transform(state, block);
}

bool digest_load_sha_blocks(void)
{
    return lazy_library_load(&nettle_library);
}

void digest_sha1_block(uint32_t state[5], const uint8_t block[DIGEST_BLOCK_BYTES])
{
    nettle.nettle_sha1_compress(state, block);
}

/* Nettle 3.8 does not export this compression function, but it digests a whole block as soon as it is given one. */
void digest_sha256_block(uint32_t state[8], const uint8_t block[DIGEST_BLOCK_BYTES])
{
    struct sha256_ctx context;
    context.count = context.index = 0;
    memcpy(context.state, state, sizeof context.state);
    nettle.nettle_sha256_update(&context, DIGEST_BLOCK_BYTES, block);
    memcpy(state, context.state, sizeof context.state);
}

#endif
