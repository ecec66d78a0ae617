#include "format/load.h"

#include "format/opcodes.h"
#include "format/pattern.h"
#include "format/strong_name.h"

typedef struct loader {
    module *m;
    const image *img;
    const debug_info *symbols;
    const char *problem; /* the first that was found */
    md_token subject;
    buffer scratch;
} loader;

PRINTF_LIKE(2, 3) static void fail(loader *l, const char *format, ...)
{
    if (l->problem)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *what = arena_vprintf(&l->m->arena, format, arguments);
    va_end(arguments);
    buffer place = {0};
    if (token_table(l->subject) == TABLE_METHOD_DEF)
        add_method_full_name(&place, l->img, token_row(l->subject));
    else if (l->subject)
        buffer_printf(&place, "row %u of the %s table", token_row(l->subject), table_name(token_table(l->subject)));
    l->problem = place.size ? arena_printf(&l->m->arena, "%s: %s", buffer_text(&place), what) : what;
    buffer_free(&place);
}

static md_token checked(const void *context, md_token token)
{
    loader *l = *(loader *const *)context;
    if (!image_has_token(l->img, token))
        fail(l, "the token 0x%08X names no row", token);
    return token;
}

static uint32_t load_signature(loader *l, column_id column, uint32_t row)
{
    byte_span signature = image_blob(l->img, column, row);
    l->scratch.size = 0;
    signature_map_tokens(&l->scratch, signature, column == COLUMN_TYPE_SPEC_SIGNATURE, (token_mapper){checked, &l});
    if (!signature.size)
        fail(l, "the signature is missing");
    cursor type = cursor_over(signature);
    if (column == COLUMN_TYPE_SPEC_SIGNATURE)
        signature_skip_type(&type);
    if (type.failed)
        fail(l, "the signature is damaged or cut short");
    return heap_add_blob(&l->m->signatures, signature);
}

static uint32_t load_cell(loader *l, column_id column, uint32_t row)
{
    metadata *md = &l->m->md;
    switch (column_infos[column].kind) {
    case CELL_STRING:
        return module_add_string(l->m, image_string(l->img, column, row));
    case CELL_BLOB:
        if (column_holds_signature(column))
            return load_signature(l, column, row);
        return heap_add_blob(&md->blobs, image_blob(l->img, column, row));
    case CELL_INDEX:
    case CELL_CODED: {
        md_token token = image_token(l->img, column, row);
        bool may_be_null = column == COLUMN_TYPE_DEF_EXTENDS || column == COLUMN_TYPE_REF_SCOPE ||
                           column == COLUMN_EVENT_TYPE || column == COLUMN_MANIFEST_RESOURCE_IMPLEMENTATION;
        return !token && may_be_null ? 0 : checked(&l, token);
    }
    default:
        return image_cell(l->img, column, row);
    }
}

static bool is_shared(table_id table)
{
    return table == TABLE_TYPE_REF || table == TABLE_MEMBER_REF || table == TABLE_TYPE_SPEC ||
           table == TABLE_METHOD_SPEC || table == TABLE_STANDALONE_SIG || table == TABLE_MODULE_REF;
}

static void load_table(loader *l, table_id table)
{
    enum { MAX_COLUMNS = 9 };
    module *m = l->m;
    table_columns columns = columns_of_tables[table];
    uint32_t row_count = image_row_count(l->img, table);
    VEC_RESERVE(NULL, &m->md.cells[table], (size_t)row_count * columns.count);
    VEC_RESERVE(NULL, &m->links[table], row_count);
    for (uint32_t row = 1; row <= row_count && !l->problem; row++) {
        md_token token = l->subject = token_make(table, row);
        uint32_t cells[MAX_COLUMNS];
        for (uint32_t i = 0; i < columns.count; i++)
            cells[i] = load_cell(l, (column_id)(columns.first + i), row);
        if (token == GLOBAL_CLASS_TOKEN)
            memcpy(module_cell(m, (column_id)columns.first, token), cells, columns.count * sizeof *cells);
        else
            module_add(m, table, table == TABLE_TYPE_DEF ? row : 0, cells, columns.count);
        if (is_shared(table))
            module_share(m, token);
    }
}

