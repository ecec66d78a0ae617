/* Copies an image's data into a module. Data that overlaps in the file still does, and keeps its alignment. */
#include "format/load.h"

#include "format/data_marks.h"

typedef struct data_loader {
    module *m;
    const image *img;
    data_mark_list marks;
    data_address *addresses; /* by mark */
    uint32_t alignment;
} data_loader;

/* Copies one mark's data. `run` is the range of the file that was last copied to the section, which this mark may
 * overlap. */
static data_address copy_mark(data_loader *l, const data_mark *mark, pe_range *run)
{
    data_section section = mark->is_writable ? DATA_WRITABLE : DATA_READ_ONLY;
    buffer *out = &l->m->data[section];
    if (mark->rva - run->rva >= run->size) {
        buffer_add_zeros(out, (mark->rva - out->size) % l->alignment);
        *run = (pe_range){mark->rva, 0};
    }
    uint32_t copied = run->size - (mark->rva - run->rva);
    size_t start = out->size - copied;
    if (mark->size > copied) {
        byte_span present = image_at_rva(l->img, mark->rva + copied);
        uint32_t added = mark->size - copied;
        buffer_add(out, present.bytes, added < present.size ? added : present.size);
        buffer_add_zeros(out, start + mark->size - out->size);
        run->size += added;
    }
    return data_address_make(section, start);
}

static data_address address_of(const data_loader *l, uint32_t rva)
{
    return l->addresses[find_data_mark(l->img, &l->marks, rva) - l->marks.items];
}

static void load_fixup(const data_loader *l, fixup_record record)
{
    module *m = l->m;
    data_address slots = address_of(l, record.rva);
    VEC_PUSH(&m->arena, &m->vtable_fixups, (vtable_fixup){slots, (uint16_t)record.slot_count, (uint16_t)record.flags});
    cursor c = cursor_over(image_at_rva(l->img, record.rva));
    for (uint32_t slot = 0; slot < record.slot_count && c.left; slot++) {
        vtable_entry entry = {slots + slot * record.slot_bytes * DATA_SECTION_COUNT,
                              (md_token)cursor_number(&c, record.slot_bytes)};
        VEC_PUSH(&m->arena, &m->vtable_entries, entry);
    }
}

const char *module_load_data(module *m, const image *img)
{
    data_loader l = {m, img, image_data_marks(&m->arena, img), NULL, module_data_alignment(m)};
    l.addresses = ARENA_ARRAY(&m->arena, data_address, l.marks.count);
    pe_range runs[DATA_SECTION_COUNT] = {0};
    for (uint32_t i = 0; i < l.marks.count; i++) {
        const data_mark *mark = &l.marks.items[i];
        if (!image_loaded_bytes(img, mark->rva))
            return "the data of a field or v-table fix-up lies outside the file";
        if (image_is_thread_local(img, mark->rva))
            return "it has thread-local data (.data tls), which ilk does not write";
        l.addresses[i] = copy_mark(&l, mark, &runs[mark->is_writable]);
    }
    for (uint32_t i = 0; i < l.marks.count; i++)
        if (l.marks.items[i].target_rva)
            VEC_PUSH(&m->arena, &m->pointers,
                     (data_pointer){l.addresses[i], address_of(&l, l.marks.items[i].target_rva)});
    for (uint32_t row = 1; row <= m->md.row_counts[TABLE_FIELD_RVA]; row++) {
        uint32_t *cell = module_cell(m, COLUMN_FIELD_RVA_RVA, row);
        *cell = address_of(&l, *cell);
    }
    for (cursor c = cursor_over(image_range(img, img->vtable_fixups)); c.left;)
        load_fixup(&l, read_fixup(&c));
    return NULL;
}
