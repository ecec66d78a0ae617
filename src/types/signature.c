/* Decodes signatures (II.23.2) into types. Custom modifiers are dropped: they matter only to signature_match.c. */
#include "types/loader.h"

signature_reader loader_open_signature(rt_assembly *assembly, column_id column, uint32_t row, rt_context context)
{
    return (signature_reader){cursor_over(image_blob(assembly->image, column, row)), assembly, context, NULL};
}

static void *fail_signature(const signature_reader *reader, const char *problem)
{
    loader_fail_image(reader->assembly, "a signature %s", reader->bytes.failed ? "is cut short or garbled" : problem);
    return NULL;
}

rt_kind loader_primitive_kind(element_type element)
{
    _Static_assert(ELEMENT_R8 - ELEMENT_VOID == RT_R8 - RT_VOID, "the kinds are in the order of the element types");
    if (element >= ELEMENT_VOID && element <= ELEMENT_R8)
        return (rt_kind)(element - ELEMENT_VOID);
    return element == ELEMENT_I ? RT_I : element == ELEMENT_U ? RT_U : RT_STRUCT;
}

bool loader_accept_element(cursor *bytes, element_type element)
{
    return cursor_peek(bytes) == element && cursor_u8(bytes);
}

void loader_skip_modifiers(cursor *bytes)
{
    while (loader_accept_element(bytes, ELEMENT_CMOD_OPT) || loader_accept_element(bytes, ELEMENT_CMOD_REQD))
        cursor_compressed(bytes);
}

/* Sizes and lower bounds are no part of an array's type (II.14.2). */
static uint32_t read_array_rank(cursor *bytes)
{
    uint32_t rank = cursor_compressed(bytes);
    for (int list = 0; list < 2; list++)
        for (uint32_t left = cursor_compressed(bytes); left && !bytes->failed; left--)
            cursor_compressed(bytes);
    return rank;
}

static rt_type *read_named_type(signature_reader *reader)
{
    md_token token = cursor_type_token(&reader->bytes);
    if (!token)
        return fail_signature(reader, "names no type");
    return rt_type_from_token(reader->assembly, token, reader->context);
}

static rt_type *read_type_handle(signature_reader *reader)
{
    uintptr_t handle = (uintptr_t)cursor_number(&reader->bytes, sizeof handle);
    return reader->type_in_handle && handle ? reader->type_in_handle(handle)
                                            : fail_signature(reader, "has an unknown element type");
}

static rt_type *read_parameter(signature_reader *reader, bool is_method_parameter)
{
    uint32_t position = cursor_compressed(&reader->bytes);
    const rt_type *type = reader->context.type;
    const rt_method *method = reader->context.method;
    if (is_method_parameter && method && position < method->argument_count)
        return method->arguments[position];
    if (!is_method_parameter && type && position < type->argument_count)
        return type->arguments[position];
    loader_fail_image(reader->assembly, "a signature uses %s%u where there is no such generic parameter",
                      is_method_parameter ? "!!" : "!", position);
    return NULL;
}

static bool is_misplaced_ref_struct(const rt_assembly *user, const rt_type *argument, const rt_type *parameter)
{
    return !assembly_state(user)->is_in_library &&
           !(parameter->parameter->attributes & GENERIC_ATTR_ALLOW_BYREF_LIKE) && rt_is_byref_like(argument);
}

static bool is_valid_argument(const signature_reader *reader, const rt_type *argument, const rt_type *parameter)
{
    if (is_misplaced_ref_struct(reader->assembly, argument, parameter))
        return loader_fail_type(argument, "a ref struct cannot be the generic argument %s", parameter->name);
    if (argument->kind != RT_VOID && argument->kind != RT_BYREF && argument->kind != RT_POINTER &&
        argument->kind != RT_FUNCTION_POINTER && argument != world_of(argument)->core_types[RT_CORE_TYPED_REFERENCE])
        return true;
    return loader_fail_type(argument, "it cannot be a generic argument");
}

bool loader_read_instantiation(signature_reader *reader, rt_member *definition)
{
    rt_type *type = definition->type;
    rt_method *method = definition->method;
    uint32_t expected_count = type ? type->argument_count : method->argument_count;
    uint32_t count = cursor_compressed(&reader->bytes);
    if (count != expected_count || !count || (type ? type->definition != NULL : method->definition != NULL)) {
        rt_fail(RT_BAD_TYPE, "%s takes %u generic arguments, but %s gives it %u", type ? type->name : method->name,
                expected_count, reader->assembly->name, count);
        return false;
    }

    rt_type *few[FEW_ARGUMENTS];
    rt_type **arguments = argument_space(reader->assembly->world, few, count);
    for (uint32_t i = 0; i < count; i++) {
        arguments[i] = loader_read_type(reader);
        if (!arguments[i] || !is_valid_argument(reader, arguments[i], (type ? type->arguments : method->arguments)[i]))
            return false;
    }
    if (type)
        definition->type = rt_instantiate_type(type, arguments);
    else
        definition->method = rt_instantiate_method(method, arguments);
    return true;
}

static rt_type *read_generic_instance(signature_reader *reader)
{
    bool is_handle = loader_accept_element(&reader->bytes, ELEMENT_INTERNAL);
    if (!is_handle && !loader_accept_element(&reader->bytes, ELEMENT_CLASS) &&
        !loader_accept_element(&reader->bytes, ELEMENT_VALUETYPE))
        return fail_signature(reader, "instantiates something that is neither a class nor a value type");
    rt_member generic = {.type = is_handle ? read_type_handle(reader) : read_named_type(reader)};
    return generic.type && loader_read_instantiation(reader, &generic) ? generic.type : NULL;
}

