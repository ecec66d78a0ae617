/* What the JIT needs from the runtime that it compiles for. It calls all of this with the world's lock held.
 *
 * Managed code and the C functions that it calls share one convention, which for scalars is the platform's. A struct
 * of up to four scalar fields (nested structs flattened, no explicit layout) is passed as those fields, one argument
 * each, and a struct of one field is returned as that field. A larger struct is passed as a pointer to a copy, and
 * returned through a pointer that comes as the last argument. See abi/managed.h. */
#ifndef ILK_JIT_RUNTIME_H
#define ILK_JIT_RUNTIME_H

#include "jit/intrinsics.h"
#include "jit/objects.h"

/* Stands for a C function of any signature. */
typedef void (*jit_c_function)(void);

/* How a method does its work: by IL, by a C function, or as an intrinsic alone. */
typedef struct jit_implementation {
    const rt_body *body;
    jit_c_function function;
    jit_intrinsic intrinsic;
    /* A constructor that makes its own object, as String's do: newobj calls this static method instead. */
    rt_method *factory;
    /* JIT_STABLE_RESULT: the static field that holds the singleton. */
    const rt_field *singleton;
    bool passes_method;   /* `function` takes the rt_method as one more argument, after all others */
    bool takes_delegate;  /* a delegate's invoker whose first argument is the delegate, not its target */
    bool inspects_caller; /* it walks the stack, so its callers are not inlined */
    bool is_hidden;       /* a stub, which stack traces leave out */
} jit_implementation;

/* Invoke calls the code at `invoker_offset`, passing the object at `target_offset` first. */
typedef struct jit_delegate_layout {
    uint32_t target_offset, invoker_offset;
} jit_delegate_layout;

/* What a delegate's constructor stores, other than the target. */
enum { JIT_DELEGATE_WORD_LIMIT = 4 };

typedef struct jit_delegate_plan {
    struct {
        uint32_t offset;
        uintptr_t value;
    } words[JIT_DELEGATE_WORD_LIMIT];
    uint32_t word_count;
    bool needs_target; /* a null target is an ArgumentException */
} jit_delegate_plan;

/* The exceptions that compiled code raises by itself. */
typedef enum jit_fault {
    JIT_NULL_REFERENCE,
    JIT_INDEX_OUT_OF_RANGE,
    JIT_OVERFLOW,
    JIT_DIVIDE_BY_ZERO,
    JIT_NOT_FINITE,
    JIT_INVALID_CAST,
    JIT_ARRAY_TYPE_MISMATCH,
    JIT_FAULT_COUNT
} jit_fault;

#endif
