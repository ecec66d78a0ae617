/* Where fields lie: in instances, in values and in a type's blocks of statics (II.10.1.2, II.10.7). */
#include "format/data_marks.h"
#include "types/loader.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    HEADER_BYTES = 8,
    OBJECT_ALIGNMENT = 8,
    ARRAY_HEADER_BYTES = 16,
    DIMENSION_BYTES = 8,
    LARGEST_ALIGNMENT = 64,
    LARGEST_PACKING = 128,
    SIZE_LIMIT_BYTES = 1 << 28,
    EXPLICIT_OFFSET_LIMIT = (1 << 27) - 7, /* as in .NET */
};

rt_layout loader_scalar_layout(const rt_world *world, rt_kind kind)
{
    static const uint32_t at_start[] = {0};
    static const uint8_t sizes[] = {
        [RT_VOID] = 1, [RT_BOOL] = 1, [RT_CHAR] = 2, [RT_I1] = 1, [RT_U1] = 1, [RT_I2] = 2, [RT_U2] = 2,
        [RT_I4] = 4,   [RT_U4] = 4,   [RT_I8] = 8,   [RT_U8] = 8, [RT_R4] = 4, [RT_R8] = 8};
    uint32_t word = world->word_bytes;
    if (kind == RT_STRUCT)
        return (rt_layout){0};
    if (kind == RT_CLASS || kind == RT_SZARRAY || kind == RT_ARRAY)
        return (rt_layout){word, word, at_start, 1};
    uint32_t size = kind <= RT_R8 ? sizes[kind] : word;
    return (rt_layout){.size_bytes = size, .alignment_bytes = size < word ? size : word};
}

void loader_declare_fields(rt_type *type)
{
    if (type->fields || !type_state(type)->template)
        return;
    const image *img = image_of(type);
    row_range rows = image_list(img, COLUMN_TYPE_DEF_FIELDS, token_row(type->token));
    rt_field *fields = ARENA_ARRAY(memory_of(type), rt_field, rows.end - rows.first);
    for (uint32_t position = rows.first; position < rows.end; position++) {
        uint32_t row = image_listed_row(img, COLUMN_TYPE_DEF_FIELDS, position);
        uint16_t attributes = (uint16_t)image_cell(img, COLUMN_FIELD_FLAGS, row);
        fields[position - rows.first] = (rt_field){
            .owner = type,
            .name = image_string(img, COLUMN_FIELD_NAME, row),
            .token = token_make(TABLE_FIELD, row),
            .attributes = attributes,
            .is_static = attributes & FIELD_ATTR_STATIC,
            .is_read_only = attributes & FIELD_ATTR_INIT_ONLY,
            .is_literal = attributes & FIELD_ATTR_LITERAL && attributes & FIELD_ATTR_STATIC,
        };
    }
    type->field_count = rows.end - rows.first;
    type->fields = fields;
}

static signature_reader open_field(const rt_field *field)
{
    rt_context context = {.type = field->owner};
    return loader_open_signature(field->owner->assembly, COLUMN_FIELD_SIGNATURE, token_row(field->token), context);
}

static bool load_field_type(rt_field *field)
{
    signature_reader reader = open_field(field);
    rt_type *type = loader_read_field_type(&reader);
    if (!type || !loader_value_layout(type))
        return false;
    if (field->is_static && (type->kind == RT_BYREF || rt_is_byref_like(type)))
        return loader_fail_type(field->owner, "the static field %s is a byref or a ref struct", field->name);
    if (field->has_stand_in_type && !rt_is_reference(type))
        return loader_fail_type_over(field->owner, "a field is declared as a class, but ", type, " is not one");
    field->type = type;
    field->has_stand_in_type = false;
    return true;
}

