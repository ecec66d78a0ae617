/* The rows for a TypeBuilder and its members. */
#include "binding/values.h"
#include "format/keywords.h"
#include "format/opcodes.h"
#include "mono/emit/emitter.h"
#include "mono/reflection/reflection.h"

static uint32_t name_of(emitter *e, const gc_object *builder)
{
    return emit_string(e, FIELD(rt_string *, builder, "name"));
}

static uint32_t attributes_of(const gc_object *builder)
{
    return FIELD(uint32_t, builder, "attrs");
}

void emit_attributes(emitter *e, md_token owner, const gc_object *builder)
{
    EACH_BUILDER (attribute, builder, "cattrs") {
        md_token constructor = emit_method_token(e, FIELD(gc_object *, attribute, "ctor"), true);
        uint32_t value = emit_blob(e, FIELD(rt_array *, attribute, "data"));
        module_add(e->module, TABLE_CUSTOM_ATTRIBUTE, 0, CELLS(owner, constructor, value));
    }
}

static void emit_constant(emitter *e, md_token owner, gc_object *value)
{
    static const uint8_t null[4];
    element_type kind = ELEMENT_CLASS;
    byte_span bytes = {null, sizeof null};
    if (is_class(value, "String")) {
        const rt_string *string = (const rt_string *)value;
        kind = ELEMENT_STRING;
        bytes = (byte_span){(const uint8_t *)string->chars, (uint32_t)string->length * 2};
    } else if (value && is_primitive(rt_type_of(value))) {
        kind = element_type_of(rt_primitive(vm_world, rt_type_of(value)->kind));
        bytes = (byte_span){vm_box_data(value), rt_type_of(value)->value.size_bytes};
    }
    module_add(e->module, TABLE_CONSTANT, 0, CELLS(kind, owner, heap_add_blob(&e->module->md.blobs, bytes)));
}

static void emit_generic_parameters(emitter *e, md_token owner, const gc_object *builder)
{
    EACH_BUILDER (parameter, builder, "generic_params") {
        md_token token = module_add(
            e->module, TABLE_GENERIC_PARAM, 0,
            CELLS(FIELD(uint32_t, parameter, "index"), attributes_of(parameter), owner, name_of(e, parameter)));
        gc_object *base = FIELD(gc_object *, parameter, "base_type");
        if (base)
            module_add(e->module, TABLE_GENERIC_CONSTRAINT, 0, CELLS(token, emit_type_token(e, base, false)));
        EACH_BUILDER (interface, parameter, "iface_constraints")
            module_add(e->module, TABLE_GENERIC_CONSTRAINT, 0, CELLS(token, emit_type_token(e, interface, false)));
        emit_attributes(e, token, parameter);
    }
}

static void add_counted_string(buffer *out, const rt_string *string)
{
    const char *text = string ? vm_string_to_text(string) : "";
    buffer_add_counted(out, (byte_span){(const uint8_t *)text, (uint32_t)strlen(text)});
}

/* From an UnmanagedMarshal, in which a number that is not given is -1 (II.23.4). */
static void emit_marshalling(emitter *e, md_token owner, const gc_object *info)
{
    uint32_t type = FIELD(uint32_t, info, "t"), element = FIELD(uint32_t, info, "tbase");
    int32_t count = FIELD(int32_t, info, "count"), counting_parameter = FIELD(int32_t, info, "param_num");
    buffer out = {0};
    buffer_add_u8(&out, (uint8_t)type);
    if (type == NATIVE_FIXED_STRING || type == NATIVE_FIXED_ARRAY) {
        buffer_add_compressed(&out, count > 0 ? (uint32_t)count : 0);
    } else if (type == NATIVE_ARRAY) {
        buffer_add_u8(&out, element ? (uint8_t)element : NATIVE_UNSPECIFIED);
        if (FIELD(bool, info, "has_size")) {
            buffer_add_compressed(&out, counting_parameter > 0 ? (uint32_t)counting_parameter : 0);
            buffer_add_compressed(&out, count > 0 ? (uint32_t)count : 0);
            buffer_add_compressed(&out, counting_parameter >= 0);
        }
    } else if (type == NATIVE_CUSTOM) {
        add_counted_string(&out, FIELD(rt_string *, info, "guid"));
        add_counted_string(&out, NULL);
        add_counted_string(&out, FIELD(rt_string *, info, "marshaltype"));
        add_counted_string(&out, FIELD(rt_string *, info, "mcookie"));
    }
    module_add(e->module, TABLE_FIELD_MARSHAL, 0,
               CELLS(owner, heap_add_blob(&e->module->md.blobs, buffer_span(&out, 0))));
    buffer_free(&out);
}

