#include "base/lazy_library.h"

#include <dlfcn.h>
#include <string.h>

static bool bind_functions(const lazy_library *library)
{
    void *handle = dlopen(library->file_name, RTLD_NOW);
    if (!handle)
        return false;
    for (size_t i = 0; library->function_names[i]; i++) {
        void *function = dlsym(handle, library->function_names[i]);
        if (!function)
            return false;
        memcpy((char *)library->pointers + i * sizeof function, &function, sizeof function);
    }
    return true;
}

bool lazy_library_load(lazy_library *library)
{
    pthread_mutex_lock(&library->mutex);
    if (!library->was_tried)
        library->is_loaded = bind_functions(library);
    library->was_tried = true;
    bool is_loaded = library->is_loaded;
    pthread_mutex_unlock(&library->mutex);
    return is_loaded;
}
