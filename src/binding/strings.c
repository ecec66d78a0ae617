#include "binding/strings.h"

void implement_string_constructor(rt_method *method, jit_implementation *implementation)
{
    const rt_signature *signature = rt_method_signature(method);
    if (signature)
        implementation->factory =
            rt_find_overload(method->owner, "Ctor", signature->parameters, signature->parameter_count);
}
