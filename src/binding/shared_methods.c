#include "binding/shared_methods.h"
#include "binding/memo.h"
#include "vm/unloading.h"
#include "vm/vm.h"

/* It lies in its method's unit. The methods whose hashes fall in one bucket form a ring. */
typedef struct shared_method {
    rt_method *method;
    uint32_t hash;

    struct shared_method *previous, *next;
} shared_method;

/* Under the world's lock. */
static struct {
    shared_method **buckets; /* each has the method that has waited longest */
    uint32_t bucket_count, method_count;
} table;

static bool are_same_bytes(const void *a, const void *b, size_t size_bytes)
{
    return size_bytes == 0 || memcmp(a, b, size_bytes) == 0;
}

static bool are_same_signatures(const rt_signature *a, const rt_signature *b)
{
    return a->result == b->result && a->parameter_count == b->parameter_count &&
           are_same_bytes(a->parameters, b->parameters, a->parameter_count * sizeof *a->parameters);
}

static bool are_same_bodies(const rt_body *a, const rt_body *b)
{
    if (a->code_bytes != b->code_bytes || a->max_stack != b->max_stack || a->zeroes_locals != b->zeroes_locals ||
        a->local_count != b->local_count || a->clause_count != b->clause_count || a->handle_count != b->handle_count)
        return false;
    for (uint32_t i = 0; i < a->local_count; i++)
        if (a->locals[i].type != b->locals[i].type || a->locals[i].is_pinned != b->locals[i].is_pinned)
            return false;
    return are_same_bytes(a->code, b->code, a->code_bytes) &&
           are_same_bytes(a->clauses, b->clauses, a->clause_count * sizeof *a->clauses) &&
           are_same_bytes(a->handles, b->handles, a->handle_count * sizeof *a->handles);
}

static const char *skip_ignored(const char *text, const method_contents *contents)
{
    return contents->ignores_digits ? text + strspn(text, "0123456789") : text;
}

static bool has_name(const char *name, const method_contents *wanted)
{
    for (const char *other = wanted->name;; name++, other++) {
        name = skip_ignored(name, wanted);
        other = skip_ignored(other, wanted);
        if (!*name || *name != *other)
            return *name == *other;
    }
}

static bool has_contents(rt_method *method, const method_contents *wanted)
{
    return method->owner == wanted->owner && has_name(method->name, wanted) &&
           are_same_signatures(rt_method_signature(method), &wanted->signature) &&
           are_same_bodies(rt_method_body(method), &wanted->body);
}

static uint32_t hash_contents(const method_contents *contents)
{
    uint32_t hash = hash_pointer(0, contents->signature.result);
    for (const char *at = contents->name; *(at = skip_ignored(at, contents)); at++)
        hash = hash_mix(hash, (uint8_t)*at);
    for (uint32_t i = 0; i < contents->signature.parameter_count; i++)
        hash = hash_pointer(hash, contents->signature.parameters[i]);
    const rt_body *body = &contents->body;
    hash = hash_bytes(hash, body->handles, body->handle_count * sizeof *body->handles);
    return hash_bytes(hash, body->code, body->code_bytes);
}

/* The table. */

static shared_method **bucket_for(uint32_t hash)
{
    return &table.buckets[hash % table.bucket_count];
}

static void join_ring(shared_method **ring, shared_method *added)
{
    added->next = *ring ? *ring : added;
    added->previous = *ring ? (*ring)->previous : added;
    added->previous->next = added->next->previous = added;
    *ring = added->next;
}

static void leave_ring(shared_method **ring, const shared_method *removed)
{
    if (*ring == removed)
        *ring = removed->next == removed ? NULL : removed->next;
    removed->previous->next = removed->next;
    removed->next->previous = removed->previous;
}

