/* Machine code for a terminal. Above each run of instructions stands the IL that it came from. */
#include "explain/output.h"
#include "explain/views.h"

enum { OFFSET_WIDTH = 4, BYTES_WIDTH = 22, TEXT_WIDTH = 32, IL_WIDTH = 29 };

static void print_remark(buffer *out, const char *label, const char *remark)
{
    buffer_add_text(out, "  ; ");
    buffer_add_text(out, label);
    add_cell(out, remark, 0);
    end_line(out);
}

static void print_origin(buffer *out, arena *a, const listed_instruction *origin)
{
    const char *text = arena_printf(a, "IL_%04x  %s", origin->step->instruction.offset, instruction_text(a, origin));
    bool has_room = text_width(text) < IL_WIDTH;
    buffer_add_text(out, "  ; ");
    add_cell(out, text, IL_WIDTH);
    add_cell(out, has_room ? origin->sentence : "", 0);
    end_line(out);
}

static void print_line(buffer *out, const machine_line *line)
{
    uint32_t digit_count = OFFSET_WIDTH;
    while ((uint64_t)line->offset >> 4 * digit_count)
        digit_count++;
    buffer_add_text(out, line->is_for_hooks ? "  + " : "    ");
    write_hex((char *)buffer_extend(out, digit_count), line->offset, digit_count);
    buffer_add_text(out, "  ");
    add_cell(out, line->bytes, BYTES_WIDTH);
    buffer_add_u8(out, ' ');
    add_cell(out, line->text, TEXT_WIDTH);
    if (line->comment) {
        buffer_add_text(out, " ; ");
        add_cell(out, line->comment, 0);
    }
    end_line(out);
}

void print_machine_code_text(buffer *out, lister *l, const listed_method *method, const machine_code *code)
{
    arena *a = &l->scratch;
    add_cell(out, method->signature, 0);
    buffer_printf(out, "\n  %s, %s tier, %u byte%s%s\n\n", code->architecture, code->tier, code->size_bytes,
                  code->size_bytes == 1 ? "" : "s", code->has_hooks ? ", with hooks, whose instructions have a +" : "");
    const listed_instruction *origin = NULL;
    const char *source = NULL, *inlined = NULL;
    VEC_EACH (line, &code->lines) {
        if (line->label)
            buffer_printf(out, "%s:\n", line->label);
        if (line->heading)
            print_remark(out, "", line->heading);
        else if (!line->origin && origin && !line->is_for_hooks)
            print_remark(out, "", "the JIT's own");
        if (line->label || line->heading || !line->origin)
            origin = NULL;
        if (line->origin && line->origin != origin) {
            origin = line->origin;
            inlined = NULL;
            const char *text = origin->line ? higher_source_line(l, origin->line, origin->line->line) : NULL;
            if (text && text != source)
                print_remark(out, arena_printf(a, "%u: ", origin->line->line), source = text);
            print_origin(out, a, origin);
        }
        if (line->inlined && (!inlined || strcmp(inlined, line->inlined) != 0))
            print_remark(out, "  inlined: ", inlined = line->inlined);
        print_line(out, line);
    }
}
