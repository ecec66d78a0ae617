/* Tokens and signatures for what emitted code refers to (ECMA-335 II.23.2). */
#include "binding/values.h"
#include "format/signature.h"
#include "mono/emit/emitter.h"
#include "mono/memo_details.h"
#include "mono/reflection/assemblies.h"
#include "mono/reflection/reflection.h"

/* System.Reflection.CallingConventions. */
enum { CONVENTION_VARARG = 2, CONVENTION_HAS_THIS = 0x20 };

static _Noreturn void refuse(const gc_object *object)
{
    require_argument(object, "type");
    vm_throw_new("System.NotSupportedException", "Emitted code cannot refer to a %s.", rt_type_of(object)->name);
}

md_token defined_token(const emitter *e, const gc_object *builder, table_id table)
{
    HASH_EACH_MATCH (probe, &e->definitions, builder_token(builder, table))
        return probe.index;
    return 0;
}

static uint32_t finish_signature(emitter *e, buffer *signature)
{
    uint32_t index = heap_add_blob(&e->module->signatures, buffer_span(signature, 0));
    buffer_free(signature);
    return index;
}

/* Types by name. */

static md_token loaded_assembly_token(emitter *e, const rt_assembly *assembly)
{
    module *m = e->module;
    uint32_t address_index =
        e->is_saving ? 0 : heap_add_blob(&m->md.blobs, (byte_span){(const uint8_t *)&assembly, sizeof assembly});
    assembly = e->is_saving || !assembly->is_emitted ? assembly->manifest : assembly;
    rt_version version = assembly->version;
    byte_span key = image_blob(assembly->image, COLUMN_ASSEMBLY_PUBLIC_KEY, 1);
    uint8_t token[PUBLIC_KEY_TOKEN_BYTES];
    uint32_t token_index = 0;
    if (e->is_saving && key.size) {
        compute_key_token(token, key.bytes, (int32_t)key.size);
        token_index = heap_add_blob(&m->md.blobs, (byte_span){token, sizeof token});
    }
    return module_add_shared(m, TABLE_ASSEMBLY_REF,
                             CELLS(version.major, version.minor, version.build, version.revision, 0, token_index,
                                   module_add_string(m, assembly->name), module_add_string(m, assembly->culture),
                                   address_index));
}

static md_token piece_token(emitter *e, const gc_object *builder)
{
    return module_add_shared(e->module, TABLE_ASSEMBLY_REF,
                             CELLS(0, 0, 0, 0, 0, 0, module_add_string(e->module, piece_name(builder)), 0, 0));
}

static md_token built_scope_token(emitter *e, const gc_object *type_builder)
{
    const gc_object *home = FIELD(gc_object *, type_builder, "pmodule"),
                    *created = FIELD(gc_object *, type_builder, "created");
    if (!e->is_saving)
        return created ? loaded_assembly_token(e, type_in(created)->assembly) : piece_token(e, type_builder);
    rt_assembly *identity = FIELD(rt_assembly *, home, "_impl");
    if (identity != FIELD(rt_assembly *, e->module_builder, "_impl"))
        return loaded_assembly_token(e, identity);
    return module_add_shared(e->module, TABLE_MODULE_REF, CELLS(emit_file_name(e, home)));
}

static md_token built_type_reference(emitter *e, const gc_object *builder, md_token assembly)
{
    const gc_object *enclosing = FIELD(gc_object *, builder, "nesting_type");
    md_token scope = enclosing ? built_type_reference(e, enclosing, assembly) : assembly;
    return module_add_shared(e->module, TABLE_TYPE_REF,
                             CELLS(scope, emit_string(e, FIELD(rt_string *, builder, "tname")),
                                   emit_string(e, FIELD(rt_string *, builder, "nspace"))));
}

