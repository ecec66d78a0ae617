/* One call to a patch. Each parameter's name picks a variable of the patched method, which is passed by value or by
 * reference. It is boxed or cast only if the parameter's type differs from its own. */
#include "weave/patching.h"

#include <stdlib.h>

/* An argument, a local or a field. */
typedef struct variable_place {
    cil_op load, address, store;
    uint32_t operand;
    byte_span type;   /* of the value */
    bool is_indirect; /* the variable is a managed pointer to the value */
} variable_place;

/* A variable that is passed by reference as another type, by way of a local. */
typedef struct stand_in {
    variable_place place;
    uint32_t local;
} stand_in;

typedef struct patch_call {
    patch_site *site;
    editor *e;
    const patch_use *use;
    byte_span *inferred; /* the patch's type arguments */
    VEC(stand_in) stand_ins;
    uint32_t argument_array; /* a local, or NO_LOCAL */
} patch_call;

#define call_error(c, word, ...) patch_error((c)->site->set, (c)->use->p, word, __VA_ARGS__)

static const char *target_name(const patch_call *c)
{
    return full_name(c->e->r, c->e->now.method);
}

static variable_place place_of(cil_op load, cil_op address, cil_op store, uint32_t operand, byte_span type)
{
    variable_place place = {load, address, store, operand, {0}, false};
    place.type = value_type_of(type, &place.is_indirect);
    return place;
}

static variable_place local_place(uint32_t local, byte_span type)
{
    return place_of(CIL_LDLOC, CIL_LDLOCA, CIL_STLOC, local, type);
}

/* The first parameter is number 1. */
static variable_place parameter_place(const editor *e, uint32_t number)
{
    return place_of(CIL_LDARG, CIL_LDARGA, CIL_STARG, number - 1 + e->as->code.has_this, e->types.items[number]);
}

static void emit_access(editor *e, const variable_place *place, cil_op op)
{
    if (place->load == CIL_LDFLD)
        emit(e, CIL_LDARG, 0);
    emit(e, op, place->operand);
}

static void emit_value(editor *e, const variable_place *place)
{
    emit_access(e, place, place->load);
    if (place->is_indirect)
        emit(e, CIL_LDOBJ, type_token(e, place->type));
}

static void emit_address(editor *e, const variable_place *place)
{
    emit_access(e, place, place->is_indirect ? place->load : place->address);
}

static void begin_store(editor *e, const variable_place *place)
{
    if (place->is_indirect)
        emit_address(e, place);
    else if (place->load == CIL_LDFLD)
        emit(e, CIL_LDARG, 0);
}

/* Stores the object that has been pushed since begin_store. */
static void store_object(editor *e, const variable_place *place)
{
    md_token type = type_token(e, place->type);
    emit(e, CIL_UNBOX_ANY, type);
    emit(e, place->is_indirect ? CIL_STOBJ : place->store, place->is_indirect ? type : place->operand);
}

static bool is_struct(ilk_rewriter *r, md_token type)
{
    md_token base = *module_cell(&r->as->module, COLUMN_TYPE_DEF_EXTENDS, type);
    const char *name = base ? full_name(r, base) : "";
    return strcmp(name, "System.Enum") == 0 ||
           (strcmp(name, "System.ValueType") == 0 && strcmp(full_name(r, type), "System.Enum") != 0);
}

/* The method's class, with its own generic parameters as arguments. */
static byte_span own_type(editor *e)
{
    assembler *as = e->as;
    byte_span named =
        named_type(e->r, is_struct(e->r, as->current_class) ? ELEMENT_VALUETYPE : ELEMENT_CLASS, as->current_class);
    uint32_t count = class_of(as, as->current_class)->generics.count;
    if (!count)
        return named;
    buffer_add_u8(&as->bytes, ELEMENT_GENERICINST);
    buffer_add(&as->bytes, named.bytes, named.size);
    buffer_add_compressed(&as->bytes, count);
    for (uint32_t i = 0; i < count; i++) {
        buffer_add_u8(&as->bytes, ELEMENT_VAR);
        buffer_add_compressed(&as->bytes, i);
    }
    return take_bytes(as, &e->scratch, 0);
}

static bool has_circular_bases(const assembler *as, md_token type)
{
    for (uint32_t left = as->classes.count; left > 0 && token_table(type) == TABLE_TYPE_DEF; left--)
        type = *module_cell(&as->module, COLUMN_TYPE_DEF_EXTENDS, type);
    return token_table(type) == TABLE_TYPE_DEF;
}

