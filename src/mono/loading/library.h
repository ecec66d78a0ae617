/* Mono's class library, as the loader sees it. None of this needs a running program. */
#ifndef ILK_MONO_LOADING_LIBRARY_H
#define ILK_MONO_LOADING_LIBRARY_H

#include "types/library.h"

/* For this library, rt_world_options.class_library_path is the folder that holds 4.5/ and gac/, or 4.5/ itself; NULL
 * means Debian's. */
extern const rt_library mono_library;

/* Whether mscorlib.dll or .NET's System.Private.CoreLib.dll lies in the folder itself. Code on the latter can be
 * inspected, but not run. */
bool mono_holds_core_library(const char *folder);

#endif
