/* Plug-ins: shared libraries that attach hooks. */
#include "base/diagnostics.h"
#include "launch/session.h"

#include <dlfcn.h>

ilk_status ilk_load_plugin(const char *path, const char *argument)
{
    if (!session_is_open())
        return ILK_BAD_INPUT;
    ilk_reporter reporter = session_options->reporter;

    /* dlopen would look for a bare name everywhere but in the current folder. */
    buffer located = {0};
    buffer_printf(&located, "%s%s", strchr(path, '/') ? "" : "./", path);
    void *library = dlopen(buffer_text(&located), RTLD_NOW);
    buffer_free(&located);
    if (!library)
        return report_file_error(reporter, path, "cannot load the plug-in: %s", dlerror());
    __typeof__(ilk_plugin_start) *start = (__typeof__(ilk_plugin_start) *)dlsym(library, "ilk_plugin_start");
    if (!start)
        return report_file_error(reporter, path, "the plug-in does not define ilk_plugin_start");
    if (start(argument ? argument : "") != ILK_OK)
        return report_file_error(reporter, path, "the plug-in refused to start");
    return ILK_OK;
}
