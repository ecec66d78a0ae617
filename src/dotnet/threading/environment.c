/* Environment variables. As on .NET, a program changes only a copy of them, which its children inherit and native code
 * does not see: setenv is not safe while other threads run. */
#include "base/vec.h"
#include "dotnet/qcalls.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static VEC(char *) variables; /* each is NAME=VALUE */

static void lock_variables(void)
{
    static bool is_copied;
    pthread_mutex_lock(&lock);
    for (char **variable = environ; !is_copied && variable && *variable; variable++)
        VEC_PUSH(NULL, &variables, memcpy(memory_allocate(strlen(*variable) + 1, 1), *variable, strlen(*variable)));
    is_copied = true;
}

static char **find_variable(const char *name)
{
    size_t length = strlen(name);
    if (!length || strchr(name, '='))
        return NULL;
    VEC_EACH (variable, &variables)
        if (strncmp(*variable, name, length) == 0 && (*variable)[length] == '=')
            return variable;
    return NULL;
}

static rt_string *get_variable(const rt_string *name_string)
{
    const char *name = vm_string_to_text(name_string);
    buffer value = {0};
    lock_variables();
    char **variable = find_variable(name);
    if (variable)
        buffer_add_text(&value, *variable + strlen(name) + 1);
    pthread_mutex_unlock(&lock);
    return variable ? finish_string(&value) : NULL;
}

/* A null value removes the variable. */
static void set_variable(const rt_string *name_string, const rt_string *value_string)
{
    const char *name = vm_string_to_text(name_string), *value = vm_string_to_text(value_string);
    char *entry = NULL;
    if (value && asprintf(&entry, "%s=%s", name, value) < 0)
        vm_throw_out_of_memory();
    lock_variables();
    char **variable = find_variable(name);
    if (variable) {
        free(*variable);
        *variable = entry ? entry : VEC_POP(&variables);
    } else if (entry) {
        VEC_PUSH(NULL, &variables, entry);
    }
    pthread_mutex_unlock(&lock);
}

/* Each variable ends with a NUL, and an empty one ends the block. */
static uint16_t *copy_variables(void)
{
    buffer block = {0};
    lock_variables();
    VEC_EACH (variable, &variables)
        buffer_add(&block, *variable, **variable ? strlen(*variable) + 1 : 0);
    pthread_mutex_unlock(&lock);
    const rt_string *text = vm_string_from_utf8(buffer_text(&block), block.size);
    buffer_free(&block);
    uint16_t *copy = memory_allocate((size_t)text->length + 1, sizeof *copy);
    return memcpy(copy, text->chars, (size_t)text->length * sizeof *copy);
}

static qcall_bool free_variables(uint16_t *block)
{
    free(block);
    return true;
}

const native dotnet_environment_natives[] = {
    QCALL("GetEnvironmentStringsW", copy_variables),
    QCALL("FreeEnvironmentStringsW", free_variables),

    CLASS("System.Environment"),
    NATIVE("GetEnvironmentVariableCore", get_variable),
    NATIVE("GetEnvironmentVariableCore_NoArrayPool", get_variable),
    NATIVE("SetEnvironmentVariableCore", set_variable),
    END_OF_NATIVES,
};
