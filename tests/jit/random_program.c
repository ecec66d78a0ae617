/* Prints the random, valid IL program that a seed stands for. Each method mixes what it computes into one number,
 * and runs often enough to pass through both tiers. It keeps clear of what ECMA-335 leaves unspecified, so that every
 * runtime must print the same. */
#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef enum type { INT32, INT64, FLOAT32, FLOAT64, NUMBER_TYPE_COUNT } type;

static const char *const type_names[] = {"int32", "int64", "float32", "float64"};
static const char *const suffixes[] = {"i4", "i8", "r4", "r8"};

enum { METHOD_COUNT = 8, PARAMETER_LIMIT = 11, LOCALS_PER_TYPE = 4, LOOP_DEPTH_LIMIT = 3, ROUNDS = 1100 };

typedef struct signature {
    type result;
    type parameters[PARAMETER_LIMIT];
    uint32_t parameter_count;
} signature;

typedef struct generator {
    uint64_t state;
    signature signatures[METHOD_COUNT];
    uint32_t method, label_count, loop_depth, calls_left;
    bool is_in_region;
    uint32_t escape_label; /* where the innermost try block or catch handler may leave to; 0 for nowhere */
} generator;

static uint32_t below(generator *g, uint32_t limit)
{
    g->state = g->state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(g->state >> 33) % limit;
}

#define ONE_OF(g, ...) pick(g, (const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *const[]){__VA_ARGS__})))

static const char *pick(generator *g, const char *const *choices, size_t count)
{
    return choices[below(g, (uint32_t)count)];
}

static PRINTF_LIKE(1, 2) void line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vprintf(format, arguments);
    (void)putchar('\n');
    va_end(arguments);
}

static type any_type(generator *g)
{
    return below(g, 2) ? INT32 : (type)below(g, NUMBER_TYPE_COUNT);
}

static void constant(generator *g, type t)
{
    if (t >= FLOAT32)
        line("ldc.%s %s", suffixes[t], ONE_OF(g, "0.0", "1.0", "-1.5", "0.5", "4.0", "1e10", "-3.25", "0.1"));
    else if (below(g, 2))
        line("ldc.%s %d", suffixes[t], (int)below(g, 24) - 4);
    else if (t == INT32 || below(g, 2))
        line("ldc.%s %s", suffixes[t],
             ONE_OF(g, "255", "65535", "-128", "2147483647", "-2147483648", "1000003", "64", "641"));
    else
        line("ldc.i8 %s",
             ONE_OF(g, "4294967295", "4294967296", "9223372036854775807", "-9223372036854775808", "-77777777777"));
}

static void expression(generator *g, type t, uint32_t depth);

/* Nearly always in range. */
static void element(generator *g, type t, uint32_t depth)
{
    line("ldloc array_%s", suffixes[t]);
    if (g->loop_depth > 0 && below(g, 3)) {
        line("ldloc counter%u", below(g, g->loop_depth));
        if (!below(g, 6))
            line("ldc.i4.1 %s", ONE_OF(g, "add", "shr", "shr", "xor", "sub"));
        return;
    }
    expression(g, INT32, depth);
    line("%s", below(g, 30) ? ONE_OF(g, "ldc.i4.7 and", "ldc.i4.5 rem.un") : "ldc.i4 15 and");
}

/* Pushes the address of a variable, field or element. */
static void address(generator *g, type t, uint32_t depth)
{
    switch (below(g, 6)) {
    case 0:
        line("ldsflda %s Program::static_%s", type_names[t], suffixes[t]);
        break;
    case 1:
        line("ldloc %s ldflda %s Node::%s", ONE_OF(g, "node", "other"), type_names[t], suffixes[t]);
        break;
    case 2:
        line("ldloca %s ldflda %s Quad::%s", ONE_OF(g, "quad", "spare"), type_names[t], suffixes[t]);
        break;
    case 3:
        line("ldloca %s_0", suffixes[t]);
        break;
    default:
        element(g, t, depth);
        line("ldelema %s", type_names[t]);
    }
}

