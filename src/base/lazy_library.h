/* A shared library that is loaded when a run first needs it, so that other runs do not pay for it at start-up.
 *
 *     #define ZLIB_FUNCTIONS(X) X(crc32) X(adler32)
 *     static struct { ZLIB_FUNCTIONS(LAZY_POINTER) } zlib;
 *     static lazy_library zlib_library = LAZY_LIBRARY("libz.so.1", ZLIB_FUNCTIONS, &zlib);
 *
 * Once lazy_library_load(&zlib_library) has succeeded, zlib.crc32 can be called as the library's header declares it. */
#ifndef ILK_BASE_LAZY_LIBRARY_H
#define ILK_BASE_LAZY_LIBRARY_H

#include "base/memory.h"

#include <pthread.h>

typedef struct lazy_library {
    const char *file_name;
    const char *const *function_names; /* ends with NULL */
    void *pointers; /* a struct that starts with a function pointer for each name, in the same order */
    pthread_mutex_t mutex;
    bool was_tried, is_loaded;
} lazy_library;

#define LAZY_POINTER(name) __typeof__(name) *(name);
#define LAZY_NAME(name) #name,
#define LAZY_LIBRARY(file_name, FUNCTIONS, pointers)                                                                   \
    {                                                                                                                  \
        file_name, (const char *const[]){FUNCTIONS(LAZY_NAME) NULL}, pointers, PTHREAD_MUTEX_INITIALIZER, false, false \
    }

/* Returns false if the library, or any of the functions, is missing. Any thread may call it, any number of times. */
bool lazy_library_load(lazy_library *library);

#endif
