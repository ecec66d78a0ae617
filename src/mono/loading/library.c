/* The loader's table for Mono's class library, and the rules that are relaxed for it. */
#include "jit/x86/instructions.h"
#include "mono/loading/loading.h"

static bool is_system_type(const rt_type *type, const char *name)
{
    return strcmp(type->name, name) == 0 && strcmp(type->name_space, "System") == 0;
}

static bool is_unmarked_ref_struct(const rt_type *type)
{
    return is_system_type(type, "ArgIterator");
}

/* Span<T> keeps its managed pointer in this. */
static bool hides_byref(const rt_type *type)
{
    return is_system_type(type, "ByReference`1");
}

static uint32_t simd_bytes_of(const rt_type *type)
{
    enum { VECTOR_BYTES = 16 };
    bool is_vector = strcmp(type->name, "Vector`1") == 0 && strcmp(type->name_space, "System.Numerics") == 0;
    return is_vector && rt_is_in_class_library(type->assembly) && x86_has_simd() ? VECTOR_BYTES : 0;
}

const rt_library mono_library = {
    .load_core = mono_load_core,
    .find_assembly = mono_find_assembly,
    .find_loaded = mono_find_loaded,
    .find_behind_facade = mono_find_behind_facade,
    .is_unmarked_ref_struct = is_unmarked_ref_struct,
    .hides_byref = hides_byref,
    .simd_bytes_of = simd_bytes_of,
    .omits_modifiers = true, /* ReadOnlySpan's indexer is one such method */
    .predates_new_attributes = true,
};
