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

static const char *parameters_of(const ilk_method *method)
{
    const char *signature = ilk_method_signature(method), *list = signature + strlen(signature) - 1;
    for (int depth = 1; depth > 0 && list > signature;) {
        list--;
        depth += (*list == ')') - (*list == '(');
    }
    return list;
}

/* `parameters` is a list in parentheses, or "" to accept any. */
static const ilk_method *choose_overload(const ilk_method *first, const char *parameters)
{
    rt_type *owner = first->method->owner;
    const ilk_method *chosen = NULL;
    uint32_t fitting_count = 0;
    buffer choices = {0};
    for (uint32_t i = 0; i < rt_method_count(owner); i++) {
        rt_method *method = rt_method_at(owner, i);
        const ilk_method *overload =
            method && strcmp(method->name, first->method->name) == 0 ? probe_describe(method) : NULL;
        if (!overload)
            continue;
        buffer_printf(&choices, "%s%s", choices.size ? ", " : "", parameters_of(overload));
        if (!*parameters || are_equal_but_for_spaces(parameters, parameters_of(overload))) {
            chosen = overload;
            fitting_count++;
        }
    }
    if (fitting_count == 0)
        session_fail("%s does not take %s, but %s", first->name, parameters, buffer_text(&choices));
    else if (fitting_count > 1)
        session_fail("%s has overloads; add one of these to its name: %s", first->name, buffer_text(&choices));
    buffer_free(&choices);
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
    return first ? choose_overload(first, name + length) : NULL;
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
