/* Implements object_model.h and handles.h. */
#include "dotnet/core/object_model.h"

#include "dotnet/core/delegates.h"
#include "dotnet/core/handles.h"
#include "dotnet/core/method_tables.h"
#include "vm/unloading.h"

/* These are found before the runtime starts. */
static struct {
    const rt_field *type;   /* of RuntimeType */
    const rt_field *method; /* of RuntimeMethodInfoStub */
    const rt_field *field;  /* of RuntimeFieldInfoStub */
    const rt_field *trace;  /* of Exception */
} fields;

static void *address_of(const gc_object *object, const rt_field *field)
{
    return (uint8_t *)object + field->offset;
}

type_handle dotnet_handle_of_type(rt_type *type)
{
    return type ? dotnet_handle_of_descriptor(vm_require_descriptor(type)) : 0;
}

rt_type *dotnet_type_in_handle(type_handle handle)
{
    return handle ? ((const rt_descriptor *)(handle & ~(type_handle)TYPE_DESC_TAG))->type : NULL;
}

rt_type *dotnet_type_in(const gc_object *runtime_type)
{
    return runtime_type ? dotnet_type_in_handle(*(type_handle *)address_of(runtime_type, fields.type)) : NULL;
}

static void fill_type_object(gc_object *object, const rt_descriptor *descriptor)
{
    *(type_handle *)address_of(object, fields.type) = dotnet_handle_of_descriptor(descriptor);
    dotnet_expose_type_object(descriptor, object);
}

static rt_type *type_in_object(const gc_object *object)
{
    return object && rt_type_of(object) == fields.type->owner ? dotnet_type_in(object) : NULL;
}

static gc_object *stub_for(void *member, rt_unit *unit, const rt_field *holder)
{
    memo_key key = {member, (uintptr_t)holder};
    uintptr_t known = memo_find(key);
    if (known)
        return (gc_object *)known;
    gc_object *stub = vm_new_fixed_object(unit, &vm_descriptor(holder->owner)->gc);
    *(void **)address_of(stub, holder) = member;
    return (gc_object *)memo_add(key, (uintptr_t)stub);
}

gc_object *dotnet_method_stub(rt_method *method)
{
    return stub_for(method, method->unit, fields.method);
}

gc_object *dotnet_field_stub(rt_field *field)
{
    return stub_for(field, field->owner->unit, fields.field);
}

rt_method *dotnet_method_in(const gc_object *method_info)
{
    if (!method_info)
        return NULL;
    return rt_type_of(method_info) == fields.method->owner ? *(rt_method **)address_of(method_info, fields.method)
                                                           : FIELD(rt_method *, method_info, "m_handle");
}

rt_field *dotnet_field_in(const gc_object *field_info)
{
    return field_info ? FIELD(rt_field *, field_info, "m_fieldHandle") : NULL;
}

static jit_member_handle handle_for(rt_member member)
{
    if (member.method)
        return dotnet_method_stub(member.method);
    if (member.field)
        return dotnet_field_stub(member.field);
    return member.type ? vm_type_object(member.type) : NULL;
}

static rt_type *type_in_member_handle(jit_member_handle handle)
{
    return dotnet_type_in(handle);
}

static const rt_field *field_in_member_handle(jit_member_handle handle)
{
    return *(rt_field **)address_of(handle, fields.field);
}

static uintptr_t word_for_type(rt_type *type)
{
    const rt_descriptor *descriptor = vm_descriptor(type);
    return descriptor ? dotnet_handle_of_descriptor(descriptor) : 0;
}

static void set_trace(gc_object *exception, gc_object *trace)
{
    gc_store(address_of(exception, fields.trace), trace);
}

static gc_object *trace_of(const gc_object *exception)
{
    return *(gc_object **)address_of(exception, fields.trace);
}

static const rt_field *find_system_field(rt_world *world, const char *class_name, const char *name)
{
    rt_type *type = rt_find_type(rt_core_assembly(world), "System", class_name);
    return type ? rt_find_field(type, name) : NULL;
}

bool dotnet_describe_object_model(rt_world *world, vm_object_model *model)
{
    if (!(fields.type = find_system_field(world, "RuntimeType", "m_handle")) ||
        !(fields.method = find_system_field(world, "RuntimeMethodInfoStub", "m_value")) ||
        !(fields.field = find_system_field(world, "RuntimeFieldInfoStub", "m_fieldHandle")) ||
        !(fields.trace = find_system_field(world, "Exception", "_stackTrace")))
        return false;
    /* CoreLib keeps the instances of generic methods that are unloadable in this, and not in their class. */
    rt_type *keeper_class = rt_find_type(rt_core_assembly(world), "System.Reflection", "LoaderAllocator");
    if (!keeper_class)
        return false;
    *model = (vm_object_model){
        .fill_descriptor = dotnet_fill_method_table,
        .keeper_class = keeper_class,
        .type_object_class = fields.type->owner,
        .fill_type_object = fill_type_object,
        .type_in_object = type_in_object,
        .set_trace = set_trace,
        .trace_of = trace_of,
        .for_jit = {.names_types_in_casts = true,
                    .handle_for = handle_for,
                    .type_in_handle = type_in_member_handle,
                    .field_in_handle = field_in_member_handle,
                    .typed_address_index = 0,
                    .typed_type_index = 1,
                    .word_for_type = word_for_type,
                    .type_in_word = dotnet_type_in_handle},
    };
    return dotnet_describe_delegates(rt_core_type(world, RT_CORE_MULTICAST_DELEGATE), &model->delegates);
}
