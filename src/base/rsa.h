/* RSA signatures, from OpenSSL's libcrypto, which is loaded for the first of them. ilk32 is built without it. */
#ifndef ILK_BASE_RSA_H
#define ILK_BASE_RSA_H

#include "base/buffer.h"

/* Signs `message` by PKCS #1 v1.5, with a key in the form of Windows' PRIVATEKEYBLOB and a digest such as "SHA1". The
 * signature is as long as the key's modulus, and big-endian. Returns NULL, or a constant phrase that says what failed.
 */
const char *rsa_sign(const uint8_t *key, size_t key_bytes, const char *digest_name, const buffer *message,
                     uint8_t *signature, size_t signature_bytes);

#endif
