#include "format/data_marks.h"

#include "format/keywords.h"
#include "format/signature.h"

#include <stdlib.h>

enum { UNKNOWN_SIZE_BYTES = 256, MAX_STRUCT_DEPTH = 8, MAX_STRUCT_FIELDS = 1 << 12 };

typedef struct size_estimate {
    const image *img;
    uint32_t fields_left;
    bool is_guessed;
} size_estimate;

static uint64_t field_size(size_estimate *e, uint32_t field_row, uint32_t depth);

/* Returns the size that the struct states, or else an estimate that is enough for any layout of its fields. */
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

typedef struct marker {
    arena *arena;
    const image *img;
    data_mark_list marks;
} marker;

static void add_mark(marker *m, data_mark mark)
{
    mark.is_writable = image_is_writable(m->img, mark.rva);
    VEC_PUSH(m->arena, &m->marks, mark);
}

static void mark_fields(marker *m)
{
    const image *img = m->img;
    for (uint32_t row = 1; row <= img->row_counts[TABLE_FIELD_RVA]; row++) {
        md_token field = image_token(img, COLUMN_FIELD_RVA_FIELD, row);
        size_estimate estimate = {.img = img, .fields_left = MAX_STRUCT_FIELDS};
        uint64_t size = field_size(&estimate, token_row(field), 0);
        uint32_t rva = image_cell(img, COLUMN_FIELD_RVA_RVA, row);
        uint64_t most = (uint64_t)image_loaded_bytes(img, rva) + UNKNOWN_SIZE_BYTES;
        size = size < most ? size : most;
        add_mark(m, (data_mark){.rva = rva,
                                .field = field,
                                .size = size < INT32_MAX ? (uint32_t)size : INT32_MAX,
                                .is_size_guessed = estimate.is_guessed});
    }
}

fixup_record read_fixup(cursor *c)
{
    fixup_record read = {.rva = cursor_u32(c)};
    read.slot_count = cursor_u16(c);
    read.flags = cursor_u16(c);
    read.slot_bytes = read.flags & VTABLE_FIXUP_64_BIT ? 8 : 4;
    return read;
}

static void mark_fixups(marker *m)
{
    for (cursor c = cursor_over(image_range(m->img, m->img->vtable_fixups)); c.left;) {
        fixup_record f = read_fixup(&c);
        add_mark(m, (data_mark){.rva = f.rva, .size = f.slot_count * f.slot_bytes});
    }
}

typedef struct pointer_reader {
    const image *img;
    cursor blocks, entries;
    uint32_t page;
    uint32_t rva, target_rva; /* of the last pointer that was read */
} pointer_reader;

static pointer_reader read_pointers(const image *img)
{
    pe_range relocations = img->native_header.size ? (pe_range){0} : img->directories[PE_DIRECTORY_RELOCATIONS];
    return (pointer_reader){.img = img, .blocks = cursor_over(image_range(img, relocations))};
}

/* Finds the next pointer that lies in data. In an image with no native code, every relocation is of such a pointer,
 * except those of the start-up stub and of the directory of thread-local data. */
static bool next_pointer(pointer_reader *r)
{
    const image *img = r->img;
    pe_range thread_locals = img->directories[PE_DIRECTORY_THREAD_LOCALS];
    while (r->entries.left || r->blocks.left) {
        if (!r->entries.left) {
            r->page = cursor_u32(&r->blocks);
            r->entries = cursor_over(cursor_take(&r->blocks, cursor_u32(&r->blocks) - 8));
            continue;
        }
        uint32_t entry = cursor_u16(&r->entries);
        r->rva = r->page + (entry & 0xFFF);
        cursor word = cursor_over(image_at_rva(img, r->rva));
        r->target_rva = (uint32_t)(cursor_number(&word, image_pointer_bytes(img)) - img->settings.image_base);
        if (entry >> 12 && r->target_rva != img->directories[PE_DIRECTORY_IMPORT_ADDRESSES].rva &&
            r->rva - thread_locals.rva >= thread_locals.size && image_loaded_bytes(img, r->target_rva))
            return true;
    }
    return false;
}

bool image_holds_pointer(const image *img, pe_range data)
{
    for (pointer_reader r = read_pointers(img); next_pointer(&r);)
        if (r.rva - data.rva < data.size)
            return true;
    return false;
}

static void mark_pointers(marker *m)
{
    for (pointer_reader r = read_pointers(m->img); next_pointer(&r);) {
        add_mark(m, (data_mark){.rva = r.rva, .size = image_pointer_bytes(m->img), .target_rva = r.target_rva});
        add_mark(m, (data_mark){.rva = r.target_rva, .size = UNKNOWN_SIZE_BYTES, .is_size_guessed = true});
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

/* Where several marks have the same address, only the one with the largest size is kept. */
static void merge_marks(data_mark_list *marks)
{
    qsort(marks->items, marks->count, sizeof(data_mark), compare_marks);
    data_mark *kept = marks->items;
    VEC_EACH (mark, marks) {
        uint32_t target_rva = mark->target_rva ? mark->target_rva : kept->rva == mark->rva ? kept->target_rva : 0;
        if (mark->rva != kept->rva)
            *++kept = *mark;
        else if (mark->size > kept->size || (mark->size == kept->size && !mark->is_size_guessed))
            *kept = *mark;
        kept->target_rva = target_rva;
    }
    marks->count = (uint32_t)(kept - marks->items) + 1;
}

data_mark_list image_data_marks(arena *a, const image *img)
{
    marker m = {.arena = a, .img = img};
    mark_fields(&m);
    mark_fixups(&m);
    if (m.marks.count) {
        mark_pointers(&m);
        merge_marks(&m.marks);
    }
    return m.marks;
}

const data_mark *find_data_mark(const image *img, const data_mark_list *marks, uint32_t rva)
{
    data_mark key = {.rva = rva, .is_writable = image_is_writable(img, rva)};
    return marks->count ? bsearch(&key, marks->items, marks->count, sizeof key, compare_marks) : NULL;
}
