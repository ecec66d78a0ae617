/* .NET's class library, as the loader sees it. None of this needs a running program. */
#ifndef ILK_DOTNET_LOADING_LIBRARY_H
#define ILK_DOTNET_LOADING_LIBRARY_H

#include "types/library.h"

extern const rt_library dotnet_library;

#endif
