#include "binding/type_names.h"

#include "binding/access.h"
#include "binding/binding.h"
#include "types/library.h"

#include <strings.h>

static const char special_characters[] = ",+&*[]\\";

/* Writing. */

static void add_escaped(buffer *out, const char *name)
{
    for (; *name; name++) {
        if (strchr(special_characters, *name))
            buffer_add_u8(out, '\\');
        buffer_add_u8(out, *name);
    }
}

/* Some libraries show a function pointer as an IntPtr. */
static const rt_type *shown_type(const rt_type *type)
{
    return type->signature && !current_binding->spells_function_pointers ? rt_primitive(vm_world, RT_I) : type;
}

static void add_simple_name(buffer *out, const rt_type *type)
{
    if (type->element) {
        add_simple_name(out, type->element);
        rt_print_type_suffix(out, type);
    } else if (!shown_type(type)->signature) {
        add_escaped(out, shown_type(type)->name);
    }
}

static void add_nested_name(buffer *out, const rt_type *type)
{
    const rt_type *enclosing = rt_enclosing_type(type);
    if (enclosing) {
        add_nested_name(out, enclosing);
        buffer_add_u8(out, '+');
    } else if (*type->name_space) {
        add_escaped(out, type->name_space);
        buffer_add_u8(out, '.');
    }
    add_escaped(out, type->name);
}

static void add_type_name(buffer *out, const rt_type *type, type_name_style style);

static void add_arguments(buffer *out, const rt_type *type, bool are_qualified)
{
    for (uint32_t i = 0; i < type->argument_count; i++) {
        buffer_add_u8(out, i ? ',' : '[');
        buffer_add_text(out, are_qualified ? "[" : "");
        add_type_name(out, type->arguments[i], are_qualified ? TYPE_NAME_QUALIFIED : TYPE_NAME_PLAIN);
        buffer_add_text(out, are_qualified ? "]" : "");
    }
    buffer_add_u8(out, ']');
}

static void add_signature(buffer *out, const rt_signature *signature)
{
    add_type_name(out, signature->result, TYPE_NAME_PLAIN);
    buffer_add_u8(out, '(');
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        buffer_add_text(out, i ? ", " : "");
        add_type_name(out, signature->parameters[i], TYPE_NAME_PLAIN);
    }
    if (signature->is_vararg)
        buffer_add_text(out, signature->parameter_count ? ", ..." : "...");
    buffer_add_u8(out, ')');
}

static void add_type_name(buffer *out, const rt_type *type, type_name_style style)
{
    type = shown_type(type);
    if (type->element) {
        add_type_name(out, type->element, style == TYPE_NAME_PLAIN ? TYPE_NAME_PLAIN : TYPE_NAME_FULL);
        rt_print_type_suffix(out, type);
    } else if (type->parameter) {
        buffer_add_text(out, type->name);
    } else if (type->signature) {
        add_signature(out, type->signature);
    } else {
        add_nested_name(out, type);
        if (type->definition || (type->argument_count && style == TYPE_NAME_PLAIN))
            add_arguments(out, type, style != TYPE_NAME_PLAIN);
    }
    if (style == TYPE_NAME_QUALIFIED) {
        buffer_add_text(out, ", ");
        vm_print_string(out, current_binding->display_name_of(type->assembly));
    }
}

rt_string *format_type_name(rt_type *type, type_name_style style)
{
    buffer name = {0};
    add_type_name(&name, type, style);
    return finish_string(&name);
}

static const rt_type *innermost_element(const rt_type *type)
{
    while (type->element)
        type = type->element;
    return shown_type(type);
}

rt_string *simple_type_name(rt_type *type)
{
    memo_key key = {type, MEMO_SIMPLE_NAME};
    gc_object *known = memo_find_object(key);
    if (known)
        return (rt_string *)known;
    buffer name = {0};
    add_simple_name(&name, type);
    return (rt_string *)memo_add_object(key, &finish_string(&name)->header);
}

bool has_full_name(const rt_type *type)
{
    const rt_type *element = innermost_element(type);
    return !element->parameter && !(element->definition && type->is_open);
}

rt_string *namespace_of(const rt_type *type)
{
    type = innermost_element(type);
    if (type->parameter)
        type = type->parameter->owner.type;
    while (rt_enclosing_type(type))
        type = rt_enclosing_type(type);
    return *type->name_space ? vm_string_from_text(type->name_space) : NULL;
}

