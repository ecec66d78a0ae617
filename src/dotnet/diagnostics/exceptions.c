#include "dotnet/diagnostics/exceptions.h"

#include "binding/exceptions.h"
#include "binding/type_names.h"
#include "dotnet/core/handles.h"
#include "dotnet/diagnostics/failures.h"
#include "dotnet/qcalls.h"

static _Atomic uint32_t throw_count;

/* CoreCLR's messages leave out the classes that enclose a type, but not those that enclose its arguments. */
static const char *name_in_message(rt_type *type)
{
    const char *name = vm_string_to_text(format_type_name(type, TYPE_NAME_PLAIN));
    const char *plus = memrchr(name, '+', strcspn(name, "["));
    return plus ? plus + 1 : name;
}

gc_object *dotnet_new_initializer_exception(rt_type *type, gc_object *inner)
{
    inner = as_exception(inner);
    const char *text = name_in_message(type);
    rt_string *name = vm_string_from_utf8(text, strcspn(text, "["));
    return vm_construct(CORE_METHOD("System.TypeInitializationException", ".ctor(String,Exception)"),
                        (void *[]){&name, &inner});
}

static gc_object *new_cast_exception(rt_type *from, rt_type *to)
{
    const char *from_name = name_in_message(from), *to_name = name_in_message(to);
    buffer message = {0};
    buffer_printf(&message, "Unable to cast object of type '%s' to type '%s'.", from_name, to_name);
    return new_exception("System.InvalidCastException", vm_string_to_text(finish_string(&message)));
}

static gc_object *first_chance_handlers(void)
{
    const rt_field *event = CORE_FIELD("System.AppContext", "FirstChanceException");
    return *REMEMBERED(gc_object **, vm_static_address(event));
}

static void raise_first_chance_event(void *exception)
{
    gc_object *handlers = first_chance_handlers(), *thrown = as_exception(exception);
    gc_object *sender = CORE_FUNCTION("System.AppDomain", "get_CurrentDomain", gc_object *, void)();
    gc_object *arguments =
        vm_construct(CORE_METHOD("System.Runtime.ExceptionServices.FirstChanceExceptionEventArgs", ".ctor(Exception)"),
                     (void *[]){&thrown});
    if (handlers)
        call_delegate(handlers, (void *[]){&sender, &arguments});
}

/* An exception that leaves a handler of the event is dropped. */
static void on_throw(gc_object *exception)
{
    throw_count++;
    if (first_chance_handlers())
        (void)vm_try(raise_first_chance_event, exception);
}

const vm_throwing_hooks dotnet_throwing = {
    .on_throw = on_throw, .new_cast_exception = new_cast_exception, .end_after_overflow = dotnet_abort};

static uint32_t exception_count(void)
{
    return throw_count;
}

/* A throw replaces a trace and never changes one, so it needs no copy. */
static void capture_trace(gc_object *const *exception, gc_object **trace)
{
    *trace = vm_exception_trace(*exception);
}

static gc_object *target_site(const gc_object *exception)
{
    const gc_object *trace = vm_exception_trace(exception);
    vm_frame first;
    if (!trace || !vm_trace_frames(trace, &first, 1))
        return NULL;
    return CORE_FUNCTION("System.RuntimeType", "GetMethodBase(IRuntimeMethodInfo)", gc_object *,
                         gc_object *)(dotnet_method_stub(declaration_of(first.method)));
}

typedef enum message_kind { THREAD_ABORTED = 1, THREAD_INTERRUPTED, OUT_OF_MEMORY } message_kind;

static void get_default_message(message_kind kind, rt_string **message)
{
    *message = vm_string_from_text(kind == THREAD_ABORTED ? "Thread was being aborted."
                                   : kind == THREAD_INTERRUPTED
                                       ? "Thread was interrupted from a waiting state."
                                       : "Insufficient memory to continue the execution of the program.");
}

const native dotnet_exception_natives[] = {
    QCALL("ExceptionNative_GetFrozenStackTrace", capture_trace),
    QCALL("ExceptionNative_GetMessageFromNativeResources", get_default_message),

    CLASS("System.Exception"),
    NATIVE("IsImmutableAgileException", gc_is_immortal),
    NATIVE("PrepareForForeignExceptionRaise", vm_continue_next_trace),
    NATIVE("GetExceptionCount", exception_count),
    NATIVE("GetExceptionMethodFromStackTrace", target_site),
    END_OF_NATIVES,
};
