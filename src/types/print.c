/* Names of types and methods, for people. */
#include "types/loader.h"

#include <stdio.h>

/* Generic recursion can build a type whose name would overflow the C stack, and damaged nesting can be circular. */
enum { DEPTH_LIMIT = 100, LENGTH_LIMIT = 1 << 16 };

typedef struct name_printer {
    buffer *out;
    size_t start;
    uint32_t depth;
} name_printer;

static void print_type(name_printer p, const rt_type *type);

static void print_list(name_printer p, const char brackets[2], rt_type *const *types, uint32_t count)
{
    buffer_add_u8(p.out, brackets[0]);
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            buffer_add_u8(p.out, ',');
        print_type(p, types[i]);
    }
    buffer_add_u8(p.out, brackets[1]);
}

void rt_print_type_suffix(buffer *out, const rt_type *type)
{
    if (!is_array(type)) {
        buffer_add_u8(out, type->kind == RT_BYREF ? '&' : '*');
        return;
    }
    buffer_add_text(out, type->kind == RT_ARRAY && type->rank == 1 ? "[*" : "[");
    for (uint32_t i = 1; i < type->rank; i++)
        buffer_add_u8(out, ',');
    buffer_add_u8(out, ']');
}

static void print_type(name_printer p, const rt_type *type)
{
    if (++p.depth > DEPTH_LIMIT || p.out->size - p.start > LENGTH_LIMIT) {
        buffer_add_text(p.out, "...");
    } else if (type->element) {
        print_type(p, type->element);
        rt_print_type_suffix(p.out, type);
    } else if (type->signature) {
        buffer_add_text(p.out, "method ");
        print_type(p, type->signature->result);
        buffer_add_text(p.out, " *");
        print_list(p, "()", type->signature->parameters, type->signature->parameter_count);
    } else {
        const rt_type *enclosing = rt_enclosing_type(type);
        if (enclosing) {
            print_type(p, enclosing);
            buffer_add_u8(p.out, '/');
        }
        buffer_printf(p.out, "%s%s%s", type->name_space, *type->name_space ? "." : "", type->name);
        if (type->definition)
            print_list(p, "<>", type->arguments, type->argument_count);
    }
}

void rt_print_type(buffer *out, const rt_type *type)
{
    print_type((name_printer){out, out->size, 0}, type);
}

void rt_print_method(buffer *out, const rt_method *method)
{
    if (method->owner->token != token_make(TABLE_TYPE_DEF, GLOBAL_TYPE_ROW)) {
        rt_print_type(out, method->owner);
        buffer_add_text(out, "::");
    }
    buffer_add_text(out, method->name);
    if (method->definition)
        print_list((name_printer){out, out->size, 0}, "<>", method->arguments, method->argument_count);
}

void rt_print_method_definition(buffer *out, const rt_method *method)
{
    rt_print_method(out, &(rt_method){.owner = rt_definition_of(method->owner), .name = method->name});
}

static rt_name take_name(buffer *printed)
{
    rt_name name;
    (void)snprintf(name.text, sizeof name.text, "%s", buffer_text(printed));
    buffer_free(printed);
    return name;
}

rt_name rt_type_name(const rt_type *type)
{
    buffer printed = {0};
    rt_print_type(&printed, type);
    return take_name(&printed);
}

rt_name rt_method_name(const rt_method *method)
{
    buffer printed = {0};
    rt_print_method(&printed, method);
    return take_name(&printed);
}