/* Reading. The parser works on a copy of the name, which it cuts up in place.
 *
 *     qualified = type [',' assembly]
 *     type      = identifier {'+' identifier} ['[' argument {',' argument} ']'] {'*' | '&' | '[' rank ']'}
 *     argument  = '[' qualified ']' | type */

enum { NESTING_LIMIT = 64, ARGUMENT_LIMIT = 64 };

typedef struct name_parser {
    char *at;
    type_search search;
    uint32_t depth;
} name_parser;

static bool accept(name_parser *p, char wanted)
{
    p->at += strspn(p->at, " ");
    bool is_there = *p->at == wanted;
    p->at += is_there;
    return is_there;
}

/* The first `stop` outside brackets, or else the end. */
static char *find_outside_brackets(char *at, char stop)
{
    for (int depth = 0; *at && (depth || *at != stop); at++) {
        if (*at == '\\' && at[1])
            at++;
        else
            depth += (*at == '[') - (*at == ']');
    }
    return at;
}

/* Without its escapes, in the managed heap. */
static char *read_identifier(name_parser *p)
{
    p->at += strspn(p->at, " ");
    char *identifier = new_scratch(strlen(p->at) + 1), *end = identifier;
    while (*p->at && (*p->at == '\\' || !strchr(special_characters, *p->at))) {
        p->at += *p->at == '\\' && p->at[1];
        *end++ = *p->at++;
    }
    *end = '\0';
    return identifier;
}

bool is_same_in_any_case(const char *a, const char *b)
{
    enum { ASCII_END = 0x80 };
    bool is_ascii = true;
    for (const char *at = a; *at; at++)
        is_ascii &= (uint8_t)*at < ASCII_END;
    if (is_ascii)
        return strcasecmp(a, b) == 0;
    const int32_t ordinal_ignoring_case = 5;
    return CORE_FUNCTION("System.String", "Equals(String,String,StringComparison)", bool, rt_string *, rt_string *,
                         int32_t)(vm_string_from_text(a), vm_string_from_text(b), ordinal_ignoring_case);
}

/* The column after `names` has the namespaces. */
static bool find_spelling_in(rt_assembly *assembly, table_id table, column_id names, const char **name_space,
                             const char **name)
{
    const image *img = assembly->image;
    for (uint32_t row = 1; row <= image_row_count(img, table); row++) {
        const char *its_name = image_string(img, names, row), *its_space = image_string(img, names + 1, row);
        if (is_same_in_any_case(*name, its_name) && is_same_in_any_case(*name_space, its_space) &&
            rt_lists_type(assembly, its_space, its_name)) {
            *name_space = its_space;
            *name = its_name;
            return true;
        }
    }
    return false;
}

bool find_listed_spelling(rt_assembly *assembly, const char **name_space, const char **name)
{
    return find_spelling_in(assembly, TABLE_TYPE_DEF, COLUMN_TYPE_DEF_NAME, name_space, name) ||
           find_spelling_in(assembly, TABLE_EXPORTED_TYPE, COLUMN_EXPORTED_TYPE_NAME, name_space, name);
}

static rt_type *find_top_level(rt_assembly *assembly, const char *name_space, const char *name, bool ignores_case)
{
    rt_type *type = rt_find_type(assembly, name_space, name);
    if (type || !ignores_case)
        return type;
    return find_listed_spelling(assembly, &name_space, &name) ? rt_find_type(assembly, name_space, name) : NULL;
}

static rt_type *find_nested(rt_type *enclosing, const char *name, bool ignores_case)
{
    const rt_type_list *nested = ignores_case ? rt_nested_types(enclosing) : NULL;
    for (uint32_t i = 0; nested && i < nested->count; i++)
        if (is_same_in_any_case(name, nested->items[i]->name))
            return nested->items[i];
    return rt_find_nested_type(enclosing, name);
}

/* Reads nothing unless the builder has such a type. */
static rt_type *read_emitted(name_parser *p, rt_assembly *assembly)
{
    size_t length = strcspn(p->at, ",[]*&");
    rt_type *type =
        current_binding->find_emitted_type(assembly, vm_string_from_utf8(p->at, length), p->search.ignores_case);
    p->at += type ? length : 0;
    return type;
}

