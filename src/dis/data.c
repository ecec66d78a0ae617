/* The data that fields and v-table fix-ups point at. A file does not say where such data ends, so that comes from the
 * fields' types. Labels are numbered in order, and not by address. */
#include "dis/disassembler.h"

#include <stdlib.h>

enum { UNKNOWN_SIZE_BYTES = 256, MAX_STRUCT_DEPTH = 8, MAX_STRUCT_FIELDS = 1 << 12, WIDEST_ALIGNMENT = 8 };

typedef struct size_estimate {
    const image *img;
    uint32_t fields_left;
    bool is_guessed;
} size_estimate;

static uint64_t field_size(size_estimate *e, uint32_t field_row, uint32_t depth);

/* Unless it states its size: enough for any layout of its fields. */
static uint64_t struct_size(size_estimate *e, md_token type, uint32_t depth)
{
    const image *img = e->img;
    uint64_t stated =
        image_cell(img, COLUMN_CLASS_LAYOUT_CLASS_SIZE, image_find(img, COLUMN_CLASS_LAYOUT_PARENT, type));
    if (stated)
        return stated;
    e->is_guessed = true;
    if (token_table(type) != TABLE_TYPE_DEF || depth == MAX_STRUCT_DEPTH)
        return UNKNOWN_SIZE_BYTES;
    uint64_t size = 0;
    row_range fields = image_list(img, COLUMN_TYPE_DEF_FIELDS, token_row(type));
    for (uint32_t row = fields.first; row < fields.end && e->fields_left; row++) {
        e->fields_left--;
        if (image_cell(img, COLUMN_FIELD_FLAGS, row) & FIELD_ATTR_STATIC)
            continue;
        uint64_t offset = image_cell(img, COLUMN_FIELD_LAYOUT_OFFSET,
                                     image_find(img, COLUMN_FIELD_LAYOUT_FIELD, token_make(TABLE_FIELD, row)));
        size = ((offset > size ? offset : size) + field_size(e, row, depth + 1) + WIDEST_ALIGNMENT - 1) /
               WIDEST_ALIGNMENT * WIDEST_ALIGNMENT;
    }
    return size ? size : WIDEST_ALIGNMENT;
}

static uint64_t field_size(size_estimate *e, uint32_t field_row, uint32_t depth)
{
    cursor c = cursor_at(image_blob(e->img, COLUMN_FIELD_SIGNATURE, field_row), 1);
    signature_skip_modifiers(&c);
    element_type element = (element_type)cursor_u8(&c);
    if (element == ELEMENT_VALUETYPE)
        return struct_size(e, cursor_type_token(&c), depth);
    if (element_fixed_size(element))
        return element_fixed_size(element);
    e->is_guessed = true;
    return element == ELEMENT_GENERICINST ? UNKNOWN_SIZE_BYTES : sizeof(uint64_t);
}

static void add_mark(disassembler *d, data_mark mark)
{
    if (!image_at_rva(&d->img, mark.rva).size)
        report_damage(d, "data at RVA 0x%X lies outside the file", mark.rva);
    mark.is_writable = image_is_writable(&d->img, mark.rva);
    VEC_PUSH(&d->arena, &d->marks, mark);
}

static void mark_fields(disassembler *d)
{
    const image *img = &d->img;
    for (uint32_t row = 1; row <= img->row_counts[TABLE_FIELD_RVA]; row++) {
        d->subject = image_token(img, COLUMN_FIELD_RVA_FIELD, row);
        size_estimate estimate = {.img = img, .fields_left = MAX_STRUCT_FIELDS};
        uint64_t size = field_size(&estimate, token_row(d->subject), 0);
        uint32_t rva = image_cell(img, COLUMN_FIELD_RVA_RVA, row);
        uint32_t most = image_at_rva(img, rva).size + UNKNOWN_SIZE_BYTES;
        add_mark(d, (data_mark){.rva = rva,
                                .size = size < most ? (uint32_t)size : most,
                                .is_size_guessed = estimate.is_guessed});
    }
    d->subject = 0;
}

typedef struct fixup {
    uint32_t rva, slot_count, flags, slot_bytes;
} fixup;

static fixup read_fixup(cursor *c)
{
    fixup read = {.rva = cursor_u32(c)};
    read.slot_count = cursor_u16(c);
    read.flags = cursor_u16(c);
    read.slot_bytes = read.flags & VTABLE_FIXUP_64_BIT ? 8 : 4;
    return read;
}

