/* Converts, during one call, the arguments and result that need more than an instruction or two.
 *
 * The stub keeps a zeroed `stage` on its stack, so the collector finds and pins what it points at. The stub stores each
 * managed variable's address there, and C's arguments pass through it. Each group of three functions below is called in
 * the order given, the last from a finally block, so that nothing leaks however the call ends. */
#ifndef ILK_VM_MARSHAL_STAGING_H
#define ILK_VM_MARSHAL_STAGING_H

#include "vm/marshal/passages.h"

typedef union staged_scalar {
    void *pointer;
    int64_t widest;
} staged_scalar;

typedef struct staged_value {
    void *managed;        /* the address of the variable, or a byref's value */
    staged_scalar passed; /* what C takes or gives; for a struct, its address */
    /* The fields below are private to staging.c. */
    void *native;       /* the C form that is to be released, or NULL */
    staged_scalar room; /* holds the C form if it is small enough */
    const conversion *conversion;
    gc_object *object; /* the object whose contents are copied, or a handle that awaits its value */
    void *given;       /* the pointer in `room` before the call */
    conversion_state state;
} staged_value;

typedef struct stage {
    const call_plan *plan;
    bool has_returned;
    int32_t last_error;
    staged_value values[]; /* by position */
} stage;

/* A call to C. `status` is the HRESULT, or 0. */
void stage_arguments(stage *s);
void stage_take_results(stage *s, int32_t status);
void stage_end_call(stage *s);

/* A call from C. A byref that C passes as NULL gets a `managed` of NULL. */
void stage_take_arguments(stage *s);
void stage_results(stage *s);
void stage_end_callback(stage *s);

#endif
