/* Writes COUNT random signatures three ways, for compare-with-gcc:
 *
 *     cases.h      C: each function, and a caller of a function like it
 *     cases.il     IL: a call to each function, and a callback for each caller
 *     spelled.txt  the C spelling of each, for `ilk abi`
 *
 * A value's bytes follow from its seed, which is its case and position: see oracle.c. */
#include "harness/unit.h"

#include <stdio.h>
#include <stdlib.h>

enum { TYPE_COUNT = 160, MEMBER_LIMIT = 4, ARGUMENT_LIMIT = 20, SEEDS_PER_CASE = 32, VOID = -1 };

static const struct scalar {
    const char *c, *il;
    uint32_t size_bytes; /* 0 if it depends on the architecture */
} scalars[] = {
    {"signed char", "int8", 1},      {"unsigned char", "uint8", 1}, {"short", "int16", 2},
    {"unsigned short", "uint16", 2}, {"float", "float32", 4},       {"int", "int32", 4},
    {"double", "float64", 8},        {"long long", "int64", 8},     {"long", "native int", 0},
};

enum { FLOAT = 4, FIRST_UNPROMOTED = 5, DOUBLE = 6, LONG = 8, SCALAR_COUNT = COUNT_OF(scalars) };

typedef struct signature {
    uint32_t number, count, fixed_count;
    int32_t result, arguments[ARGUMENT_LIMIT];
    bool is_stdcall;
} signature;

static random_source source;
static FILE *c, *il, *spelled;
static arena memory;
static const char *il_names[TYPE_COUNT], *definitions[TYPE_COUNT];

#define PUT(file, ...) ((void)fprintf(file, __VA_ARGS__))

static uint32_t pick(uint32_t bound)
{
    return random_below(&source, bound);
}

static int32_t pick_scalar(void)
{
    return (int32_t)(pick(3) ? pick(SCALAR_COUNT) : pick(3) ? FLOAT : DOUBLE);
}

static const char *il_name(int32_t type)
{
    return type == VOID ? "void" : il_names[type];
}

static const char *c_name(int32_t type)
{
    return type == VOID ? "void" : arena_printf(&memory, "t%d", type);
}

static const char *write_aggregate(int32_t type)
{
    bool is_union = pick(5) == 0, is_packed = !is_union && pick(8) == 0;
    const char *text = is_union ? "union {" : "struct {";
    PUT(il, ".class %s sealed t%d extends [mscorlib]System.ValueType {\n%s", is_union ? "explicit" : "sequential", type,
        is_packed ? ".pack 1\n" : "");
    for (uint32_t i = 0, count = 1 + pick(MEMBER_LIMIT); i < count; i++) {
        int32_t member = pick(5) ? pick_scalar() : (int32_t)pick((uint32_t)type);
        const char *field_type = il_name(member), *suffix = "";
        if (member < LONG && pick(7) == 0) {
            uint32_t length = 2 + pick(3);
            suffix = arena_printf(&memory, "[%u]", length);
            field_type = arena_printf(&memory, "valuetype t%d/a%u", type, i);
            PUT(il, ".class nested public sequential sealed a%u extends [mscorlib]System.ValueType {\n", i);
            PUT(il, ".size %u .field public %s first }\n", length * scalars[member].size_bytes, il_name(member));
        }
        PUT(il, ".field %s public %s m%u\n", is_union ? "[0]" : "", field_type, i);
        text = arena_printf(&memory, "%s t%d m%u%s;", text, member, i, suffix);
    }
    PUT(il, "}\n");
    return arena_printf(&memory, "%s }%s", text, is_packed ? " __attribute__((packed))" : "");
}

static void write_type(int32_t type)
{
    const char *name = il_names[type] =
        type < SCALAR_COUNT ? scalars[type].il : arena_printf(&memory, "valuetype t%d", type);
    definitions[type] =
        arena_printf(&memory, "typedef %s t%d;", type < SCALAR_COUNT ? scalars[type].c : write_aggregate(type), type);
    PUT(c, "%s\nDEFINE_TYPE(%d)\n", definitions[type], type);
    PUT(il, ".method static %s make%d(int32) { .locals (%s v)\n", name, type, name);
    PUT(il, "ldloca v ldc.i4 %d sizeof %s ldarg.0 call void fill(void*, int32, int32, int32) ldloc v ret }\n", type,
        name);
    PUT(il, ".method static void check%d(%s, int32) {\n", type, name);
    PUT(il, "ldarga 0 ldc.i4 %d ldarg.1 call void check(void*, int32, int32) ret }\n", type);
}

