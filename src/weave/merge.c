/* Copying the classes of one assembly into another. The rows of each table are appended in their order, so a
 * definition's new token is known before it is copied. */
#include "weave/importer.h"

#include "format/load.h"

static const table_id definition_tables[] = {TABLE_TYPE_DEF,
                                             TABLE_FIELD,
                                             TABLE_METHOD_DEF,
                                             TABLE_PARAM,
                                             TABLE_INTERFACE_IMPL,
                                             TABLE_CONSTANT,
                                             TABLE_FIELD_MARSHAL,
                                             TABLE_CLASS_LAYOUT,
                                             TABLE_FIELD_LAYOUT,
                                             TABLE_EVENT_MAP,
                                             TABLE_EVENT,
                                             TABLE_PROPERTY_MAP,
                                             TABLE_PROPERTY,
                                             TABLE_METHOD_IMPL,
                                             TABLE_METHOD_SEMANTICS,
                                             TABLE_IMPL_MAP,
                                             TABLE_FIELD_RVA,
                                             TABLE_NESTED_CLASS,
                                             TABLE_GENERIC_CONSTRAINT,
                                             TABLE_GENERIC_PARAM};

static md_token copy_row(importer *im, const module *source, md_token token)
{
    enum { MAX_COLUMNS = 6 };
    assembler *as = im->r->as;
    table_id table = token_table(token);
    table_columns columns = columns_of_tables[table];
    uint32_t cells[MAX_COLUMNS];
    for (uint32_t i = 0; i < columns.count; i++)
        cells[i] = imported_cell(im, (column_id)(columns.first + i), token_row(token));
    uint32_t owner =
        table == TABLE_TYPE_DEF ? ++as->class_rank : imported_token(im, module_links(source, token)->owner);
    return module_add(&as->module, table, owner, cells, columns.count);
}

/* Compilers put helper classes of the same names in every assembly. */
static void avoid_clash(importer *im, md_token original)
{
    assembler *as = im->r->as;
    module *m = &as->module;
    md_token copy = imported_token(im, original);
    type_name name = {*module_cell(m, COLUMN_TYPE_DEF_NAME, copy), *module_cell(m, COLUMN_TYPE_DEF_NAMESPACE, copy)};
    if (image_find(im->from, COLUMN_NESTED_CLASS_NESTED, original) || !find_local_class(as, 0, name))
        return;
    const char *old = module_string(m, COLUMN_TYPE_DEF_NAMESPACE, copy);
    *module_cell(m, COLUMN_TYPE_DEF_NAMESPACE, copy) =
        module_add_string(m, arena_printf(&as->arena, "<Merged%u>%s", im->earlier_rows[TABLE_TYPE_DEF], old));
}

static void copy_data(importer *im, const module *source)
{
    module *m = &im->r->as->module;
    size_t starts[DATA_SECTION_COUNT];
    for (data_section section = 0; section < DATA_SECTION_COUNT; section++) {
        while (source->data[section].size && m->data[section].size % MAX_PACKING_BYTES)
            buffer_add_u8(&m->data[section], 0);
        starts[section] = m->data[section].size;
        buffer_add(&m->data[section], source->data[section].bytes, source->data[section].size);
    }
    for (uint32_t row = 1; row <= source->md.row_counts[TABLE_FIELD_RVA]; row++) {
        data_address old = *module_cell(source, COLUMN_FIELD_RVA_RVA, row);
        data_section section = old % DATA_SECTION_COUNT;
        *module_cell(m, COLUMN_FIELD_RVA_RVA, im->earlier_rows[TABLE_FIELD_RVA] + row) =
            data_address_make(section, starts[section] + old / DATA_SECTION_COUNT);
    }
}

static md_token import_string(importer *im, md_token token)
{
    assembler *as = im->r->as;
    byte_span units = image_user_string(im->from, token);
    buffer_add(&as->bytes, units.bytes, units.size);
    md_token copy = module_add_user_string(&as->module, &as->bytes);
    as->bytes.size = 0;
    if (!copy)
        asm_error(as, NULL, "the module's strings take more than the 16 MB that ldstr can reach");
    return copy;
}