static void leaf(generator *g, type t)
{
    const signature *own = &g->signatures[g->method];
    uint32_t parameter = below(g, PARAMETER_LIMIT);
    uint32_t choice = below(g, 10);
    if (parameter < own->parameter_count && own->parameters[parameter] == t)
        line("ldarg %u", parameter);
    else if (choice < 2)
        constant(g, t);
    else if (choice == 2)
        line("ldloc %s ldfld %s Node::%s", ONE_OF(g, "node", "other"), type_names[t], suffixes[t]);
    else if (choice == 3)
        line("ldloc quad ldfld %s Quad::%s", type_names[t], suffixes[t]);
    else if (choice == 4 && t == INT32 && g->loop_depth > 0)
        line("ldloc counter%u", below(g, g->loop_depth));
    else if (choice == 5 && t == INT32)
        line("ldloc %s", ONE_OF(g, "tiny", "narrow"));
    else
        line("ldloc %s_%u", suffixes[t], below(g, LOCALS_PER_TYPE));
}

static void branch(generator *g, uint32_t depth, uint32_t label)
{
    type t = any_type(g);
    expression(g, t, depth);
    if (t <= INT64 && !below(g, 4)) {
        line("%s L%u", ONE_OF(g, "brtrue", "brfalse"), label);
        return;
    }
    expression(g, t, depth);
    line("%s L%u", ONE_OF(g, "beq", "bne.un", "blt", "ble", "bgt", "bge", "blt.un", "ble.un", "bgt.un", "bge.un"),
         label);
}

static void print_signature(const generator *g, uint32_t method, const char *owner)
{
    const signature *s = &g->signatures[method];
    (void)printf("%s %sM%u(", type_names[s->result], owner, method);
    for (uint32_t i = 0; i < s->parameter_count; i++)
        (void)printf("%s%s", i ? ", " : "", type_names[s->parameters[i]]);
    line(")");
}

static void convert(generator *g, type from, type to)
{
    if (from >= FLOAT32 && to <= INT64)
        line("conv.r8 call float64 Program::Tame(float64) conv.%s", suffixes[to]);
    else if (to == INT32)
        line("conv.%s",
             below(g, 40) ? ONE_OF(g, "i1", "u1", "i2", "u2", "i4", "u4") : ONE_OF(g, "ovf.i2", "ovf.u4", "ovf.i4.un"));
    else if (to == INT64)
        line("conv.%s", ONE_OF(g, "i8", "u8"));
    else
        line("%sconv.%s", from == INT32 && !below(g, 4) ? "conv.r.un conv.r8 " : "", suffixes[to]);
}

static void call(generator *g, type t, uint32_t depth)
{
    uint32_t callee = below(g, g->method);
    const signature *s = &g->signatures[callee];
    g->calls_left--;
    for (uint32_t i = 0; i < s->parameter_count; i++)
        expression(g, s->parameters[i], depth > 0);
    (void)printf("call ");
    print_signature(g, callee, "Program::");
    convert(g, s->result, t);
}

static void operation(generator *g, type t, uint32_t depth)
{
    expression(g, t, depth);
    uint32_t choice = below(g, 60);
    if (t >= FLOAT32) {
        expression(g, t, depth);
        line("%s conv.%s", ONE_OF(g, "add", "sub", "mul", "div", "add neg"), suffixes[t]);
    } else if (choice < 10) {
        expression(g, INT32, depth);
        line("ldc.i4 %d and %s", t == INT32 ? 31 : 63, ONE_OF(g, "shl", "shr", "shr.un"));
    } else if (choice < 20) {
        expression(g, t, below(g, 2) * depth);
        line("%s %s",
             choice == 10 && !below(g, 3) ? ""
             : t == INT32                 ? "ldc.i4.1 or"
                                          : "ldc.i8 1 or",
             ONE_OF(g, "div", "rem", "div.un", "rem.un"));
    } else {
        expression(g, t, depth);
        line("%s", choice > 20 || below(g, 3)
                       ? ONE_OF(g, "add", "add", "sub", "mul", "and", "or", "xor", "add not", "sub neg")
                       : ONE_OF(g, "add.ovf", "sub.ovf", "mul.ovf", "add.ovf.un", "sub.ovf.un", "mul.ovf.un"));
    }
}

