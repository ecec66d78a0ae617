/* This folder's tables of natives: X(name) stands for dotnet_name_natives. */
#ifndef ILK_DOTNET_THREADING_FAMILIES_H
#define ILK_DOTNET_THREADING_FAMILIES_H

#define THREADING_FAMILIES(X) X(environment) X(machine) X(monitor) X(thread) X(wait_handle)

#endif
