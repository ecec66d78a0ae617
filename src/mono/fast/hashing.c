/* A quicker hash of strings, for the tables that never show theirs. String.GetHashCode must stay Marvin32, since the
 * order of a Hashtable follows it; Dictionary, HashSet and LINQ's tables keep the order of insertion. */
#include "mono/fast/strings.h"
#include "mono/natives.h"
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

/* False for what the methods below never have. */
static bool copy_instruction(il_builder *il, const rt_body *body, const cil_instruction *instruction)
{
    cil_operand operand = cil_ops[instruction->op].operand;
    rt_handle handle = {0};
    if (operand == CIL_OPERAND_BRANCH8 || operand == CIL_OPERAND_BRANCH32)
        il_op_number(il, instruction->op, (int64_t)instruction->target - instruction->next_offset);
    else if (operand == CIL_OPERAND_SWITCH || operand == CIL_OPERAND_STRING || operand == CIL_OPERAND_SIGNATURE)
        return false;
    else if (operand < CIL_OPERAND_METHOD)
        il_op_number(il, instruction->op, instruction->integer);
    else if (rt_resolve_member(body, instruction->token, &handle.member))
        il_op_handle(il, instruction->op, handle);
    else
        return false;
    return true;
}

/* With no comparer, Dictionary calls `constrained. callvirt GetHashCode` on the key's address. The copy calls
 * hash_quickly there. Every instruction keeps its offset, which branches rely on and stack traces show. */
static bool copy_with_quick_hash(il_builder *il, const rt_body *body)
{
    const rt_method *get_hash_code = find_method(rt_core_type(vm_world, RT_CORE_OBJECT), "GetHashCode");
    byte_span code = {body->code, body->code_bytes};
    for (uint32_t i = 0; i < body->local_count; i++)
        il_add_local(il, body->locals[i].type);
    while (il_offset(il) < code.size) {
        cil_instruction instruction, next;
        if (!cil_decode(code, il_offset(il), &instruction))
            return false;
        if (instruction.op == CIL_CONSTRAINED && cil_decode(code, instruction.next_offset, &next) &&
            next.op == CIL_CALLVIRT && rt_resolve_method(body, next.token) == get_hash_code) {
            il_op(il, CIL_LDIND_REF);
            IL_CALL_FUNCTION(il, hash_quickly, RT_I4, RT_CLASS);
            while (il_offset(il) < next.next_offset)
                il_op(il, CIL_NOP);
        } else if (!copy_instruction(il, body, &instruction)) {
            return false;
        }
    }
    return body->clause_count == 0;
}

static void redirect_key_hash(rt_method *method, jit_implementation *implementation)
{
    const rt_body *body = has_string_keys(method) ? rt_method_body(method) : NULL;
    if (!body)
        return;
    il_builder il = {0};
    /* The methods of one dictionary must agree on the hash, so none may quietly keep its own. */
    if (!copy_with_quick_hash(&il, body)) {
        il.code.size = 0;
        il_throw_new(&il, "System.NotSupportedException", "This class library's Dictionary needs --no-fast-paths.");
    }
    implementation->body = il_finish_body(&il, method);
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

const native hashing_fast_paths[] = {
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
