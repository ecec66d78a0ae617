/* A process-wide table from pairs of words to nonzero words, whose entries are never removed. It is thread-safe, and
 * look-ups take no lock. */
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

/* Like memo_find and memo_add, for objects. An object in the table is never collected. */
gc_object *memo_find_object(memo_key key);
gc_object *memo_add_object(memo_key key, gc_object *object);

#endif
