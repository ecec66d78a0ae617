/* Reading the code and clauses that an ILGenerator has collected. */
#ifndef ILK_MONO_EMIT_GENERATOR_H
#define ILK_MONO_EMIT_GENERATOR_H

#include "binding/access.h"
#include "format/body.h"

typedef struct generated_clause {
    exception_clause ranges; /* without a catch_type */
    gc_object *caught;       /* a Type, for a catch */
} generated_clause;

/* Clauses are numbered with inner ones before outer ones. */
uint32_t generated_clause_count(const gc_object *generator);
generated_clause generated_clause_at(const gc_object *generator, uint32_t index);

byte_span generated_code(const gc_object *generator);
uint32_t generated_max_stack(const gc_object *generator);

/* A builder's arrays may be null, and may end with nulls. */
static inline uint32_t length_of(const rt_array *array)
{
    return array ? (uint32_t)array->length : 0;
}

static inline gc_object *item_at(const rt_array *array, uint32_t index)
{
    return index < length_of(array) ? references_in(array)[index] : NULL;
}

/* Whether an object's exact class is the core library's class of this simple name, such as TypeBuilder. */
static inline bool is_class(const gc_object *object, const char *name)
{
    return object && rt_type_of(object)->assembly == rt_core_assembly(vm_world) &&
           strcmp(rt_type_of(object)->name, name) == 0;
}

#endif
