/* Method bodies, and the operands of their instructions. */
#include "format/body.h"
#include "types/dynamic.h"
#include "types/loader.h"
#include "types/outline.h"

static uint32_t body_rva(const rt_method *method)
{
    return image_cell(image_of(method->owner), COLUMN_METHOD_DEF_RVA, token_row(method->token));
}

bool rt_method_has_body(const rt_method *method)
{
    uint32_t code_type = method->implementation_attributes & METHOD_IMPL_CODE_TYPE_MASK;
    return method_state(method)->body || (code_type == METHOD_IMPL_IL && body_rva(method));
}

/* A class is checked when it gets a vtable, but a struct can be used without one. */
static bool check_struct(rt_type *type)
{
    return type->kind != RT_STRUCT || loader_validate(type);
}

static bool load_locals(rt_body *body, md_token token, bool is_outline)
{
    rt_assembly *assembly = body->method->owner->assembly;
    signature_reader reader =
        loader_open_signature(assembly, COLUMN_STANDALONE_SIG_SIGNATURE, token_row(token), rt_context_of(body->method));
    uint32_t kind = cursor_u8(&reader.bytes);
    uint32_t count = cursor_compressed(&reader.bytes);
    if (token_table(token) != TABLE_STANDALONE_SIG || kind != SIGNATURE_LOCALS || count > reader.bytes.left) {
        loader_fail_image(assembly, "the locals of %s have no valid signature", body->method->name);
        return false;
    }

    rt_local *locals = ARENA_ARRAY(method_memory(body->method), rt_local, count);
    for (uint32_t i = 0; i < count; i++) {
        loader_skip_modifiers(&reader.bytes);
        locals[i].is_pinned = loader_accept_element(&reader.bytes, ELEMENT_PINNED);
        locals[i].type = is_outline ? loader_read_type_or_skip(&reader) : loader_read_type(&reader);
        if (is_outline && (!locals[i].type || locals[i].type->kind != RT_VOID))
            continue;
        if (!locals[i].type || !loader_value_layout(locals[i].type) || !check_struct(locals[i].type))
            return false;
        if (locals[i].type->kind == RT_VOID) {
            rt_fail(RT_INVALID_PROGRAM, "local %u of %s has the type void", i, rt_method_name(body->method).text);
            return false;
        }
    }
    body->locals = locals;
    body->local_count = count;
    return true;
}

static bool load_clauses(rt_body *body, const method_body *decoded, bool is_outline)
{
    static const rt_clause_kind kinds[] = {[CLAUSE_CATCH] = RT_CATCH,
                                           [CLAUSE_FILTER] = RT_FILTER,
                                           [CLAUSE_FINALLY] = RT_FINALLY,
                                           [CLAUSE_FAULT] = RT_FAULT};
    rt_clause *clauses = ARENA_ARRAY(method_memory(body->method), rt_clause, decoded->clause_count);
    for (uint32_t i = 0; i < decoded->clause_count; i++) {
        const exception_clause *raw = &decoded->clauses[i];
        clauses[i] = (rt_clause){
            .kind = kinds[raw->kind],
            .try_start = raw->try_start,
            .try_end = raw->try_end,
            .handler_start = raw->handler_start,
            .handler_end = raw->handler_end,
            .filter_start = raw->kind == CLAUSE_FILTER ? raw->filter_start : 0,
        };
        if (raw->kind != CLAUSE_CATCH)
            continue;
        clauses[i].caught_type = rt_resolve_type(body, raw->catch_type);
        if (!clauses[i].caught_type && !is_outline)
            return false;
    }
    body->clauses = clauses;
    body->clause_count = decoded->clause_count;
    return true;
}

static const rt_body *load_body(rt_method *method, bool is_outline)
{
    RT_LOCK_SCOPE(world_of(method->owner));
    loaded_method *state = method_state(method);
    if (state->body)
        return state->body;
    if (!rt_method_has_body(method)) {
        rt_fail(RT_INVALID_PROGRAM, "%s has no IL", rt_method_name(method).text);
        return NULL;
    }

    if (!loader_check_expansion(locked_world, loader_deepest_nesting(method->arguments, method->argument_count)))
        return NULL;

    method_body decoded;
    const char *problem =
        image_method_body(method_memory(method), image_of(method->owner), token_row(method->token), &decoded);
    if (problem) {
        loader_fail_image(method->owner->assembly, "in %s, %s", rt_method_name(method).text, problem);
        return NULL;
    }
    rt_body body = {
        .method = method,
        .code = decoded.code.bytes,
        .code_bytes = decoded.code.size,
        .max_stack = decoded.max_stack,
        .zeroes_locals = decoded.init_locals,
    };
    if ((decoded.locals && !load_locals(&body, decoded.locals, is_outline)) ||
        !load_clauses(&body, &decoded, is_outline))
        return NULL;
    const rt_body *loaded = arena_copy(method_memory(method), &body, sizeof body);
    state->body = is_outline ? NULL : loaded;
    return loaded;
}

const rt_body *rt_method_body(rt_method *method)
{
    return load_body(method, false);
}

const rt_body *rt_outline_body(rt_method *method)
{
    return load_body(method, true);
}

static bool load_method(rt_method *method)
{
    bool is_checked = method->definition && !assembly_state(method->owner->assembly)->is_in_library &&
                      !method->owner->is_open && !loader_has_open_type(method->arguments, method->argument_count);
    return rt_load_layout(method->owner) && (!is_checked || rt_check_method_constraints(method));
}