static void give_owners(loader *l, column_id list)
{
    table_id owners = (table_id)column_infos[list].table;
    table_id members = (table_id)column_infos[list].target;
    uint32_t next = 1;
    for (uint32_t owner = 1; owner <= image_row_count(l->img, owners); owner++) {
        row_range rows = image_list(l->img, list, owner);
        for (; next >= rows.first && next < rows.end; next++)
            module_links(l->m, token_make(members, next))->owner = token_make(owners, owner);
    }
    l->subject = token_make(members, next);
    if (next <= image_row_count(l->img, members))
        fail(l, "no row of the %s table owns it", table_name(owners));
}

static md_token enclosing_row(const image *img, md_token type)
{
    if (token_table(type) == TABLE_TYPE_REF)
        return image_token(img, COLUMN_TYPE_REF_SCOPE, token_row(type));
    return image_token(img, COLUMN_NESTED_CLASS_ENCLOSING, image_find(img, COLUMN_NESTED_CLASS_NESTED, type));
}

static void check_nesting(loader *l, table_id table)
{
    for (uint32_t row = 1; row <= image_row_count(l->img, table) && !l->problem; row++) {
        md_token type = l->subject = token_make(table, row);
        for (uint32_t depth = 0; depth < MAX_CLASS_NESTING && token_table(type) == table; depth++)
            type = enclosing_row(l->img, type);
        if (token_table(type) == table)
            fail(l, "the class is nested in itself, or too deeply");
    }
}

/* II.22 says that these tables are to be ignored. */
static bool is_left_out(table_id table)
{
    return table == TABLE_ENC_LOG || table == TABLE_ENC_MAP || table == TABLE_ASSEMBLY_PROCESSOR ||
           table == TABLE_ASSEMBLY_OS || table == TABLE_ASSEMBLY_REF_PROCESSOR || table == TABLE_ASSEMBLY_REF_OS;
}

static void load_tables(loader *l)
{
    const image *img = l->img;
    uint32_t method_count = image_row_count(img, TABLE_METHOD_DEF);
    hash_reserve(NULL, &l->m->md.strings.index, method_count);
    hash_reserve(NULL, &l->m->signatures.index, method_count / 2);
    *module_cell(l->m, COLUMN_MODULE_NAME, MODULE_TOKEN) = load_cell(l, COLUMN_MODULE_NAME, 1);
    for (table_id table = TABLE_TYPE_REF; table < TABLE_DOCUMENT; table++)
        if (image_row_count(img, table) && !is_left_out(table))
            load_table(l, table);
    for (column_id column = 0; column < COLUMN_DOCUMENT_NAME && !l->problem; column++)
        if (column_infos[column].kind == CELL_LIST)
            give_owners(l, column);
    for (uint32_t row = 2; row <= image_row_count(img, TABLE_NESTED_CLASS); row++) {
        l->subject = token_make(TABLE_NESTED_CLASS, row);
        md_token nested = image_token(img, COLUMN_NESTED_CLASS_NESTED, row);
        if (nested && image_token(img, COLUMN_NESTED_CLASS_ENCLOSING, row) != enclosing_row(img, nested))
            fail(l, "it nests a class a second time");
    }
    check_nesting(l, TABLE_TYPE_DEF);
    check_nesting(l, TABLE_TYPE_REF);
    /* The heap is copied whole, so that the operands of ldstr stay valid. */
    buffer_add(&l->m->md.user_strings.bytes, img->user_strings.bytes, img->user_strings.size);
}

