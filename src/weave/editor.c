#include "weave/editor.h"

#define NO_INSTRUCTION UINT32_MAX

void emit(editor *e, cil_op op, uint64_t operand)
{
    instruction *added = add_instruction(e->as, op, NULL);
    added->operand = operand;
    if (cil_ops[op].flow == CIL_FLOW_CALL)
        set_call_effect(e->as, added);
}

uint32_t new_label(editor *e)
{
    VEC_PUSH(&e->as->arena, &e->as->code.labels, (label){.kind = LABEL_INSTRUCTION});
    return e->as->code.labels.count - 1;
}

void place_label(editor *e, uint32_t label_index)
{
    e->as->code.labels.items[label_index].value = e->as->code.instructions.count;
}

static void name_local(editor *e, uint32_t slot, symbol *name)
{
    method_code *code = &e->as->code;
    VEC_PUSH(&e->as->arena, &code->locals, (scoped_local){name, slot, name->local});
    name->local = code->locals.count;
}

uint32_t new_local(editor *e, byte_span type, const char *name)
{
    method_code *code = &e->as->code;
    uint32_t slot = code->local_types.count;
    if (slot >= NO_LOCAL)
        asm_error(e->as, NULL, "%s has no room for another local", full_name(e->r, e->now.method));
    VEC_PUSH(&e->as->arena, &code->local_types, type);
    code->init_locals = true;
    if (name)
        name_local(e, slot, intern_text(e->as, name));
    return slot;
}

static void add_point(editor *e, sequence_point point)
{
    point.il_offset = e->as->code.instructions.count;
    VEC_PUSH(&e->as->arena, &e->as->code.points, point);
}

void hide_line(editor *e)
{
    if (e->now.body.point_count)
        add_point(e, (sequence_point){0, e->now.body.points[0].document, HIDDEN_LINE, HIDDEN_LINE, 0, 0});
}

void resume_line(editor *e, uint32_t next_point)
{
    if (next_point)
        add_point(e, e->now.body.points[next_point - 1]);
}

void start_old_instruction(editor *e, uint32_t index)
{
    edit_state *now = &e->now;
    place_label(e, index);
    if (index == e->old.count || now->next_point == now->body.point_count ||
        now->body.points[now->next_point].il_offset > e->old.items[index].offset)
        return;
    add_point(e, now->body.points[now->next_point++]);
}

void copy_old(editor *e, uint32_t index)
{
    VEC_PUSH(&e->as->arena, &e->as->code.instructions, e->old.items[index]);
}

void copy_range(editor *e, uint32_t start, uint32_t end)
{
    for (uint32_t index = start; index < end; index++) {
        start_old_instruction(e, index);
        copy_old(e, index);
    }
}

void forget_old_code(editor *e)
{
    method_code *code = &e->as->code;
    drop_locals(e->as, 0);
    code->local_types.count = code->local_names.count = e->clauses.count = 0;
    e->now.body.origin = (body_origin){0};
}

uint32_t first_prefix(const editor *e, uint32_t index)
{
    while (index > 0 && cil_ops[e->old.items[index - 1].op].flow == CIL_FLOW_PREFIX)
        index--;
    return index;
}

byte_span class_signature(editor *e, md_token type)
{
    assembler *as = e->as;
    if (token_table(type) == TABLE_TYPE_SPEC) {
        byte_span spec = heap_blob(&as->module.signatures, *module_cell(&as->module, COLUMN_TYPE_SPEC_SIGNATURE, type));
        buffer_add(&as->bytes, spec.bytes, spec.size);
    } else if (has_name(as, type, split_type_name(as, as->object_name))) {
        buffer_add_u8(&as->bytes, ELEMENT_OBJECT);
    } else if (has_name(as, type, split_type_name(as, as->string_name))) {
        buffer_add_u8(&as->bytes, ELEMENT_STRING);
    } else {
        buffer_add_u8(&as->bytes, ELEMENT_CLASS);
        buffer_add_type_token(&as->bytes, type);
    }
    return take_bytes(as, &e->scratch, 0);
}

byte_span next_type(cursor *c)
{
    const uint8_t *start = c->at;
    signature_skip_type(c);
    return (byte_span){start, (uint32_t)(c->at - start)};
}

