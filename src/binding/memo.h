/* A table that lasts, from pairs of words to words other than 0. Thread-safe; finding takes no lock. */
#ifndef ILK_BINDING_MEMO_H
#define ILK_BINDING_MEMO_H

#include "gc/gc.h"

typedef struct memo_key {
    const void *subject;
    uintptr_t detail;
} memo_key;

/* The details that are neither addresses nor tokens. */
enum memo_detail {
    MEMO_OBJECT,
    MEMO_SIMPLE_NAME,
    MEMO_ORIGINAL,
    MEMO_FIRST_OF_BINDING, /* a library's binding numbers its own from here */
};

/* 0 if there is none. */
uintptr_t memo_find(memo_key key);
/* Returns the value that the key has, which is an earlier one if there was one. */
uintptr_t memo_add(memo_key key, uintptr_t value);

/* The same for objects, which then live for good. */
gc_object *memo_find_object(memo_key key);
gc_object *memo_add_object(memo_key key, gc_object *object);

#endif
