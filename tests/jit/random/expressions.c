/* Values, conditions and calls. */
#include "generator.h"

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

void branch(generator *g, uint32_t depth, uint32_t label)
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

void print_parameters(const method *m, bool has_names)
{
    emit("(");
    for (uint32_t i = 0; i < m->parameter_count; i++) {
        emit("%s%s%s", i ? ", " : "", types[m->variables[i].type].name, m->variables[i].is_byref ? "&" : "");
        if (has_names)
            emit("v%u", i);
    }
    emit(")");
}

void name_method(const generator *g, const char *instruction, const method *m)
{
    emit("%s %s%s P%u::M%u", instruction, m->is_virtual ? "instance " : "", types[m->result].name, g->program,
         (uint32_t)(m - g->methods));
    print_parameters(m, false);
}

void push_receiver(const generator *g, const method *m)
{
    if (m->is_virtual)
        emit("ldsfld class P%u P%u::self", g->program, g->program);
}

const method *choose_callee(generator *g)
{
    const method *callee = g->method_count ? &g->methods[below(g, g->method_count)] : NULL;
    if (!callee || g->method->work + g->repeats * callee->work > WORK_LIMIT)
        return NULL;
    g->method->work += g->repeats * callee->work;
    return callee;
}

void call(generator *g, const method *callee, bool may_be_tail)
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

void leaf(generator *g, type t, uint32_t depth)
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

void value(generator *g, type t, uint32_t depth)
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
