/* Reaching the class library's types, methods and fields from C, by name.
 *
 * Names are looked up on first use, and each use of a macro here remembers its answer. A name that the class library
 * lacks throws a managed exception. */
#ifndef ILK_BINDING_ACCESS_H
#define ILK_BINDING_ACCESS_H

#include "binding/memo.h"
#include "format/image.h"
#include "vm/invoke.h"
#include "vm/objects.h"
#include "vm/vm.h"

#include <stdatomic.h>

/* Caches the value of `expression`, which must not be 0 or NULL. Threads that race may each evaluate it. */
#define REMEMBERED(type, expression)                                              \
    __extension__({                                                               \
        static _Atomic(type) remembered;                                          \
        if (!atomic_load_explicit(&remembered, memory_order_acquire))             \
            atomic_store_explicit(&remembered, expression, memory_order_release); \
        atomic_load_explicit(&remembered, memory_order_relaxed);                  \
    })

#define CORE_TYPE(full_name) REMEMBERED(rt_type *, vm_core_type_named(full_name))
#define CORE_METHOD(class_name, pattern) \
    REMEMBERED(rt_method *, require_method(vm_core_type_named(class_name), pattern))
#define CORE_FIELD(class_name, name) REMEMBERED(rt_field *, require_field(vm_core_type_named(class_name), name))

/* Whether an assembly is the core library, or another that the binding implements a part of. */
bool is_class_library(const rt_assembly *assembly);

/* The method as metadata declares it, with no generic arguments of its own or of its owner. */
rt_method *declaration_of(rt_method *method);

/* A pattern is a name, which fits every overload, or a name and the simple names of the parameters' types:
 * "Copy(Array,Array,Int32)", "Exchange(T&,T)", "Ctor(Char*)". */
bool method_matches(rt_method *method, const char *pattern);
/* The method that matches `pattern` among those that `type` itself declares; NULL if there is none. */
rt_method *find_method(rt_type *type, const char *pattern);
rt_method *require_method(rt_type *type, const char *pattern);
/* A class's public constructor with no parameters, or NULL if the type cannot be made that way. */
rt_method *public_default_constructor(rt_type *type);
rt_field *require_field(rt_type *type, const char *name);

/* These evaluate a call to src/types, and throw the matching exception if it fails. See VM_LOADED. */
#define require(call) ((void)VM_LOADED(call))
#define require_type(call) VM_LOADED((rt_type *){call})

const rt_signature *require_signature(rt_method *method);

/* Fields of objects. The look-up skips fields declared by a program's own subclasses. */

/* An inline cache: a descriptor id in the high 32 bits, and the field's offset in the low 32. */
typedef _Atomic uint64_t field_cache;

uint32_t look_up_field_offset(const gc_object *object, const char *name, field_cache *cache);

static inline void *cached_field_address(const gc_object *object, const char *name, field_cache *cache)
{
    uint64_t entry = atomic_load_explicit(cache, memory_order_relaxed);
    uint32_t offset = entry >> 32 == object->descriptor ? (uint32_t)entry : look_up_field_offset(object, name, cache);
    return (uint8_t *)object + offset;
}

/* An object's field, as an lvalue. Store references with SET_REFERENCE, which has the write barrier. */
#define FIELD(type, object, name)                          \
    (*(type *)__extension__({                              \
        static field_cache offset_cache;                   \
        cached_field_address(object, name, &offset_cache); \
    }))

#define SET_REFERENCE(object, name, value) gc_store(&FIELD(gc_object *, object, name), (gc_object *)(value))
#define SET_TEXT(object, name, text) SET_REFERENCE(object, name, vm_string_from_text(text))

/* Stores a reference through an `out` parameter, with the write barrier. */
#define STORE_REFERENCE(slot, value) gc_store((gc_object **)(slot), (gc_object *)(value))

/* The address of a struct's field, for a struct whose layout C cannot declare because the runtime chooses it. */
void *struct_field(rt_type *type, void *value, const char *name);
/* Like struct_field, with a cache, where the type and the name never vary. */
#define STRUCT_FIELD(class_name, value, name) ((void *)((uint8_t *)(value) + CORE_FIELD(class_name, name)->offset))

/* Arrays. */

static inline gc_object **references_in(const rt_array *array)
{
    return (gc_object **)array->data;
}

static inline void set_element(rt_array *array, size_t index, gc_object *value)
{
    gc_store(&references_in(array)[index], value);
}

/* Zeroed memory in the managed heap: it lives while a local points into it, so a throw leaks nothing. */
void *new_scratch(size_t size_bytes);

rt_array *new_object_array(size_t length);
/* A new array of `item_type` that holds the first `count` references of `items`. */
rt_array *first_items(const rt_array *items, size_t count, rt_type *item_type);
rt_array *new_byte_array(const void *bytes, size_t size_bytes);
rt_array *new_string_array(const char *const *texts, size_t count);

int32_t length_of_utf16(const uint16_t *chars);
/* As vm_string_to_text, for UTF-16 that ends with a NUL or has a length. */
char *text_of_utf16(const uint16_t *chars);
char *text_of_counted_utf16(const uint16_t *chars, int32_t length);
/* Makes a string of a buffer's UTF-8, and frees the buffer. */
rt_string *finish_string(buffer *text);

/* Calls. */

/* Casts a method whose parameters are scalars to a C function. Each use of the macro caches the entry, so it must
 * always be given the same method. */
#define MANAGED(method, result, ...) ((result(*)(__VA_ARGS__))REMEMBERED(jit_c_function, vm_method_entry(method)))
#define CORE_FUNCTION(class_name, pattern, ...) \
    MANAGED(require_method(vm_core_type_named(class_name), pattern), __VA_ARGS__)

/* Calls the override of a virtual method that takes only `this` and returns a reference. */
gc_object *call_getter(gc_object *object, rt_method *declared);
/* Invokes a delegate that returns nothing. `arguments` is as for vm_invoke. */
void call_delegate(gc_object *delegate, void *const *arguments);

/* Throws an ArgumentException, or a subclass, that names its parameter. A NULL message asks for the default. */
_Noreturn void throw_argument(const char *class_name, const char *parameter, const char *message);

static inline void require_argument(const void *argument, const char *parameter)
{
    if (!argument)
        throw_argument("System.ArgumentNullException", parameter, NULL);
}

#endif
