/* runtimeconfig.json: a program's settings, and the shared frameworks that it asks for. A framework has such a file
 * too, for those that it needs in turn. */
#include "base/file.h"
#include "base/json.h"
#include "dotnet/host/host.h"

#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

/* How far a framework's version may be from the one that is asked for. */
typedef enum roll_forward {
    ROLL_DISABLE,
    ROLL_LATEST_PATCH,
    ROLL_MINOR,
    ROLL_LATEST_MINOR,
    ROLL_MAJOR,
    ROLL_LATEST_MAJOR,
} roll_forward;

static const char *const roll_forward_names[] = {"Disable",     "LatestPatch", "Minor",
                                                 "LatestMinor", "Major",       "LatestMajor"};

typedef struct framework_reference {
    const char *name;
    dotnet_version version;
    roll_forward policy;
    const char *file; /* that asks for it; NULL if none does */
} framework_reference;

typedef struct resolver {
    application *app;
    const char *root;         /* NULL until it is needed */
    framework_reference core; /* the highest version that has been asked for */
} resolver;

static const framework_reference any_core = {
    DOTNET_CORE_FRAMEWORK,
    {.text = DOTNET_MAJOR_TEXT ".0.0", .major = DOTNET_MAJOR, .prerelease = ""},
    ROLL_LATEST_MINOR,
    NULL};

/* The frameworks that are released together with the core library, under its version. */
static bool is_part_of_dotnet(const char *name)
{
    return strcmp(name, DOTNET_CORE_FRAMEWORK) == 0 || strcmp(name, "Microsoft.AspNetCore.App") == 0;
}

static bool satisfies(const framework_reference *wanted, dotnet_version version)
{
    int order = dotnet_compare_versions(version, wanted->version);
    if (order < 0 || (is_part_of_dotnet(wanted->name) && version.major != DOTNET_MAJOR))
        return false;
    if (wanted->policy == ROLL_DISABLE)
        return order == 0;
    return wanted->policy >= ROLL_MAJOR || (version.major == wanted->version.major &&
                                            (wanted->policy >= ROLL_MINOR || version.minor == wanted->version.minor));
}

/* A release is better than a prerelease. Then the latest patch is best, of the nearest minor version unless the policy
 * asks for the latest. */
static bool is_better(const framework_reference *wanted, dotnet_version later, dotnet_version best)
{
    if (!best.text || (!wanted->version.prerelease && !later.prerelease != !best.prerelease))
        return !best.text || best.prerelease;
    return wanted->policy == ROLL_LATEST_MINOR || wanted->policy == ROLL_LATEST_MAJOR ||
           (later.major == best.major && later.minor == best.minor);
}

static void report_missing(application *app, const framework_reference *wanted, const char *folder,
                           dotnet_version_list installed)
{
    buffer versions = {0};
    VEC_EACH (version, &installed)
        buffer_printf(&versions, "%s%s", versions.size ? ", " : "", version->text);
    const char *package = !is_part_of_dotnet(wanted->name)                   ? NULL
                          : strcmp(wanted->name, DOTNET_CORE_FRAMEWORK) == 0 ? "dotnet"
                                                                             : "aspnetcore";
    dotnet_obstruct(
        app, "the framework %s %s is missing (rollForward is %s); looked in %s, which has %s. Install %s", wanted->name,
        wanted->version.text, roll_forward_names[wanted->policy], folder,
        versions.size ? buffer_text(&versions) : "no version of it",
        package ? arena_printf(app->memory, "that version of the package %s-runtime-%d.0", package, DOTNET_MAJOR)
                : "it there, or publish the program as self-contained");
    buffer_free(&versions);
}

