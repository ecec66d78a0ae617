/* A method's locals, instructions and source lines. Invalid code is printed too, with .emitbyte, mdtoken() and
 * branches by number, so that it also comes back as it was. */
#include "dis/disassembler.h"

enum { MNEMONIC_WIDTH = 11 };

typedef struct code_printer {
    disassembler *d;
    method_body body;
    bool *is_boundary; /* by offset, the end included; NULL where every target gets a label */
    bool is_end_named;
    point_reader points;
    bool has_point;
} code_printer;

static void put_local_name(disassembler *d, uint32_t slot)
{
    put(d, slot < d->locals.count && !d->locals.names[slot] ? "V_" : "");
    put_name_or_number(d, &d->locals, slot);
}

static void put_locals(disassembler *d, const method_body *body)
{
    cursor c = cursor_over(image_blob(&d->img, COLUMN_STANDALONE_SIG_SIGNATURE, token_row(body->locals)));
    uint32_t count = body->locals ? signature_read_head(&c).param_count : 0;
    if (count > c.left || (body->locals && token_table(body->locals) != TABLE_STANDALONE_SIG))
        count = cursor_fail(&c);
    check_signature(d, &c);
    d->locals = (name_list){ARENA_ARRAY(&d->scratch, const char *, count), count};
    if (!count) {
        if (body->init_locals)
            put_line(d, ".zeroinit");
        return;
    }
    pdb_name_locals(&d->pdb, d->subject, d->locals.names, count);
    if (d->pdb.metadata.size)
        keep_unique_names(d, &d->locals);
    put_directive(d, ".locals", body->locals);
    put(d, body->init_locals ? "init (" : "(");
    uint32_t column = column_of(d);
    for (uint32_t slot = 0; slot < count && !d->has_failed; slot++) {
        if (slot)
            break_line(d, column);
        put_type(d, &c);
        put_char(d, ' ');
        put_local_name(d, slot);
        put_char(d, slot + 1 < count ? ',' : ')');
    }
}

static void put_language(disassembler *d, byte_span guid)
{
    static const uint8_t unknown[GUID_BYTES];
    const uint8_t *g = guid.size ? guid.bytes : unknown;
    if (memcmp(g, d->language.size ? d->language.bytes : unknown, GUID_BYTES) == 0)
        return;
    d->language = guid;
    put_line(d, ".language ");
    buffer_printf(&d->out, "'{%08X-%04X-%04X-%02X%02X-", load_u32(g), load_u16(g + 4), load_u16(g + 6), g[8], g[9]);
    for (size_t i = 10; i < GUID_BYTES; i++)
        buffer_printf(&d->out, "%02X", g[i]);
    put(d, "}'");
}

static void put_point(disassembler *d, const sequence_point *point)
{
    bool is_new_document = point->document != d->document;
    d->document = point->document;
    if (is_new_document)
        put_language(d, image_guid(&d->pdb, COLUMN_DOCUMENT_LANGUAGE, point->document));
    put_line(d, ".line ");
    put_decimal(d, point->line);
    put_char(d, ',');
    put_decimal(d, point->end_line);
    put(d, " : ");
    put_decimal(d, point->column);
    put_char(d, ',');
    put_decimal(d, point->end_column);
    put_char(d, ' ');
    put_quoted(d, text_span(is_new_document ? pdb_document_path(&d->scratch, &d->pdb, point->document) : ""), '\'');
}

static void put_target(code_printer *p, const cil_instruction *in, uint32_t target)
{
    p->is_end_named |= target == p->body.code.size;
    if (!p->is_boundary || (target <= p->body.code.size && p->is_boundary[target]))
        put_label(p->d, target);
    else
        put_decimal(p->d, (int32_t)(target - in->next_offset));
}

static void put_cases(code_printer *p, const cil_instruction *in)
{
    put_char(p->d, '(');
    uint32_t column = column_of(p->d);
    for (uint32_t i = 0; i < in->case_count; i++) {
        put(p->d, i ? "," : "");
        break_line(p->d, column);
        put_target(p, in, cil_switch_target(in, i));
    }
    put_char(p->d, ')');
}

static bool fits_operand(const disassembler *d, cil_operand operand, md_token token)
{
    table_id table = token_table(token);
    bool is_type = table == TABLE_TYPE_DEF || table == TABLE_TYPE_REF || table == TABLE_TYPE_SPEC;
    bool is_member =
        table == TABLE_FIELD || table == TABLE_METHOD_DEF || table == TABLE_MEMBER_REF || table == TABLE_METHOD_SPEC;
    if (operand == CIL_OPERAND_STRING)
        return image_user_string(&d->img, token).bytes;
    if (!image_has_token(&d->img, token))
        return false;
    if (operand == CIL_OPERAND_FIELD || operand == CIL_OPERAND_METHOD)
        return is_member && is_field_token(d, token) == (operand == CIL_OPERAND_FIELD);
    if (operand == CIL_OPERAND_SIGNATURE)
        return table == TABLE_STANDALONE_SIG;
    return is_type || (is_member && operand == CIL_OPERAND_TOKEN);
}

static void put_token_operand(disassembler *d, cil_operand operand, md_token token)
{
    if (!fits_operand(d, operand, token))
        buffer_printf(&d->out, "mdtoken(0x%08X)", token);
    else if (operand == CIL_OPERAND_STRING)
        put_utf16(d, image_user_string(&d->img, token));
    else if (operand == CIL_OPERAND_SIGNATURE)
        put_call_site(d, token);
    else if (operand == CIL_OPERAND_TOKEN)
        put_any_token(d, token);
    else
        put_token(d, token);
    put_token_comment(d, token);
}

