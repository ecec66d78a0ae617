#include "weave/tail_calls.h"

#include "types/members.h"

typedef struct call_site {
    const instruction *call;
    md_token constraint; /* of a constrained. prefix, or 0 */
    md_token owner;      /* the class that the call names, or 0 for calli */
    generic_arguments arguments;
} call_site;

static byte_span blob_in(const module *m, column_id column, md_token token)
{
    return heap_blob(&m->signatures, *module_cell(m, column, token));
}

/* Fills in what the call refers to. The spans are valid until a signature is added to the module. */
static void find_callee(const module *m, call_site *site)
{
    md_token callee = (md_token)site->call->operand;
    if (token_table(callee) == TABLE_METHOD_SPEC) {
        cursor c = cursor_over(blob_in(m, COLUMN_METHOD_SPEC_INSTANTIATION, callee));
        signature_read_head(&c);
        site->arguments.of_method = cursor_rest(&c);
        callee = *module_cell(m, COLUMN_METHOD_SPEC_METHOD, callee);
    }
    if (token_table(callee) == TABLE_MEMBER_REF)
        callee = site->owner = *module_cell(m, COLUMN_MEMBER_REF_PARENT, callee);
    if (token_table(callee) == TABLE_METHOD_DEF)
        site->owner = module_links(m, callee)->owner;
    if (token_table(site->owner) != TABLE_TYPE_SPEC)
        return;
    cursor c = cursor_over(blob_in(m, COLUMN_TYPE_SPEC_SIGNATURE, site->owner));
    if (cursor_u8(&c) != ELEMENT_GENERICINST)
        return;
    signature_skip_type(&c);
    cursor_compressed(&c);
    site->arguments.of_class = cursor_rest(&c);
}

/* Returns the kind of value that the input has on the stack for `this`, or FLOW_UNKNOWN for a call that an edit has
 * added. */
static flow_kind receiver_kind(editor *e, flow_method *analysis, const instruction *call)
{
    byte_span code = record_of(e->r, e->now.method)->first_code;
    uintptr_t offset = (uintptr_t)call->at - (uintptr_t)code.bytes;
    rt_assembly *original =
        offset < code.size && image_has_token(e->r->img, e->now.method) ? original_assembly(e->r) : NULL;
    rt_method *method = original ? rt_method_from_token(original, e->now.method, (rt_context){0}) : NULL;
    if (!method || (!analysis->step_count && !flow_analyse(&e->scratch, method, analysis)))
        return FLOW_UNKNOWN;
    for (const flow_step *step = analysis->steps; step < analysis->steps + analysis->step_count; step++)
        if (step->instruction.offset == offset)
            return flow_peek(step->before, call->pops - 1)->kind;
    return FLOW_UNKNOWN;
}

/* The signature of a calli does not give the type of `this`, so this infers it. The result is empty if it cannot. */
static byte_span untyped_receiver(editor *e, tail_calls *t, const instruction *call)
{
    static const uint8_t object[] = {ELEMENT_OBJECT}, managed_pointer[] = {ELEMENT_BYREF, ELEMENT_U1},
                         pointer[] = {ELEMENT_I};
    switch (receiver_kind(e, &t->analysis, call)) {
    case FLOW_OBJECT:
        return (byte_span){object, sizeof object};
    case FLOW_BYREF:
        return (byte_span){managed_pointer, sizeof managed_pointer};
    case FLOW_NATIVE_INT:
        return (byte_span){pointer, sizeof pointer};
    default:
        return (byte_span){0};
    }
}

/* Encodes a type as in a signature, which a token alone does not determine. The result is empty if the type cannot be
 * found. */
