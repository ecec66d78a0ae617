/* What the machine-level half of the runtime, and the code that it compiles, ask of the portable half. */
#ifndef ILK_VM_SERVICES_H
#define ILK_VM_SERVICES_H

#include "jit/runtime.h"

/* The JIT calls the functions below, from any thread. They run no managed code and never throw; those that can fail
 * return NULL or false and set rt_last_error. */

/* Allocates zeroed memory below 2 GB, which is never freed. */
void *vm_allocate_low(size_t size_bytes);
/* Likewise, but it is freed with the unit. */
void *vm_allocate_low_in(rt_unit *unit, size_t size_bytes);
/* How a method is implemented; the result is cached. A missing internal call or import gets a body that throws an
 * exception naming it. */
const jit_implementation *vm_implementation_of(rt_method *method);
/* A type's descriptor, made on first use with rt_load_vtable and vm_prepare_dispatch. Every type can have one, even a
 * pointer or an open type. */
rt_descriptor *vm_descriptor(rt_type *type);
/* The address of a static field, with or without an RVA, that is not thread-static. Does not run the .cctor. */
void *vm_static_address(const rt_field *field);
/* See jit_runtime. */
void *const *vm_thread_statics_cell(rt_descriptor *descriptor);
/* The string for ldstr, which is interned, and a type's System.Type object. Neither moves. */
rt_string *vm_literal(const rt_body *body, uint32_t token);
gc_object *vm_type_object(rt_type *type);
/* The reverse of vm_type_object; NULL for any other object. */
rt_type *vm_type_in_object(const gc_object *object);
jit_delegate_layout vm_delegate_layout(void);
bool vm_plan_delegate(rt_type *delegate_type, rt_method *target, jit_delegate_plan *plan);

/* Compiled code calls these. They throw managed exceptions. */

gc_object *vm_new_object(const rt_descriptor *descriptor); /* registers a finalizer where the type has one */
rt_array *vm_new_szarray(const rt_descriptor *descriptor, intptr_t length);
/* Implements an array type's constructor. `arguments` are lengths, or pairs of lower bound and length. */
rt_array *vm_new_array(const rt_descriptor *descriptor, const int32_t *arguments, uint32_t argument_count);
jit_member_handle vm_type_handle(uintptr_t word); /* of the type in a TypedReference; NULL for 0 */
/* Slow paths of the casts: they look in and fill the caches of the object's descriptor. Null passes. */
gc_object *vm_instance_or_null(gc_object *object, const rt_descriptor *target);
gc_object *vm_cast(gc_object *object, const rt_descriptor *target);
/* The address of the value in a box of `target`, or of an enum or primitive that III.4.32 treats as the same type. */
void *vm_unbox(gc_object *object, const rt_descriptor *target);
/* Throws ArrayTypeMismatchException unless `value` can be stored in `array`. */
void vm_check_element(const rt_array *array, gc_object *value);
/* Runs the .cctor unless it has run or this thread is running it (II.10.5.3), then sets is_initialized. */
void vm_initialize_type(rt_descriptor *descriptor);
/* This thread's block of the type's thread statics. */
void *vm_thread_statics(rt_descriptor *descriptor);
/* A delegate's constructor, for a function pointer that the JIT does not know. */
void vm_construct_delegate(gc_object *delegate, gc_object *target, jit_c_function entry);

/* Exception objects, for the unwinder and the JIT's helpers. */

void vm_deny_access(const rt_body *body, uint32_t token);
gc_object *vm_new_fault_exception(jit_fault fault);
gc_object *vm_new_load_exception(rt_error error);
bool vm_is_exception(const gc_object *object);
/* These store a thrown object's stack trace, and fetch it. An object that is not an Exception has none, and gives
 * NULL. */
void vm_set_exception_trace(gc_object *exception, gc_object *trace);
gc_object *vm_exception_trace(const gc_object *exception);

#endif
