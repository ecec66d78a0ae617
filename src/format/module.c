#include "format/module.h"

void module_init(module *m)
{
    *m = (module){
        .settings = {.machine = PE_MACHINE_X86,
                     .characteristics = PE_EXECUTABLE | PE_LARGE_ADDRESSES | PE_DLL,
                     .dll_characteristics = PE_DYNAMIC_BASE | PE_NX_COMPATIBLE | PE_NO_SEH | PE_TERMINAL_SERVER_AWARE,
                     .subsystem = PE_SUBSYSTEM_CONSOLE,
                     .subsystem_major = 4,
                     .file_alignment = PE_DEFAULT_FILE_ALIGNMENT,
                     .image_base = PE_DEFAULT_IMAGE_BASE,
                     .stack_reserve = PE_DEFAULT_STACK_RESERVE,
                     .cli_flags = CLI_IL_ONLY},
        .format = {.runtime_version = DEFAULT_RUNTIME_VERSION, .tables_major = 2},
        .has_startup_stub = true,
    };
    static const uint8_t unknown_id[GUID_BYTES];
    module_add(m, TABLE_MODULE, 0, CELLS(0, 0, heap_add_guid(&m->md.guids, unknown_id), 0, 0));
    uint32_t name = module_add_string(m, "<Module>");
    module_add(m, TABLE_TYPE_DEF, 0, CELLS(0, name, 0, 0, 0, 0));
}

void module_free(module *m)
{
    arena_free(&m->arena);
    metadata_free(&m->md);
    heap_free(&m->signatures);
    for (size_t table = 0; table < TABLE_COUNT; table++)
        memory_free(m->links[table].items);
    memory_free(m->shared_rows.slots);
    for (size_t section = 0; section < DATA_SECTION_COUNT; section++)
        buffer_free(&m->data[section]);
    buffer_free(&m->resources);
}

md_token module_add(module *m, table_id table, uint32_t owner_or_rank, const uint32_t *cells, size_t cell_count)
{
    VEC_PUSH(NULL, &m->links[table], (row_links){.owner = owner_or_rank});
    return metadata_add_row(&m->md, table, cells, cell_count);
}

static uint32_t hash_row(table_id table, const uint32_t *cells)
{
    uint32_t hash = table;
    for (size_t i = 0; i < columns_of_tables[table].count; i++)
        hash = hash_mix(hash, cells[i]);
    return hash;
}

void module_share(module *m, md_token token)
{
    table_id table = token_table(token);
    const uint32_t *cells = module_cell(m, (column_id)columns_of_tables[table].first, token);
    hash_insert(NULL, &m->shared_rows, hash_row(table, cells), token);
}

md_token module_add_shared(module *m, table_id table, const uint32_t *cells, size_t cell_count)
{
    uint32_t hash = hash_row(table, cells);
    column_id first = (column_id)columns_of_tables[table].first;
    HASH_EACH_MATCH (probe, &m->shared_rows, hash)
        if (token_table(probe.index) == table &&
            memcmp(module_cell(m, first, probe.index), cells, cell_count * sizeof *cells) == 0)
            return probe.index;
    md_token token = module_add(m, table, 0, cells, cell_count);
    hash_insert(NULL, &m->shared_rows, hash, token);
    return token;
}

uint32_t module_packing(const module *m, md_token layout)
{
    uint32_t packing = *module_cell(m, COLUMN_CLASS_LAYOUT_PACKING_SIZE, layout);
    return packing && packing <= MAX_PACKING_BYTES && !(packing & (packing - 1)) ? packing : 1;
}

uint32_t module_data_alignment(const module *m)
{
    uint32_t widest = sizeof(uint64_t);
    for (uint32_t row = 1; row <= m->md.row_counts[TABLE_CLASS_LAYOUT]; row++)
        widest = module_packing(m, row) > widest ? module_packing(m, row) : widest;
    return widest;
}

/* Whether a character sets the flag byte that ends each string of the #US heap (II.24.2.4). */
static bool needs_care_in_sorting(uint16_t unit)
{
    return unit >= 0x7F || (unit >= 0x01 && unit <= 0x08) || (unit >= 0x0E && unit <= 0x1F) || unit == '\'' ||
           unit == '-';
}

md_token module_add_user_string(module *m, buffer *units)
{
    bool needs_care = false;
    for (size_t offset = 0; offset + 1 < units->size && !needs_care; offset += 2)
        needs_care = needs_care_in_sorting(load_u16(units->bytes + offset));
    buffer_add_u8(units, needs_care);
    uint32_t index = heap_add_blob(&m->md.user_strings, buffer_span(units, 0));
    return index <= TOKEN_MAX_ROW ? token_make(TABLE_USER_STRING, index) : 0;
}

uint32_t module_add_resource(module *m, byte_span contents)
{
    buffer_align(&m->resources, 8);
    uint32_t offset = (uint32_t)m->resources.size;
    buffer_add_u32(&m->resources, contents.size);
    buffer_add(&m->resources, contents.bytes, contents.size);
    return offset;
}
