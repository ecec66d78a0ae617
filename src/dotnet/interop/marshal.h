/* .NET's rules for marshalling. */
#ifndef ILK_DOTNET_INTEROP_MARSHAL_H
#define ILK_DOTNET_INTEROP_MARSHAL_H

#include "vm/marshal/library.h"

extern const marshal_policy dotnet_marshal_policy;

#endif
