/* This folder's tables of natives: X(name) stands for dotnet_name_natives. */
#ifndef ILK_DOTNET_EMIT_FAMILIES_H
#define ILK_DOTNET_EMIT_FAMILIES_H

#define EMIT_FAMILIES(X)  \
    X(assembly_builder)   \
    X(dynamic_method)     \
    X(emitted_attribute)  \
    X(emitted_definition) \
    X(emitted_reference)

#endif