static md_token built_definition_token(emitter *e, const gc_object *builder)
{
    md_token local =
        FIELD(gc_object *, builder, "pmodule") == e->module_builder ? defined_token(e, builder, TABLE_TYPE_DEF) : 0;
    return local ? local : built_type_reference(e, builder, built_scope_token(e, builder));
}

static md_token loaded_definition_token(emitter *e, rt_type *definition)
{
    const gc_object *builder = memo_find_object((memo_key){definition, MEMO_BUILDER});
    if (builder)
        return built_definition_token(e, builder);
    rt_type *enclosing = rt_enclosing_type(definition);
    md_token scope = enclosing ? loaded_definition_token(e, enclosing) : loaded_assembly_token(e, definition->assembly);
    return module_add_shared(e->module, TABLE_TYPE_REF,
                             CELLS(scope, module_add_string(e->module, definition->name),
                                   module_add_string(e->module, definition->name_space)));
}

/* Types in signatures. */

static gc_object *unwrapped(gc_object *type)
{
    return is_class(type, "EnumBuilder") ? FIELD(gc_object *, type, "_tb") : type;
}

/* Of a class or struct, with no arguments; 0 for any other type. */
static md_token definition_token(emitter *e, gc_object *type)
{
    if (is_class(type, "TypeBuilder"))
        return built_definition_token(e, type);
    rt_type *loaded = type ? vm_type_in_object(type) : NULL;
    bool is_definition = loaded && !loaded->element && !loaded->parameter && !loaded->signature && !loaded->definition;
    return is_definition ? loaded_definition_token(e, loaded) : 0;
}

static bool is_value_type(gc_object *definition)
{
    if (!is_class(definition, "TypeBuilder"))
        return type_in(definition)->is_value_type;
    const gc_object *parent = FIELD(gc_object *, definition, "parent");
    return parent == type_object(rt_core_type(vm_world, RT_CORE_VALUE_TYPE)) ||
           parent == type_object(rt_core_type(vm_world, RT_CORE_ENUM));
}

static const rt_array *arguments_of(gc_object *type)
{
    if (is_class(type, "TypeBuilder"))
        return FIELD(rt_array *, type, "generic_params");
    return type_array(type_in(type)->arguments, type_in(type)->argument_count);
}

static void add_type(emitter *e, buffer *out, gc_object *type);

static void add_counted_types(emitter *e, buffer *out, const rt_array *types)
{
    buffer_add_compressed(out, length_of(types));
    for (uint32_t i = 0; i < length_of(types); i++)
        add_type(e, out, item_at(types, i));
}

static void add_class(emitter *e, buffer *out, gc_object *definition, const rt_array *arguments)
{
    if (length_of(arguments))
        buffer_add_u8(out, ELEMENT_GENERICINST);
    buffer_add_u8(out, is_value_type(definition) ? ELEMENT_VALUETYPE : ELEMENT_CLASS);
    buffer_add_type_token(out, e->uses_builder_tokens ? new_builder_token(e->module_builder, definition)
                                                      : definition_token(e, definition));
    if (length_of(arguments))
        add_counted_types(e, out, arguments);
}

static void add_wrapper(emitter *e, buffer *out, element_type kind, gc_object *element, uint32_t rank)
{
    buffer_add_u8(out, kind);
    add_type(e, out, element);
    if (kind != ELEMENT_ARRAY)
        return;
    buffer_add_compressed(out, rank);
    buffer_add_compressed(out, 0);
    buffer_add_compressed(out, rank);
    for (uint32_t i = 0; i < rank; i++)
        buffer_add_compressed_signed(out, 0);
}

static void add_loaded_type(emitter *e, buffer *out, rt_type *type)
{
    element_type kind = element_type_of(type);
    if (type->element) {
        add_wrapper(e, out, kind, type_object(type->element), type->rank);
    } else if (kind == ELEMENT_CLASS || kind == ELEMENT_VALUETYPE || kind == ELEMENT_GENERICINST) {
        add_class(e, out, type_object(rt_definition_of(type)), arguments_of(type_object(type)));
    } else {
        buffer_add_u8(out, kind == ELEMENT_FNPTR ? ELEMENT_I : kind);
        if (type->parameter)
            buffer_add_compressed(out, type->parameter->position);
    }
}

