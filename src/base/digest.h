/* Digests, from libmd. Debian's 32-bit multilib has none, so ilk32 is built without it. */
#ifndef ILK_BASE_DIGEST_H
#define ILK_BASE_DIGEST_H

#include "base/memory.h"

enum { DIGEST_CONTENT_BYTES = 16, DIGEST_SHA1_BYTES = 20, DIGEST_SHA256_BYTES = 32 };

/* Tells contents apart, and no more: MD5 or, in ilk32, which only assembles to memory, a quicker hash. */
void digest_content(const void *bytes, size_t size_bytes, uint8_t digest[DIGEST_CONTENT_BYTES]);
/* Both are false in ilk32. */
bool digest_sha1(const void *bytes, size_t size_bytes, uint8_t digest[DIGEST_SHA1_BYTES]);
bool digest_sha256(const void *bytes, size_t size_bytes, uint8_t digest[DIGEST_SHA256_BYTES]);

#endif
