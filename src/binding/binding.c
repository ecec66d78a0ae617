#include "binding/binding.h"

#include "base/attempt.h"
#include "vm/objects.h"

const library_binding *current_binding;

/* No IL stores String.Empty. */
static bool store_empty_string(rt_world *world)
{
    const rt_field *field = rt_find_field(rt_core_type(world, RT_CORE_STRING), "Empty");
    rt_string **slot = field ? vm_static_address(field) : NULL;
    if (slot)
        *slot = vm_intern_utf16(u"", 0);
    return slot != NULL;
}

bool binding_start(const library_binding *binding, rt_world *world, const binding_options *options)
{
    attempt_forget_all();
    current_binding = binding;
    return binding->start(world, options) && store_empty_string(world);
}
