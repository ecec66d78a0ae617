/* Looking things up in an open image. */
#include "format/image.h"

#include "format/growing_image.h"

#include <assert.h>

byte_span image_guid(const image *img, column_id column, uint32_t row)
{
    cursor c = cursor_at(img->guids, (uint64_t)(image_cell(img, column, row) - 1) * GUID_BYTES);
    return cursor_take(&c, GUID_BYTES);
}

md_token image_token(const image *img, column_id column, uint32_t row)
{
    column_info info = column_infos[column];
    uint32_t cell = image_cell(img, column, row);
    if (info.kind == CELL_CODED)
        return coded_index_decode((coded_index)info.target, cell);
    assert(info.kind == CELL_INDEX);
    return cell && cell <= TOKEN_MAX_ROW ? token_make((table_id)info.target, cell) : 0;
}

byte_span image_user_string(const image *img, md_token token)
{
    cursor c = cursor_at(img->user_strings, token_row(token));
    byte_span units = cursor_counted(&c);
    if (c.failed || token_table(token) != TABLE_USER_STRING)
        return (byte_span){0};
    units.size &= ~1U; /* the odd byte at the end is a hint about the characters */
    return units;
}

row_range image_list(const image *img, column_id list, uint32_t row)
{
    assert(column_infos[list].kind == CELL_LIST);
    if (img->growth)
        return growing_run(img->growth, list, row);
    uint32_t limit = img->row_counts[column_infos[list].target] + 1;
    uint32_t first = image_cell(img, list, row);
    uint32_t end = row < img->columns[list].row_count ? image_cell(img, list, row + 1) : limit;
    if (end > limit)
        end = limit;
    return first && first <= end ? (row_range){first, end} : (row_range){limit, limit};
}

/* The first row whose cell is at least `value`, in a column that ascends. */
static uint32_t lower_bound(const image *img, column_id column, uint32_t value)
{
    uint32_t low = 1;
    uint32_t count = img->columns[column].row_count;
    /* The search is branch-free, because a processor could not predict the comparisons. */
    for (uint32_t half; (half = count / 2) > 0; count -= half)
        low += image_cell(img, column, low + half - 1) < value ? half : 0;
    return low + (count && image_cell(img, column, low) < value);
}

uint32_t image_list_owner(const image *img, column_id list, uint32_t member_row)
{
    if (img->growth)
        return growing_list_place(img->growth, list, member_row).owner_row;
    if (member_row - 1 >= img->row_counts[column_infos[list].target])
        return 0;
    return lower_bound(img, list, member_row + 1) - 1;
}

uint32_t image_list_index(const image *img, column_id list, row_range range, uint32_t member_row)
{
    if (!img->growth)
        return member_row - range.first;
    uint32_t index = growing_list_place(img->growth, list, member_row).index;
    return image_listed_row(img, list, range.first + index) == member_row ? index : UINT32_MAX;
}

row_range image_find_all(const image *img, column_id column, md_token key)
{
    uint32_t value = column_encode(column, key);
    if (img->growth)
        return growing_run(img->growth, column, value);
    assert(column_infos[column].is_sort_key);
    uint32_t first = lower_bound(img, column, value);
    uint32_t end = first;
    while (value && image_cell(img, column, end) == value)
        end++;
    return (row_range){first, end};
}

uint32_t image_find(const image *img, column_id column, md_token key)
{
    if (column_infos[column].is_sort_key || (img->growth && growing_is_key(column))) {
        row_range found = image_find_all(img, column, key);
        return found.first < found.end ? found.first : 0;
    }
    uint32_t value = column_encode(column, key);
    for (uint32_t row = 1; value && row <= img->columns[column].row_count; row++)
        if (image_cell(img, column, row) == value)
            return row;
    return 0;
}

pe_section image_section_at(const image *img, uint32_t rva)
{
    pe_section section;
    for (uint32_t offset = 0; offset < img->section_headers.size; offset += sizeof section) {
        memcpy(&section, img->section_headers.bytes + offset, sizeof section);
        if (rva >= section.rva && (rva - section.rva < section.file_size || rva - section.rva < section.size))
            return section;
    }
    return (pe_section){0};
}

