/* Listing an assembly's types, and finding one by its name. CoreLib parses the names. */
#include "dotnet/loading/assembly_types.h"

#include "binding/type_names.h"
#include "dotnet/core/handles.h"
#include "dotnet/loading/objects.h"
#include "dotnet/natives.h"
#include "types/library.h"

static gc_object *loaded_type_object(rt_type *type)
{
    vm_require_descriptor(type);
    return type_object(type);
}

/* Finding. */

/* The loader's steps return NULL both for a name that is absent and for a failure, so these look at names first. */
static rt_type *find_listed(rt_assembly *assembly, const char *name_space, const char *name)
{
    if (!rt_lists_type(assembly, name_space, name))
        return NULL;
    rt_type *type;
    while (!(type = rt_find_type(assembly, name_space, name)) && rt_last_error().kind != RT_BAD_TYPE)
        vm_recover_from_load_error();
    return type;
}

/* Cuts up `full_name`. */
static rt_type *find_top_level(rt_assembly *assembly, char *full_name, bool ignores_case)
{
    const char *name_space = "", *name = full_name;
    char *dot = strrchr(full_name, '.');
    if (dot && dot > full_name && dot[-1] == '.') /* the name itself starts with a dot */
        dot--;
    if (dot && dot > full_name) {
        *dot = '\0';
        name_space = full_name;
        name = dot + 1;
    }
    rt_type *type = find_listed(assembly, name_space, name);
    if (type || !ignores_case)
        return type;
    return find_listed_spelling(assembly, &name_space, &name) ? find_listed(assembly, name_space, name) : NULL;
}

static bool has_name(const rt_type *nested, const char *name, bool ignores_case)
{
    size_t length = strlen(nested->name_space);
    if (length && strncmp(name, nested->name_space, length) == 0 && name[length] == '.')
        name += length + 1;
    return ignores_case ? is_same_in_any_case(name, nested->name) : strcmp(name, nested->name) == 0;
}

static rt_type *find_nested(rt_type *enclosing, const char *name, bool ignores_case)
{
    rt_type *exact = rt_find_nested_type(enclosing, name);
    const rt_type_list *nested = exact ? NULL : VM_LOADED(rt_nested_types(enclosing));
    for (uint32_t i = 0; nested && i < nested->count; i++)
        if (has_name(nested->items[i], name, ignores_case))
            return nested->items[i];
    return exact;
}

static void get_type(rt_assembly *assembly, const char *name, const char *const *nested_names, int32_t nested_count,
                     gc_object **result)
{
    rt_type *type = find_top_level(assembly, (char *)new_byte_array(name, strlen(name) + 1)->data, false);
    for (int32_t i = 0; type && i < nested_count; i++)
        type = find_nested(type, nested_names[i], false);
    *result = type ? loaded_type_object(type) : NULL;
}

static void get_type_in_any_case(rt_assembly *assembly, const uint16_t *name, const uint16_t *const *nested_names,
                                 int32_t nested_count, gc_object **result)
{
    rt_type *type = find_top_level(assembly, text_of_utf16(name), true);
    for (int32_t i = 0; type && i < nested_count; i++)
        type = find_nested(type, text_of_utf16(nested_names[i]), true);
    *result = type ? loaded_type_object(type) : NULL;
}

rt_type *dotnet_find_accessed_type(rt_method *accessor, const rt_string *name)
{
    return dotnet_type_in(CORE_FUNCTION("System.Reflection.TypeNameResolver",
                                        "GetTypeHelper(Char*,RuntimeAssembly,Boolean,Boolean,IntPtr)", gc_object *,
                                        const uint16_t *, gc_object *, bool, bool, rt_method *)(
        name->chars, dotnet_assembly_object(accessor->owner->assembly), true, false, accessor));
}

/* For [UnsafeAccessorType], whose names may mention !0 and !!0. */
static type_handle resolve_generic_parameter(const rt_method *accessor, qcall_bool is_of_method, uint32_t index)
{
    uint32_t count = is_of_method ? accessor->argument_count : accessor->owner->argument_count;
    rt_type *const *arguments = is_of_method ? accessor->arguments : accessor->owner->arguments;
    return index < count ? dotnet_handle_of_type(arguments[index]) : 0;
}