/* Fields. */

static void emit_field(emitter *e, md_token type, gc_object *builder)
{
    module *m = e->module;
    gc_object *constant = FIELD(gc_object *, builder, "def_value");
    const rt_array *data = FIELD(rt_array *, builder, "rva_data");
    const gc_object *marshalling = FIELD(gc_object *, builder, "marshal_info");
    uint32_t flags =
        (attributes_of(builder) & ~(uint32_t)FIELD_ATTR_HAS_MARSHAL) | (marshalling ? FIELD_ATTR_HAS_MARSHAL : 0);
    if (constant || flags & FIELD_ATTR_LITERAL)
        flags |= FIELD_ATTR_HAS_DEFAULT;
    md_token token =
        module_add(m, TABLE_FIELD, type, CELLS(flags, name_of(e, builder), emit_field_signature(e, builder)));
    if (marshalling)
        emit_marshalling(e, token, marshalling);
    if (flags & FIELD_ATTR_HAS_DEFAULT)
        emit_constant(e, token, constant);
    if (FIELD(int32_t, builder, "offset") >= 0)
        module_add(m, TABLE_FIELD_LAYOUT, 0, CELLS(FIELD(uint32_t, builder, "offset"), token));
    if (flags & FIELD_ATTR_HAS_RVA && data) {
        buffer *section = &m->data[DATA_WRITABLE];
        size_t offset = section->size, size_bytes = align_up(length_of(data), sizeof(uint64_t));
        memcpy(memset(buffer_extend(section, size_bytes), 0, size_bytes), data->data, length_of(data));
        module_add(m, TABLE_FIELD_RVA, 0, CELLS(data_address_make(DATA_WRITABLE, offset), token));
    }
    emit_attributes(e, token, builder);
}

/* Methods. */

/* Copies the code, and changes its tokens for the module's. What does not decode is left for the JIT to refuse. */
static void emit_code(emitter *e, module_body *body, byte_span generated)
{
    uint8_t *code = arena_copy(&e->module->arena, generated.bytes, generated.size);
    body->il.code = (byte_span){code, generated.size};
    body->token_offsets = ARENA_ARRAY(&e->module->arena, uint32_t, generated.size / sizeof(md_token));
    cil_instruction instruction;
    for (uint32_t at = 0; at < generated.size && cil_decode(body->il.code, at, &instruction);
         at = instruction.next_offset) {
        if (!cil_has_token(instruction.op))
            continue;
        gc_object *operand = operand_for_token(e, instruction.token);
        if (!operand)
            vm_throw_new("System.InvalidProgramException",
                         "Invalid IL in %s at IL_%04x: the token 0x%08x stands for nothing",
                         module_string(e->module, COLUMN_METHOD_DEF_NAME, body->method), at, instruction.token);
        md_token token = emit_operand_token(e, operand, instruction.op == CIL_LDTOKEN);
        uint32_t offset = instruction.next_offset - sizeof token;
        memcpy(code + offset, &token, sizeof token);
        if (token_table(token) != TABLE_USER_STRING)
            body->token_offsets[body->token_count++] = offset;
    }
}

/* A field that a class outside the class library declares. */
static void *foreign_field(gc_object *object, const char *name)
{
    return *(void **)struct_field(rt_type_of(object), object, name);
}

