/* Unsafe, Interlocked, Volatile and the other methods whose IL is a placeholder for the JIT. */
#include "binding/values.h"
#include "dotnet/natives.h"
#include "vm/il_builder.h"

static void give_constant(jit_implementation *implementation, intptr_t value)
{
    implementation->intrinsic = JIT_CONSTANT;
    implementation->constant = value;
}

static void finish(il_builder *il, rt_method *method, jit_implementation *implementation)
{
    il_op(il, CIL_RET);
    implementation->body = il_finish_body(il, method);
}

static bool has_layout(rt_type *type)
{
    return !type->is_value_type || rt_load_layout(type);
}

static void size_of(rt_method *method, jit_implementation *implementation)
{
    if (has_layout(method->arguments[0]))
        give_constant(implementation, (intptr_t)method->arguments[0]->value.size_bytes);
}

/* The method's own IL throws for the other cases. */
static void bit_cast(rt_method *method, jit_implementation *implementation)
{
    rt_type *from = method->arguments[0], *to = method->arguments[1];
    if (from->is_value_type && to->is_value_type && has_layout(from) && has_layout(to) &&
        from->value.size_bytes == to->value.size_bytes)
        implementation->intrinsic = JIT_REINTERPRET;
}

static void copy_value(rt_method *method, jit_implementation *implementation)
{
    il_builder il = {0};
    il_load_arguments(&il, 0, 2);
    il_op_type(&il, CIL_LDOBJ, method->arguments[0]);
    il_op_type(&il, CIL_STOBJ, method->arguments[0]);
    finish(&il, method, implementation);
}

static void block_operation(rt_method *method, jit_implementation *implementation)
{
    il_builder il = {0};
    il_load_arguments(&il, 0, 3);
    il_op(&il, method->name[0] == 'C' ? CIL_CPBLK : CIL_INITBLK);
    finish(&il, method, implementation);
}

static void clear_block(rt_method *method, jit_implementation *implementation)
{
    il_builder il = {0};
    il_load_argument(&il, 0);
    il_load_int32(&il, 0);
    il_load_argument(&il, 1);
    il_op(&il, CIL_INITBLK);
    finish(&il, method, implementation);
}

/* ilk's cpblk allows the blocks to overlap. */
static void move_block(rt_method *method, jit_implementation *implementation)
{
    il_builder il = {0};
    il_load_arguments(&il, 0, 3);
    il_op(&il, CIL_CPBLK);
    finish(&il, method, implementation);
}

static void compare_bytes(rt_method *method, jit_implementation *implementation)
{
    if (method->argument_count == 0)
        implementation->intrinsic = JIT_SAME_BYTES;
}

static void unbox(rt_method *method, jit_implementation *implementation)
{
    il_builder il = {0};
    il_load_argument(&il, 0);
    il_op_type(&il, CIL_UNBOX, method->arguments[0]);
    finish(&il, method, implementation);
}

/* RuntimeHelpers. */

static bool holds_pointer_to_heap(rt_type *type)
{
    if (type->kind != RT_STRUCT)
        return rt_is_reference(type) || type->kind == RT_BYREF;
    for (const rt_field *field = type->fields; field < type->fields + type->field_count; field++)
        if (!field->is_static && holds_pointer_to_heap(field->type))
            return true;
    return false;
}

static void contains_references(rt_method *method, jit_implementation *implementation)
{
    if (has_layout(method->arguments[0]))
        give_constant(implementation, holds_pointer_to_heap(method->arguments[0]));
}

static void is_bitwise_equatable(rt_method *method, jit_implementation *implementation)
{
    const rt_type *type = method->arguments[0];
    bool is_rune = type->kind == RT_STRUCT && is_class_library(type->assembly) && strcmp(type->name, "Rune") == 0;
    give_constant(implementation, is_rune || (is_primitive(type) && type->kind != RT_R4 && type->kind != RT_R8));
}

static void enum_equals(rt_method *method, jit_implementation *implementation)
{
    il_builder il = {0};
    il_load_arguments(&il, 0, 2);
    il_op(&il, CIL_CEQ);
    finish(&il, method, implementation);
}

static void enum_compare(rt_method *method, jit_implementation *implementation)
{
    rt_type *number = rt_primitive(vm_world, method->arguments[0]->kind);
    rt_method *compare = rt_find_overload(number, "CompareTo", &number, 1);
    if (!compare)
        return;
    il_builder il = {0};
    il_op_number(&il, CIL_LDARGA, 0);
    il_load_argument(&il, 1);
    il_call(&il, CIL_CALL, compare);
    finish(&il, method, implementation);
}

/* Interlocked. The JIT has no atomics narrower than int32. */

static void *not_null(void *location)
{
    if (!location)
        vm_throw(vm_new_fault_exception(JIT_NULL_REFERENCE));
    return location;
}

static uint8_t exchange_byte(_Atomic uint8_t *location, uint8_t value)
{
    return atomic_exchange((_Atomic uint8_t *)not_null(location), value);
}

static uint16_t exchange_half(_Atomic uint16_t *location, uint16_t value)
{
    return atomic_exchange((_Atomic uint16_t *)not_null(location), value);
}

static uint8_t compare_exchange_byte(_Atomic uint8_t *location, uint8_t value, uint8_t comparand)
{
    atomic_compare_exchange_strong((_Atomic uint8_t *)not_null(location), &comparand, value);
    return comparand;
}

