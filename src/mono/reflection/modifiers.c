/* The custom modifiers of fields, properties and parameters, which loaded types leave out (ECMA-335 II.7.1.1). */
#include "format/signature.h"
#include "mono/natives.h"
#include "mono/reflection/reflection.h"

/* Those that open the type at the cursor. Null if there are none. */
static rt_array *read_modifiers(cursor c, rt_type *owner, bool wants_optional)
{
    rt_type **types = new_scratch(c.left * sizeof(rt_type *));
    uint32_t count = 0;
    while (cursor_peek(&c) == ELEMENT_CMOD_REQD || cursor_peek(&c) == ELEMENT_CMOD_OPT) {
        bool is_optional = cursor_u8(&c) == ELEMENT_CMOD_OPT;
        md_token token = cursor_type_token(&c);
        if (is_optional == wants_optional)
            types[count++] = require_type(rt_type_from_token(owner->assembly, token, (rt_context){owner, NULL}));
    }
    return count ? type_array(types, count) : NULL;
}

static cursor open_signature(const rt_type *owner, column_id column, md_token token)
{
    return cursor_over(image_blob(owner->assembly->image, column, token_row(token)));
}

static rt_array *field_modifiers(const gc_object *self, bool wants_optional)
{
    const rt_field *field = field_in(self);
    cursor c = open_signature(field->owner, COLUMN_FIELD_SIGNATURE, field->token);
    cursor_u8(&c);
    return read_modifiers(c, field->owner, wants_optional);
}

/* Position -1 is the result. */
static rt_array *parameter_modifiers(UNUSED const gc_object *type, const gc_object *member, int32_t position,
                                     bool wants_optional)
{
    bool is_property = rt_type_of(member) == CORE_TYPE("System.Reflection.RuntimePropertyInfo");
    rt_type *owner = is_property ? member_row_in(member)->owner : method_in(member)->owner;
    cursor c = is_property ? open_signature(owner, COLUMN_PROPERTY_SIGNATURE, member_row_in(member)->token)
                           : open_signature(owner, COLUMN_METHOD_DEF_SIGNATURE, method_in(member)->token);
    signature_read_head(&c);
    for (int32_t i = 0; i <= position; i++)
        signature_skip_type(&c);
    return read_modifiers(c, owner, wants_optional);
}

static rt_array *property_modifiers(const gc_object *self, bool wants_optional)
{
    return parameter_modifiers(NULL, self, -1, wants_optional);
}

const native modifier_natives[] = {
    CLASS("System.Reflection.RuntimeFieldInfo"),     NATIVE("GetTypeModifiers", field_modifiers),

    CLASS("System.Reflection.RuntimeParameterInfo"), NATIVE("GetTypeModifiers", parameter_modifiers),

    CLASS("System.Reflection.RuntimePropertyInfo"),  NATIVE("GetTypeModifiers", property_modifiers),  END_OF_NATIVES,
};