/* Null is void. */
static void add_type(emitter *e, buffer *out, gc_object *type)
{
    type = unwrapped(type);
    if (!type) {
        buffer_add_u8(out, ELEMENT_VOID);
    } else if (vm_type_in_object(type)) {
        add_loaded_type(e, out, vm_type_in_object(type));
    } else if (is_class(type, "TypeBuilder")) {
        add_class(e, out, type, arguments_of(type));
    } else if (is_class(type, "TypeBuilderInstantiation")) {
        add_class(e, out, FIELD(gc_object *, type, "generic_type"), FIELD(rt_array *, type, "type_arguments"));
    } else if (is_class(type, "GenericTypeParameterBuilder")) {
        buffer_add_u8(out, FIELD(gc_object *, type, "mbuilder") ? ELEMENT_MVAR : ELEMENT_VAR);
        buffer_add_compressed(out, FIELD(uint32_t, type, "index"));
    } else if (is_class(type, "ArrayType")) {
        uint32_t rank = FIELD(uint32_t, type, "rank");
        add_wrapper(e, out, rank ? ELEMENT_ARRAY : ELEMENT_SZARRAY, FIELD(gc_object *, type, "m_baseType"), rank);
    } else if (is_class(type, "ByRefType") || is_class(type, "PointerType")) {
        add_wrapper(e, out, is_class(type, "ByRefType") ? ELEMENT_BYREF : ELEMENT_PTR,
                    FIELD(gc_object *, type, "m_baseType"), 0);
    } else {
        refuse(type);
    }
}

md_token emit_type_token(emitter *e, gc_object *type, bool wants_definition)
{
    type = unwrapped(type);
    md_token definition = definition_token(e, type);
    if (definition && (wants_definition || !length_of(arguments_of(type))))
        return definition;
    buffer signature = {0};
    add_type(e, &signature, type);
    return module_add_shared(e->module, TABLE_TYPE_SPEC, CELLS(finish_signature(e, &signature)));
}

/* Signatures of builders. */

static void add_modified_type(emitter *e, buffer *out, gc_object *type, const rt_array *required,
                              const rt_array *optional)
{
    for (uint32_t i = 0; i < length_of(required) + length_of(optional); i++) {
        bool is_required = i < length_of(required);
        buffer_add_u8(out, is_required ? ELEMENT_CMOD_REQD : ELEMENT_CMOD_OPT);
        buffer_add_type_token(
            out,
            emit_type_token(e, is_required ? item_at(required, i) : item_at(optional, i - length_of(required)), true));
    }
    add_type(e, out, type);
}

typedef struct call_shape {
    uint8_t header;
    uint32_t generic_count;
    gc_object *result;
    const rt_array *result_required, *result_optional;
    const rt_array *parameters, *required, *optional;
} call_shape;

static uint32_t emit_call_shape(emitter *e, call_shape shape)
{
    buffer out = {0};
    buffer_add_u8(&out, shape.header | (shape.generic_count ? SIGNATURE_GENERIC : 0));
    if (shape.generic_count)
        buffer_add_compressed(&out, shape.generic_count);
    buffer_add_compressed(&out, length_of(shape.parameters));
    add_modified_type(e, &out, shape.result, shape.result_required, shape.result_optional);
    for (uint32_t i = 0; i < length_of(shape.parameters); i++)
        add_modified_type(e, &out, item_at(shape.parameters, i), (const rt_array *)item_at(shape.required, i),
                          (const rt_array *)item_at(shape.optional, i));
    return finish_signature(e, &out);
}

