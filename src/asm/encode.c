/* Turns the current method's instructions into bytes: chooses each branch's size, then resolves the labels. */
#include "asm/grammar.h"

static bool check_labels(assembler *as)
{
    bool are_defined = true;
    VEC_EACH (missing, &as->code.labels) {
        if (missing->kind != LABEL_UNDEFINED)
            continue;
        spelling_guess guess = {.misspelt = missing->name->text};
        for (uint32_t i = 0; wants_guesses(as) && i < as->code.labels.count; i++) {
            const label *other = &as->code.labels.items[i];
            if (other->name && other->kind == LABEL_INSTRUCTION)
                guess_offer(&guess, other->name->text);
        }
        asm_error(as, missing->at, "the label '%s' is not defined in this method%s", missing->name->text,
                  guess_text(as, &guess));
        are_defined = false;
    }
    return are_defined;
}

static uint32_t instruction_size(const instruction *in)
{
    if (in->op == OP_RAW_BYTE)
        return 1;
    const cil_op_info *info = &cil_ops[in->op];
    uint32_t case_bytes = in->op == CIL_SWITCH ? 4 * (uint32_t)(in->operand >> 32) : 0;
    return 1 + (info->code > UINT8_MAX) + cil_operand_size(info->operand) + case_bytes;
}

/* Gives each instruction its offset. An extra one after the last holds only the offset of the code's end. */
static void place_instructions(method_code *code)
{
    uint32_t offset = 0;
    VEC_EACH (in, &code->instructions) {
        in->offset = offset;
        offset += instruction_size(in);
    }
    code->instructions.items[code->instructions.count].offset = offset;
}

uint32_t label_offset(const method_code *code, uint32_t index)
{
    const label *target = &code->labels.items[index];
    return target->kind == LABEL_NUMBER ? target->value : code->instructions.items[target->value].offset;
}

static int32_t branch_distance(const method_code *code, const instruction *branch, uint32_t index)
{
    bool is_given = code->labels.items[index].kind == LABEL_NUMBER;
    return (int32_t)(label_offset(code, index) - (is_given ? 0 : branch[1].offset));
}

static bool is_short_branch(const instruction *in)
{
    return in->op != OP_RAW_BYTE && cil_ops[in->op].operand == CIL_OPERAND_BRANCH8;
}

/* Widening one branch can put another out of reach, and such a chain could take a pass for each link. So after a few
 * passes, a branch is also widened if it would fail to reach were everything between it and its target to grow as much
 * as it can. */
static void widen_branches(assembler *as, bool is_quiet)
{
    enum { EXACT_PASSES = 16, SURE_REACH = INT8_MAX * 2 / 5 };
    method_code *code = &as->code;
    for (uint32_t pass = 0, widened = 1; widened; pass++) {
        place_instructions(code);
        widened = 0;
        VEC_EACH (in, &code->instructions) {
            if (!is_short_branch(in))
                continue;
            int32_t distance = branch_distance(code, in, (uint32_t)in->operand);
            int32_t reach = pass == EXACT_PASSES ? SURE_REACH : INT8_MAX;
            if (distance <= reach && distance >= -reach - 1)
                continue;
            cil_instruction wide = {.op = (cil_op)in->op};
            cil_generalize(&wide);
            if (!is_quiet && is_as_ilasm(as) && pass < EXACT_PASSES)
                asm_error(as, in->at, "%s cannot reach a target %d bytes away; write %s", cil_ops[in->op].name,
                          distance, cil_ops[wide.op].name);
            else if (!is_quiet)
                asm_report(as, ILK_NOTE, in->at, "%s cannot reach a target %d bytes away, and is widened to %s",
                           cil_ops[in->op].name, distance, cil_ops[wide.op].name);
            in->op = (uint8_t)wide.op;
            widened++;
        }
    }
}

static void shorten_instructions(method_code *code)
{
    VEC_EACH (in, &code->instructions) {
        bool is_int32 = in->op == CIL_LDC_I4 || in->op == CIL_LDC_I4_S;
        int32_t value = in->op == CIL_LDC_I4_S ? (int32_t)(in->operand ^ 0x80) - 0x80 : (int32_t)in->operand;
        cil_instruction shortest = {.op = (cil_op)in->op, .integer = is_int32 ? value : (int64_t)in->operand};
        cil_shorten(&shortest);
        in->op = (uint8_t)shortest.op;
        in->operand = (uint64_t)shortest.integer;
    }
}