/* The result has no folder if there is none that suits. */
static framework find_framework(resolver *r, const framework_reference *wanted)
{
    arena *a = r->app->memory;
    framework found = {.name = wanted->name};
    const char *problem = NULL;
    if (!r->root && !(r->root = dotnet_find_root(a, &problem))) {
        dotnet_obstruct(r->app, "%s", problem);
        return found;
    }
    const char *parent = arena_printf(a, "%s/shared/%s", r->root, wanted->name);
    dotnet_version_list installed = dotnet_versions_in(a, parent);
    VEC_EACH (version, &installed) {
        framework candidate = {wanted->name, arena_printf(a, "%s/%s", parent, version->text), *version, NULL};
        /* Uninstalling may leave an empty folder behind. */
        if (satisfies(wanted, *version) && is_better(wanted, *version, found.version) &&
            access(dotnet_framework_dependencies_path(r->app, &candidate), F_OK) == 0)
            found = candidate;
    }
    if (found.folder)
        found.folder = path_absolute(a, found.folder);
    else
        report_missing(r->app, wanted, parent, installed);
    return found;
}

static roll_forward read_policy(application *app, const char *name, const char *source, roll_forward otherwise)
{
    if (!name || !*name)
        return otherwise;
    for (size_t i = 0; i < COUNT_OF(roll_forward_names); i++)
        if (strcasecmp(name, roll_forward_names[i]) == 0)
            return (roll_forward)i;
    dotnet_obstruct(
        app, "%s gives rollForward as '%s', and not as Disable, LatestPatch, Minor, LatestMinor, Major or LatestMajor",
        source, name);
    return otherwise;
}

/* Returns false if it is malformed, or asks for a later .NET. One for an earlier .NET becomes one for ours. */
static bool read_reference(application *app, const char *file, const json_value *options, const json_value *entry,
                           framework_reference *out)
{
    roll_forward policy = read_policy(app, json_member_text(options, "rollForward"), file, ROLL_MINOR);
    policy = read_policy(app, json_member_text(entry, "rollForward"), file, policy);
    policy = read_policy(app, getenv("DOTNET_ROLL_FORWARD"), "DOTNET_ROLL_FORWARD", policy);
    *out = (framework_reference){json_member_text(entry, "name"),
                                 dotnet_parse_version(json_member_text(entry, "version")), policy, file};
    if (!out->name || !out->version.text) {
        dotnet_obstruct(
            app, "%s has a framework without a name, or without a version such as " DOTNET_MAJOR_TEXT ".0.0", file);
        return false;
    }
    if (!is_part_of_dotnet(out->name))
        return true;
    if (out->version.major > DOTNET_MAJOR) {
        dotnet_obstruct(app, "%s asks for %s %s, but ilk runs programs only on .NET %d. Build the program for net%d.0",
                        file, out->name, out->version.text, DOTNET_MAJOR, DOTNET_MAJOR);
        return false;
    }
    if (out->version.major < DOTNET_MAJOR)
        *out = (framework_reference){out->name, any_core.version, any_core.policy, file};
    return true;
}

static void write_json(buffer *out, const json_value *value)
{
    if (value->kind == JSON_STRING) {
        json_add_string(out, value->text);
    } else if (value->text) {
        buffer_add_text(out, value->text);
    } else {
        buffer_add_u8(out, value->kind == JSON_ARRAY ? '[' : '{');
        for (size_t i = 0; i < value->child_count; i++) {
            buffer_add_text(out, i ? "," : "");
            if (value->kind == JSON_OBJECT) {
                json_add_string(out, value->children[i].key);
                buffer_add_u8(out, ':');
            }
            write_json(out, &value->children[i]);
        }
        buffer_add_u8(out, value->kind == JSON_ARRAY ? ']' : '}');
    }
}

/* A setting that has been read already wins, so a program's come before its frameworks'. */
static void read_settings(application *app, const json_value *options)
{
    JSON_EACH_MEMBER (setting, json_member(options, "configProperties")) {
        buffer text = {0};
        if (!setting->text)
            write_json(&text, setting);
        dotnet_default_property(app, setting->key, setting->text ? setting->text : take_text(app->memory, &text));
    }
}

