/* The exceptions that the runtime itself makes. */
#include "types/access.h"
#include "vm/portable.h"

#include <stdio.h>

/* Messages are put together on the stack, since a throw must leave no memory behind. */
enum { MESSAGE_BYTES = 1500 };

void vm_throw_new(const char *class_name, const char *format, ...)
{
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    vm_throw(vm_library.new_exception(class_name, message));
}

void vm_throw_default(const char *class_name)
{
    vm_throw(vm_library.new_exception(class_name, NULL));
}

gc_object *vm_new_fault_exception(jit_fault fault)
{
    static const char *const class_names[JIT_FAULT_COUNT] = {
        [JIT_NULL_REFERENCE] = "System.NullReferenceException",
        [JIT_INDEX_OUT_OF_RANGE] = "System.IndexOutOfRangeException",
        [JIT_OVERFLOW] = "System.OverflowException",
        [JIT_DIVIDE_BY_ZERO] = "System.DivideByZeroException",
        [JIT_NOT_FINITE] = "System.OverflowException", /* an ArithmeticException, and the one that .NET throws */
        [JIT_INVALID_CAST] = "System.InvalidCastException",
        [JIT_ARRAY_TYPE_MISMATCH] = "System.ArrayTypeMismatchException",
        [JIT_NULL_DELEGATE_TARGET] = "System.ArgumentException",
        [JIT_ARGUMENT_OUT_OF_RANGE] = "System.ArgumentOutOfRangeException",
    };
    const char *message = "Delegate to an instance method cannot have null 'this'.";
    return vm_library.new_exception(class_names[fault], fault == JIT_NULL_DELEGATE_TARGET ? message : NULL);
}

gc_object *vm_new_load_exception(rt_error error)
{
    static const char *const class_names[] = {
        [RT_MISSING_ASSEMBLY] = "System.IO.FileNotFoundException",
        [RT_BAD_IMAGE] = "System.BadImageFormatException",
        [RT_BAD_TYPE] = "System.TypeLoadException",
        [RT_MISSING_METHOD] = "System.MissingMethodException",
        [RT_MISSING_FIELD] = "System.MissingFieldException",
        [RT_AMBIGUOUS_METHOD] = "System.Runtime.AmbiguousImplementationException",
        [RT_INVALID_PROGRAM] = "System.InvalidProgramException",
        [RT_NOT_SUPPORTED] = "System.NotSupportedException",
        [RT_INVALID_OPERATION] = "System.InvalidOperationException",
        [RT_HIDDEN_METHOD] = "System.MethodAccessException",
        [RT_HIDDEN_FIELD] = "System.FieldAccessException",
    };
    /* Making the exception loads more, which may overwrite the error's own text. */
    char message[MESSAGE_BYTES];
    (void)snprintf(message, sizeof message, "%s", error.message);
    rt_assembly_name missing = rt_missing_assembly();
    gc_object *exception = vm_library.new_exception(class_names[error.kind], message);
    if (error.kind == RT_MISSING_ASSEMBLY)
        vm_library.name_missing_file(exception, &missing);
    return exception;
}

void vm_throw_load_error(void)
{
    vm_throw(vm_new_load_exception(rt_last_error()));
}

void vm_deny_access(const rt_body *body, uint32_t token)
{
    rt_member member;
    if (!rt_resolve_member(body, token, &member) || !rt_check_access(body, member))
        vm_throw_load_error();
}

#define OUT_OF_MEMORY "System.OutOfMemoryException"

static void throw_constructed(void *class_name)
{
    vm_throw_default(class_name);
}

/* Usually one request was too large, and there is room for a new exception. If not, a shared immortal one is thrown. */
void vm_throw_out_of_memory(void)
{
    static _Thread_local bool is_constructing;
    static gc_object *_Atomic shared;
    if (!is_constructing) {
        is_constructing = true;
        gc_object *exception = vm_try(throw_constructed, (void *)OUT_OF_MEMORY);
        is_constructing = false;
        vm_throw(exception);
    }
    if (!shared)
        shared = gc_allocate_immortal(&vm_require_descriptor(vm_core_type_named(OUT_OF_MEMORY))->gc, 0);
    if (!shared)
        memory_exhausted();
    vm_throw(shared);
}

bool vm_is_exception(const gc_object *object)
{
    return rt_inherits(rt_type_of(object), rt_core_type(vm_world, RT_CORE_EXCEPTION));
}

void vm_set_exception_trace(gc_object *exception, gc_object *trace)
{
    if (vm_is_exception(exception))
        vm_library.objects.set_trace(exception, trace);
}

gc_object *vm_exception_trace(const gc_object *exception)
{
    return vm_is_exception(exception) ? vm_library.objects.trace_of(exception) : NULL;
}