static byte_span encode_type(editor *e, md_token token)
{
    assembler *as = e->as;
    if (token_table(token) == TABLE_TYPE_SPEC)
        return class_signature(e, token);
    rt_assembly *original = image_has_token(e->r->img, token) ? original_assembly(e->r) : NULL;
    const rt_type *type = original ? rt_type_from_token(original, token, (rt_context){0}) : NULL;
    if (!type)
        return (byte_span){0};
    if (!type->is_value_type)
        return class_signature(e, token);
    _Static_assert(RT_R8 - RT_BOOL == ELEMENT_R8 - ELEMENT_BOOLEAN, "both list the primitives in one order");
    if (!type->is_enum && type->kind >= RT_BOOL && type->kind <= RT_R8) {
        buffer_add_u8(&as->bytes, (uint8_t)(ELEMENT_BOOLEAN + (type->kind - RT_BOOL)));
    } else if (!type->is_enum && (type->kind == RT_I || type->kind == RT_U)) {
        buffer_add_u8(&as->bytes, type->kind == RT_I ? ELEMENT_I : ELEMENT_U);
    } else {
        buffer_add_u8(&as->bytes, ELEMENT_VALUETYPE);
        buffer_add_type_token(&as->bytes, token);
    }
    return take_bytes(as, &e->scratch, 0);
}

static bool is_value_type(byte_span type)
{
    cursor c = cursor_over(type);
    element_type element = (element_type)cursor_u8(&c);
    if (element == ELEMENT_GENERICINST)
        element = (element_type)cursor_u8(&c);
    return element == ELEMENT_VALUETYPE || element_fixed_size(element) || element == ELEMENT_I || element == ELEMENT_U;
}

static byte_span receiver_type(editor *e, tail_calls *t, const call_site *site)
{
    md_token named = site->constraint ? site->constraint : site->owner;
    bool is_type = coded_index_encode(CODED_TYPE_DEF_OR_REF, named);
    if (is_type && site->call->op == CIL_CALLVIRT && !site->constraint)
        return class_signature(e, named);
    byte_span type = is_type ? encode_type(e, named) : (byte_span){0};
    if (!type.size)
        return untyped_receiver(e, t, site->call);
    if (!site->constraint && !is_value_type(type))
        return type;
    buffer_add_u8(&e->as->bytes, ELEMENT_BYREF);
    buffer_add(&e->as->bytes, type.bytes, type.size);
    return take_bytes(e->as, &e->scratch, 0);
}

static uint32_t local_for(editor *e, tail_calls *t, byte_span type)
{
    VEC_EACH (local, &t->locals) {
        if (local->last_call != t->calls.count && span_equals(local->type, type)) {
            local->last_call = t->calls.count;
            return local->slot;
        }
    }
    operand_local added = {type, new_local(e, type, NULL), t->calls.count};
    VEC_PUSH(&e->scratch, &t->locals, added);
    return added.slot;
}

/* Chooses the locals that will hold the call's operands. Returns NULL, or the reason why it cannot. */
static const char *choose_locals(editor *e, tail_calls *t, call_site *site, tail_call *out)
{
    static const uint8_t pointer = ELEMENT_I;
    assembler *as = e->as;
    find_callee(&as->module, site);
    cursor c = cursor_over(signature_of(as, (md_token)site->call->operand));
    bool has_hidden_this = signature_call_effect(cursor_rest(&c)).has_this;
    uint32_t parameter_count = signature_read_head(&c).param_count;
    signature_skip_type(&c);
    if (c.failed || parameter_count > c.left)
        return "its signature is damaged";
    out->operands = ARENA_ARRAY(&e->scratch, uint32_t, parameter_count + 2);
    if (has_hidden_this) {
        byte_span type = receiver_type(e, t, site);
        if (!type.size)
            return "the type of its 'this' cannot be found; put that assembly beside the input, or leave the method "
                   "out";
        out->operands[out->operand_count++] = local_for(e, t, type);
    }
    for (; parameter_count > 0 && !c.failed && !has_failed(e->r); parameter_count--) {
        cursor_take(&c, cursor_peek(&c) == ELEMENT_SENTINEL);
        signature_skip_modifiers(&c);
        signature_substitute(&as->bytes, &c, site->arguments);
        out->operands[out->operand_count++] = local_for(e, t, take_bytes(as, &e->scratch, 0));
    }
    if (site->call->op == CIL_CALLI)
        out->operands[out->operand_count++] = local_for(e, t, (byte_span){&pointer, 1});
    return c.failed ? "its signature is damaged" : NULL;
}