static uint16_t compare_exchange_half(_Atomic uint16_t *location, uint16_t value, uint16_t comparand)
{
    atomic_compare_exchange_strong((_Atomic uint16_t *)not_null(location), &comparand, value);
    return comparand;
}

/* The overloads for other types have IL that leads to these. */
static void exchange(rt_method *method, jit_implementation *implementation)
{
    const rt_signature *signature = rt_method_signature(method);
    if (!signature)
        return;
    bool compares = signature->parameter_count == 3;
    rt_kind kind = signature->result->kind;
    if (rt_is_reference(signature->result) || (kind >= RT_I4 && kind <= RT_U))
        implementation->intrinsic = compares ? JIT_COMPARE_EXCHANGE : JIT_EXCHANGE;
    else if (kind == RT_U1)
        implementation->function = compares ? (jit_c_function)compare_exchange_byte : (jit_c_function)exchange_byte;
    else if (kind == RT_U2)
        implementation->function = compares ? (jit_c_function)compare_exchange_half : (jit_c_function)exchange_half;
}

/* A JIT_CONSTANT row has the constant 0. */
const native dotnet_unsafe_natives[] = {
    CLASS("System.Runtime.CompilerServices.Unsafe"),
    INTRINSIC("As", JIT_REINTERPRET),
    INTRINSIC("AsRef", JIT_REINTERPRET),
    INTRINSIC("AsPointer", JIT_REINTERPRET),
    INTRINSIC("Add", JIT_ADD_ELEMENTS),
    INTRINSIC("Subtract", JIT_SUBTRACT_ELEMENTS),
    INTRINSIC("AddByteOffset", JIT_ADD_BYTES),
    INTRINSIC("SubtractByteOffset", JIT_SUBTRACT_BYTES),
    INTRINSIC("ByteOffset", JIT_DISTANCE),
    INTRINSIC("AreSame", JIT_SAME_REFERENCE),
    INTRINSIC("IsAddressLessThan", JIT_IS_BELOW),
    INTRINSIC("IsAddressGreaterThan", JIT_IS_ABOVE),
    INTRINSIC("IsNullRef", JIT_IS_NULL),
    INTRINSIC("NullRef", JIT_CONSTANT),
    INTRINSIC("SkipInit", JIT_CONSTANT),
    INTRINSIC("Read", JIT_READ),
    INTRINSIC("ReadUnaligned", JIT_READ),
    INTRINSIC("Write", JIT_WRITE),
    INTRINSIC("WriteUnaligned", JIT_WRITE),
    COMPUTED("SizeOf", size_of),
    COMPUTED("BitCast", bit_cast),
    COMPUTED("Copy", copy_value),
    COMPUTED("CopyBlock", block_operation),
    COMPUTED("CopyBlockUnaligned", block_operation),
    COMPUTED("InitBlock", block_operation),
    COMPUTED("InitBlockUnaligned", block_operation),
    COMPUTED("Unbox", unbox),

    CLASS("System.Runtime.CompilerServices.RuntimeHelpers"),
    INTRINSIC("GetMethodTable", JIT_DESCRIPTOR_OF),
    INTRINSIC("IsKnownConstant", JIT_CONSTANT),
    INTRINSIC("InitializeArray", JIT_INITIALIZE_ARRAY),
    INTRINSIC("CreateSpan", JIT_SPAN_OF_DATA),
    COMPUTED("IsReferenceOrContainsReferences", contains_references),
    COMPUTED("IsBitwiseEquatable", is_bitwise_equatable),
    COMPUTED("EnumEquals", enum_equals),
    COMPUTED("EnumCompareTo", enum_compare),

    CLASS("System.Runtime.InteropServices.MemoryMarshal"),
    INTRINSIC("GetArrayDataReference(T[])", JIT_SZARRAY_DATA),

    CLASS("System.Span`1"),
    INTRINSIC("get_Length", JIT_SPAN_LENGTH),
    INTRINSIC("get_Item", JIT_SPAN_ITEM),

    CLASS("System.ReadOnlySpan`1"),
    INTRINSIC("get_Length", JIT_SPAN_LENGTH),
    INTRINSIC("get_Item", JIT_SPAN_ITEM),

    CLASS("System.SpanHelpers"),
    COMPUTED("Memmove", move_block),
    COMPUTED("SequenceEqual", compare_bytes),
    COMPUTED("ClearWithoutReferences", clear_block),

    CLASS("System.Buffer"),
    NATIVE("BulkMoveWithWriteBarrier", gc_move_references),

    CLASS("System.Threading.Interlocked"),
    COMPUTED("Exchange", exchange),
    COMPUTED("CompareExchange", exchange),
    INTRINSIC("ExchangeAdd", JIT_FETCH_ADD),
    INTRINSIC("MemoryBarrier", JIT_MEMORY_BARRIER),

    CLASS("System.Threading.Volatile"),
    INTRINSIC("Read", JIT_VOLATILE_READ),
    INTRINSIC("Write", JIT_VOLATILE_WRITE),
    INTRINSIC("ReadBarrier", JIT_MEMORY_BARRIER),
    INTRINSIC("WriteBarrier", JIT_MEMORY_BARRIER),

    CLASS("System.Threading.Thread"),
    INTRINSIC("FastPollGC", JIT_CONSTANT), /* the collector stops threads anywhere */
    END_OF_NATIVES,
};