static uint32_t emit_document(emitter *e, gc_object *writer)
{
    const char *path =
        vm_string_to_text(foreign_field(foreign_field(foreign_field(writer, "comp_unit"), "source"), "file_name"));
    uint32_t index = 0;
    while (index < e->module->documents.count && strcmp(e->module->documents.items[index].path, path) != 0)
        index++;
    if (index == e->module->documents.count)
        VEC_PUSH(NULL, &e->module->documents, (module_document){.path = arena_printf(&e->module->arena, "%s", path)});
    return index + 1;
}

/* The generator has a list of points for each run of code from one document. Of those at one offset, the last counts.
 */
static void emit_sequence_points(emitter *e, module_body *body, const gc_object *generator)
{
#define POINT_FIELD(point, name) \
    (*(uint32_t *)struct_field(CORE_TYPE("System.Reflection.Emit.SequencePoint"), point, name))
    const gc_object *lists = FIELD(gc_object *, generator, "sequencePointLists");
    if (!lists)
        return;
    VEC(sequence_point) points = {0};
    EACH_BUILDER (list, lists, "_items") {
        gc_object *writer = FIELD(gc_object *, list, "doc");
        for (uint32_t i = 0; writer && i < FIELD(uint32_t, list, "count"); i++) {
            void *given = vm_array_element(FIELD(rt_array *, list, "points"), i);
            sequence_point point = {POINT_FIELD(given, "Offset"),        emit_document(e, writer),
                                    POINT_FIELD(given, "Line"),          POINT_FIELD(given, "EndLine"),
                                    (uint16_t)POINT_FIELD(given, "Col"), (uint16_t)POINT_FIELD(given, "EndCol")};
            if (point.end_line < point.line || (point.end_line == point.line && point.end_column <= point.column)) {
                point.end_line = point.line;
                point.end_column = point.column + 1;
            }
            points.count -= points.count && VEC_LAST(&points).il_offset == point.il_offset;
            VEC_PUSH(&e->module->arena, &points, point);
        }
    }
    body->points = points.items;
    body->point_count = points.count;
#undef POINT_FIELD
}

/* From MethodBuilder.CreateMethodBody, which gives the code alone. */
static void emit_bare_body(emitter *e, md_token method, const rt_array *code)
{
    module_body body = {.method = method, .il.max_stack = length_of(code) < UINT16_MAX ? length_of(code) : UINT16_MAX};
    emit_code(e, &body, bytes_in(code));
    VEC_PUSH(NULL, &e->module->bodies, body);
}

void emit_body(emitter *e, md_token method, const gc_object *generator, bool zeroes_locals)
{
    module_body body = {.method = method,
                        .il = {.max_stack = generated_max_stack(generator), .init_locals = zeroes_locals}};
    emit_code(e, &body, generated_code(generator));
    emit_sequence_points(e, &body, generator);
    const rt_array *locals = FIELD(rt_array *, generator, "locals");
    if (length_of(locals))
        body.il.locals = module_add_shared(e->module, TABLE_STANDALONE_SIG, CELLS(emit_locals_signature(e, locals)));
    body.il.clause_count = generated_clause_count(generator);
    body.il.clauses = ARENA_ARRAY(&e->module->arena, exception_clause, body.il.clause_count);
    for (uint32_t i = 0; i < body.il.clause_count; i++) {
        generated_clause clause = generated_clause_at(generator, i);
        if (clause.ranges.kind == CLAUSE_CATCH)
            clause.ranges.catch_type = emit_type_token(e, clause.caught, false);
        body.il.clauses[i] = clause.ranges;
    }
    VEC_PUSH(NULL, &e->module->bodies, body);
}

static void emit_parameter(emitter *e, md_token method, const gc_object *builder)
{
    const gc_object *marshalling = FIELD(gc_object *, builder, "marshal_info");
    uint32_t flags =
        (attributes_of(builder) & ~(uint32_t)PARAM_ATTR_HAS_MARSHAL) | (marshalling ? PARAM_ATTR_HAS_MARSHAL : 0);
    md_token token = module_add(e->module, TABLE_PARAM, method,
                                CELLS(flags, FIELD(uint32_t, builder, "position"), name_of(e, builder)));
    if (marshalling)
        emit_marshalling(e, token, marshalling);
    if (flags & PARAM_ATTR_HAS_DEFAULT)
        emit_constant(e, token, FIELD(gc_object *, builder, "def_value"));
    emit_attributes(e, token, builder);
}

