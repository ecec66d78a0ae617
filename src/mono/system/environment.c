/* What Environment and its like tell of the machine, the user and the variables. */
#include "mono/system/environment.h"

#include "base/helper_thread.h"
#include "base/vec.h"
#include "mono/natives.h"
#include "mono/system/identities.h"

#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

static struct utsname system_names(void)
{
    struct utsname names = {0};
    uname(&names);
    return names;
}

static rt_string *machine_name(void)
{
    struct utsname names = system_names();
    return vm_string_from_utf8(names.nodename, strcspn(names.nodename, "."));
}

static rt_string *system_version(void)
{
    struct utsname names = system_names();
    return vm_string_from_text(names.release);
}

static bool is_64_bit_system(void)
{
    struct utsname names = system_names();
    return strstr(names.machine, "64") != NULL;
}

static int32_t platform(void)
{
    enum { PLATFORM_UNIX = 4 };
    return PLATFORM_UNIX;
}

#define DEFINE_TEXT_GETTER(name, text)    \
    static rt_string *name(void)          \
    {                                     \
        return vm_string_from_text(text); \
    }

DEFINE_TEXT_GETTER(new_line, "\n")
DEFINE_TEXT_GETTER(system_name, "linux")
DEFINE_TEXT_GETTER(architecture, sizeof(void *) == 8 ? "x86-64" : "x86")
DEFINE_TEXT_GETTER(runtime_name, "6.8.0 (ilk)")
DEFINE_TEXT_GETTER(machine_configuration_path, "/etc/mono/4.5/machine.config")

pthread_mutex_t environment_mutex = PTHREAD_MUTEX_INITIALIZER;

/* glibc never frees a value. */
static const char *variable_named(const char *name)
{
    pthread_mutex_lock(&environment_mutex);
    const char *value = getenv(name);
    pthread_mutex_unlock(&environment_mutex);
    return value;
}

static const char *variable_or(const char *name, const char *otherwise)
{
    const char *value = variable_named(name);
    return value && *value ? value : otherwise;
}

static rt_string *user_name(void)
{
    account user;
    return vm_string_from_text(variable_or("USER", find_account(geteuid(), &user) ? user.entry.pw_name : "unknown"));
}

static rt_string *home_folder(void)
{
    account user;
    return vm_string_from_text(variable_or("HOME", find_account(geteuid(), &user) ? user.entry.pw_dir : "/"));
}

static rt_string *temporary_folder(void)
{
    return vm_string_from_text(variable_or("TMPDIR", variable_or("TMP", variable_or("TEMP", "/tmp"))));
}

static rt_string *assembly_cache_folder(void)
{
    const char *core_path = rt_core_assembly(vm_world)->path;
    buffer path = {0};
    const char *version_folder = memrchr(core_path, '/', (size_t)(strrchr(core_path, '/') - core_path));
    buffer_printf(&path, "%.*s/gac", version_folder ? (int)(version_folder - core_path) : 0, core_path);
    return finish_string(&path);
}

static rt_string *get_variable(const rt_string *name)
{
    return name ? vm_string_from_text(variable_named(vm_string_to_text(name))) : NULL;
}

static void set_variable(const uint16_t *name, int32_t name_length, const uint16_t *value, int32_t value_length)
{
    const char *name_text = text_of_counted_utf16(name, name_length);
    const char *value_text = text_of_counted_utf16(value, value_length);
    pthread_mutex_lock(&environment_mutex);
    if (value_text && *value_text)
        setenv(name_text, value_text, true);
    else
        unsetenv(name_text);
    pthread_mutex_unlock(&environment_mutex);
}

static rt_array *variable_names(void)
{
    arena memory = {0};
    VEC(const char *) names = {0};
    pthread_mutex_lock(&environment_mutex);
    for (char **entry = environ; entry && *entry; entry++)
        VEC_PUSH(&memory, &names, arena_copy_text(&memory, *entry, strcspn(*entry, "=")));
    pthread_mutex_unlock(&environment_mutex);
    rt_array *array = new_string_array(names.items, names.count);
    arena_free(&memory);
    return array;
}

static int32_t page_bytes(void)
{
    return getpagesize();
}

static int32_t process_id(void)
{
    return getpid();
}

/* It goes into names that Mono's programs may share with this one. */
static int32_t runtime_id(void)
{
    enum { MONO_RUNTIME_ID = 9 };
    return MONO_RUNTIME_ID;
}

static rt_string *machine_configuration_folder(void)
{
    const rt_string *path = machine_configuration_path();
    return vm_string_from_utf16(path->chars, (size_t)path->length - strlen("/machine.config"));
}

const native environment_natives[] = {
    CLASS("System.Environment"),
    NATIVE("get_Platform", platform),
    NATIVE("GetNewLine", new_line),
    NATIVE("get_ProcessorCount", processor_count),
    NATIVE("get_MachineName", machine_name),
    NATIVE("get_UserName", user_name),
    NATIVE("GetOSVersionString", system_version),
    NATIVE("GetIs64BitOperatingSystem", is_64_bit_system),
    NATIVE("GetPageSize", page_bytes),

    NATIVE("internalGetEnvironmentVariable", get_variable),
    NATIVE("InternalSetEnvironmentVariable(Char*,Int32,Char*,Int32)", set_variable),
    NATIVE("GetEnvironmentVariableNames", variable_names),
    NATIVE("internalGetHome", home_folder),
    NATIVE("internalGetGacPath", assembly_cache_folder),
    NATIVE("GetMachineConfigPath", machine_configuration_path),
    NATIVE("get_bundled_machine_config", always_zero),

    CLASS("System.Web.Util.ICalls"),
    NATIVE("GetMachineConfigPath", machine_configuration_path),
    NATIVE("GetMachineInstallDirectory", machine_configuration_folder),

    CLASS("System.Configuration.DefaultConfig"),
    NATIVE("get_machine_config_path", machine_configuration_path),
    NATIVE("get_bundled_machine_config", always_zero),

    CLASS("System.Configuration.InternalConfigurationHost"),
    NATIVE("get_bundled_machine_config", always_zero),
    NATIVE("get_bundled_app_config", always_zero),

    CLASS("System.IO.Path"),
    NATIVE("get_temp_path", temporary_folder),

    CLASS("System.Runtime.InteropServices.RuntimeInformation"),
    NATIVE("GetOSName", system_name),
    NATIVE("GetRuntimeArchitecture", architecture),

    CLASS("System.Runtime.Versioning.VersioningHelper"),
    NATIVE("GetRuntimeId", runtime_id),

    CLASS("Mono.Runtime"),
    NATIVE("GetDisplayName", runtime_name),

    CLASS("Microsoft.Win32.NativeMethods"),
    NATIVE("GetCurrentProcessId", process_id),
    END_OF_NATIVES,
};