static void expression(generator *g, type t, uint32_t depth)
{
    uint32_t choice = depth-- == 0 ? 0 : below(g, 16);
    type other = any_type(g);
    if (choice < 3) {
        leaf(g, t);
    } else if (choice == 3) {
        expression(g, other, depth);
        convert(g, other, t);
    } else if (choice == 4) {
        uint32_t label = g->label_count += 2;
        branch(g, depth, label);
        expression(g, t, depth);
        line("br L%u L%u:", label - 1, label);
        expression(g, t, depth);
        line("L%u:", label - 1);
    } else if (choice == 5 || choice == 6) {
        element(g, t, depth);
        line("ldelem.%s", suffixes[t]);
    } else if (choice == 7) {
        address(g, t, depth);
        line("ldind.%s", suffixes[t]);
    } else if (choice == 8 && g->method > 0 && g->calls_left > 0) {
        call(g, t, depth);
    } else if (choice == 9 && t == INT32) {
        expression(g, other, depth);
        expression(g, other, depth);
        line("%s", ONE_OF(g, "ceq", "clt", "cgt", "clt.un", "cgt.un"));
    } else if (choice == 10 && !below(g, 3)) {
        expression(g, t, depth);
        line("box %s unbox %s ldind.%s", type_names[t], type_names[t], suffixes[t]);
    } else {
        operation(g, t, depth);
    }
}

static void statements(generator *g, uint32_t depth);

static void mix(type t)
{
    line("%s call void Program::Mix(int64)", t >= FLOAT32 ? "conv.r8 call int64 Program::Bits(float64)" : "conv.i8");
}

static void assignment(generator *g)
{
    type t = any_type(g);
    uint32_t choice = below(g, 12);
    if (choice == 0 || choice == 1) {
        address(g, t, 1);
        line("dup ldind.%s", suffixes[t]);
        expression(g, t, 2);
        line("add stind.%s", suffixes[t]);
    } else if (choice == 2) {
        element(g, t, 1);
        expression(g, t, 2);
        line("stelem.%s", suffixes[t]);
    } else if (choice == 3) {
        line("ldloc %s", ONE_OF(g, "node", "other"));
        expression(g, t, 2);
        line("stfld %s Node::%s", type_names[t], suffixes[t]);
    } else if (choice == 4) {
        line("%s",
             ONE_OF(g, "ldloc quad ldloc spare stloc quad stloc spare", "ldloc node stloc other",
                    "ldloc quad call valuetype Quad Program::Turn(valuetype Quad) stloc spare",
                    "ldloca spare initobj Quad", "newobj instance void Node::.ctor() stloc other",
                    "ldloc i4_1 ldloc i4_2 stloc i4_1 stloc i4_2", "ldloc r8_1 ldloc r8_2 stloc r8_1 stloc r8_2"));
    } else if (choice == 5) {
        expression(g, INT32, 2);
        line("stloc %s", ONE_OF(g, "tiny", "narrow"));
    } else {
        expression(g, t, 3);
        if (choice == 6)
            mix(t);
        else
            line("stloc %s_%u", suffixes[t], below(g, LOCALS_PER_TYPE));
    }
}

static void loop(generator *g, uint32_t depth)
{
    uint32_t label = g->label_count += 2;
    uint32_t counter = g->loop_depth++;
    bool counts_down = !below(g, 3);
    const char *bound =
        ONE_OF(g, "ldloc array_i4 ldlen conv.i4", "ldloc array_r8 ldlen conv.i4", "ldc.i4.3", "ldc.i4.2");
    line("%s%s stloc counter%u br L%u L%u:", counts_down ? bound : "ldc.i4.0", counts_down ? " ldc.i4.1 sub" : "",
         counter, label, label - 1);
    statements(g, depth);
    line("ldloc counter%u ldc.i4.1 %s stloc counter%u", counter, counts_down ? "sub" : "add", counter);
    line("L%u: ldloc counter%u %s %s L%u", label, counter, counts_down ? "ldc.i4.0" : bound,
         counts_down ? "bge" : "blt", label - 1);
    g->loop_depth--;
}

/* A loop with two ways in. */
static void tangle(generator *g, uint32_t depth)
{
    uint32_t label = g->label_count += 2;
    branch(g, 1, label);
    line("L%u:", label - 1);
    statements(g, depth);
    line("L%u:", label);
    statements(g, depth);
    line("ldloc fuel ldc.i4.1 sub dup stloc fuel ldc.i4.0 bgt L%u", label - 1);
}

