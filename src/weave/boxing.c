/* Code that turns arguments and results of any type into objects. A managed pointer gives what it points at, and an
 * unmanaged one an IntPtr. What may not live on the heap, such as a Span<T>, gives null. */
#include "weave/editor.h"

#include "types/members.h"

static void warn_of_unknown_struct(ilk_rewriter *r, md_token type)
{
    VEC_EACH (known, &r->unknown_structs)
        if (*known == type)
            return;
    VEC_PUSH(&r->as->arena, &r->unknown_structs, type);
    asm_warning(r->as, NULL, "values of %s are passed as null, since it is not known whether they can be boxed: %s",
                full_name(r, type), rt_last_error().message);
}

static bool can_box_struct(ilk_rewriter *r, md_token token)
{
    if (!image_has_token(r->img, token) || token_table(token) == TABLE_TYPE_SPEC)
        return true;
    rt_assembly *original = original_assembly(r);
    rt_type *type = original ? rt_type_from_token(original, token, (rt_context){0}) : NULL;
    if (!type) {
        warn_of_unknown_struct(r, token);
        return false;
    }
    bool is_restricted = strcmp(type->name_space, "System") == 0 &&
                         (strcmp(type->name, "ArgIterator") == 0 || strcmp(type->name, "RuntimeArgumentHandle") == 0 ||
                          strcmp(type->name, "TypedReference") == 0);
    return !is_restricted && !rt_is_byref_like(type);
}

static bool can_box_generic(const assembler *as, const generic_param_list *params, uint32_t number)
{
    return number < params->count &&
           !(*module_cell(&as->module, COLUMN_GENERIC_PARAM_FLAGS, params->items[number].token) &
             GENERIC_ATTR_ALLOW_BYREF_LIKE);
}

static md_token type_spec(editor *e, byte_span type)
{
    module *m = &e->as->module;
    return module_add_shared(m, TABLE_TYPE_SPEC, CELLS(heap_add_blob(&m->signatures, type)));
}

md_token type_token(editor *e, byte_span type)
{
    cursor c = cursor_over(type);
    uint8_t element = cursor_u8(&c);
    return element == ELEMENT_CLASS || element == ELEMENT_VALUETYPE ? cursor_type_token(&c) : type_spec(e, type);
}

static md_token primitive_type(editor *e, element_type element)
{
    return type_spec(e, (byte_span){(const uint8_t[]){(uint8_t)element}, 1});
}

typedef struct boxing {
    bool is_possible;
    md_token type; /* 0 for a reference type, which needs no boxing */
} boxing;

static boxing boxing_of(editor *e, byte_span type)
{
    const assembler *as = e->as;
    cursor c = cursor_over(type);
    element_type element = (element_type)cursor_u8(&c);
    bool is_possible = true;
    switch (element) {
    case ELEMENT_STRING:
    case ELEMENT_OBJECT:
    case ELEMENT_CLASS:
    case ELEMENT_SZARRAY:
    case ELEMENT_ARRAY:
        return (boxing){true, 0};
    case ELEMENT_PTR:
    case ELEMENT_FNPTR:
        return (boxing){true, primitive_type(e, ELEMENT_I)};
    case ELEMENT_VALUETYPE: {
        md_token token = cursor_type_token(&c);
        return (boxing){can_box_struct(e->r, token), token};
    }
    case ELEMENT_GENERICINST:
        if (cursor_u8(&c) == ELEMENT_CLASS)
            return (boxing){true, 0};
        is_possible = can_box_struct(e->r, cursor_type_token(&c));
        break;
    case ELEMENT_VAR:
        is_possible = can_box_generic(as, &class_of(as, as->current_class)->generics, cursor_compressed(&c));
        break;
    case ELEMENT_MVAR:
        is_possible = can_box_generic(as, &as->code.generics, cursor_compressed(&c));
        break;
    default:
        is_possible = element_fixed_size(element) || element == ELEMENT_I || element == ELEMENT_U;
    }
    return (boxing){is_possible, is_possible ? type_spec(e, type) : 0};
}

bool can_box(editor *e, byte_span type)
{
    return boxing_of(e, type).is_possible;
}

void emit_boxed(editor *e, cil_op load, uint32_t variable_index, byte_span type)
{
    cursor c = cursor_over(type);
    signature_skip_modifiers(&c);
    bool is_byref = cursor_peek(&c) == ELEMENT_BYREF;
    cursor_take(&c, is_byref);
    signature_skip_modifiers(&c);
    boxing how = boxing_of(e, cursor_rest(&c));
    if (!how.is_possible) {
        emit(e, CIL_LDNULL, 0);
        return;
    }

    uint32_t done = new_label(e);
    if (is_byref) { /* which may be null */
        emit(e, CIL_LDNULL, 0);
        emit(e, load, variable_index);
        emit(e, CIL_BRFALSE, done);
        emit(e, CIL_POP, 0);
    }
    emit(e, load, variable_index);
    if (is_byref)
        emit(e, how.type ? CIL_LDOBJ : CIL_LDIND_REF, how.type);
    if (how.type)
        emit(e, CIL_BOX, how.type);
    place_label(e, done);
}

void emit_argument_array(editor *e)
{
    uint32_t count = e->types.count - 1;
    emit(e, CIL_LDC_I4, count);
    emit(e, CIL_NEWARR, core_class(e->as, "System.Object"));
    for (uint32_t i = 0; i < count; i++) {
        emit(e, CIL_DUP, 0);
        emit(e, CIL_LDC_I4, i);
        emit_boxed(e, CIL_LDARG, i + e->as->code.has_this, e->types.items[i + 1]);
        emit(e, CIL_STELEM_REF, 0);
    }
}
