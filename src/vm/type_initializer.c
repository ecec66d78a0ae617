/* Running each .cctor once (II.10.5.3.3). Other threads wait for it, unless that would deadlock: then, like the
 * thread that is running it, they go on and see the statics as they are. A failure is kept and thrown each time. */
#include "vm/forks.h"
#include "vm/portable.h"
#include "vm/unloading.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t finished = PTHREAD_COND_INITIALIZER;

static bool would_wait_for_itself(const vm_type *awaited)
{
    for (; awaited && awaited->initializing_thread; awaited = awaited->initializing_thread->awaited_initializer)
        if (awaited->initializing_thread == vm_this_thread)
            return true;
    return false;
}

/* True if this thread is to run the .cctor. */
static bool claim(rt_descriptor *descriptor)
{
    vm_type *state = descriptor->state;
    pthread_mutex_lock(&lock);
    while (state->initializing_thread && !would_wait_for_itself(state)) {
        vm_this_thread->awaited_initializer = state;
        pthread_cond_wait(&finished, &lock);
        vm_this_thread->awaited_initializer = NULL;
    }
    bool is_claimed = !state->initializing_thread && !descriptor->is_initialized && !state->failure;
    if (is_claimed)
        state->initializing_thread = vm_this_thread;
    pthread_mutex_unlock(&lock);
    return is_claimed;
}

static void publish(rt_descriptor *descriptor, gc_object *exception)
{
    gc_handle failure = exception ? vm_hold_in_unit(descriptor->type->unit, exception) : 0;
    pthread_mutex_lock(&lock);
    __atomic_store_n(&descriptor->state->failure, failure, __ATOMIC_RELEASE);
    __atomic_store_n(&descriptor->is_initialized, !exception, __ATOMIC_RELEASE);
    descriptor->state->initializing_thread = NULL;
    pthread_cond_broadcast(&finished);
    pthread_mutex_unlock(&lock);
}

typedef struct initialization {
    rt_type *type;
    gc_object *exception;
} initialization;

static void call_initializer(void *context)
{
    rt_method *initializer = ((initialization *)context)->type->initializer;
    if (rt_parameter_count(initializer) || initializer->argument_count)
        vm_throw_new("System.TypeLoadException", "%s takes parameters", rt_method_name(initializer).text);
    vm_method_entry(initializer)();
}

static void wrap_exception(void *context)
{
    initialization *attempt = context;
    attempt->exception = vm_library.new_initializer_exception(attempt->type, attempt->exception);
}

void vm_initialize_type(rt_descriptor *descriptor)
{
    if (__atomic_load_n(&descriptor->is_initialized, __ATOMIC_ACQUIRE))
        return;
    if (claim(descriptor)) {
        initialization attempt = {.type = descriptor->type};
        attempt.exception = vm_try(call_initializer, &attempt);
        if (attempt.exception)
            (void)vm_try(wrap_exception, &attempt);
        publish(descriptor, attempt.exception);
        if (!rt_is_in_class_library(attempt.type->assembly))
            vm_check_abort();
    }
    gc_handle failure = __atomic_load_n(&descriptor->state->failure, __ATOMIC_ACQUIRE);
    if (failure)
        vm_throw(gc_handle_target(failure));
}

void vm_reset_initializers_after_fork(void)
{
    pthread_mutex_init(&lock, NULL);
    pthread_cond_init(&finished, NULL);
}
