/* Turns TypeBuilders into a module, for the writer that the assembler also uses.
 *
 * To be run, each type becomes an assembly of its own, called its piece, when it is created. A piece refers by name to
 * pieces that do not exist yet, and the loader resolves names lazily, so types can refer to each other in any order. A
 * reference to a loaded assembly carries that assembly's address in place of a hash, and is bound to exactly that one.
 * To be saved, all of a ModuleBuilder's types go into one module. Members are always referred to by name and
 * signature. */
#ifndef ILK_MONO_EMIT_EMITTER_H
#define ILK_MONO_EMIT_EMITTER_H

#include "format/module.h"
#include "mono/emit/generator.h"

typedef struct emitter {
    module *module;
    gc_object *module_builder;
    const gc_object *dynamic_method; /* set in place of module_builder */
    bool is_saving;
    bool uses_builder_tokens; /* set for a signature blob that is returned to the program */
    const char *symbol_file_name;
    hash_table definitions; /* from the token that a builder has in its ModuleBuilder to its token here */
} emitter;

/* The token that a TypeBuilder, MethodBuilder or ConstructorBuilder has in its ModuleBuilder. */
static inline md_token builder_token(const gc_object *builder, table_id table)
{
    return token_make(table, FIELD(uint32_t, builder, "table_idx"));
}

/* Loops over the builders in the array that the field `name` of `owner` holds. */
#define EACH_BUILDER(item, owner, name)                                                              \
    for (uint32_t item##_at = 0; item##_at < length_of(FIELD(rt_array *, owner, name)); item##_at++) \
        for (gc_object *item = item_at(FIELD(rt_array *, owner, name), item##_at); item; item = NULL)

/* builders.c */

/* A module's bytes, in the managed heap. It has symbols only if some method has sequence points. */
typedef struct written_module {
    const rt_array *image, *symbols;
} written_module;

written_module write_module(emitter e, void (*fill)(emitter *e, gc_object *subject), gc_object *subject);
/* The assembly name of the piece for a TypeBuilder or DynamicMethod: its own name, and a number. */
const char *piece_name(const gc_object *builder);
/* These add the Assembly row, for a builder's piece and for an AssemblyBuilder. */
void emit_piece_identity(emitter *e, const gc_object *builder);
void emit_identity(emitter *e, gc_object *assembly_builder);
/* Saves a piece in the folder given by --save-emitted, if any. */
void keep_piece(const gc_object *builder, written_module written);

md_token new_builder_token(const gc_object *module_builder, gc_object *object);
/* What a token in the IL that is being written stands for. */
gc_object *operand_for_token(const emitter *e, md_token token);

/* saving.c */

uint32_t emit_file_name(emitter *e, const gc_object *module_builder);
void write_emitted_file(const char *path, const rt_array *bytes);

/* references.c: each function accepts both reflection objects and Emit's builders. */

/* A builder's token in this module, or 0 if it is not defined here. */
md_token defined_token(const emitter *e, const gc_object *builder, table_id table);
/* These give the token for a type or method. A generic definition stands for its instantiation over its own parameters,
 * unless `wants_definition`. */
md_token emit_type_token(emitter *e, gc_object *type, bool wants_definition);
md_token emit_method_token(emitter *e, gc_object *method, bool wants_definition);
/* The token for an IL operand: a type, method, field, string or SignatureHelper; or an array of a vararg method and the
 * types of its extra arguments. */
md_token emit_operand_token(emitter *e, gc_object *operand, bool wants_definition);

/* These return indices into the module's signatures. */
uint32_t emit_method_signature(emitter *e, gc_object *builder);
uint32_t emit_field_signature(emitter *e, gc_object *builder);
uint32_t emit_property_signature(emitter *e, gc_object *builder);
/* The signature in a SignatureHelper for locals or for a field. */
uint32_t emit_helper_signature(emitter *e, const gc_object *helper, uint8_t header);
uint32_t emit_dynamic_signature(emitter *e, const gc_object *dynamic_method);
uint32_t emit_locals_signature(emitter *e, const rt_array *local_builders);

/* definitions.c */

/* Gives a type its row, so that the module can refer to it. */
void emit_declare_type(emitter *e, gc_object *builder);
void emit_define_type(emitter *e, gc_object *builder);
/* Defines an empty class with the builder's name, to enclose the nested type in a piece. */
md_token emit_shell_of(emitter *e, gc_object *builder);
void emit_body(emitter *e, md_token method, const gc_object *generator, bool zeroes_locals);
void emit_attributes(emitter *e, md_token owner, const gc_object *builder);

static inline uint32_t emit_string(emitter *e, const rt_string *string)
{
    return string ? module_add_string(e->module, vm_string_to_text(string)) : 0;
}

static inline byte_span bytes_in(const rt_array *array)
{
    return (byte_span){array ? array->data : NULL, length_of(array)};
}

static inline uint32_t emit_blob(emitter *e, const rt_array *bytes)
{
    return heap_add_blob(&e->module->md.blobs, bytes_in(bytes));
}

#endif