static void grow_table(void)
{
    enum { FIRST_BUCKET_COUNT = 64 };
    shared_method **old = table.buckets;
    uint32_t old_count = table.bucket_count;
    table.bucket_count = old_count ? 2 * old_count : FIRST_BUCKET_COUNT;
    table.buckets = memory_allocate(table.bucket_count, sizeof(shared_method *));
    for (uint32_t i = 0; i < old_count; i++)
        for (shared_method *moved; (moved = old[i]);) {
            leave_ring(&old[i], moved);
            join_ring(bucket_for(moved->hash), moved);
        }
    memory_free(old);
}

static void stop_sharing(void *unloaded)
{
    leave_ring(bucket_for(((const shared_method *)unloaded)->hash), unloaded);
    table.method_count--;
}

/* The latest few are kept even while nobody uses them, unless that would keep an assembly. */
static void keep_for_a_while(const rt_unit *unit)
{
    static gc_handle latest[256];
    static uint32_t kept_count;
    if (unit->kept.count)
        return;
    gc_handle *handle = &latest[kept_count++ % COUNT_OF(latest)];
    *handle = *handle ? *handle : gc_handle_new(NULL, GC_STRONG);
    gc_handle_set(*handle, vm_keeper_of(unit));
}

static void share(rt_method *method, uint32_t hash)
{
    RT_LOCK_SCOPE(vm_world);
    if (table.method_count++ == table.bucket_count)
        grow_table();
    shared_method *added = rt_allocate_in(vm_world, method->unit, 1, sizeof *added);
    *added = (shared_method){.method = method, .hash = hash};
    join_ring(bucket_for(hash), added);
    vm_when_unloaded(method->unit, stop_sharing, added);
    keep_for_a_while(method->unit);
}

/* A ring may hold many twins that are all in use, so it is turned by only a few steps each time. */
static rt_method *take_known(const method_contents *wanted, uint32_t hash, gc_object *sole_user)
{
    enum { STEP_LIMIT = 8 };
    RT_LOCK_SCOPE(vm_world);
    shared_method **ring = table.bucket_count ? bucket_for(hash) : NULL;
    for (uint32_t step = 0; ring && *ring && step < STEP_LIMIT; step++) {
        const shared_method *known = *ring;
        *ring = known->next;
        if (known->hash != hash || !vm_keeper_of(known->method->unit) || sole_user_of(known->method) ||
            !has_contents(known->method, wanted))
            continue;
        set_sole_user(known->method, sole_user);
        return known->method;
    }
    return NULL;
}

rt_method *new_dynamic_method(rt_type *owner, const char *name, const rt_signature *signature)
{
    rt_method *method = rt_new_method_in(vm_new_unit(VM_METHOD_UNIT), owner, name, signature);
    if (method)
        method->is_dynamic = true;
    return method;
}

rt_method *shared_dynamic_method(const method_contents *contents, gc_object *sole_user)
{
    uint32_t hash = hash_contents(contents);
    rt_method *method = take_known(contents, hash, sole_user);
    if (method)
        return method;
    method = new_dynamic_method(contents->owner, contents->name, &contents->signature);
    if (!method)
        return NULL;
    set_sole_user(method, sole_user);
    rt_set_method_body(method, &contents->body);
    if (rt_method_has_body(method))
        share(method, hash);
    return method;
}

/* Users. The memo table has a weak handle for each method that has had one. */

static memo_key user_key(const rt_method *method)
{
    return (memo_key){method, (uintptr_t)&table};
}

void set_sole_user(rt_method *method, gc_object *user)
{
    gc_handle handle = (gc_handle)memo_find(user_key(method));
    if (handle) {
        gc_handle_set(handle, user);
    } else if (user) {
        handle = gc_handle_new(user, GC_WEAK_TRACK_RESURRECTION);
        vm_give_handle_to_unit(method->unit, handle);
        memo_add(user_key(method), handle);
    }
}

gc_object *sole_user_of(const rt_method *method)
{
    return method->is_dynamic ? gc_handle_target((gc_handle)memo_find(user_key(method))) : NULL;
}
