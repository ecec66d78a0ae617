#include "format/growing_image.h"

#include "base/lock.h"

#include <assert.h>
#include <stdatomic.h>

enum { CELL_BYTES = 4, FIRST_BLOCK_BYTES = 128, MOST_COLUMNS = 9, DATA_ALIGNMENT = 16 };

typedef struct block {
    uint8_t *bytes;
    size_t capacity_bytes;
} block;

typedef struct growing_heap {
    block storage;
    hash_table index;
} growing_heap;

typedef struct run {
    column_id column;
    uint32_t value;
    uint32_t first, count, capacity;
} run;

struct image_growth {
    arena memory;
    block tables[TABLE_COUNT];
    growing_heap strings, blobs, user_strings, guids;
    hash_table interned_rows; /* of tokens */

    lock lock; /* guards the members below, which readers consult */
    VEC(run) runs;
    hash_table run_index;
    VEC(list_place) places[TABLE_PROPERTY + 1]; /* by a member's table and row */
    VEC(byte_span) data;
};

/* What lies beyond the used part of a block is zero. */
static void reserve(image_growth *growth, block *b, size_t needed_bytes)
{
    if (needed_bytes <= b->capacity_bytes)
        return;
    if (needed_bytes > INT32_MAX)
        memory_exhausted();
    size_t capacity_bytes = needed_bytes < FIRST_BLOCK_BYTES ? FIRST_BLOCK_BYTES : 2 * needed_bytes;
    uint8_t *bytes = arena_allocate(&growth->memory, capacity_bytes, 1);
    if (b->bytes)
        memcpy(bytes, b->bytes, b->capacity_bytes);
    *b = (block){bytes, capacity_bytes};
    atomic_thread_fence(memory_order_release); /* the copy is whole before the image points to it */
}

/* Heaps. `contents` is the image's view of the heap. */

static uint32_t extend_heap(image_growth *growth, growing_heap *h, byte_span *contents, size_t size_bytes)
{
    uint32_t index = contents->size;
    reserve(growth, &h->storage, index + size_bytes);
    contents->bytes = h->storage.bytes;
    contents->size += (uint32_t)size_bytes;
    return index;
}

/* An entry is `head`, `body`, and then `zero_count` zeros. */
static uint32_t intern_entry(image_growth *growth, growing_heap *h, byte_span *contents, byte_span head, byte_span body,
                             uint32_t zero_count)
{
    uint32_t hash = hash_bytes(0, body.bytes, body.size);
    HASH_EACH_MATCH (probe, &h->index, hash) {
        cursor known = cursor_at(*contents, probe.index);
        if (span_equals(cursor_take(&known, head.size), head) && span_equals(cursor_take(&known, body.size), body) &&
            !cursor_number(&known, zero_count))
            return probe.index;
    }
    uint32_t index = extend_heap(growth, h, contents, (size_t)head.size + body.size + zero_count);
    if (head.size)
        memcpy(h->storage.bytes + index, head.bytes, head.size);
    if (body.size)
        memcpy(h->storage.bytes + index + head.size, body.bytes, body.size);
    hash_insert(&growth->memory, &h->index, hash, index);
    return index;
}

static uint32_t intern_counted(image_growth *growth, growing_heap *h, byte_span *contents, byte_span body,
                               uint32_t zero_count)
{
    buffer length = {0};
    buffer_add_compressed(&length, body.size + zero_count);
    uint32_t index = intern_entry(growth, h, contents, buffer_span(&length, 0), body, zero_count);
    buffer_free(&length);
    return index;
}

uint32_t image_add_string(image *img, const char *text, size_t length)
{
    byte_span body = {(const uint8_t *)text, (uint32_t)length};
    return length ? intern_entry(img->growth, &img->growth->strings, &img->strings, (byte_span){0}, body, 1) : 0;
}

uint32_t image_add_blob(image *img, byte_span blob)
{
    return blob.size ? intern_counted(img->growth, &img->growth->blobs, &img->blobs, blob, 0) : 0;
}

uint32_t image_add_guid(image *img, const uint8_t *guid)
{
    byte_span body = {guid, GUID_BYTES};
    return intern_entry(img->growth, &img->growth->guids, &img->guids, (byte_span){0}, body, 0) / GUID_BYTES + 1;
}

