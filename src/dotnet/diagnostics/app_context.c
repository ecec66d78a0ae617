/* What CoreCLR sets up before Main, which is put off here until a program can tell: AppContext's dictionary of the
 * host's properties, and the runtime's own event sources. So it is also done for a guest, which has no Main. */
#include "dotnet/host/application.h"
#include "dotnet/qcalls.h"
#include "vm/monitor.h"

static atomic_bool has_dictionary;

/* AppContext takes C strings. They are all parts of one managed string, which a pinned handle keeps in place. */
static void fill_dictionary(UNUSED void *context)
{
    buffer texts = {0};
    int32_t count = 0;
    for (const dotnet_property *property = dotnet_properties(vm_world); property->name; property++, count++) {
        buffer_add(&texts, property->name, strlen(property->name) + 1);
        buffer_add(&texts, property->value, strlen(property->value) + 1);
    }
    rt_string *all = vm_string_from_utf8(buffer_text(&texts), texts.size);
    buffer_free(&texts);
    gc_handle pin = gc_handle_new(&all->header, GC_PINNED);
    const uint16_t **names = new_scratch(2 * (size_t)count * sizeof *names), **values = names + count;
    const uint16_t *next = all->chars;
    for (int32_t i = 0; i < count; i++) {
        names[i] = next;
        values[i] = names[i] + length_of_utf16(names[i]) + 1;
        next = values[i] + length_of_utf16(values[i]) + 1;
    }
    vm_invoke(CORE_METHOD("System.AppContext", "Setup"), NULL, (void *[]){&names, &values, &count}, NULL);
    gc_handle_free(pin);
    has_dictionary = true;
}

static void require_dictionary(void)
{
    if (has_dictionary)
        return;
    gc_object *guard = vm_type_object(CORE_TYPE("System.AppContext"));
    vm_monitor_enter(guard);
    gc_object *exception = has_dictionary ? NULL : vm_try(fill_dictionary, NULL);
    vm_monitor_exit(guard);
    if (exception)
        vm_rethrow(exception);
}

static gc_object *get_data(const rt_string *name, rt_method *method)
{
    if (has_dictionary || !name)
        return BY_IL(method, get_data, name);
    return (gc_object *)vm_string_from_text(dotnet_property_named(vm_world, vm_string_to_text(name)));
}

static void set_data(const rt_string *name, gc_object *value, rt_method *method)
{
    require_dictionary();
    BY_IL(method, set_data, name, value);
}

static void log_switches(gc_object *source, rt_method *method)
{
    require_dictionary();
    BY_IL(method, log_switches, source);
}

static void create_default_sources(void)
{
    static atomic_bool has_begun;
    if (!atomic_exchange(&has_begun, true))
        CORE_FUNCTION("System.Diagnostics.Tracing.EventSource", "InitializeDefaultEventSources", void, void)();
}

static void construct_listener(gc_object *listener, rt_method *method)
{
    create_default_sources();
    BY_IL(method, construct_listener, listener);
}

static gc_object *list_sources(rt_method *method)
{
    create_default_sources();
    return ORIGINAL(method, gc_object *, void)();
}

const native dotnet_app_context_natives[] = {
    CLASS("System.AppContext"),
    FAST_PATH("GetData", get_data),
    FAST_PATH("SetData", set_data),
    FAST_PATH("LogSwitchValues", log_switches),

    CLASS("System.Diagnostics.Tracing.EventListener"),
    FAST_PATH(".ctor", construct_listener),

    CLASS("System.Diagnostics.Tracing.EventSource"),
    FAST_PATH("GetSources", list_sources),
    END_OF_NATIVES,
};
