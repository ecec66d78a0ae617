/* Starting the runtime, and what it needs to be told about the class library. There is one runtime a process.
 *
 * The vm itself names only what the standard library makes public, such as System.InvalidCastException. */
#ifndef ILK_VM_VM_H
#define ILK_VM_VM_H

#include "base/arena.h"
#include "types/members.h"
#include "types/world.h"
#include "vm/execute.h"
#include "vm/object_model.h"

typedef struct vm_import_name {
    const char *library, *entry;
} vm_import_name;

typedef struct vm_binding {
    /* These may be called with the world's lock held, and must not run managed code or throw. */

    /* Lets the binding implement a method. It is called once for each method that is compiled or called, so it must
     * decline quickly. `implementation` comes zeroed. If none of `function`, `body` and `factory` is set, the method
     * keeps its own IL or import; if it has neither, nor an intrinsic, it throws an exception that names it. The vm
     * itself provides the methods of array types, and a delegate's constructor and Invoke. */
    void (*implement)(rt_method *method, jit_implementation *implementation);
    /* Lets the binding supply a P/Invoke's function, whose arguments are marshalled as usual. NULL leaves it to
     * dlopen. */
    jit_c_function (*find_import)(const char *library, const char *entry);
    /* Whether a library belongs to the runtime that the class library was written for, and so must not be loaded. */
    bool (*is_foreign_library)(const char *library);
    /* Returns a handle from dlopen, or NULL. May change the import's names, and lists in `tried` the files that
     * failed. */
    void *(*open_library)(arena *scratch, const rt_assembly *importer, vm_import_name *name, buffer *tried);
    rt_szarray_method_finder *find_szarray_method;
    /* Whether a program's assembly may abort or suspend a thread, so that its code needs polls: see polls.h. */
    bool (*may_stop_threads)(const rt_assembly *assembly);

    /* These may run managed code. */

    /* `class_name` is the full name of a class in the core library. A NULL message asks for the class's default. */
    gc_object *(*new_exception)(const char *class_name, const char *message);
    /* The TypeInitializationException for an exception that left a type's .cctor. */
    gc_object *(*new_initializer_exception)(rt_type *type, gc_object *inner);
    /* The object that a handler in `catcher` receives for a thrown object. An assembly may ask for objects that are not
     * Exceptions to be wrapped in one. */
    gc_object *(*present_exception)(gc_object *thrown, const rt_assembly *catcher);
    void (*name_missing_file)(gc_object *file_not_found, const rt_assembly_name *missing);
    /* Gives the program a chance to supply the assembly for an AssemblyRef that was not found; NULL if it does not. */
    rt_assembly *(*request_assembly)(rt_assembly *requester, uint32_t reference);
    /* Optional. Finds the function of an import outside the core library at its first call, in place of find_import and
     * open_library. Throws if there is none, and is then asked again at the next call. */
    jit_c_function (*bind_import)(rt_method *import, vm_import_name name);
    /* Optional. Loads the type that an [UnsafeAccessorType] of this method names, or throws. */
    rt_type *(*find_accessed_type)(rt_method *accessor, const rt_string *name);
    void (*on_assembly_loaded)(rt_assembly *assembly);
    /* An exception has left a thread's first method or a finalizer. If this returns, the process goes on. */
    void (*on_unhandled_exception)(gc_object *exception);

    const struct marshal_library *marshalling;
    vm_object_model objects;
} vm_binding;

typedef struct vm_options {
    bool stresses_collector;
    vm_execution_options execution;
} vm_options;

/* Starts the collector and the JIT, and attaches the calling thread. Copies `binding`, and runs no managed code.
 * False, with rt_last_error set, for a bad option. */
bool vm_start(rt_world *world, const vm_binding *binding, const vm_options *options);

/* Set by vm_start. */
extern rt_world *vm_world;

/* A type of the core library by its full name, with its layout loaded. Throws if there is none. */
rt_type *vm_core_type_named(const char *full_name);

/* Runs the .cctor of the assembly's <Module>, once. */
void vm_initialize_module(rt_assembly *assembly);

/* Throws a new exception of a class in the core library, such as "System.ArgumentException". */
_Noreturn void vm_throw_new(const char *class_name, const char *format, ...) PRINTF_LIKE(2, 3);
/* Throws as vm_throw_new does, with the class's default message. */
_Noreturn void vm_throw_default(const char *class_name);
/* Throws the exception that stands for rt_last_error. */
_Noreturn void vm_throw_load_error(void);
_Noreturn void vm_throw_out_of_memory(void);

/* Throws rt_last_error, unless that is a missing assembly which the program then supplies. */
void vm_recover_from_load_error(void);

/* The result of a call to src/types, which is tried again for as long as the program supplies missing assemblies. */
#define VM_LOADED(call)                         \
    __extension__({                             \
        __typeof__((void)0, call) loaded_value; \
        while (!(loaded_value = (call)))        \
            vm_recover_from_load_error();       \
        loaded_value;                           \
    })

/* Announces the assemblies loaded since the last call, and runs the module initializers that are due. */
void vm_initialize_new_modules(void);
/* Likewise, once, for an assembly that has just been loaded and may have a unit, in which case it is in no list. */
void vm_initialize_new_assembly(rt_assembly *assembly);

#endif