static rt_type *read_definition(name_parser *p, rt_assembly *named_assembly)
{
    rt_assembly *first = named_assembly ? named_assembly : p->search.assembly;
    rt_type *type = first && first->is_emitted ? read_emitted(p, first) : NULL;
    if (type)
        return type;
    char *name = read_identifier(p), *dot = strrchr(name, '.');
    const char *name_space = "";
    if (dot) {
        *dot = '\0';
        name_space = name;
        name = dot + 1;
    }
    bool ignores_case = p->search.ignores_case;
    type = first ? find_top_level(first->manifest, name_space, name, ignores_case) : NULL;
    if (!type && !named_assembly)
        type = find_top_level(rt_core_assembly(vm_world), name_space, name, ignores_case);
    while (type && accept(p, '+'))
        type = find_nested(type, read_identifier(p), ignores_case);
    return type;
}

static rt_type *read_type(name_parser *p, rt_assembly *named_assembly);

static rt_type *read_qualified(name_parser p)
{
    char *comma = find_outside_brackets(p.at, ',');
    rt_assembly *assembly = p.search.is_confined && !p.depth ? p.search.assembly : NULL;
    if (*comma) {
        *comma = '\0';
        assembly =
            assembly ? NULL : current_binding->load_assembly_named(vm_string_from_text(comma + 1), p.search.assembly);
        if (!assembly)
            return NULL;
    }
    rt_type *type = read_type(&p, assembly);
    return type && !p.at[strspn(p.at, " ")] ? type : NULL;
}

static rt_type *read_argument(name_parser *p)
{
    if (!accept(p, '['))
        return read_type(p, NULL);
    name_parser inner = *p;
    p->at = find_outside_brackets(p->at, ']');
    if (!*p->at)
        return NULL;
    *p->at++ = '\0';
    return read_qualified(inner);
}

static rt_type *read_instance(name_parser *p, rt_type *definition)
{
    rt_type *arguments[ARGUMENT_LIMIT];
    uint32_t count = 0;
    do {
        if (count == ARGUMENT_LIMIT || !(arguments[count++] = read_argument(p)))
            return NULL;
    } while (accept(p, ','));
    if (!accept(p, ']') || count != definition->argument_count)
        return NULL;
    rt_type *instance = rt_instantiate_type(definition, arguments);
    return instance && rt_check_type_constraints(instance) ? instance : NULL;
}

static rt_type *read_array(name_parser *p, rt_type *element)
{
    uint32_t rank = 1;
    bool has_bounds = accept(p, '*');
    for (; accept(p, ','); rank++)
        accept(p, '*');
    if (!accept(p, ']'))
        return NULL;
    return rank == 1 && !has_bounds ? rt_szarray_of(element) : rt_array_of(element, rank);
}

static rt_type *read_type(name_parser *p, rt_assembly *named_assembly)
{
    if (++p->depth > NESTING_LIMIT)
        return NULL;
    rt_type *type = read_definition(p, named_assembly);
    if (type && p->at[0] == '[' && !strchr(",*]", p->at[1]) && accept(p, '['))
        type = read_instance(p, type);
    while (type && type->kind != RT_BYREF) {
        if (accept(p, '*'))
            type = rt_pointer_to(type);
        else if (accept(p, '&'))
            type = rt_byref_to(type);
        else if (accept(p, '['))
            type = read_array(p, type);
        else
            break;
    }
    p->depth--;
    return type;
}

static rt_type *parse_type_name(const char *name, type_search search)
{
    rt_fail(RT_BAD_TYPE, "the name is ill-formed");
    return read_qualified((name_parser){(char *)new_byte_array(name, strlen(name) + 1)->data, search, 0});
}

rt_type *find_type_by_name(const char *name, type_search search)
{
    rt_type *type = parse_type_name(name, search);
    if (type)
        return type;
    rt_assembly *offered = current_binding->request_type(vm_string_from_text(name));
    if (offered)
        type = parse_type_name(name, (type_search){offered, true, search.ignores_case, false});
    if (type || !search.throws)
        return type;
    if (rt_last_error().kind == RT_MISSING_ASSEMBLY)
        vm_throw_load_error();
    vm_throw_new("System.TypeLoadException", "Could not load type '%s': %s", name, rt_last_error().message);
}
