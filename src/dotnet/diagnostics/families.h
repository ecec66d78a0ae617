/* This folder's tables of natives: X(name) stands for dotnet_name_natives. */
#ifndef ILK_DOTNET_DIAGNOSTICS_FAMILIES_H
#define ILK_DOTNET_DIAGNOSTICS_FAMILIES_H

#define DIAGNOSTICS_FAMILIES(X) X(app_context) X(exception) X(failure) X(lifetime) X(observer) X(stack_trace)

#endif
