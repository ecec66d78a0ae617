#include "explain/calls/sequence.h"

#include "explain/decoder.h"
#include "explain/output.h"
#include "explain/sibling.h"
#include "launch/class_library.h"
#include "vm/il_builder.h"
#include "vm/inspect.h"

#include <inttypes.h>

enum { ADDRESS_STEP = 0x1000, FUNCTION_ADDRESS = 0xF00000 };

/* The result, or an argument. */
typedef struct passed_value {
    uint64_t bits;
    abi_c_type type;
} passed_value;

_Static_assert(sizeof(passed_value) == 32, "both word sizes must lay it out alike");

static passed_value value_for(abi_item item, abi_architecture architecture, uint32_t position)
{
    abi_c_type type = item.types[architecture];
    if (!item.is_number && abi_c_is_float(type))
        abi_set_float(&item, position);
    else if (!item.is_number)
        item.bits = type.kind >= RT_U ? (uint64_t)position * ADDRESS_STEP : position;
    return (passed_value){item.bits, type};
}

static rt_type *type_in_il(abi_c_type type)
{
    return rt_primitive(vm_world, type.kind == RT_STRUCT ? RT_U : type.kind);
}

static rt_method *new_caller(arena *a, const passed_value *values, uint32_t count)
{
    rt_type **types = ARENA_ARRAY(a, rt_type *, count);
    abi_c_type *c_types = rt_allocate(vm_world, count, sizeof *c_types);
    il_builder il = {0};
    for (uint32_t i = 0; i < count; i++) {
        rt_kind kind = values[i].type.kind;
        c_types[i] = values[i].type;
        types[i] = type_in_il(values[i].type);
        if (i > 0 && kind >= RT_I)
            il_load_address(&il, (uintptr_t)values[i].bits);
        else if (i > 0)
            il_op_number(&il,
                         kind == RT_R4   ? CIL_LDC_R4
                         : kind == RT_R8 ? CIL_LDC_R8
                         : kind >= RT_I8 ? CIL_LDC_I8
                                         : CIL_LDC_I4,
                         (int64_t)values[i].bits);
    }
    rt_signature callee = {types[0], types + 1, count - 1, .is_unmanaged = true, .c_structs = c_types};
    il_load_address(&il, FUNCTION_ADDRESS);
    il_op_handle(&il, CIL_CALLI, (rt_handle){.signature = rt_new_signature(vm_world, NULL, &callee)});
    il_op(&il, CIL_RET);
    rt_type *owner = rt_core_type(vm_world, RT_CORE_OBJECT);
    return il_finish(&il, rt_new_method(owner, "<caller>", &(rt_signature){.result = types[0]}));
}

/* The float that the instruction at `offset` loads from the data after the code, if it does. */
static bool find_constant(const jit_code *code, uint32_t offset, uint32_t size_bytes, uint64_t *bits)
{
    for (uint32_t i = 0; i < code->fixup_count; i++) {
        const jit_fixup *fixup = &code->fixups[i];
        if (fixup->kind == JIT_OWN_ADDRESS && fixup->code_offset - offset < size_bytes) {
            memcpy(bits, code->bytes + load_u32(code->bytes + fixup->code_offset), sizeof *bits);
            return true;
        }
    }
    return false;
}

static void add_line(buffer *out, const jit_code *code, uint32_t offset, const decoded_instruction *instruction)
{
    buffer_add_text(out, instruction->text);
    uint64_t bits;
    if (find_constant(code, offset, instruction->size_bytes, &bits))
        buffer_printf(out, "  ; holds %" PRIx64, bits);
    else if (strstr(instruction->text, "fs:") || strstr(instruction->text, "gs:"))
        buffer_add_text(out, "  ; for stack walks");
    else if (instruction->immediate == FUNCTION_ADDRESS)
        buffer_add_text(out, "  ; the function");
    buffer_add_u8(out, '\n');
}

static bool list_here(arena *a, const passed_value *values, uint32_t count, ilk_syntax syntax, buffer *out)
{
    arena compilation = {0};
    jit_code code;
    decoded_list instructions = {0};
    jit_request request = {.method = new_caller(a, values, count), .tier = JIT_OPTIMISED};
    bool is_listed = vm_inspect_code(&compilation, &request, &code) &&
                     decode_instructions(a, (byte_span){code.bytes, code.instruction_bytes}, syntax, &instructions);
    uint32_t offset = 0;
    VEC_EACH (instruction, &instructions) {
        add_line(out, &code, offset, instruction);
        offset += instruction->size_bytes;
    }
    arena_free(&compilation);
    return is_listed;
}

const char *call_sequence(arena *a, const abi_prototype *call, abi_architecture architecture, ilk_syntax syntax)
{
    uint32_t count = call->arguments.count + 1;
    passed_value *values = ARENA_ARRAY(a, passed_value, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = value_for(i ? call->arguments.items[i - 1] : call->result, architecture, i);
    buffer code = {0};
    byte_span request = {(const uint8_t *)values, count * (uint32_t)sizeof *values};
    bool is_listed = abi_convention_of(architecture) == ABI_NATIVE
                         ? list_here(a, values, count, syntax, &code)
                         : ask_sibling(SIBLING_WRITES_CALLS, syntax, request, &code);
    const char *text = take_text(a, &code);
    return is_listed ? text : NULL;
}

static bool list_for_sibling(arena *scratch, ilk_syntax syntax, byte_span values, buffer *answer)
{
    if (!vm_world) {
        class_library library = choose_class_library(scratch, (library_request){0});
        rt_world *world = open_world(library, (rt_world_options){0});
        if (!world || !binding_start(library.binding, world, &(binding_options){0}))
            return false;
    }
    return list_here(scratch, arena_copy(scratch, values.bytes, values.size), values.size / sizeof(passed_value),
                     syntax, answer);
}

void serve_call_sequence(void)
{
    serve_sibling(list_for_sibling);
}
