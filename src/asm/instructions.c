/* Instructions, their operands, and labels (II.5.4 and VI.C.4). */
#include "asm/grammar.h"

#include <inttypes.h>

static uint32_t add_label(assembler *as, label added)
{
    VEC_PUSH(&as->arena, &as->code.labels, added);
    return as->code.labels.count - 1;
}

static uint32_t named_label(assembler *as, symbol *name, const char *at)
{
    if (!name->label)
        name->label = add_label(as, (label){.name = name, .at = at}) + 1;
    return name->label - 1;
}

uint32_t label_here(assembler *as)
{
    return add_label(as, (label){.at = here(as), .kind = LABEL_INSTRUCTION, .value = as->code.instructions.count});
}

uint32_t parse_label(assembler *as)
{
    const char *at = here(as);
    if (is_at(as, TOKEN_NAME))
        return named_label(as, parse_name(as, "a label"), at);
    if (!is_at(as, TOKEN_INTEGER))
        expected(as, "a label");
    as->code.has_opaque_code = true;
    return add_label(as, (label){.at = at, .kind = LABEL_NUMBER, .value = parse_u32(as)});
}

static void define_label(assembler *as, symbol *name, const char *at)
{
    uint32_t index = named_label(as, name, at);
    label *defined = &as->code.labels.items[index];
    if (defined->kind == LABEL_UNDEFINED)
        *defined = (label){name, at, LABEL_INSTRUCTION, as->code.instructions.count};
    else
        asm_error(as, at, "the label '%s' is defined a second time; the first is on line %u", name->text,
                  line_of(as, defined->at));
}

instruction *add_instruction(assembler *as, uint32_t op, const char *at)
{
    if (as->has_pending_point || as->options->pdb == ILK_PDB_ALWAYS)
        note_position(as, at);
    instruction added = {.at = at, .op = (uint8_t)op};
    if (op != OP_RAW_BYTE) {
        added.pops = op == CIL_RET ? as->code.returns_value : (uint32_t)cil_ops[op].pops;
        added.pushes = (uint8_t)cil_ops[op].pushes;
    }
    VEC_PUSH(&as->arena, &as->code.instructions, added);
    return &VEC_LAST(&as->code.instructions);
}

/* In hexadecimal, any pattern of 8 bits is allowed. In decimal, 200 is reported rather than silently taken as -56. */
static uint64_t parse_int8(assembler *as)
{
    const lexeme *t = &as->in.token;
    if (t->kind != TOKEN_INTEGER || t->is_hexadecimal || t->magnitude <= (uint64_t)INT8_MAX + t->is_negative)
        return parse_bits(as, 8);
    asm_report_truncation(as, t->at, "%s%" PRIu64 " does not fit ldc.i4.s, which takes -128 to 127; use ldc.i4",
                          t->is_negative ? "-" : "", t->magnitude);
    uint64_t bits = (t->is_negative ? 0 - t->magnitude : t->magnitude) & UINT8_MAX;
    advance(as);
    return bits;
}

/* number | '(' bytes ')' */
static uint64_t parse_float_operand(assembler *as, element_type type)
{
    const char *at = here(as);
    size_t start = as->bytes.size;
    uint32_t size = element_fixed_size(type);
    if (is_at(as, '('))
        parse_hex_bytes(as, '(', ')');
    else
        parse_scalar(as, type, false);
    if (as->bytes.size - start != size)
        asm_report_divergence(as, at, "this operand takes %u bytes, not %zu", size, as->bytes.size - start);
    uint64_t bits = 0;
    buffer_add_zeros(&as->bytes, size);
    memcpy(&bits, as->bytes.bytes + start, size);
    as->bytes.size = start;
    return bits;
}

/* string | 'ansi' '(' string ')' | 'bytearray' '(' bytes ')' */
static md_token parse_string_operand(assembler *as)
{
    const char *at = here(as);
    if (accept_word(as, KW_BYTEARRAY)) {
        parse_hex_bytes(as, '(', ')');
    } else if (accept_word(as, KW_ANSI)) {
        expect(as, '(');
        byte_span text = parse_string(as);
        buffer_add(&as->bytes, text.bytes, text.size + 1);
        expect(as, ')');
    } else {
        add_utf16(as, parse_string(as));
    }
    buffer_align(&as->bytes, 2);
    md_token string = module_add_user_string(&as->module, &as->bytes);
    as->bytes.size = 0;
    if (!string)
        abandon(as, at, "the module's strings take more than the 16 MB that ldstr can reach");
    return string;
}

