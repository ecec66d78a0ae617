/* Lists machine code in two passes: the first finds the offsets that need labels, and the second writes the lines. */
#include "explain/machine_code.h"

#include "explain/decoder.h"
#include "explain/output.h"
#include "vm/inspect.h"

#include <inttypes.h>

enum { FIXUP_BYTES = 4, DATA_LINE_BYTES = 8 };

typedef struct code_reader {
    arena *memory;
    const listed_method *method;
    jit_code code;
    decoded_list instructions;
    uint32_t *label_numbers;  /* by offset; 0 where there is none */
    const jit_fixup **fixups; /* by the offset of each byte that one covers */
    const char **places;      /* by origin number, a cache of the texts of positions in inlined methods */
} code_reader;

static void want_label(code_reader *r, uint32_t offset)
{
    if (offset < r->code.size_bytes)
        r->label_numbers[offset] = 1;
}

static const char *label_at(const code_reader *r, uint32_t offset)
{
    uint32_t number = offset < r->code.size_bytes ? r->label_numbers[offset] : 0;
    return number ? arena_printf(r->memory, "L%u", number) : NULL;
}

static const jit_fixup *fixup_within(const code_reader *r, uint32_t offset, uint32_t size_bytes)
{
    for (uint32_t i = offset; i < offset + size_bytes; i++)
        if (r->fixups[i])
            return r->fixups[i];
    return NULL;
}

static void index_fixups(code_reader *r)
{
    for (const jit_fixup *fixup = r->code.fixups; fixup && fixup < r->code.fixups + r->code.fixup_count; fixup++) {
        for (uint32_t i = 0; i < FIXUP_BYTES; i++)
            r->fixups[fixup->code_offset + i] = fixup;
        if (fixup->kind == JIT_OWN_ADDRESS)
            want_label(r, load_u32(r->code.bytes + fixup->code_offset));
    }
}

static void want_targets(code_reader *r)
{
    uint32_t offset = 0;
    VEC_EACH (decoded, &r->instructions) {
        if (decoded->has_target && !fixup_within(r, offset, decoded->size_bytes))
            want_label(r, decoded->target_offset);
        offset += decoded->size_bytes;
    }
}

static void number_labels(code_reader *r)
{
    for (uint32_t i = 0; i < r->code.mark_count; i++)
        if (r->code.marks[i].kind == JIT_MARK_BLOCK)
            want_label(r, r->code.marks[i].code_offset);
    for (uint32_t offset = 0, count = 0; offset < r->code.size_bytes; offset++)
        if (r->label_numbers[offset])
            r->label_numbers[offset] = ++count;
}

static machine_line start_line(const code_reader *r, uint32_t offset, uint32_t size_bytes)
{
    char *bytes = ARENA_ARRAY(r->memory, char, 2 * size_bytes + 1);
    for (uint32_t i = 0; i < size_bytes; i++)
        if (r->fixups[offset + i])
            memset(bytes + 2 * i, '.', 2);
        else
            write_hex(bytes + 2 * i, r->code.bytes[offset + i], 2);
    return (machine_line){.offset = offset, .bytes = bytes, .label = label_at(r, offset)};
}

/* The runtime's name for an address, or NULL. */
static const char *name_of_address(const code_reader *r, uintptr_t address)
{
    buffer name = {0};
    return address && vm_print_address(&name, address) ? take_text(r->memory, &name) : NULL;
}

/* Names an immediate. It may be the descriptor of the type that the IL instruction allocates or tests for. */
static const char *name_of_immediate(const code_reader *r, uintptr_t value, const listed_instruction *origin)
{
    rt_member member = origin ? origin->step->member : (rt_member){0};
    rt_type *type = member.method ? member.method->owner : member.field ? member.field->owner : member.type;
    if (type && origin->step->instruction.op == CIL_NEWARR)
        type = rt_szarray_of(type);
    if (type && value && value == (uintptr_t)type->descriptor)
        return arena_printf(r->memory, "type %s", rt_type_name(type).text);
    return name_of_address(r, value);
}

static const char *name_of_method(const code_reader *r, const rt_method *method)
{
    rt_name name = rt_method_name(method);
    return arena_copy_text(r->memory, name.text, strlen(name.text));
}

static const char *name_of_fixup(const code_reader *r, const jit_fixup *fixup)
{
    if (fixup->kind == JIT_CALLS_METHOD)
        return name_of_method(r, fixup->method);
    if (fixup->kind == JIT_OWN_ADDRESS)
        return label_at(r, load_u32(r->code.bytes + fixup->code_offset));
    const char *name = name_of_address(r, (uintptr_t)fixup->address);
    return name ? name : "runtime stub";
}

static void write_text(const code_reader *r, const decoded_instruction *decoded, const jit_mark *mark,
                       machine_line *line)
{
    const jit_fixup *fixup = fixup_within(r, line->offset, decoded->size_bytes);
    const char *name = fixup                 ? name_of_fixup(r, fixup)
                       : decoded->has_target ? label_at(r, decoded->target_offset)
                                             : name_of_immediate(r, (uintptr_t)decoded->immediate, line->origin);
    if (mark->c_callee && decoded->is_call)
        name = name_of_method(r, mark->c_callee);
    line->text = decoded->text;
    if (decoded->is_branch && name)
        line->text =
            arena_printf(r->memory, "%.*s %s", (int)(strrchr(decoded->text, ' ') - decoded->text), decoded->text, name);
    else
        line->comment = name;
}

