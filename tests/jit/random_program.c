/* Prints an IL assembly of random, valid programs. The seed decides the structs that they share, and the seed and a
 * program's number decide that program, so one can be printed again by itself.
 *
 * A program is a few methods over numbers of every width, structs, objects, arrays and managed pointers. It mixes what
 * it computes, what it throws and what it leaves in memory into one number, which is its line of output. Where
 * ECMA-335 leaves a result open, it is one that .NET 10 and ilk define alike for both word sizes.
 * Each statement
 * is a line of IL, so a program that shows a fault is reduced by deleting lines. */
#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { STRUCT_COUNT = 8, FIELD_LIMIT = 9, METHOD_COUNT = 3, PARAMETER_LIMIT = 10, LOCAL_LIMIT = 9, ARRAY_COUNT = 3 };
enum { LOOP_DEPTH_LIMIT = 3, LONGEST_ARRAY = 39, WORK_LIMIT = 600, STORED_DEPTH = 2 };
/* One program in HOT_SPACING runs often enough to pass through both tiers. */
enum { ROUNDS = 4, HOT_ROUNDS = 1100, HOT_SPACING = 100 };

/* clang-format off */
typedef enum type {
    INT32, INT64, FLOAT32, FLOAT64, /* what the stack holds */
    INT8, UINT8, INT16, UINT16, UINT32,
    NODE, FIRST_STRUCT, TYPE_COUNT = FIRST_STRUCT + STRUCT_COUNT
} type;

static const struct { const char *name, *load, *store; } types[TYPE_COUNT] = {
    {"int32", "i4", "i4"}, {"int64", "i8", "i8"}, {"float32", "r4", "r4"}, {"float64", "r8", "r8"},
    {"int8", "i1", "i1"}, {"uint8", "u1", "i1"}, {"int16", "i2", "i2"}, {"uint16", "u2", "i2"}, {"uint32", "u4", "i4"},
    {"class Node", "ref", "ref"},
    {.name = "valuetype S0"}, {.name = "valuetype S1"}, {.name = "valuetype S2"}, {.name = "valuetype S3"},
    {.name = "valuetype S4"}, {.name = "valuetype S5"}, {.name = "valuetype S6"}, {.name = "valuetype S7"},
};
/* clang-format on */

typedef struct shape {
    type fields[FIELD_LIMIT];
    uint32_t field_count;
} shape;

typedef struct variable {
    type type;
    bool is_byref;
} variable;

typedef struct method {
    type result;
    variable variables[PARAMETER_LIMIT + LOCAL_LIMIT]; /* parameters first */
    uint32_t parameter_count, variable_count;
    type arrays[ARRAY_COUNT]; /* the elements of the arrays that it keeps in locals */
    bool is_virtual;
    uint32_t work; /* about how many statements a call runs */
} method;

typedef struct generator {
    uint64_t state;
    shape shapes[TYPE_COUNT];
    uint32_t program, method_count, label_count, loop_depth;
    method methods[METHOD_COUNT], *method;
    uint32_t repeats; /* how often the statement at hand runs */
    bool is_in_region;
    uint32_t escape_label; /* where the innermost try block or catch handler may leave to; 0 for nowhere */
} generator;

static uint32_t below(generator *g, uint32_t limit)
{
    g->state = g->state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((g->state >> 32) * limit >> 32);
}

static bool one_in(generator *g, uint32_t count)
{
    return below(g, count) == 0;
}

#define ONE_OF(g, ...) pick(g, (const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *const[]){__VA_ARGS__})))

static const char *pick(generator *g, const char *const *choices, size_t count)
{
    return choices[below(g, (uint32_t)count)];
}

static PRINTF_LIKE(1, 2) void emit(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vprintf(format, arguments);
    (void)putchar(' ');
    va_end(arguments);
}

/* Types. */

static bool is_float(type t)
{
    return t == FLOAT32 || t == FLOAT64;
}

static type on_stack(type t)
{
    return t >= INT8 && t <= UINT32 ? INT32 : t;
}

static type any_number(generator *g)
{
    return one_in(g, 2) ? INT32 : (type)below(g, FLOAT64 + 1);
}

static type any_type(generator *g)
{
    return one_in(g, 2) ? any_number(g) : (type)below(g, TYPE_COUNT);
}

/* Mostly one that the method has a variable of. */
static type familiar_type(generator *g)
{
    return one_in(g, 4) ? any_type(g) : g->method->variables[below(g, g->method->variable_count)].type;
}

/* A type of place that can hold such a value. */
static type storage_for(generator *g, type t)
{
    for (uint32_t tries = 0; t == INT32 && tries < 3; tries++) {
        type other = one_in(g, 3) ? g->method->arrays[below(g, ARRAY_COUNT)] : familiar_type(g);
        if (on_stack(other) == INT32)
            return other;
    }
    return t;
}

/* Places. */

typedef enum access { LOAD, STORE, ADDRESS } access;

static void value(generator *g, type t, uint32_t depth);
static void place(generator *g, type t, access how, uint32_t depth);

/* Emits the value to be stored, if any, and gives the instruction that goes with the access. */
static const char *operate(generator *g, type t, access how, const char *const instructions[3])
{
    if (how == STORE)
        value(g, on_stack(t), STORED_DEPTH);
    return instructions[how];
}

#define OPERATE(g, t, how, ...) operate(g, t, how, (const char *const[]){__VA_ARGS__})

static void through_pointer(generator *g, type t, access how)
{
    bool is_short = types[t].load && !one_in(g, 4);
    if (how == STORE)
        value(g, on_stack(t), STORED_DEPTH);
    if (how != ADDRESS && is_short)
        emit("%sind.%s", how == LOAD ? "ld" : "st", how == LOAD ? types[t].load : types[t].store);
    else if (how != ADDRESS)
        emit("%sobj %s", how == LOAD ? "ld" : "st", types[t].name);
}