static void add_probing_folder(application *app, const char *folder)
{
    static const char placeholder[] = "|arch|/|tfm|";
    const char *at = folder ? strstr(folder, placeholder) : NULL;
    if (at)
        folder = arena_printf(app->memory, "%.*sx64/net%d.0%s", (int)(at - folder), folder, DOTNET_MAJOR,
                              at + strlen(placeholder));
    if (folder && access(folder, F_OK) == 0)
        VEC_PUSH(app->memory, &app->probing_folders, path_absolute(app->memory, folder));
}

static void read_probing_folders(application *app, const json_value *options)
{
    const json_value *folders = json_member(options, "additionalProbingPaths");
    add_probing_folder(app, folders ? folders->text : NULL);
    JSON_EACH_ITEM (folder, folders)
        add_probing_folder(app, folder->text);
}

static const json_value *read_options(application *app, const char *file)
{
    return json_member(dotnet_read_optional(app, file), "runtimeOptions");
}

static void follow_references(resolver *r, const char *file, const json_value *options);

static void follow_reference(resolver *r, const char *file, const json_value *options, const json_value *entry)
{
    application *app = r->app;
    framework_reference wanted;
    if (!read_reference(app, file, options, entry, &wanted))
        return;
    if (strcmp(wanted.name, DOTNET_CORE_FRAMEWORK) == 0) {
        if (!r->core.file || dotnet_compare_versions(wanted.version, r->core.version) > 0)
            r->core = wanted;
        return;
    }
    framework *known = NULL;
    VEC_EACH (other, &app->frameworks)
        known = strcmp(other->name, wanted.name) == 0 ? other : known;
    if (known && dotnet_compare_versions(known->version, wanted.version) >= 0)
        return;
    framework found = find_framework(r, &wanted);
    if (!found.folder)
        return;
    if (known)
        *known = found;
    else
        VEC_PUSH(app->memory, &app->frameworks, found);
    const char *own_file = arena_printf(app->memory, "%s/%s.runtimeconfig.json", found.folder, found.name);
    const json_value *own_options = read_options(app, own_file);
    read_settings(app, own_options);
    follow_references(r, own_file, own_options);
}

static void follow_references(resolver *r, const char *file, const json_value *options)
{
    if (json_member(options, "framework"))
        follow_reference(r, file, options, json_member(options, "framework"));
    JSON_EACH_ITEM (entry, json_member(options, "frameworks"))
        follow_reference(r, file, options, entry);
}

static void read_program_configuration(resolver *r)
{
    application *app = r->app;
    const char *file = path_with_extension(app->memory, app->program, ".runtimeconfig.json");
    const json_value *options = read_options(app, file);
    const json_value *developer_options =
        read_options(app, path_with_extension(app->memory, app->program, ".runtimeconfig.dev.json"));
    read_settings(app, options);
    read_settings(app, developer_options);
    read_probing_folders(app, options);
    read_probing_folders(app, developer_options);
    follow_references(r, file, options);
}

/* The other frameworks are looked for in the installation that a named folder is a part of, if it is. */
static const char *root_above(arena *a, const char *core_folder)
{
    const char *root = arena_printf(a, "%s/../../..", core_folder);
    return access(arena_printf(a, "%s/shared/" DOTNET_CORE_FRAMEWORK, root), F_OK) == 0 ? path_absolute(a, root) : NULL;
}

void dotnet_resolve_frameworks(application *app, const char *named_core)
{
    resolver r = {app, named_core ? root_above(app->memory, named_core) : NULL, any_core};
    if (app->program)
        read_program_configuration(&r);
    framework core = {DOTNET_CORE_FRAMEWORK, named_core ? path_absolute(app->memory, named_core) : NULL, {0}, NULL};
    bool is_self_contained = app->folder && !r.core.file && dotnet_holds_core_library(app->folder) &&
                             (!core.folder || strcmp(core.folder, app->folder) == 0);
    if (is_self_contained) {
        app->core_folder = app->folder;
        return;
    }
    if (!core.folder)
        core = find_framework(&r, &r.core);
    if (!core.folder) /* the program cannot run, but any version will do to inspect it */
        core = find_framework(&r, &any_core);
    app->core_folder = core.folder;
    if (core.folder)
        VEC_PUSH(app->memory, &app->frameworks, core);
}