/* Visits the fields of the method's class, and then of those base classes that are in this module and not generic. */
static const member_info *next_field(const assembler *as, const member_info *field)
{
    md_token owner = field ? field->owner : as->current_class;
    uint32_t next = field ? field->previous : class_of(as, owner)->last_member;
    for (;;) {
        for (; next; next = as->members.items[next - 1].previous)
            if (token_table(as->members.items[next - 1].token) == TABLE_FIELD)
                return &as->members.items[next - 1];
        owner = *module_cell(&as->module, COLUMN_TYPE_DEF_EXTENDS, owner);
        if (token_table(owner) != TABLE_TYPE_DEF || has_circular_bases(as, owner))
            return NULL;
        next = class_of(as, owner)->last_member;
    }
}

static bool is_usable_field(const assembler *as, const member_info *field)
{
    uint32_t flags = *module_cell(&as->module, COLUMN_FIELD_FLAGS, field->token);
    return !(flags & FIELD_ATTR_LITERAL) && (flags & FIELD_ATTR_STATIC || as->code.has_this);
}

static variable_place field_place(editor *e, const member_info *field)
{
    module *m = &e->as->module;
    uint32_t *flags = module_cell(m, COLUMN_FIELD_FLAGS, field->token);
    if (field->owner != e->as->current_class && (*flags & ACCESS_MASK) == ACCESS_PRIVATE)
        *flags ^= ACCESS_PRIVATE ^ ACCESS_FAM_AND_ASSEM;
    bool is_static = *flags & FIELD_ATTR_STATIC;
    byte_span signature = heap_blob(&m->signatures, field->signature);
    cursor c = cursor_at((byte_span){arena_copy(&e->scratch, signature.bytes, signature.size), signature.size}, 1);
    byte_span type = next_type(&c);
    md_token token = field->token;
    if (class_of(e->as, field->owner)->generics.count)
        token =
            module_add_shared(m, TABLE_MEMBER_REF, CELLS(type_token(e, own_type(e)), field->name, field->signature));
    return is_static ? place_of(CIL_LDSFLD, CIL_LDSFLDA, CIL_STSFLD, token, type)
                     : place_of(CIL_LDFLD, CIL_LDFLDA, CIL_STFLD, token, type);
}

static variable_place state_place(patch_call *c, byte_span type)
{
    const patch *p = c->use->p;
    VEC_EACH (state, &c->site->states)
        if (state->first_user->file == p->file && state->first_user->type == p->type)
            return local_place(state->local, state->type);
    if (c->use->generic_count) {
        cursor declared = cursor_over(type);
        buffer arguments = {0};
        for (uint32_t i = 0; i < c->use->generic_count && c->inferred[i].size; i++)
            buffer_add(&arguments, c->inferred[i].bytes, c->inferred[i].size);
        signature_substitute(&c->e->as->bytes, &declared, (generic_arguments){.of_method = buffer_span(&arguments, 0)});
        buffer_free(&arguments);
        type = take_bytes(c->e->as, &c->e->scratch, 0);
    }
    state_local added = {p, new_local(c->e, type, NULL), type};
    VEC_PUSH(&c->e->scratch, &c->site->states, added);
    return local_place(added.local, type);
}

static variable_place new_temporary(editor *e, byte_span type)
{
    variable_place place = local_place(new_local(e, type, NULL), type);
    emit(e, CIL_STLOC, place.operand);
    return place;
}

static variable_place original_method(editor *e)
{
    ilk_rewriter *r = e->r;
    assembler *as = e->as;
    md_token base = library_class(r, "System.Reflection.MethodBase");
    byte_span types[] = {named_type(r, ELEMENT_CLASS, base),
                         named_type(r, ELEMENT_VALUETYPE, library_class(r, "System.RuntimeMethodHandle")),
                         named_type(r, ELEMENT_VALUETYPE, library_class(r, "System.RuntimeTypeHandle"))};
    buffer_add_u8(&as->bytes, SIGNATURE_DEFAULT);
    buffer_add_u8(&as->bytes, COUNT_OF(types) - 1);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        buffer_add(&as->bytes, types[i].bytes, types[i].size);
    uint32_t signature = heap_add_blob(&as->module.signatures, take_bytes(as, &e->scratch, 0));
    emit(e, CIL_LDTOKEN, e->now.method);
    emit(e, CIL_LDTOKEN, as->current_class);
    emit(e, CIL_CALL, member_ref(as, base, intern_text(as, "GetMethodFromHandle"), signature, NULL));
    return new_temporary(e, types[0]);
}

static variable_place argument_array(patch_call *c)
{
    static const uint8_t objects[] = {ELEMENT_SZARRAY, ELEMENT_OBJECT};
    emit_argument_array(c->e);
    variable_place place = new_temporary(c->e, (byte_span){objects, sizeof objects});
    c->argument_array = place.operand;
    return place;
}

static const char *parameter_name(const editor *e, uint32_t number)
{
    const symbol *name = e->as->code.params.items[number].name;
    return name ? name->text : "";
}

