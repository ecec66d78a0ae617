#include "binding/reflection.h"

#include "abi/marshalled.h"
#include "types/units.h"

gc_object *type_object(rt_type *type)
{
    return type ? VM_LOADED(vm_type_object(type)) : NULL;
}

rt_array *type_array(rt_type *const *types, uint32_t count)
{
    rt_array *objects = vm_new_szarray_of(CORE_TYPE("System.Type"), count);
    for (uint32_t i = 0; i < count; i++)
        set_element(objects, i, type_object(types[i]));
    return objects;
}

rt_assembly **modules_of(rt_assembly *assembly)
{
    const image *img = assembly->image;
    rt_assembly **modules = new_scratch((image_row_count(img, TABLE_FILE) + 2) * sizeof(rt_assembly *)),
                **next = modules;
    *next++ = assembly;
    for (uint32_t row = 1; row <= image_row_count(img, TABLE_FILE); row++)
        if (rt_file_is_module(assembly, row))
            *next++ = VM_LOADED(rt_load_module(assembly, image_string(img, COLUMN_FILE_NAME, row)));
    return modules;
}

uint32_t parameter_row(const rt_method *method, int32_t position)
{
    return method->token ? abi_parameter_row(method, (uint32_t)(position + 1)) : 0;
}

row_range member_rows(const rt_type *type, table_id table)
{
    if (type->element || type->signature)
        return (row_range){0};
    const image *img = type->assembly->image;
    bool wants_events = table == TABLE_EVENT;
    uint32_t map = image_find(img, wants_events ? COLUMN_EVENT_MAP_PARENT : COLUMN_PROPERTY_MAP_PARENT, type->token);
    return map ? image_list(img, wants_events ? COLUMN_EVENT_MAP_EVENTS : COLUMN_PROPERTY_MAP_PROPERTIES, map)
               : (row_range){0};
}

const member_row *intern_member_row(rt_type *owner, md_token token)
{
    memo_key key = {owner, token};
    if (!memo_find(key)) {
        member_row *member = rt_allocate_in(vm_world, owner->unit, 1, sizeof *member);
        *member = (member_row){owner, token};
        memo_add(key, (uintptr_t)member);
    }
    return (const member_row *)memo_find(key);
}

const char *member_row_name(const member_row *member)
{
    return image_string(member->owner->assembly->image, is_event(member) ? COLUMN_EVENT_NAME : COLUMN_PROPERTY_NAME,
                        token_row(member->token));
}

rt_method *find_accessor(const member_row *member, uint32_t roles)
{
    const image *img = member->owner->assembly->image;
    row_range rows = image_find_all(img, COLUMN_METHOD_SEMANTICS_ASSOCIATION, member->token);
    for (uint32_t row = rows.first; row < rows.end; row++)
        if (image_cell(img, COLUMN_METHOD_SEMANTICS_KIND, row) & roles)
            return rt_method_in(member->owner, image_token(img, COLUMN_METHOD_SEMANTICS_METHOD, row));
    return NULL;
}

rt_string *string_from_span(byte_span utf16)
{
    rt_string *string = vm_new_string((int32_t)(utf16.size / 2));
    if (string->length)
        memcpy(string->chars, utf16.bytes, (size_t)string->length * 2);
    return string;
}
