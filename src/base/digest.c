#include "base/digest.h"

#ifdef __x86_64__

#include <md5.h>
#include <sha1.h>
#include <sha2.h>

void digest_content(const void *bytes, size_t size_bytes, uint8_t digest[DIGEST_CONTENT_BYTES])
{
    MD5_CTX context;
    MD5Init(&context);
    MD5Update(&context, bytes, size_bytes);
    MD5Final(digest, &context);
}

bool digest_sha1(const void *bytes, size_t size_bytes, uint8_t digest[DIGEST_SHA1_BYTES])
{
    SHA1_CTX context;
    SHA1Init(&context);
    SHA1Update(&context, bytes, size_bytes);
    SHA1Final(digest, &context);
    return true;
}

bool digest_sha256(const void *bytes, size_t size_bytes, uint8_t digest[DIGEST_SHA256_BYTES])
{
    SHA2_CTX context;
    SHA256Init(&context);
    SHA256Update(&context, bytes, size_bytes);
    SHA256Final(digest, &context);
    return true;
}

#else

#include "base/hash.h"

void digest_content(const void *bytes, size_t size_bytes, uint8_t digest[DIGEST_CONTENT_BYTES])
{
    for (uint32_t offset = 0; offset < DIGEST_CONTENT_BYTES; offset += sizeof offset)
        memcpy(digest + offset, &(uint32_t){hash_bytes(offset, bytes, size_bytes)}, sizeof offset);
}

bool digest_sha1(const void *bytes, size_t size_bytes, uint8_t digest[DIGEST_SHA1_BYTES])
{
    (void)bytes;
    (void)size_bytes;
    memset(digest, 0, DIGEST_SHA1_BYTES);
    return false;
}

bool digest_sha256(const void *bytes, size_t size_bytes, uint8_t digest[DIGEST_SHA256_BYTES])
{
    (void)bytes;
    (void)size_bytes;
    memset(digest, 0, DIGEST_SHA256_BYTES);
    return false;
}

#endif
