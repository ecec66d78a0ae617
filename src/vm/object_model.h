/* The objects that the vm makes or fills in, but whose fields the class library declares. None of these functions runs
 * managed code or throws. */
#ifndef ILK_VM_OBJECT_MODEL_H
#define ILK_VM_OBJECT_MODEL_H

#include "jit/runtime.h"

struct il_builder;

typedef struct vm_delegate_model {
    jit_delegate_layout layout; /* the invoker's field is a native int that the library leaves alone */
    /* Adds what else the constructor stores, with jit_plan_delegate_word. `entry` is what ldftn gave. */
    void (*plan_fields)(jit_delegate_plan *plan, rt_method *method, jit_c_function entry);

    rt_field *list;   /* holds an array of the delegates in a combined one, and null in any other */
    rt_field *keeper; /* holds an object that keeps the method from being unloaded; the library may put its MethodInfo
                         there */
    /* Writes IL that pushes how many of them are in use, as an int32. Argument 0 is the combined delegate. */
    void (*load_count)(struct il_builder *il, uint32_t list_local);
} vm_delegate_model;

typedef struct vm_object_model {
    /* Fills in gc_descriptor's class_library, once the parent and element have theirs. May be NULL. */
    void (*fill_descriptor)(rt_descriptor *descriptor);

    rt_type *keeper_class;      /* see unloading.h; its objects are made without a constructor */
    rt_type *type_object_class; /* System.RuntimeType; its objects are made without a constructor */
    void (*fill_type_object)(gc_object *object, const rt_descriptor *descriptor);
    /* The reverse; NULL for null, and for an object of any other class. */
    rt_type *(*type_in_object)(const gc_object *object);

    /* Where an Exception keeps the object in which the vm records its frames. */
    void (*set_trace)(gc_object *exception, gc_object *trace);
    gc_object *(*trace_of)(const gc_object *exception);

    vm_delegate_model delegates;
    jit_library for_jit;
} vm_object_model;

#endif
