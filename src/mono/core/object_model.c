#include "mono/core/object_model.h"

#include "types/members.h"
#include "types/world.h"
#include "vm/il_builder.h"

static const rt_type *type_object_class;

/* Byte offsets, which are found before the runtime starts. */
static struct {
    uint32_t type;          /* native int, of RuntimeType: the rt_type */
    uint32_t trace;         /* object, of Exception */
    uint32_t method, entry; /* native ints, of Delegate: the rt_method, and what ldftn gave */
} offsets;

static void *field_at(const gc_object *object, uint32_t offset)
{
    return (uint8_t *)object + offset;
}

static void fill_type_object(gc_object *object, const rt_descriptor *descriptor)
{
    *(rt_type **)field_at(object, offsets.type) = descriptor->type;
}

static rt_type *type_in_object(const gc_object *object)
{
    return object && rt_type_of(object) == type_object_class ? *(rt_type **)field_at(object, offsets.type) : NULL;
}

static void set_trace(gc_object *exception, gc_object *trace)
{
    gc_store(field_at(exception, offsets.trace), trace);
}

static gc_object *trace_of(const gc_object *exception)
{
    return *(gc_object **)field_at(exception, offsets.trace);
}

static void plan_delegate_fields(jit_delegate_plan *plan, rt_method *method, jit_c_function entry)
{
    jit_plan_delegate_word(plan, offsets.method, (uintptr_t)method);
    jit_plan_delegate_word(plan, offsets.entry, (uintptr_t)entry);
}

/* The array has no room to spare. */
static void load_delegate_count(il_builder *il, uint32_t list_local)
{
    il_op_number(il, CIL_LDLOC, list_local);
    il_op(il, CIL_LDLEN);
    il_op(il, CIL_CONV_I4);
}

/* A handle is the loader's own pointer, which comes back to the internal calls as an IntPtr. */
static jit_member_handle handle_for(rt_member member)
{
    if (member.method)
        return member.method;
    if (member.field)
        return member.field;
    return member.type;
}

static rt_type *type_in_handle(jit_member_handle handle)
{
    return (rt_type *)handle;
}

static const rt_field *field_in_handle(jit_member_handle handle)
{
    return handle;
}

static uintptr_t word_for_type(rt_type *type)
{
    return (uintptr_t)type;
}

static rt_type *type_in_word(uintptr_t word)
{
    return (rt_type *)word;
}

static bool find_offset(rt_type *type, const char *name, uint32_t *offset)
{
    const rt_field *field = rt_find_field(type, name);
    if (field)
        *offset = field->offset;
    return field != NULL;
}

static bool describe_delegates(rt_type *multicast, vm_delegate_model *model)
{
    *model = (vm_delegate_model){.plan_fields = plan_delegate_fields,
                                 .list = rt_find_field(multicast, "delegates"),
                                 .keeper = rt_find_field(multicast, "original_method_info"),
                                 .load_count = load_delegate_count};
    return model->list && model->keeper && find_offset(multicast, "m_target", &model->layout.target_offset) &&
           find_offset(multicast, "invoke_impl", &model->layout.invoker_offset) &&
           find_offset(multicast, "method", &offsets.method) && find_offset(multicast, "method_ptr", &offsets.entry);
}

bool describe_object_model(rt_world *world, vm_object_model *model)
{
    *model = (vm_object_model){
        .keeper_class = rt_core_type(world, RT_CORE_OBJECT),
        .type_object_class = rt_find_type(rt_core_assembly(world), "System", "RuntimeType"),
        .fill_type_object = fill_type_object,
        .type_in_object = type_in_object,
        .set_trace = set_trace,
        .trace_of = trace_of,
        .for_jit = {.handle_for = handle_for,
                    .type_in_handle = type_in_handle,
                    .field_in_handle = field_in_handle,
                    /* A TypedReference holds the type on both sides of the address. */
                    .typed_type_index = 0,
                    .typed_address_index = 1,
                    .word_for_type = word_for_type,
                    .type_in_word = type_in_word,
                    .skips_ldflda_null_check = true},
    };
    type_object_class = model->type_object_class;
    return type_object_class && find_offset(model->type_object_class, "_impl", &offsets.type) &&
           find_offset(rt_core_type(world, RT_CORE_EXCEPTION), "_stackTrace", &offsets.trace) &&
           describe_delegates(rt_core_type(world, RT_CORE_MULTICAST_DELEGATE), &model->delegates);
}