/* '(' [label {',' label}] ')' */
static uint64_t parse_switch(assembler *as)
{
    method_code *code = &as->code;
    uint32_t first = code->case_labels.count;
    expect(as, '(');
    for (bool has_more = true; has_more && !is_at(as, ')'); has_more = accept(as, ',')) {
        uint32_t target = parse_label(as);
        VEC_PUSH(&as->arena, &code->case_labels, target);
    }
    expect(as, ')');
    return (uint64_t)(code->case_labels.count - first) << 32 | first;
}

static md_token parse_token_operand(assembler *as, cil_op op)
{
    switch (cil_ops[op].operand) {
    case CIL_OPERAND_METHOD:
        return parse_method_ref(as, op == CIL_NEWOBJ || op == CIL_CALLVIRT ? SIGNATURE_HAS_THIS : 0,
                                GLOBAL_CLASS_TOKEN);
    case CIL_OPERAND_FIELD:
        return parse_field_ref(as);
    case CIL_OPERAND_TYPE:
        return parse_type_spec(as, false);
    case CIL_OPERAND_STRING:
        return parse_string_operand(as);
    case CIL_OPERAND_SIGNATURE: {
        uint32_t signature = parse_call_site(as);
        return module_add_shared(&as->module, TABLE_STANDALONE_SIG, CELLS(signature));
    }
    default:
        return parse_any_ref(as);
    }
}

void set_call_effect(const assembler *as, instruction *in)
{
    call_effect effect = signature_call_effect(signature_of(as, (md_token)in->operand));
    in->pops = effect.pops + (in->op == CIL_CALLI) - (in->op == CIL_NEWOBJ && effect.has_this);
    in->pushes = in->op == CIL_NEWOBJ || effect.returns_value;
}

static void parse_token(assembler *as, instruction *in)
{
    md_token token;
    in->has_raw_token = is_at_word(as, KW_MDTOKEN) && accept_raw_token(as, &token);
    in->operand = in->has_raw_token ? token : parse_token_operand(as, (cil_op)in->op);
    if (cil_ops[in->op].flow != CIL_FLOW_CALL)
        return;
    as->code.has_opaque_code |= in->has_raw_token;
    set_call_effect(as, in);
}

static void parse_operand(assembler *as, instruction *in)
{
    cil_operand kind = cil_ops[in->op].operand;
    switch (kind) {
    case CIL_OPERAND_NONE:
        break;
    case CIL_OPERAND_INT8:
        in->operand = parse_int8(as);
        break;
    case CIL_OPERAND_UINT8:
    case CIL_OPERAND_INT32:
    case CIL_OPERAND_INT64:
        in->operand = parse_bits(as, 8 * cil_operand_size(kind));
        break;
    case CIL_OPERAND_FLOAT32:
    case CIL_OPERAND_FLOAT64:
        in->operand = parse_float_operand(as, kind == CIL_OPERAND_FLOAT32 ? ELEMENT_R4 : ELEMENT_R8);
        break;
    case CIL_OPERAND_ARGUMENT8:
    case CIL_OPERAND_ARGUMENT16:
    case CIL_OPERAND_LOCAL8:
    case CIL_OPERAND_LOCAL16:
        in->operand = parse_variable(as, (cil_op)in->op);
        break;
    case CIL_OPERAND_BRANCH8:
    case CIL_OPERAND_BRANCH32:
        in->operand = parse_label(as);
        break;
    case CIL_OPERAND_SWITCH:
        in->operand = parse_switch(as);
        break;
    default:
        parse_token(as, in);
    }
}

bool accept_instruction_or_label(assembler *as)
{
    if (!is_at(as, TOKEN_NAME))
        return false;
    symbol *name = as->in.token.symbol;
    const char *at = here(as);
    bool is_opcode = name->op != CIL_OP_COUNT && !as->in.token.is_quoted;
    if (!is_opcode && peek(as)->kind != ':')
        return false;
    advance(as);
    if (accept(as, ':'))
        define_label(as, name, at);
    else
        parse_operand(as, add_instruction(as, name->op, at));
    return true;
}