static bool in_variable(generator *g, type t, access how)
{
    const method *m = g->method;
    for (uint32_t left = m->variable_count, i = below(g, left); left > 0; left--, i = (i + 1) % m->variable_count) {
        if (m->variables[i].type != t)
            continue;
        const char *home = i < m->parameter_count ? "arg" : "loc";
        if (m->variables[i].is_byref) {
            emit("ld%s v%u", home, i);
            through_pointer(g, t, how);
        } else {
            emit("%s%s%s v%u", OPERATE(g, t, how, "ld", "st", "ld"), home, how == ADDRESS ? "a" : "", i);
        }
        return true;
    }
    return false;
}

static bool in_struct(generator *g, type t, access how, uint32_t depth)
{
    for (uint32_t tries = 0; tries < 6; tries++) {
        type holder = familiar_type(g);
        const shape *s = &g->shapes[holder];
        uint32_t field = s->field_count ? below(g, s->field_count) : 0;
        if (!s->field_count || s->fields[field] != t)
            continue;
        if (how == LOAD && one_in(g, 2))
            value(g, holder, depth);
        else
            place(g, holder, ADDRESS, depth);
        emit("%s %s %s::f%u", OPERATE(g, t, how, "ldfld", "stfld", "ldflda"), types[t].name, types[holder].name, field);
        return true;
    }
    return false;
}

static void array_of(generator *g, type t)
{
    uint32_t local = below(g, ARRAY_COUNT);
    if (g->method->arrays[local] == t || g->method->arrays[local = 0] == t)
        emit("ldloc array%u", local);
    else
        emit("ldsfld %s[] World::%s%u", types[t].name, ONE_OF(g, "a", "b"), t);
}

/* Nearly always in range. */
static void subscript(generator *g, uint32_t depth)
{
    if (g->loop_depth > 0 && !one_in(g, 3)) {
        emit("ldloc counter%u", below(g, g->loop_depth));
        if (one_in(g, 8))
            emit("ldc.i4.1 %s", ONE_OF(g, "add", "shr", "shr", "xor", "sub"));
    } else if (one_in(g, 3)) {
        emit("ldc.i4 %u", below(g, one_in(g, 20) ? LONGEST_ARRAY : 8));
    } else {
        value(g, INT32, depth > 0);
        emit("%s",
             one_in(g, 30) ? "ldc.i4 31 and" : ONE_OF(g, "ldc.i4.7 and", "ldc.i4.5 rem.un", "ldc.i4.3 and conv.i"));
    }
}

static void in_array(generator *g, type t, access how, uint32_t depth)
{
    array_of(g, t);
    subscript(g, depth);
    const char *instruction = OPERATE(g, t, how, "ldelem", "stelem", "ldelema");
    if (how != ADDRESS && types[t].load && !one_in(g, 4))
        emit("%s.%s", instruction, how == LOAD ? types[t].load : types[t].store);
    else
        emit("%s %s", instruction, types[t].name);
}

static void in_grid(generator *g, type t, access how)
{
    const char *name = types[t].name;
    emit("ldsfld %s[0...,0...] World::grid%u", name, t);
    value(g, INT32, 0);
    /* .NET checks the indexes of Set before it works out the value. */
    emit("ldc.i4 %d and", one_in(g, 20) && how != STORE ? 3 : 1);
    value(g, INT32, 0);
    emit("ldc.i4.3 rem.un");
    const char *accessor = OPERATE(g, t, how, "Get", "Set", "Address");
    emit("call instance %s%s %s[0...,0...]::%s(int32, int32%s%s)", how == STORE ? "void" : name,
         how == ADDRESS ? "&" : "", name, accessor, how == STORE ? ", " : "", how == STORE ? name : "");
}

static void place(generator *g, type t, access how, uint32_t depth)
{
    uint32_t choice = below(g, 24);
    uint32_t inner = depth - (depth > 0);
    if ((choice < 4 && in_struct(g, t, how, inner)) || (choice < 15 && in_variable(g, t, how)))
        return;
    if (choice == 15 && how != ADDRESS) {
        place(g, t, ADDRESS, inner);
        through_pointer(g, t, how);
    } else if (choice == 16 && one_in(g, 3)) {
        in_grid(g, t, how);
    } else if (choice % 4 == 1) {
        if (depth > 0 && one_in(g, 3))
            value(g, NODE, inner);
        else
            emit("ldloc node");
        if (how == STORE && t > NODE) /* .NET may test for null before it works out a struct to store */
            emit("call class Node World::OrShared(class Node)");
        emit("%s %s Node::f%u", OPERATE(g, t, how, "ldfld", "stfld", "ldflda"), types[t].name, t);
    } else if (choice % 4 == 2 || (depth == 0 && g->loop_depth == 0 && choice < 20)) {
        emit("%s %s World::s%u", OPERATE(g, t, how, "ldsfld", "stsfld", "ldsflda"), types[t].name, t);
    } else {
        in_array(g, t, how, inner);
    }
}

/* Expressions. */

static void constant(generator *g, type t)
{
    if (is_float(t))
        emit("ldc.%s %s", types[t].load,
             ONE_OF(g, "0.0", "1.0", "-1.5", "0.5", "4.0", "1e10", "-3.25", "0.1", "-0.0", "-1.0", "2.0", "3e38"));
    else if (one_in(g, 2))
        emit("ldc.%s %d", types[t].load, (int)below(g, 24) - 4);
    else if (one_in(g, 4))
        emit("ldc.%s %d", types[t].load, (int32_t)(1U << below(g, 31)) - (int)below(g, 2));
    else if (t == INT32 || one_in(g, 2))
        emit("ldc.%s %s", types[t].load,
             ONE_OF(g, "255", "65535", "-128", "2147483647", "-2147483648", "1000003", "64", "641", "-1", "-32769"));
    else
        emit("ldc.i8 %s",
             ONE_OF(g, "4294967295", "4294967296", "9223372036854775807", "-9223372036854775808", "-77777777777"));
}