static bool is_spelt_as_reference(const rt_field *field)
{
    cursor bytes = open_field(field).bytes;
    cursor_u8(&bytes);
    loader_skip_modifiers(&bytes);
    loader_accept_element(&bytes, ELEMENT_GENERICINST);
    uint32_t element = cursor_u8(&bytes);
    return element == ELEMENT_CLASS || element == ELEMENT_SZARRAY || element == ELEMENT_ARRAY;
}

/* A reference has the same size whatever its class, so one that does not load matters only to code that uses the field.
 */
static bool load_field_size(rt_field *field)
{
    if (load_field_type(field))
        return true;
    if (!is_spelt_as_reference(field))
        return false;
    field->type = world_of(field->owner)->core_types[RT_CORE_OBJECT];
    field->has_stand_in_type = true;
    return true;
}

typedef enum storage { IN_INSTANCE, IN_STATICS, IN_THREAD_STATICS, ELSEWHERE } storage;

static storage storage_of(const rt_field *field)
{
    if (!field->is_static)
        return IN_INSTANCE;
    if (field->is_literal || field->attributes & FIELD_ATTR_HAS_RVA)
        return ELSEWHERE;
    return field->is_thread_static ? IN_THREAD_STATICS : IN_STATICS;
}

/* The state of laying out those fields of one type that share a kind of storage. */
typedef struct placement {
    rt_type *type;
    storage storage;
    uint32_t packing;
    uint64_t end;
    uint32_t alignment;
    bool aligns_naturally; /* on IA-32 too, so that a volatile or interlocked int64 never spans two cache lines */
} placement;

#define EACH_PLACED_FIELD(field, p)                                                                        \
    for (rt_field *field = (p)->type->fields; field < (p)->type->fields + (p)->type->field_count; field++) \
        if (storage_of(field) == (p)->storage)

static const uint32_t UNPLACED = UINT32_MAX;

/* Packing never misaligns a reference, which the collector must read atomically. */
static uint32_t alignment_of(const placement *p, const rt_field *field)
{
    const rt_layout *value = &field->type->value;
    if (p->aligns_naturally && field->type->kind <= RT_R8)
        return value->size_bytes;
    return value->reference_count || value->alignment_bytes < p->packing ? value->alignment_bytes : p->packing;
}

static void place_at(placement *p, rt_field *field, uint64_t offset)
{
    field->offset = (uint32_t)(offset < SIZE_LIMIT_BYTES ? offset : SIZE_LIMIT_BYTES);
    if (p->end < offset + field->type->value.size_bytes)
        p->end = offset + field->type->value.size_bytes;
    if (p->alignment < alignment_of(p, field))
        p->alignment = alignment_of(p, field);
}

static void place_next(placement *p, rt_field *field)
{
    uint64_t mask = alignment_of(p, field) - 1;
    place_at(p, field, (p->end + mask) & ~mask);
}

/* Small fields first fill the gap that the base class left; the rest go from the widest down, so nothing is padded. */
static void place_automatically(placement *p)
{
    EACH_PLACED_FIELD (field, p)
        field->offset = UNPLACED;
    for (uint32_t alignment = 1; alignment < OBJECT_ALIGNMENT; alignment *= 2)
        for (uint32_t size = alignment; size && p->end % (2 * alignment); size /= 2)
            EACH_PLACED_FIELD (field, p)
                if (field->offset == UNPLACED && field->type->value.size_bytes == size && p->end % (2 * alignment))
                    place_next(p, field);
    for (uint32_t alignment = LARGEST_ALIGNMENT; alignment; alignment /= 2)
        EACH_PLACED_FIELD (field, p)
            if (field->offset == UNPLACED && alignment_of(p, field) == alignment)
                place_next(p, field);
}

/* References go first, then scalars from the widest down, then structs. So a Nullable still starts with its flag. */
static void place_references_first(placement *p)
{
    EACH_PLACED_FIELD (field, p)
        if (rt_is_reference(field->type))
            place_next(p, field);
    for (uint32_t size = sizeof(uint64_t); size; size /= 2)
        EACH_PLACED_FIELD (field, p)
            if (!rt_is_reference(field->type) && field->type->kind != RT_STRUCT &&
                field->type->value.size_bytes == size)
                place_next(p, field);
    EACH_PLACED_FIELD (field, p)
        if (field->type->kind == RT_STRUCT)
            place_next(p, field);
}