/* Reads from a copy, because the heap of signatures may move as fragments add to it. */
static cursor over_copy(editor *e, byte_span signature)
{
    return cursor_over((byte_span){arena_copy(&e->scratch, signature.bytes, signature.size), signature.size});
}

static bool declare_parameters(editor *e, const method_record *record)
{
    assembler *as = e->as;
    const module *m = &as->module;
    method_code *code = &as->code;
    cursor c = over_copy(e, signature_of(as, code->token));
    call_effect effect = signature_call_effect(cursor_rest(&c));
    code->has_this = effect.has_this;
    code->returns_value = effect.returns_value;
    for (uint32_t left = signature_read_head(&c).param_count + 1; left > 0 && !c.failed; left--) {
        VEC_PUSH(&as->arena, &code->params, (variable){0});
        byte_span type = next_type(&c);
        VEC_PUSH(&e->scratch, &e->types, type);
    }

    for (md_token row = record->first_param; module_has_token(m, row) && module_links(m, row)->owner == code->token;
         row++) {
        uint32_t sequence = *module_cell(m, COLUMN_PARAM_SEQUENCE, row);
        if (sequence >= code->params.count || code->params.items[sequence].row)
            continue;
        code->params.items[sequence].row = row;
        if (!sequence)
            continue;
        symbol *name = code->params.items[sequence].name = intern_text(as, module_string(m, COLUMN_PARAM_NAME, row));
        name->argument = name->argument ? name->argument : sequence + code->has_this;
    }
    for (md_token row = record->first_generic;
         module_has_token(m, row) && *module_cell(m, COLUMN_GENERIC_PARAM_OWNER, row) == code->token; row++) {
        symbol *name = intern_text(as, module_string(m, COLUMN_GENERIC_PARAM_NAME, row));
        VEC_PUSH(&as->arena, &code->generics, (generic_param){.name = name, .token = row});
    }
    return !c.failed && code->params.count < UINT16_MAX;
}

static bool declare_locals(editor *e)
{
    assembler *as = e->as;
    const module_body *body = &e->now.body;
    as->code.init_locals = body->il.init_locals;
    if (!body->il.locals)
        return true;
    cursor c = over_copy(e, signature_of(as, body->il.locals));
    for (uint32_t left = signature_read_head(&c).param_count; left > 0 && !c.failed; left--) {
        byte_span type = next_type(&c);
        VEC_PUSH(&as->arena, &as->code.local_types, type);
    }
    for (uint32_t i = 0; i < body->local_name_count; i++) {
        symbol *name = intern_text(as, body->local_names[i].name);
        VEC_PUSH(&as->arena, &as->code.local_names, (scoped_local){.name = name, .slot = body->local_names[i].slot});
        name_local(e, body->local_names[i].slot, name);
    }
    return !c.failed;
}

/* Records one old instruction. A branch's operand stays an offset until find_labels replaces it. */
static void add_old(editor *e, cil_instruction *in, const char *origin)
{
    assembler *as = e->as;
    if (cil_ops[in->op].operand == CIL_OPERAND_BRANCH8 || in->op == CIL_LDC_I4_S)
        cil_generalize(in);
    const cil_op_info *info = &cil_ops[in->op];
    instruction *added = &e->old.items[e->old.count++];
    *added = (instruction){.at = origin,
                           .operand = (uint64_t)in->integer,
                           .offset = in->offset,
                           .pops = in->op == CIL_RET ? as->code.returns_value : (uint32_t)info->pops,
                           .pushes = (uint8_t)info->pushes,
                           .op = (uint8_t)in->op};
    if (info->flow == CIL_FLOW_CALL)
        set_call_effect(as, added);
    if (in->op == CIL_SWITCH) {
        added->operand = (uint64_t)in->case_count << 32 | as->code.case_labels.count;
        for (uint32_t i = 0; i < in->case_count; i++)
            VEC_PUSH(&as->arena, &as->code.case_labels, cil_switch_target(in, i));
    }
}

