/* This folder's tables of natives: X(name) stands for dotnet_name_natives. */
#ifndef ILK_DOTNET_CORE_FAMILIES_H
#define ILK_DOTNET_CORE_FAMILIES_H

#define CORE_FAMILIES(X) X(array) X(delegate) X(float) X(method_table) X(object) X(override) X(unsafe)

#endif