static bool is_reordered(const placement *p)
{
    if (p->type->is_value_type && library_of(p->type->assembly)->reorders_structs_with_references &&
        !world_of(p->type)->keeps_sequential_layouts)
        EACH_PLACED_FIELD (field, p)
            if (field->type->value.reference_count)
                return true;
    return false;
}

static bool place_explicitly(placement *p)
{
    const image *img = image_of(p->type);
    if (p->type->argument_count)
        return loader_fail_type(p->type, "a generic type cannot have explicit layout");
    uint64_t start = p->end;
    EACH_PLACED_FIELD (field, p) {
        uint32_t row = image_find(img, COLUMN_FIELD_LAYOUT_FIELD, field->token);
        if (!row)
            return loader_fail_type(p->type, "its layout is explicit, but the field %s has no offset", field->name);
        uint32_t offset = image_cell(img, COLUMN_FIELD_LAYOUT_OFFSET, row);
        if (offset > EXPLICIT_OFFSET_LIMIT)
            return loader_fail_type(p->type, "the offset of the field %s is too large", field->name);
        place_at(p, field, start + offset);
    }
    return true;
}

static int compare_offsets(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static bool fail_for_size(const rt_type *type)
{
    return loader_fail_type(type, "its fields take more than %d bytes", SIZE_LIMIT_BYTES);
}

/* Fills in `layout` from the placed fields, adding their references to those that it has inherited. */
static bool finish_layout(const placement *p, rt_layout *layout)
{
    if (p->end > SIZE_LIMIT_BYTES)
        return fail_for_size(p->type);
    layout->size_bytes = (uint32_t)p->end;
    layout->alignment_bytes = p->alignment;

    size_t total = layout->reference_count;
    EACH_PLACED_FIELD (field, p)
        total += field->type->value.reference_count;
    if (total == layout->reference_count)
        return true;
    if (total > MAX_REFERENCE_FIELDS)
        return loader_fail_type(p->type, "its fields hold more than %d references", MAX_REFERENCE_FIELDS);

    uint32_t *offsets = ARENA_ARRAY(memory_of(p->type), uint32_t, total);
    size_t count = 0;
    for (; count < layout->reference_count; count++)
        offsets[count] = layout->reference_offsets[count];
    bool is_ascending = true;
    EACH_PLACED_FIELD (field, p)
        for (uint32_t i = 0; i < field->type->value.reference_count; i++, count++) {
            offsets[count] = field->offset + field->type->value.reference_offsets[i];
            is_ascending &= !count || offsets[count - 1] < offsets[count];
        }
    if (!is_ascending)
        qsort(offsets, total, sizeof *offsets, compare_offsets);

    layout->reference_offsets = offsets;
    layout->reference_count = 0;
    for (size_t i = 0; i < total; i++)
        if (!i || offsets[i] != offsets[i - 1])
            offsets[layout->reference_count++] = offsets[i];
    return true;
}

static bool holds_byref(const rt_type *type)
{
    return type->kind == RT_BYREF || type_state(type)->holds_byref;
}

static bool check_byref_overlaps(const placement *p, const rt_field *byref)
{
    EACH_PLACED_FIELD (field, p)
        if (rt_fields_overlap(field, byref) && !holds_byref(field->type))
            return loader_fail_type(p->type, "the field %s overlaps a managed pointer", field->name);
    return true;
}

/* A reference may overlap only other references, and a managed pointer only other managed pointers. */
static bool check_overlaps(const placement *p, const rt_layout *layout)
{
    uint32_t word = world_of(p->type)->word_bytes;
    EACH_PLACED_FIELD (field, p) {
        const rt_layout *value = &field->type->value;
        if (field->offset % word && (value->reference_count || holds_byref(field->type)))
            return loader_fail_type(p->type, "the field %s holds a reference, but is not aligned", field->name);
        if (field->type->kind == RT_BYREF && !check_byref_overlaps(p, field))
            return false;
        uint32_t covered_count = 0;
        for (uint32_t i = 0; i < layout->reference_count; i++)
            covered_count += layout->reference_offsets[i] + word > field->offset &&
                             layout->reference_offsets[i] < field->offset + value->size_bytes;
        if (covered_count != value->reference_count)
            return loader_fail_type(p->type, "the field %s overlaps a reference", field->name);
    }
    return true;
}

static bool place_instance_fields(placement *p, uint32_t *declared_bytes)
{
    uint32_t mode = p->type->attributes & TYPE_ATTR_LAYOUT_MASK;
    const image *img = image_of(p->type);
    uint32_t row = image_find(img, COLUMN_CLASS_LAYOUT_PARENT, p->type->token);
    *declared_bytes = image_cell(img, COLUMN_CLASS_LAYOUT_CLASS_SIZE, row);
    if (mode == TYPE_ATTR_AUTO_LAYOUT) {
        p->aligns_naturally = !p->type->is_value_type;
        if (!p->type->is_value_type)
            *declared_bytes = 0; /* nothing could reach the extra bytes */
        place_automatically(p);
        return true;
    }

    if (mode == TYPE_ATTR_EXTENDED_LAYOUT)
        return loader_fail_type(p->type, "ilk does not implement extended layout");

    uint32_t packing = image_cell(img, COLUMN_CLASS_LAYOUT_PACKING_SIZE, row);
    if (packing > LARGEST_PACKING || packing & (packing - 1))
        return loader_fail_type(p->type, "its packing, %u, is not a power of two up to %d", packing, LARGEST_PACKING);
    if (mode != TYPE_ATTR_EXPLICIT_LAYOUT && is_reordered(p)) {
        *declared_bytes = 0;
        place_references_first(p);
        return true;
    }
    if (packing)
        p->packing = packing;
    if (mode == TYPE_ATTR_EXPLICIT_LAYOUT)
        return place_explicitly(p);
    EACH_PLACED_FIELD (field, p)
        place_next(p, field);
    return true;
}

/* As in C, a 128-bit integer and a SIMD vector are aligned to their size within a struct. */
static bool is_aligned_to_size(const rt_type *type)
{
    static const char *const names[] = {"Int128", "UInt128", "Vector128`1", "Vector256`1", "Vector512`1"};
    for (size_t i = 0; i < COUNT_OF(names) && type->assembly == world_of(type)->core; i++)
        if (strcmp(type->name, names[i]) == 0)
            return true;
    return false;
}

static void set_value_layout(rt_type *type, rt_layout layout, bool has_declared_size)
{
    const rt_library *library = rt_library_of(world_of(type));
    type->simd_bytes = library->simd_bytes_of ? (uint8_t)library->simd_bytes_of(type) : 0;
    if (type->simd_bytes)
        layout.size_bytes = type->simd_bytes;
    if (is_aligned_to_size(type))
        layout.alignment_bytes = layout.size_bytes;
    if (!layout.size_bytes)
        layout.size_bytes = 1;
    if (!has_declared_size || layout.reference_count)
        layout.size_bytes = (uint32_t)align_up(layout.size_bytes, layout.alignment_bytes);
    if (type->kind == RT_STRUCT)
        type->value = layout;

    uint32_t *boxed_offsets = ARENA_ARRAY(memory_of(type), uint32_t, layout.reference_count);
    for (uint32_t i = 0; i < layout.reference_count; i++)
        boxed_offsets[i] = HEADER_BYTES + layout.reference_offsets[i];
    type->instance = (rt_layout){(uint32_t)align_up(HEADER_BYTES + layout.size_bytes, OBJECT_ALIGNMENT),
                                 OBJECT_ALIGNMENT, boxed_offsets, layout.reference_count};
}

static bool load_instance_field_types(const placement *p)
{
    uint32_t count = 0;
    EACH_PLACED_FIELD (field, p) {
        if (p->type->is_interface)
            return loader_fail_type(p->type, "an interface cannot have the instance field %s", field->name);
        if (p->type->is_enum && count++)
            return loader_fail_type(p->type, "an enum has only one instance field");
        if (!load_field_size(field))
            return false;
    }
    return true;
}

/* For an [InlineArray] struct, repeats `layout`, which on entry is that of the one declared field. */
static bool repeat_if_inline_array(const placement *p, rt_layout *layout, uint32_t declared_bytes)
{
    rt_type *type = p->type;
    uint32_t row =
        rt_may_bear_new_attributes(type->assembly)
            ? rt_find_attribute(type->assembly, type->token, "System.Runtime.CompilerServices", "InlineArrayAttribute")
            : 0;
    if (!row)
        return true;
    cursor value = cursor_at(image_blob(image_of(type), COLUMN_CUSTOM_ATTRIBUTE_VALUE, row), sizeof(uint16_t));
    uint32_t length = cursor_u32(&value), field_count = 0;
    EACH_PLACED_FIELD (field, p)
        field_count++;
    if (field_count != 1 || type->has_explicit_layout || declared_bytes || length == 0 || length > INT32_MAX)
        return loader_fail_type(type,
                                "an inline array needs one field, a positive length, and no explicit layout or size");
    uint32_t stride = (uint32_t)align_up(layout->size_bytes, layout->alignment_bytes);
    if ((uint64_t)stride * length > SIZE_LIMIT_BYTES)
        return fail_for_size(type);

    uint32_t each = layout->reference_count;
    uint32_t *offsets = ARENA_ARRAY(memory_of(type), uint32_t, (size_t)each * length);
    for (uint32_t i = 0; i < each * length; i++)
        offsets[i] = i / each * stride + layout->reference_offsets[i % each];
    *layout = (rt_layout){stride * length, layout->alignment_bytes, offsets, each * length};
    type->inline_length = length;
    return true;
}

static bool lay_out_fields(rt_type *type)
{
    bool extends_fields = type->parent && !type->is_value_type;
    uint32_t start = extends_fields ? type_state(type->parent)->fields_end : type->is_value_type ? 0 : HEADER_BYTES;
    placement p = {.type = type, .storage = IN_INSTANCE, .packing = LARGEST_ALIGNMENT, .end = start, .alignment = 1};
    rt_layout layout = extends_fields ? type->parent->instance : (rt_layout){0};
    uint32_t declared_bytes;
    loader_declare_fields(type);
    if (!load_instance_field_types(&p) || !place_instance_fields(&p, &declared_bytes))
        return false;
    if (p.end < (uint64_t)start + declared_bytes)
        p.end = (uint64_t)start + declared_bytes;
    if (!finish_layout(&p, &layout) || (type->has_explicit_layout && !check_overlaps(&p, &layout)))
        return false;

    if (type->kind == RT_STRUCT && !repeat_if_inline_array(&p, &layout, declared_bytes))
        return false;
    if (type->is_value_type) {
        set_value_layout(type, layout, declared_bytes > 0);
        type_state(type)->holds_byref = type->assembly == world_of(type)->core &&
                                        library_of(type->assembly)->hides_byref &&
                                        library_of(type->assembly)->hides_byref(type);
        EACH_PLACED_FIELD (field, &p)
            type_state(type)->holds_byref |= holds_byref(field->type);
    } else {
        type_state(type)->fields_end = layout.size_bytes;
        layout.size_bytes = (uint32_t)align_up(layout.size_bytes, OBJECT_ALIGNMENT);
        layout.alignment_bytes = OBJECT_ALIGNMENT;
        type->instance = layout;
    }
    return true;
}

static bool lay_out_array(rt_type *type)
{
    rt_type *element = type->element;
    if (element->kind == RT_VOID || element->kind == RT_BYREF || rt_is_byref_like(element) ||
        element == world_of(type)->core_types[RT_CORE_TYPED_REFERENCE])
        return loader_fail_type_over(type, "an array cannot hold ", element, "");
    uint32_t bounds_bytes = type->kind == RT_ARRAY ? type->rank * DIMENSION_BYTES : 0;
    type->instance = (rt_layout){.size_bytes = ARRAY_HEADER_BYTES + bounds_bytes, .alignment_bytes = OBJECT_ALIGNMENT};
    if (!loader_value_layout(element))
        return false;
    uint32_t limit_bytes = library_of(type->assembly)->largest_element_bytes;
    return !limit_bytes || element->value.size_bytes <= limit_bytes ||
           loader_fail_type(type, "an element of an array cannot take more than %u bytes", limit_bytes);
}

static bool load_layout(rt_type *type)
{
    if (!rt_load_parent(type) || (type->parent && !rt_load_layout(type->parent)))
        return false;
    if (is_array(type))
        return lay_out_array(type);
    if (!type_state(type)->template) {
        set_value_layout(type, type->value, false);
        return true;
    }
    bool is_checked = type->definition && !type->is_open && !assembly_state(type->assembly)->is_in_library;
    return (!is_checked || (rt_check_type_constraints(type) && loader_check_distinct_interfaces(type))) &&
           lay_out_fields(type);
}

bool rt_load_layout(rt_type *type)
{
    return loader_run_step(type, STEP_LAYOUT, load_layout, "it contains itself");
}

static bool lay_out_statics(rt_type *type, storage where, rt_layout *layout)
{
    placement p = {
        .type = type, .storage = where, .packing = LARGEST_ALIGNMENT, .alignment = 1, .aligns_naturally = true};
    place_automatically(&p);
    *layout = (rt_layout){0};
    return finish_layout(&p, layout);
}

static bool load_statics(rt_type *type)
{
    if (!rt_load_layout(type))
        return false;
    for (uint32_t i = 0; i < type->field_count; i++) {
        rt_field *field = &type->fields[i];
        if (field->is_static && !load_field_size(field))
            return false;
        if (storage_of(field) == IN_STATICS)
            field->is_thread_static = rt_has_attribute(type->assembly, field->token, "System", "ThreadStaticAttribute");
    }
    loader_find_initializer(type);
    return !type->fields || (lay_out_statics(type, IN_STATICS, &type->statics) &&
                             lay_out_statics(type, IN_THREAD_STATICS, &type->thread_statics));
}

bool rt_load_statics(rt_type *type)
{
    return loader_run_step(type, STEP_STATICS, load_statics, "its static fields depend on themselves");
}

bool rt_load_field(rt_field *field)
{
    if (!(field->is_static ? rt_load_statics(field->owner) : rt_load_layout(field->owner)))
        return false;
    if (!field->has_stand_in_type)
        return true;
    RT_LOCK_SCOPE(world_of(field->owner));
    return load_field_type(field);
}

static bool is_fixup_slot(const image *img, uint32_t rva)
{
    for (cursor fixups = cursor_over(image_range(img, img->vtable_fixups)); fixups.left && !fixups.failed;) {
        fixup_record fixup = read_fixup(&fixups);
        if (rva - fixup.rva < fixup.slot_count * fixup.slot_bytes)
            return true;
    }
    return false;
}

/* Names the feature of Windows' loader that the data needs, or returns NULL if it needs none. */
static const char *unsupported_data(const image *img, pe_range data)
{
    if (img->vtable_fixups.size && is_fixup_slot(img, data.rva))
        return ".vtfixup";
    if (image_is_thread_local(img, data.rva))
        return ".data tls";
    return image_holds_pointer(img, data) ? "&(label) in .data" : NULL;
}

/* Returns a full copy, made once, of a section whose trailing zeros are not stored in the file. */
static uint8_t *filled_section(loaded_assembly *assembly, pe_section section)
{
    VEC_EACH (filled, &assembly->filled_sections)
        if (filled->rva == section.rva)
            return filled->bytes;
    arena *memory = assembly_memory(&assembly->public);
    section_copy copy = {section.rva, ARENA_ARRAY(memory, uint8_t, section.size)};
    byte_span present = image_at_rva(&assembly->image, section.rva);
    if (present.size)
        memcpy(copy.bytes, present.bytes, present.size < section.size ? present.size : section.size);
    VEC_PUSH(memory, &assembly->filled_sections, copy);
    return copy.bytes;
}

/* The data stays in the image, since programs may rely on fields that overlap or adjoin. The image's mapping is
 * private, so writes do not reach the file. */
void *rt_field_data(const rt_field *field)
{
    if (!field->is_static || !(field->attributes & FIELD_ATTR_HAS_RVA) || !rt_load_statics(field->owner))
        return NULL;
    RT_LOCK_SCOPE(world_of(field->owner));
    loaded_assembly *assembly = assembly_state(field->owner->assembly);
    const image *img = &assembly->image;
    uint32_t rva = image_cell(img, COLUMN_FIELD_RVA_RVA, image_find(img, COLUMN_FIELD_RVA_FIELD, field->token));
    if (image_loaded_bytes(img, rva) < field->type->value.size_bytes) {
        loader_fail_image(&assembly->public, "the data of the field %s lies outside the file", field->name);
        return NULL;
    }
    if (field->type->value.reference_count) {
        loader_fail_type(field->owner, "the field %s has data in the file, so it cannot hold references", field->name);
        return NULL;
    }
    const char *unsupported = unsupported_data(img, (pe_range){rva, field->type->value.size_bytes});
    if (unsupported) {
        rt_fail(RT_NOT_SUPPORTED, "ilk does not implement %s, which the field %s needs", unsupported, field->name);
        return NULL;
    }
    pe_section section = image_section_at(img, rva);
    if (section.size > section.file_size && section.size > SIZE_LIMIT_BYTES) {
        loader_fail_image(&assembly->public, "the field %s lies in a zero-filled section of over 256 MB", field->name);
        return NULL;
    }
    if (section.size > section.file_size)
        return filled_section(assembly, section) + (rva - section.rva);
    if (img->is_mapped && !assembly->is_writable &&
        mprotect((void *)img->file.bytes, img->file.size, PROT_READ | PROT_WRITE))
        memory_exhausted();
    assembly->is_writable = true;
    return (void *)image_at_rva(img, rva).bytes;
}

rt_field *rt_field_in(rt_type *type, uint32_t token)
{
    RT_LOCK_SCOPE(world_of(type));
    loader_declare_fields(type);
    const image *img = image_of(type);
    row_range rows = image_list(img, COLUMN_TYPE_DEF_FIELDS, token_row(type->token));
    uint32_t index = image_list_index(img, COLUMN_TYPE_DEF_FIELDS, rows, token_row(token));
    if (token_table(token) == TABLE_FIELD && index < type->field_count)
        return &type->fields[index];
    loader_fail_image(type->assembly, "0x%08x is not a field of %s", token, type->name);
    return NULL;
}

rt_field *rt_find_field(rt_type *type, const char *name)
{
    if (!rt_load_layout(type))
        return NULL;
    for (rt_type *owner = type; owner; owner = owner->parent)
        for (uint32_t i = 0; i < owner->field_count; i++)
            if (is_same_text(owner->fields[i].name, name))
                return rt_load_field(&owner->fields[i]) ? &owner->fields[i] : NULL;
    rt_fail(RT_MISSING_FIELD, "%s has no field %s", rt_type_name(type).text, name);
    return NULL;
}