static bool decode(editor *e, const method_record *record)
{
    byte_span code = e->now.body.il.code;
    VEC_RESERVE(&e->scratch, &e->indices, code.size + 1);
    VEC_RESERVE(&e->scratch, &e->old, code.size);
    memset(e->indices.items, 0xFF, code.size * sizeof(uint32_t));
    cil_instruction in;
    for (uint32_t offset = 0; offset < code.size; offset = in.next_offset) {
        if (!cil_decode(code, offset, &in))
            return false;
        const char *origin = record->origins ? record->origins[e->old.count] : (const char *)code.bytes + offset;
        e->indices.items[offset] = new_label(e);
        add_old(e, &in, origin);
    }
    e->indices.items[code.size] = new_label(e);
    return code.size > 0;
}

/* Replaces an offset with its label. */
static bool find_label(const editor *e, uint32_t *offset)
{
    *offset = *offset <= e->now.body.il.code.size ? e->indices.items[*offset] : NO_INSTRUCTION;
    return *offset != NO_INSTRUCTION;
}

static bool find_labels(editor *e)
{
    bool are_found = true;
    VEC_EACH (in, &e->old) {
        if (cil_ops[in->op].operand != CIL_OPERAND_BRANCH32)
            continue;
        uint32_t target = (uint32_t)in->operand;
        are_found &= find_label(e, &target) && target < e->old.count;
        in->operand = target;
    }
    VEC_EACH (target, &e->as->code.case_labels)
        are_found &= find_label(e, target) && *target < e->old.count;
    for (uint32_t i = 0; i < e->now.body.il.clause_count; i++) {
        exception_clause clause = e->now.body.il.clauses[i];
        are_found &= find_label(e, &clause.try_start) && find_label(e, &clause.try_end) &&
                     find_label(e, &clause.handler_start) && find_label(e, &clause.handler_end) &&
                     (clause.kind != CLAUSE_FILTER || find_label(e, &clause.filter_start));
        VEC_PUSH(&e->scratch, &e->clauses, clause);
    }
    return are_found;
}

static bool begin_method(editor *e, md_token method)
{
    assembler *as = e->as;
    arena_reset(&e->scratch);
    *e = (editor){.r = e->r, .as = as, .scratch = e->scratch};
    e->now = (edit_state){.method = method,
                          .body = *body_of(e->r, method),
                          .result = NO_LOCAL,
                          .exception = NO_LOCAL,
                          .has_returned = NO_LOCAL};
    as->code.token = as->attribute_owner = method;
    as->current_class = module_links(&as->module, method)->owner;

    const char *name = full_name(e->r, method); /* this also caches the name in the record, for reports */
    const method_record *record = record_of(e->r, method);
    const char *problem = NULL;
    if (!declare_parameters(e, record) || !declare_locals(e))
        problem = "its signature, or that of its locals, is damaged";
    else if (!decode(e, record))
        problem = "its code is not a run of instructions";
    else if (!find_labels(e))
        problem = "a branch or an exception clause points where no instruction starts";
    if (problem)
        asm_error(as, NULL, "cannot edit %s: %s", name, problem);
    return !problem;
}

/* A tail call that an edit has parted from its `ret` becomes an ordinary one. */
static void repair_tail_calls(method_code *code)
{
    const instruction *end = code->instructions.items + code->instructions.count;
    VEC_EACH (in, &code->instructions) {
        if (in->op != CIL_TAIL)
            continue;
        const instruction *call = in;
        while (call < end && cil_ops[call->op].flow == CIL_FLOW_PREFIX)
            call++;
        if (call + 1 < end && call[1].op == CIL_RET)
            continue;
        /* The nop goes before any other prefix, which must stay next to the call. */
        instruction *first = in;
        for (; first > code->instructions.items && cil_ops[first[-1].op].flow == CIL_FLOW_PREFIX; first--)
            first[0] = first[-1];
        *first = (instruction){.at = in->at, .op = CIL_NOP};
    }
}

/* Where several sequence points fall on one instruction, only the last is kept. */
static void drop_empty_points(method_code *code)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < code->points.count; i++) {
        uint32_t end = i + 1 < code->points.count ? code->points.items[i + 1].il_offset : code->instructions.count;
        if (code->points.items[i].il_offset < end)
            code->points.items[kept++] = code->points.items[i];
    }
    code->points.count = kept;
}

