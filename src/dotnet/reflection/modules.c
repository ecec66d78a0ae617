/* ModuleHandle: resolving a module's tokens, and the facts in its headers. */
#include "dotnet/reflection/reflection.h"
#include "types/growing.h"

/* The program gives bare generic arguments. Resolving reads nothing else of a context's type and method. */
static rt_member resolve(rt_assembly *module, md_token token, const type_handle *type_arguments, int32_t type_count,
                         const type_handle *method_arguments, int32_t method_count)
{
    rt_type type = {.arguments = dotnet_types_in_handles(type_arguments, type_count),
                    .argument_count = (uint32_t)type_count};
    rt_method method = {.arguments = dotnet_types_in_handles(method_arguments, method_count),
                        .argument_count = (uint32_t)method_count};
    rt_member member;
    require(rt_member_from_token(module, token, (rt_context){&type, &method}, &member));
    return member;
}

static _Noreturn void refuse_token(void)
{
    vm_throw_default("System.BadImageFormatException");
}

static void resolve_type(rt_assembly *module, md_token token, const type_handle *type_arguments, int32_t type_count,
                         const type_handle *method_arguments, int32_t method_count, gc_object **result)
{
    rt_type *type = resolve(module, token, type_arguments, type_count, method_arguments, method_count).type;
    if (!type)
        refuse_token();
    *result = type_object(type);
}

static rt_method *resolve_method(rt_assembly *module, md_token token, const type_handle *type_arguments,
                                 int32_t type_count, const type_handle *method_arguments, int32_t method_count)
{
    rt_member member = resolve(module, token, type_arguments, type_count, method_arguments, method_count);
    if (member.field)
        vm_throw_default("System.MissingMethodException");
    if (!member.method)
        refuse_token();
    vm_require_descriptor(member.method->owner);
    return member.method;
}

static void resolve_field(rt_assembly *module, md_token token, const type_handle *type_arguments, int32_t type_count,
                          const type_handle *method_arguments, int32_t method_count, gc_object **result)
{
    rt_field *field = resolve(module, token, type_arguments, type_count, method_arguments, method_count).field;
    if (!field)
        refuse_token();
    if (field->is_literal)
        vm_throw_new("System.MissingFieldException", "Field not found: '%s.%s'.", dotnet_type_text(field->owner),
                     field->name);
    *result = dotnet_field_stub(field);
}

static void get_global_type(rt_assembly *module, gc_object **result)
{
    md_token token = token_make(TABLE_TYPE_DEF, 1);
    if (image_has_token(module->image, token) && rt_is_type_complete(module, token))
        *result = type_object(require_type(rt_type_from_token(module, token, (rt_context){0})));
}

static md_token get_token(void)
{
    return token_make(TABLE_MODULE, 1);
}

static void get_kind_and_machine(const rt_assembly *module, uint32_t *kind, uint32_t *machine)
{
    /* Of System.Reflection.PortableExecutableKinds. */
    enum { IL_ONLY = 1, REQUIRES_32_BITS = 2, PE32_PLUS = 4, PREFERS_32_BITS = 16 };
    pe_settings settings = image_il_settings(module->image);
    *machine = settings.machine;
    *kind = (settings.cli_flags & CLI_IL_ONLY ? IL_ONLY : 0) | (settings.is_64_bit ? PE32_PLUS : 0);
    if (settings.cli_flags & CLI_32BIT_REQUIRED)
        *kind |= settings.cli_flags & CLI_32BIT_PREFERRED ? PREFERS_32_BITS : REQUIRES_32_BITS;
    if (module->is_emitted)
        *kind = *machine = 0;
    else if (!*kind)
        *kind = REQUIRES_32_BITS;
}

static uint32_t get_tables_version(const rt_assembly *module)
{
    return (uint32_t)module->image->tables_major << 16 | module->image->tables_minor;
}

const native dotnet_module_handle_natives[] = {
    QCALL("ModuleHandle_ResolveType", resolve_type),
    QCALL("ModuleHandle_ResolveMethod", resolve_method),
    QCALL("ModuleHandle_ResolveField", resolve_field),
    QCALL("ModuleHandle_GetModuleType", get_global_type),
    QCALL("ModuleHandle_GetToken", get_token),
    QCALL("ModuleHandle_GetPEKind", get_kind_and_machine),
    QCALL("ModuleHandle_GetMDStreamVersion", get_tables_version),
    QCALL("ReflectionInvocation_RunModuleConstructor", vm_initialize_module),
    END_OF_NATIVES,
};
