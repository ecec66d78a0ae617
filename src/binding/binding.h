/* A binding ties the runtime to one class library: src/mono is one. This folder has what any binding needs, and
 * knows none of them. What it, and the folders above it, need of the library they ask through `library_binding`. */
#ifndef ILK_BINDING_BINDING_H
#define ILK_BINDING_BINDING_H

#include "types/world.h"

typedef struct library_binding {
    /* Whether an assembly is one of those whose methods the binding may implement, and whose fields it may name. */
    bool (*owns_assembly)(const rt_assembly *assembly);
} library_binding;

/* The one that the runtime was started with. */
extern const library_binding *current_binding;

#endif
