#include "weave/importer.h"

enum { MAX_COLUMNS = 9 };

static md_token map_token(const void *context, md_token token)
{
    return imported_token(*(importer *const *)context, token);
}

uint32_t imported_cell(importer *im, column_id column, uint32_t row)
{
    module *m = &im->r->as->module;
    switch (column_infos[column].kind) {
    case CELL_STRING:
        return module_add_string(m, image_string(im->from, column, row));
    case CELL_BLOB: {
        byte_span blob = image_blob(im->from, column, row);
        if (!column_holds_signature(column))
            return heap_add_blob(&m->md.blobs, blob);
        buffer mapped = {0};
        signature_map_tokens(&mapped, blob, column == COLUMN_TYPE_SPEC_SIGNATURE, (token_mapper){map_token, &im});
        uint32_t index = heap_add_blob(&m->signatures, buffer_span(&mapped, 0));
        buffer_free(&mapped);
        return index;
    }
    case CELL_INDEX:
    case CELL_CODED:
        return imported_token(im, image_token(im->from, column, row));
    default:
        return image_cell(im->from, column, row);
    }
}

/* `first` is the column of the major version, in a row of Assembly or of AssemblyRef. */
static md_token import_assembly_row(assembler *as, const image *img, column_id first, uint32_t row)
{
    enum { FLAGS = 4, PUBLIC_KEY, NAME, CULTURE };
    module *m = &as->module;
    symbol *name = intern_text(as, image_string(img, first + NAME, row));
    if (name->assembly)
        return name->assembly;
    md_token assembly = assembly_ref(as, name, NULL);
    VEC_LAST(&as->declared_assemblies) = true;
    for (uint32_t i = 0; i <= FLAGS; i++)
        *module_cell(m, COLUMN_ASSEMBLY_REF_MAJOR + i, assembly) = image_cell(img, first + i, row);
    byte_span key = image_blob(img, first + PUBLIC_KEY, row);
    if (first == COLUMN_ASSEMBLY_MAJOR)
        *module_cell(m, COLUMN_ASSEMBLY_REF_FLAGS, assembly) = key.size ? ASSEMBLY_ATTR_PUBLIC_KEY : 0;
    *module_cell(m, COLUMN_ASSEMBLY_REF_PUBLIC_KEY, assembly) = heap_add_blob(&m->md.blobs, key);
    *module_cell(m, COLUMN_ASSEMBLY_REF_CULTURE, assembly) =
        module_add_string(m, image_string(img, first + CULTURE, row));
    return assembly;
}

static type_name import_type_name(importer *im, column_id name, uint32_t row)
{
    return (type_name){imported_cell(im, name, row), imported_cell(im, name + 1, row)};
}

/* Other assemblies know the core library's classes by way of facades. */
static bool may_be_here(const importer *im, md_token assembly)
{
    const symbol *own = im->r->as->assembly_name;
    return (own && strcmp(own->text, image_string(im->from, COLUMN_ASSEMBLY_REF_NAME, token_row(assembly))) == 0) ||
           image_is_core_library(im->r->img);
}

static md_token import_class_reference(importer *im, uint32_t row)
{
    assembler *as = im->r->as;
    type_name name = import_type_name(im, COLUMN_TYPE_REF_NAME, row);
    md_token scope = image_token(im->from, COLUMN_TYPE_REF_SCOPE, row);
    if (token_table(scope) == TABLE_ASSEMBLY_REF && may_be_here(im, scope) && find_local_class(as, 0, name))
        return find_local_class(as, 0, name);
    scope = imported_token(im, scope);
    if (token_table(scope) != TABLE_TYPE_DEF)
        return external_class(as, scope, name);
    md_token nested = find_local_class(as, scope, name);
    if (!nested)
        asm_error(as, NULL, "a patch uses the class '%s', which '%s' does not have",
                  image_string(im->from, COLUMN_TYPE_REF_NAME, row), full_name(im->r, scope));
    return nested ? nested : scope;
}

static md_token refer_to_class(importer *im, md_token type)
{
    uint32_t nesting = image_find(im->from, COLUMN_NESTED_CLASS_NESTED, type);
    md_token scope = nesting ? imported_cell(im, COLUMN_NESTED_CLASS_ENCLOSING, nesting)
                             : import_assembly_row(im->r->as, im->home, COLUMN_ASSEMBLY_MAJOR, 1);
    return external_class(im->r->as, scope, import_type_name(im, COLUMN_TYPE_DEF_NAME, token_row(type)));
}

static md_token refer_to_method(importer *im, uint32_t row)
{
    md_token owner = token_make(TABLE_TYPE_DEF, image_list_owner(im->from, COLUMN_TYPE_DEF_METHODS, row));
    return module_add_shared(&im->r->as->module, TABLE_MEMBER_REF,
                             CELLS(imported_token(im, owner), imported_cell(im, COLUMN_METHOD_DEF_NAME, row),
                                   imported_cell(im, COLUMN_METHOD_DEF_SIGNATURE, row)));
}

static md_token import_shared_row(importer *im, table_id table, uint32_t row)
{
    uint32_t cells[MAX_COLUMNS];
    table_columns columns = columns_of_tables[table];
    for (uint32_t i = 0; i < columns.count; i++)
        cells[i] = imported_cell(im, (column_id)(columns.first + i), row);
    return module_add_shared(&im->r->as->module, table, cells, columns.count);
}

static md_token import_row(importer *im, md_token token)
{
    table_id table = token_table(token);
    uint32_t row = token_row(token);
    switch (table) {
    case TABLE_MODULE:
        return MODULE_TOKEN;
    case TABLE_ASSEMBLY_REF:
        return import_assembly_row(im->r->as, im->from, COLUMN_ASSEMBLY_REF_MAJOR, row);
    case TABLE_TYPE_REF:
        return import_class_reference(im, row);
    case TABLE_MEMBER_REF:
    case TABLE_TYPE_SPEC:
    case TABLE_METHOD_SPEC:
    case TABLE_STANDALONE_SIG:
    case TABLE_MODULE_REF:
        return import_shared_row(im, table, row);
    case TABLE_TYPE_DEF: /* the class of global members is not merged */
        if (im->home)
            return refer_to_class(im, token);
        return token == GLOBAL_CLASS_TOKEN ? token : token + im->earlier_rows[table] - 1;
    default:
        return im->home && table == TABLE_METHOD_DEF ? refer_to_method(im, row) : token + im->earlier_rows[table];
    }
}

md_token imported_token(importer *im, md_token token)
{
    assembler *as = im->r->as;
    if (!token)
        return 0;
    if (!image_has_token(im->from, token) || im->depth == SIGNATURE_MAX_DEPTH) {
        if (!has_failed(im->r))
            asm_error(as, NULL, "a patch's assembly is damaged: its token 0x%08X names no row, or itself", token);
        return GLOBAL_CLASS_TOKEN;
    }
    table_id table = token_table(token);
    if (!im->imported[table])
        im->imported[table] = ARENA_ARRAY(&as->arena, md_token, image_row_count(im->from, table) + 1);
    md_token *known = &im->imported[table][token_row(token)];
    im->depth++;
    if (!*known)
        *known = import_row(im, token);
    im->depth--;
    return *known;
}