static void find_tokens(loader *l, module_body *body)
{
    l->scratch.size = 0;
    cil_instruction in;
    for (uint32_t offset = 0; offset < body->il.code.size; offset = in.next_offset) {
        if (!cil_decode(body->il.code, offset, &in)) {
            fail(l, "the bytes at IL_%04x are not an instruction", offset);
            return;
        }
        if (cil_has_token(in.op) && in.op != CIL_LDSTR) {
            checked(&l, in.token);
            buffer_add_u32(&l->scratch, in.next_offset - 4);
        }
    }
    body->token_count = (uint32_t)(l->scratch.size / sizeof(uint32_t));
    if (body->token_count)
        body->token_offsets = arena_copy(&l->m->arena, l->scratch.bytes, l->scratch.size);
}

static void add_point(loader *l, module_body *body, sequence_point point)
{
    bool has_extent = point.end_line > point.line || (point.end_line == point.line && point.end_column > point.column);
    bool is_in_order = !body->point_count || point.il_offset > body->points[body->point_count - 1].il_offset;
    if (!is_in_order || point.il_offset >= body->il.code.size || point.document - 1 >= l->m->documents.count ||
        (point.line != HIDDEN_LINE && (!has_extent || point.end_line > PDB_MAX_LINE)))
        return;
    buffer_add(&l->scratch, &point, sizeof point);
    body->points = (sequence_point *)l->scratch.bytes;
    body->point_count++;
}

/* An MDB has lines without columns, and names each line's file. */
static sequence_point point_of_line(loader *l, const line_start *line)
{
    module *m = l->m;
    const char *path = line->path ? line->path : "";
    uint32_t document = m->documents.count;
    while (document && strcmp(m->documents.items[document - 1].path, path) != 0)
        document--;
    if (!document) {
        module_document added = {.path = arena_printf(&m->arena, "%s", path)};
        VEC_PUSH(&m->arena, &m->documents, added);
        document = m->documents.count;
    }
    return (sequence_point){line->il_offset, document, line->line, line->line, 1, 2};
}

static void load_debug_info(loader *l, module_body *body)
{
    arena *a = &l->m->arena;
    cursor locals = cursor_over(image_blob(l->img, COLUMN_STANDALONE_SIG_SIGNATURE, token_row(body->il.locals)));
    uint32_t local_count = signature_read_head(&locals).param_count;
    method_debug_info info =
        debug_info_of_method(a, l->symbols, body->method, local_count <= locals.left ? local_count : 0);

    l->scratch.size = 0;
    for (point_reader reader = pdb_points(&l->symbols->pdb, token_row(body->method)); pdb_next_point(&reader);)
        add_point(l, body, reader.point);
    for (uint32_t i = 0; l->symbols->is_mdb && i < info.lines.count; i++)
        add_point(l, body, point_of_line(l, &info.lines.items[i]));
    if (body->point_count)
        body->points = arena_copy(a, l->scratch.bytes, l->scratch.size);

    if (l->m->symbols)
        body->origin = (body_origin){body->method, body->il.code.size, info.local_count, NULL};
    body->local_names = ARENA_ARRAY(a, local_name, info.local_count);
    for (uint32_t slot = 0; slot < info.local_count; slot++)
        if (info.local_names[slot])
            body->local_names[body->local_name_count++] = (local_name){slot, info.local_names[slot]};
}

