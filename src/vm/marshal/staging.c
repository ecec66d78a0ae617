#include "vm/marshal/staging.h"

#include "vm/interop.h"

static bool is_custom(const passage *p)
{
    return passage_is_staged(p) && p->conversion->form == ABI_FORM_CUSTOM;
}

/* Zeroed memory for a C form. It is rounded up to whole words, because a struct passed by value is read in words. */
static void *room_for(staged_value *v, size_t size_bytes)
{
    return size_bytes <= sizeof v->room ? (void *)&v->room : vm_new_bytes(align_up(size_bytes, sizeof(void *)));
}

/* The address of the C form of a value that is passed or returned by value. */
static void *value_in_c(const passage *p, staged_value *v)
{
    return passage_is_converted_struct(p) ? v->passed.pointer : (void *)&v->passed;
}

/* Like value_in_c, but first makes room for a struct that has yet to be written. */
static void *room_for_value(const passage *p, staged_value *v)
{
    if (passage_is_converted_struct(p))
        v->passed.pointer = room_for(v, p->conversion->in_c.size_bytes);
    return value_in_c(p, v);
}

static int64_t integer_at(const rt_type *type, const void *variable)
{
    rt_kind kind = type->kind;
    uint32_t spare_bits = 8 * (sizeof(uint64_t) - type->value.size_bytes);
    uint64_t bits = 0;
    memcpy(&bits, variable, type->value.size_bytes);
    bool is_signed = kind == RT_I1 || kind == RT_I2 || kind == RT_I4 || kind == RT_I;
    return is_signed ? (int64_t)(bits << spare_bits) >> spare_bits : (int64_t)bits;
}

/* II.23.4: an array has as many elements as one parameter says, plus a constant; with neither, it has one. */
static intptr_t stated_length(const stage *s, const passage *p)
{
    if (!p->has_length)
        return 1;
    const void *counter = p->counter ? s->values[p->counter].managed : NULL;
    int64_t counted = counter ? integer_at(s->plan->passages[p->counter].conversion->type, counter) : 0;
    return counted < 0 || counted > INT32_MAX - (int64_t)p->length ? -1 : (intptr_t)(counted + p->length);
}

/* Calls to C. */

static bool gives_handle(const passage *p, const staged_value *v, uint32_t position)
{
    return passage_is_staged(p) && passage_is_handle(p) && v->managed &&
           (!position || (p->route == PASSAGE_VARIABLE && p->copies_out));
}

/* The conversion for an actual object, which differs from the declared one for AsAny, and for a subclass with its extra
 * fields. */
static const conversion *conversion_for(const conversion *declared, const gc_object *object)
{
    if (declared->form != ABI_FORM_ANY &&
        (declared->form != ABI_FORM_OBJECT || rt_type_of(object) == declared->type ||
         abi_form_of((abi_marshalled){.type = rt_type_of(object)}) != ABI_FORM_OBJECT))
        return declared;
    conversion *chosen = (conversion *)vm_new_bytes(sizeof *chosen);
    conversion_choose(chosen, object, declared->is_wide);
    return chosen;
}

static void stage_contents(const passage *p, staged_value *v)
{
    v->object = object_in(v->managed);
    if (!v->object)
        return;
    const conversion *c = v->conversion = conversion_for(p->conversion, v->object);
    if (c->form == ABI_FORM_STRING) {
        v->passed.pointer = conversion_lend_string((const rt_string *)v->object, c);
    } else if (p->conversion->form == ABI_FORM_ANY && c->form == ABI_FORM_ARRAY && c->target->is_blittable) {
        v->passed.pointer = vm_array_element((const rt_array *)v->object, 0);
    } else {
        v->state.capacity_bytes = c->methods->contents->measure(c, v->object, &v->state);
        v->passed.pointer = v->native = room_for(v, v->state.capacity_bytes);
        /* A StringBuilder is always copied in, so that it keeps its text if C leaves the buffer alone. */
        if (p->copies_in || c->form == ABI_FORM_BUILDER)
            c->methods->contents->write(c, v->object, v->native, &v->state);
    }
}

