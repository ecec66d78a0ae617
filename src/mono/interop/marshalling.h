/* What Mono's class library gives the runtime's marshalling, and how Mono itself marshals. */
#ifndef ILK_MONO_INTEROP_MARSHALLING_H
#define ILK_MONO_INTEROP_MARSHALLING_H

#include "vm/marshal/library.h"

extern const marshal_library mono_marshalling;

#endif
