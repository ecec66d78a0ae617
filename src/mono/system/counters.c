/* PerformanceCounter. The categories that a program creates last as long as its process. Names ignore case. */
#include "mono/system/counters.h"

#include "mono/natives.h"
#include "mono/system/clocks.h"

#include <pthread.h>
#include <stdlib.h>
#include <strings.h>

/* The categories. What a program creates is never freed, for its counters may outlive a deleted category. */

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static arena lasting_memory;
static VEC(const category *) categories;

static void lock_categories(void)
{
    pthread_mutex_lock(&mutex);
    if (categories.count == 0)
        for (const category *built_in = built_in_categories; built_in->name; built_in++)
            VEC_PUSH(NULL, &categories, built_in);
}

/* Called with the mutex held. */
static const category **place_of(const char *name)
{
    VEC_EACH (place, &categories)
        if (strcasecmp((*place)->name, name) == 0)
            return place;
    return NULL;
}

static const category *find_category(const uint16_t *chars, int32_t length)
{
    const char *name = text_of_counted_utf16(chars, length);
    lock_categories();
    const category **place = name ? place_of(name) : NULL;
    const category *found = place ? *place : NULL;
    pthread_mutex_unlock(&mutex);
    return found;
}

static counter *find_counter(const category *owner, const uint16_t *chars, int32_t length)
{
    const char *name = text_of_counted_utf16(chars, length);
    for (counter *at = owner && name ? owner->counters : NULL; at && at->name; at++)
        if (strcasecmp(at->name, name) == 0)
            return at;
    return NULL;
}

static const char *lasting_text(const char *text)
{
    pthread_mutex_lock(&mutex);
    const char *copy = arena_printf(&lasting_memory, "%s", text ? text : "");
    pthread_mutex_unlock(&mutex);
    return copy;
}

static bool create_category(const uint16_t *name, int32_t name_length, const uint16_t *help, int32_t help_length,
                            UNUSED int32_t kind, const rt_array *descriptions)
{
    if (find_category(name, name_length))
        return false;
    category *created = memory_allocate(1, sizeof *created);
    created->name = lasting_text(text_of_counted_utf16(name, name_length));
    created->help = lasting_text(text_of_counted_utf16(help, help_length));
    created->counters = memory_allocate((size_t)descriptions->length + 1, sizeof(counter));
    for (int32_t i = 0; i < descriptions->length; i++) {
        const gc_object *description = references_in(descriptions)[i];
        created->counters[i].name = lasting_text(vm_string_to_text(FIELD(rt_string *, description, "name")));
        created->counters[i].type = FIELD(counter_type, description, "type");
    }
    lock_categories();
    VEC_PUSH(NULL, &categories, created);
    pthread_mutex_unlock(&mutex);
    return true;
}

static bool delete_category(const uint16_t *chars, int32_t length)
{
    const char *name = text_of_counted_utf16(chars, length);
    lock_categories();
    const category **place = place_of(name);
    bool is_deleted = place && !(*place)->is_built_in;
    if (is_deleted)
        *place = VEC_POP(&categories);
    pthread_mutex_unlock(&mutex);
    return is_deleted;
}

static rt_string *get_help(const uint16_t *name, int32_t length)
{
    const category *found = find_category(name, length);
    return found ? vm_string_from_text(found->help) : NULL;
}

/* With no counter's name, it asks about the category. */
static bool counter_exists(const uint16_t *name, int32_t length, const uint16_t *category_name, int32_t category_length)
{
    const category *owner = find_category(category_name, category_length);
    return name ? find_counter(owner, name, length) != NULL : owner != NULL;
}

/* Frees the arena. */
static rt_array *finish_names(arena *memory, const name_list *names)
{
    rt_array *array = new_string_array(names->items, names->count);
    arena_free(memory);
    return array;
}

static rt_array *get_category_names(void)
{
    arena memory = {0};
    name_list names = {0};
    lock_categories();
    VEC_EACH (at, &categories)
        VEC_PUSH(&memory, &names, (*at)->name);
    pthread_mutex_unlock(&mutex);
    return finish_names(&memory, &names);
}

static rt_array *get_counter_names(const uint16_t *name, int32_t length)
{
    const category *owner = find_category(name, length);
    arena memory = {0};
    name_list names = {0};
    for (const counter *at = owner ? owner->counters : NULL; at && at->name; at++)
        VEC_PUSH(&memory, &names, at->name);
    return finish_names(&memory, &names);
}

static bool has_name(const name_list *names, const char *name)
{
    VEC_EACH (known, names)
        if (strcasecmp(*known, name) == 0)
            return true;
    return false;
}

