/* What a running program keeps for each type: its descriptor, its System.Type and its static fields. */
#include "base/huge_pages.h"
#include "format/flags.h"
#include "vm/portable.h"
#include "vm/unit_state.h"

enum { LOW_CHUNK_BYTES = 8 << 20, LOW_ALIGNMENT = 16 };

void *vm_allocate_low(size_t size_bytes)
{
    static uint8_t *chunk;
    static size_t chunk_bytes, used_bytes;
    RT_LOCK_SCOPE(vm_world);
    size_bytes = align_up(size_bytes, LOW_ALIGNMENT);
    if (size_bytes >= chunk_bytes - used_bytes) {
        chunk_bytes = align_up(size_bytes + 1, LOW_CHUNK_BYTES);
        chunk = huge_pages_place_space(memory_reserve_low(HUGE_PAGE_BYTES + chunk_bytes));
        used_bytes = 0;
    }
    huge_pages_note_growth(chunk, chunk_bytes, used_bytes, used_bytes + size_bytes);
    used_bytes += size_bytes;
    return chunk + used_bytes - size_bytes;
}

void *vm_allocate_low_in(rt_unit *unit, size_t size_bytes)
{
    if (!unit)
        return vm_allocate_low(size_bytes);
    RT_LOCK_SCOPE(vm_world);
    return arena_allocate(&vm_unit_state(unit)->low, align_up(size_bytes, LOW_ALIGNMENT), 1);
}

static void describe_objects(gc_descriptor *gc, const rt_type *type)
{
    const rt_layout *references = &type->instance;
    gc->base_bytes = type->instance.size_bytes;
    if (type->rank) {
        references = &type->element->value;
        gc->element_bytes = references->size_bytes;
    } else if (type == rt_core_type(vm_world, RT_CORE_STRING)) {
        gc->element_bytes = sizeof(uint16_t);
        gc->base_bytes = offsetof(rt_string, chars) + sizeof(uint16_t);
    }
    gc->reference_offsets = references->reference_offsets;
    gc->reference_count = references->reference_count;
    gc->keeper = vm_keeper_of(type->unit);
}

/* Nullable<T> has two fields. The flag is the one that is a bool in the generic definition. */
static void describe_nullable(vm_type *state, rt_type *nullable)
{
    rt_type *definition = rt_definition_of(nullable);
    bool is_flag_first = rt_load_layout(definition) && definition->fields[0].type->kind == RT_BOOL;
    state->flag_offset = nullable->fields[!is_flag_first].offset;
    state->value_offset = nullable->fields[is_flag_first].offset;
}

static rt_descriptor *new_descriptor(rt_type *type)
{
    if (!rt_load_vtable(type))
        return NULL;
    const rt_descriptor *parent = type->parent ? vm_descriptor(type->parent) : NULL;
    const rt_descriptor *element = type->rank ? vm_descriptor(type->element) : NULL;
    if ((type->parent && !parent) || (type->rank && !element))
        return NULL;

    rt_descriptor *descriptor =
        vm_allocate_low_in(type->unit, sizeof *descriptor + type->slot_count * sizeof *descriptor->slots);
    describe_objects(&descriptor->gc, type);
    descriptor->type = type;
    descriptor->element = rt_id_of(element);
    if (parent)
        memcpy(descriptor->ancestors, parent->ancestors, sizeof descriptor->ancestors);
    if (type->depth < RT_ANCESTOR_COUNT)
        descriptor->ancestors[type->depth] = rt_id_of(descriptor);
    descriptor->is_initialized = !type->initializer;
    descriptor->state = rt_allocate_in(vm_world, type->unit, 1, sizeof(vm_type));
    if (type->is_nullable)
        describe_nullable(descriptor->state, type);
    vm_prepare_dispatch(descriptor, type->slot_count);
    if (vm_library.objects.fill_descriptor)
        vm_library.objects.fill_descriptor(descriptor);
    return descriptor;
}

