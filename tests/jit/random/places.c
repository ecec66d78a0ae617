/* Loads, stores and addresses of variables, fields, statics and elements, under their own types and under others. */
#include "generator.h"

#include <stdio.h>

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

bool in_variable(generator *g, type t, access how)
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

void array_of(generator *g, type t)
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

/* Emits the value to be stored in memory that may be read as an integer. */
static void viewed_value(generator *g, type t, access how)
{
    if (how == STORE)
        value(g, on_stack(t), STORED_DEPTH);
    if (how == STORE && is_float(t))
        emit("call %s World::WithoutNaN(%s)", types[t].name, types[t].name);
}

/* Part of a place of some other type, as a cast pointer or span reaches it. */
static void through_cast(generator *g, type t, access how, uint32_t depth)
{
    type host = familiar_type(g);
    if (!is_raw(host) || bytes_of(host) < bytes_of(t))
        host = raw_type(g, FIRST_PADDED, bytes_of(t), RAW_BYTES);
    place(g, host, ADDRESS, depth);
    if (how == LOAD && one_in(g, 3))
        emit("stloc pin ldloc pin conv.u");
    emit("ldc.i4 %u add", aligned_offset(g, t, bytes_of(host)));
    viewed_value(g, t, how);
    if (how != ADDRESS)
        emit("%sobj %s", how == LOAD ? "ld" : "st", types[t].name);
}

void view_of_array(generator *g, type t, bool is_array)
{
    type host = g->method->arrays[0];
    if (!is_raw(host) || (is_array && bytes_of(host) < bytes_of(t)) || one_in(g, 6))
        host = raw_type(g, NODE, is_array ? bytes_of(t) : 1, RAW_BYTES);
    char name[32];
    (void)(is_array ? snprintf(name, sizeof name, "%s[]", types[t].name)
                    : snprintf(name, sizeof name, "class View%u", t));
    if (one_in(g, 3)) {
        emit("ldsflda valuetype Overlay World::overlay dup");
        array_of(g, host);
        emit("stfld %s[] Overlay::elements%u ldfld %s Overlay::%s%u", types[host].name, host, name,
             is_array ? "elements" : "fields", t);
    } else {
        array_of(g, host);
        emit("call !!0 World::%s<%s>(object)", ONE_OF(g, "As", "AsApart"), name);
    }
}

/* The start of an array of integers, by way of a reference that is declared as something else. */
static void through_view(generator *g, type t, access how, uint32_t depth)
{
    const method *m = g->method;
    bool is_array = t == m->element_view || (t != m->field_view && one_in(g, 2));
    if (t == (is_array ? m->element_view : m->field_view) && !one_in(g, 4))
        emit("ldloc %s_view", is_array ? "element" : "field");
    else
        view_of_array(g, t, is_array);
    if (is_array)
        subscript(g, depth);
    viewed_value(g, t, how);
    emit("%s%s%s %s", how == STORE ? "st" : "ld", is_array ? "elem" : "fld", how == ADDRESS ? "a" : "", types[t].name);
    if (!is_array)
        emit("View%u::at%u", t, aligned_offset(g, t, VIEWED_BYTES));
}

static bool reinterpreted(generator *g, type t, access how, uint32_t depth)
{
    if (!is_raw(t) && (!is_float(t) || how == ADDRESS))
        return false;
    (t < NODE && !one_in(g, 3) ? through_view : through_cast)(g, t, how, depth);
    return true;
}

void place(generator *g, type t, access how, uint32_t depth)
{
    uint32_t choice = below(g, 24);
    uint32_t inner = depth - (depth > 0);
    if (one_in(g, g->program % 4 == 0 ? 3 : 12) && reinterpreted(g, t, how, inner))
        return;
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
