/* A plain sentence for each instruction, from its family's template: "add total and values[i]".
 *
 * The instruction that pushes a value gives it a name, which is used until a store might make it wrong. */
#include "explain/families.h"
#include "explain/listing.h"
#include "explain/output.h"

#include <ctype.h>

enum { LONGEST_NAME = 32, MOST_NAMED_ARGUMENTS = 4 };

typedef struct value_name {
    const char *text;
    bool reads_memory;  /* a field or an element */
    uint32_t variables; /* the variables that it mentions: a bit for each, by index modulo 32 */
} value_name;

typedef struct narrator {
    arena *memory;
    const listed_method *method;
    uint32_t index;    /* of the current step */
    value_name *names; /* by step: the name of the value that it pushed */
    /* For each variable, and for memory: one more than the index of the last step that changed it. */
    uint32_t variable_changes[32], memory_change;
} narrator;

static const flow_step *current_step(const narrator *n)
{
    return &n->method->flow.steps[n->index];
}

static const flow_value *input_of(const narrator *n, uint32_t position)
{
    const flow_step *step = current_step(n);
    return flow_peek(step->before, step->pops - 1 - position);
}

static bool is_outdated(const narrator *n, const value_name *name, uint32_t pushed_by)
{
    /* If the value was pushed outside the current loop, a store later in the loop may already have run. */
    const flow_block *blocks = n->method->flow.graph.blocks;
    const listed_instruction *instructions = n->method->instructions;
    if (blocks[instructions[n->index].block].loop_depth > blocks[instructions[pushed_by].block].loop_depth)
        return name->variables || name->reads_memory;
    for (uint32_t bit = 0; bit < COUNT_OF(n->variable_changes); bit++)
        if (name->variables >> bit & 1 && n->variable_changes[bit] > pushed_by)
            return true;
    return name->reads_memory && n->memory_change > pushed_by;
}

static value_name name_of_input(const narrator *n, uint32_t position)
{
    const flow_value *value = input_of(n, position);
    if (current_step(n)->pops - position > flow_depth(current_step(n)->before))
        return (value_name){.text = "a missing value"};
    if (value->traits & FLOW_CAUGHT)
        return (value_name){.text = "the exception"};
    if (value->traits & FLOW_MERGED || value->pushed_by >= n->index || !n->names[value->pushed_by].text)
        return (value_name){.text = "the value"};
    value_name name = n->names[value->pushed_by];
    if (!is_outdated(n, &name, value->pushed_by))
        return name;
    return (value_name){.text = strchr(name.text, ' ') ? "the earlier value"
                                                       : arena_printf(n->memory, "the earlier %s", name.text)};
}

/* Appends a type's name without its namespace or enclosing class. */
static void add_short_type(buffer *out, const rt_type *type)
{
    if (type && type->name && type->name_space && *type->name_space && !type->definition &&
        (type->kind == RT_CLASS || type->kind == RT_STRUCT || type->is_enum))
        buffer_add_text(out, type->name);
    else
        flow_print_type(out, type);
}

static void add_operand(buffer *out, const narrator *n)
{
    const flow_step *step = current_step(n);
    const cil_instruction *in = &step->instruction;
    const flow_graph *graph = &n->method->flow.graph;
    const char *operand = n->method->instructions[n->index].operand;
    if (flow_names_variable(in->op)) {
        uint32_t index = flow_variable_index(graph, in);
        bool exists = index < (in->op >= CIL_LDLOC ? graph->variable_count : graph->argument_count);
        buffer_add_text(out, exists ? n->method->variables[index].name : "a variable that does not exist");
    } else if (in->op == CIL_LDC_I4) {
        buffer_printf(out, "%d", (int)in->integer);
    } else if (step->member.field) {
        buffer_add_text(out, step->member.field->name);
    } else if (step->member.method && in->op == CIL_NEWOBJ) {
        add_short_type(out, step->member.method->owner);
    } else if (step->member.method) {
        buffer_add_text(out, step->member.method->name);
    } else if (step->member.type && cil_has_token(in->op) && in->op != CIL_LDSTR) {
        add_short_type(out, step->member.type);
    } else {
        buffer_add_text(out, text_width(operand) > LONGEST_NAME ? "given here" : operand);
    }
}