static name_list instances_of(const category *owner, arena *memory)
{
    name_list names = {0};
    if (owner && owner->is_built_in) {
        owner->list_instances(memory, &names);
    } else if (owner) {
        pthread_mutex_lock(&mutex);
        for (const counter *at = owner->counters; at->name; at++)
            VEC_EACH (value, &at->values)
                if (*(*value)->instance && !has_name(&names, (*value)->instance))
                    VEC_PUSH(memory, &names, (*value)->instance);
        pthread_mutex_unlock(&mutex);
    }
    return names;
}

static rt_array *get_instance_names(const uint16_t *name, int32_t length)
{
    arena memory = {0};
    name_list names = instances_of(find_category(name, length), &memory);
    return finish_names(&memory, &names);
}

static bool instance_exists(const uint16_t *name, int32_t length, const uint16_t *category_name,
                            int32_t category_length)
{
    const char *wanted = text_of_counted_utf16(name, length);
    arena memory = {0};
    name_list names = instances_of(find_category(category_name, category_length), &memory);
    bool exists = has_name(&names, wanted);
    arena_free(&memory);
    return exists;
}

/* Counters in use. */

typedef struct open_counter {
    const counter *kind;
    counter_value *value; /* of a program's own */
    char instance[];
} open_counter;

static counter_value *value_for(counter *c, const char *instance)
{
    counter_value *found = NULL;
    pthread_mutex_lock(&mutex);
    VEC_EACH (value, &c->values)
        if (strcasecmp((*value)->instance, instance) == 0)
            found = *value;
    if (!found) {
        found = memory_allocate(1, sizeof *found);
        found->instance = arena_printf(&lasting_memory, "%s", instance);
        VEC_PUSH(NULL, &c->values, found);
    }
    pthread_mutex_unlock(&mutex);
    return found;
}

static open_counter *open_named(const uint16_t *category_name, int32_t category_length, const uint16_t *name,
                                int32_t length, const uint16_t *instance_name, int32_t instance_length,
                                counter_type *type, bool *is_writable)
{
    const char *instance = instance_name ? text_of_counted_utf16(instance_name, instance_length) : "";
    counter *found = find_counter(find_category(category_name, category_length), name, length);
    if (!found)
        vm_throw_new("System.InvalidOperationException", "There is no performance counter '%s' in a category '%s'.",
                     text_of_counted_utf16(name, length), text_of_counted_utf16(category_name, category_length));
    *is_writable = !found->read;
    *type = found->type;
    open_counter *opened = memory_allocate(1, sizeof *opened + strlen(instance) + 1);
    opened->kind = found;
    opened->value = found->read ? NULL : value_for(found, instance);
    memcpy(opened->instance, instance, strlen(instance));
    return opened;
}

/* Returns the new value. */
static int64_t update_value(const open_counter *opened, bool adds, int64_t number)
{
    if (!opened || !opened->value)
        return 0;
    pthread_mutex_lock(&mutex);
    number = (int64_t)((uint64_t)number + (adds ? (uint64_t)opened->value->number : 0));
    opened->value->number = number;
    pthread_mutex_unlock(&mutex);
    return number;
}

static bool get_sample(const open_counter *opened, bool wants_only_value, void *sample)
{
    if (!opened)
        return false;
    rt_type *layout = SYSTEM_TYPE("System.Diagnostics.CounterSample");
    const counter *kind = opened->kind;
    int64_t now = wants_only_value ? 0 : read_clock(CLOCK_MONOTONIC);
    const struct {
        const char *name;
        int64_t value;
    } fields[] = {
        {"rawValue", kind->read ? kind->read(opened->instance, kind->detail) : update_value(opened, true, 0)},
        {"baseValue", 1},
        {"counterFrequency", TICKS_PER_SECOND},
        {"systemFrequency", TICKS_PER_SECOND},
        {"timeStamp", now},
        {"timeStamp100nSec", now},
        {"counterTimeStamp", now},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        memcpy(struct_field(layout, sample, fields[i].name), &fields[i].value, sizeof(int64_t));
    *(counter_type *)struct_field(layout, sample, "counterType") = kind->type;
    return true;
}

const native counter_natives[] = {
    CLASS("System.Diagnostics.PerformanceCounter"),
    NATIVE("GetImpl_icall", open_named),
    NATIVE("GetSample", get_sample),
    NATIVE("UpdateValue", update_value),
    NATIVE("FreeData", free),

    CLASS("System.Diagnostics.PerformanceCounterCategory"),
    NATIVE("Create_icall", create_category),
    NATIVE("CategoryDelete_icall", delete_category),
    NATIVE("CategoryHelp_icall", get_help),
    NATIVE("CounterCategoryExists_icall", counter_exists),
    NATIVE("InstanceExistsInternal_icall", instance_exists),
    NATIVE("GetCategoryNames", get_category_names),
    NATIVE("GetCounterNames_icall", get_counter_names),
    NATIVE("GetInstanceNames_icall", get_instance_names),
    END_OF_NATIVES,
};
