#include "base/rsa.h"

#ifdef __x86_64__

#include "base/lazy_library.h"

#include <openssl/pem.h>

#define LIBRARY_NAME "libcrypto.so." OPENSSL_MSTR(OPENSSL_SHLIB_VERSION)

#define CRYPTO_FUNCTIONS(X)    \
    X(b2i_PrivateKey)          \
    X(EVP_PKEY_free)           \
    X(EVP_MD_CTX_new)          \
    X(EVP_MD_CTX_free)         \
    X(EVP_DigestSignInit_ex)   \
    X(EVP_DigestSign)          \
    X(EVP_DigestVerifyInit_ex) \
    X(EVP_DigestVerify)

static struct {
    CRYPTO_FUNCTIONS(LAZY_POINTER)
} crypto;
static lazy_library crypto_library = LAZY_LIBRARY(LIBRARY_NAME, CRYPTO_FUNCTIONS, &crypto);

static bool sign(EVP_PKEY *key, const char *digest_name, const buffer *message, uint8_t *signature,
                 size_t signature_bytes)
{
    size_t written_bytes = signature_bytes;
    EVP_MD_CTX *context = crypto.EVP_MD_CTX_new();
    bool is_signed = context && crypto.EVP_DigestSignInit_ex(context, NULL, digest_name, NULL, NULL, key, NULL) == 1 &&
                     crypto.EVP_DigestSign(context, signature, &written_bytes, message->bytes, message->size) == 1;
    crypto.EVP_MD_CTX_free(context);
    return is_signed && written_bytes == signature_bytes;
}

static bool verify(EVP_PKEY *key, const char *digest_name, const buffer *message, const uint8_t *signature,
                   size_t signature_bytes)
{
    EVP_MD_CTX *context = crypto.EVP_MD_CTX_new();
    bool is_valid = context && crypto.EVP_DigestVerifyInit_ex(context, NULL, digest_name, NULL, NULL, key, NULL) == 1 &&
                    crypto.EVP_DigestVerify(context, signature, signature_bytes, message->bytes, message->size) == 1;
    crypto.EVP_MD_CTX_free(context);
    return is_valid;
}

const char *rsa_sign(const uint8_t *key, size_t key_bytes, const char *digest_name, const buffer *message,
                     uint8_t *signature, size_t signature_bytes)
{
    if (!lazy_library_load(&crypto_library))
        return "that needs OpenSSL's " LIBRARY_NAME ", which is not installed";
    EVP_PKEY *pair = crypto.b2i_PrivateKey(&key, (long)key_bytes);
    const char *problem = NULL;
    if (!pair)
        problem = "the key pair is damaged";
    else if (!sign(pair, digest_name, message, signature, signature_bytes))
        problem = "OpenSSL refuses the key or its digest, as a system's policy may for SHA-1";
    else if (!verify(pair, digest_name, message, signature, signature_bytes))
        problem = "the private key does not match the public one";
    crypto.EVP_PKEY_free(pair);
    return problem;
}

#else

const char *rsa_sign(const uint8_t *key, size_t key_bytes, const char *digest_name, const buffer *message,
                     uint8_t *signature, size_t signature_bytes)
{
    (void)key;
    (void)key_bytes;
    (void)digest_name;
    (void)message;
    memset(signature, 0, signature_bytes);
    return "ilk32 has no RSA; use ilk";
}

#endif