/* CharSet and CallingConvention count from 1, in the order of the flags. */
static void emit_import(emitter *e, md_token method, const gc_object *builder)
{
    uint32_t character_set = FIELD(uint32_t, builder, "charset");
    uint32_t flags = FIELD(uint32_t, builder, "native_cc") << 8 | (character_set ? character_set - 1 : 0) << 1 |
                     FIELD(uint32_t, builder, "extra_flags");
    const rt_string *entry = FIELD(rt_string *, builder, "pi_entry");
    md_token library =
        module_add_shared(e->module, TABLE_MODULE_REF, CELLS(emit_string(e, FIELD(rt_string *, builder, "pi_dll"))));
    module_add(e->module, TABLE_IMPL_MAP, 0,
               CELLS(flags, method, entry ? emit_string(e, entry) : name_of(e, builder), library));
}

static void emit_method(emitter *e, md_token type, gc_object *builder)
{
    bool is_constructor = is_class(builder, "ConstructorBuilder");
    uint32_t flags = attributes_of(builder);
    uint32_t name = is_constructor ? module_add_string(e->module, flags & METHOD_ATTR_STATIC ? ".cctor" : ".ctor")
                                   : name_of(e, builder);
    md_token token =
        module_add(e->module, TABLE_METHOD_DEF, type,
                   CELLS(0, FIELD(uint32_t, builder, "iattrs"), flags, name, emit_method_signature(e, builder), 0));
    hash_insert(&e->module->arena, &e->definitions, builder_token(builder, TABLE_METHOD_DEF), token);
    EACH_BUILDER (parameter, builder, "pinfo")
        emit_parameter(e, token, parameter);
    emit_attributes(e, token, builder);
    const gc_object *generator = FIELD(gc_object *, builder, "ilgen");
    if (generator && generated_code(generator).size)
        emit_body(e, token, generator, FIELD(bool, builder, "init_locals"));
    else if (!is_constructor && FIELD(rt_array *, builder, "code"))
        emit_bare_body(e, token, FIELD(rt_array *, builder, "code"));
    if (is_constructor)
        return;

    emit_generic_parameters(e, token, builder);
    EACH_BUILDER (declaration, builder, "override_methods")
        module_add(e->module, TABLE_METHOD_IMPL, 0, CELLS(type, token, emit_method_token(e, declaration, true)));
    if (FIELD(rt_string *, builder, "pi_dll"))
        emit_import(e, token, builder);
}

/* Properties and events. */

static void emit_accessor(emitter *e, md_token member, uint32_t role, const gc_object *method_builder)
{
    md_token method = method_builder ? defined_token(e, method_builder, TABLE_METHOD_DEF) : 0;
    if (method)
        module_add(e->module, TABLE_METHOD_SEMANTICS, 0, CELLS(role, method, member));
}

static void emit_properties(emitter *e, md_token type, const gc_object *type_builder)
{
    md_token map = 0;
    EACH_BUILDER (builder, type_builder, "properties") {
        map = map ? map : module_add(e->module, TABLE_PROPERTY_MAP, 0, CELLS(type, 0));
        md_token token =
            module_add(e->module, TABLE_PROPERTY, map,
                       CELLS(attributes_of(builder), name_of(e, builder), emit_property_signature(e, builder)));
        emit_accessor(e, token, SEMANTICS_GETTER, FIELD(gc_object *, builder, "get_method"));
        emit_accessor(e, token, SEMANTICS_SETTER, FIELD(gc_object *, builder, "set_method"));
        if (attributes_of(builder) & PROPERTY_ATTR_HAS_DEFAULT)
            emit_constant(e, token, FIELD(gc_object *, builder, "def_value"));
        emit_attributes(e, token, builder);
    }
}

