/* Marshalling's way into StringBuilder, SafeHandle and the like, through members that every class library has. */
#ifndef ILK_BINDING_MARSHALLING_H
#define ILK_BINDING_MARSHALLING_H

#include "vm/marshal/library.h"

/* The result is static, since a process has one binding. */
const marshal_library *marshalling_with(const marshal_policy *policy);

#endif