static rt_type *read_wrapped_type(signature_reader *reader, element_type wrapper)
{
    rt_type *element = loader_read_type(reader);
    if (!element)
        return NULL;
    switch (wrapper) {
    case ELEMENT_PTR:
        return rt_pointer_to(element);
    case ELEMENT_BYREF:
        return element->kind == RT_BYREF ? fail_signature(reader, "has a byref to a byref") : rt_byref_to(element);
    case ELEMENT_SZARRAY:
        return rt_szarray_of(element);
    default:
        return rt_array_of(element, read_array_rank(&reader->bytes));
    }
}

static rt_type *read_compound_type(signature_reader *reader, element_type element)
{
    switch (element) {
    case ELEMENT_CLASS:
    case ELEMENT_VALUETYPE:
        return read_named_type(reader);
    case ELEMENT_INTERNAL:
        return read_type_handle(reader);
    case ELEMENT_GENERICINST:
        return read_generic_instance(reader);
    case ELEMENT_PTR:
    case ELEMENT_BYREF:
    case ELEMENT_SZARRAY:
    case ELEMENT_ARRAY:
        return read_wrapped_type(reader, element);
    case ELEMENT_FNPTR: {
        const rt_signature *signature = loader_read_method_signature(reader);
        return signature ? loader_function_pointer_to(reader->assembly->world, signature) : NULL;
    }
    case ELEMENT_PINNED:
        return loader_read_type(reader);
    default:
        return fail_signature(reader, "has an unknown element type");
    }
}

rt_type *loader_read_type(signature_reader *reader)
{
    rt_world *world = reader->assembly->world;
    loader_skip_modifiers(&reader->bytes);
    element_type element = cursor_u8(&reader->bytes);
    switch (element) {
    case ELEMENT_STRING:
        return world->core_types[RT_CORE_STRING];
    case ELEMENT_OBJECT:
        return world->core_types[RT_CORE_OBJECT];
    case ELEMENT_TYPEDBYREF:
        return world->core_types[RT_CORE_TYPED_REFERENCE];
    case ELEMENT_VAR:
    case ELEMENT_MVAR:
        return read_parameter(reader, element == ELEMENT_MVAR);
    default:
        break;
    }
    if (loader_primitive_kind(element) != RT_STRUCT)
        return world->primitives[loader_primitive_kind(element)];
    if (!loader_enter_nesting(world))
        return NULL;
    rt_type *type = read_compound_type(reader, element);
    loader_leave_nesting(world);
    return type;
}

rt_type *loader_read_field_type(signature_reader *reader)
{
    if (cursor_u8(&reader->bytes) != SIGNATURE_FIELD)
        return fail_signature(reader, "of a field has the wrong first byte");
    rt_type *type = loader_read_type(reader);
    return type && type->kind == RT_VOID ? fail_signature(reader, "gives a field the type void") : type;
}

static bool read_parameters(signature_reader *reader, rt_signature *signature)
{
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        if (loader_accept_element(&reader->bytes, ELEMENT_SENTINEL))
            signature->fixed_count = i;
        signature->parameters[i] = loader_read_type(reader);
        if (!signature->parameters[i])
            return false;
        if (signature->parameters[i]->kind == RT_VOID)
            return fail_signature(reader, "gives a parameter the type void");
    }
    return true;
}

rt_signature *loader_read_method_signature(signature_reader *reader)
{
    signature_head head = signature_read_head(&reader->bytes);
    uint32_t kind = head.header & SIGNATURE_KIND_MASK;
    if (kind == SIGNATURE_FIELD || kind == SIGNATURE_LOCALS || kind > SIGNATURE_UNMANAGED)
        return fail_signature(reader, "of a method has the wrong first byte");
    if (head.param_count >= reader->bytes.left)
        return fail_signature(reader, "counts more parameters than it holds");

    if (kind == SIGNATURE_FASTCALL && sizeof(void *) == 4) {
        rt_fail(RT_NOT_SUPPORTED, "ilk does not implement fastcall on IA-32");
        return NULL;
    }

    arena *memory = context_memory(reader->assembly, reader->context);
    rt_signature *signature = ARENA_NEW(memory, rt_signature);
    *signature = (rt_signature){
        .parameters = ARENA_ARRAY(memory, rt_type *, head.param_count),
        .parameter_count = head.param_count,
        .fixed_count = head.param_count,
        /* An explicit `this` is simply the first parameter. */
        .has_this = head.header & SIGNATURE_HAS_THIS && !(head.header & SIGNATURE_EXPLICIT_THIS),
        .is_vararg = kind == SIGNATURE_VARARG,
        .is_unmanaged = kind != SIGNATURE_DEFAULT && kind != SIGNATURE_VARARG && kind != SIGNATURE_PROPERTY,
    };
    signature->result = loader_read_type(reader);
    return signature->result && read_parameters(reader, signature) ? signature : NULL;
}

bool loader_value_layout(rt_type *type)
{
    return type->kind != RT_STRUCT || rt_load_layout(type);
}

bool loader_signature_layouts(const rt_signature *signature)
{
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (!loader_value_layout(signature->parameters[i]))
            return false;
    return loader_value_layout(signature->result);
}

const rt_signature *rt_signature_from_blob(rt_assembly *assembly, uint32_t blob, rt_context context)
{
    RT_LOCK_SCOPE(assembly->world);
    signature_reader reader = {cursor_over(image_blob_at(assembly->image, blob)), assembly, context, NULL};
    const rt_signature *signature = loader_read_method_signature(&reader);
    return signature && loader_signature_layouts(signature) ? signature : NULL;
}
