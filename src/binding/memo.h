/* A process-wide table from pairs of words to nonzero words, whose entries last as long as what their keys point
 * at. It is thread-safe, and look-ups take no lock unless that can be unloaded. */
#ifndef ILK_BINDING_MEMO_H
#define ILK_BINDING_MEMO_H

#include "gc/gc.h"

typedef struct memo_key {
    const void *subject;
    uintptr_t detail;
} memo_key;

/* Values of memo_key.detail, besides addresses and tokens. */
enum memo_detail {
    MEMO_OBJECT,
    MEMO_SIMPLE_NAME,
    MEMO_ORIGINAL,
    MEMO_FIRST_OF_BINDING, /* a library's binding numbers its own from here */
};

/* The key's value, or 0 if it has none. */
uintptr_t memo_find(memo_key key);
/* Sets the key's value unless it has one already, and returns the value that it now has. */
uintptr_t memo_add(memo_key key, uintptr_t value);

/* Like memo_find and memo_add, for objects. An object lives as long as its entry. Unless it is a string, it keeps
 * what the key points at from being unloaded. */
gc_object *memo_find_object(memo_key key);
gc_object *memo_add_object(memo_key key, gc_object *object);

#endif
