/* Mono's class library, as the loader sees it. None of this needs a running program. */
#ifndef ILK_MONO_LOADING_LIBRARY_H
#define ILK_MONO_LOADING_LIBRARY_H

#include "types/library.h"

/* For this library, rt_world_options.class_library_path is the folder that holds 4.5/ and gac/, or 4.5/ itself; NULL
 * means Debian's. */
extern const rt_library mono_library;

/* Whether mscorlib.dll lies in the folder itself. */
bool mono_holds_core_library(const char *folder);
/* Where mscorlib.dll and mcs.exe should be, for such a class_library_path. */
const char *mono_profile_folder(arena *a, const char *folder);

#endif
