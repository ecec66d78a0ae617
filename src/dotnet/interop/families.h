/* This folder's tables of natives: X(name) stands for dotnet_name_natives. */
#ifndef ILK_DOTNET_INTEROP_FAMILIES_H
#define ILK_DOTNET_INTEROP_FAMILIES_H

#define INTEROP_FAMILIES(X) X(hresult) X(marshal) X(native_library)

#endif
