/* What the help and the manual page say of the class libraries that ilk can choose. */
#ifndef ILK_LAUNCH_LIBRARY_NAMES_H
#define ILK_LAUNCH_LIBRARY_NAMES_H

#define SEARCH_PATH_VARIABLE "MONO_PATH"
#define DEFAULT_LIBRARY_FOLDER "/usr/lib/mono"
#define DEFAULT_CORE_LIBRARY DEFAULT_LIBRARY_FOLDER "/4.5/mscorlib.dll"

/* What --class-library may name: for a command that runs or compiles a program, and for one that only reads it. */
#define RUNNABLE_LIBRARIES "the folder that holds 4.5/ and gac/; by default, " DEFAULT_LIBRARY_FOLDER
#define READABLE_LIBRARIES "Mono's folder with 4.5/ and gac/, or a folder of .NET's shared framework"

#endif
