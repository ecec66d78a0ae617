/* Turning TypeBuilders into a module, for the writer that also serves the assembler.
 *
 * To run, each type becomes an assembly of its own, its piece, when it is created. A piece refers to the others by
 * their names, which the loader looks up only when it must, so types can refer to each other in any order. To be saved,
 * all of a ModuleBuilder's types go into one module. Members are always referred to by name and signature. */
#ifndef ILK_CORLIB_EMIT_EMITTER_H
#define ILK_CORLIB_EMIT_EMITTER_H

#include "corlib/emit/generator.h"
#include "format/module.h"

typedef struct emitter {
    module *module;
    gc_object *module_builder;
    bool is_saving;
    hash_table definitions; /* from the token that a builder has in its ModuleBuilder to its token here */
} emitter;

/* The token that a TypeBuilder, MethodBuilder or ConstructorBuilder has in its ModuleBuilder. */
static inline md_token builder_token(const gc_object *builder, table_id table)
{
    return token_make(table, FIELD(uint32_t, builder, "table_idx"));
}

/* builders.c */

/* Appends the assembly name of a type's piece. */
void print_piece_name(buffer *out, const gc_object *type_builder);
/* What a token in a builder's IL stands for. */
gc_object *registered_object(const gc_object *module_builder, md_token token);

/* references.c: each takes the objects of reflection and those of Emit alike. */

/* 0 if the builder is not in this module. */
md_token defined_token(const emitter *e, const gc_object *builder, table_id table);
/* A generic definition stands for its instance over its own parameters, unless `wants_definition`. */
md_token emit_type_token(emitter *e, gc_object *type, bool wants_definition);
md_token emit_method_token(emitter *e, gc_object *method, bool wants_definition);
/* A type, method, field, string or SignatureHelper. */
md_token emit_operand_token(emitter *e, gc_object *operand, bool wants_definition);

/* These give indices in the module's signatures. */
uint32_t emit_method_signature(emitter *e, gc_object *builder);
uint32_t emit_field_signature(emitter *e, gc_object *builder);
uint32_t emit_property_signature(emitter *e, gc_object *builder);
uint32_t emit_locals_signature(emitter *e, const rt_array *local_builders);

/* definitions.c */

/* Gives a type its row, so that the module can refer to it. */
void emit_declare_type(emitter *e, gc_object *builder);
void emit_define_type(emitter *e, gc_object *builder);
/* An empty class of the same name, for a piece's nested type to lie in. */
md_token emit_shell_of(emitter *e, gc_object *builder);
void emit_attributes(emitter *e, md_token owner, const gc_object *builder);

static inline uint32_t emit_string(emitter *e, const rt_string *string)
{
    return string ? module_add_string(e->module, vm_string_to_text(string)) : 0;
}

#endif
