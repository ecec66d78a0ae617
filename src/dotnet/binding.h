/* Ties the runtime to .NET's class library, System.Private.CoreLib. */
#ifndef ILK_DOTNET_BINDING_H
#define ILK_DOTNET_BINDING_H

#include "binding/binding.h"

extern const library_binding dotnet_binding;

#endif