byte_span image_at_rva(const image *img, uint32_t rva)
{
    if (img->growth)
        return growing_data(img->growth, rva);
    pe_section section = image_section_at(img, rva);
    if (rva - section.rva >= section.file_size)
        return (byte_span){0};
    cursor data = cursor_at(img->file, (uint64_t)section.file_offset + (rva - section.rva));
    uint32_t left = section.file_size - (rva - section.rva);
    return cursor_take(&data, left < data.left ? left : data.left);
}

uint32_t image_loaded_bytes(const image *img, uint32_t rva)
{
    pe_section section = image_section_at(img, rva);
    bool is_cut_short = image_at_rva(img, section.rva).size < section.file_size;
    if (section.size <= section.file_size || is_cut_short)
        return image_at_rva(img, rva).size;
    return section.size - (rva - section.rva);
}

bool image_is_writable(const image *img, uint32_t rva)
{
    return image_section_at(img, rva).flags & PE_SECTION_WRITABLE;
}

/* The directory has four addresses, of which the first two bound the data, and then a count of zeros that follow it. */
bool image_is_thread_local(const image *img, uint32_t rva)
{
    if (!img->directories[PE_DIRECTORY_THREAD_LOCALS].size)
        return false;
    cursor c = cursor_over(image_range(img, img->directories[PE_DIRECTORY_THREAD_LOCALS]));
    uint32_t address_bytes = image_pointer_bytes(img);
    uint64_t start = cursor_number(&c, address_bytes);
    uint64_t end = cursor_number(&c, address_bytes);
    cursor_take(&c, 2 * address_bytes);
    end += cursor_u32(&c);
    return img->settings.image_base + rva >= start && img->settings.image_base + rva < end;
}

byte_span image_range(const image *img, pe_range range)
{
    cursor c = cursor_over(image_at_rva(img, range.rva));
    return cursor_take(&c, range.size);
}

byte_span image_resource(const image *img, uint32_t row)
{
    if (!image_has_token(img, token_make(TABLE_MANIFEST_RESOURCE, row)) ||
        image_token(img, COLUMN_MANIFEST_RESOURCE_IMPLEMENTATION, row))
        return (byte_span){0};
    cursor c = cursor_at(image_range(img, img->resources), image_cell(img, COLUMN_MANIFEST_RESOURCE_OFFSET, row));
    byte_span contents = cursor_take(&c, cursor_u32(&c));
    return c.failed ? (byte_span){0} : contents;
}

pe_settings image_il_settings(const image *img)
{
    pe_settings settings = img->settings;
    if (img->native_header.size) {
        settings.machine = PE_MACHINE_X86;
        settings.is_64_bit = false;
        settings.image_base = PE_DEFAULT_IMAGE_BASE;
        settings.file_alignment = PE_DEFAULT_FILE_ALIGNMENT;
        settings.cli_flags = (settings.cli_flags & ~(uint32_t)CLI_IL_LIBRARY) | CLI_IL_ONLY;
    }
    return settings;
}

md_token image_find_disorder(const image *img)
{
    for (column_id column = 0; column < COLUMN_COUNT; column++) {
        if (!column_infos[column].is_sort_key && column_infos[column].kind != CELL_LIST)
            continue;
        for (uint32_t row = 1; row < img->columns[column].row_count; row++)
            if (image_cell(img, column, row) > image_cell(img, column, row + 1))
                return token_make((table_id)column_infos[column].table, row + 1);
    }
    return 0;
}

bool image_is_core_library(const image *img)
{
    for (uint32_t row = 1; row <= image_row_count(img, TABLE_TYPE_DEF); row++)
        if (!image_token(img, COLUMN_TYPE_DEF_EXTENDS, row) &&
            strcmp(image_string(img, COLUMN_TYPE_DEF_NAME, row), "Object") == 0 &&
            strcmp(image_string(img, COLUMN_TYPE_DEF_NAMESPACE, row), "System") == 0)
            return true;
    return false;
}
