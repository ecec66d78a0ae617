/* Digests of whole messages, from libmd. Debian has no 32-bit libmd for a 64-bit system, so ilk32 is built without
 * it. */
#ifndef ILK_BASE_DIGEST_H
#define ILK_BASE_DIGEST_H

#include "base/memory.h"

enum { DIGEST_CONTENT_BYTES = 16, DIGEST_SHA1_BYTES = 20, DIGEST_SHA256_BYTES = 32 };

/* Gives a fingerprint that identifies content, and need not resist an attacker. It is MD5, except in ilk32, which
 * assembles only to memory and uses the hash of hash.h. */
void digest_content(const void *bytes, size_t size_bytes, uint8_t digest[DIGEST_CONTENT_BYTES]);
/* In ilk32, these two fail and return false. */
bool digest_sha1(const void *bytes, size_t size_bytes, uint8_t digest[DIGEST_SHA1_BYTES]);
bool digest_sha256(const void *bytes, size_t size_bytes, uint8_t digest[DIGEST_SHA256_BYTES]);

#endif
