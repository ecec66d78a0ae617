#include "binding/binding.h"

#include "base/attempt.h"

const library_binding *current_binding;

bool binding_start(const library_binding *binding, rt_world *world, const binding_options *options)
{
    attempt_forget_all();
    current_binding = binding;
    return binding->start(world, options);
}
