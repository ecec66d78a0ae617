/* Hooks written in IL or C#. They have the same signatures as the hooks of `ilk weave`. */
#include "launch/session.h"
#include "probe/attachments.h"
#include "probe/methods.h"
#include "probe/values.h"
#include "vm/invoke.h"
#include "vm/objects.h"
#include "vm/vm.h"

typedef struct managed_hook {
    rt_method *method;
    uint32_t parameter_count;
} managed_hook;

typedef struct managed_hooks {
    managed_hook before, after;
    struct managed_hooks *older;
} managed_hooks;

static rt_string *name_of(const ilk_frame *frame)
{
    const ilk_method *method = ilk_frame_method(frame);
    if (!method->name_string)
        probe_describe(method->method)->name_string = vm_intern(vm_string_from_text(method->name));
    return method->name_string;
}

/* Boxes a value, or returns null for a type that cannot be boxed. */
static gc_object *box(const ilk_frame *frame, rt_type *type, const void *value)
{
    uint64_t number;
    if (value && type->kind == RT_BYREF) {
        type = type->element;
        value = probe_follow_pointer(type, *(void *const *)value,
                                     probe_trusts_pointers_of(ilk_frame_method(frame)->method), &number);
    }
    if (!value || rt_is_byref_like(type) || type == rt_core_type(vm_world, RT_CORE_TYPED_REFERENCE))
        return NULL;
    bool is_pointer = type->kind == RT_POINTER || type->kind == RT_FUNCTION_POINTER;
    return vm_box(is_pointer ? rt_primitive(vm_world, RT_I) : type, value);
}

static gc_object *box_arguments(ilk_frame *frame)
{
    const rt_signature *signature = ilk_frame_method(frame)->signature;
    rt_array *boxes = vm_new_szarray_of(rt_core_type(vm_world, RT_CORE_OBJECT), signature->parameter_count);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        gc_store(vm_array_element(boxes, i), box(frame, signature->parameters[i], ilk_frame_argument(frame, i)));
    return &boxes->header;
}

static void call(const managed_hook *hook, const ilk_frame *frame, gc_object *second_argument)
{
    rt_string *name = hook->parameter_count > 0 ? name_of(frame) : NULL;
    ((void (*)(rt_string *, gc_object *))vm_method_entry(hook->method))(name, second_argument);
}

static void call_before(ilk_frame *frame, void *data)
{
    const managed_hook *hook = &((const managed_hooks *)data)->before;
    call(hook, frame, hook->parameter_count == 2 ? box_arguments(frame) : NULL);
}

static void call_after(ilk_frame *frame, void *data)
{
    const managed_hook *hook = &((const managed_hooks *)data)->after;
    rt_type *type = ilk_frame_method(frame)->signature->result;
    call(hook, frame, hook->parameter_count == 2 ? box(frame, type, ilk_frame_result(frame)) : NULL);
}

static bool can_be_hook(rt_method *method, rt_type *second_parameter)
{
    const rt_signature *signature = method ? rt_method_signature(method) : NULL;
    if (!signature || !method->is_static || method->argument_count || method->owner->is_open || signature->is_vararg)
        return false;
    uint32_t count = signature->parameter_count;
    return signature->result->kind == RT_VOID && count <= 2 &&
           (count < 1 || signature->parameters[0] == rt_core_type(vm_world, RT_CORE_STRING)) &&
           (count < 2 || signature->parameters[1] == second_parameter);
}

/* Finds a hook method by name. Of several overloads that fit, it takes the one with most parameters. */
static bool find_hook(rt_assembly *assembly, const char *name, bool is_before, managed_hook *hook)
{
    rt_type *object = rt_core_type(vm_world, RT_CORE_OBJECT);
    const ilk_method *unfit = NULL;
    near_names near = {.pattern = name};
    for (uint32_t row = 0; (row = rt_next_match(name, assembly, row, &near));) {
        rt_method *method = rt_method_in_row(assembly, row);
        if (!can_be_hook(method, is_before ? rt_szarray_of(object) : object))
            unfit = method ? probe_describe(method) : unfit;
        else if (!hook->method || rt_parameter_count(method) > hook->parameter_count)
            *hook = (managed_hook){method, rt_parameter_count(method)};
    }
    if (hook->method)
        return true;
    const char *role = is_before ? "before" : "after";
    arena scratch = {0};
    if (unfit)
        session_fail(
            "'%s%s' has the wrong signature to be called %s: it must be static and not generic, return void, and "
            "take (), (string) or (string, %s)",
            unfit->signature->has_this ? "instance " : "", ilk_method_signature(unfit), role,
            is_before ? "object[]" : "object");
    else
        session_fail("there is no method '%s' in %s to call %s%s", name, assembly->name, role,
                     near_names_advice(&scratch, &near));
    arena_free(&scratch);
    return false;
}

/* Interns a pair of hooks, so that attaching it again allocates nothing. */
static managed_hooks *kept_hooks(managed_hooks wanted)
{
    static managed_hooks *newest;
    RT_LOCK_SCOPE(vm_world);
    for (managed_hooks *known = newest; known; known = known->older)
        if (known->before.method == wanted.before.method && known->after.method == wanted.after.method)
            return known;
    wanted.older = newest;
    newest = rt_allocate(vm_world, 1, sizeof *newest);
    *newest = wanted;
    return newest;
}

ilk_attachment *ilk_attach_managed(const ilk_method_filter *filter, const char *before, const char *after)
{
    if (!session_is_open())
        return NULL;
    rt_assembly *home = session_library ? session_library : session_program;
    managed_hooks found = {0};
    if ((before && !find_hook(home, before, true, &found.before)) ||
        (after && !find_hook(home, after, false, &found.after)))
        return NULL;
    managed_hooks *hooks = kept_hooks(found);
    uint32_t needs = ILK_CALLS_MANAGED_CODE | (hooks->before.parameter_count == 2 ? ILK_READS_ARGUMENTS : 0) |
                     (hooks->after.parameter_count == 2 ? ILK_READS_RESULT | ILK_AWAITS_TAIL_CALLS : 0);
    return ilk_attach_filter(filter, &(ilk_hook){before ? call_before : NULL, after ? call_after : NULL, hooks, needs});
}