static void choice_of_three(generator *g, uint32_t depth)
{
    uint32_t label = g->label_count += 4;
    expression(g, INT32, 1);
    line("ldc.i4.7 and switch (L%u, L%u, L%u, L%u, L%u)", label - 1, label - 2, label, label - 3, label - 1);
    for (uint32_t i = 1; i <= 3; i++) {
        line("%s L%u L%u:", below(g, 3) ? "br" : "ldloc i4_0 brtrue", label, label - i);
        statements(g, depth);
    }
    line("L%u:", label);
}

static void protected_block(generator *g, uint32_t depth)
{
    generator outside = *g;
    uint32_t label = ++g->label_count;
    g->escape_label = outside.escape_label && below(g, 2) ? outside.escape_label : label;
    g->is_in_region = true;
    line("nop .try {");
    statements(g, depth);
    line("leave L%u }", label);
    uint32_t kind = below(g, 4);
    if (kind == 0) {
        line("filter { pop ldloc i4_1 ldc.i4.1 add dup stloc i4_1 ldc.i4.3 and ldc.i4.0 cgt endfilter } { pop");
    } else if (kind == 1) {
        line("catch [mscorlib]System.%s { pop",
             ONE_OF(g, "Exception", "ArithmeticException", "IndexOutOfRangeException"));
    } else {
        line("%s {", ONE_OF(g, "finally", "finally", "fault"));
        g->escape_label = 0;
    }
    statements(g, depth);
    if (kind < 2)
        line("leave L%u } L%u: nop", label, label);
    else
        line("endfinally } L%u: nop", label);
    g->escape_label = outside.escape_label;
    g->is_in_region = outside.is_in_region;
}

static void conditional(generator *g, uint32_t depth)
{
    uint32_t label = g->label_count += 2;
    branch(g, 1, label);
    statements(g, depth);
    if (g->escape_label && !below(g, 3)) {
        line("leave L%u", g->escape_label);
    } else if (g->is_in_region && !below(g, 6)) {
        line("newobj instance void [mscorlib]System.OverflowException::.ctor() throw");
    } else if (!g->is_in_region && !below(g, 8)) {
        expression(g, g->signatures[g->method].result, 1);
        line("ret");
    }
    line("br L%u L%u:", label - 1, label);
    if (below(g, 2))
        statements(g, depth);
    line("L%u: nop", label - 1);
}

static void statements(generator *g, uint32_t depth)
{
    for (uint32_t count = 1 + below(g, 2 + depth); count > 0; count--) {
        uint32_t choice = depth == 0 ? UINT32_MAX : below(g, 20);
        if (choice < 3 && g->loop_depth < LOOP_DEPTH_LIMIT)
            loop(g, depth - 1);
        else if (choice >= 3 && choice < 6)
            conditional(g, depth - 1);
        else if (choice == 6 && g->method % 2 == 1)
            protected_block(g, depth - 1);
        else if (choice == 7 && g->method % 4 == 3)
            protected_block(g, depth - 1);
        else if (choice == 8)
            choice_of_three(g, depth - 1);
        else if (choice == 9 && g->method % 3 == 2)
            tangle(g, depth - 1);
        else
            assignment(g);
    }
}

static void method(generator *g)
{
    signature *s = &g->signatures[g->method];
    s->result = any_type(g);
    s->parameter_count = below(g, PARAMETER_LIMIT + 1);
    for (uint32_t i = 0; i < s->parameter_count; i++)
        s->parameters[i] = any_type(g);
    g->calls_left = 1;
    (void)printf(".method static ");
    print_signature(g, g->method, "");
    line("{ .locals init (class Node node, class Node other, valuetype Quad quad, valuetype Quad spare, int8 tiny,");
    line("uint16 narrow, int32 fuel, int32 counter0, int32 counter1, int32 counter2)");
    line("ldsfld class Node Program::shared stloc node newobj instance void Node::.ctor() stloc other ldc.i4.3 stloc "
         "fuel");
    for (type t = 0; t < NUMBER_TYPE_COUNT; t++) {
        line(".locals init (%s[] array_%s)", type_names[t], suffixes[t]);
        line("ldsfld %s[] Program::array_%s stloc array_%s", type_names[t], suffixes[t], suffixes[t]);
        for (uint32_t i = 0; i < LOCALS_PER_TYPE; i++) {
            line(".locals init (%s %s_%u)", type_names[t], suffixes[t], i);
            line("ldsfld int64 Program::hash ldc.i4 %u shr conv.%s stloc %s_%u", 40 + below(g, 23), suffixes[t],
                 suffixes[t], i);
        }
    }
    statements(g, g->method < 2 ? 1 : 3);
    for (uint32_t i = below(g, 12); i > 0; i--) {
        type t = any_type(g);
        leaf(g, t);
        mix(t);
    }
    expression(g, s->result, 2);
    line("ret }");
}