md_token image_add_user_string(image *img, byte_span utf16)
{
    uint32_t index = intern_counted(img->growth, &img->growth->user_strings, &img->user_strings, utf16, 1);
    return index <= TOKEN_MAX_ROW ? token_make(TABLE_USER_STRING, index) : 0;
}

uint32_t image_add_data(image *img, byte_span data)
{
    image_growth *growth = img->growth;
    uint8_t *copy = arena_allocate(&growth->memory, (size_t)data.size + DATA_ALIGNMENT, 1);
    copy += -(uintptr_t)copy % DATA_ALIGNMENT;
    if (data.bytes)
        memcpy(copy, data.bytes, data.size);
    lock_take(&growth->lock);
    VEC_PUSH(&growth->memory, &growth->data, (byte_span){copy, data.size});
    lock_release(&growth->lock);
    return growth->data.count;
}

byte_span growing_data(image_growth *growth, uint32_t rva)
{
    lock_take(&growth->lock);
    byte_span data = rva - 1 < growth->data.count ? growth->data.items[rva - 1] : (byte_span){0};
    lock_release(&growth->lock);
    return data;
}

/* Tables. */

static size_t row_bytes_of(table_id table)
{
    return (size_t)columns_of_tables[table].count * CELL_BYTES;
}

static uint8_t *row_address(const image *img, table_id table, uint32_t row)
{
    return img->growth->tables[table].bytes + (row - 1) * row_bytes_of(table);
}

/* Adds blank rows, and returns the first. */
static uint32_t extend_table(image *img, table_id table, uint32_t count)
{
    uint32_t total = img->row_counts[table] + count;
    if (total > TOKEN_MAX_ROW)
        memory_exhausted();
    block *storage = &img->growth->tables[table];
    reserve(img->growth, storage, total * row_bytes_of(table));
    table_columns columns = columns_of_tables[table];
    for (size_t i = 0; i < columns.count; i++) {
        image_column *column = &img->columns[columns.first + i];
        column->first_cell = storage->bytes + i * CELL_BYTES;
        column->row_count = total;
    }
    img->row_counts[table] = total;
    return total - count + 1;
}

static uint32_t encoded_cell(column_id column, uint32_t value)
{
    cell_kind kind = column_infos[column].kind;
    return kind == CELL_INDEX || kind == CELL_CODED ? column_encode(column, value) : value;
}

void image_set_cell(image *img, column_id column, uint32_t row, uint32_t value)
{
    assert(row - 1 < img->columns[column].row_count);
    store_u32((uint8_t *)img->columns[column].first_cell + (size_t)(row - 1) * img->columns[column].row_bytes,
              encoded_cell(column, value));
}

/* Runs. */

bool growing_is_key(column_id column)
{
    return column_infos[column].is_sort_key || column == COLUMN_EVENT_MAP_PARENT ||
           column == COLUMN_PROPERTY_MAP_PARENT;
}

static run *find_run(const image_growth *growth, column_id column, uint32_t value)
{
    HASH_EACH_MATCH (probe, &growth->run_index, hash_mix(column, value)) {
        run *known = &growth->runs.items[probe.index];
        if (known->column == column && known->value == value)
            return known;
    }
    return NULL;
}

static run *add_run(image_growth *growth, run added)
{
    hash_insert(&growth->memory, &growth->run_index, hash_mix(added.column, added.value), growth->runs.count);
    VEC_PUSH(&growth->memory, &growth->runs, added);
    return &VEC_LAST(&growth->runs);
}

row_range growing_run(image_growth *growth, column_id column, uint32_t value)
{
    lock_take(&growth->lock);
    const run *found = find_run(growth, column, value);
    row_range rows = found ? (row_range){found->first, found->first + found->count} : (row_range){1, 1};
    lock_release(&growth->lock);
    return rows;
}

/* A generic parameter is the only row of a run that other rows refer to. Its copy inherits them. */
static void inherit_runs(image_growth *growth, md_token original, md_token copy)
{
    static const column_id users[] = {COLUMN_GENERIC_CONSTRAINT_OWNER, COLUMN_CUSTOM_ATTRIBUTE_PARENT};
    for (const column_id *column = users; column < users + COUNT_OF(users); column++) {
        const run *known = find_run(growth, *column, column_encode(*column, original));
        if (known)
            add_run(growth, (run){*column, column_encode(*column, copy), known->first, known->count, known->count});
    }
}