/* For a method, constructor or property. */
static call_shape shape_with_parameters(const gc_object *builder, uint8_t header)
{
    return (call_shape){
        .header = header,
        .parameters = FIELD(rt_array *, builder, "parameters"),
        .required = FIELD(rt_array *, builder, "paramModReq"),
        .optional = FIELD(rt_array *, builder, "paramModOpt"),
    };
}

uint32_t emit_method_signature(emitter *e, gc_object *builder)
{
    uint8_t header = (FIELD(uint32_t, builder, "attrs") & METHOD_ATTR_STATIC ? 0 : SIGNATURE_HAS_THIS) |
                     ((FIELD(uint32_t, builder, "call_conv") & 3) == CONVENTION_VARARG ? SIGNATURE_VARARG : 0);
    call_shape shape = shape_with_parameters(builder, header);
    if (is_class(builder, "MethodBuilder")) {
        shape.generic_count = length_of(FIELD(rt_array *, builder, "generic_params"));
        shape.result = FIELD(gc_object *, builder, "rtype");
        shape.result_required = FIELD(rt_array *, builder, "returnModReq");
        shape.result_optional = FIELD(rt_array *, builder, "returnModOpt");
    }
    return emit_call_shape(e, shape);
}

uint32_t emit_property_signature(emitter *e, gc_object *builder)
{
    const gc_object *accessor = FIELD(gc_object *, builder, "get_method");
    accessor = accessor ? accessor : FIELD(gc_object *, builder, "set_method");
    bool is_static = accessor && FIELD(uint32_t, accessor, "attrs") & METHOD_ATTR_STATIC;
    call_shape shape = shape_with_parameters(builder, SIGNATURE_PROPERTY | (is_static ? 0 : SIGNATURE_HAS_THIS));
    shape.result = FIELD(gc_object *, builder, "type");
    return emit_call_shape(e, shape);
}

uint32_t emit_field_signature(emitter *e, gc_object *builder)
{
    buffer out = {0};
    buffer_add_u8(&out, SIGNATURE_FIELD);
    add_modified_type(e, &out, FIELD(gc_object *, builder, "type"), FIELD(rt_array *, builder, "modReq"),
                      FIELD(rt_array *, builder, "modOpt"));
    return finish_signature(e, &out);
}

uint32_t emit_helper_signature(emitter *e, const gc_object *helper, uint8_t header)
{
    const rt_array *types = FIELD(rt_array *, helper, "arguments");
    buffer out = {0};
    buffer_add_u8(&out, header);
    if (header == SIGNATURE_LOCALS)
        buffer_add_compressed(&out, length_of(types));
    for (uint32_t i = 0; i < length_of(types); i++)
        add_type(e, &out, item_at(types, i));
    return finish_signature(e, &out);
}

uint32_t emit_dynamic_signature(emitter *e, const gc_object *dynamic_method)
{
    return emit_call_shape(e, (call_shape){.result = FIELD(gc_object *, dynamic_method, "returnType"),
                                           .parameters = FIELD(rt_array *, dynamic_method, "parameters")});
}

uint32_t emit_locals_signature(emitter *e, const rt_array *local_builders)
{
    buffer out = {0};
    buffer_add_u8(&out, SIGNATURE_LOCALS);
    buffer_add_compressed(&out, length_of(local_builders));
    for (uint32_t i = 0; i < length_of(local_builders); i++) {
        const gc_object *local = item_at(local_builders, i);
        if (FIELD(bool, local, "is_pinned"))
            buffer_add_u8(&out, ELEMENT_PINNED);
        add_type(e, &out, FIELD(gc_object *, local, "type"));
    }
    return finish_signature(e, &out);
}

