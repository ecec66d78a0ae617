/* String. */
#include "mono/text/strings.h"

#include "mono/natives.h"

/* Each constructor has a static counterpart, Ctor, with the same parameters. */
static void string_constructor(rt_method *method, jit_implementation *implementation)
{
    const rt_signature *signature = rt_method_signature(method);
    if (signature)
        implementation->factory =
            rt_find_overload(method->owner, "Ctor", signature->parameters, signature->parameter_count);
}

const native string_natives[] = {
    CLASS("System.String"),
    COMPUTED(".ctor", string_constructor),
    INTRINSIC("get_Length", JIT_SEQUENCE_LENGTH),
    INTRINSIC("get_Chars", JIT_STRING_CHAR),
    NATIVE("FastAllocateString", allocate_string),
    NATIVE("InternalIntern", vm_intern),
    NATIVE("InternalIsInterned", vm_find_interned),
    END_OF_NATIVES,
};