static void stage_argument(const passage *p, staged_value *v)
{
    const conversion *c = p->conversion;
    if (p->route == PASSAGE_CONTENTS) {
        stage_contents(p, v);
    } else if (p->route == PASSAGE_TEXT) {
        gc_object *string = object_in(v->managed);
        v->passed.pointer = conversion_lend_string(string ? (const rt_string *)vm_clone(string) : NULL, c);
    } else if (p->route == PASSAGE_VALUE) {
        v->native = room_for_value(p, v);
        if (p->copies_in || !is_custom(p))
            c->methods->write(c, v->managed, v->native, &v->state);
    } else if (v->managed) {
        v->passed.pointer = v->native = room_for(v, c->in_c.size_bytes);
        if (p->copies_in)
            c->methods->write(c, v->managed, v->native, &v->state);
        else if (passage_is_handle(p)) /* if C stores nothing, the handle stays invalid */
            v->room.pointer = *vm_library.marshalling->handle_field(v->object);
        v->given = v->room.pointer;
    }
}

void stage_arguments(stage *s)
{
    for (uint32_t position = 0; position < s->plan->passage_count; position++) {
        const passage *p = &s->plan->passages[position];
        staged_value *v = &s->values[position];
        v->conversion = p->conversion;
        v->state.is_in_call = true;
        /* The handle object is made before the call, so that a failure to allocate it cannot leak what C returns. */
        if (gives_handle(p, v, position))
            v->object = conversion_new_handle(p->conversion);
        if (position && passage_is_staged(p))
            stage_argument(p, v);
    }
}

/* Records what C has returned, without throwing, so that it is released even if converting it fails. */
static void take_ownership(stage *s, uint32_t position)
{
    const passage *p = &s->plan->passages[position];
    staged_value *v = &s->values[position];
    if (!position)
        v->native = value_in_c(p, v);
    if (!v->native)
        return;
    if (gives_handle(p, v, position) && (!p->copies_in || load_pointer(v->native) != v->given)) {
        *vm_library.marshalling->handle_field(v->object) = load_pointer(v->native);
        gc_store(v->managed, v->object);
    }
    if (p->route == PASSAGE_VARIABLE && p->conversion->form == ABI_FORM_ARRAY) {
        if (p->copies_out && (p->has_length || v->room.pointer != v->given))
            v->state.element_count = stated_length(s, p);
        else if (v->room.pointer != v->given)
            v->state.element_count = 0;
    }
    v->state.keeps_wide_fields =
        !p->copies_in && p->conversion->form == ABI_FORM_STRUCT && !conversion_policy()->frees_all_that_c_gives;
}

static void take_result(const passage *p, staged_value *v, uint32_t position)
{
    const conversion *c = v->conversion;
    if (p->route == PASSAGE_TEXT)
        c->methods->read(c, v->managed, &v->passed, &v->state);
    if (!v->native || passage_is_handle(p))
        return;
    if (p->route == PASSAGE_CONTENTS) {
        c->methods->contents->read(c, v->object, v->native, &v->state);
    } else if (p->route == PASSAGE_VARIABLE || !position) {
        if (is_custom(p) && p->copies_in && conversion_policy()->frees_replaced_values)
            conversion_clean_up_managed(c, object_in(v->managed));
        c->methods->read(c, v->managed, v->native, &v->state);
    } else if (is_custom(p)) {
        conversion_custom_to_managed(c, v->passed.pointer); /* the marshaler can only change the argument in place */
    }
}

void stage_take_results(stage *s, int32_t status)
{
    const call_plan *plan = s->plan;
    s->has_returned = true;
    s->last_error = plan->sets_last_error ? vm_last_native_error() : 0;
    for (uint32_t position = 0; position < plan->passage_count; position++)
        if (passage_is_staged(&plan->passages[position]))
            take_ownership(s, position);
    if (status < 0)
        vm_library.marshalling->throw_for_status(status);
    for (uint32_t position = 0; position < plan->passage_count; position++)
        if (passage_is_staged(&plan->passages[position]) && plan->passages[position].copies_out)
            take_result(&plan->passages[position], &s->values[position], position);
}

static bool stays_with_c(const passage *p, uint32_t position)
{
    abi_form form = p->conversion->form;
    if (form == ABI_FORM_STRUCT_POINTER && !position)
        return true;
    if (p->copies_in || conversion_policy()->frees_all_that_c_gives)
        return false;
    return position ? p->route == PASSAGE_VARIABLE && (form == ABI_FORM_OBJECT || form == ABI_FORM_ARRAY)
                    : form == ABI_FORM_STRUCT;
}

