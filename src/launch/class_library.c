#include "launch/class_library.h"

#include "base/file.h"
#include "dotnet/binding.h"
#include "dotnet/loading/library.h"
#include "launch/file_kinds.h"
#include "mono/binding.h"
#include "mono/loading/library.h"

#include <unistd.h>

class_library choose_class_library(arena *memory, library_request request)
{
    class_library chosen = {request.folder, &mono_library, &mono_binding};
    if (request.folder && access(arena_printf(memory, "%s/libSystem.Native.so", request.folder), F_OK) == 0)
        return (class_library){request.folder, &dotnet_library, &dotnet_binding};
    if (!request.folder && request.allows_own_folder && is_assembly(request.path)) {
        const char *own_folder = path_beside(memory, request.path, ".");
        chosen.folder = mono_holds_core_library(own_folder) ? own_folder : NULL;
    }
    return chosen;
}

rt_world *open_world(class_library library, rt_world_options settings)
{
    settings.library = library.loading;
    settings.class_library_path = library.folder;
    return rt_open_world(&settings);
}