static void branch(generator *g, uint32_t depth, uint32_t label)
{
    type t = one_in(g, 16) ? NODE : any_number(g);
    value(g, t, depth);
    if (t == NODE && one_in(g, 2)) {
        emit("isinst %s %s L%u", ONE_OF(g, "Twig", "IMeasure"), ONE_OF(g, "brtrue", "brfalse"), label);
    } else if (!is_float(t) && one_in(g, 4)) {
        emit("%s L%u", ONE_OF(g, "brtrue", "brfalse"), label);
    } else {
        value(g, t, depth);
        emit("%s L%u",
             t == NODE ? ONE_OF(g, "beq", "bne.un")
                       : ONE_OF(g, "beq", "bne.un", "blt", "ble", "bgt", "bge", "blt.un", "ble.un", "bgt.un", "bge.un"),
             label);
    }
}

static void convert(generator *g, type from, type to)
{
    if (!is_float(to) && one_in(g, 30))
        emit("conv.ovf.%s%s", to == INT64 ? ONE_OF(g, "i8", "u8") : ONE_OF(g, "i1", "u1", "i2", "u2", "i4", "u4"),
             !is_float(from) && one_in(g, 2) ? ".un" : "");
    else if (!is_float(to))
        emit("conv.%s", to == INT64 ? ONE_OF(g, "i8", "u8") : ONE_OF(g, "i1", "u1", "i2", "u2", "i4", "u4"));
    else
        emit("%sconv.%s", !is_float(from) && to == FLOAT64 && one_in(g, 3) ? "conv.r.un " : "", types[to].load);
}

/* Turns a value of any type into one of another. */
static void transmute(generator *g, type from, type to)
{
    if (from >= NODE && from != to) {
        emit("call int64 World::Digest(%s)", types[from].name);
        from = INT64;
    }
    if (to < NODE) {
        convert(g, on_stack(from), to);
    } else if (from != to) {
        convert(g, on_stack(from), INT64);
        emit("call %s World::Make%u(int64)", types[to].name, to);
    }
}

static void print_parameters(const method *m, bool has_names)
{
    emit("(");
    for (uint32_t i = 0; i < m->parameter_count; i++) {
        emit("%s%s%s", i ? ", " : "", types[m->variables[i].type].name, m->variables[i].is_byref ? "&" : "");
        if (has_names)
            emit("v%u", i);
    }
    emit(")");
}

static void name_method(const generator *g, const char *instruction, const method *m)
{
    emit("%s %s%s P%u::M%u", instruction, m->is_virtual ? "instance " : "", types[m->result].name, g->program,
         (uint32_t)(m - g->methods));
    print_parameters(m, false);
}

static void push_receiver(const generator *g, const method *m)
{
    if (m->is_virtual)
        emit("ldsfld class P%u P%u::self", g->program, g->program);
}

/* An earlier method that there is time left to call, or NULL. */
static const method *choose_callee(generator *g)
{
    const method *callee = g->method_count ? &g->methods[below(g, g->method_count)] : NULL;
    if (!callee || g->method->work + g->repeats * callee->work > WORK_LIMIT)
        return NULL;
    g->method->work += g->repeats * callee->work;
    return callee;
}

static void call(generator *g, const method *callee, bool may_be_tail)
{
    push_receiver(g, callee);
    for (const variable *p = callee->variables; p < callee->variables + callee->parameter_count; p++) {
        may_be_tail &= !p->is_byref;
        if (p->is_byref)
            place(g, p->type, ADDRESS, 0);
        else
            value(g, on_stack(p->type), one_in(g, 3));
    }
    if (callee->is_virtual || !one_in(g, 8)) {
        emit("%s", may_be_tail ? "tail." : "");
        name_method(g, callee->is_virtual ? "callvirt" : "call", callee);
        return;
    }
    name_method(g, "ldftn", callee);
    emit("calli %s", types[callee->result].name);
    print_parameters(callee, false);
}

static void float_operation(generator *g, type t, uint32_t depth)
{
    if (one_in(g, 8)) {
        emit("%s conv.%s",
             ONE_OF(g, "neg", "neg", "ckfinite", "conv.r8 call float64 [mscorlib]System.Math::Sqrt(float64)",
                    "conv.r8 call float64 [mscorlib]System.Math::Abs(float64)",
                    "conv.r8 call float64 [mscorlib]System.Math::Floor(float64)"),
             types[t].load);
        return;
    }
    value(g, t, depth);
    emit("%s conv.%s", one_in(g, 20) ? "rem" : ONE_OF(g, "add", "sub", "mul", "div", "add neg"), types[t].load);
}

