#include "binding/exceptions.h"

#include "binding/access.h"
#include "binding/binding.h"
#include "format/image.h"

gc_object *new_exception(const char *class_name, const char *message)
{
    gc_object *exception = vm_construct(require_method(vm_core_type_named(class_name), ".ctor()"), NULL);
    if (message)
        SET_TEXT(exception, current_binding->fields.message, message);
    return exception;
}

#define WRAPPER "System.Runtime.CompilerServices.RuntimeWrappedException"

gc_object *as_exception(gc_object *thrown)
{
    return vm_is_exception(thrown) ? thrown : vm_construct(CORE_METHOD(WRAPPER, ".ctor(Object)"), (void *[]){&thrown});
}

/* The attribute's one property is WrapNonExceptionThrows, whose value ends the blob. */
static bool wants_only_exceptions(const rt_assembly *assembly)
{
    assembly = assembly->manifest;
    uint32_t row = rt_find_attribute(assembly, token_make(TABLE_ASSEMBLY, 1), "System.Runtime.CompilerServices",
                                     "RuntimeCompatibilityAttribute");
    byte_span value = row ? image_blob(assembly->image, COLUMN_CUSTOM_ATTRIBUTE_VALUE, row) : (byte_span){0};
    return value.size && value.bytes[value.size - 1];
}

gc_object *present_exception(gc_object *thrown, const rt_assembly *catcher)
{
    bool is_wrapper = rt_type_of(thrown) == CORE_TYPE(WRAPPER);
    if (!is_wrapper && vm_is_exception(thrown))
        return thrown;
    if (wants_only_exceptions(catcher))
        return as_exception(thrown);
    gc_object *wrapped = is_wrapper ? FIELD(gc_object *, thrown, current_binding->fields.wrapped_object) : NULL;
    return wrapped ? wrapped : thrown;
}

void throw_argument(const char *class_name, const char *parameter, const char *message)
{
    gc_object *exception = new_exception(class_name, message);
    SET_TEXT(exception, current_binding->fields.parameter_name, parameter);
    vm_throw(exception);
}

const rt_string *stored_message(const gc_object *exception)
{
    const rt_field *field = rt_find_field(rt_core_type(vm_world, RT_CORE_EXCEPTION), current_binding->fields.message);
    return field ? *(const rt_string *const *)((const uint8_t *)exception + field->offset) : NULL;
}