/* Returns a blank row at the end of a key's run. The caller holds the lock until it has filled the row. */
static uint32_t extend_run(image *img, table_id table, column_id column, uint32_t value)
{
    image_growth *growth = img->growth;
    run *found = find_run(growth, column, value);
    if (!found)
        found = add_run(growth, (run){column, value, .first = img->row_counts[table] + 1});
    run old = *found;
    found->count++;
    if (old.count < old.capacity)
        return old.first + old.count;
    if (old.first + old.capacity == img->row_counts[table] + 1) {
        found->capacity++;
        return extend_table(img, table, 1);
    }
    found->capacity *= 2;
    uint32_t first = found->first = extend_table(img, table, found->capacity);
    memcpy(row_address(img, table, first), row_address(img, table, old.first), old.count * row_bytes_of(table));
    for (uint32_t i = 0; table == TABLE_GENERIC_PARAM && i < old.count; i++)
        inherit_runs(growth, token_make(table, old.first + i), token_make(table, first + i));
    return first + old.count;
}

md_token image_add_row(image *img, table_id table, const uint32_t *cells, size_t cell_count)
{
    column_id first = columns_of_tables[table].first;
    assert(cell_count == columns_of_tables[table].count);
    lock_take(&img->growth->lock);
    uint32_t row = 0;
    for (uint32_t i = 0; i < cell_count; i++)
        if (growing_is_key(first + i))
            row = extend_run(img, table, first + i, encoded_cell(first + i, cells[i]));
    row = row ? row : extend_table(img, table, 1);
    for (uint32_t i = 0; i < cell_count; i++)
        image_set_cell(img, first + i, row, cells[i]);
    lock_release(&img->growth->lock);
    return token_make(table, row);
}

md_token image_intern_row(image *img, table_id table, const uint32_t *cells, size_t cell_count)
{
    assert(cell_count <= MOST_COLUMNS);
    uint8_t encoded[MOST_COLUMNS * CELL_BYTES] = {0};
    for (size_t i = 0; i < cell_count; i++)
        store_u32(encoded + i * CELL_BYTES, encoded_cell((column_id)(columns_of_tables[table].first + i), cells[i]));
    uint32_t hash = hash_bytes(table, encoded, row_bytes_of(table));
    HASH_EACH_MATCH (probe, &img->growth->interned_rows, hash)
        if (token_table(probe.index) == table &&
            memcmp(row_address(img, table, token_row(probe.index)), encoded, row_bytes_of(table)) == 0)
            return probe.index;
    md_token token = image_add_row(img, table, cells, cell_count);
    hash_insert(&img->growth->memory, &img->growth->interned_rows, hash, token);
    return token;
}

md_token image_add_member(image *img, column_id list, uint32_t owner_row, const uint32_t *cells, size_t cell_count)
{
    image_growth *growth = img->growth;
    table_id table = column_infos[list].target;
    column_id pointers = image_pointer_column(list);
    lock_take(&growth->lock);
    md_token member = image_add_row(img, table, cells, cell_count);
    image_set_cell(img, pointers, extend_run(img, column_infos[pointers].table, list, owner_row), member);
    list_place place = {owner_row, find_run(growth, list, owner_row)->count - 1};
    VEC_PUSH(&growth->memory, &growth->places[table], place);
    lock_release(&growth->lock);
    return member;
}

list_place growing_list_place(image_growth *growth, column_id list, uint32_t member_row)
{
    table_id table = column_infos[list].target;
    lock_take(&growth->lock);
    bool exists = member_row - 1 < growth->places[table].count;
    list_place place = exists ? growth->places[table].items[member_row - 1] : (list_place){0};
    lock_release(&growth->lock);
    return place;
}

void image_open_growing(image *img)
{
    image_growth *growth = memory_allocate(1, sizeof *growth);
    *img = (image){.growth = growth, .tables_major = 2};
    for (column_id column = 0; column < COLUMN_COUNT; column++) {
        img->columns[column].cell_bytes = CELL_BYTES;
        img->columns[column].row_bytes = (uint8_t)row_bytes_of(column_infos[column].table);
    }
    /* Index 0 is the empty entry. */
    extend_heap(growth, &growth->strings, &img->strings, 1);
    extend_heap(growth, &growth->blobs, &img->blobs, 1);
    extend_heap(growth, &growth->user_strings, &img->user_strings, 1);
}

void growing_free(image_growth *growth)
{
    arena_free(&growth->memory);
    memory_free(growth);
}