/* Listing. */

typedef struct type_loading {
    rt_assembly *assembly;
    uint32_t row;
    gc_object *object;
} type_loading;

static void load_row(void *context)
{
    type_loading *loading = context;
    md_token token = token_make(TABLE_TYPE_DEF, loading->row);
    loading->object = loaded_type_object(VM_LOADED(rt_type_from_token(loading->assembly, token, (rt_context){0})));
}

enum { FIRST_TYPE_ROW = 2 }; /* after <Module> */

static void get_types(rt_assembly *module, rt_array **types)
{
    uint32_t row_count = image_row_count(module->image, TABLE_TYPE_DEF), failure_count = 0;
    uint32_t count = row_count < FIRST_TYPE_ROW ? 0 : row_count - 1;
    *types = vm_new_szarray_of(CORE_TYPE("System.RuntimeType"), count);
    rt_array *failures = NULL;
    for (uint32_t i = 0; i < count; i++) {
        type_loading loading = {module, FIRST_TYPE_ROW + i, NULL};
        gc_object *failure = vm_try(load_row, &loading);
        set_element(*types, i, loading.object);
        if (failure && !failures)
            failures = new_object_array(count);
        if (failure)
            set_element(failures, failure_count++, failure);
    }
    if (!failures)
        return;
    failures = first_items(failures, failure_count, rt_core_type(vm_world, RT_CORE_EXCEPTION));
    rt_string *message = vm_string_from_text("Unable to load one or more of the requested types.");
    vm_throw(
        vm_construct(CORE_METHOD("System.Reflection.ReflectionTypeLoadException", ".ctor(Type[],Exception[],String)"),
                     (void *[]){types, &failures, &message}));
}

static bool is_exported(const image *img, uint32_t row)
{
    for (uint32_t depth = 0; row && depth < image_row_count(img, TABLE_TYPE_DEF); depth++) {
        uint32_t visibility = image_cell(img, COLUMN_TYPE_DEF_FLAGS, row) & TYPE_ATTR_VISIBILITY_MASK;
        if (visibility != TYPE_ATTR_NESTED_PUBLIC)
            return visibility == TYPE_ATTR_PUBLIC;
        row = image_cell(img, COLUMN_NESTED_CLASS_ENCLOSING,
                         image_find(img, COLUMN_NESTED_CLASS_NESTED, token_make(TABLE_TYPE_DEF, row)));
    }
    return false;
}

static void get_exported_types(rt_assembly *assembly, rt_array **types)
{
    uint32_t row_count = image_row_count(assembly->image, TABLE_TYPE_DEF), count = 0;
    rt_array *objects = new_object_array(row_count);
    for (type_loading loading = {assembly, FIRST_TYPE_ROW, NULL}; loading.row <= row_count; loading.row++)
        if (is_exported(assembly->image, loading.row)) {
            load_row(&loading);
            set_element(objects, count++, loading.object);
        }
    *types = first_items(objects, count, CORE_TYPE("System.Type"));
}

static void get_forwarded_type(rt_assembly *assembly, md_token exported, gc_object **type)
{
    const image *img = assembly->image;
    uint32_t row = token_row(exported);
    if (token_table(image_token(img, COLUMN_EXPORTED_TYPE_IMPLEMENTATION, row)) == TABLE_ASSEMBLY_REF)
        *type =
            loaded_type_object(VM_LOADED(rt_find_type(assembly, image_string(img, COLUMN_EXPORTED_TYPE_NAMESPACE, row),
                                                      image_string(img, COLUMN_EXPORTED_TYPE_NAME, row))));
}

const native dotnet_assembly_type_natives[] = {
    QCALL("AssemblyNative_GetTypeCore", get_type),
    QCALL("AssemblyNative_GetTypeCoreIgnoreCase", get_type_in_any_case),
    QCALL("UnsafeAccessors_ResolveGenericParamToTypeHandle", resolve_generic_parameter),
    QCALL("RuntimeModule_GetTypes", get_types),
    QCALL("AssemblyNative_GetExportedTypes", get_exported_types),
    QCALL("AssemblyNative_GetForwardedType", get_forwarded_type),
    END_OF_NATIVES,
};
