/* Finding the one method or type that the host means. */
#include "embed/guest.h"
#include "launch/session.h"
#include "probe/methods.h"
#include "vm/vm.h"

static bool are_equal_but_for_spaces(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " ");
        b += strspn(b, " ");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

static const char *parameters_of(buffer *text, rt_method *method)
{
    text->size = 0;
    probe_print_signature(text, method);
    const char *signature = buffer_text(text), *list = signature + text->size - 1;
    for (int depth = 1; depth > 0 && list > signature;) {
        list--;
        depth += (*list == ')') - (*list == '(');
    }
    return list;
}

/* `parameters` is a list in parentheses, or "" to accept any. */
static rt_method *choose_overload(const rt_method *first, const char *parameters)
{
    rt_type *owner = first->owner;
    rt_method *chosen = NULL;
    uint32_t fitting_count = 0;
    buffer choices = {0}, text = {0};
    for (uint32_t i = 0; i < rt_method_count(owner); i++) {
        rt_method *overload = rt_method_at(owner, i);
        if (!overload || strcmp(overload->name, first->name) != 0 || !rt_method_signature(overload))
            continue;
        const char *taken = parameters_of(&text, overload);
        buffer_printf(&choices, "%s%s", choices.size ? ", " : "", taken);
        if (!*parameters || are_equal_but_for_spaces(parameters, taken)) {
            chosen = overload;
            fitting_count++;
        }
    }
    text.size = 0;
    rt_print_method_definition(&text, first);
    if (fitting_count == 0)
        session_fail("%s does not take %s, but %s", buffer_text(&text), parameters, buffer_text(&choices));
    else if (fitting_count > 1)
        session_fail("%s has overloads; add one of these to its name: %s", buffer_text(&text), buffer_text(&choices));
    buffer_free(&choices);
    buffer_free(&text);
    return fitting_count == 1 ? chosen : NULL;
}

static void report_miss(const char *name)
{
    rt_error cause = rt_last_error();
    buffer failure = {0}, miss = {0};
    buffer_printf(&failure, "cannot load %s: %s", name, cause.message ? cause.message : "");
    session_fail("%s", buffer_text(rt_can_match(session_program, name, &miss) ? &failure : &miss));
    buffer_free(&failure);
    buffer_free(&miss);
}

const ilk_method *ilk_choose_method(const char *name)
{
    if (!session_is_open())
        return NULL;
    name = name ? name : "";
    size_t length = strcspn(name, "(");
    buffer bare = {0};
    buffer_add(&bare, name, length);
    const ilk_method *first = ilk_find_method(buffer_text(&bare), -1);
    if (!first)
        report_miss(buffer_text(&bare));
    buffer_free(&bare);
    rt_method *chosen = first ? choose_overload(first->method, name + length) : NULL;
    return chosen ? probe_describe(chosen) : NULL;
}

rt_method *embed_choose_in(rt_assembly *assembly, const char *name)
{
    name = name ? name : "";
    size_t length = strcspn(name, "(");
    buffer bare = {0};
    buffer_add(&bare, name, length);
    uint32_t row = rt_next_match(buffer_text(&bare), assembly, 0, NULL);
    rt_method *first = row ? rt_method_in_row(assembly, row) : NULL;
    bool is_loaded = first && rt_method_signature(first);
    if (!row)
        session_fail("the script %s has no method named '%s'", assembly->name, buffer_text(&bare));
    else if (!is_loaded)
        session_fail("cannot load %s: %s", buffer_text(&bare), rt_last_error().message);
    buffer_free(&bare);
    return is_loaded ? choose_overload(first, name + length) : NULL;
}

const ilk_type *ilk_find_type(const char *name)
{
    if (!session_is_open())
        return NULL;
    name = name ? name : "";
    rt_type *type = rt_find_type_named(session_program, name);
    rt_assembly *assembly;
    for (uint32_t i = 0; !type && (assembly = rt_assembly_at(vm_world, i)); i++)
        type = rt_find_type_named(assembly, name);
    if (!type)
        session_fail("no loaded assembly has a type named '%s'", name);
    return type;
}