static void *duplicate(arena *a, const void *items, size_t size_bytes)
{
    return size_bytes ? arena_copy(a, items, size_bytes) : NULL;
}

static void copy_body(importer *im, module_body body, uint32_t earlier_documents)
{
    assembler *as = im->r->as;
    arena *a = &as->module.arena;
    uint8_t *code = duplicate(a, body.il.code.bytes, body.il.code.size);
    for (cil_instruction in = {0}; in.next_offset < body.il.code.size && cil_decode(body.il.code, in.next_offset, &in);)
        if (in.op == CIL_LDSTR || cil_has_token(in.op))
            store_u32(code + in.next_offset - sizeof(md_token),
                      in.op == CIL_LDSTR ? import_string(im, in.token) : imported_token(im, in.token));
    body.il.code.bytes = code;
    body.method = imported_token(im, body.method);
    body.il.locals = imported_token(im, body.il.locals);
    body.il.clauses = duplicate(a, body.il.clauses, body.il.clause_count * sizeof *body.il.clauses);
    for (uint32_t i = 0; i < body.il.clause_count; i++)
        if (body.il.clauses[i].kind == CLAUSE_CATCH)
            body.il.clauses[i].catch_type = imported_token(im, body.il.clauses[i].catch_type);
    body.token_offsets = duplicate(a, body.token_offsets, body.token_count * sizeof *body.token_offsets);
    body.point_count = as->has_line_directives ? body.point_count : 0;
    body.points = duplicate(a, body.points, body.point_count * sizeof *body.points);
    for (uint32_t i = 0; i < body.point_count; i++)
        body.points[i].document += earlier_documents;
    body.local_names = NULL;
    body.local_name_count = 0;
    body.origin = (body_origin){0};
    VEC_PUSH(a, &as->module.bodies, body);
}

static void copy_bodies(importer *im, const module *source)
{
    module *m = &im->r->as->module;
    uint32_t earlier_documents = m->documents.count;
    for (uint32_t i = 0; im->r->as->has_line_directives && i < source->documents.count; i++) {
        module_document document = {.path = arena_printf(&m->arena, "%s", source->documents.items[i].path)};
        VEC_PUSH(&m->arena, &m->documents, document);
    }
    VEC_EACH (body, &source->bodies)
        copy_body(im, *body, earlier_documents);
}

static bool belongs_to_class(md_token parent)
{
    table_id table = token_table(parent);
    for (size_t i = 0; i < COUNT_OF(definition_tables); i++)
        if (table == definition_tables[i])
            return parent != GLOBAL_CLASS_TOKEN;
    return false;
}

void merge_classes(importer *im, const debug_info *symbols, bool (*is_dropped)(const image *img, uint32_t attribute))
{
    assembler *as = im->r->as;
    module source;
    module_init(&source);
    const char *problem = module_load(&source, im->from, symbols);
    if (problem) {
        asm_error(as, NULL, "a patch's assembly is damaged: %s", problem);
        module_free(&source);
        return;
    }
    const uint32_t *counts = source.md.row_counts;
    memcpy(im->earlier_rows, as->module.md.row_counts, sizeof im->earlier_rows);
    for (const table_id *table = definition_tables; table < definition_tables + COUNT_OF(definition_tables); table++)
        for (uint32_t row = *table == TABLE_TYPE_DEF ? 2 : 1; row <= counts[*table]; row++)
            copy_row(im, &source, token_make(*table, row));
    for (uint32_t row = 1; row <= counts[TABLE_CUSTOM_ATTRIBUTE]; row++)
        if (belongs_to_class(*module_cell(&source, COLUMN_CUSTOM_ATTRIBUTE_PARENT, row)) && !is_dropped(im->from, row))
            copy_row(im, &source, token_make(TABLE_CUSTOM_ATTRIBUTE, row));
    for (uint32_t row = 2; row <= counts[TABLE_TYPE_DEF]; row++)
        avoid_clash(im, token_make(TABLE_TYPE_DEF, row));
    copy_data(im, &source);
    copy_bodies(im, &source);
    module_free(&source);
    im->r->is_edited = true;
    if (!has_failed(im->r))
        adopt_rows(as, im->earlier_rows);
    conclude_declarations(im->r);
}
