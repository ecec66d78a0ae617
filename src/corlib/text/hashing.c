/* A quicker hash of strings, for the tables that never show theirs. String.GetHashCode must stay Marvin32, since the
 * order of a Hashtable follows it; Dictionary, HashSet and LINQ's tables keep the order of insertion. */
#include "corlib/natives.h"
#include "corlib/text/strings.h"
#include "vm/il_builder.h"

#include <sys/auxv.h>

/* It differs from run to run, so that nobody can prepare keys that collide. */
static uint64_t choose_seed(void)
{
    uint64_t halves[2];
    memcpy(halves, (const void *)getauxval(AT_RANDOM), sizeof halves);
    return (halves[0] ^ halves[1]) * UINT64_C(0x9E3779B97F4A7C15) | 1;
}

/* Reads whole words from the length on: zeroes pad an object to eight bytes. */
uint32_t hash_quickly(const rt_string *text)
{
    static const uint64_t multiplier = UINT64_C(0xD6E8FEB86659FD93);
    uint64_t hash = REMEMBERED(uint64_t, choose_seed());
    const uint8_t *end = (const uint8_t *)(text->chars + text->length);
    for (const uint8_t *at = (const uint8_t *)&text->length; at < end; at += sizeof hash) {
        hash = (hash ^ *(const uint64_t *)at) * multiplier;
        hash ^= hash >> 29;
    }
    return (uint32_t)(hash * multiplier >> 33);
}

static bool has_string_keys(const rt_method *method)
{
    return method->owner->arguments[0] == rt_core_type(vm_world, RT_CORE_STRING);
}

static rt_method *find_quick_hash(void)
{
    return find_method(rt_core_type(vm_world, RT_CORE_STRING), "GetLegacyNonRandomizedHashCode");
}

/* With no comparer, Dictionary calls `constrained. callvirt GetHashCode` on the key's address. That becomes a call to a
 * private method of String, which stands for hash_quickly. */
static void redirect_key_hash(rt_method *method, jit_implementation *implementation)
{
    enum { PREFIX_BYTES = 6, CALL_BYTES = 5, NOP = 0x00, CALL = 0x28, LDIND_REF = 0x50 };
    const rt_body *body = has_string_keys(method) ? rt_method_body(method) : NULL;
    const rt_method *quick_hash = body ? find_quick_hash() : NULL;
    if (!quick_hash)
        return;
    rt_body *copy = memcpy(rt_allocate(vm_world, 1, sizeof *copy), body, sizeof *copy);
    uint8_t *code = memcpy(rt_allocate(vm_world, body->code_bytes, 1), body->code, body->code_bytes);
    copy->code = code;
    implementation->body = copy;
    md_token get_hash_code = find_method(rt_core_type(vm_world, RT_CORE_OBJECT), "GetHashCode")->token;
    cil_instruction instruction;
    for (uint32_t at = 0; at < body->code_bytes && cil_decode((byte_span){code, body->code_bytes}, at, &instruction);
         at = instruction.next_offset) {
        if (instruction.op != CIL_CONSTRAINED || at + PREFIX_BYTES + CALL_BYTES > body->code_bytes ||
            load_u32(code + at + PREFIX_BYTES + 1) != get_hash_code)
            continue;
        memcpy(code + at, (const uint8_t[]){LDIND_REF, NOP, NOP, NOP, NOP, NOP, CALL}, PREFIX_BYTES + 1);
        memcpy(code + at + PREFIX_BYTES + 1, &quick_hash->token, CALL_BYTES - 1);
    }
}

/* The others hash in one method: key != null && _comparer is the default kind ? hash_quickly(key) : as before. */
static void shorten_item_hash(rt_method *method, jit_implementation *implementation)
{
    if (!has_string_keys(method))
        return;
    rt_type *generic =
        rt_find_type(rt_core_assembly(vm_world), "System.Collections.Generic", "GenericEqualityComparer`1");
    rt_type *usual = generic ? rt_instantiate_type(generic, method->owner->arguments) : NULL;
    rt_field *comparer = rt_find_field(method->owner, "_comparer");
    rt_method *original = usual && comparer ? rt_clone_method(method) : NULL;
    if (!original)
        return;
    il_builder il = {0};
    il_label as_before = il_new_label(&il);
    il_load_argument(&il, 1);
    il_branch(&il, CIL_BRFALSE, as_before);
    il_load_argument(&il, 0);
    il_op_field(&il, CIL_LDFLD, comparer);
    il_op_type(&il, CIL_ISINST, usual);
    il_branch(&il, CIL_BRFALSE, as_before);
    il_load_argument(&il, 1);
    IL_CALL_FUNCTION(&il, hash_quickly, RT_I4, RT_CLASS);
    il_op(&il, CIL_RET);
    il_place_label(&il, as_before);
    il_load_arguments(&il, 0, 2);
    il_call(&il, CIL_CALL, original);
    il_op(&il, CIL_RET);
    *implementation = (jit_implementation){.body = il_finish_body(&il, method), .is_hidden = true};
}

const native hashing_natives[] = {
    CLASS("System.String"),
    NATIVE("GetLegacyNonRandomizedHashCode", hash_quickly),

    CLASS("System.Collections.Generic.Dictionary`2"),
    COMPUTED("FindEntry", redirect_key_hash),
    COMPUTED("TryInsert", redirect_key_hash),
    COMPUTED("Remove", redirect_key_hash),
    COMPUTED("Resize(Int32,Boolean)", redirect_key_hash),

    CLASS("System.Collections.Generic.HashSet`1"),
    COMPUTED("InternalGetHashCode", shorten_item_hash),

    CLASS("System.Linq.Lookup`2"),
    COMPUTED("InternalGetHashCode", shorten_item_hash),

    CLASS("System.Linq.Set`1"),
    COMPUTED("InternalGetHashCode", shorten_item_hash),
    END_OF_NATIVES,
};
