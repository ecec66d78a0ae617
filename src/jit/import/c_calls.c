/* Both sides of a call by C's convention, as abi/c_calls.h classifies it. A struct is split into words by storing it to
 * a temporary and loading them. */
#include "abi/c_calls.h"
#include "gc/transitions.h"
#include "jit/import/importer.h"

/* A scalar, or one word of a struct, and the register or stack location in which it is passed. */
typedef struct c_word {
    abi_location location;
    uint32_t offset;
    ir_storage storage;
    ir_node *node;
} c_word;

typedef VEC(c_word) c_words;

/* Position 0 is the result. */
static abi_c_type c_type_at(const rt_signature *signature, uint32_t position)
{
    if (signature->c_structs && signature->c_structs[position].kind == RT_STRUCT)
        return signature->c_structs[position];
    return abi_c_type_as_is(position ? signature->parameters[position - 1] : signature->result);
}

static c_words words_of_struct(ir_function *fn, abi_c_location location)
{
    uint32_t word_bytes = fn->convention->word_bytes;
    c_words words = {0};
    if (location.pieces[0].size_bytes > ABI_BY_VALUE_LIMIT_BYTES)
        import_unsupported(fn, "passing a struct of more than 32 kB to or from C by value");
    for (const abi_c_piece *piece = location.pieces; piece < location.pieces + location.piece_count; piece++) {
        bool is_float = piece->location.reg != ABI_NO_REGISTER && abi_is_float_register(piece->location.reg);
        for (uint32_t done = 0; done < piece->size_bytes; done += word_bytes) {
            bool is_wide = word_bytes == sizeof(int64_t) && piece->size_bytes - done > sizeof(int32_t);
            ir_storage storage = is_float ? (is_wide ? IR_FLOAT64 : IR_FLOAT32) : is_wide ? IR_INT64 : IR_INT32;
            abi_location of_word = {piece->location.reg, piece->location.stack_offset + done};
            VEC_PUSH(fn->arena, &words, (c_word){of_word, piece->offset + done, storage, NULL});
        }
    }
    return words;
}

static ir_node *room_for(ir_function *fn, abi_c_type type)
{
    return ir_new_slot(fn, (uint32_t)align_up(type.size_bytes, ABI_EIGHTBYTE))->address;
}

static ir_access at_word(const c_word *word)
{
    return ir_at((int32_t)word->offset);
}

static c_words cut_struct(ir_function *fn, rt_type *type, abi_c_type c_type, abi_c_location location,
                          import_value value)
{
    ir_node *address = type->kind == RT_STRUCT ? room_for(fn, c_type) : import_coerce(fn, type, value).node;
    if (type->kind == RT_STRUCT)
        import_store(fn, type, import_at(address, 0), value);
    c_words words = words_of_struct(fn, location);
    VEC_EACH (word, &words)
        word->node = ir_load(fn, word->storage, address, at_word(word));
    return words;
}

static import_value struct_at(ir_function *fn, rt_type *type, ir_node *address)
{
    return type->kind == RT_STRUCT ? import_load(fn, type, import_at(address, 0)) : import_scalar(address);
}

static import_value join_struct(ir_function *fn, rt_type *type, abi_c_type c_type, c_words words)
{
    ir_node *address = room_for(fn, c_type);
    VEC_EACH (word, &words)
        ir_store(fn, word->storage, address, at_word(word), word->node);
    return struct_at(fn, type, address);
}

static ir_node *append_arrival(ir_function *fn, ir_node *call, ir_storage storage, abi_location location)
{
    ir_node *node = ir_new_node(fn, call ? IR_RESULT : IR_PARAMETER, ir_storage_type(storage), call != NULL);
    node->storage = storage;
    node->location = location;
    if (call) {
        node->in[0] = call;
        call->call->results[call->call->result_count++] = node;
    }
    return ir_append(fn, node);
}

static c_words arrived_struct(ir_function *fn, ir_node *call, abi_c_location location)
{
    c_words words = words_of_struct(fn, location);
    VEC_EACH (word, &words)
        word->node = append_arrival(fn, call, word->storage, word->location);
    return words;
}

/* Calls from managed code. */

