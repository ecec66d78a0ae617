#include "format/win32_resources.h"

#include <stdlib.h>

enum { DIRECTORY_BYTES = 16, ENTRY_BYTES = 8 };

/* In an entry's first word, this bit means that the rest is the offset of a name. In the second, it means a
 * subdirectory. */
#define ENTRY_IS_OFFSET 0x80000000U

typedef struct tree_reader {
    arena *arena;
    const image *img;
    byte_span tree;
    uint32_t entries_left; /* a valid tree shares no entry, so its size bounds their count */
    win32_resource current;
    win32_resource_list *list;
} tree_reader;

static bool read_leaf(tree_reader *r, uint32_t offset)
{
    cursor c = cursor_at(r->tree, offset);
    pe_range range = {.rva = cursor_u32(&c)};
    range.size = cursor_u32(&c);
    r->current.contents = image_range(r->img, range);
    VEC_PUSH(r->arena, r->list, r->current);
    return !c.failed && r->current.contents.size == range.size;
}

static bool read_directory(tree_reader *r, uint32_t offset, uint32_t level)
{
    cursor c = cursor_at(r->tree, (uint64_t)offset + DIRECTORY_BYTES - 4);
    uint32_t counts = cursor_u32(&c);
    for (uint32_t left = (counts & 0xFFFF) + (counts >> 16); left > 0; left--) {
        uint32_t id = cursor_u32(&c);
        uint32_t child = cursor_u32(&c);
        cursor name = cursor_at(r->tree, id & ENTRY_IS_OFFSET ? id & ~ENTRY_IS_OFFSET : 0);
        r->current.ids[level] = id & ENTRY_IS_OFFSET ? (win32_id){.name = cursor_take(&name, 2U * cursor_u16(&name))}
                                                     : (win32_id){.number = id};
        bool is_leaf = level == WIN32_ID_LEVELS - 1;
        if (c.failed || name.failed || !r->entries_left-- || is_leaf == (child >= ENTRY_IS_OFFSET))
            return false;
        if (!(is_leaf ? read_leaf(r, child) : read_directory(r, child & ~ENTRY_IS_OFFSET, level + 1)))
            return false;
    }
    return !c.failed;
}

bool win32_resources_of_image(arena *a, const image *img, win32_resource_list *list)
{
    pe_range directory = img->directories[PE_DIRECTORY_RESOURCES];
    byte_span tree = image_at_rva(img, directory.rva);
    tree_reader r = {.arena = a, .img = img, .tree = tree, .entries_left = tree.size / ENTRY_BYTES, .list = list};
    return !directory.size || read_directory(&r, 0, 0);
}

static win32_id read_res_id(cursor *c)
{
    const uint8_t *start = c->at;
    uint16_t unit = cursor_u16(c);
    if (unit == UINT16_MAX)
        return (win32_id){.number = cursor_u16(c)};
    uint32_t size = 0;
    for (; unit; unit = cursor_u16(c))
        size += 2;
    return (win32_id){.name = {start, size}};
}

bool win32_resources_of_res_file(arena *a, byte_span file, win32_resource_list *list)
{
    enum { EMPTY_HEADER_BYTES = 32, LANGUAGE_FROM_HEADER_END = 10 };
    for (size_t offset = 0; !offset || offset < file.size;) {
        cursor c = cursor_at(file, offset);
        uint32_t size = cursor_u32(&c);
        uint32_t header_bytes = cursor_u32(&c);
        win32_resource resource = {.ids[0] = read_res_id(&c)};
        resource.ids[1] = read_res_id(&c);
        cursor rest = cursor_at(file, (uint64_t)offset + header_bytes - LANGUAGE_FROM_HEADER_END);
        resource.ids[2].number = (uint16_t)cursor_number(&rest, 2);
        cursor_take(&rest, LANGUAGE_FROM_HEADER_END - 2);
        resource.contents = cursor_take(&rest, size);
        /* An empty entry opens the file, as its signature. */
        if (c.failed || rest.failed || header_bytes < EMPTY_HEADER_BYTES || (!offset && size))
            return false;
        if (offset)
            VEC_PUSH(a, list, resource);
        offset = align_up(offset + header_bytes + size, 4);
    }
    return true;
}

static void write_res_entry(buffer *out, const win32_resource *resource)
{
    size_t start = out->size;
    buffer_add_u64(out, resource->contents.size);
    for (const win32_id *id = resource->ids; id < resource->ids + 2; id++) {
        buffer_add(out, id->name.bytes, id->name.size);
        buffer_add_number(out, id->name.size ? 0 : id->number << 16 | UINT16_MAX, id->name.size ? 2 : 4);
    }
    buffer_align(out, 4);
    buffer_add_u64(out, (uint64_t)resource->ids[2].number << 48); /* after a version and some flags */
    buffer_add_u64(out, 0);
    store_u32(out->bytes + start + 4, (uint32_t)(out->size - start));
    buffer_add(out, resource->contents.bytes, resource->contents.size);
    buffer_align(out, 4);
}

