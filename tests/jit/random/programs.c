/* The methods of one program. */
#include "generator.h"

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
    declare_overlap_locals(g);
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
    m->field_view = one_in(g, 2) ? m->arrays[0] : (type)below(g, NODE);
    m->overlapped = raw_type(g, FIRST_PADDED, sizeof(int64_t), RAW_BYTES);
    m->element_view = (type)below(g, NODE);
    m->arrays[2] = familiar_type(g);

    emit(".method public %s %s M%u", m->is_virtual ? "virtual instance" : "static", types[m->result].name,
         g->method_count);
    print_parameters(m, true);
    emit("%s {\n", ONE_OF(g, "", "", "noinlining", "aggressiveinlining"));
    declare_locals(g, m);
    statements(g, g->method_count + (g->method_count + 1 == METHOD_COUNT && one_in(g, 4)));
    emit("ldloc heard");
    mix(INT64);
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

void define_program(generator *g)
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