/* Returns 0 if there is none. `__0` names the first, whatever it is called. */
static uint32_t parameter_number(const editor *e, const char *name)
{
    for (uint32_t number = 1; number < e->types.count; number++)
        if (strcmp(parameter_name(e, number), name) == 0)
            return number;
    if (strncmp(name, "__", 2) != 0 || !name[2] || name[2 + strspn(name + 2, "0123456789")])
        return 0;
    unsigned long index = strtoul(name + 2, NULL, 10);
    return index < e->types.count - 1 ? (uint32_t)index + 1 : 0;
}

/* Returns a place with no type if the name means nothing here. */
static variable_place find_place(patch_call *c, const char *name, byte_span wanted)
{
    static const uint8_t boolean = ELEMENT_BOOLEAN;
    editor *e = c->e;
    assembler *as = e->as;
    if (strcmp(name, "__instance") == 0 && as->code.has_this) {
        byte_span type = own_type(e);
        return (variable_place){CIL_LDARG, CIL_LDARGA, CIL_STARG, 0, type, !is_reference_type(type)};
    }
    if (strcmp(name, "__instance") == 0 && is_reference_type(wanted)) {
        emit(e, CIL_LDNULL, 0);
        return new_temporary(e, wanted);
    }
    if (strcmp(name, "__result") == 0 && e->now.result != NO_LOCAL)
        return local_place(e->now.result, e->types.items[0]);
    if (strcmp(name, "__exception") == 0 && c->use->p->kind == PATCH_FINALIZER)
        return local_place(c->site->exception, as->code.local_types.items[c->site->exception]);
    if (strcmp(name, "__runOriginal") == 0)
        return local_place(c->site->runs_original, (byte_span){&boolean, 1});
    if (strcmp(name, "__state") == 0)
        return state_place(c, wanted);
    if (strcmp(name, "__originalMethod") == 0)
        return original_method(e);
    if (strcmp(name, "__args") == 0)
        return argument_array(c);
    for (const member_info *field = NULL; strncmp(name, "___", 3) == 0 && (field = next_field(as, field));)
        if (is_usable_field(as, field) && strcmp(heap_string(&as->module.md.strings, field->name), name + 3) == 0)
            return field_place(e, field);
    uint32_t number = parameter_number(e, name);
    return number ? parameter_place(e, number) : (variable_place){0};
}

static void report_unknown_name(patch_call *c, const char *name)
{
    const editor *e = c->e;
    const assembler *as = e->as;
    buffer known = {0};
    for (uint32_t number = 1; number < e->types.count; number++)
        buffer_printf(&known, "%s, ", parameter_name(e, number));
    for (const member_info *field = NULL; (field = next_field(as, field));)
        if (is_usable_field(as, field) && !strchr(heap_string(&as->module.md.strings, field->name), '<'))
            buffer_printf(&known, "___%s, ", heap_string(&as->module.md.strings, field->name));
    call_error(
        c, name, "'%s' matches nothing in %s, which has %s%s%s%s__state, __args, __originalMethod and __runOriginal",
        name, target_name(c), buffer_text(&known), as->code.has_this ? "__instance, " : "",
        e->now.result != NO_LOCAL ? "__result, " : "", c->use->p->kind == PATCH_FINALIZER ? "__exception, " : "");
    buffer_free(&known);
}

static bool is_match(patch_call *c, byte_span wanted, byte_span actual)
{
    return types_match(c->e->r, wanted, actual, c->inferred, c->use->generic_count);
}

static bool is_pointer(byte_span type)
{
    return type.bytes[0] == ELEMENT_PTR || type.bytes[0] == ELEMENT_FNPTR;
}

/* Whether a cast could succeed, as far as the signatures alone tell. */
static bool may_convert(editor *e, byte_span wanted, byte_span actual)
{
    uint8_t to = wanted.bytes[0], from = actual.bytes[0];
    bool could_be_anything = from == ELEMENT_OBJECT || from == ELEMENT_VAR || from == ELEMENT_MVAR;
    bool fits = to == ELEMENT_STRING || to == ELEMENT_SZARRAY ? could_be_anything || from == to : true;
    return is_reference_type(wanted) && fits && !is_pointer(actual) && can_box(e, actual);
}

static void pass(patch_call *c, const char *name, const variable_place *place, byte_span declared)
{
    editor *e = c->e;
    bool is_byref;
    byte_span wanted = value_type_of(declared, &is_byref);
    if (is_match(c, wanted, place->type)) {
        (is_byref ? emit_address : emit_value)(e, place);
        return;
    }
    if (!may_convert(e, wanted, place->type)) {
        call_error(c, name, "'%s' is a %s in %s, not a %s", name, reflected_name(e->r, place->type), target_name(c),
                   reflected_name(e->r, wanted));
        return;
    }
    emit_value(e, place);
    if (!is_reference_type(place->type))
        emit(e, CIL_BOX, type_token(e, place->type));
    if (wanted.bytes[0] != ELEMENT_OBJECT)
        emit(e, CIL_CASTCLASS, type_token(e, wanted));
    if (!is_byref)
        return;
    stand_in added = {*place, new_temporary(e, wanted).operand};
    VEC_PUSH(&e->scratch, &c->stand_ins, added);
    emit(e, CIL_LDLOCA, added.local);
}