static void mark_fixups(disassembler *d)
{
    cursor c = cursor_over(image_range(&d->img, d->img.vtable_fixups));
    for (uint16_t number = 1; c.left && number; number++) {
        fixup f = read_fixup(&c);
        add_mark(d, (data_mark){.rva = f.rva, .size = f.slot_count * f.slot_bytes});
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

static uint32_t pointer_bytes(const disassembler *d)
{
    return d->img.settings.is_64_bit ? 8 : 4;
}

/* In an image with no native code, every relocation but the start-up stub's is of an address in data. */
static void mark_pointers(disassembler *d)
{
    const image *img = &d->img;
    cursor blocks = cursor_over(image_range(img, img->directories[PE_DIRECTORY_RELOCATIONS]));
    while (blocks.left) {
        uint32_t page = cursor_u32(&blocks);
        for (cursor c = cursor_over(cursor_take(&blocks, cursor_u32(&blocks) - 8)); c.left;) {
            uint32_t entry = cursor_u16(&c);
            uint32_t rva = page + (entry & 0xFFF);
            cursor word = cursor_over(image_at_rva(img, rva));
            uint32_t target = (uint32_t)(cursor_number(&word, pointer_bytes(d)) - img->settings.image_base);
            if (!(entry >> 12) || target == img->directories[PE_DIRECTORY_IMPORT_ADDRESSES].rva ||
                !image_at_rva(img, target).size)
                continue;
            add_mark(d, (data_mark){.rva = rva, .size = pointer_bytes(d), .target_rva = target});
            add_mark(d, (data_mark){.rva = target, .size = UNKNOWN_SIZE_BYTES, .is_size_guessed = true});
        }
    }
}

/* The assembler puts writable data after the rest. */
static int compare_marks(const void *left, const void *right)
{
    const data_mark *a = left;
    const data_mark *b = right;
    if (a->is_writable != b->is_writable)
        return a->is_writable ? 1 : -1;
    return (a->rva > b->rva) - (a->rva < b->rva);
}

/* Of marks at one address, the largest speaks for all. */
static void merge_marks(disassembler *d)
{
    qsort(d->marks.items, d->marks.count, sizeof(data_mark), compare_marks);
    data_mark *kept = d->marks.items;
    VEC_EACH (mark, &d->marks) {
        uint32_t target_rva = mark->target_rva ? mark->target_rva : kept->rva == mark->rva ? kept->target_rva : 0;
        if (mark->rva != kept->rva)
            *++kept = *mark;
        else if (mark->size > kept->size || (mark->size == kept->size && !mark->is_size_guessed))
            *kept = *mark;
        kept->target_rva = target_rva;
    }
    d->marks.count = (uint32_t)(kept - d->marks.items) + 1;
}

void index_data(disassembler *d)
{
    mark_fields(d);
    mark_fixups(d);
    if (d->marks.count && !d->img.native_header.size)
        mark_pointers(d);
    if (d->marks.count)
        merge_marks(d);
}

void put_data_label(disassembler *d, uint32_t rva)
{
    data_mark key = {.rva = rva, .is_writable = image_is_writable(&d->img, rva)};
    const data_mark *mark = bsearch(&key, d->marks.items, d->marks.count, sizeof key, compare_marks);
    put(d, key.is_writable ? "D_" : "I_");
    put_hex_digits(d, mark ? (uint64_t)(mark - d->marks.items) : 0, 4);
}

static void put_data_head(disassembler *d, const data_mark *mark, bool has_label)
{
    put_line(d, mark->is_writable ? ".data " : ".data cil ");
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
        done = pointer_bytes(d);
        if (size <= done)
            return;
        put_data_head(d, mark, false);
    }
    put_data_bytes(d, mark->rva + done, size - done);
}

void put_data(disassembler *d)
{
    for (cursor c = cursor_over(image_range(&d->img, d->img.vtable_fixups)); c.left && !d->has_failed;) {
        fixup f = read_fixup(&c);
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
        /* A guess that runs into the next label is rounded up, so that no padding gets added to it the next time. */
        uint32_t printed = size <= gap ? size : known > gap ? gap : (uint32_t)align_up(gap, WIDEST_ALIGNMENT);
        put_mark(d, mark, printed, overhang > 0);
        overhang = known > gap ? known - gap : 0;
    }
}
