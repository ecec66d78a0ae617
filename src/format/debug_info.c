#include "format/debug_info.h"

#include "base/file.h"
#include "format/mdb.h"

static byte_span contents_of(const debug_info *info)
{
    return (byte_span){info->contents.bytes, (uint32_t)info->contents.size};
}

void debug_info_adopt(debug_info *info, const image *img, buffer contents)
{
    *info = (debug_info){.contents = contents};
    info->is_mdb = mdb_describes(contents_of(info), img);
    if (!info->is_mdb && contents.size && image_open_memory(&info->pdb, contents.bytes, contents.size))
        info->pdb = (image){0};
}

void debug_info_find(debug_info *info, const image *img, const char *image_path)
{
    *info = (debug_info){0};
    if (pdb_open(&info->pdb, &info->memory, img, image_path))
        return;
    const char *path = arena_printf(&info->memory, "%s.mdb", image_path);
    info->is_mdb = !is_special_file(path) && file_read(path, &info->contents) && mdb_describes(contents_of(info), img);
}

void debug_info_close(debug_info *info)
{
    image_close(&info->pdb);
    buffer_free(&info->contents);
    arena_free(&info->memory);
}

static void read_pdb_lines(arena *a, const image *pdb, md_token method, method_debug_info *out)
{
    const char *path = NULL;
    uint32_t document = 0;
    for (point_reader reader = pdb_points(pdb, token_row(method)); pdb_next_point(&reader);) {
        const sequence_point *point = &reader.point;
        if (!path || point->document != document)
            path = pdb_document_path(a, pdb, document = point->document);
        VEC_PUSH(a, &out->lines, (line_start){point->il_offset, point->line, point->end_line, path, point->column});
    }
}

method_debug_info debug_info_of_method(arena *a, const debug_info *info, md_token method, uint32_t local_count)
{
    method_debug_info out = {.local_names = ARENA_ARRAY(a, const char *, local_count), .local_count = local_count};
    if (info->is_mdb) {
        mdb_read_method(a, contents_of(info), method, &out);
    } else {
        read_pdb_lines(a, &info->pdb, method, &out);
        pdb_name_locals(&info->pdb, method, out.local_names, local_count);
    }
    return out;
}
