/* The rules of ILAsm (ECMA-335 II and VI.C, with Microsoft's additions), by the file that has them.
 * A `parse_` rule demands its construct; an `accept_` rule returns false if that does not start here. A rule for a
 * directive starts after the directive's own token. */
#ifndef ILK_ASM_GRAMMAR_H
#define ILK_ASM_GRAMMAR_H

#include "asm/parser.h"

/* class_names.c */

type_name parse_type_name(assembler *as, const char *prefix);
/* The TypeDef of that name, which need not be defined yet. `enclosing` may be 0. */
md_token local_class(assembler *as, md_token enclosing, type_name name, const char *at);
/* Lets a TypeDef be found by its name. */
void index_class(assembler *as, md_token type);
/* Returns the name of a TypeDef or TypeRef. */
type_name name_of_class(const assembler *as, md_token type);
/* '[' ... ']': an assembly, a module, or MODULE_TOKEN for this one. */
md_token parse_scope(assembler *as);
md_token parse_class_name(assembler *as);
/* Parses the part of a class's name that follows its scope. `scope` is 0 if there is none. */
md_token parse_class_path(assembler *as, md_token scope, bool has_scope);

/* types.c: types are appended to `as->bytes`. */

void parse_type(assembler *as);
/* Accepts a simple type such as int32. Returns ELEMENT_END if there is none. */
element_type accept_element(assembler *as);
/* A TypeDef, TypeRef or TypeSpec; or, if `may_be_module`, a ModuleRef. */
md_token parse_type_spec(assembler *as, bool may_be_module);
bool is_at_type_keyword(assembler *as);
uint32_t parse_calling_convention(assembler *as);
/* {'[' attribute ']'} type [marshal] */
variable parse_result(assembler *as);
/* '(' ... ')'. Appends the types, adds the rest to `list` if there is one, and returns the count. */
uint32_t parse_parameters(assembler *as, variable_list *list);
/* Puts the head before the result and parameters that start at `start`. */
void finish_signature(assembler *as, size_t start, signature_head head);
/* callConv type '(' parameters ')' */
uint32_t parse_call_site(assembler *as);
/* '<' types '>': appends their count and the types, and returns the count. */
uint32_t parse_type_arguments(assembler *as);

/* generics.c */

/* Until `as->header_start` is cleared, names are looked for in the header that begins at `start`. */
void begin_generic_header(assembler *as, const token_stream *start, bool is_of_class);
/* The number of the parameter that the current token names, of the method or of the class. */
uint32_t parse_generic_name(assembler *as, bool is_of_method);
/* ['<' ... '>']. The rows get their owner from set_generic_owner. */
void parse_generic_params(assembler *as, generic_param_list *list);
void set_generic_owner(assembler *as, const generic_param_list *list, md_token owner);
/* What follows `.param`: 'type' parameter, or 'constraint' parameter ',' type. */
bool accept_generic_attribute_owner(assembler *as, const generic_param_list *list);

/* references.c */

/* `header` is what the calling convention starts from, and `default_owner` the class of a name that has none. */
md_token parse_method_ref(assembler *as, uint32_t header, md_token default_owner);
md_token parse_field_ref(assembler *as);
/* 'method' methodRef | 'field' fieldRef | typeSpec */
md_token parse_any_ref(assembler *as);
symbol *parse_method_name(assembler *as);
/* Records a definition, and returns its name in the string heap. */
uint32_t define_member(assembler *as, md_token token, symbol *name, uint32_t signature, const char *at);
void index_member(assembler *as, md_token token, uint32_t name, uint32_t signature);
md_token find_member(const assembler *as, md_token owner, uint32_t name, uint32_t signature);
bool accept_raw_token(assembler *as, md_token *out);
const alias *accept_alias(assembler *as, alias_kind kind);
void parse_typedef(assembler *as);

/* constants.c */

/* Parses and appends one value of a type from ELEMENT_BOOLEAN to ELEMENT_R8. With `integer_is_bits`, an integer that
 * stands for a float gives the float's bits, and not its value. */
void parse_scalar(assembler *as, element_type type, bool integer_is_bits);
/* ['=' constant]. Returns whether there was one. */
bool accept_constant(assembler *as, md_token owner);

/* attributes.c */

/* What follows `.custom`. */
alias parse_attribute(assembler *as);
bool accept_attribute(assembler *as, md_token owner);
bool accept_security(assembler *as, md_token owner);

/* marshal.c */

/* 'marshal' '(' ... ')', as an index into the blob heap. */
bool accept_marshal(assembler *as, uint32_t *blob);

/* classes.c, members.c and methods.c */

void parse_class(assembler *as);
bool parse_class_declaration(assembler *as, md_token type);
void parse_type_list(assembler *as);
void parse_field(assembler *as, md_token owner);
void parse_event(assembler *as, md_token owner);
void parse_property(assembler *as, md_token owner);
void parse_method(assembler *as, md_token owner);
bool parse_statement(assembler *as, md_token method);
/* Parses `.override`. In a class it names both methods, and in a method only the one that is overridden. */
void parse_override(assembler *as, md_token owner);
void set_entry_point(assembler *as, md_token token, const char *at);

/* instructions.c */

bool accept_instruction_or_label(assembler *as);
/* Parses a label, which is a name or a number. */
uint32_t parse_label(assembler *as);
/* Makes a label for the instruction that comes next. */
uint32_t label_here(assembler *as);

/* locals.c */

void parse_locals(assembler *as);
/* Parses the name or number of an argument or local, as the operand of `op`. */
uint32_t parse_variable(assembler *as, cil_op op);
/* The StandAloneSig of the method's locals, or 0. */
md_token finish_locals(assembler *as);

/* stack.c */

/* Reports misuse of the stack, and returns its greatest depth. */
uint32_t check_stack(assembler *as);

/* lines.c */

bool accept_line_directive(assembler *as);
/* Gives the instruction that comes next its sequence point, if it is to have one. */
void note_position(assembler *as, const char *at);

/* data.c */

void parse_data(assembler *as);
/* Parses a data label and returns its index, which finish_data replaces with its address. */
uint32_t parse_data_label(assembler *as);
void parse_vtable_fixup(assembler *as);
void parse_vtable_entry(assembler *as, md_token method);
void parse_win32_resource(assembler *as);
void finish_data(assembler *as);

/* manifest.c */

void parse_assembly(assembler *as);
void parse_module(assembler *as);
void parse_file(assembler *as);
void parse_exported_type(assembler *as);
void parse_resource(assembler *as);
md_token module_ref(assembler *as, uint32_t name);
void resolve_manifest(assembler *as);
/* Reads a file that the source names into `as->bytes`. */
bool read_named_file(assembler *as, const char *path, const char *at);

/* assemble.c and declarations.c */

/* Works out the machine from the options and the directives so far, and returns whether it has 64 bits. */
bool settle_machine(assembler *as);

void parse_source(assembler *as);
/* What may stand in a class, in a method or outside both: attributes, security, data and lines. */
bool accept_common_declaration(assembler *as, md_token owner);

#endif
