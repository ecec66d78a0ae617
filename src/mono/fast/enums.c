/* Enum's names, flags and hashes, without reflection or a box. */
#include "binding/values.h"
#include "mono/natives.h"

static bool is_name_in(rt_type *type, const rt_string *text)
{
    return rt_find_field(type, vm_string_to_text(text)) != NULL;
}

/* Remembers the values that are small or have a name of their own, of which there are only so many. The text of a
 * negative number depends on the culture. */
static rt_string *enum_to_string(gc_object *box, rt_method *method)
{
    enum { SMALL_LIMIT = 1024 };
    rt_type *type = rt_type_of(box);
    memo_key key = {rt_descriptor_of(box), (uintptr_t)load_integer(type, vm_box_data(box))};
    bool fits_key = type->value.size_bytes <= sizeof key.detail;
    rt_string *text = fits_key ? (rt_string *)memo_find_object(key) : NULL;
    if (text)
        return text;
    text = BY_IL(method, enum_to_string, box);
    if (fits_key && (key.detail < SMALL_LIMIT || (text->chars[0] > '9' && is_name_in(type, text))))
        memo_add_object(key, &text->header);
    return text;
}

const native enum_fast_paths[] = {
    CLASS("System.Enum"),
    FAST_PATH("ToString()", enum_to_string),
    INTRINSIC("HasFlag", JIT_HAS_FLAG),
    INTRINSIC("GetHashCode", JIT_ENUM_HASH),
    END_OF_NATIVES,
};