/* A signature leans towards floats or integers, so that either kind of register runs out. */
static signature pick_signature(uint32_t number)
{
    signature s = {.number = number, .count = pick(4) ? pick(9) : pick(ARGUMENT_LIMIT + 1)};
    s.fixed_count = s.count > 1 && pick(5) == 0 ? 1 + pick(s.count - 1) : s.count;
    s.is_stdcall = s.fixed_count == s.count && pick(4) == 0;
    s.result = pick(10) == 0 ? VOID : pick(2) ? pick_scalar() : (int32_t)pick(TYPE_COUNT);
    int32_t favourite = pick(2) ? DOUBLE : pick_scalar();
    for (uint32_t i = 0; i < s.count; i++) {
        s.arguments[i] = pick(3) == 0 ? favourite : pick(2) ? pick_scalar() : (int32_t)pick(TYPE_COUNT);
        if (s.fixed_count < s.count && i + 1 >= s.fixed_count && s.arguments[i] < FIRST_UNPROMOTED)
            s.arguments[i] = DOUBLE;
    }
    return s;
}

/* Position 0 is the result. */
static uint32_t seed_of(const signature *s, uint32_t position)
{
    return s->number * SEEDS_PER_CASE + position;
}

static const char *parameter_list(const signature *s, const char *(*name_of)(int32_t), bool has_extras)
{
    const char *text = "";
    for (uint32_t i = 0; i < (has_extras ? s->count : s->fixed_count); i++)
        text = arena_printf(&memory, "%s%s%s%s a%u", text, i ? ", " : "", i == s->fixed_count ? "..., " : "",
                            name_of(s->arguments[i]), i);
    return text;
}

static void write_c(const signature *s)
{
    const char *head =
        arena_printf(&memory, "%s%s case%u", s->is_stdcall ? "__stdcall " : "", c_name(s->result), s->number);
    PUT(spelled, "%s(%s)\n", head, parameter_list(s, c_name, true));
    PUT(c, "%s(%s%s) {", head, s->count ? parameter_list(s, c_name, false) : "void",
        s->fixed_count < s->count ? ", ..." : "");
    if (s->fixed_count < s->count)
        PUT(c, " va_list rest; va_start(rest, a%u);", s->fixed_count - 1);
    for (uint32_t i = 0; i < s->count; i++) {
        if (i >= s->fixed_count)
            PUT(c, " t%d a%u = va_arg(rest, t%d);", s->arguments[i], i, s->arguments[i]);
        PUT(c, " check(&a%u, %d, %u);", i, s->arguments[i], seed_of(s, i + 1));
    }
    if (s->result != VOID)
        PUT(c, " return make%d(%u);", s->result, seed_of(s, 0));
    PUT(c, " }\nvoid call%u(__typeof__(case%u) *f) { ", s->number, s->number);
    if (s->result != VOID)
        PUT(c, "t%d result = ", s->result);
    PUT(c, "f(");
    for (uint32_t i = 0; i < s->count; i++)
        PUT(c, "%smake%d(%u)", i ? ", " : "", s->arguments[i], seed_of(s, i + 1));
    PUT(c, ");");
    if (s->result != VOID)
        PUT(c, " check(&result, %d, %u);", s->result, seed_of(s, 0));
    PUT(c, " }\n");
}

static void write_make(const signature *s, int32_t type, uint32_t position)
{
    if (type != VOID)
        PUT(il, "ldc.i4 %u call %s make%d(int32)\n", seed_of(s, position), il_name(type), type);
}

static void write_check(const signature *s, int32_t type, uint32_t position)
{
    if (type != VOID)
        PUT(il, "ldc.i4 %u call void check%d(%s, int32)\n", seed_of(s, position), type, il_name(type));
}

static void write_call_out(const signature *s)
{
    const char *kind = s->fixed_count < s->count ? "vararg" : "", *convention = s->is_stdcall ? "stdcall" : "cdecl";
    const char *result = il_name(s->result), *parameters = parameter_list(s, il_name, true);
    PUT(il, ".method static pinvokeimpl(\"oracle\" %s) %s %s case%u(%s) preservesig {}\n", convention, kind, result,
        s->number, parameter_list(s, il_name, false));
    PUT(il, ".method static void case%u_out() { .maxstack %u\n", s->number, ARGUMENT_LIMIT + 2);
    for (uint32_t i = 0; i < s->count; i++)
        write_make(s, s->arguments[i], i + 1);
    if (!*kind && !s->is_stdcall && pick(3) == 0)
        PUT(il, "ldstr \"case%u\" call native int find(string) calli unmanaged cdecl %s(%s)\n", s->number, result,
            parameters);
    else
        PUT(il, "call %s %s case%u(%s)\n", kind, result, s->number, parameters);
    write_check(s, s->result, 0);
    PUT(il, "ret }\n");
}

