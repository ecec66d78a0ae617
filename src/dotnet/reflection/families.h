/* This folder's tables of natives: X(name) stands for dotnet_name_natives. */
#ifndef ILK_DOTNET_REFLECTION_FAMILIES_H
#define ILK_DOTNET_REFLECTION_FAMILIES_H

#define REFLECTION_FAMILIES(X) \
    X(activation)              \
    X(constructed_type)        \
    X(custom_attribute)        \
    X(field_handle)            \
    X(guid)                    \
    X(invocation)              \
    X(metadata_import)         \
    X(method_body)             \
    X(method_handle)           \
    X(module_handle)           \
    X(signature)               \
    X(slot)                    \
    X(type_query)

#endif