static void integer_operation(generator *g, type t, uint32_t depth)
{
    uint32_t choice = below(g, 60), bits = t == INT32 ? 32 : 64;
    if (choice < 5) {
        emit("ldc.i4 %u %s", below(g, bits), ONE_OF(g, "shl", "shr", "shr.un"));
    } else if (choice < 9) {
        value(g, INT32, depth);
        emit("ldc.i4 %u and %s", bits - 1, ONE_OF(g, "shl", "shr", "shr.un"));
    } else if (choice < 17) {
        value(g, t, below(g, 2) * depth);
        if (!one_in(g, 20))
            emit("ldc.%s 1 or", types[t].load);
        emit("%s", ONE_OF(g, "div", "rem", "div.un", "rem.un"));
    } else if (choice < 24) {
        constant(g, t);
        emit("%s", ONE_OF(g, "div", "rem", "div.un", "rem.un", "mul", "mul", "and", "and", "add", "or", "sub"));
    } else if (choice == 24 && t == INT32) {
        emit("conv.%s", ONE_OF(g, "i", "u"));
        value(g, t, depth);
        emit("%s conv.i4", ONE_OF(g, "add", "conv.i mul", "conv.u xor", "sub"));
    } else if (choice == 25) {
        value(g, t, depth);
        emit("call %s [mscorlib]System.Math::%s(%s, %s)", types[t].name, ONE_OF(g, "Min", "Max"), types[t].name,
             types[t].name);
    } else {
        value(g, t, depth);
        emit("%s", choice == 26 ? ONE_OF(g, "add.ovf", "sub.ovf", "mul.ovf", "add.ovf.un", "sub.ovf.un", "mul.ovf.un")
                                : ONE_OF(g, "add", "add", "sub", "mul", "and", "or", "xor", "add not", "sub neg"));
    }
}

/* By way of a box, a generic method or a cast. */
static void round_trip(generator *g, type t)
{
    const char *name = types[t].name;
    if (one_in(g, 2))
        emit("call !!0 World::%s<%s>(!!0)", ONE_OF(g, "Same", "Apart"), name);
    else if (t == NODE)
        emit("castclass %s", one_in(g, 6) ? "Twig" : "Node");
    else if (one_in(g, 2))
        emit("box %s unbox.any %s", name, name);
    else
        emit("box %s unbox %s ldobj %s", name, name, name);
}

static void leaf(generator *g, type t, uint32_t depth)
{
    if (t < NODE && one_in(g, 5))
        constant(g, t);
    else if (t == INT32 && g->loop_depth > 0 && one_in(g, 5))
        emit("ldloc counter%u", below(g, g->loop_depth));
    else if (t == NODE && one_in(g, 3))
        emit("newobj instance void %s::.ctor()", ONE_OF(g, "Node", "Twig"));
    else
        place(g, storage_for(g, t), LOAD, depth);
    if (t == NODE && !one_in(g, 8))
        emit("call class Node World::OrShared(class Node)");
}

static void measurement(generator *g, uint32_t depth)
{
    bool is_delegate = one_in(g, 3);
    value(g, NODE, depth);
    if (is_delegate)
        emit("dup ldvirtftn instance int32 Node::Measure(int32) newobj instance void Gauge::.ctor(object, native int)");
    value(g, INT32, depth);
    emit("callvirt instance int32 %s(int32)",
         is_delegate ? "Gauge::Invoke" : ONE_OF(g, "Node::Measure", "IMeasure::Measure"));
}

static void value(generator *g, type t, uint32_t depth)
{
    uint32_t choice = depth == 0 ? 0 : below(g, t < NODE ? 32 : 17);
    type other = any_number(g);
    const method *callee = choice == 8 || choice == 9 ? choose_callee(g) : NULL;
    if (choice < 8) {
        leaf(g, t, depth - (depth > 0));
    } else if (callee) {
        call(g, callee, false);
        transmute(g, callee->result, t);
    } else if (choice < 13) {
        other = choice == 12 ? on_stack(familiar_type(g)) : other;
        value(g, other, depth - 1);
        transmute(g, other, t);
    } else if (choice < 15) {
        uint32_t label = g->label_count += 2;
        branch(g, depth - 1, label);
        value(g, t, depth - 1);
        emit("br L%u L%u:", label - 1, label);
        value(g, t, depth - 1);
        emit("L%u:", label - 1);
    } else if (choice == 15 || t >= NODE) {
        value(g, t, depth - 1);
        round_trip(g, t);
    } else if (choice == 16 && t == INT32) {
        measurement(g, depth - 1);
    } else if (choice < 19 && t == INT32) {
        value(g, other, depth - 1);
        value(g, other, depth - 1);
        emit("%s", ONE_OF(g, "ceq", "clt", "cgt", "clt.un", "cgt.un"));
    } else {
        value(g, t, depth - 1);
        (is_float(t) ? float_operation : integer_operation)(g, t, depth - 1);
    }
}

/* Statements. */

static void statements(generator *g, uint32_t depth);

static void mix(type t)
{
    emit("call int64 World::Digest(%s) call void World::Mix(int64)\n", types[t].name);
}

static void assignment(generator *g)
{
    type t = familiar_type(g);
    uint32_t choice = below(g, 16), local = below(g, g->method->variable_count);
    const variable *chosen = &g->method->variables[local];
    if (choice < 3 && t < NODE) {
        place(g, t, ADDRESS, 1);
        emit("dup ldind.%s", types[t].load);
        value(g, on_stack(t), 1);
        emit("%s stind.%s\n", ONE_OF(g, "add", "add", "sub", "mul"), types[t].store);
    } else if (choice < 3 && t > NODE) {
        place(g, t, ADDRESS, 1);
        if (choice == 0)
            place(g, t, ADDRESS, 1);
        if (choice == 2)
            emit("call instance void %s::Stir()\n", types[t].name);
        else
            emit("%s %s\n", choice == 0 ? "cpobj" : "initobj", types[t].name);
    } else if (choice == 3) {
        value(g, on_stack(t), 2);
        mix(on_stack(t));
    } else if (choice == 4 && chosen->is_byref && local >= g->method->parameter_count) {
        place(g, chosen->type, ADDRESS, 1);
        emit("stloc v%u\n", local);
    } else if (choice == 5 && one_in(g, 2)) {
        value(g, NODE, 1);
        emit("stloc node\n");
    } else if (choice == 5 && one_in(g, 2)) {
        array_of(g, g->method->arrays[1]);
        emit("stloc array1\n");
    } else {
        place(g, t, STORE, 1);
        emit("\n");
    }
}

