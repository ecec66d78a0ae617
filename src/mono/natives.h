/* The tables of binding/natives.h that implement Mono's class library. */
#ifndef ILK_MONO_NATIVES_H
#define ILK_MONO_NATIVES_H

#include "binding/natives.h"

#define NATIVE_FAMILIES(X) \
    X(array)               \
    X(assembly)            \
    X(assembly_name)       \
    X(async_delegate)      \
    X(atomic)              \
    X(attribute)           \
    X(attribute_blob)      \
    X(builder)             \
    X(clock)               \
    X(collector)           \
    X(console)             \
    X(counter)             \
    X(culture)             \
    X(delegate)            \
    X(domain)              \
    X(drive)               \
    X(dynamic_method)      \
    X(enum)                \
    X(environment)         \
    X(exception)           \
    X(field)               \
    X(file)                \
    X(float)               \
    X(host_name)           \
    X(identity)            \
    X(invocation)          \
    X(lifetime)            \
    X(mapped_file)         \
    X(marshal)             \
    X(math)                \
    X(member_list)         \
    X(method)              \
    X(modifier)            \
    X(module)              \
    X(native_struct)       \
    X(normalization)       \
    X(object)              \
    X(out_of_scope)        \
    X(process)             \
    X(process_fact)        \
    X(property)            \
    X(random)              \
    X(saving)              \
    X(selector)            \
    X(socket)              \
    X(socket_option)       \
    X(string)              \
    X(thread)              \
    X(thread_pool)         \
    X(type)                \
    X(type_name)           \
    X(version_info)        \
    X(wait_handle)         \
    X(watcher)

/* The tables of fast/. Each row replaces working IL only to be faster, and --no-fast-paths leaves them all out. */
#define FAST_FAMILIES(X) \
    X(array)             \
    X(big_integer)       \
    X(collation)         \
    X(culture)           \
    X(decimal)           \
    X(digest)            \
    X(encoding)          \
    X(enum)              \
    X(hashing)           \
    X(number)            \
    X(object)            \
    X(reflection)        \
    X(regex)             \
    X(sequence)          \
    X(sorting)           \
    X(string)            \
    X(string_edit)       \
    X(vector)

#define DECLARE_FAMILY(family) extern const native family##_natives[];
#define DECLARE_FAST_FAMILY(family) extern const native family##_fast_paths[];
NATIVE_FAMILIES(DECLARE_FAMILY)
FAST_FAMILIES(DECLARE_FAST_FAMILY)
#undef DECLARE_FAMILY
#undef DECLARE_FAST_FAMILY

/* Entry points of libSystem.Native, without their prefix SystemNative_, and of libMonoPosixHelper. No class rows. */
extern const native system_native_imports[], compression_imports[];

/* As CORE_TYPE, for a type of System.dll. */
#define SYSTEM_TYPE(full_name) REMEMBERED(rt_type *, system_type_named(full_name))
rt_type *system_type_named(const char *full_name);

#endif