static void write_instruction(const method_code *code, const instruction *in, uint8_t *out)
{
    uint64_t operand = in->operand;
    if (in->op == OP_RAW_BYTE) {
        *out = (uint8_t)operand;
        return;
    }
    const cil_op_info *info = &cil_ops[in->op];
    if (info->code > UINT8_MAX)
        *out++ = CIL_ESCAPE_BYTE;
    *out++ = (uint8_t)info->code;
    if (info->operand == CIL_OPERAND_BRANCH8 || info->operand == CIL_OPERAND_BRANCH32) {
        operand = (uint32_t)branch_distance(code, in, (uint32_t)operand);
    } else if (info->operand == CIL_OPERAND_SWITCH) {
        operand >>= 32;
        store_u32(out, (uint32_t)operand);
        for (uint32_t i = 0; i < operand; i++)
            store_u32(out + 4 + 4 * i,
                      (uint32_t)branch_distance(code, in, code->case_labels.items[(uint32_t)in->operand + i]));
        return;
    }
    memcpy(out, &operand, sizeof operand); /* the next instruction overwrites the excess bytes */
}

static bool has_module_token(const instruction *in)
{
    return in->op != OP_RAW_BYTE && cil_has_token(in->op) && in->op != CIL_LDSTR && !in->has_raw_token;
}

static void write_code(assembler *as, module_body *body)
{
    const method_code *code = &as->code;
    arena *a = &as->module.arena;
    uint32_t size = code->instructions.items[code->instructions.count].offset;
    uint8_t *bytes = arena_allocate_raw(a, size + sizeof(uint64_t), 1);
    as->code.work.count = 0;
    VEC_EACH (in, &code->instructions) {
        write_instruction(code, in, bytes + in->offset);
        if (has_module_token(in))
            VEC_PUSH(&as->arena, &as->code.work, in[1].offset - 4);
    }
    body->il.code = (byte_span){bytes, size};
    body->token_count = code->work.count;
    if (body->token_count)
        body->token_offsets = arena_copy(a, code->work.items, code->work.count * sizeof(uint32_t));
}

static void write_clauses(assembler *as, method_body *body)
{
    const method_code *code = &as->code;
    body->clauses = ARENA_ARRAY(&as->module.arena, exception_clause, code->clauses.count);
    VEC_EACH (clause, &code->clauses) {
        exception_clause placed = {
            .kind = clause->kind,
            .try_start = label_offset(code, clause->try_start),
            .try_end = label_offset(code, clause->try_end),
            .handler_start = label_offset(code, clause->handler_start),
            .handler_end = label_offset(code, clause->handler_end),
            .catch_type = clause->kind == CLAUSE_FILTER ? label_offset(code, clause->filter_start) : clause->catch_type,
        };
        if (placed.try_end <= placed.try_start)
            asm_invalid(as, code->labels.items[clause->try_start].at,
                        "the try block that starts here has no instructions");
        if (placed.handler_end <= placed.handler_start)
            asm_invalid(as, code->labels.items[clause->handler_start].at,
                        "the handler that starts here has no instructions");
        body->clauses[body->clause_count++] = placed;
    }
}

static void write_debug_info(assembler *as, module_body *body)
{
    const method_code *code = &as->code;
    body->points = ARENA_ARRAY(&as->module.arena, sequence_point, code->points.count);
    VEC_EACH (point, &code->points) {
        point->il_offset = code->instructions.items[point->il_offset].offset;
        body->points[body->point_count++] = *point;
    }
    body->local_names = ARENA_ARRAY(&as->module.arena, local_name, code->local_names.count);
    VEC_EACH (local, &code->local_names)
        body->local_names[body->local_name_count++] =
            (local_name){local->slot, arena_copy_text(&as->module.arena, local->name->text, local->name->length)};
}

/* This bounds the stack's depth where raw bytes hide the control flow: it cannot exceed the sum of all pushes. */
static uint32_t total_pushes(const method_code *code)
{
    uint32_t total = 1;
    VEC_EACH (in, &code->instructions)
        total += in->op == OP_RAW_BYTE || in->has_raw_token || in->pushes;
    return total;
}

void encode_method(assembler *as, bool is_well_formed)
{
    enum { TINY_HEADER_MAX_STACK = 8 };
    method_code *code = &as->code;
    if (!check_labels(as) || !is_well_formed)
        return;
    uint32_t depth = code->has_opaque_code ? total_pushes(code) : check_stack(as);
    depth = depth < TINY_HEADER_MAX_STACK ? TINY_HEADER_MAX_STACK : depth > UINT16_MAX ? UINT16_MAX : depth;

    VEC_RESERVE(&as->arena, &code->instructions, code->instructions.count + 1);
    bool shortens = as->options->shortens_instructions && !code->has_opaque_code;
    if (shortens)
        shorten_instructions(code);
    widen_branches(as, shortens);

    module_body body = {.method = code->token};
    body.il.max_stack = code->has_max_stack ? code->max_stack : depth;
    body.il.init_locals = code->init_locals;
    body.il.locals = finish_locals(as);
    write_code(as, &body);
    note_instructions(as);
    if (code->clauses.count)
        write_clauses(as, &body.il);
    if (as->options->pdb == ILK_PDB_ALWAYS || as->has_line_directives)
        write_debug_info(as, &body);
    VEC_PUSH(&as->module.arena, &as->module.bodies, body);
}
