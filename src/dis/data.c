/* The data that fields and v-table fix-ups point at. Labels are numbered in order, and not by address. */
#include "dis/disassembler.h"

static void link_fixups(disassembler *d)
{
    cursor c = cursor_over(image_range(&d->img, d->img.vtable_fixups));
    uint32_t slots_left = d->img.file.size / sizeof(md_token); /* valid fix-ups share no slots */
    for (uint16_t number = 1; c.left && number; number++) {
        fixup_record f = read_fixup(&c);
        if (__builtin_sub_overflow(slots_left, f.slot_count, &slots_left)) {
            report_damage(d, "the v-table fix-ups have more slots than the file has room for");
            return;
        }
        cursor slots = cursor_over(image_at_rva(&d->img, f.rva));
        for (uint32_t slot = 1; slot <= f.slot_count && slots.left; slot++) {
            md_token method = (md_token)cursor_number(&slots, f.slot_bytes);
            if (token_table(method) == TABLE_METHOD_DEF && image_has_token(&d->img, method)) {
                d->methods[token_row(method)].fixup = number;
                d->methods[token_row(method)].fixup_slot = (uint16_t)slot;
            }
        }
    }
}

void index_data(disassembler *d)
{
    d->marks = image_data_marks(&d->arena, &d->img);
    VEC_EACH (mark, &d->marks) {
        d->subject = mark->field;
        if (!image_loaded_bytes(&d->img, mark->rva))
            report_damage(d, "data at RVA 0x%X lies outside the file", mark->rva);
    }
    d->subject = 0;
    link_fixups(d);
}

void put_data_label(disassembler *d, uint32_t rva)
{
    const data_mark *mark = find_data_mark(&d->img, &d->marks, rva);
    put(d, image_is_writable(&d->img, rva) ? "D_" : "I_");
    put_hex_digits(d, mark ? (uint64_t)(mark - d->marks.items) : 0, 4);
}

static void put_data_head(disassembler *d, const data_mark *mark, bool has_label)
{
    put_line(d, image_is_thread_local(&d->img, mark->rva) ? ".data tls " : mark->is_writable ? ".data " : ".data cil ");
    if (has_label) {
        put_data_label(d, mark->rva);
        put(d, " = ");
    }
}

/* What lies past the file's data for a section reads as zeros. */
static void put_data_bytes(disassembler *d, uint32_t rva, uint32_t size)
{
    byte_span present = image_at_rva(&d->img, rva);
    arena_reset(&d->scratch);
    uint8_t *bytes = ARENA_ARRAY(&d->scratch, uint8_t, size);
    if (present.size)
        memcpy(bytes, present.bytes, size < present.size ? size : present.size);
    put(d, "bytearray ");
    put_bytes(d, (byte_span){bytes, size});
}

/* The assembler aligns labelled data by its size, so a label inside other data gets an empty item of its own. */
static void put_mark(disassembler *d, const data_mark *mark, uint32_t size, bool is_inside_other)
{
    put_data_head(d, mark, true);
    if (is_inside_other) {
        put(d, "bytearray ()");
        put_data_head(d, mark, false);
    }
    uint32_t done = 0;
    if (mark->target_rva) {
        put(d, "&(");
        put_data_label(d, mark->target_rva);
        put_char(d, ')');
        done = image_pointer_bytes(&d->img);
        if (size <= done)
            return;
        put_data_head(d, mark, false);
    }
    put_data_bytes(d, mark->rva + done, size - done);
}

void put_data(disassembler *d)
{
    for (cursor c = cursor_over(image_range(&d->img, d->img.vtable_fixups)); c.left && !d->has_failed;) {
        fixup_record f = read_fixup(&c);
        put_line(d, ".vtfixup ");
        buffer_printf(&d->out, "[%u] ", f.slot_count);
        put_flags(d, vtable_fixup_words, f.flags, 0);
        put(d, "at ");
        put_data_label(d, f.rva);
    }
    uint32_t overhang = 0; /* how far earlier data of a known size reaches past this mark */
    for (uint32_t i = 0; i < d->marks.count && !d->has_failed; i++) {
        const data_mark *mark = &d->marks.items[i];
        bool has_next = i + 1 < d->marks.count && mark[1].is_writable == mark->is_writable;
        uint32_t gap = has_next ? mark[1].rva - mark->rva : UINT32_MAX;
        uint32_t size = mark->size > overhang ? mark->size : overhang;
        uint32_t known = mark->is_size_guessed ? overhang : size;
        /* A guessed size that reaches the next label is cut there and rounded up, so that assembling the text adds no
         * padding, which a second disassembly would show. */
        uint32_t printed = size <= gap ? size : known > gap ? gap : (uint32_t)align_up(gap, WIDEST_ALIGNMENT);
        put_mark(d, mark, printed, overhang > 0);
        overhang = known > gap ? known - gap : 0;
    }
}