static bool is_branch_target(editor *e, tail_calls *t, uint32_t index)
{
    if (t->is_branch_target)
        return t->is_branch_target[index];
    t->is_branch_target = ARENA_ARRAY(&e->scratch, bool, e->old.count);
    VEC_EACH (in, &e->old) {
        if (cil_ops[in->op].operand == CIL_OPERAND_BRANCH32)
            t->is_branch_target[in->operand] = true;
        for (uint32_t i = 0; in->op == CIL_SWITCH && i < in->operand >> 32; i++)
            t->is_branch_target[e->as->code.case_labels.items[(uint32_t)in->operand + i]] = true;
    }
    return t->is_branch_target[index];
}

/* The result's `call` is NULL unless the instructions from `index` on are a jmp, or a whole tail call and a `ret`. */
static call_site find_site(const editor *e, uint32_t index)
{
    const instruction *in = &e->old.items[index], *last = &VEC_LAST(&e->old);
    if (in->op == CIL_JMP)
        return (call_site){.call = in};
    call_site site = {0};
    if (index > 0 && cil_ops[in[-1].op].flow == CIL_FLOW_PREFIX)
        return site;
    bool is_tail = false;
    for (; in < last && cil_ops[in->op].flow == CIL_FLOW_PREFIX; in++) {
        is_tail |= in->op == CIL_TAIL;
        site.constraint = in->op == CIL_CONSTRAINED ? (md_token)in->operand : site.constraint;
    }
    bool is_call = in->op == CIL_CALL || in->op == CIL_CALLVIRT || in->op == CIL_CALLI;
    site.call = is_tail && is_call && in < last && in[1].op == CIL_RET ? in : NULL;
    return site;
}

uint32_t leave_for_tail_call(editor *e, tail_calls *t, uint32_t index)
{
    call_site site = find_site(e, index);
    if (!site.call)
        return 0;
    bool is_jump = site.call->op == CIL_JMP;
    tail_call call = {index, (uint32_t)(site.call - e->old.items) + 1, new_label(e), e->now.next_point, NULL, 0};
    const char *problem = is_jump ? NULL : choose_locals(e, t, &site, &call);
    if (problem)
        report_in_method(e->r, record_of(e->r, e->now.method), site.call->at,
                         arena_printf(&e->scratch, "cannot keep this tail call, since %s", problem));
    VEC_PUSH(&e->scratch, &t->calls, call);

    uint32_t first = e->as->code.instructions.count;
    for (uint32_t left = call.operand_count; left > 0; left--)
        emit(e, CIL_STLOC, call.operands[left - 1]);
    emit(e, CIL_LEAVE, call.label);
    e->as->code.instructions.items[first].at = e->old.items[index].at;

    /* The `ret` is left in the try block only for other code that branches to it. */
    uint32_t end = call.end + (!is_jump && !is_branch_target(e, t, call.end));
    for (uint32_t skipped = index + 1; skipped < end; skipped++)
        start_old_instruction(e, skipped);
    return end - index;
}

void emit_tail_calls(editor *e, const tail_calls *t)
{
    VEC_EACH (call, &t->calls) {
        place_label(e, call->label);
        resume_line(e, call->point);
        for (uint32_t i = 0; i < call->operand_count; i++)
            emit(e, CIL_LDLOC, call->operands[i]);
        for (uint32_t index = call->start; index < call->end; index++)
            copy_old(e, index);
        if (e->old.items[call->start].op != CIL_JMP)
            emit(e, CIL_RET, 0);
    }
}