/* The body of a loop of the kind that vector instructions can run. */
static void kernel(generator *g, uint32_t counter)
{
    type t = g->method->arrays[0];
    bool reduces = one_in(g, 3);
    if (reduces)
        emit("ldloc total");
    else
        emit("ldloc array%u ldloc counter%u", below(g, 2), counter);
    for (uint32_t terms = 1 + below(g, 3), i = 0; i < terms; i++) {
        if (i > 0 && one_in(g, 3))
            leaf(g, on_stack(t), 0);
        else
            emit("ldloc array%u ldloc counter%u %s ldelem.%s", below(g, 2), counter,
                 one_in(g, 6) ? ONE_OF(g, "ldc.i4.1 add", "ldc.i4.1 sub") : "", types[t].load);
        if (i > 0 && is_float(t))
            emit("%s conv.%s", ONE_OF(g, "add", "sub", "mul", "div"), types[t].load);
        else if (i > 0)
            emit("%s", ONE_OF(g, "add", "sub", "mul", "and", "or", "xor", "add ldc.i4.3 shr", "xor ldc.i4.1 shr.un"));
    }
    if (reduces)
        emit("%s stloc total\n", is_float(t) ? "add" : ONE_OF(g, "add", "add", "xor", "or", "sub"));
    else
        emit("stelem.%s\n", types[t].store);
}

static void loop(generator *g, uint32_t depth)
{
    uint32_t label = g->label_count += 2, counter = g->loop_depth++, repeats = g->repeats;
    bool counts_down = one_in(g, 4), is_long = repeats < 4 && one_in(g, 2);
    const char *bound = is_long ? ONE_OF(g, "ldloc array0 ldlen conv.i4", "ldloc array0 ldlen conv.i4 ldc.i4.1 sub",
                                         "ldloc array2 ldlen conv.i4", "ldloc limit")
                                : ONE_OF(g, "ldc.i4.3", "ldc.i4.2", "ldloc limit ldc.i4.3 and");
    const char *start = one_in(g, 4) ? "ldc.i4.1" : "ldc.i4.0";
    g->repeats *= is_long ? LONGEST_ARRAY / 2 : 3;
    emit("%s%s stloc counter%u br L%u L%u:\n", counts_down ? bound : start, counts_down ? " ldc.i4.1 sub" : "", counter,
         label, label - 1);
    uint32_t kernel_count = is_long ? below(g, 3) : 0;
    for (uint32_t i = 0; i < kernel_count; i++)
        kernel(g, counter);
    if (kernel_count == 0 || one_in(g, 4))
        statements(g, kernel_count ? 0 : depth);
    emit("ldloc counter%u ldc.i4.%d %s stloc counter%u", counter, one_in(g, 8) ? 2 : 1, counts_down ? "sub" : "add",
         counter);
    emit("L%u: ldloc counter%u %s %s L%u\n", label, counter, counts_down ? start : bound,
         one_in(g, 12) ? (counts_down ? "bgt" : "ble") : (counts_down ? "bge" : "blt"), label - 1);
    g->loop_depth--;
    g->repeats = repeats;
}

/* A loop with two ways in. */
static void tangle(generator *g, uint32_t depth)
{
    uint32_t label = g->label_count += 2;
    branch(g, 1, label);
    emit("\nL%u:\n", label - 1);
    statements(g, depth);
    emit("L%u:\n", label);
    statements(g, depth);
    emit("ldloc spent ldc.i4.1 add dup stloc spent ldc.i4.3 blt L%u\n", label - 1);
}

static void choice_of_three(generator *g, uint32_t depth)
{
    uint32_t label = g->label_count += 4;
    value(g, INT32, 1);
    emit("ldc.i4.7 and switch (L%u, L%u, L%u, L%u, L%u)\n", label - 1, label - 2, label, label - 3, label - 1);
    for (uint32_t i = 1; i <= 3; i++) {
        emit("%s L%u L%u:\n", one_in(g, 3) ? "ldloc limit ldc.i4.1 and brtrue" : "br", label, label - i);
        statements(g, depth);
    }
    emit("L%u:\n", label);
}

static void protected_block(generator *g, uint32_t depth)
{
    uint32_t label = ++g->label_count, outer_label = g->escape_label, kind = below(g, 5);
    bool was_in_region = g->is_in_region, catches = kind < 3;
    g->escape_label = outer_label && one_in(g, 2) ? outer_label : label;
    g->is_in_region = true;
    emit("nop .try {\n");
    statements(g, depth);
    emit("leave L%u }", label);
    if (kind == 0) {
        emit("filter { call int64 World::Kind(object) call void World::Mix(int64)\n");
        if (in_variable(g, INT32, LOAD))
            emit("ldloc limit add stloc limit ldloc limit ldc.i4.7 and stloc limit\n");
        emit("ldloc limit ldc.i4.3 and ldc.i4.0 cgt endfilter } { pop\n");
    } else if (catches) {
        emit("catch [mscorlib]System.%s { call int64 World::Kind(object) call void World::Mix(int64)\n",
             ONE_OF(g, "Exception", "Exception", "ArithmeticException", "IndexOutOfRangeException"));
    } else {
        emit("%s {\n", ONE_OF(g, "finally", "finally", "fault"));
        g->escape_label = 0;
    }
    statements(g, depth);
    if (catches && one_in(g, 8))
        emit("rethrow");
    else if (catches)
        emit("leave L%u", label);
    emit("%s } L%u: nop\n", catches ? "" : "endfinally", label);
    g->escape_label = outer_label;
    g->is_in_region = was_in_region;
}

