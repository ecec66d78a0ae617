#include "dotnet/loading/contexts.h"

#include "dotnet/host/application.h"
#include "format/image.h"
#include "types/members.h"
#include "types/probing.h"
#include "types/units.h"

#include <strings.h>

load_context *dotnet_context_record(load_context *context)
{
    static load_context default_context; /* only a running program fills it in, and a process has one */
    return context ? context : &default_context;
}

bool dotnet_is_core_name(const char *name)
{
    return strcasecmp(name, "System.Private.CoreLib") == 0;
}

bool dotnet_is_reference_assembly(const image *img)
{
    return rt_has_attribute(&(rt_assembly){.image = img}, token_make(TABLE_ASSEMBLY, 1),
                            "System.Runtime.CompilerServices", "ReferenceAssemblyAttribute");
}

bool dotnet_version_suffices(rt_version version, rt_version wanted)
{
    const uint16_t has[] = {version.major, version.minor, version.build, version.revision};
    const uint16_t needs[] = {wanted.major, wanted.minor, wanted.build, wanted.revision};
    for (size_t i = 0; i < COUNT_OF(has) && needs[i] != ANY_VERSION; i++)
        if (has[i] != needs[i])
            return has[i] != ANY_VERSION && has[i] > needs[i];
    return true;
}

static rt_assembly *candidate_at(rt_world *world, const rt_unit *unit, uint32_t index)
{
    if (!unit)
        return rt_assembly_at(world, index);
    return index < unit->assemblies.count ? unit->assemblies.items[index] : NULL;
}

rt_assembly *dotnet_find_namesake(rt_world *world, const load_context *context, const char *name, const char *culture)
{
    RT_LOCK_SCOPE(world);
    rt_assembly *loaded;
    for (uint32_t i = 0; (loaded = candidate_at(world, dotnet_unit_of(context), i)); i++)
        if (loaded->context == context && !loaded->is_emitted && strcasecmp(loaded->name, name) == 0 &&
            strcasecmp(loaded->culture, culture) == 0)
            return loaded;
    return NULL;
}

static rt_assembly *find_remembered(const load_context *record, wanted_name wanted)
{
    VEC_EACH (binding, &record->bindings)
        if (strcasecmp(binding->wanted.name, wanted.name) == 0 &&
            strcasecmp(binding->wanted.culture, wanted.culture) == 0 &&
            memcmp(&binding->wanted.version, &wanted.version, sizeof wanted.version) == 0)
            return binding->assembly;
    return NULL;
}

static const char *lasting_copy(rt_world *world, rt_unit *unit, const char *text)
{
    size_t size_bytes = strlen(text) + 1;
    return memcpy(rt_allocate_in(world, unit, size_bytes, 1), text, size_bytes);
}

void dotnet_remember_binding(rt_world *world, load_context *context, wanted_name wanted, rt_assembly *assembly)
{
    RT_LOCK_SCOPE(world);
    load_context *record = dotnet_context_record(context);
    wanted.name = lasting_copy(world, record->unit, wanted.name);
    wanted.culture = lasting_copy(world, record->unit, wanted.culture);
    rt_keep_unit(record->unit, assembly->unit);
    VEC_PUSH(record->unit ? &record->unit->memory : NULL, &record->bindings, (remembered_binding){wanted, assembly});
}

/* Probes the folders in one of the host's properties, or the culture's folder within each. */
static bool probe_listed(rt_probing *probing, const rt_world *world, const char *property, const char *culture)
{
    const char *list = dotnet_property_named(world, property);
    char *rest = list ? arena_printf(&probing->scratch, "%s", list) : NULL;
    while (rest) {
        const char *folder = strsep(&rest, ":");
        if (!*folder)
            continue;
        int length = (int)strlen(folder) - (folder[strlen(folder) - 1] == '/');
        if (rt_probe_folder(probing,
                            arena_printf(&probing->scratch, "%.*s%s%s", length, folder, *culture ? "/" : "", culture)))
            return true;
    }
    return false;
}

/* The program's own folder does not count, since the host has chosen which of its files are trusted. */
static void probe_search_paths(rt_probing *probing, const rt_world *world)
{
    rt_note_probed_folder(probing,
                          rt_folder_of(&probing->scratch, dotnet_property_named(world, "APP_CONTEXT_BASE_DIRECTORY")));
    rt_probe_beside_program(probing, world, NULL);
}

static const char *find_application_file(rt_probing *probing, const rt_world *world, const char *culture)
{
    if (strchr(probing->name, '/'))
        return NULL;
    if (*culture)
        probe_listed(probing, world, "PLATFORM_RESOURCE_ROOTS", culture);
    else
        probing->found_path = dotnet_platform_assembly(world, probing->name);
    if (!probing->found_path && !probe_listed(probing, world, "APP_PATHS", culture) && !*culture)
        probe_search_paths(probing, world);
    return probing->found_path;
}

typedef enum candidacy { UNSUITABLE, SUITABLE, ONLY_FOR_REFERENCE } candidacy;

/* A file that does not open passes, so that loading it says why. */
static candidacy judge_file(const char *path, wanted_name wanted)
{
    image img;
    if (image_open_file(&img, path))
        return SUITABLE;
    bool satisfies = strcasecmp(image_string(&img, COLUMN_ASSEMBLY_NAME, 1), wanted.name) == 0 &&
                     dotnet_version_suffices(rt_version_of_image(&img), wanted.version);
    candidacy verdict = !satisfies ? UNSUITABLE : dotnet_is_reference_assembly(&img) ? ONLY_FOR_REFERENCE : SUITABLE;
    image_close(&img);
    return verdict;
}

static rt_assembly *load_from_application(rt_world *world, wanted_name wanted, bool *is_damaged)
{
    rt_probing probing = {.name = wanted.name};
    const char *path = find_application_file(&probing, world, wanted.culture);
    candidacy verdict = path ? judge_file(path, wanted) : UNSUITABLE;
    rt_assembly *assembly = verdict == SUITABLE ? rt_load_assembly_file(world, path) : NULL;
    if (verdict == ONLY_FOR_REFERENCE)
        rt_fail(RT_BAD_IMAGE, "%s is a reference assembly, which cannot be loaded for execution", path);
    if (verdict != UNSUITABLE)
        *is_damaged = !assembly && rt_last_error().kind != RT_MISSING_ASSEMBLY;
    arena_free(&probing.scratch);
    return assembly;
}

rt_assembly *dotnet_find_quietly(rt_world *world, load_context *context, wanted_name wanted, bool *is_damaged)
{
    RT_LOCK_SCOPE(world);
    if (dotnet_is_core_name(wanted.name))
        return rt_core_assembly(world);
    rt_assembly *found = find_remembered(dotnet_context_record(context), wanted);
    if (found)
        return found;
    found = dotnet_find_namesake(world, context, wanted.name, wanted.culture);
    if (found && dotnet_version_suffices(found->version, wanted.version))
        return found;
    if (context)
        return context->overrides_load || *wanted.culture ? NULL : dotnet_find_quietly(world, NULL, wanted, is_damaged);
    return found ? NULL : load_from_application(world, wanted, is_damaged);
}