rt_descriptor *vm_descriptor(rt_type *type)
{
    rt_descriptor *known = __atomic_load_n(&type->descriptor, __ATOMIC_ACQUIRE);
    if (known)
        return known;
    RT_LOCK_SCOPE(vm_world);
    if (!type->descriptor)
        __atomic_store_n(&type->descriptor, new_descriptor(type), __ATOMIC_RELEASE);
    return type->descriptor;
}

rt_descriptor *vm_require_descriptor(rt_type *type)
{
    rt_descriptor *descriptor = __atomic_load_n(&type->descriptor, __ATOMIC_ACQUIRE);
    return descriptor ? descriptor : VM_LOADED(vm_descriptor(type));
}

gc_object *vm_type_object(rt_type *type)
{
    rt_descriptor *descriptor = vm_descriptor(type);
    gc_object *known = descriptor ? __atomic_load_n(&descriptor->type_object, __ATOMIC_ACQUIRE) : NULL;
    if (known || !descriptor)
        return known;

    RT_LOCK_SCOPE(vm_world);
    if (!descriptor->type_object) {
        gc_object *object = vm_new_fixed_object(type->unit, &vm_library.objects.type_object_class->descriptor->gc);
        vm_library.objects.fill_type_object(object, descriptor);
        __atomic_store_n(&descriptor->type_object, object, __ATOMIC_RELEASE);
    }
    return descriptor->type_object;
}

rt_type *vm_type_in_object(const gc_object *object)
{
    return vm_library.objects.type_in_object(object);
}

jit_member_handle vm_type_handle(uintptr_t word)
{
    rt_type *type = vm_library.objects.for_jit.type_in_word(word);
    jit_member_handle handle = vm_library.objects.for_jit.handle_for((rt_member){.type = type});
    if (type && !handle)
        vm_throw_load_error();
    return handle;
}

void *vm_static_address(const rt_field *field)
{
    rt_type *owner = field->owner;
    if (field->attributes & FIELD_ATTR_HAS_RVA)
        return rt_field_data(field);
    const rt_descriptor *descriptor = rt_load_statics(owner) ? vm_descriptor(owner) : NULL;
    if (!descriptor)
        return NULL;

    RT_LOCK_SCOPE(vm_world);
    vm_type *state = descriptor->state;
    if (!state->statics)
        state->statics = vm_allocate_statics(owner->unit, &owner->statics);
    return state->statics + field->offset;
}

/* A unit's statics must not be roots, or they would keep it alive. So they are the one element of an array. */
static void *allocate_in_heap(rt_unit *unit, const rt_layout *layout)
{
    gc_descriptor *descriptor = vm_allocate_low_in(unit, sizeof *descriptor);
    *descriptor = (gc_descriptor){.base_bytes = offsetof(rt_array, data),
                                  .element_bytes = (uint32_t)align_up(layout->size_bytes, sizeof(uint64_t)),
                                  .reference_offsets = layout->reference_offsets,
                                  .reference_count = layout->reference_count,
                                  .keeper = vm_keeper_of(unit)};
    return ((rt_array *)vm_new_fixed_object(unit, descriptor))->data;
}

void *vm_allocate_statics(rt_unit *unit, const rt_layout *layout)
{
    if (unit)
        return allocate_in_heap(unit, layout);
    void *block = gc_allocate_roots(layout->size_bytes, layout->reference_offsets, layout->reference_count);
    if (!block)
        memory_exhausted();
    return block;
}

void *vm_initialized_static(rt_field *field)
{
    VM_LOADED(rt_load_field(field));
    rt_descriptor *descriptor = vm_require_descriptor(field->owner);
    vm_initialize_type(descriptor);
    if (field->is_thread_static)
        return (uint8_t *)vm_thread_statics(descriptor) + field->offset;
    return VM_LOADED(vm_static_address(field));
}
