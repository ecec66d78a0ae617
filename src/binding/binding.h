/* A binding ties the runtime to one class library. This folder has what every binding needs, and depends on none of
 * them. It and the folders above it reach the library in use through `library_binding`; the folders below use
 * `vm_binding`. */
#ifndef ILK_BINDING_BINDING_H
#define ILK_BINDING_BINDING_H

#include "vm/vm.h"

/* The names of the library's private fields, for FIELD. */
typedef struct binding_fields {
    const char *message;        /* string, of Exception */
    const char *parameter_name; /* string, of ArgumentException */
    const char *wrapped_object; /* object, of RuntimeWrappedException */
    const char *address;        /* void *, of System.Reflection.Pointer */
} binding_fields;

typedef struct binding_options {
    vm_options vm;
    bool skips_fast_paths; /* run the library's own IL where the binding has only a faster equivalent */
} binding_options;

typedef struct library_binding {
    /* Registers the binding's natives and calls vm_start. Returns false, with rt_last_error set, if the world's core
     * library is not the one that it binds. */
    bool (*start)(rt_world *world, const binding_options *options);
    /* Runs the entry point and then the library's shutdown, and returns the exit status. */
    int (*run_program)(rt_method *entry_point);
    /* Whether an assembly is one of those whose methods the binding may implement, and whose fields it may name. */
    bool (*owns_assembly)(const rt_assembly *assembly);

    /* These serve binding/type_names.h. They may run managed code, and throw. */

    rt_string *(*display_name_of)(rt_assembly *assembly);
    /* Loads an assembly by its display name, or returns NULL with rt_last_error set. The requester may be NULL. */
    rt_assembly *(*load_assembly_named)(const rt_string *display_name, rt_assembly *requester);
    /* Asks the program's TypeResolve handlers for an assembly that has the type; NULL if none answers. */
    rt_assembly *(*request_type)(const rt_string *name);
    /* Finds a type by its full name among those that an AssemblyBuilder has created so far; or returns NULL. */
    rt_type *(*find_emitted_type)(rt_assembly *assembly, rt_string *name, bool ignores_case);
    /* Whether a function pointer's name is its signature, rather than IntPtr. */
    bool spells_function_pointers;

    binding_fields fields;
} library_binding;

/* Starts the runtime, once in a process. No managed code runs. False, with rt_last_error set, if it cannot. */
bool binding_start(const library_binding *binding, rt_world *world, const binding_options *options);

/* Set by binding_start. */
extern const library_binding *current_binding;

#endif
