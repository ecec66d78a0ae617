#include "abi/c_calls.h"

bool abi_c_is_sse(abi_c_type type, uint32_t offset)
{
    /* A zero-length integer array forces INTEGER only if it lies after the eightbyte's first byte. */
    return (uint8_t)(type.float_bytes >> offset) && !(uint8_t)(type.integer_bytes >> offset) &&
           (uint8_t)(type.empty_integer_arrays >> offset) <= 1;
}

static abi_c_route classify(const abi_convention *convention, abi_c_type type)
{
    static const abi_byte_set aligned[] = {0x5555, 0x1111, 0x0101};
    if (convention->word_bytes != ABI_EIGHTBYTE)
        return ABI_ALWAYS_IN_MEMORY;
    if (type.size_bytes > ABI_CLASSIFIED_BYTES)
        return ABI_TOO_LARGE;
    for (size_t i = 0; i < COUNT_OF(aligned); i++)
        if (type.starts[i] & ~aligned[i])
            return ABI_MISALIGNED;
    return ABI_IN_REGISTERS;
}

/* Gives each word of the value the next register of its class. If they run out, it takes none. */
static bool take_registers(const abi_registers registers[2], uint32_t word, abi_placer *placer, abi_c_type type,
                           abi_c_location *location)
{
    abi_placer after = *placer;
    *location = (abi_c_location){.route = ABI_IN_REGISTERS};
    for (uint32_t offset = 0; offset < type.size_bytes; offset += word) {
        bool is_sse = abi_c_is_sse(type, offset);
        if (after.used[is_sse] == registers[is_sse].count)
            return false;
        uint32_t rest = type.size_bytes - offset;
        abi_location in_register = {.reg = registers[is_sse].items[after.used[is_sse]++]};
        location->pieces[location->piece_count++] = (abi_c_piece){in_register, offset, rest < word ? rest : word};
    }
    *placer = after;
    return true;
}

abi_c_location abi_c_place_argument(abi_c_call *call, abi_c_type type)
{
    const abi_convention *convention = call->convention;
    if (!type.size_bytes)
        return (abi_c_location){.route = ABI_NOWHERE};
    abi_c_route route = classify(convention, type);
    abi_c_location location;
    if (route == ABI_IN_REGISTERS &&
        take_registers(convention->arguments, convention->word_bytes, &call->placer, type, &location))
        return location;
    abi_c_piece whole = {{ABI_NO_REGISTER, call->placer.stack_bytes}, 0, type.size_bytes};
    call->placer.stack_bytes += (uint32_t)align_up(type.size_bytes, convention->word_bytes);
    return (abi_c_location){route == ABI_IN_REGISTERS ? ABI_OUT_OF_REGISTERS : route, 1, {whole}};
}

abi_c_call abi_c_begin_call(const abi_convention *convention, abi_c_type result)
{
    abi_c_call call = {.convention = convention};
    abi_c_route route = result.kind == RT_STRUCT ? classify(convention, result) : ABI_IN_REGISTERS;
    if (!result.size_bytes && route == ABI_IN_REGISTERS) {
        call.result.route = ABI_NOWHERE;
    } else if (abi_c_is_float(result) && convention->word_bytes != ABI_EIGHTBYTE) {
        call.result.route = ABI_IN_X87;
    } else if (route == ABI_IN_REGISTERS) {
        take_registers(convention->results, convention->word_bytes, &(abi_placer){0}, result, &call.result);
    } else {
        call.result = abi_c_place_argument(&call, abi_c_scalar(convention, RT_U));
        call.result.route = route;
    }
    return call;
}

uint32_t abi_c_popped_bytes(const abi_c_call *call, bool is_stdcall)
{
    if (call->convention->word_bytes == ABI_EIGHTBYTE)
        return 0;
    return is_stdcall ? call->placer.stack_bytes : abi_c_is_in_memory(call->result) ? call->convention->word_bytes : 0;
}

const char *abi_register_name(abi_register reg, uint32_t size_bytes)
{
    static const char *const names[][2] = {{"EAX", "RAX"}, {"ECX", "RCX"}, {"EDX", "RDX"}, {"EBX", "RBX"},
                                           {"ESP", "RSP"}, {"EBP", "RBP"}, {"ESI", "RSI"}, {"EDI", "RDI"},
                                           {"R8D", "R8"},  {"R9D", "R9"}};
    static const char *const float_names[] = {"XMM0", "XMM1", "XMM2", "XMM3", "XMM4", "XMM5", "XMM6", "XMM7"};
    return abi_is_float_register(reg) ? float_names[reg - ABI_XMM0] : names[reg][size_bytes > sizeof(uint32_t)];
}