static void load_body(loader *l, uint32_t row)
{
    module *m = l->m;
    module_body body = {.method = l->subject = token_make(TABLE_METHOD_DEF, row)};
    if (image_cell(l->img, COLUMN_METHOD_DEF_IMPL_FLAGS, row) & METHOD_IMPL_CODE_TYPE_MASK) {
        fail(l, "its body is native code, which cannot be moved");
        return;
    }
    const char *problem = image_method_body(&m->arena, l->img, row, &body.il);
    if (problem) {
        fail(l, "%s", problem);
        return;
    }
    if (body.il.locals && token_table(checked(&l, body.il.locals)) != TABLE_STANDALONE_SIG)
        fail(l, "its locals are not a signature");
    for (uint32_t i = 0; i < body.il.clause_count; i++)
        if (body.il.clauses[i].kind == CLAUSE_CATCH)
            checked(&l, body.il.clauses[i].catch_type);
    find_tokens(l, &body);
    if (body.il.code.size)
        body.il.code.bytes = arena_copy(&m->arena, body.il.code.bytes, body.il.code.size);
    if (l->symbols->is_mdb || l->m->documents.count)
        load_debug_info(l, &body);
    VEC_PUSH(&m->arena, &m->bodies, body);
}

static void load_documents(loader *l)
{
    const image *pdb = &l->symbols->pdb;
    for (uint32_t row = 1; row <= image_row_count(pdb, TABLE_DOCUMENT); row++) {
        module_document document = {.path = pdb_document_path(&l->m->arena, pdb, row)};
        VEC_PUSH(&l->m->arena, &l->m->documents, document);
    }
    l->m->symbols = l->m->documents.count ? pdb : NULL;
}

static void load_resources(loader *l)
{
    module *m = l->m;
    for (uint32_t row = 1; row <= m->md.row_counts[TABLE_MANIFEST_RESOURCE]; row++) {
        if (*module_cell(m, COLUMN_MANIFEST_RESOURCE_IMPLEMENTATION, row))
            continue;
        l->subject = token_make(TABLE_MANIFEST_RESOURCE, row);
        if (!image_resource(l->img, row).bytes)
            fail(l, "the resource lies outside the file");
    }
    byte_span resources = image_range(l->img, l->img->resources);
    buffer_add(&m->resources, resources.bytes, resources.size);
    l->subject = 0;
    if (!win32_resources_of_image(&m->arena, l->img, &m->win32_resources))
        fail(l, "the Win32 resources are damaged");
}

static void load_headers(loader *l)
{
    module *m = l->m;
    const image *img = l->img;
    m->settings = image_il_settings(img);
    if (strong_name_has_signature(img))
        m->settings.cli_flags &= ~(uint32_t)CLI_STRONG_NAME_SIGNED;
    uint32_t alignment = m->settings.file_alignment;
    if (alignment < PE_DEFAULT_FILE_ALIGNMENT || alignment > UINT16_MAX + 1 || alignment & (alignment - 1))
        m->settings.file_alignment = PE_DEFAULT_FILE_ALIGNMENT;
    if (img->runtime_version.size)
        m->format.runtime_version =
            arena_copy_text(&m->arena, (const char *)img->runtime_version.bytes, img->runtime_version.size);
    if (m->settings.cli_flags & CLI_NATIVE_ENTRY_POINT)
        fail(l, "the entry point is native code, which cannot be moved");
    m->entry_point = token_row(img->entry_point) ? checked(&l, img->entry_point) : 0;
    if (!image_row_count(img, TABLE_MODULE) || img->pdb_stream.size)
        fail(l, "the file has no module");
}

const char *module_load(module *m, const image *img, const debug_info *symbols)
{
    loader l = {.m = m, .img = img, .symbols = symbols};
    l.subject = image_find_disorder(img);
    if (l.subject) {
        fail(&l, "it is out of order");
        return l.problem;
    }
    load_headers(&l);
    load_tables(&l);
    load_documents(&l);
    VEC_RESERVE(&m->arena, &m->bodies, image_row_count(img, TABLE_METHOD_DEF));
    for (uint32_t row = 1; row <= image_row_count(img, TABLE_METHOD_DEF) && !l.problem; row++)
        if (image_cell(img, COLUMN_METHOD_DEF_RVA, row))
            load_body(&l, row);
    load_resources(&l);
    if (!l.problem)
        l.problem = module_load_data(m, img);
    buffer_free(&l.scratch);
    return l.problem;
}