/* The unmanaged conventions are numbered from Winapi, which is cdecl here, and then as a signature's are. */
static md_token call_site_token(emitter *e, const gc_object *helper)
{
    uint32_t unmanaged = FIELD(uint32_t, helper, "unmanagedCallConv");
    call_shape shape = {
        .header =
            unmanaged > 1 ? unmanaged - 1 : unmanaged | (FIELD(uint32_t, helper, "callConv") & CONVENTION_HAS_THIS),
        .result = FIELD(gc_object *, helper, "returnType"),
        .parameters = FIELD(rt_array *, helper, "arguments"),
    };
    return module_add_shared(e->module, TABLE_STANDALONE_SIG, CELLS(emit_call_shape(e, shape)));
}

/* Signatures of loaded members: their own, modifiers and all, with the tokens changed. */

typedef struct translation {
    emitter *emitter;
    rt_assembly *from;
} translation;

static md_token translate_token(const void *context, md_token token)
{
    const translation *t = context;
    return emit_type_token(t->emitter, type_object(require_type(rt_type_from_token(t->from, token, (rt_context){0}))),
                           true);
}

static uint32_t translate_signature(emitter *e, rt_assembly *from, column_id column, md_token member)
{
    buffer out = {0};
    signature_map_tokens(&out, image_blob(from->image, column, token_row(member)), false,
                         (token_mapper){translate_token, &(translation){e, from}});
    return finish_signature(e, &out);
}

static uint32_t loaded_method_signature(emitter *e, rt_method *method)
{
    if (method->token)
        return translate_signature(e, method->owner->assembly, COLUMN_METHOD_DEF_SIGNATURE, method->token);
    const rt_signature *signature = require_signature(method);
    return emit_call_shape(e,
                           (call_shape){.header = SIGNATURE_HAS_THIS,
                                        .result = type_object(signature->result),
                                        .parameters = type_array(signature->parameters, signature->parameter_count)});
}

/* Members. */

/* A NULL owner means the member's own. */
static md_token member_token(emitter *e, gc_object *owner, gc_object *member)
{
    uint32_t name =
        emit_string(e, (rt_string *)call_getter(member, CORE_METHOD("System.Reflection.MemberInfo", "get_Name")));
    uint32_t signature;
    if (is_class(member, "MethodBuilder") || is_class(member, "ConstructorBuilder")) {
        signature = emit_method_signature(e, member);
    } else if (is_class(member, "FieldBuilder")) {
        signature = emit_field_signature(e, member);
    } else if (is_class(member, "MonoArrayMethod")) {
        signature = emit_call_shape(e, (call_shape){.header = SIGNATURE_HAS_THIS,
                                                    .result = FIELD(gc_object *, member, "ret"),
                                                    .parameters = FIELD(rt_array *, member, "parameters")});
    } else if (is_class(member, "RuntimeFieldInfo")) {
        signature =
            translate_signature(e, field_in(member)->owner->assembly, COLUMN_FIELD_SIGNATURE, field_in(member)->token);
    } else {
        signature = loaded_method_signature(e, method_in(member));
    }
    owner = owner ? owner : call_getter(member, CORE_METHOD("System.Reflection.MemberInfo", "get_DeclaringType"));
    return module_add_shared(e->module, TABLE_MEMBER_REF, CELLS(emit_type_token(e, owner, false), name, signature));
}

md_token emit_method_token(emitter *e, gc_object *method, bool wants_definition)
{
    gc_object *owner = NULL;
    const rt_array *arguments = NULL;
    if (is_class(method, "ConstructorOnTypeBuilderInst"))
        return member_token(e, FIELD(gc_object *, method, "instantiation"), FIELD(gc_object *, method, "cb"));
    if (is_class(method, "MethodOnTypeBuilderInst")) {
        owner = FIELD(gc_object *, method, "instantiation");
        arguments = FIELD(rt_array *, method, "method_arguments");
        method = FIELD(gc_object *, method, "base_method");
    }
    if (!arguments && is_class(method, "MethodBuilder") && !wants_definition)
        arguments = FIELD(rt_array *, method, "generic_params");
    if (!arguments && is_class(method, "RuntimeMethodInfo") && (method_in(method)->definition || !wants_definition))
        arguments = type_array(method_in(method)->arguments, method_in(method)->argument_count);

    md_token token = member_token(e, owner, method);
    if (!length_of(arguments))
        return token;
    buffer instance = {0};
    buffer_add_u8(&instance, SIGNATURE_INSTANTIATION);
    add_counted_types(e, &instance, arguments);
    return module_add_shared(e->module, TABLE_METHOD_SPEC, CELLS(token, finish_signature(e, &instance)));
}