static void emit_events(emitter *e, md_token type, const gc_object *type_builder)
{
    md_token map = 0;
    EACH_BUILDER (builder, type_builder, "events") {
        map = map ? map : module_add(e->module, TABLE_EVENT_MAP, 0, CELLS(type, 0));
        md_token handler = emit_type_token(e, FIELD(gc_object *, builder, "type"), false);
        md_token token =
            module_add(e->module, TABLE_EVENT, map, CELLS(attributes_of(builder), name_of(e, builder), handler));
        emit_accessor(e, token, SEMANTICS_ADD_ON, FIELD(gc_object *, builder, "add_method"));
        emit_accessor(e, token, SEMANTICS_REMOVE_ON, FIELD(gc_object *, builder, "remove_method"));
        emit_accessor(e, token, SEMANTICS_FIRE, FIELD(gc_object *, builder, "raise_method"));
        EACH_BUILDER (other, builder, "other_methods")
            emit_accessor(e, token, SEMANTICS_OTHER, other);
        emit_attributes(e, token, builder);
    }
}

/* Types. */

static md_token add_type_row(emitter *e, const gc_object *builder, uint32_t flags, md_token parent)
{
    module *m = e->module;
    gc_object *outer = FIELD(gc_object *, builder, "nesting_type");
    md_token enclosing = !outer ? 0 : e->is_saving ? defined_token(e, outer, TABLE_TYPE_DEF) : emit_shell_of(e, outer);
    uint32_t name = emit_string(e, FIELD(rt_string *, builder, "tname"));
    uint32_t name_space = emit_string(e, FIELD(rt_string *, builder, "nspace"));
    md_token token =
        module_add(m, TABLE_TYPE_DEF, m->md.row_counts[TABLE_TYPE_DEF], CELLS(flags, name, name_space, parent, 0, 0));
    if (enclosing)
        module_add(m, TABLE_NESTED_CLASS, 0, CELLS(token, enclosing));
    return token;
}

md_token emit_shell_of(emitter *e, gc_object *builder)
{
    md_token object = emit_type_token(e, type_object(rt_core_type(vm_world, RT_CORE_OBJECT)), true);
    return add_type_row(e, builder, attributes_of(builder) & TYPE_ATTR_VISIBILITY_MASK, object);
}

void emit_declare_type(emitter *e, gc_object *builder)
{
    md_token own = builder_token(builder, TABLE_TYPE_DEF);
    md_token token = own == GLOBAL_CLASS_TOKEN ? own : add_type_row(e, builder, attributes_of(builder), 0);
    hash_insert(&e->module->arena, &e->definitions, own, token);
}

void emit_define_type(emitter *e, gc_object *builder)
{
    md_token token = defined_token(e, builder, TABLE_TYPE_DEF);
    gc_object *parent = FIELD(gc_object *, builder, "parent");
    if (parent && !(attributes_of(builder) & TYPE_ATTR_INTERFACE)) {
        md_token extended = emit_type_token(e, parent, false);
        *module_cell(e->module, COLUMN_TYPE_DEF_EXTENDS, token) = extended;
    }
    EACH_BUILDER (interface, builder, "interfaces")
        module_add(e->module, TABLE_INTERFACE_IMPL, 0, CELLS(token, emit_type_token(e, interface, false)));
    uint32_t packing = FIELD(uint32_t, builder, "packing_size"), size_bytes = FIELD(uint32_t, builder, "class_size");
    if (packing || size_bytes)
        module_add(e->module, TABLE_CLASS_LAYOUT, 0, CELLS(packing, size_bytes, token));
    emit_generic_parameters(e, token, builder);
    emit_attributes(e, token, builder);

    EACH_BUILDER (field, builder, "fields")
        emit_field(e, token, field);
    EACH_BUILDER (constructor, builder, "ctors")
        emit_method(e, token, constructor);
    EACH_BUILDER (method, builder, "methods")
        emit_method(e, token, method);
    emit_properties(e, token, builder);
    emit_events(e, token, builder);
}
