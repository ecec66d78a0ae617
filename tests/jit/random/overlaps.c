/* Runs of loads and stores that reach the same few bytes under different types, with no call between them. They are
 * what an optimiser that believed declared types would get wrong. The loads add up in the local `heard`. */
#include "generator.h"

typedef enum host_kind { IN_VIEWED_ARRAY, IN_FIELD, IN_STATIC, IN_ELEMENT, IN_BOX, HOST_KIND_COUNT } host_kind;

static void stored_value(generator *g, type t)
{
    emit("ldloc heard ldc.i8 %u add", below(g, 1000));
    if (is_float(t))
        emit("conv.i2");
    emit("conv.%s", types[t].load);
}

static void add_to_heard(type t)
{
    if (is_float(t))
        emit("call int64 World::Digest(%s)", types[t].name);
    emit("conv.i8 ldloc heard ldc.i8 3 mul add stloc heard");
}

static void index_near_start(generator *g)
{
    if (g->loop_depth > 0 && one_in(g, 2))
        emit("ldloc counter%u %s", g->loop_depth - 1, ONE_OF(g, "", "", "ldc.i4.1 and", "ldc.i4.1 shr"));
    else
        emit("ldc.i4 %u", one_in(g, 2) ? 0 : below(g, 3));
}

static type access_viewed_array(generator *g, access how)
{
    const method *m = g->method;
    uint32_t view = below(g, is_raw(m->arrays[0]) ? 3 : 2);
    type t = view == 0 ? m->field_view : view == 1 ? m->element_view : m->arrays[0];
    emit("ldloc %s", view == 0 ? "field_view" : view == 1 ? "element_view" : "array0");
    if (view > 0)
        index_near_start(g);
    if (how == STORE)
        stored_value(g, t);
    emit("%s%s %s", how == STORE ? "st" : "ld", view == 0 ? "fld" : "elem", types[t].name);
    if (view == 0)
        emit("View%u::at%u", t, aligned_offset(g, t, VIEWED_BYTES));
    return t;
}

static void address_of_host(generator *g, host_kind kind, type host)
{
    const char *name = types[host].name;
    if (kind == IN_FIELD) {
        emit("ldloc node ldflda %s Node::f%u", name, host);
    } else if (kind == IN_STATIC) {
        emit("ldsflda %s World::s%u", name, host);
    } else if (kind == IN_BOX) {
        emit("ldloc boxed unbox %s", name);
    } else {
        emit("ldloc elements");
        index_near_start(g);
        emit("ldelema %s", name);
    }
}

/* Goes down through the fields of the host's own type, or of one that it is cast to, as far as a number. */
static type access_host(generator *g, host_kind kind, type host, access how)
{
    address_of_host(g, kind, host);
    type t = one_in(g, 2) ? host : raw_type(g, FIRST_PADDED, one_in(g, 3) ? 1 : sizeof(int64_t), bytes_of(host));
    if (t < NODE) {
        if (how == STORE)
            stored_value(g, t);
        emit("%sobj %s", how == STORE ? "st" : "ld", types[t].name);
    }
    while (t > NODE) {
        type holder = t;
        uint32_t field = below(g, g->shapes[holder].field_count);
        t = g->shapes[holder].fields[field];
        if (t < NODE && how == STORE)
            stored_value(g, t);
        emit("%s %s %s::f%u",
             t > NODE       ? "ldflda"
             : how == STORE ? "stfld"
                            : "ldfld",
             types[t].name, types[holder].name, field);
    }
    return t;
}

void declare_overlap_locals(generator *g)
{
    const method *m = g->method;
    const char *host = types[m->overlapped].name;
    emit(".locals init (int64 heard, uint8& pinned pin, object boxed, %s[] elements, class View%u field_view, %s[] "
         "element_view)",
         host, m->field_view, types[m->element_view].name);
    emit("ldsfld %s World::s%u box %s stloc boxed", host, m->overlapped, host);
    array_of(g, m->overlapped);
    emit("stloc elements");
    view_of_array(g, m->field_view, false);
    emit("stloc field_view");
    view_of_array(g, m->element_view, true);
    emit("stloc element_view\n");
}

void overlapping_accesses(generator *g)
{
    host_kind kind = one_in(g, 3) ? IN_VIEWED_ARRAY : (host_kind)below(g, HOST_KIND_COUNT);
    for (uint32_t count = 2 + below(g, 5); count > 0; count--) {
        access how = one_in(g, 2) ? LOAD : STORE;
        type t =
            kind == IN_VIEWED_ARRAY ? access_viewed_array(g, how) : access_host(g, kind, g->method->overlapped, how);
        if (how == LOAD)
            add_to_heard(t);
        emit("\n");
    }
}
