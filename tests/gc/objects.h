/* A few shapes of object for the collector's tests, which play the part of the runtime. */
#ifndef ILK_TESTS_GC_OBJECTS_H
#define ILK_TESTS_GC_OBJECTS_H

#include "gc/gc.h"

/* Keeps a function's references out of its caller's frame. */
#define NOT_INLINED __attribute__((noipa))

typedef struct node {
    gc_object header;
    gc_object *left;
    uintptr_t number;
    gc_object *right;
} node;

/* The element of an array of structs. */
typedef struct entry {
    uintptr_t number;
    gc_object *key, *value;
} entry;

typedef struct shapes {
    gc_descriptor node, bytes, references, entries, ephemerons;
} shapes;

extern const shapes *shape;

enum { ELEMENTS_OFFSET = 16 };
#define ELEMENTS(type, array) ((type *)((uint8_t *)(array) + ELEMENTS_OFFSET))

/* Attaches no thread. */
void start_heap(const gc_options *options);

gc_object *new_node(uintptr_t number, gc_object *left, gc_object *right);
gc_object *new_array(const gc_descriptor *descriptor, int32_t length);
/* Slots that the collector knows precisely, like static fields. */
gc_object **new_roots(uint32_t count);

void make_garbage(size_t size_bytes);
/* Overwrites what functions that have returned left on the stack, and then collects. */
void collect_precisely(gc_generation oldest);

#endif
