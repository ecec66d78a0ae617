/* Hooks: C functions that run when a managed method is entered and when it is left. See docs/hooks.md.
 *
 *     static void count(ilk_frame *frame, void *calls) { ++*(long *)calls; }
 *
 *     ilk_load(&options);
 *     ilk_attach("Program::*", &(ilk_hook){.enter = count, .data = &calls});
 *     ilk_start(&status);
 *
 * Every enter has exactly one leave. Hooks nest in the order of attaching, the first outermost. Every function here
 * may be called from any thread, and from a callback. Errors go to the reporter that ilk_load was given. */
#ifndef ILK_HOOKS_H
#define ILK_HOOKS_H

#include "ilk/runtime.h"

/* These last as long as the process. Each instantiation of a generic method or type is one of its own. */
typedef struct ilk_method ilk_method;
typedef struct rt_type ilk_type;
/* A managed object stays alive and in place while a local variable points at it, and no longer. */
typedef struct gc_object ilk_object;
/* One call of a hooked method. It has the same address from enter to leave, and lasts no longer. */
typedef struct ilk_frame ilk_frame;
typedef struct ilk_attachment ilk_attachment;

/* Loading and starting. */

/* The first half of ilk_run: the program is loaded, and can be hooked from now on. None of it has run. */
ILK_API ilk_status ilk_load(const ilk_run_options *options);
/* The second half. */
ILK_API ilk_status ilk_start(int *exit_status);

/* Loads a shared library, and calls the ilk_plugin_start that it defines. `argument` may be NULL. */
ILK_API ilk_status ilk_load_plugin(const char *path, const char *argument);
/* A plug-in defines this, and attaches its hooks there. `argument` is "" if there is none. */
ILK_API ilk_status ilk_plugin_start(const char *argument);

/* Attaching. */

/* What a hook does with a frame, beyond asking for its method, outcome and callers. Each costs instructions. */
typedef enum ilk_need {
    ILK_READS_ARGUMENTS = 1 << 0,
    ILK_CHANGES_ARGUMENTS = 1 << 1, /* implies reading them */
    ILK_READS_RESULT = 1 << 2,
    ILK_CHANGES_RESULT = 1 << 3, /* implies reading it */
    ILK_SKIPS_BODY = 1 << 4,     /* implies changing the result */
    ILK_CALLS_MANAGED_CODE = 1 << 5,
    ILK_AWAITS_TAIL_CALLS = 1 << 6, /* they become plain calls, so the stack grows */
} ilk_need;

typedef void ilk_callback(ilk_frame *frame, void *data);

/* Either callback may be NULL. With neither, the hook only keeps its methods from being inlined. */
typedef struct ilk_hook {
    ilk_callback *enter, *leave;
    void *data;
    uint32_t needs; /* ilk_need bits */
} ilk_hook;

/* Each copies the hook, which holds for every call that starts afterwards. They return NULL, having reported why, if a
 * pattern matches no method of the program or of the assemblies that it can reach. If the program emits code or loads
 * assemblies, that is only a warning at its end. With no pattern to include, the methods of the program's own assembly
 * are meant. */
ILK_API ilk_attachment *ilk_attach(const char *pattern, const ilk_hook *hook);
ILK_API ilk_attachment *ilk_attach_filter(const ilk_method_filter *filter, const ilk_hook *hook);
/* To a generic definition, it holds for each instantiation. */
ILK_API ilk_attachment *ilk_attach_method(const ilk_method *method, const ilk_hook *hook);

/* Hooks written in IL or C#: the names of static methods, of which either may be NULL. They are looked for in the
 * library that ilk_load was given, or else in the program. */
ILK_API ilk_attachment *ilk_attach_managed(const ilk_method_filter *filter, const char *before, const char *after);

/* Calls that have been entered are still left, so the hook's data must outlast them. */
ILK_API void ilk_detach(ilk_attachment *attachment);

/* Frames. */

typedef enum ilk_outcome {
    ILK_RETURNED,    /* also while it is being entered */
    ILK_SKIPPED,     /* by ilk_frame_skip */
    ILK_TAIL_CALLED, /* it is left just before its tail call or jmp, and has no result */
    ILK_UNWOUND,     /* by an exception */
} ilk_outcome;

/* A frame starts with a pointer to this. It is here only so that the commonest questions need no call. */
typedef struct ilk_frame_layout {
    const ilk_method *method;
    const uint32_t *argument_offsets;
    uint32_t argument_count; /* 0 unless a hook reads them */
} ilk_frame_layout;

static inline const ilk_method *ilk_frame_method(const ilk_frame *frame)
{
    return (*(const ilk_frame_layout *const *)frame)->method;
}

ILK_API ilk_outcome ilk_frame_outcome(const ilk_frame *frame);
ILK_API ilk_object *ilk_frame_exception(const ilk_frame *frame); /* NULL unless it is being unwound */

