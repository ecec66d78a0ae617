/* The tables that say how methods of Mono's class library are implemented: one for each family of classes.
 *
 * A C function follows the convention in jit/runtime.h: `this` comes first, and it may leave out trailing parameters
 * that it has no use for. It may allocate, call managed code and throw. */
#ifndef ILK_MONO_NATIVES_H
#define ILK_MONO_NATIVES_H

#include "mono/access.h"

#define UNUSED __attribute__((unused))

typedef enum native_flag {
    NATIVE_IS_CLASS = 1, /* the row names the class that the rows after it belong to */
    NATIVE_INSPECTS_CALLER = 2,
    NATIVE_PASSES_METHOD = 4,
    NATIVE_IS_COMPUTED = 8, /* the function is a native_computer */
    NATIVE_LACKS_IL = 16,   /* overloads that have IL keep it */
} native_flag;

/* Fills in an implementation that depends on the method, such as IL for one instance of a generic method. */
typedef void native_computer(rt_method *method, jit_implementation *implementation);

typedef struct native {
    const char *name; /* a pattern for method_matches; the first row that fits wins */
    jit_c_function function;
    jit_intrinsic intrinsic;
    uint32_t flags; /* of native_flag */
} native;

/* clang-format off */
#define CLASS(full_name)               {full_name, NULL, JIT_NO_INTRINSIC, NATIVE_IS_CLASS}
#define NATIVE(name, function)         {name, (jit_c_function)(function), JIT_NO_INTRINSIC, 0}
#define INTERNAL_CALL(name, function)  {name, (jit_c_function)(function), JIT_NO_INTRINSIC, NATIVE_LACKS_IL}
#define STACK_WALKER(name, function)   {name, (jit_c_function)(function), JIT_NO_INTRINSIC, NATIVE_INSPECTS_CALLER}
/* The function takes the rt_method last, and leaves the cases that it does not handle to ORIGINAL. */
#define FAST_PATH(name, function)      {name, (jit_c_function)(function), JIT_NO_INTRINSIC, NATIVE_PASSES_METHOD}
#define COMPUTED(name, computer)       {name, (jit_c_function)(computer), JIT_NO_INTRINSIC, NATIVE_IS_COMPUTED}
#define INTRINSIC(name, id)            {name, NULL, id, 0}
#define SHORTCUT(name, id, function)   {name, (jit_c_function)(function), id, 0}
#define END_OF_NATIVES                 {NULL, NULL, JIT_NO_INTRINSIC, NATIVE_IS_CLASS}
/* clang-format on */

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

/* Those of fast/. Each row stands in for IL that works, only to be quicker, and a run may leave them all out. */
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

/* The IL that a FAST_PATH stands in front of, as a function with the given result and parameters. Each use of the
 * macro serves one method. */
#define ORIGINAL(method, result, ...) ((result(*)(__VA_ARGS__))REMEMBERED(jit_c_function, original_of(method)))
jit_c_function original_of(rt_method *method);
/* Passes the arguments of `function` on to that IL, which has no use for the rt_method after them. */
#define BY_IL(method, function, ...) \
    ((__typeof__(&function))REMEMBERED(jit_c_function, original_of(method)))(__VA_ARGS__, method)
/* The same for a function that serves several methods. */
#define BY_ANY_IL(method, function, ...) ((__typeof__(&function))original_of(method))(__VA_ARGS__, method)
/* None of those can return a float, which IA-32's C expects elsewhere. This is for a static method; see vm_invoke. */
double double_by_il(rt_method *method, void *const *arguments);

/* For internal calls whose answer never varies here, such as whether an object is a COM object. */
void do_nothing(void);
bool always_true(void);
bool always_false(void);
intptr_t always_zero(void); /* or null */

#endif