static const char *place_in_callee(const code_reader *r, const jit_origin *origin)
{
    const rt_body *body = rt_method_has_body(origin->method) ? rt_method_body(origin->method) : NULL;
    const char *name = name_of_method(r, origin->method);
    cil_instruction instruction;
    if (!body || !cil_decode(flow_code(body), origin->il_offset, &instruction))
        return name;
    const rt_method *target =
        cil_ops[instruction.op].operand == CIL_OPERAND_METHOD ? rt_resolve_method(body, instruction.token) : NULL;
    return arena_printf(r->memory, "%s IL_%04x %s%s%s", name, origin->il_offset, cil_ops[instruction.op].name,
                        target ? " " : "", target ? name_of_method(r, target) : "");
}

static void trace_origin(const code_reader *r, const jit_mark *mark, machine_line *line)
{
    if (!mark->origin_number)
        return;
    const jit_origin *origins = r->code.unwind.origins, *origin = &origins[mark->origin_number - 1];
    line->is_for_hooks = origin->is_probe;
    if (origin->is_probe)
        return;
    if (origin->caller_number && !r->places[mark->origin_number])
        r->places[mark->origin_number] = place_in_callee(r, origin);
    line->inlined = r->places[mark->origin_number];
    while (origin->caller_number)
        origin = &origins[origin->caller_number - 1];
    line->origin = instruction_at(r->method, origin->il_offset);
}

static void add_instruction_lines(const code_reader *r, machine_code *out)
{
    static const char *const headings[] = {[JIT_MARK_PROLOGUE] = "prologue", [JIT_MARK_SLOW_PATH] = "slow path"};
    const jit_mark *mark = r->code.marks, *last_mark = mark + r->code.mark_count - 1;
    uint32_t offset = 0;
    VEC_EACH (decoded, &r->instructions) {
        while (mark < last_mark && mark[1].code_offset <= offset)
            mark++;
        machine_line line = start_line(r, offset, decoded->size_bytes);
        line.heading = mark->code_offset == offset ? headings[mark->kind] : NULL;
        if (!decoded->is_padding)
            trace_origin(r, mark, &line);
        else if (!offset || !decoded[-1].is_padding)
            line.heading = "padding, to align a loop";
        write_text(r, decoded, mark, &line);
        /* A helper's address is loaded into a register just before its call. */
        if (decoded->is_call && !decoded->is_branch && !line.comment && offset &&
            name_of_address(r, (uintptr_t)decoded[-1].immediate))
            line.comment = VEC_LAST(&out->lines).comment;
        if (decoded->is_call && line.is_for_hooks && !line.comment)
            line.comment = "a hook";
        VEC_PUSH(r->memory, &out->lines, line);
        offset += decoded->size_bytes;
    }
}

static uint32_t data_line_bytes(const code_reader *r, uint32_t offset)
{
    if (r->fixups[offset])
        return FIXUP_BYTES;
    uint32_t end = offset + 1;
    while (end < r->code.size_bytes && end % DATA_LINE_BYTES && !r->fixups[end] && !r->label_numbers[end])
        end++;
    return end - offset;
}

/* Constants and jump tables. */
static void add_data_lines(const code_reader *r, machine_code *out)
{
    for (uint32_t offset = r->code.instruction_bytes, size_bytes; offset < r->code.size_bytes; offset += size_bytes) {
        size_bytes = data_line_bytes(r, offset);
        machine_line line = start_line(r, offset, size_bytes);
        line.heading = offset == r->code.instruction_bytes ? "data" : NULL;
        cursor data = cursor_at((byte_span){r->code.bytes, r->code.size_bytes}, offset);
        if (r->fixups[offset])
            line.text = arena_printf(r->memory, ".long %s", name_of_fixup(r, r->fixups[offset]));
        else if (line.label)
            line.text = arena_printf(r->memory, ".quad 0x%" PRIx64, cursor_number(&data, size_bytes));
        else
            line.text = "(padding)";
        VEC_PUSH(r->memory, &out->lines, line);
    }
}

bool list_machine_code(lister *l, const listed_method *method, rt_method *compiled, const jit_probes *hooks,
                       machine_code *out)
{
    code_reader r = {.memory = &l->scratch, .method = method};
    jit_request request = {.method = compiled,
                           .tier = l->options->tier == ILK_TIER_FIRST ? JIT_FIRST_TIER : JIT_OPTIMISED,
                           .probes = hooks,
                           .lists = true};
    if (!vm_inspect_code(&l->compilation, &request, &r.code))
        return false;
    r.label_numbers = ARENA_ARRAY(r.memory, uint32_t, r.code.size_bytes);
    r.fixups = ARENA_ARRAY(r.memory, const jit_fixup *, r.code.size_bytes);
    r.places = ARENA_ARRAY(r.memory, const char *, r.code.unwind.origin_count + 1);
    index_fixups(&r);
    if (!decode_instructions(r.memory, (byte_span){r.code.bytes, r.code.instruction_bytes}, l->options->syntax,
                             &r.instructions))
        return false;
    want_targets(&r);
    number_labels(&r);
    *out = (machine_code){.architecture = sizeof(void *) == 4 ? "x86" : "x86-64",
                          .tier = r.code.tier == JIT_OPTIMISED ? "optimised" : "first",
                          .has_hooks = hooks,
                          .size_bytes = r.code.size_bytes};
    add_instruction_lines(&r, out);
    add_data_lines(&r, out);
    return true;
}
