/* Embedding: the runtime as a guest of a C program. See docs/embedding.md.
 *
 *     ilk_open(&(ilk_run_options){.path = "sums.dll", .reporter = ilk_stream_reporter(stderr)});
 *     int (*add)(int, int) = ILK_FUNCTION("Sums::Add", int, int, int);
 *     int five = add(2, 3);
 *     ilk_object *exception = ilk_catch();
 *
 * Any thread may call any of this, and all of ilk/hooks.h, which has the functions for methods, types, fields and
 * strings. Nothing here prints or exits: a mistake in loading or linking goes to the reporter, and a failure at run
 * time is an exception for ilk_catch. Until ilk_open has succeeded, each function fails without a word. */
#ifndef ILK_EMBED_H
#define ILK_EMBED_H

#include "ilk/hooks.h"

/* Starting and loading. */

/* Starts the runtime, which then lasts as long as the process, and loads options->path. That needs no entry point, and
 * may be NULL. Copies `options`, but not what they point to. After bad input it can be called again. */
ILK_API ilk_status ilk_open(const ilk_run_options *options);

/* Each loads one more assembly, and runs none of it. `name` stands for a file's in diagnostics. */
ILK_API ilk_status ilk_add_file(const char *path); /* an assembly or ILAsm */
ILK_API ilk_status ilk_add_text(const char *name, const char *ilasm);
ILK_API ilk_status ilk_add_image(const char *name, const void *bytes, size_t size_bytes);

/* Calls. Numbers and pointers travel as the C types of ilk_kind, and every object as an ilk_object *. */

/* Stands for a C function of any type. */
typedef void (*ilk_function)(void);

/* The one method that is named "Namespace.Type::Method", or "Namespace.Type::Method(int32, string)" among overloads.
 * NULL once it has reported why not. */
ILK_API const ilk_method *ilk_choose_method(const char *name);

/* A C function that calls the method, good for as long as the process. `this` is its first argument, and a virtual
 * method goes to its override; but a constructor's returns a new object. If the method throws, it returns zero.
 * NULL for a NULL method, or once it has reported why C cannot call it. */
ILK_API ilk_function ilk_function_of(const ilk_method *method);

/* Both of those and the cast: the types are those of the result and of the parameters, or `void`. */
#define ILK_FUNCTION(name, result, ...) ((result(*)(__VA_ARGS__))ilk_function_of(ilk_choose_method(name)))

/* Makes `function` the body of a method that is declared `internalcall`, or else `pinvokeimpl`, in which case its
 * arguments are marshalled and its library is not loaded. Call it before anything that uses the method. */
ILK_API ilk_status ilk_bind(const char *name, ilk_function function);

/* Scripts: assemblies that can be unloaded. A script sees the assemblies that were opened or added, but no other
 * script, and only these functions find it. So several versions of one can be loaded at once. */

typedef struct ilk_script ilk_script;

/* Each runs none of the script, and gives NULL once it has reported why it failed. The file is an assembly, ILAsm, or
 * C#, which needs no Main. C# is compiled by the program that options->launcher names, or else by the `ilk` on the
 * PATH. */
ILK_API ilk_script *ilk_load_script(const char *path);
ILK_API ilk_script *ilk_load_script_text(const char *name, const char *ilasm);
ILK_API ilk_script *ilk_load_script_image(const char *name, const void *bytes, size_t size_bytes);

/* Like ilk_function_of, ILK_FUNCTION and ilk_bind, for a method of the script. They fail for a NULL script. */
ILK_API ilk_function ilk_script_function(ilk_script *script, const char *name);
#define ILK_SCRIPT_FUNCTION(script, name, result, ...) ((result(*)(__VA_ARGS__))ilk_script_function(script, name))
ILK_API ilk_status ilk_script_bind(ilk_script *script, const char *name, ilk_function function);

/* Frees `script`, which may be NULL. From now on its functions return zero, with an InvalidOperationException pending.
 * Calls that are under way go on. Its code and data are freed once those have ended and its objects are unreachable. */
ILK_API void ilk_unload_script(ilk_script *script);

/* Exceptions. Each thread has at most one pending, which the next call between C and IL drops. */

/* Takes the pending exception; NULL if there is none. */
ILK_API ilk_object *ilk_catch(void);
/* These make one pending, and return. When a bound function returns with one pending, its caller has it thrown. */
ILK_API void ilk_throw(ilk_object *exception);
ILK_API void ilk_throw_new(const char *class_name, const char *message); /* a class of mscorlib */

/* The runtime cannot go on once the C heap or a thread's stack is used up. It then tells the reporter why, calls
 * `handler`, and aborts if that returns. This may happen inside a signal handler. */
ILK_API void ilk_on_fatal_error(void (*handler)(const char *why));

/* Objects. Those that allocate return NULL, with an exception pending, if they fail. */

/* Keeps an object alive where no local variable points at it. The object may move. A zeroed handle holds null. */
typedef struct ilk_handle {
    uint32_t number;
} ilk_handle;

ILK_API ilk_handle ilk_hold(ilk_object *object);
ILK_API ilk_object *ilk_held(ilk_handle handle);
ILK_API void ilk_release(ilk_handle *handle); /* and zeroes it */

/* By its full name, such as "System.Int32" or "Outer/Inner", in the loaded assemblies. NULL once it has reported. */
ILK_API const ilk_type *ilk_find_type(const char *name);
ILK_API bool ilk_is_instance(const ilk_object *object, const ilk_type *type);

/* What ToString gives, as UTF-8; NULL for null. Like an object, it lasts while a local variable points into it. */
ILK_API const char *ilk_text(ilk_object *object);

/* An array with a copy of `items`, or with zeros if that is NULL. */
ILK_API ilk_object *ilk_new_array(const ilk_type *element, size_t length, const void *items);
/* These give 0 and NULL for what is no array. The array stays in place while a local variable points into it. */
ILK_API size_t ilk_array_length(const ilk_object *array);
ILK_API void *ilk_array_items(ilk_object *array);

#endif
