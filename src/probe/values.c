#include "probe/values.h"

#include "abi/managed.h"
#include "base/diagnostics.h"
#include "base/json.h"
#include "base/utf8.h"
#include "binding/exceptions.h"
#include "flow/stack.h"
#include "format/image.h"
#include "vm/objects.h"
#include "vm/vm.h"

#include <inttypes.h>
#include <math.h>
#include <sys/uio.h>
#include <unistd.h>

bool probe_trusts_pointers_of(const rt_method *method)
{
    return method && method->owner->assembly != rt_core_assembly(vm_world);
}

const void *probe_follow_pointer(rt_type *target, const void *address, bool is_trusted, uint64_t *number)
{
    enum { LOWEST_ADDRESS = 64 << 10 };
    if ((uintptr_t)address < LOWEST_ADDRESS || !rt_load_layout(target))
        return NULL;
    if (is_trusted)
        return address;
    if (target->kind < RT_BOOL || target->kind > RT_U)
        return NULL;
    /* The kernel does the reading, and so reports a bad address instead of raising a fault. */
    *number = 0;
    struct iovec to = {number, target->value.size_bytes}, from = {(void *)address, to.iov_len};
    return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == (ssize_t)to.iov_len ? number : NULL;
}

probe_printer probe_brief_printer(buffer *out, const rt_method *method)
{
    return (probe_printer){.out = out,
                           .depth = 2,
                           .item_limit = 8,
                           .char_limit = 200,
                           .trusts_pointers = probe_trusts_pointers_of(method)};
}

static void print_name(buffer *out, const char *name)
{
    add_printable(out, name, name + strlen(name));
}

static void print_type(buffer *out, const rt_type *type)
{
    buffer name = {0};
    flow_print_type(&name, type);
    const char *text = buffer_text(&name);
    add_printable(out, text, text + name.size);
    buffer_free(&name);
}

/* Characters. */

static void print_character(buffer *out, uint32_t character, char quote)
{
    static const char escaped[] = "\n\r\t\\", letters[] = "nrt\\";
    const char *known = character && character < 0x80 ? strchr(escaped, (int)character) : NULL;
    if (known || character == (uint8_t)quote)
        buffer_add(out, (char[]){'\\', known ? letters[known - escaped] : quote}, 2);
    else if (is_control(character) || is_surrogate(character))
        buffer_printf(out, "\\u%04X", character);
    else
        utf8_add(out, character);
}

static void print_text(probe_printer p, const uint16_t *chars, int32_t length)
{
    int32_t index = 0;
    buffer_add_u8(p.out, '"');
    while (index < length && (uint32_t)index < p.char_limit) {
        uint32_t character = chars[index++], low = (index < length ? chars[index] : 0) - 0xDC00U;
        if (character - 0xD800 < 0x400 && low < 0x400) {
            character = 0x10000 + ((character - 0xD800) << 10) + low;
            index++;
        }
        print_character(p.out, character, '"');
    }
    buffer_add_u8(p.out, '"');
    if (index < length)
        buffer_printf(p.out, "... (%d characters)", length);
}

static void print_string(probe_printer p, const rt_string *string)
{
    print_text(p, string->chars, string->length);
}

/* Numbers. They may not be aligned, in a struct with an explicit layout. */

static bool is_float(rt_kind kind)
{
    return kind == RT_R4 || kind == RT_R8;
}

static double read_float(rt_kind kind, const void *value)
{
    float narrow;
    double wide;
    return kind == RT_R4 ? *(float *)memcpy(&narrow, value, sizeof narrow)
                         : *(double *)memcpy(&wide, value, sizeof wide);
}

static uint64_t read_bits(const void *value, uint32_t size_bytes)
{
    uint64_t bits = 0;
    return *(uint64_t *)memcpy(&bits, value, size_bytes);
}

static void print_integer(buffer *out, const rt_type *type, const void *value)
{
    rt_kind kind = type->kind;
    bool is_signed = kind == RT_I1 || kind == RT_I2 || kind == RT_I4 || kind == RT_I8 || kind == RT_I;
    uint32_t spare_bits = 64 - 8 * type->value.size_bytes;
    uint64_t bits = read_bits(value, type->value.size_bytes);
    if (is_signed || bits <= INT64_MAX)
        buffer_add_decimal(out, is_signed ? (int64_t)(bits << spare_bits) >> spare_bits : (int64_t)bits);
    else
        buffer_printf(out, "%" PRIu64, bits);
}