static void add_call(buffer *out, const narrator *n)
{
    const flow_step *step = current_step(n);
    bool has_receiver =
        step->instruction.op != CIL_NEWOBJ && step->signature && step->signature->has_this && step->pops;
    if (step->member.method)
        add_operand(out, n);
    else
        buffer_add_text(out, "the method");
    buffer_add_u8(out, '(');
    if (step->pops - has_receiver > MOST_NAMED_ARGUMENTS)
        buffer_printf(out, "%u arguments", step->pops - has_receiver);
    else
        for (uint32_t i = has_receiver; i < step->pops; i++)
            buffer_printf(out, "%s%s", i > has_receiver ? ", " : "", name_of_input(n, i).text);
    buffer_add_u8(out, ')');
    if (has_receiver)
        buffer_printf(out, " on %s", name_of_input(n, 0).text);
}

static void fill_in_particular(buffer *out, const char *name, size_t length, const void *context)
{
    const narrator *n = context;
    if (isdigit((unsigned char)*name)) {
        const char *text = name_of_input(n, (uint32_t)(*name - '0')).text;
        bool is_dereferenced = *text == '&' && name[length + 1] == '.';
        buffer_add_text(out, text + is_dereferenced);
    } else if (*name == 't') {
        buffer_add_text(out, type_in_mnemonic(current_step(n)->written_op));
    } else if (*name == 'c') {
        add_call(out, n);
    } else {
        add_operand(out, n);
    }
}

static const char *filled(const narrator *n, const char *template)
{
    buffer text = {0};
    fill_template(&text, template, fill_in_particular, n);
    return take_text(n->memory, &text);
}

static uint32_t variable_bit(const narrator *n)
{
    return flow_variable_index(&n->method->flow.graph, &current_step(n)->instruction) % COUNT_OF(n->variable_changes);
}

/* Names the value that the current step pushes. A compound name such as values[i] depends on all that its parts do. */
static value_name name_of_result(const narrator *n, const opcode_family *family)
{
    const flow_step *step = current_step(n);
    cil_op op = step->instruction.op;
    if (op == CIL_DUP)
        return name_of_input(n, 0);
    value_name name = {.text = filled(n, family->result), .reads_memory = op == CIL_LDSFLD};
    if (op == CIL_LDARG || op == CIL_LDLOC) {
        uint32_t index = flow_variable_index(&n->method->flow.graph, &step->instruction);
        name.variables = UINT32_C(1) << variable_bit(n);
        name.reads_memory =
            index < n->method->flow.graph.variable_count && n->method->flow.graph.variables[index].is_address_taken;
    }
    bool is_access = strstr(family->result, "{0}.") || strstr(family->result, "{0}["), is_address = *name.text == '&';
    for (uint32_t i = 0; strstr(family->result, "{0}") && i < step->pops; i++) {
        value_name part = name_of_input(n, i);
        if (text_width(name.text) > LONGEST_NAME || (is_access && strncmp(part.text, "the ", strlen("the ")) == 0))
            return (value_name){.text = is_address ? "the address" : "the value"};
        name.variables |= part.variables;
        name.reads_memory |= part.reads_memory || (is_access && !is_address);
    }
    return name;
}

static void note_changes(narrator *n)
{
    const flow_step *step = current_step(n);
    cil_op op = step->instruction.op;
    bool is_store = step->pops && !step->pushes && cil_ops[op].flow == CIL_FLOW_NEXT && op != CIL_POP;
    if (op == CIL_STARG || op == CIL_STLOC)
        n->variable_changes[variable_bit(n)] = n->index + 1;
    else if (is_store || cil_ops[op].flow == CIL_FLOW_CALL)
        n->memory_change = n->index + 1;
}

static const char *sentence_template(const flow_step *step, const opcode_family *family)
{
    return step->instruction.op == CIL_RET && !step->pops ? "return" : family->sentence;
}

void write_sentences(arena *a, listed_method *method)
{
    narrator n = {.memory = a, .method = method, .names = ARENA_ARRAY(a, value_name, method->flow.step_count)};
    for (; n.index < method->flow.step_count; n.index++) {
        const flow_step *step = current_step(&n);
        const opcode_family *family = family_of(step->written_op);
        method->instructions[n.index].sentence = filled(&n, sentence_template(step, family));
        if (family->result)
            n.names[n.index] = name_of_result(&n, family);
        note_changes(&n);
    }
}
