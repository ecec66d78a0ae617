/* This folder's tables of natives: X(name) stands for dotnet_name_natives. */
#ifndef ILK_DOTNET_MEMORY_FAMILIES_H
#define ILK_DOTNET_MEMORY_FAMILIES_H

#define MEMORY_FAMILIES(X) X(collector) X(compilation) X(gc_handle) X(settings) X(statistics)

#endif
