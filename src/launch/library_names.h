/* What the help and the manual page say of the class libraries that ilk can choose. */
#ifndef ILK_LAUNCH_LIBRARY_NAMES_H
#define ILK_LAUNCH_LIBRARY_NAMES_H

#define SEARCH_PATH_VARIABLE "MONO_PATH"
#define DEFAULT_CORE_LIBRARY "/usr/lib/mono/4.5/mscorlib.dll"
#define DOTNET_ROOT_VARIABLE "DOTNET_ROOT"

#define LIBRARY_CHOICES "mono, dotnet, or a folder of either; by default, the one that the file is built for"

#endif
