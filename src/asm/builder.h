/* Building a module without text: making rows for names, and laying out a method's instructions. The grammar's rules
 * do their work through these functions, and so does the rewriter. For text, see fragments.h. */
#ifndef ILK_ASM_BUILDER_H
#define ILK_ASM_BUILDER_H

#include "asm/assembler.h"

/* The assembler's life. */

assembler *assembler_new(const ilk_asm_options *options);
void assembler_free(assembler *as);
/* Takes over the rows that module_load has put in a new assembler's module. */
void adopt_module(assembler *as);
/* Takes over the definitions that have been put straight into the module since it had these numbers of rows. */
void adopt_rows(assembler *as, const uint32_t earlier[TABLE_COUNT]);
/* Settles every forward reference. Call it once, before the module is written. */
void resolve_references(assembler *as);

/* Assemblies, classes and members, by name. */

typedef struct type_name {
    uint32_t name, namespace; /* in the string heap */
} type_name;

/* The AssemblyRef of that name, which need not be declared yet. */
md_token assembly_ref(assembler *as, symbol *name, const char *at);
/* The AssemblyRef that has System.Object. */
md_token core_library(assembler *as);

type_name split_type_name(assembler *as, symbol *full_name);
/* The TypeDef of that name, or 0. `enclosing` is 0 for a class that is not nested. */
md_token find_local_class(const assembler *as, md_token enclosing, type_name name);
/* The TypeRef of that name, which is added if it is new. */
md_token external_class(assembler *as, md_token scope, type_name name);
/* A class of the core library, whether that is this module or another. */
md_token core_class(assembler *as, const char *full_name);
bool has_name(const assembler *as, md_token type, type_name name);
/* The class's name as ILAsm spells it, without the scope; or as reflection does, with '+' and the assembly. */
const char *class_text(assembler *as, md_token type, bool is_for_reflection);

md_token member_ref(assembler *as, md_token owner, symbol *name, uint32_t signature, const char *at);
/* The signature of a MethodDef, MemberRef, MethodSpec or StandAloneSig; empty for any other token. */
byte_span signature_of(const assembler *as, md_token token);

/* The current method, which is `as->code`. */

instruction *add_instruction(assembler *as, uint32_t op, const char *at);
/* Works out from a call's operand how much it pops and pushes. */
void set_call_effect(const assembler *as, instruction *in);
/* Forgets the names of all but the first `count` locals in scope. */
void drop_locals(assembler *as, uint32_t count);
/* Adds the method's body to the module. */
void encode_method(assembler *as, bool is_well_formed);
/* The IL offset of a label, once the method has been encoded. */
uint32_t label_offset(const method_code *code, uint32_t index);
/* Empties `code`, ready for the next method. */
void forget_method(method_code *code);

/* Blobs are built on `as->bytes`, which is a stack: note its size, append, and then take what was added. */

void add_utf16(assembler *as, byte_span utf8);
byte_span take_bytes(assembler *as, arena *a, size_t start);

#endif
