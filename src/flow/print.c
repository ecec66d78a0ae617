/* Types, values and stacks as text. */
#include "flow/stack.h"

#include "types/world.h"

/* Generic recursion can build a type whose name would overflow the C stack, or be too long to read. */
enum { DEPTH_LIMIT = 20, LENGTH_LIMIT = 4000 };

static const char *keyword_of(const rt_type *type)
{
    static const char *const keywords[] = {"void",   "bool",    "char",    "int8",       "uint8",
                                           "int16",  "uint16",  "int32",   "uint32",     "int64",
                                           "uint64", "float32", "float64", "native int", "native uint"};
    rt_world *world = type->assembly->world;
    if (type->kind <= RT_U && !type->is_enum)
        return keywords[type->kind];
    if (type == rt_core_type(world, RT_CORE_STRING))
        return "string";
    if (type == rt_core_type(world, RT_CORE_TYPED_REFERENCE))
        return "typedref";
    return type == rt_core_type(world, RT_CORE_OBJECT) ? "object" : NULL;
}

static void print_type(buffer *out, const rt_type *type, uint32_t depth, size_t end)
{
    if (!type || keyword_of(type)) {
        buffer_add_text(out, type ? keyword_of(type) : "?");
    } else if (depth == DEPTH_LIMIT || out->size > end) {
        buffer_add_text(out, "...");
    } else if (type->parameter) {
        buffer_printf(out, "%s%s", type->kind == RT_METHOD_PARAMETER ? "!!" : "!", type->name);
    } else if (type->element) {
        print_type(out, type->element, depth + 1, end);
        rt_print_type_suffix(out, type);
    } else {
        rt_print_type(out, type->definition ? type->definition : type);
        for (uint32_t i = 0; i < type->argument_count; i++) {
            buffer_add_u8(out, i ? ',' : '<');
            print_type(out, type->arguments[i], depth + 1, end);
        }
        buffer_add_text(out, type->argument_count ? ">" : "");
    }
}

void flow_print_type(buffer *out, const rt_type *type)
{
    print_type(out, type, 0, out->size + LENGTH_LIMIT);
}

void flow_print_value(buffer *out, const flow_value *value)
{
    static const char *const integers[] = {
        [FLOW_INT32] = "int32", [FLOW_INT64] = "int64", [FLOW_NATIVE_INT] = "native int"};
    if (value->kind <= FLOW_NATIVE_INT) {
        buffer_add_text(out, integers[value->kind]);
    } else if (value->kind == FLOW_OBJECT && !value->type) {
        buffer_add_text(out, value->traits & FLOW_NULL ? "null" : "object");
    } else {
        bool is_boxed = value->kind == FLOW_OBJECT && !rt_is_reference(value->type);
        buffer_add_text(out, is_boxed ? "boxed " : "");
        flow_print_type(out, value->type);
        buffer_add_text(out, value->kind == FLOW_BYREF ? "&" : "");
    }
}

void flow_print_stack(buffer *out, const flow_value *stack)
{
    enum { SHOWN_LIMIT = 256 };
    uint32_t shown = flow_depth(stack) < SHOWN_LIMIT ? flow_depth(stack) : SHOWN_LIMIT;
    buffer_add_text(out, shown < flow_depth(stack) ? "[..., " : "[");
    while (shown-- > 0) {
        flow_print_value(out, flow_peek(stack, shown));
        buffer_add_text(out, shown ? ", " : "");
    }
    buffer_add_u8(out, ']');
}