void win32_resources_write_res_file(const win32_resource_list *list, buffer *out)
{
    write_res_entry(out, &(win32_resource){0});
    VEC_EACH (resource, list)
        write_res_entry(out, resource);
}

/* Names come before numbers. */
static int compare_ids(const win32_id *a, const win32_id *b)
{
    if (!a->name.size != !b->name.size)
        return a->name.size ? -1 : 1;
    for (uint32_t i = 0; i < a->name.size && i < b->name.size; i += 2)
        if (load_u16(a->name.bytes + i) != load_u16(b->name.bytes + i))
            return load_u16(a->name.bytes + i) - load_u16(b->name.bytes + i);
    if (a->name.size)
        return (int)a->name.size - (int)b->name.size;
    return (a->number > b->number) - (a->number < b->number);
}

static int compare_resources(const void *left, const void *right)
{
    const win32_resource *a = left;
    const win32_resource *b = right;
    int order = 0;
    for (size_t level = 0; level < WIN32_ID_LEVELS && !order; level++)
        order = compare_ids(&a->ids[level], &b->ids[level]);
    /* Some compilers write a resource twice. */
    if (!order && a->contents.size != b->contents.size)
        return a->contents.size < b->contents.size ? -1 : 1;
    return order || !a->contents.size ? order : memcmp(a->contents.bytes, b->contents.bytes, a->contents.size);
}

void win32_resources_sort(win32_resource_list *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_resources);
}

typedef struct tree_writer {
    buffer *out;
    size_t start;
    uint32_t rva;
} tree_writer;

static uint32_t next_offset(const tree_writer *w)
{
    buffer_align(w->out, 4);
    return (uint32_t)(w->out->size - w->start);
}

static uint32_t write_id(const tree_writer *w, const win32_id *id)
{
    if (!id->name.size)
        return id->number;
    uint32_t offset = next_offset(w);
    buffer_add_u16(w->out, (uint16_t)(id->name.size / 2));
    buffer_add(w->out, id->name.bytes, id->name.size);
    return offset | ENTRY_IS_OFFSET;
}

static uint32_t write_leaf(const tree_writer *w, byte_span contents)
{
    enum { LEAF_BYTES = 16 };
    uint32_t offset = next_offset(w);
    buffer_add_u32(w->out, w->rva + offset + LEAF_BYTES);
    buffer_add_u32(w->out, contents.size);
    buffer_add_u64(w->out, 0);
    buffer_add(w->out, contents.bytes, contents.size);
    return offset;
}

/* The end of the run of resources that have the first one's id at this level. A leaf is always alone. */
static const win32_resource *end_of_group(const win32_resource *first, const win32_resource *end, uint32_t level)
{
    const win32_resource *next = first + 1;
    while (next < end && level < WIN32_ID_LEVELS - 1 && compare_ids(&first->ids[level], &next->ids[level]) == 0)
        next++;
    return next;
}

static uint32_t write_directory(const tree_writer *w, const win32_resource *first, const win32_resource *end,
                                uint32_t level)
{
    uint16_t counts[2] = {0}; /* of names, and of numbers */
    for (const win32_resource *group = first; group < end; group = end_of_group(group, end, level))
        counts[!group->ids[level].name.size]++;
    uint32_t offset = next_offset(w);
    buffer_add_zeros(w->out, DIRECTORY_BYTES - sizeof counts);
    buffer_add(w->out, counts, sizeof counts);
    size_t entry = w->out->size;
    for (const win32_resource *group = first; group < end; group = end_of_group(group, end, level))
        buffer_add_zeros(w->out, ENTRY_BYTES);

    for (const win32_resource *next; first < end; first = next, entry += ENTRY_BYTES) {
        next = end_of_group(first, end, level);
        uint32_t id = write_id(w, &first->ids[level]);
        uint32_t child =
            level == WIN32_ID_LEVELS - 1 ? write_leaf(w, first->contents) : write_directory(w, first, next, level + 1);
        store_u32(w->out->bytes + entry, id);
        store_u32(w->out->bytes + entry + 4, child);
    }
    return offset | ENTRY_IS_OFFSET;
}

void win32_resources_write(win32_resource_list *list, uint32_t rva, buffer *out)
{
    win32_resources_sort(list);
    write_directory(&(tree_writer){out, out->size, rva}, list->items, list->items + list->count, 0);
}
