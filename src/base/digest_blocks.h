/* The compression functions of MD5 (RFC 1321), SHA-1 and SHA-256 (FIPS 180-4), for a caller that keeps the state and
 * does the padding. Each mixes one block into the state.
 *
 * MD5 comes from libmd. The other two come from Nettle, which uses the processor's SHA instructions where libmd does
 * not, and loads in a fifth of OpenSSL's time. ilk32 has neither library, and so none of these functions. */
#ifndef ILK_BASE_DIGEST_BLOCKS_H
#define ILK_BASE_DIGEST_BLOCKS_H

#include "base/memory.h"

enum { DIGEST_BLOCK_BYTES = 64 };

void digest_md5_block(uint32_t state[4], const uint8_t block[DIGEST_BLOCK_BYTES]);

/* The two functions after this may be called only once this has succeeded. */
bool digest_load_sha_blocks(void);
void digest_sha1_block(uint32_t state[5], const uint8_t block[DIGEST_BLOCK_BYTES]);
void digest_sha256_block(uint32_t state[8], const uint8_t block[DIGEST_BLOCK_BYTES]);

#endif