static bool find_member(const rt_body *body, uint32_t token, rt_member *member)
{
    if (!body->handles)
        return rt_member_from_token(body->method->owner->assembly, token, rt_context_of(body->method), member);
    const rt_handle *handle = rt_resolve_handle(body, token);
    if (handle)
        *member = handle->member;
    return handle != NULL;
}

static bool expect_operand(const rt_body *body, uint32_t token, bool is_expected, const char *expected)
{
    if (!is_expected)
        rt_fail(RT_INVALID_PROGRAM, "in %s, the token 0x%08x is not a %s", rt_method_name(body->method).text, token,
                expected);
    return is_expected;
}

static bool load_member(const rt_body *body, uint32_t token, rt_member *member)
{
    if (!find_member(body, token, member))
        return false;
    if (member->type)
        return rt_load_layout(member->type) && check_struct(member->type);
    if (member->field)
        return rt_load_field(member->field) && loader_validate(member->field->owner);
    return expect_operand(body, token, member->method != NULL, "type or member") && load_method(member->method);
}

/* The cache cell for a token, or NULL if the token's meaning may differ between methods. */
static operand_cell *cell_for(const rt_body *body, md_token token)
{
    const rt_method *method = body->method;
    const loaded_assembly *assembly = assembly_state(method->owner->assembly);
    table_id table = token_table(token);
    if (body->handles || !image_has_token(&assembly->image, token) || !assembly->operands[table])
        return NULL;
    bool may_name_parameters = table == TABLE_TYPE_SPEC || table == TABLE_MEMBER_REF || table == TABLE_METHOD_SPEC;
    if (may_name_parameters && (method->argument_count > 0 || method->owner->argument_count > 0))
        return NULL;
    return &assembly->operands[table][token_row(token)];
}

/* A cell holds a member's address, tagged in its low bits with the kind of member. */
enum { TYPE_TAG = 1, FIELD_TAG = 2, METHOD_TAG = 3, TAG_MASK = 3 };
_Static_assert(_Alignof(rt_field) > TAG_MASK, "a tag must fit beside an address");

static uintptr_t tagged(const void *address, uintptr_t tag)
{
    return address ? (uintptr_t)address | tag : 0;
}

static void *untagged(uintptr_t kept, uintptr_t tag)
{
    return (kept & TAG_MASK) == tag ? (void *)(kept ^ tag) : NULL;
}

/* Most operands are cached, and those need no lock. */
bool rt_resolve_member(const rt_body *body, uint32_t token, rt_member *member)
{
    operand_cell *cell = cell_for(body, token);
    uintptr_t kept = cell ? atomic_load_explicit(cell, memory_order_acquire) : 0;
    if (kept) {
        *member = (rt_member){
            .type = untagged(kept, TYPE_TAG), .field = untagged(kept, FIELD_TAG), .method = untagged(kept, METHOD_TAG)};
        return true;
    }
    RT_LOCK_SCOPE(world_of(body->method->owner));
    if (!load_member(body, token, member))
        return false;
    kept = tagged(member->type, TYPE_TAG) | tagged(member->field, FIELD_TAG) | tagged(member->method, METHOD_TAG);
    if (cell)
        atomic_store_explicit(cell, kept, memory_order_release);
    return true;
}

rt_type *rt_resolve_type(const rt_body *body, uint32_t token)
{
    rt_member member;
    bool is_found = rt_resolve_member(body, token, &member);
    return is_found && expect_operand(body, token, member.type != NULL, "type") ? member.type : NULL;
}

rt_field *rt_resolve_field(const rt_body *body, uint32_t token)
{
    rt_member member;
    if (!rt_resolve_member(body, token, &member) || !expect_operand(body, token, member.field != NULL, "field"))
        return NULL;
    if (!member.field->is_literal)
        return member.field;
    rt_fail(RT_MISSING_FIELD, "%s::%s is a constant, which has no storage", rt_type_name(member.field->owner).text,
            member.field->name);
    return NULL;
}

rt_method *rt_resolve_method(const rt_body *body, uint32_t token)
{
    rt_member member;
    bool is_found = rt_resolve_member(body, token, &member);
    return is_found && expect_operand(body, token, member.method != NULL, "method") ? member.method : NULL;
}

static const rt_signature *read_call_site(const rt_body *body, column_id column, uint32_t token)
{
    rt_assembly *assembly = body->method->owner->assembly;
    uint32_t blob = image_cell(assembly->image, column, token_row(token));
    return rt_signature_from_blob(assembly, blob, rt_context_of(body->method));
}

const rt_signature *rt_resolve_signature(const rt_body *body, uint32_t token)
{
    if (body->handles) {
        const rt_handle *handle = rt_resolve_handle(body, token);
        if (!handle || handle->signature)
            return handle ? handle->signature : NULL;
    } else if (token_table(token) == TABLE_STANDALONE_SIG) {
        return read_call_site(body, COLUMN_STANDALONE_SIG_SIGNATURE, token);
    }

    rt_method *method = rt_resolve_method(body, token);
    const rt_signature *declared = method ? rt_method_signature(method) : NULL;
    if (declared && declared->is_vararg && !body->handles && token_table(token) == TABLE_MEMBER_REF)
        return read_call_site(body, COLUMN_MEMBER_REF_SIGNATURE, token);
    return declared;
}
