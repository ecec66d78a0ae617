#include "jit/ir_text.h"

#include "jit/lanes.h"

#include "jit/fold.h"

#include <ctype.h>
#include <inttypes.h>

#define AS_NAME(id, traits) [IR_##id] = #id,
static const char *const op_names[IR_OP_COUNT] = {IR_OPS(AS_NAME)};
#undef AS_NAME

static const char *const type_names[] = {"void", "i32", "i64", "f32", "f64", "ref", "packed", "vector"};
static const char *const storage_names[] = {"i8",  "u8",  "i16", "u16",   "i32",   "u32",    "i64",
                                            "f32", "f64", "ref", "2xf32", "3xf32", "packed", "vector"};
static const char *const condition_names[] = {"eq", "ne", "lt", "ge", "gt", "le", "ult", "uge", "ugt", "ule"};
static const char *const fault_names[JIT_FAULT_COUNT] = {"null", "range",        "overflow",        "zero",    "finite",
                                                         "cast", "element-type", "delegate-target", "argument"};

static void print_vector(buffer *out, const ir_node *constant)
{
    uint32_t count = (constant->type == IR_PACKED ? IR_PACKED_BYTES : IR_VECTOR_BYTES) / sizeof(uint64_t);
    for (uint32_t i = 0; i < count; i++)
        buffer_printf(out, "%c%" PRIx64, i ? ' ' : '<', ir_constant_lane(constant, i, sizeof(uint64_t)));
    buffer_add_u8(out, '>');
}

static void print_operand(buffer *out, const ir_node *node)
{
    if (node->op == IR_SLOT)
        buffer_printf(out, "slot%u", node->slot->index);
    else if (!ir_is_constant(node))
        buffer_printf(out, "v%u", node->id);
    else if (ir_is_simd(node->type))
        print_vector(out, node);
    else if (ir_is_float(node->type))
        buffer_printf(out, "%.17g", ir_float_value(node));
    else if (node->type == IR_REF)
        buffer_printf(out, "<%s>", node->class ? node->class->name : "null");
    else
        buffer_printf(out, "%" PRId64, node->bits);
}

static void print_variant(buffer *out, const ir_node *node)
{
    ir_op op = node->op;
    if (op == IR_LOAD || op == IR_STORE || op == IR_EXTEND || (op >= IR_BROADCAST && op <= IR_WITH_LANE))
        buffer_printf(out, ".%s", storage_names[node->storage]);
    else if (op == IR_COMPARE)
        buffer_printf(out, ".%s", condition_names[node->condition]);
    else if (op == IR_CHECK)
        buffer_printf(out, ".%s", fault_names[node->fault]);
    else if (op >= IR_ADD && op <= IR_MUL_CHECKED && node->is_unsigned)
        buffer_add_text(out, ".un");
}

static void print_subject(buffer *out, const ir_node *node)
{
    if ((node->op == IR_LOAD || node->op == IR_STORE) && node->access.offset)
        buffer_printf(out, " [%+d]", node->access.offset);
    if (node->op == IR_LANE || node->op == IR_WITH_LANE)
        buffer_printf(out, " [+%u]", node->lane_offset);
    if (node->op == IR_INSTRUCTION && node->instruction.immediate)
        buffer_printf(out, " [%u]", node->instruction.immediate);
    if (node->op == IR_COPY || node->op == IR_ZERO)
        buffer_printf(out, " [%u bytes]", node->size_bytes);
    if (node->op == IR_CALL && node->call->method) {
        buffer_add_text(out, node->call->dispatch == IR_CALL_TABLE ? " virtual " : " ");
        rt_print_method(out, node->call->method);
    }
    const rt_type *type = node->op == IR_IS_INSTANCE ? node->tested_type : node->class;
    if (type) {
        buffer_add_text(out, node->is_exact ? " exactly " : " ");
        rt_print_type(out, type);
    }
}

void ir_print_node(buffer *out, const ir_node *node)
{
    if (node->type != IR_VOID)
        buffer_printf(out, "v%u:%s = ", node->id, type_names[node->type]);
    bool is_instruction = node->op == IR_INSTRUCTION || node->op == IR_EFFECT;
    for (const char *letter = is_instruction ? ir_instruction_name(node) : op_names[node->op]; *letter; letter++)
        buffer_add_u8(out, (uint8_t)tolower(*letter));
    print_variant(out, node);
    for (uint32_t i = 0; i < node->input_count && node->op != IR_RESULT; i++) {
        buffer_add_text(out, i ? ", " : " ");
        print_operand(out, node->in[i]);
    }
    print_subject(out, node);
}

static void print_blocks(buffer *out, const char *label, const ir_block_list *blocks)
{
    if (blocks->count > 0)
        buffer_add_text(out, label);
    VEC_EACH (block, blocks)
        buffer_printf(out, " b%u", (*block)->id);
}

void ir_print(buffer *out, const ir_function *fn)
{
    IR_EACH_BLOCK (block, fn) {
        buffer_printf(out, "  b%u: x%.3g", block->id, block->frequency);
        print_blocks(out, block->is_landing ? " landing from" : " from", &block->predecessors);
        IR_EACH_IN_BLOCK (node, block) {
            buffer_add_text(out, "\n    ");
            ir_print_node(out, node);
        }
        print_blocks(out, " ->", &block->successors);
        buffer_add_u8(out, '\n');
    }
}