static void put_float_operand(disassembler *d, const cil_instruction *in, element_type type)
{
    if (put_float(d, (uint64_t)in->integer, type))
        return;
    put_char(d, '(');
    put_byte_pairs(d, (byte_span){(const uint8_t *)&in->integer, element_fixed_size(type)});
    d->out.bytes[d->out.size - 1] = ')';
}

static void put_operand(code_printer *p, const cil_instruction *in, cil_operand operand)
{
    disassembler *d = p->d;
    switch (operand) {
    case CIL_OPERAND_INT8:
    case CIL_OPERAND_UINT8:
        put_decimal(d, in->integer);
        break;
    case CIL_OPERAND_INT32:
    case CIL_OPERAND_INT64:
        put_hex(d, operand == CIL_OPERAND_INT32 ? (uint32_t)in->integer : (uint64_t)in->integer, 1);
        break;
    case CIL_OPERAND_FLOAT32:
    case CIL_OPERAND_FLOAT64:
        put_float_operand(d, in, operand == CIL_OPERAND_FLOAT32 ? ELEMENT_R4 : ELEMENT_R8);
        break;
    case CIL_OPERAND_ARGUMENT8:
    case CIL_OPERAND_ARGUMENT16:
        put_name_or_number(d, &d->arguments, in->index);
        break;
    case CIL_OPERAND_LOCAL8:
    case CIL_OPERAND_LOCAL16:
        put_local_name(d, in->index);
        break;
    case CIL_OPERAND_BRANCH8:
    case CIL_OPERAND_BRANCH32:
        put_target(p, in, in->target);
        break;
    case CIL_OPERAND_SWITCH:
        put_cases(p, in);
        break;
    default:
        put_token_operand(d, operand, in->token);
    }
}

void put_lone_operand(disassembler *d, const cil_instruction *in)
{
    put_operand(&(code_printer){.d = d}, in, cil_ops[in->op].operand);
}

static void put_encoding(disassembler *d, byte_span code, const cil_instruction *in)
{
    enum { WIDEST_BYTES = 9 };
    uint32_t size = in->next_offset - in->offset;
    put(d, "/* ");
    put_byte_pairs(d, (byte_span){code.bytes + in->offset, size});
    put_spaces(d, size < WIDEST_BYTES ? 3 * (WIDEST_BYTES - size) : 0);
    put(d, "*/ ");
}

/* Returns the offset of the next instruction. */
static uint32_t put_instruction(code_printer *p, uint32_t offset)
{
    disassembler *d = p->d;
    for (; p->has_point && p->points.point.il_offset <= offset; p->has_point = pdb_next_point(&p->points))
        if (p->points.point.il_offset == offset)
            put_point(d, &p->points.point);
    break_line(d, d->indent);
    put_label(d, offset);
    put(d, ":  ");
    cil_instruction in;
    if (!cil_decode(p->body.code, offset, &in)) {
        put(d, ".emitbyte ");
        put_hex(d, p->body.code.bytes[offset], 2);
        return offset + 1;
    }
    if (d->options->shows_bytes)
        put_encoding(d, p->body.code, &in);
    const cil_op_info *info = &cil_ops[in.op];
    size_t length = strlen(info->name);
    buffer_add(&d->out, info->name, length);
    if (info->operand != CIL_OPERAND_NONE) {
        put_spaces(d, length < MNEMONIC_WIDTH ? MNEMONIC_WIDTH - length : 1);
        put_operand(p, &in, info->operand);
    }
    return in.next_offset;
}

static void find_boundaries(code_printer *p)
{
    byte_span code = p->body.code;
    p->is_boundary = ARENA_ARRAY(&p->d->scratch, bool, (size_t)code.size + 1);
    cil_instruction in;
    for (uint32_t offset = 0; offset < code.size; offset = cil_decode(code, offset, &in) ? in.next_offset : offset + 1)
        p->is_boundary[offset] = true;
    p->is_boundary[code.size] = true;
}

static void put_instructions(code_printer *p)
{
    disassembler *d = p->d;
    const method_body *body = &p->body;
    edge_list edges = plan_blocks(d, body, p->is_boundary);
    uint32_t next_edge = 0;
    for (uint32_t offset = 0;; offset = put_instruction(p, offset)) {
        for (; next_edge < edges.count && edges.items[next_edge].offset == offset; next_edge++)
            put_block_edge(d, &edges.items[next_edge]);
        if (offset == body->code.size || d->has_failed)
            break;
        d->il_offset = offset;
    }
    d->il_offset = NO_IL_OFFSET;
    bool has_raw_clauses = body->clause_count && !edges.count;
    if (p->is_end_named || has_raw_clauses) {
        break_line(d, d->indent);
        put_label(d, body->code.size);
        put_char(d, ':');
    }
    if (has_raw_clauses)
        put_raw_clauses(d, body, p->is_boundary);
}

void put_code(disassembler *d, uint32_t method_row)
{
    if (image_cell(&d->img, COLUMN_METHOD_DEF_IMPL_FLAGS, method_row) & METHOD_IMPL_NATIVE) {
        report_omission(d, "native code");
        return;
    }
    code_printer p = {.d = d, .points = pdb_points(&d->pdb, method_row)};
    const char *problem = image_method_body(&d->scratch, &d->img, method_row, &p.body);
    if (problem) {
        report_damage(d, "%s", problem);
        return;
    }
    put_line(d, "// Code size       ");
    put_decimal(d, p.body.code.size);
    put(d, " (");
    put_hex(d, p.body.code.size, 1);
    put_char(d, ')');
    put_line(d, ".maxstack  ");
    put_decimal(d, p.body.max_stack);
    put_locals(d, &p.body);
    p.has_point = pdb_next_point(&p.points);
    find_boundaries(&p);
    put_instructions(&p);
}
