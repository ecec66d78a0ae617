/* The types, data and helper methods that the programs of an assembly share. */
#include "generator.h"

static void define_raw_fields(generator *g, type t)
{
    shape *s = &g->shapes[t];
    for (uint32_t offset = 0; offset < bytes_of(t); offset += bytes_of(s->fields[s->field_count++])) {
        uint32_t most_bytes = offset == 0 ? RAW_BYTES / 2 : offset & -offset;
        s->fields[s->field_count] = raw_type(g, t, s->field_count < FIELD_LIMIT / 2 ? 1 : most_bytes, most_bytes);
        emit(".field public %s f%u", types[s->fields[s->field_count]].name, s->field_count);
    }
}

/* The first field fills it. */
static void define_union_fields(generator *g, type t)
{
    shape *s = &g->shapes[t];
    s->field_count = 3 + below(g, 4);
    for (uint32_t i = 0; i < s->field_count; i++) {
        s->fields[i] = raw_type(g, t, i == 0 ? RAW_BYTES : i == 1 ? RAW_BYTES / 2 : 1, RAW_BYTES);
        emit(".field [%u] public %s f%u", aligned_offset(g, s->fields[i], RAW_BYTES), types[s->fields[i]].name, i);
    }
}

static void define_padded_fields(generator *g, type t)
{
    shape *s = &g->shapes[t];
    s->field_count = 1 + below(g, t % 2 ? 3 : FIELD_LIMIT);
    for (uint32_t i = 0; i < s->field_count; i++) {
        s->fields[i] = (type)below(g, one_in(g, 4) ? t : FIRST_STRUCT);
        emit(".field public %s f%u", types[s->fields[i]].name, i);
    }
}

void define_views(void)
{
    enum { LENGTH_BYTES = 8 };
    for (type t = 0; t < NODE; t++) {
        emit(".class explicit View%u {", t);
        for (uint32_t offset = 0; offset < VIEWED_BYTES; offset += bytes_of(t))
            emit(".field [%u] public %s at%u", LENGTH_BYTES + offset, types[t].name, offset);
        emit("}\n");
    }
    emit(".class sealed explicit Overlay extends [mscorlib]System.ValueType {");
    for (type t = 0; t < NODE; t++)
        emit(".field [0] public class View%u fields%u .field [0] public %s[] elements%u", t, t, types[t].name, t);
    emit("}\n");
}

void define_struct(generator *g, type t)
{
    bool is_union = t >= FIRST_UNION && t < FIRST_PADDED;
    emit(".class sealed %s S%u extends [mscorlib]System.ValueType {", is_union ? "explicit" : "sequential",
         t - FIRST_STRUCT);
    (is_union ? define_union_fields : is_raw(t) ? define_raw_fields : define_padded_fields)(g, t);
    emit(".method public instance void Stir() { ldarg.0 ldarg.0 ldobj %s call int64 World::Digest(%s)", types[t].name,
         types[t].name);
    emit("call %s World::Make%u(int64) stobj %s ret } }\n", types[t].name, t, types[t].name);
}

void define_classes(void)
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
    ".field public static valuetype Overlay overlay\n"
    ".method public static !!T As<class T>(object) { ldarg.0 ret }\n"
    ".method public static !!T AsApart<class T>(object) noinlining { ldarg.0 ret }\n"
    ".method public static float32 WithoutNaN(float32) { ldarg.0 dup dup beq REAL pop ldc.r4 7 REAL: ret }\n"
    ".method public static float64 WithoutNaN(float64) { ldarg.0 dup dup beq REAL pop ldc.r8 7 REAL: ret }\n"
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

void define_world(const generator *g, uint32_t first, uint32_t end)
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