/* These give the address of a value, or NULL if there is no such value or no hook of the method asked for it. At leave,
 * the arguments are those that the body started with. `this` is an ilk_object *, or the address of a struct. */
ILK_API void *ilk_frame_this(ilk_frame *frame);
ILK_API void *ilk_frame_result(ilk_frame *frame);

/* `index` does not count `this`. */
static inline void *ilk_frame_argument(ilk_frame *frame, uint32_t index)
{
    const ilk_frame_layout *layout = *(const ilk_frame_layout *const *)frame;
    return index < layout->argument_count ? (char *)frame + layout->argument_offsets[index] : NULL;
}

/* On entering: leaves the body out, so that the result is zero or what a hook has stored. False, and nothing is
 * skipped, unless a hook of the method has ILK_SKIPS_BODY. */
ILK_API bool ilk_frame_skip(ilk_frame *frame);

/* The machine's frame pointer. The caller's own lies at it, and the return address in the word above. */
ILK_API const void *ilk_frame_pointer(const ilk_frame *frame);
/* The calling managed method, `depth` calls further out; NULL if there is none. `il_offset` may be NULL. */
ILK_API const ilk_method *ilk_frame_caller(const ilk_frame *frame, uint32_t depth, uint32_t *il_offset);

/* Calls a method from a hook that has ILK_CALLS_MANAGED_CODE. That hook is not entered meanwhile.
 * `self` is the object, or the address of a struct; arguments[i] is the address of an argument; the result is stored
 * at `result` unless that is NULL. Returns what the method threw, or NULL. */
ILK_API ilk_object *ilk_invoke(const ilk_method *method, void *self, void *const *arguments, void *result);

/* Methods. */

/* The first with this full name and number of parameters, or any number if that is -1. NULL if there is none. */
ILK_API const ilk_method *ilk_find_method(const char *name, int parameter_count);

ILK_API const char *ilk_method_name(const ilk_method *method); /* as patterns spell it */
/* With its generic arguments: "int32 Stack`1<string>::IndexOf(string)". */
ILK_API const char *ilk_method_signature(const ilk_method *method);
ILK_API const ilk_type *ilk_method_owner(const ilk_method *method);
ILK_API bool ilk_method_has_this(const ilk_method *method);
ILK_API const ilk_type *ilk_method_result_type(const ilk_method *method);
ILK_API uint32_t ilk_method_parameter_count(const ilk_method *method);
/* These three give NULL past the last. */
ILK_API const ilk_type *ilk_method_parameter_type(const ilk_method *method, uint32_t index);
ILK_API const char *ilk_method_parameter_name(const ilk_method *method, uint32_t index); /* "A_0" if it has none */
ILK_API const ilk_type *ilk_method_generic_argument(const ilk_method *method, uint32_t index);
/* NULL for a method that has no IL. */
ILK_API const uint8_t *ilk_method_il(const ilk_method *method, size_t *size_bytes);

/* Types and values. */

/* The C type that a value is stored as. An enum has the kind of its underlying type. */
typedef enum ilk_kind {
    ILK_VOID,
    ILK_BOOL,
    ILK_CHAR, /* uint16_t */
    ILK_INT8,
    ILK_UINT8,
    ILK_INT16,
    ILK_UINT16,
    ILK_INT32,
    ILK_UINT32,
    ILK_INT64,
    ILK_UINT64,
    ILK_FLOAT32,
    ILK_FLOAT64,
    ILK_NATIVE_INT,
    ILK_NATIVE_UINT,
    ILK_STRUCT,
    ILK_OBJECT,  /* ilk_object * */
    ILK_POINTER, /* managed or not */
} ilk_kind;

ILK_API ilk_kind ilk_type_kind(const ilk_type *type);
ILK_API const ilk_type *ilk_type_generic_argument(const ilk_type *type, uint32_t index); /* NULL past the last */
ILK_API const ilk_type *ilk_object_type(const ilk_object *object);
/* The address of an instance field, in an object or a struct whose type is `type`; NULL if it has no such field. */
ILK_API void *ilk_field(const ilk_type *type, void *self, const char *name);
/* Stores a reference anywhere but in a frame or a local variable, where plain assignment does. */
ILK_API void ilk_store_object(ilk_object **slot, ilk_object *object);
ILK_API ilk_object *ilk_new_string(const char *utf8);

/* These write UTF-8 and return its whole length, as snprintf does. They run no managed code. */
ILK_API size_t ilk_print_type(char *text, size_t size_bytes, const ilk_type *type);
ILK_API size_t ilk_print_string(char *text, size_t size_bytes, const ilk_object *string);
/* As `ilk trace` shows it. */
ILK_API size_t ilk_print_value(char *text, size_t size_bytes, const ilk_type *type, const void *value);

#endif
