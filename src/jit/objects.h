/* The layout of managed objects and their type descriptors, on which compiled code and the runtime agree. */
#ifndef ILK_JIT_OBJECTS_H
#define ILK_JIT_OBJECTS_H

#include "gc/gc.h"
#include "types/types.h"

typedef struct rt_string {
    gc_object header;
    int32_t length;
    uint16_t chars[]; /* a NUL follows the last */
} rt_string;

/* An szarray's elements start at `data`. In an array of type RT_ARRAY, `data` holds the length of each dimension and
 * then the lower bound of each, where .NET's class library reads them, and the elements follow. Either way the
 * elements lie at the descriptor's base_bytes, and `length` counts them all. */
typedef struct rt_array {
    gc_object header;
    int32_t length;
    _Alignas(8) uint8_t data[];
} rt_array;

typedef struct rt_dimension {
    int32_t length, lower_bound;
} rt_dimension;

/* These give byte offsets in an array of type RT_ARRAY. */
static inline uint32_t rt_length_offset(uint32_t dimension)
{
    return offsetof(rt_array, data) + dimension * sizeof(int32_t);
}

static inline uint32_t rt_lower_bound_offset(uint32_t rank, uint32_t dimension)
{
    return rt_length_offset(rank + dimension);
}

/* The extra arguments of a vararg call: what a RuntimeArgumentHandle points at. */
typedef struct rt_argument_list {
    const rt_signature *site;
    _Alignas(8) uint8_t values[]; /* each padded to eight bytes */
} rt_argument_list;

static inline uint32_t rt_argument_bytes(const rt_type *type)
{
    return (uint32_t)align_up(type->value.size_bytes, 8);
}

enum { RT_ANCESTOR_COUNT = 8, RT_CAST_CACHE_COUNT = 8, RT_SELECTOR_BUCKET_COUNT = 16 };

/* The 32-bit address of an rt_descriptor. */
typedef uint32_t rt_descriptor_id;

/* The run-time type information that an object's header points at. There is one for each type that the running program
 * has used, interfaces included. */
typedef struct rt_descriptor {
    gc_descriptor gc;
    rt_type *type;
    rt_descriptor_id element; /* an array's element type */
    /* The supertype display: by depth, from Object to this type, then zeroes. */
    rt_descriptor_id ancestors[RT_ANCESTOR_COUNT];
    rt_descriptor_id cast_cache[RT_CAST_CACHE_COUNT];   /* types that it can be cast to, by rt_cast_cache_index */
    rt_descriptor_id failed_casts[RT_CAST_CACHE_COUNT]; /* types that it cannot be cast to */
    bool is_initialized;                                /* its .cctor has run, or it has none */
    gc_object *type_object;                             /* its System.Type, once asked for */
    struct vm_type *state;                              /* the runtime's own data: statics and initialisation */
    const void *selectors[RT_SELECTOR_BUCKET_COUNT];    /* code for calls by selector: see jit_virtual_call */
    const void *slots[];                                /* the vtable: code for calls by slot */
} rt_descriptor;

static inline rt_descriptor_id rt_id_of(const rt_descriptor *descriptor)
{
    return (rt_descriptor_id)(uintptr_t)descriptor;
}

static inline rt_descriptor *rt_descriptor_at(rt_descriptor_id id)
{
    return (rt_descriptor *)(uintptr_t)id;
}

static inline rt_descriptor *rt_descriptor_of(const gc_object *object)
{
    return rt_descriptor_at(object->descriptor);
}

static inline rt_type *rt_type_of(const gc_object *object)
{
    return rt_descriptor_of(object)->type;
}

static inline uint32_t rt_cast_cache_index(rt_descriptor_id target)
{
    return (target * UINT32_C(0x9E3779B1)) >> 29;
}

#endif