static void release_value(const passage *p, staged_value *v, uint32_t position)
{
    const conversion *c = v->conversion;
    if (!v->native || stays_with_c(p, position))
        return;
    if (p->route != PASSAGE_CONTENTS)
        conversion_release(c, v->native, &v->state);
    else if (c->methods->contents->release)
        c->methods->contents->release(c, v->native, &v->state);
}

typedef struct custom_release {
    stage *stage;
    uint32_t position;
} custom_release;

static void release_custom_value(void *context)
{
    const custom_release *r = context;
    release_value(&r->stage->plan->passages[r->position], &r->stage->values[r->position], r->position);
}

void stage_end_call(stage *s)
{
    const call_plan *plan = s->plan;
    gc_object *failure = NULL;
    for (uint32_t position = 0; position < plan->passage_count; position++) {
        conversion_release_handles(&s->values[position].state);
        if (!is_custom(&plan->passages[position])) {
            release_value(&plan->passages[position], &s->values[position], position);
            continue;
        }
        /* A marshaler that throws must not keep the rest from being released. */
        gc_object *thrown = vm_try(release_custom_value, &(custom_release){s, position});
        failure = failure ? failure : thrown;
    }
    /* Converting and releasing may have made P/Invoke calls that changed the last error. */
    if (s->has_returned && plan->sets_last_error)
        vm_set_last_native_error(s->last_error);
    /* The stack is scanned conservatively, so stale references here could keep these objects alive from a later
     * frame. */
    memset(s->values, 0, plan->passage_count * sizeof *s->values);
    if (failure)
        vm_rethrow(failure);
}

/* Calls from C. */

static void take_argument(const passage *p, staged_value *v)
{
    const conversion *c = p->conversion;
    void *pointer = v->passed.pointer;
    if (p->route == PASSAGE_VALUE) {
        if (p->copies_in || !is_custom(p))
            c->methods->read(c, v->managed, value_in_c(p, v), &v->state);
    } else if (p->route == PASSAGE_VARIABLE) {
        v->managed = pointer ? v->managed : NULL;
        if (pointer && p->copies_in)
            c->methods->read(c, v->managed, pointer, &v->state);
    } else if (pointer) {
        v->object = c->methods->contents->create(c, &v->state);
        if (p->copies_in)
            c->methods->contents->read(c, v->object, pointer, &v->state);
        gc_store(v->managed, v->object);
    }
}

void stage_take_arguments(stage *s)
{
    for (uint32_t position = 1; position < s->plan->passage_count; position++) {
        const passage *p = &s->plan->passages[position];
        if (p->conversion->form == ABI_FORM_ARRAY)
            s->values[position].state.element_count = stated_length(s, p);
        if (passage_is_staged(p))
            take_argument(p, &s->values[position]);
    }
}

static void give_back(const passage *p, staged_value *v)
{
    const conversion *c = p->conversion;
    void *pointer = v->passed.pointer;
    bool frees_old = p->copies_in && conversion_policy()->frees_replaced_values;
    if (p->route == PASSAGE_VARIABLE && pointer) {
        if (frees_old)
            conversion_release(c, pointer, &v->state);
        c->methods->write(c, v->managed, pointer, &v->state);
    } else if (p->route == PASSAGE_CONTENTS && pointer) {
        if (frees_old && c->methods->contents->release)
            c->methods->contents->release(c, pointer, &v->state);
        c->methods->contents->write(c, v->object, pointer, &v->state);
    }
}

void stage_results(stage *s)
{
    const passage *result = s->plan->passages;
    if (passage_is_staged(result))
        result->conversion->methods->write(result->conversion, s->values->managed, room_for_value(result, s->values),
                                           &s->values->state);
    for (uint32_t position = 1; position < s->plan->passage_count; position++)
        if (s->plan->passages[position].copies_out)
            give_back(&s->plan->passages[position], &s->values[position]);
}

void stage_end_callback(stage *s)
{
    for (uint32_t position = 0; position < s->plan->passage_count; position++)
        if (is_custom(&s->plan->passages[position]) && s->values[position].managed)
            conversion_clean_up_managed(s->plan->passages[position].conversion, object_in(s->values[position].managed));
}
