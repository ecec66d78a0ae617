/* A key lists everything that a cached result depends on. Keys are compared whole, never by a digest alone, so two that
 * differ in any part never share an entry. */
#ifndef ILK_CACHE_KEY_H
#define ILK_CACHE_KEY_H

#include "base/buffer.h"

typedef struct cache_key {
    buffer parts;     /* each follows its size, so that no two lists read alike */
    bool is_unusable; /* something could not be pinned down, so nothing is read or written under this key */
} cache_key;

/* Starts a key with this build of ilk and the kind of result. */
cache_key cache_key_start(const char *kind);
void cache_key_free(cache_key *key);
bool cache_keys_match(const cache_key *a, const cache_key *b);

void cache_key_add_bytes(cache_key *key, const void *bytes, size_t size_bytes);
void cache_key_add_number(cache_key *key, uint64_t number);
/* `text` may be NULL, which differs from "". */
void cache_key_add_text(cache_key *key, const char *text);
/* Adds the bytes of a regular file. */
void cache_key_add_contents(cache_key *key, const char *path);
/* Adds what changes whenever a file is written or replaced, or the fact that there is none. That includes the time of
 * its last change of status, which no program can set back. */
void cache_key_add_stamp(cache_key *key, const char *path);

#endif