static void print_number(buffer *out, const rt_type *type, const void *value)
{
    if (is_float(type->kind)) {
        double number = read_float(type->kind, value);
        if (isfinite(number))
            buffer_add_float(out, number, type->kind == RT_R4);
        else
            buffer_add_text(out, isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
    } else if (type->kind == RT_BOOL && *(const uint8_t *)value <= 1) {
        buffer_add_text(out, *(const uint8_t *)value ? "true" : "false");
    } else if (type->kind == RT_CHAR) {
        buffer_add_u8(out, '\'');
        print_character(out, (uint32_t)read_bits(value, sizeof(uint16_t)), '\'');
        buffer_add_u8(out, '\'');
    } else {
        print_integer(out, type, value);
    }
}

static void print_enum(buffer *out, const rt_type *type, const void *value)
{
    const image *img = type->assembly->image;
    print_name(out, type->name);
    (void)rt_load_layout((rt_type *)type);
    for (const rt_field *field = type->fields; field < type->fields + type->field_count; field++) {
        byte_span constant =
            image_blob(img, COLUMN_CONSTANT_VALUE, image_find(img, COLUMN_CONSTANT_PARENT, field->token));
        if (field->is_literal && span_equals(constant, (byte_span){value, type->value.size_bytes})) {
            buffer_add_u8(out, '.');
            print_name(out, field->name);
            return;
        }
    }
    buffer_add_u8(out, '(');
    print_number(out, type, value);
    buffer_add_u8(out, ')');
}

/* Structs, arrays and objects. */

/* Starts the next field or element. Returns false once item_limit is reached. */
static bool start_item(probe_printer p, uint32_t *count)
{
    if (*count > 0 && *count <= p.item_limit)
        buffer_add_text(p.out, *count < p.item_limit ? ", " : ", ...");
    return (*count)++ < p.item_limit;
}

static void add_fields(probe_printer p, const rt_type *type, const uint8_t *base, uint32_t *count)
{
    if (type->parent && !type->is_value_type)
        add_fields(p, type->parent, base, count);
    for (const rt_field *field = type->fields; field < type->fields + type->field_count; field++) {
        if (field->is_static || !start_item(p, count))
            continue;
        print_name(p.out, field->name);
        buffer_add_text(p.out, " = ");
        probe_printer inner = p;
        inner.trusts_pointers &= field->type->kind != RT_BYREF; /* a `ref` field may mark the end of something */
        probe_print_value(inner, field->type, base + field->offset);
    }
}

static void print_fields(probe_printer p, const rt_type *type, const void *base)
{
    buffer_add_u8(p.out, '{');
    if (p.depth-- > 0)
        add_fields(p, type, base, &(uint32_t){0});
    else
        buffer_add_text(p.out, "...");
    buffer_add_u8(p.out, '}');
}

static void print_elements(probe_printer p, const rt_type *element, const uint8_t *first, int32_t length)
{
    if (length <= 0 || p.depth-- == 0)
        return;
    buffer_add_text(p.out, " {");
    for (uint32_t count = 0; count < (uint32_t)length && start_item(p, &count);)
        probe_print_value(p, element, first + (size_t)(count - 1) * abi_value_bytes(element));
    buffer_add_u8(p.out, '}');
}

static void print_array(probe_printer p, const rt_type *type, const rt_array *array)
{
    print_type(p.out, type->element);
    for (uint32_t i = 0; i < type->rank; i++) {
        buffer_add_u8(p.out, i ? ',' : '[');
        buffer_add_decimal(p.out, vm_array_dimension(array, i).length);
    }
    buffer_add_u8(p.out, ']');
    print_elements(p, type->element, vm_array_element(array, 0), array->length);
}

/* Whether a struct is a Span<T> or ReadOnlySpan<T> that is made of a `ref` field and a length. */
static bool is_span(const rt_type *type)
{
    return type->assembly == rt_core_assembly(vm_world) &&
           (strcmp(type->name, "Span`1") == 0 || strcmp(type->name, "ReadOnlySpan`1") == 0) && type->field_count == 2 &&
           !type->fields[0].is_static && type->fields[0].type->kind == RT_BYREF;
}

/* Unsafe code may give a span more length than it has memory. */
static bool can_read_span(probe_printer p, rt_type *element, const uint8_t *first, int32_t length)
{
    uint64_t number;
    uint32_t limit = element->kind == RT_CHAR ? p.char_limit + 1 : p.item_limit;
    size_t last = ((uint32_t)length < limit ? (uint32_t)length : limit) - 1;
    return length == 0 ||
           (probe_follow_pointer(element, first, p.trusts_pointers, &number) &&
            probe_follow_pointer(element, first + last * abi_value_bytes(element), p.trusts_pointers, &number));
}

static void print_span(probe_printer p, const rt_type *type, const uint8_t *value)
{
    rt_type *element = type->arguments[0];
    const void *first = *(const void *const *)(value + type->fields[0].offset);
    int32_t length = *(const int32_t *)(value + type->fields[1].offset);
    buffer_add_text(p.out, "span ");
    bool is_readable = can_read_span(p, element, first, length);
    if (is_readable && element->kind == RT_CHAR) {
        print_text(p, first, length);
        return;
    }
    print_type(p.out, element);
    buffer_printf(p.out, "[%d]", length);
    if (is_readable)
        print_elements(p, element, first, length);
}

static void print_instance(probe_printer p, rt_type *type, const gc_object *object)
{
    print_type(p.out, type);
    bool is_exception = rt_inherits(type, rt_core_type(vm_world, RT_CORE_EXCEPTION));
    const rt_string *text = is_exception ? stored_message(object) : NULL;
    if (text) {
        buffer_add_u8(p.out, ' ');
        print_string(p, text);
    }
    if (p.opens_objects && p.depth > 0) {
        buffer_add_u8(p.out, ' ');
        print_fields(p, type, object);
    }
}

void probe_print_object(probe_printer p, const gc_object *object)
{
    rt_type *type = object ? rt_type_of(object) : NULL;
    if (!type) {
        buffer_add_text(p.out, "null");
    } else if (type == rt_core_type(vm_world, RT_CORE_STRING)) {
        print_string(p, (const rt_string *)object);
    } else if (type->rank) {
        print_array(p, type, (const rt_array *)object);
    } else if (type->is_value_type) {
        buffer_add_text(p.out, "box(");
        probe_print_value(p, type, object + 1);
        buffer_add_u8(p.out, ')');
    } else if (vm_type_in_object(object)) {
        buffer_add_text(p.out, "typeof(");
        print_type(p.out, vm_type_in_object(object));
        buffer_add_u8(p.out, ')');
    } else {
        print_instance(p, type, object);
    }
}

static void print_pointer(probe_printer p, const rt_type *type, uintptr_t address)
{
    uint64_t number;
    const void *target = type->kind == RT_BYREF
                             ? probe_follow_pointer(type->element, (const void *)address, p.trusts_pointers, &number)
                             : NULL;
    if (target) {
        buffer_add_u8(p.out, '&');
        probe_print_value(p, type->element, target);
    } else {
        buffer_printf(p.out, "0x%" PRIxPTR, address);
    }
}

void probe_print_value(probe_printer p, const rt_type *type, const void *value)
{
    if (type->kind == RT_VOID)
        buffer_add_text(p.out, "void");
    else if (type->is_enum)
        print_enum(p.out, type, value);
    else if (type->kind <= RT_U)
        print_number(p.out, type, value);
    else if (type->kind == RT_STRUCT && is_span(type))
        print_span(p, type, value);
    else if (type->kind == RT_STRUCT)
        print_fields(p, type, value);
    else if (rt_is_reference(type))
        probe_print_object(p, (const gc_object *)(uintptr_t)read_bits(value, sizeof(void *)));
    else
        print_pointer(p, type, (uintptr_t)read_bits(value, sizeof(void *)));
}

static bool reads_as_json(const rt_type *type, const void *value)
{
    if (!rt_is_reference(type))
        return type->kind <= RT_U && type->kind != RT_CHAR && !type->is_enum &&
               (!is_float(type->kind) || isfinite(read_float(type->kind, value)));
    const gc_object *object = *(const gc_object *const *)value;
    return !object;
}

void probe_print_json(probe_printer p, const rt_type *type, const void *value)
{
    buffer *out = p.out;
    size_t start = out->size;
    probe_print_value(p, type, value);
    bool is_whole_string = rt_is_reference(type) && out->bytes[start] == '"' && out->bytes[out->size - 1] == '"' &&
                           rt_type_of(*(const gc_object *const *)value) == rt_core_type(vm_world, RT_CORE_STRING);
    if (is_whole_string || reads_as_json(type, value))
        return;
    buffer text = {0};
    buffer_add(&text, out->bytes + start, out->size - start);
    out->size = start;
    json_add_string(out, buffer_text(&text));
    buffer_free(&text);
}
