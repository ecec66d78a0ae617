/* Methods and their code are never freed, and a program may emit the same method for each query that it runs. So when a
 * DynamicMethod has been collected, its rt_method is idle, and is given to the next one that has the same contents. Two
 * that are alive never share one, since delegates and stack traces would show it.
 *
 * As on .NET, a dynamic method may use any member, whatever its owner and skipVisibility say. */
#include "dotnet/emit/dynamic_methods.h"

#include "base/hash.h"
#include "base/vec.h"
#include "binding/shared_methods.h"
#include "dotnet/core/handles.h"
#include "dotnet/emit/dynamic_bodies.h"
#include "dotnet/natives.h"

#include <ctype.h>

typedef struct dynamic_record {
    rt_method *method;
    gc_handle resolver;
    struct dynamic_record *first_twin; /* the first with the same contents, or NULL if it can have none */
    struct dynamic_record *next_idle;
    struct dynamic_record *idle_twins; /* a list, which only the first twin has */
} dynamic_record;

/* Under the world's lock. */
static VEC(dynamic_record *) first_twins;
static hash_table by_contents;

static memo_key key_of(const rt_method *method)
{
    return (memo_key){method, (uintptr_t)&first_twins};
}

static dynamic_record *new_record(rt_method *method)
{
    dynamic_record *record = rt_allocate(vm_world, 1, sizeof *record);
    record->method = method;
    record->resolver = gc_handle_new(NULL, GC_WEAK_TRACK_RESURRECTION);
    memo_add(key_of(method), (uintptr_t)record);
    return record;
}

/* Libraries number their methods, as in lambda_method1 and Regex2_Scan, so digits do not count. */
static bool are_twin_names(const char *a, const char *b)
{
    static const char digits[] = "0123456789";
    for (;; a++, b++) {
        a += strspn(a, digits);
        b += strspn(b, digits);
        if (!*a || *a != *b)
            return *a == *b;
    }
}

static uint32_t hash_twin_name(uint32_t hash, const char *name)
{
    for (; *name; name++)
        if (!isdigit((uint8_t)*name))
            hash = hash_mix(hash, (uint8_t)*name);
    return hash;
}

typedef struct method_contents {
    rt_type *host;
    const char *name;
    rt_signature signature;
    rt_body body;
    uint32_t hash;
} method_contents;

static dynamic_record *find_first_twin(const method_contents *wanted)
{
    HASH_EACH_MATCH (probe, &by_contents, wanted->hash) {
        rt_method *known = first_twins.items[probe.index]->method;
        if (known->owner == wanted->host && are_twin_names(known->name, wanted->name) &&
            has_method_contents(known, &wanted->signature, &wanted->body))
            return first_twins.items[probe.index];
    }
    return NULL;
}

static dynamic_record *take_idle_twin(const method_contents *wanted)
{
    RT_LOCK_SCOPE(vm_world);
    dynamic_record *first = find_first_twin(wanted);
    dynamic_record *idle = first ? first->idle_twins : NULL;
    if (idle)
        first->idle_twins = idle->next_idle;
    return idle;
}

static void join_twins(dynamic_record *record, const method_contents *contents)
{
    RT_LOCK_SCOPE(vm_world);
    record->first_twin = find_first_twin(contents);
    if (record->first_twin)
        return;
    record->first_twin = record;
    hash_insert(NULL, &by_contents, contents->hash, first_twins.count);
    VEC_PUSH(NULL, &first_twins, record);
}

static dynamic_record *record_for(const gc_object *dynamic_method, method_contents *contents)
{
    rt_method *recursive = contents->body.method;
    if (recursive) {
        rt_set_method_body(recursive, &contents->body);
        return new_record(recursive);
    }
    contents->signature = dotnet_dynamic_signature(dynamic_method);
    contents->hash = hash_twin_name(hash_method_contents(&contents->signature, &contents->body), contents->name);
    dynamic_record *record = take_idle_twin(contents);
    if (record)
        return record;
    record = new_record(dotnet_declare_dynamic_method(dynamic_method, contents->host));
    rt_set_method_body(record->method, &contents->body);
    join_twins(record, contents);
    return record;
}

/* It counts as a global method of the module that it was made for. */
static void get_dynamic_method(rt_assembly *module, const char *name, UNUSED const uint8_t *signature,
                               UNUSED int32_t signature_bytes, gc_object **resolver, gc_object **result)
{
    rt_type *host = require_type(rt_type_from_token(module, token_make(TABLE_TYPE_DEF, 1), (rt_context){0}));
    method_contents contents = {.host = host, .name = name, .body = dotnet_read_dynamic_body(*resolver, host)};
    dynamic_record *record = record_for(FIELD(gc_object *, *resolver, "m_method"), &contents);
    gc_handle_set(record->resolver, *resolver);
    *result = dotnet_method_stub(record->method);
}

gc_object *dotnet_resolver_of(const rt_method *method)
{
    const dynamic_record *record = method->is_dynamic ? (dynamic_record *)memo_find(key_of(method)) : NULL;
    return record ? gc_handle_target(record->resolver) : NULL;
}

/* CoreLib calls this once, after the resolver has been collected. */
static void destroy(const rt_method *method)
{
    dynamic_record *record = (dynamic_record *)memo_find(key_of(method));
    if (!record || !record->first_twin)
        return;
    RT_LOCK_SCOPE(vm_world);
    record->next_idle = record->first_twin->idle_twins;
    record->first_twin->idle_twins = record;
}

const native dotnet_dynamic_method_natives[] = {
    QCALL("ModuleHandle_GetDynamicMethod", get_dynamic_method),
    QCALL("RuntimeMethodHandle_Destroy", destroy),

    CLASS("System.RuntimeMethodHandle"),
    NATIVE("GetResolver", dotnet_resolver_of),

    /* Reflection's invokers emit a call to this and drop its result. It only tells CoreCLR's JIT to keep a frame. */
    CLASS("System.StubHelpers.StubHelpers"),
    NATIVE("NextCallReturnAddress", always_zero),
    END_OF_NATIVES,
};