static void return_statement(generator *g)
{
    const method *callee = choose_callee(g);
    type t = g->method->result;
    if (callee && callee->result == t)
        call(g, callee, one_in(g, 2));
    else
        value(g, on_stack(t), 2);
    emit("ret");
}

static void conditional(generator *g, uint32_t depth)
{
    uint32_t label = g->label_count += 2;
    branch(g, 1, label);
    emit("\n");
    statements(g, depth);
    if (g->escape_label && one_in(g, 3))
        emit("leave L%u\n", g->escape_label);
    else if (g->is_in_region && one_in(g, 3))
        emit("newobj instance void [mscorlib]System.OverflowException::.ctor() throw\n");
    else if (!g->is_in_region && one_in(g, 8))
        return_statement(g);
    emit("\nbr L%u L%u:\n", label - 1, label);
    if (one_in(g, 2))
        statements(g, depth);
    emit("L%u: nop\n", label - 1);
}

static void statements(generator *g, uint32_t depth)
{
    for (uint32_t count = 1 + below(g, 2 + depth); count > 0; count--) {
        uint32_t choice = depth == 0 ? UINT32_MAX : below(g, 24);
        g->method->work += g->repeats;
        if (choice < 5 && g->loop_depth < LOOP_DEPTH_LIMIT)
            loop(g, depth - 1);
        else if (choice >= 5 && choice < 8)
            conditional(g, depth - 1);
        else if (choice >= 8 && choice < 12 && g->program % 2 == 1)
            protected_block(g, depth - 1);
        else if (choice == 12)
            choice_of_three(g, depth - 1);
        else if (choice == 13 && g->program % 3 == 2)
            tangle(g, depth - 1);
        else
            assignment(g);
    }
}

/* Programs. */

static void make_from_hash(generator *g, type t)
{
    emit("ldsfld int64 World::hash ldc.i4 %u shr", one_in(g, 2) ? 56 + below(g, 7) : below(g, 56));
    if (t < NODE)
        emit("conv.%s", types[t].load);
    else
        emit("call %s World::Make%u(int64)", types[t].name, t);
}

static void declare_locals(generator *g, const method *m)
{
    emit(".locals init (class Node node, int32 limit, int32 spent, int32 counter0, int32 counter1, int32 counter2,");
    emit("%s total)\n", types[on_stack(m->arrays[0])].name);
    emit("%s stloc node\n", ONE_OF(g, "ldsfld class Node World::shared", "newobj instance void Node::.ctor()"));
    emit("ldsfld int64 World::hash conv.i4 ldc.i4 %u rem.un stloc limit\n", one_in(g, 4) ? LONGEST_ARRAY : 9);
    for (uint32_t i = 0; i < ARRAY_COUNT; i++) {
        const char *name = types[m->arrays[i]].name;
        emit(".locals init (%s[] array%u) ldsfld %s[] World::%s%u stloc array%u\n", name, i, name, ONE_OF(g, "a", "b"),
             m->arrays[i], i);
    }
    for (uint32_t i = m->parameter_count; i < m->variable_count; i++) {
        variable local = m->variables[i];
        emit(".locals init (%s%s v%u)\n", types[local.type].name, local.is_byref ? "&" : "", i);
        if (local.is_byref)
            emit("ldsflda %s World::s%u stloc v%u\n", types[local.type].name, local.type, i);
        if (local.is_byref || one_in(g, 4))
            continue;
        make_from_hash(g, local.type);
        emit("stloc v%u\n", i);
    }
}

static void define_method(generator *g)
{
    method *m = g->method = &g->methods[g->method_count];
    *m = (method){.result = g->method_count && one_in(g, 3) ? m[-1].result : any_type(g), .is_virtual = one_in(g, 4)};
    m->parameter_count = below(g, one_in(g, 3) ? PARAMETER_LIMIT + 1 : 4);
    m->variable_count = m->parameter_count + 1 + below(g, one_in(g, 3) ? LOCAL_LIMIT : 4);
    for (uint32_t i = 0; i < m->variable_count; i++) {
        m->variables[i].type = any_type(g);
        m->variables[i].is_byref = one_in(g, 8);
    }
    m->arrays[0] = m->arrays[1] = one_in(g, 3) ? INT32 : (type)below(g, NODE);
    m->arrays[2] = familiar_type(g);

    emit(".method public %s %s M%u", m->is_virtual ? "virtual instance" : "static", types[m->result].name,
         g->method_count);
    print_parameters(m, true);
    emit("%s {\n", ONE_OF(g, "", "", "noinlining", "aggressiveinlining"));
    declare_locals(g, m);
    statements(g, g->method_count + (g->method_count + 1 == METHOD_COUNT && one_in(g, 4)));
    emit("ldloc total");
    mix(on_stack(m->arrays[0]));
    for (uint32_t count = below(g, m->variable_count + 1); count > 0; count--) {
        type t = m->variables[below(g, m->variable_count)].type;
        in_variable(g, t, LOAD);
        mix(t);
    }
    return_statement(g);
    emit("\n}\n");
}

/* Step(i) calls method i. */
static void define_step(generator *g)
{
    emit(".method public static void Step(int32) { ldsfld class P%u P%u::self brtrue READY", g->program, g->program);
    emit("newobj instance void P%u::.ctor() stsfld class P%u P%u::self READY:\n", g->program, g->program, g->program);
    for (uint32_t i = 0; i < METHOD_COUNT; i++) {
        const method *m = &g->methods[i];
        emit("ldarg.0 ldc.i4 %u bne.un NOT%u", i, i);
        push_receiver(g, m);
        for (const variable *p = m->variables; p < m->variables + m->parameter_count; p++)
            if (p->is_byref)
                emit("ldsflda %s World::s%u", types[p->type].name, p->type);
            else
                make_from_hash(g, p->type);
        name_method(g, m->is_virtual ? "callvirt" : "call", m);
        emit("call int64 World::Digest(%s) call void World::Mix(int64) NOT%u:\n", types[m->result].name, i);
    }
    emit("ret }\n");
}

