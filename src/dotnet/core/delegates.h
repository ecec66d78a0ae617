/* CoreLib's delegates.
 *
 *                 _target        _methodPtr           _methodPtrAux
 *     closed      the target     the method's entry   0
 *     open        unused         a shuffle stub       the method's entry
 *     combined    itself         a stub that loops    Invoke, as an rt_method
 */
#ifndef ILK_DOTNET_CORE_DELEGATES_H
#define ILK_DOTNET_CORE_DELEGATES_H

#include "jit/runtime.h"
#include "vm/object_model.h"

bool dotnet_describe_delegates(rt_type *multicast, vm_delegate_model *model);
/* Makes BeginInvoke or EndInvoke throw, as on .NET. Returns false for any other method. */
bool dotnet_refuse_async_invoke(rt_method *method, jit_implementation *implementation);

#endif