/* The method's own signature, with more parameters after a sentinel. */
static md_token vararg_call_token(emitter *e, gc_object *method, const rt_array *extra_types)
{
    md_token declared = emit_method_token(e, method, false);
    if (!length_of(extra_types) || token_table(declared) != TABLE_MEMBER_REF)
        return declared;
    module *m = e->module;
    cursor fixed = cursor_over(heap_blob(&m->signatures, *module_cell(m, COLUMN_MEMBER_REF_SIGNATURE, declared)));
    signature_head head = signature_read_head(&fixed);
    buffer out = {0};
    buffer_add_u8(&out, head.header);
    buffer_add_compressed(&out, head.param_count + length_of(extra_types));
    buffer_add(&out, fixed.at, fixed.left);
    buffer_add_u8(&out, ELEMENT_SENTINEL);
    for (uint32_t i = 0; i < length_of(extra_types); i++)
        add_type(e, &out, item_at(extra_types, i));
    uint32_t signature = finish_signature(e, &out);
    return module_add_shared(m, TABLE_MEMBER_REF,
                             CELLS(*module_cell(m, COLUMN_MEMBER_REF_PARENT, declared),
                                   *module_cell(m, COLUMN_MEMBER_REF_NAME, declared), signature));
}

/* A kept dynamic method is a global method of its piece. */
static md_token dynamic_method_token(emitter *e, const gc_object *method)
{
    md_token globals = module_add_shared(e->module, TABLE_TYPE_REF,
                                         CELLS(piece_token(e, method), module_add_string(e->module, "<Module>"), 0));
    return module_add_shared(
        e->module, TABLE_MEMBER_REF,
        CELLS(globals, emit_string(e, FIELD(rt_string *, method, "name")), emit_dynamic_signature(e, method)));
}

static md_token string_token(emitter *e, const rt_string *string)
{
    buffer units = {0};
    buffer_add(&units, string->chars, (size_t)string->length * sizeof *string->chars);
    md_token token = module_add_user_string(e->module, &units);
    buffer_free(&units);
    if (!token)
        vm_throw_new("System.NotSupportedException", "The module's strings do not fit in its heap.");
    return token;
}

md_token emit_operand_token(emitter *e, gc_object *operand, bool wants_definition)
{
    require_argument(operand, "operand");
    if (is_class(operand, "String"))
        return string_token(e, (const rt_string *)operand);
    if (rt_type_of(operand)->kind == RT_SZARRAY)
        return vararg_call_token(e, item_at((rt_array *)operand, 0), (rt_array *)item_at((rt_array *)operand, 1));
    if (e->dynamic_method && is_class(operand, "DynamicMethod"))
        return dynamic_method_token(e, operand);
    if (is_class(operand, "SignatureHelper"))
        return call_site_token(e, operand);
    if (is_class(operand, "FieldOnTypeBuilderInst"))
        return member_token(e, FIELD(gc_object *, operand, "instantiation"), FIELD(gc_object *, operand, "fb"));
    if (vm_is_instance(operand, CORE_TYPE("System.Reflection.FieldInfo")))
        return member_token(e, NULL, operand);
    if (vm_is_instance(operand, CORE_TYPE("System.Type")))
        return emit_type_token(e, operand, wants_definition);
    return emit_method_token(e, operand, wants_definition);
}
