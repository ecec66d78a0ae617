/* String. */
#include "binding/strings.h"
#include "mono/natives.h"

const native string_natives[] = {
    CLASS("System.String"),
    COMPUTED(".ctor", implement_string_constructor),
    INTRINSIC("get_Length", JIT_SEQUENCE_LENGTH),
    INTRINSIC("get_Chars", JIT_STRING_CHAR),
    NATIVE("FastAllocateString", allocate_string),
    NATIVE("InternalIntern", vm_intern),
    NATIVE("InternalIsInterned", vm_find_interned),
    END_OF_NATIVES,
};