/* Returns by how much a use of a fragment leaves the stack too deep, going by the depths that the encoder found. */
static int32_t excess_of(const method_code *code, const fragment_use *use)
{
    if (use->extent.end == code->instructions.count)
        return 0;
    const uint32_t *depths = code->depths.items;
    uint32_t depth = depths[use->extent.end];
    if (use->extent.start < use->extent.end) {
        const instruction *last = &code->instructions.items[use->extent.end - 1];
        if (cil_falls_through((cil_op)last->op))
            depth = depths[use->extent.end - 1] - last->pops + last->pushes;
        else if (!use->extent.has_label_at_end)
            return 0;
    }
    return (int32_t)(depth - depths[use->extent.start]) - use->effect;
}

/* A fragment that unbalances the stack makes the encoder complain of some later instruction, or of none if a later one
 * empties the stack. So the imbalance is what is reported, unless the encoder's complaint is of the fragment itself. */
static message find_fault(editor *e, message complaint)
{
    assembler *as = e->as;
    if (complaint.text && file_of(as, complaint.at))
        return complaint;
    VEC_EACH (use, &e->uses) {
        int32_t excess = excess_of(&as->code, use);
        if (!excess)
            continue;
        const char *rule = use->effect ? arena_printf(&as->arena, "change it by %+d", use->effect) : "leave that alone";
        return (message){
            .at = use->extent.start_at,
            .text = arena_printf(&as->arena, "this code unbalances the stack: it changes its depth by %+d, and must %s",
                                 use->effect + excess, rule)};
    }
    return complaint;
}

/* Maps each IL offset that the debug symbols use to its offset in the new code. */
static body_origin moved_origin(editor *e)
{
    body_origin origin = e->now.body.origin;
    if (!origin.method)
        return origin;
    const uint32_t *before = origin.moved_offsets;
    if (!before)
        origin.moved_offsets = ARENA_ARRAY(&e->as->module.arena, uint32_t, origin.code_size + 1);
    for (uint32_t offset = origin.code_size + 1; offset-- > 0;) {
        uint32_t index = e->indices.items[before ? before[offset] : offset];
        origin.moved_offsets[offset] =
            index == NO_INSTRUCTION ? origin.moved_offsets[offset + 1] : label_offset(&e->as->code, index);
    }
    return origin;
}

static void keep_body(editor *e)
{
    assembler *as = e->as;
    method_record *record = record_of(e->r, e->now.method);
    *body_of(e->r, e->now.method) = VEC_POP(&as->module.bodies);
    body_of(e->r, e->now.method)->origin = moved_origin(e);
    mark_for_verifier(e->r, e->now.method);
    record->origins = arena_allocate_raw(&as->arena, as->code.instructions.count, sizeof *record->origins);
    for (uint32_t i = 0; i < as->code.instructions.count; i++)
        record->origins[i] = as->code.instructions.items[i].at;
}

static void finish_method(editor *e)
{
    assembler *as = e->as;
    method_code *code = &as->code;
    VEC_EACH (clause, &e->clauses)
        VEC_PUSH(&as->arena, &code->clauses, *clause);
    repair_tail_calls(code);
    drop_empty_points(code);

    uint32_t earlier_messages = as->messages.count;
    uint32_t earlier_bodies = as->module.bodies.count;
    encode_method(as, true);
    if (as->module.bodies.count == earlier_bodies) /* a label is missing */
        return;
    message fault = find_fault(e, has_failed(e->r) ? as->messages.items[earlier_messages] : (message){0});
    as->messages.count = earlier_messages;
    if (fault.text)
        report_in_method(e->r, record_of(e->r, e->now.method), fault.at, fault.text);
    else
        keep_body(e);
}

static void edit_method(editor *e, md_token method, edit_function *edit, void *context)
{
    assembler *as = e->as;
    if (begin_method(e, method)) {
        bool is_changed = edit(e, context);
        if (is_changed && !has_failed(e->r))
            finish_method(e);
    }
    drop_locals(as, 0);
    forget_method(&as->code);
    as->current_class = 0;
}

void edit_methods(ilk_rewriter *r, ilk_selection methods, edit_function *edit, void *context)
{
    if (!can_edit(r) || !check_selection(r, methods, TABLE_METHOD_DEF) || !check_for_il(r, methods))
        return;
    editor e = {.r = r, .as = r->as};
    for (size_t i = 0; i < methods.count && !has_failed(r); i++)
        if (record_of(r, methods.tokens[i])->body)
            edit_method(&e, methods.tokens[i], edit, context);
    arena_free(&e.scratch);
}