static void pass_scalar(ir_function *fn, c_words *passed, abi_c_location location, ir_node *node)
{
    enum { HALF_BITS = 32 };
    abi_location first = location.pieces[0].location;
    if (node->type == IR_I64 && fn->word != IR_I64) {
        ir_node *high = ir_resize(fn, IR_I32, false, ir_binary_with(fn, IR_SHR, node, HALF_BITS));
        VEC_PUSH(fn->arena, passed, (c_word){.location = abi_upper_half(fn->convention, first), .node = high});
        node = ir_resize(fn, IR_I32, false, node);
    }
    VEC_PUSH(fn->arena, passed, (c_word){.location = first, .node = node});
}

static void pass_arguments(ir_function *fn, const import_call *call, abi_c_call *c_call, c_words *passed)
{
    const rt_signature *signature = call->signature;
    if (signature->has_this)
        pass_scalar(fn, passed, abi_c_place_argument(c_call, abi_c_scalar(fn->convention, RT_U)),
                    import_coerce_scalar(fn, ir_storage_for(fn->word), call->arguments[0]));
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        rt_type *type = signature->parameters[i];
        import_value value = call->arguments[signature->has_this + i];
        abi_c_type c_type = c_type_at(signature, i + 1);
        abi_c_location location = abi_c_place_argument(c_call, c_type);
        if (c_type.kind != RT_STRUCT) {
            pass_scalar(fn, passed, location, import_coerce(fn, type, value).node);
            continue;
        }
        c_words words = cut_struct(fn, type, c_type, location, value);
        VEC_EACH (word, &words)
            VEC_PUSH(fn->arena, passed, *word);
    }
}

static ir_node *append_c_call(ir_function *fn, const abi_c_call *c_call, c_words passed, ir_node *pointer)
{
    abi_location *locations = ARENA_ARRAY(fn->arena, abi_location, passed.count + 1);
    ir_node *node = ir_new_node(fn, IR_CALL, IR_VOID, passed.count + 1);
    for (uint32_t i = 0; i < passed.count; i++) {
        locations[i] = passed.items[i].location;
        node->in[i] = passed.items[i].node;
    }
    node->in[passed.count] = pointer;
    ir_call plan = {.dispatch = IR_CALL_POINTER,
                    .argument_count = passed.count,
                    .is_unmanaged = true,
                    .locations = locations,
                    .taken = c_call->placer};
    fn->calls_c_often |= fn->current->frequency > 1;
    node->call = arena_copy(fn->arena, &plan, sizeof plan);
    return ir_append(fn, node);
}

/* C leaves the upper bits of a narrow result undefined. The back end moves a float from the x87 to XMM0. */
static ir_node *scalar_result(ir_function *fn, ir_node *call, rt_type *type, abi_c_location location)
{
    ir_storage storage = ir_storage_of(fn, type->kind);
    abi_location arrival = location.route == ABI_IN_X87 ? (abi_location){.reg = ABI_XMM0} : location.pieces[0].location;
    if (storage > IR_UINT16)
        return append_arrival(fn, call, storage, arrival);
    return ir_extend(fn, storage, append_arrival(fn, call, IR_INT32, arrival));
}

/* A collection does not scan the registers or frames of C, so the caller keeps alive every argument that may point into
 * the heap. */
static void keep_arguments_alive(ir_function *fn, const rt_signature *signature, c_words passed)
{
    bool has_references = signature->has_this;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const rt_type *type = signature->parameters[i];
        has_references |=
            type->kind == RT_BYREF || rt_is_reference(type) || (type->kind == RT_STRUCT && type->value.reference_count);
    }
    VEC_EACH (word, &passed)
        if (has_references && !ir_is_float(word->node->type) && !ir_is_constant(word->node))
            ir_unary(fn, IR_KEEP_ALIVE, IR_VOID, word->node);
}

static import_value result_from_c(ir_function *fn, const rt_signature *signature, const abi_c_call *c_call,
                                  ir_node *call, ir_node *result_address)
{
    rt_type *type = signature->result;
    abi_c_type c_type = c_type_at(signature, 0);
    if (result_address)
        return struct_at(fn, type, result_address);
    if (c_type.kind == RT_STRUCT)
        return join_struct(fn, type, c_type, arrived_struct(fn, call, c_call->result));
    return import_scalar(type->kind == RT_VOID ? NULL : scalar_result(fn, call, type, c_call->result));
}

