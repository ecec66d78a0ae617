/* This folder's tables of natives: X(name) stands for dotnet_name_natives. */
#ifndef ILK_DOTNET_LOADING_FAMILIES_H
#define ILK_DOTNET_LOADING_FAMILIES_H

#define LOADING_FAMILIES(X) \
    X(assembly) X(assembly_name) X(assembly_type) X(binder) X(load_context) X(load_failure) X(type_map)

#endif
