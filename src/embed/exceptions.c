/* Exceptions as values. An exception never unwinds the host's frames: it stays pending in a handle until C or IL takes
 * it. */
#include "binding/exceptions.h"
#include "binding/access.h"
#include "embed/guest.h"
#include "vm/services.h"

static _Thread_local gc_handle pending __attribute__((tls_model("initial-exec")));
static pthread_key_t exit_hook;

static void drop_pending(void)
{
    gc_handle_free(pending);
    pending = 0;
}

static void drop_at_exit(void *unused)
{
    (void)unused;
    if (pending)
        drop_pending();
}

static void create_exit_hook(void)
{
    if (pthread_key_create(&exit_hook, drop_at_exit))
        memory_exhausted();
}

static void make_pending(gc_object *exception)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_exit_hook);
    pthread_setspecific(exit_hook, &pending);
    if (pending)
        drop_pending();
    pending = exception ? gc_handle_new(exception, GC_STRONG) : 0;
}

ilk_object *ilk_catch(void)
{
    if (!pending)
        return NULL;
    VM_ENTRY_SCOPE();
    gc_object *exception = gc_handle_target(pending);
    gc_lend(exception);
    drop_pending();
    return exception;
}

void ilk_throw(ilk_object *exception)
{
    if (!session_is_open())
        return;
    VM_ENTRY_SCOPE();
    make_pending(exception);
}

typedef struct exception_request {
    const char *class_name, *message;
} exception_request;

static void make_exception(void *context)
{
    const exception_request *request = context;
    require_argument(request->class_name, "class_name");
    if (!rt_inherits(vm_core_type_named(request->class_name), rt_core_type(vm_world, RT_CORE_EXCEPTION)))
        vm_throw_new("System.ArgumentException", "%s is not a class of exceptions", request->class_name);
    make_pending(new_exception(request->class_name, request->message));
}

void ilk_throw_new(const char *class_name, const char *message)
{
    (void)embed_try(make_exception, &(exception_request){class_name, message}, NULL);
}

bool embed_try(void (*action)(void *context), void *context, const void *result)
{
    if (!session_is_open())
        return false;
    VM_ENTRY_SCOPE();
    gc_object *exception = vm_try(action, context);
    if (exception)
        make_pending(exception);
    else if (result)
        gc_lend(*(const void *const *)result);
    return !exception;
}

void embed_begin_call(void)
{
    if (pending)
        drop_pending();
}

void embed_throw_pending(void)
{
    if (!pending)
        return;
    gc_object *exception = gc_handle_target(pending);
    drop_pending();
    if (vm_exception_trace(exception))
        vm_rethrow(exception);
    vm_throw(exception);
}
