/* Assignments, loops, branches and protected blocks. */
#include "generator.h"

void mix(type t)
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
    type viewed = g->method->element_view;
    bool reduces = one_in(g, 3);
    bool can_view = is_raw(viewed) && on_stack(viewed) == on_stack(t);
    bool stores_to_view = !reduces && can_view && one_in(g, 3);
    if (reduces)
        emit("ldloc total");
    else if (stores_to_view)
        emit("ldloc element_view ldloc counter%u", counter);
    else
        emit("ldloc array%u ldloc counter%u", below(g, 2), counter);
    for (uint32_t terms = 1 + below(g, 3), i = 0; i < terms; i++) {
        if (i > 0 && one_in(g, 3))
            leaf(g, on_stack(t), 0);
        else if (i > 0 && on_stack(g->method->field_view) == on_stack(t) && one_in(g, 3))
            emit("ldloc field_view ldfld %s View%u::at0", types[g->method->field_view].name, g->method->field_view);
        else if (can_view && one_in(g, 4))
            emit("ldloc element_view ldloc counter%u ldelem.%s", counter, types[viewed].load);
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
        emit("stelem.%s\n", types[stores_to_view ? viewed : t].store);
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
        if (one_in(g, 3))
            overlapping_accesses(g);
        else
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

void return_statement(generator *g)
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

void statements(generator *g, uint32_t depth)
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
        else if (one_in(g, 5))
            overlapping_accesses(g);
        else
            assignment(g);
    }
}
