/* This folder's tables of natives: X(name) stands for dotnet_name_natives. */
#ifndef ILK_DOTNET_SIMD_FAMILIES_H
#define ILK_DOTNET_SIMD_FAMILIES_H

#define SIMD_FAMILIES(X) X(hardware)

#endif
