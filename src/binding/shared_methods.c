#include "binding/shared_methods.h"

#include "base/hash.h"
#include "base/vec.h"
#include "vm/vm.h"

/* Under the world's lock. */
static VEC(rt_method *) methods;
static hash_table by_contents;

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

bool has_method_contents(rt_method *method, const rt_signature *signature, const rt_body *body)
{
    return are_same_signatures(rt_method_signature(method), signature) && are_same_bodies(rt_method_body(method), body);
}

uint32_t hash_method_contents(const rt_signature *signature, const rt_body *body)
{
    uint32_t hash = hash_pointer(0, signature->result);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        hash = hash_pointer(hash, signature->parameters[i]);
    hash = hash_bytes(hash, body->handles, body->handle_count * sizeof *body->handles);
    return hash_bytes(hash, body->code, body->code_bytes);
}

rt_method *shared_dynamic_method(rt_type *owner, const char *name, const rt_signature *signature, const rt_body *body)
{
    uint32_t hash = hash_text(hash_method_contents(signature, body), name);
    RT_LOCK_SCOPE(vm_world);
    HASH_EACH_MATCH (probe, &by_contents, hash) {
        rt_method *known = methods.items[probe.index];
        if (known->owner == owner && strcmp(known->name, name) == 0 && has_method_contents(known, signature, body))
            return known;
    }
    rt_method *method = rt_new_method(owner, name, signature);
    if (!method)
        return NULL;
    method->is_dynamic = true;
    rt_set_method_body(method, body);
    if (rt_method_has_body(method)) {
        hash_insert(NULL, &by_contents, hash, methods.count);
        VEC_PUSH(NULL, &methods, method);
    }
    return method;
}