#define CONSTRUCTOR(parent) \
    ".method public specialname rtspecialname instance void .ctor() { ldarg.0 call instance void " parent "::.ctor()"

static void define_program(generator *g)
{
    emit(".class P%u { .field static class P%u self\n", g->program, g->program);
    emit(CONSTRUCTOR("[mscorlib]System.Object") " ret }\n");
    g->label_count = 0;
    g->repeats = 1;
    for (g->method_count = 0; g->method_count < METHOD_COUNT; g->method_count++)
        define_method(g);
    define_step(g);
    emit("}\n");
}

/* What the programs share. */

static void define_struct(generator *g, type t)
{
    shape *s = &g->shapes[t];
    s->field_count = 1 + below(g, t % 2 ? 3 : FIELD_LIMIT);
    emit(".class sealed sequential S%u extends [mscorlib]System.ValueType {", t - FIRST_STRUCT);
    for (uint32_t i = 0; i < s->field_count; i++) {
        s->fields[i] = (type)below(g, one_in(g, 4) ? t : FIRST_STRUCT);
        emit(".field public %s f%u", types[s->fields[i]].name, i);
    }
    emit(".method public instance void Stir() { ldarg.0 ldarg.0 ldobj %s call int64 World::Digest(%s)", types[t].name,
         types[t].name);
    emit("call %s World::Make%u(int64) stobj %s ret } }\n", types[t].name, t, types[t].name);
}

static void define_classes(void)
{
    emit(".class interface abstract IMeasure { .method public abstract virtual instance int32 Measure(int32) {} }\n"
         ".class sealed Gauge extends [mscorlib]System.MulticastDelegate {\n"
         ".method public specialname rtspecialname instance void .ctor(object, native int) runtime managed {}\n"
         ".method public virtual instance int32 Invoke(int32) runtime managed {} }\n"
         ".class Node implements IMeasure {");
    for (type t = 0; t < TYPE_COUNT; t++)
        emit(".field public %s f%u", types[t].name, t);
    emit(CONSTRUCTOR("[mscorlib]System.Object") " ret }\n");
    emit(".method public virtual instance int32 Measure(int32) { ldarg.0 ldfld int32 Node::f0 ldarg.1 add ret } }\n");
    emit(".class sealed Twig extends Node { " CONSTRUCTOR("Node") " ldarg.0 ldc.i4.5 stfld int32 Node::f0 ret }\n");
    emit(".method public virtual instance int32 Measure(int32) { ldarg.0 ldarg.1 stfld int32 Node::f0 ldc.i4.3 ret }\n"
         "}\n");
}

/* Digest gives a number for a value, and MakeN a value for a number. */
static void define_digest(const generator *g, type t)
{
    const shape *s = &g->shapes[t];
    emit(".method public static int64 Digest(%s x) {", types[t].name);
    if (is_float(t))
        emit("ldarg.0 ldarg.0 beq REAL ldc.i8 -1 ret REAL: ldarga x ldind.i%d conv.i8", t == FLOAT32 ? 4 : 8);
    else if (t == NODE)
        emit("ldarg.0 brtrue SOME ldc.i8 -1 ret SOME: ldarg.0 ldfld int32 Node::f0 conv.i8");
    else
        emit(t < NODE ? "ldarg.0 conv.i8" : "ldc.i8 1");
    for (uint32_t i = 0; i < s->field_count; i++)
        emit("ldc.i8 31 mul ldarg.0 ldfld %s %s::f%u call int64 World::Digest(%s) add", types[s->fields[i]].name,
             types[t].name, i, types[s->fields[i]].name);
    emit("ret }\n");
}

static void define_maker(const generator *g, type t)
{
    const shape *s = &g->shapes[t];
    emit(".method public static %s Make%u(int64) { .locals init (%s made)", types[t].name, t, types[t].name);
    if (t < NODE)
        emit("ldarg.0 conv.%s stloc made", types[t].load);
    else if (t == NODE)
        emit("ldsfld class Node World::shared stloc made ldarg.0 conv.i4 ldc.i4.3 and brtrue DONE "
             "newobj instance void Twig::.ctor() stloc made DONE:");
    for (uint32_t i = 0; i < s->field_count; i++)
        emit("ldloca made ldarg.0 ldc.i8 %u add call %s World::Make%u(int64) stfld %s %s::f%u", i,
             types[s->fields[i]].name, s->fields[i], types[s->fields[i]].name, types[t].name, i);
    emit("ldloc made ret }\n");
}

/* RenewN(length) mixes in what the type's places hold, and fills them afresh from `seed`. */
static void define_places(type t)
{
    const char *n = types[t].name;
    emit(".field public static %s s%u .field public static %s[] a%u .field public static %s[] b%u", n, t, n, t, n, t);
    emit(".field public static %s[0...,0...] grid%u\n", n, t);
    emit(".method static %s[] Refill%u(%s[] old, int32 length) noinlining { .locals init (int32 i, %s[] made)", n, t, n,
         n);
    emit("ldarg old brfalse FILL READ: ldarg old ldloc i ldelem %s call int64 World::Digest(%s)", n, n);
    emit("call void World::Mix(int64) ldloc i ldc.i4.1 add dup stloc i ldarg old ldlen conv.i4 blt READ");
    emit("FILL: ldarg length newarr %s stloc made WRITE: ldloc made ldarg length ldc.i4.1 sub dup starg length", n);
    emit("call int64 World::Next() call %s World::Make%u(int64) stelem %s ldarg length brtrue WRITE", n, t, n);
    emit("ldloc made ret }\n.method static void Renew%u(int32 length) noinlining {", t);
    for (const char *array = "ab"; *array; array++)
        emit("ldsfld %s[] World::%c%u ldarg length call %s[] World::Refill%u(%s[], int32) stsfld %s[] World::%c%u", n,
             *array, t, n, t, n, n, *array, t);
    emit("ldsfld %s World::s%u", n, t);
    mix(t);
    emit("ldsfld class Node World::former ldfld %s Node::f%u", n, t);
    mix(t);
    emit("call int64 World::Next() call %s World::Make%u(int64) stsfld %s World::s%u", n, t, n, t);
    emit("ldc.i4.3 ldc.i4.3 newobj instance void %s[0...,0...]::.ctor(int32, int32)", n);
    emit("stsfld %s[0...,0...] World::grid%u ret }\n", n, t);
}