/* What a prefix stores in `__args` becomes the arguments. An `in` parameter may point at memory that is read-only. */
static void restore_arguments(patch_call *c)
{
    editor *e = c->e;
    for (uint32_t number = 1; number < e->types.count; number++) {
        variable_place place = parameter_place(e, number);
        md_token row = e->as->code.params.items[number].row;
        bool is_in = row && *module_cell(&e->as->module, COLUMN_PARAM_FLAGS, row) & PARAM_ATTR_IN;
        if (is_pointer(place.type) || !can_box(e, place.type) || (place.is_indirect && is_in) ||
            (!place.is_indirect && c->use->p->kind != PATCH_PREFIX))
            continue;
        uint32_t done = new_label(e);
        if (place.is_indirect) {
            emit_address(e, &place);
            emit(e, CIL_BRFALSE, done);
        }
        begin_store(e, &place);
        emit(e, CIL_LDLOC, c->argument_array);
        emit(e, CIL_LDC_I4, number - 1);
        emit(e, CIL_LDELEM_REF, 0);
        store_object(e, &place);
        place_label(e, done);
    }
}

static md_token instantiate(patch_call *c)
{
    assembler *as = c->e->as;
    if (!c->use->generic_count)
        return c->use->callee;
    buffer_add_u8(&as->bytes, SIGNATURE_INSTANTIATION);
    buffer_add_compressed(&as->bytes, c->use->generic_count);
    for (uint32_t i = 0; i < c->use->generic_count; i++) {
        if (!c->inferred[i].size)
            call_error(c, NULL, "its parameters do not tell what its generic parameter %u is in %s", i + 1,
                       target_name(c));
        buffer_add(&as->bytes, c->inferred[i].bytes, c->inferred[i].size);
    }
    uint32_t arguments = heap_add_blob(&as->module.signatures, take_bytes(as, &c->e->scratch, 0));
    return module_add_shared(&as->module, TABLE_METHOD_SPEC, CELLS(c->use->callee, arguments));
}

/* Returns whether the patch is a postfix that takes the result as its first parameter, and returns the new one. */
static bool check_result(patch_call *c)
{
    const patch_use *use = c->use;
    const char *type = reflected_name(c->e->r, use->types[0]);
    if (strcmp(type, "System.Void") == 0)
        return false;
    if (use->p->kind == PATCH_PREFIX && strcmp(type, "System.Boolean") != 0)
        call_error(c, NULL, "a prefix returns void or bool, not %s", type);
    if (use->p->kind == PATCH_FINALIZER && strcmp(type, "System.Exception") != 0)
        call_error(c, NULL, "a finalizer returns void or System.Exception, not %s", type);
    if (use->p->kind != PATCH_POSTFIX)
        return false;
    byte_span result = c->e->types.items[0];
    if (c->e->now.result == NO_LOCAL || !use->parameter_count || !is_match(c, use->types[0], result) ||
        !is_match(c, use->types[1], result))
        call_error(c, NULL, "a postfix returns void, or else takes first and returns the result of %s, a %s",
                   target_name(c), reflected_name(c->e->r, result));
    return true;
}

void emit_patch_call(patch_site *site, const patch_use *use)
{
    editor *e = site->e;
    patch_call *c = &(patch_call){site, e, use, ARENA_ARRAY(&e->scratch, byte_span, use->generic_count + 1),
                                  .argument_array = NO_LOCAL};
    bool takes_result = check_result(c);
    if (takes_result)
        emit(e, CIL_LDLOC, e->now.result);
    for (uint32_t i = 1 + takes_result; i <= use->parameter_count && !site->set->has_failed; i++) {
        bool is_byref;
        variable_place place = find_place(c, use->names[i], value_type_of(use->types[i], &is_byref));
        if (place.type.size)
            pass(c, use->names[i], &place, use->types[i]);
        else
            report_unknown_name(c, use->names[i]);
    }
    if (site->set->has_failed)
        return;
    emit(e, CIL_CALL, instantiate(c));
    if (c->argument_array != NO_LOCAL)
        restore_arguments(c);
    VEC_EACH (passed, &c->stand_ins) {
        begin_store(e, &passed->place);
        emit(e, CIL_LDLOC, passed->local);
        store_object(e, &passed->place);
    }
}