static void write_call_in(const signature *s)
{
    const char *result = il_name(s->result), *parameters = parameter_list(s, il_name, true);
    uint32_t n = s->number;
    PUT(il, ".class sealed d%u extends [mscorlib]System.MulticastDelegate {\n", n);
    if (s->is_stdcall)
        PUT(il,
            ".custom instance void [mscorlib]System.Runtime.InteropServices.UnmanagedFunctionPointerAttribute::.ctor("
            "valuetype [mscorlib]System.Runtime.InteropServices.CallingConvention) = (01 00 03 00 00 00 00 00)\n");
    PUT(il, ".method public specialname rtspecialname instance void .ctor(object, native int) runtime {}\n");
    PUT(il, ".method public virtual instance %s Invoke(%s) runtime {} }\n", result, parameters);
    PUT(il, ".method static pinvokeimpl(\"oracle\") void call%u(class d%u) preservesig {}\n", n, n);
    PUT(il, ".method static %s callback%u(%s) {\n", result, n, parameters);
    for (uint32_t i = 0; i < s->count; i++) {
        PUT(il, "ldarg %u ", i);
        write_check(s, s->arguments[i], i + 1);
    }
    write_make(s, s->result, 0);
    PUT(il, "ret }\n.method static void case%u_in() { ldnull ldftn %s callback%u(%s)\n", n, result, n, parameters);
    PUT(il, "newobj instance void d%u::.ctor(object, native int) call void call%u(class d%u) ret }\n", n, n, n);
}

static void write_tables(const signature *all, uint32_t count)
{
    PUT(c, "static const type_facts *const types[] = {");
    for (int32_t type = 0; type < TYPE_COUNT; type++)
        PUT(c, "&facts%d, ", type);
    PUT(c, "};\nstatic const case_facts cases[] = {\n");
    PUT(il, ".method static int32 main() { .entrypoint\n");
    for (const signature *s = all; s < all + count; s++) {
        PUT(c, "{(caller *)call%u, %u, {%d", s->number, s->count, s->result);
        for (uint32_t i = 0; i < s->count; i++)
            PUT(c, ", %d", s->arguments[i]);
        PUT(c, "}},\n");
        PUT(il, "call void case%u_out()\n", s->number);
        if (s->fixed_count == s->count)
            PUT(il, "call void case%u_in()\n", s->number);
    }
    PUT(c, "};\n");
    PUT(il, "call int32 finish() ret }\n");
}

int main(int argc, char **argv)
{
    c = fopen("cases.h", "w");
    il = fopen("cases.il", "w");
    spelled = fopen("spelled.txt", "w");
    if (argc != 3 || !c || !il || !spelled)
        return fputs("Usage: random_signatures SEED COUNT, in a folder that can be written\n", stderr) != 0;
    source.state = strtoull(argv[1], NULL, 0);
    uint32_t count = (uint32_t)strtoul(argv[2], NULL, 0);
    PUT(il, ".assembly extern mscorlib {} .assembly cases {}\n"
            ".method static pinvokeimpl(\"oracle\") void fill(void*, int32, int32, int32) preservesig {}\n"
            ".method static pinvokeimpl(\"oracle\") void check(void*, int32, int32) preservesig {}\n"
            ".method static pinvokeimpl(\"oracle\") native int find(string) preservesig {}\n"
            ".method static pinvokeimpl(\"oracle\") int32 finish() preservesig {}\n");
    for (int32_t type = 0; type < TYPE_COUNT; type++) {
        write_type(type);
        PUT(spelled, "%s%c", definitions[type], type + 1 < TYPE_COUNT ? ' ' : '\n');
    }
    signature *all = ARENA_ARRAY(&memory, signature, count);
    for (uint32_t i = 0; i < count; i++) {
        all[i] = pick_signature(i);
        write_c(&all[i]);
        write_call_out(&all[i]);
        if (all[i].fixed_count == all[i].count)
            write_call_in(&all[i]);
    }
    write_tables(all, count);
    arena_free(&memory);
    return (fclose(c) | fclose(il) | fclose(spelled)) != 0;
}