import_value import_call_to_c(ir_function *fn, const import_call *call, ir_node *pointer)
{
    abi_c_type c_type = c_type_at(call->signature, 0);
    abi_c_call c_call = abi_c_begin_call(fn->convention, c_type);
    c_words passed = {0};
    ir_node *result_address = abi_c_is_in_memory(c_call.result) ? room_for(fn, c_type) : NULL;
    if (result_address)
        pass_scalar(fn, &passed, c_call.result, result_address);
    pass_arguments(fn, call, &c_call, &passed);
    ir_node *node = append_c_call(fn, &c_call, passed, pointer);
    import_value result = result_from_c(fn, call->signature, &c_call, node, result_address);
    keep_arguments_alive(fn, call->signature, passed);
    return result;
}

/* Calls from C. */

import_value *import_parameters_from_c(ir_function *fn, const rt_signature *signature, bool takes_delegate,
                                       ir_node **result_address)
{
    abi_c_call c_call = abi_c_begin_call(fn->convention, c_type_at(signature, 0));
    *result_address = abi_c_is_in_memory(c_call.result)
                          ? append_arrival(fn, NULL, ir_storage_for(fn->word), c_call.result.pieces[0].location)
                          : NULL;
    import_value *arguments = ARENA_ARRAY(fn->arena, import_value, signature->parameter_count);
    c_words *structs = ARENA_ARRAY(fn->arena, c_words, signature->parameter_count);
    uint32_t passed_count = signature->parameter_count - takes_delegate;
    if (takes_delegate)
        arguments[passed_count].node =
            append_arrival(fn, NULL, IR_INT32, (abi_location){.reg = fn->convention->hidden_argument});
    for (uint32_t i = 0; i < passed_count; i++) {
        abi_c_type c_type = c_type_at(signature, i + 1);
        abi_c_location location = abi_c_place_argument(&c_call, c_type);
        if (c_type.kind == RT_STRUCT)
            structs[i] = arrived_struct(fn, NULL, location);
        else
            arguments[i].node = append_arrival(fn, NULL, ir_storage_of(fn, c_type.kind), location.pieces[0].location);
    }
    /* The structs are put together only now, because no other node may come between the IR_PARAMETERs. */
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (structs[i].count)
            arguments[i] = join_struct(fn, signature->parameters[i], c_type_at(signature, i + 1), structs[i]);
    fn->incoming_stack_bytes = c_call.placer.stack_bytes;
    fn->popped_bytes = abi_c_popped_bytes(&c_call, signature->is_stdcall);
    fn->c_signature = signature;
    fn->entry_from_c = ir_new_slot(fn, sizeof(gc_entry));
    fn->entry_from_c->is_fixed = true;
    IMPORT_HELPER(fn, JIT_ENTER_FROM_C, IR_VOID, fn->entry_from_c->address);
    return arguments;
}

ir_node_list import_results_for_c(ir_function *fn, import_value value, ir_node *result_address)
{
    rt_type *type = fn->c_signature->result;
    abi_c_type c_type = c_type_at(fn->c_signature, 0);
    ir_node_list results = {0};
    if (result_address && type->kind == RT_STRUCT)
        import_store(fn, type, import_at(result_address, 0), value);
    else if (result_address)
        IMPORT_HELPER(fn, JIT_MOVE_BYTES, IR_VOID, result_address, value.node,
                      ir_constant(fn, fn->word, c_type.size_bytes));

    if (result_address) {
        VEC_PUSH(fn->arena, &results, result_address);
    } else if (c_type.kind == RT_STRUCT) {
        c_words words = cut_struct(fn, type, c_type, abi_c_begin_call(fn->convention, c_type).result, value);
        VEC_EACH (word, &words)
            VEC_PUSH(fn->arena, &results, word->node);
    } else if (c_type.kind != RT_VOID) {
        VEC_PUSH(fn->arena, &results, import_coerce(fn, type, value).node);
    }
    IMPORT_HELPER(fn, JIT_LEAVE_TO_C, IR_VOID, fn->entry_from_c->address);
    return results;
}