static void declarations(void)
{
    line(".assembly extern mscorlib { .publickeytoken = (B7 7A 5C 56 19 34 E0 89) .ver 4:0:0:0 } .assembly random {}");
    const char *fields =
        ".field public int32 i4 .field public int64 i8 .field public float32 r4 .field public float64 r8";
    line(".class sealed Quad extends [mscorlib]System.ValueType { %s }", fields);
    line(".class Node { %s", fields);
    line(".method public specialname rtspecialname instance void .ctor() { ldarg.0 call instance void "
         "[mscorlib]System.Object::.ctor() ret } }");
    line(".class Program { .field static int64 hash .field static class Node shared");
    for (type t = 0; t < NUMBER_TYPE_COUNT; t++)
        line(".field static %s static_%s .field static %s[] array_%s", type_names[t], suffixes[t], type_names[t],
             suffixes[t]);
    line(".method static void Mix(int64) { ldsfld int64 Program::hash ldarg.0 xor ldc.i8 1099511628211 mul");
    line("dup ldc.i4 29 shr.un add ldc.i8 12345 add stsfld int64 Program::hash ret }");
    line(".method static float64 Tame(float64) { ldarg.0 ldc.r8 -1e9 ble.un OUT ldarg.0 ldc.r8 1e9 bge OUT ldarg.0 ret "
         "OUT: ldc.r8 7.0 ret }");
    line(
        ".method static int64 Bits(float64 x) { ldarg.0 ldarg.0 bne.un NAN ldarga x ldind.i8 ret NAN: ldc.i8 -1 ret }");
    line(".method static valuetype Quad Turn(valuetype Quad q) noinlining {");
    line("ldarga q ldarg.0 ldfld int32 Quad::i4 conv.i8 stfld int64 Quad::i8 ldarg.0 ret }");
}

static void entry_point(generator *g)
{
    line(".method static void Main() { .entrypoint .locals init (int32 round)");
    line("newobj instance void Node::.ctor() stsfld class Node Program::shared");
    for (type t = 0; t < NUMBER_TYPE_COUNT; t++)
        line("ldc.i4.8 newarr %s stsfld %s[] Program::array_%s", type_names[t], type_names[t], suffixes[t]);
    for (uint32_t m = 0; m < METHOD_COUNT; m++) {
        const signature *s = &g->signatures[m];
        line("ldc.i4.0 stloc round AGAIN%u: nop .try {", m);
        for (uint32_t i = 0; i < s->parameter_count; i++)
            line("ldsfld int64 Program::hash ldc.i4 %u shr conv.%s", below(g, 63), suffixes[s->parameters[i]]);
        (void)printf("call ");
        print_signature(g, m, "Program::");
        mix(s->result);
        line("leave NEXT%u } catch [mscorlib]System.Exception {", m);
        line("isinst [mscorlib]System.ArithmeticException ldnull ceq conv.i8 call void Program::Mix(int64) leave "
             "NEXT%u }",
             m);
        line("NEXT%u: ldloc round ldc.i4.1 add dup stloc round ldc.i4 %d blt AGAIN%u", m, ROUNDS, m);
        line("ldsfld int64 Program::hash call void [mscorlib]System.Console::WriteLine(int64)");
    }
    line("ret } }");
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        (void)fputs("Usage: random_program SEED\n", stderr);
        return 2;
    }
    generator g = {.state = strtoull(argv[1], NULL, 10) * UINT64_C(0x9E3779B97F4A7C15)};
    declarations();
    for (; g.method < METHOD_COUNT; g.method++)
        method(&g);
    entry_point(&g);
    return 0;
}
