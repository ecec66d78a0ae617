/* Finds a method's row in the tables. Most methods are turned away by their assembly, and nearly all the
 * rest by one probe for their class's name. */
#include "binding/natives.h"

#include "base/hash.h"
#include "base/vec.h"
#include "types/dynamic.h"

typedef struct row_index {
    VEC(const native *) rows;
    hash_table by_name;
} row_index;

static row_index classes, imports;

static void index_row(row_index *index, const native *row, const char *name)
{
    hash_insert(NULL, &index->by_name, hash_text(0, name), index->rows.count);
    VEC_PUSH(NULL, &index->rows, row);
}

static const char *simple_name_in(const char *full_name)
{
    const char *separator = strrchr(full_name, '/');
    return (separator ? separator : strrchr(full_name, '.')) + 1;
}

void add_natives(const native *const *tables, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (const native *row = tables[i]; row->name; row++) {
            if (row->flags & NATIVE_IS_CLASS)
                index_row(&classes, row, simple_name_in(row->name));
            else if (row->flags & NATIVE_IS_IMPORT)
                index_row(&imports, row, row->name);
        }
    }
}

/* A nested class has no namespace, and goes by its simple name. */
bool names_class(const char *full_name, const rt_type *type)
{
    const char *simple_name = simple_name_in(full_name);
    size_t length = simple_name[-1] == '/' ? 0 : (size_t)(simple_name - full_name) - 1;
    return strcmp(simple_name, type->name) == 0 && strncmp(full_name, type->name_space, length) == 0 &&
           !type->name_space[length];
}

const native *find_native(rt_method *method)
{
    const rt_type *owner = method->owner;
    if (!method->token || !is_class_library(owner->assembly))
        return NULL;
    HASH_EACH_MATCH (probe, &classes.by_name, hash_text(0, owner->name)) {
        const native *row = classes.rows.items[probe.index];
        if (!names_class(row->name, owner))
            continue;
        for (row++; !(row->flags & NATIVE_IS_CLASS); row++)
            if (row->name[0] == method->name[0] && !(row->flags & NATIVE_IS_IMPORT) &&
                method_matches(method, row->name) && !(row->flags & NATIVE_LACKS_IL && rt_method_has_body(method)))
                return row;
    }
    return NULL;
}

const native *find_import_row(const char *entry)
{
    HASH_EACH_MATCH (probe, &imports.by_name, hash_text(0, entry))
        if (strcmp(imports.rows.items[probe.index]->name, entry) == 0)
            return imports.rows.items[probe.index];
    return NULL;
}

bool implement_by_native(rt_method *method, jit_implementation *implementation)
{
    const native *row = find_native(method);
    if (!row)
        return false;
    if (row->flags & NATIVE_IS_COMPUTED) {
        ((native_computer *)row->function)(method, implementation);
    } else {
        implementation->function = row->function;
        implementation->intrinsic = row->intrinsic;
        implementation->passes_method = row->flags & NATIVE_PASSES_METHOD;
        implementation->inspects_caller = row->flags & NATIVE_INSPECTS_CALLER;
    }
    return true;
}

jit_c_function find_native_import(const native *rows, const char *entry)
{
    while (rows->name && strcmp(rows->name, entry) != 0)
        rows++;
    return rows->function;
}

static rt_method *clone_of(rt_method *method)
{
    memo_key key = {method, MEMO_ORIGINAL};
    uintptr_t clone = memo_find(key);
    if (!clone)
        clone = memo_add(key, (uintptr_t)rt_clone_method(method)); /* which has no token, and so no row */
    require(clone);
    return (rt_method *)clone;
}

jit_c_function original_of(rt_method *method)
{
    return vm_method_entry(clone_of(method));
}

double double_by_il(rt_method *method, void *const *arguments)
{
    double result;
    vm_invoke(clone_of(method), NULL, arguments, &result);
    return result;
}

void do_nothing(void)
{
}

bool always_true(void)
{
    return true;
}

bool always_false(void)
{
    return false;
}

intptr_t always_zero(void)
{
    return 0;
}
