/* Strong names: the keys that `sn` writes, and the signature of an image (ECMA-335 II.6.2.1.3 and II.25.3.3.4).
 *
 *   public key   signature algorithm, hash algorithm, size of the rest; then a PUBLICKEYBLOB
 *   key pair     a PRIVATEKEYBLOB
 *   either blob  type, version, 2 zeros, algorithm; "RSA1" or "RSA2", bits, exponent; modulus; the private numbers */
#ifndef ILK_FORMAT_STRONG_NAME_H
#define ILK_FORMAT_STRONG_NAME_H

#include "base/arena.h"
#include "format/image.h"

enum { HASH_ALGORITHM_SHA1 = 0x8004 };

typedef struct strong_name_key {
    byte_span public_key; /* as the Assembly table holds it */
    byte_span pair;       /* empty if the private key is not known */
} strong_name_key;

/* Takes the contents of a .snk file apart, and points into them. Returns false if they are not a key. */
bool strong_name_read_key(arena *a, byte_span file, strong_name_key *out);

/* Whether two public keys have the same numbers, whatever hash each of them names. */
bool strong_name_keys_match(byte_span public_key, byte_span other);

/* Returns the space that an image with this public key leaves for its signature. */
uint32_t strong_name_signature_bytes(byte_span public_key);

/* Returns false if that space is empty, as it is after delayed or public signing. */
bool strong_name_has_signature(const image *img);

/* Fills in the signature of an image that has the pair's public key. Returns NULL, or a constant phrase that says why
 * it cannot. */
const char *strong_name_sign(uint8_t *file, size_t size_bytes, byte_span pair);

#endif
