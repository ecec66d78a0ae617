/* The Marshal class. */
#include "dotnet/natives.h"
#include "vm/interop.h"

const native dotnet_marshal_natives[] = {
    CLASS("System.Runtime.InteropServices.Marshal"),
    NATIVE("GetLastPInvokeError", vm_last_native_error),
    NATIVE("SetLastPInvokeError", vm_set_last_native_error),
    END_OF_NATIVES,
};