static const char world_methods[] =
    ".field public static int64 hash .field static int64 seed\n"
    ".field public static class Node shared .field static class Node former\n"
    ".method public static void Mix(int64) { ldsfld int64 World::hash ldarg.0 xor ldc.i8 1099511628211 mul\n"
    "  dup ldc.i4 29 shr.un add ldc.i8 12345 add stsfld int64 World::hash ret }\n"
    ".method static int64 Next() { ldsfld int64 World::seed ldc.i8 6364136223846793005 mul ldc.i8 1 add\n"
    "  dup stsfld int64 World::seed dup ldc.i4 58 shr.un conv.i4 shr ret }\n"
    ".method public static class Node OrShared(class Node) { ldarg.0 dup brtrue SOME\n"
    "  pop ldsfld class Node World::shared SOME: ret }\n"
    ".method public static !!T Same<T>(!!T) { ldarg.0 ret }\n"
    ".method public static !!T Apart<T>(!!T) noinlining { ldarg.0 ret }\n"
    ".method public static int64 Kind(object) noinlining {\n"
    "  ldarg.0 isinst [mscorlib]System.ArithmeticException brfalse OTHER\n"
    "  ldarg.0 isinst [mscorlib]System.DivideByZeroException ldnull ceq conv.i8 ret\n"
    "  OTHER: ldarg.0 callvirt instance class [mscorlib]System.Type [mscorlib]System.Object::GetType()\n"
    "  callvirt instance string [mscorlib]System.Reflection.MemberInfo::get_Name()\n"
    "  callvirt instance int32 [mscorlib]System.String::get_Length() conv.i8 ret }\n"
    ".method static void Run(int32 number, int32 steps, int32 methods, native int step) noinlining {\n"
    "  .locals init (int32 i) ldarg number conv.i8 stsfld int64 World::seed\n"
    "  call int64 World::Next() conv.i4 ldc.i4 31 and ldc.i4.8 add call void World::Renew(int32)\n"
    "  call int64 World::Next() stsfld int64 World::hash AGAIN: nop\n"
    "  .try { ldloc i ldarg methods rem ldarg step calli void(int32) leave NEXT }\n"
    "  catch [mscorlib]System.Exception { call int64 World::Kind(object) call void World::Mix(int64) leave NEXT }\n"
    "  NEXT: ldloc i ldc.i4.1 add dup stloc i ldarg steps blt AGAIN\n"
    "  ldc.i4.1 call void World::Renew(int32)\n"
    "  ldstr \"{0} {1:x}\" ldarg number box int32 ldsfld int64 World::hash box int64\n"
    "  call void [mscorlib]System.Console::WriteLine(string, object, object) ret }\n";

static void define_world(const generator *g, uint32_t first, uint32_t end)
{
    emit(".class World {\n%s", world_methods);
    for (type t = 0; t < TYPE_COUNT; t++) {
        define_digest(g, t);
        define_maker(g, t);
        define_places(t);
    }
    emit(".method static void Renew(int32) { ldsfld class Node World::shared stsfld class Node World::former");
    emit("newobj instance void Node::.ctor() stsfld class Node World::shared\n");
    for (type t = 0; t < TYPE_COUNT; t++)
        emit("ldarg.0 call void World::Renew%u(int32)", t);
    emit("ret }\n.method static void Main() { .entrypoint");
    emit("newobj instance void Node::.ctor() stsfld class Node World::shared\n");
    for (uint32_t i = first; i < end; i++)
        emit("ldc.i4 %u ldc.i4 %d ldc.i4 %d ldftn void P%u::Step(int32) "
             "call void World::Run(int32, int32, int32, native int)\n",
             i, METHOD_COUNT * (i % HOT_SPACING < 2 ? HOT_ROUNDS : ROUNDS), METHOD_COUNT, i);
    emit("ret } }\n");
}

static uint64_t scramble(uint64_t x)
{
    x = (x + 1) * UINT64_C(0x9E3779B97F4A7C15);
    return x ^ x >> 31;
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        (void)fputs("Usage: random_program SEED FIRST_PROGRAM COUNT\n", stderr);
        return 2;
    }
    uint64_t seed = scramble(strtoull(argv[1], NULL, 10));
    uint32_t first = (uint32_t)strtoul(argv[2], NULL, 10), end = first + (uint32_t)strtoul(argv[3], NULL, 10);
    generator g = {.state = seed};
    emit(
        ".assembly extern mscorlib { .publickeytoken = (B7 7A 5C 56 19 34 E0 89) .ver 4:0:0:0 } .assembly random {}\n");
    for (type t = FIRST_STRUCT; t < TYPE_COUNT; t++)
        define_struct(&g, t);
    define_classes();
    define_world(&g, first, end);
    for (g.program = first; g.program < end; g.program++) {
        g.state = scramble(seed + g.program);
        define_program(&g);
    }
    return 0;
}
