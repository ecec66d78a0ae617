/* Lets the assembler go on from a module that was loaded from an image, as if it had just read that module's source. */
#include "asm/grammar.h"

static symbol *symbol_in(assembler *as, column_id column, uint32_t row)
{
    return intern_text(as, module_string(&as->module, column, row));
}

static void adopt_manifest(assembler *as)
{
    const module *m = &as->module;
    as->module_name = symbol_in(as, COLUMN_MODULE_NAME, MODULE_TOKEN);
    if (m->md.row_counts[TABLE_ASSEMBLY])
        as->assembly_name = symbol_in(as, COLUMN_ASSEMBLY_NAME, 1);
    for (uint32_t row = 1; row <= m->md.row_counts[TABLE_ASSEMBLY_REF]; row++) {
        md_token assembly = token_make(TABLE_ASSEMBLY_REF, row);
        symbol *name = symbol_in(as, COLUMN_ASSEMBLY_REF_NAME, row);
        name->assembly = name->assembly ? name->assembly : assembly;
        VEC_PUSH(&as->arena, &as->assembly_uses, (pending_use){NULL, assembly, name});
        VEC_PUSH(&as->arena, &as->declared_assemblies, true);
    }
}

static class_info *class_in(const assembler *as, column_id column, uint32_t row)
{
    return class_of(as, *module_cell(&as->module, column, row));
}

static void adopt_classes(assembler *as, const uint32_t *earlier)
{
    const module *m = &as->module;
    const uint32_t *counts = m->md.row_counts;
    while (as->classes.count < counts[TABLE_TYPE_DEF])
        VEC_PUSH(&as->arena, &as->classes, (class_info){.is_defined = true, .has_explicit_base = true});
    for (uint32_t row = earlier[TABLE_NESTED_CLASS] + 1; row <= counts[TABLE_NESTED_CLASS]; row++)
        class_in(as, COLUMN_NESTED_CLASS_NESTED, row)->enclosing = *module_cell(m, COLUMN_NESTED_CLASS_ENCLOSING, row);
    for (uint32_t row = earlier[TABLE_TYPE_DEF] + 1; row <= counts[TABLE_TYPE_DEF]; row++)
        index_class(as, token_make(TABLE_TYPE_DEF, row));

    for (uint32_t row = earlier[TABLE_CLASS_LAYOUT] + 1; row <= counts[TABLE_CLASS_LAYOUT]; row++)
        class_in(as, COLUMN_CLASS_LAYOUT_PARENT, row)->layout = token_make(TABLE_CLASS_LAYOUT, row);
    for (uint32_t row = earlier[TABLE_EVENT_MAP] + 1; row <= counts[TABLE_EVENT_MAP]; row++)
        class_in(as, COLUMN_EVENT_MAP_PARENT, row)->event_map = token_make(TABLE_EVENT_MAP, row);
    for (uint32_t row = earlier[TABLE_PROPERTY_MAP] + 1; row <= counts[TABLE_PROPERTY_MAP]; row++)
        class_in(as, COLUMN_PROPERTY_MAP_PARENT, row)->property_map = token_make(TABLE_PROPERTY_MAP, row);
    for (uint32_t row = earlier[TABLE_INTERFACE_IMPL] + 1; row <= counts[TABLE_INTERFACE_IMPL]; row++)
        VEC_PUSH(&as->arena, &class_in(as, COLUMN_INTERFACE_IMPL_CLASS, row)->interfaces,
                 token_make(TABLE_INTERFACE_IMPL, row));
    for (uint32_t row = earlier[TABLE_GENERIC_PARAM] + 1; row <= counts[TABLE_GENERIC_PARAM]; row++) {
        generic_param param = {symbol_in(as, COLUMN_GENERIC_PARAM_NAME, row), token_make(TABLE_GENERIC_PARAM, row), 0,
                               0};
        if (token_table(*module_cell(m, COLUMN_GENERIC_PARAM_OWNER, row)) == TABLE_TYPE_DEF)
            VEC_PUSH(&as->arena, &class_in(as, COLUMN_GENERIC_PARAM_OWNER, row)->generics, param);
    }
}

static void adopt_members(assembler *as, const uint32_t *earlier, column_id name, column_id signature)
{
    const module *m = &as->module;
    table_id table = (table_id)column_infos[name].table;
    for (uint32_t row = earlier[table] + 1; row <= m->md.row_counts[table]; row++)
        index_member(as, token_make(table, row), *module_cell(m, name, row), *module_cell(m, signature, row));
}

/* Until finish_data, whatever points at data holds the index of a label. */
static void give_label(assembler *as, data_address *address)
{
    VEC_PUSH(&as->arena, &as->data_labels,
             (data_label){.name = intern_text(as, ""), .is_defined = true, .address = *address});
    *address = as->data_labels.count - 1;
}

static void adopt_data(assembler *as)
{
    const module *m = &as->module;
    VEC_EACH (pointer, &m->pointers)
        give_label(as, &pointer->target);
    VEC_EACH (fixup, &m->vtable_fixups)
        give_label(as, &fixup->slots);
}

static void adopt_documents(assembler *as)
{
    const module *m = &as->module;
    for (uint32_t i = 0; i < m->documents.count; i++)
        hash_insert(&as->arena, &as->document_index, hash_text(0, m->documents.items[i].path), i);
    as->has_line_directives = m->documents.count > 0;
}

void adopt_rows(assembler *as, const uint32_t earlier[TABLE_COUNT])
{
    const uint32_t *counts = as->module.md.row_counts;
    adopt_classes(as, earlier);
    adopt_members(as, earlier, COLUMN_FIELD_NAME, COLUMN_FIELD_SIGNATURE);
    adopt_members(as, earlier, COLUMN_METHOD_DEF_NAME, COLUMN_METHOD_DEF_SIGNATURE);
    for (uint32_t row = earlier[TABLE_FIELD_RVA] + 1; row <= counts[TABLE_FIELD_RVA]; row++)
        give_label(as, module_cell(&as->module, COLUMN_FIELD_RVA_RVA, row));
}

void adopt_module(assembler *as)
{
    const uint32_t *counts = as->module.md.row_counts;
    adopt_manifest(as);
    as->class_rank = counts[TABLE_TYPE_DEF];
    hash_reserve(&as->arena, &as->member_index, counts[TABLE_FIELD] + counts[TABLE_METHOD_DEF]);
    VEC_RESERVE(&as->arena, &as->members, counts[TABLE_FIELD] + counts[TABLE_METHOD_DEF]);
    adopt_rows(as, (const uint32_t[TABLE_COUNT]){[TABLE_TYPE_DEF] = 1}); /* the class of global members has no index */
    adopt_data(as);
    adopt_documents(as);
}
