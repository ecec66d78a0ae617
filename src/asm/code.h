/* The method that is being assembled. Its lists are emptied, but kept, from one method to the next. */
#ifndef ILK_ASM_CODE_H
#define ILK_ASM_CODE_H

#include "asm/tokens.h"
#include "format/module.h"

enum { OP_RAW_BYTE = CIL_OP_COUNT }; /* .emitbyte */

typedef struct instruction {
    const char *at;
    /* For a branch, this is a label. For a switch, the high half is the number of cases, and the low half is the index
     * of the first in `case_labels`. */
    uint64_t operand;
    uint32_t offset;
    uint32_t pops;
    uint8_t pushes;
    uint8_t op;
    bool has_raw_token; /* given by mdtoken(), and so not to be renumbered */
} instruction;

typedef enum label_kind {
    LABEL_UNDEFINED,
    LABEL_INSTRUCTION,
    LABEL_NUMBER, /* a distance in a branch, and an offset in a clause */
} label_kind;

typedef struct label {
    symbol *name;   /* NULL for a number or the edge of a block */
    const char *at; /* its definition, or else its first use */
    label_kind kind;
    uint32_t value;
} label;

/* A parameter or local as it is declared. */
typedef struct variable {
    const char *at;
    symbol *name;
    uint32_t flags; /* `[n]` sets this to n + 1 */
    uint32_t type_start, type_size;
    bool has_marshal;
    uint32_t marshal;
    md_token row; /* in the Param table, once it needs one */
} variable;

typedef VEC(variable) variable_list;

typedef struct generic_param {
    symbol *name;
    md_token token;
    uint32_t constraint_count;
    md_token first_constraint;
} generic_param;

typedef VEC(generic_param) generic_param_list;

typedef struct scoped_local {
    symbol *name;
    uint32_t slot;
    uint32_t hidden; /* the name's earlier `local`, which this one shadows */
} scoped_local;

typedef VEC(exception_clause) clause_list;

typedef struct method_code {
    md_token token;
    const char *at;
    bool has_this, returns_value;
    bool is_accessor; /* it is marked [UnsafeAccessor], so the runtime supplies its body */
    generic_param_list generics;
    variable_list params; /* the result first */

    VEC(instruction) instructions;
    VEC(label) labels;
    VEC(uint32_t) case_labels;
    clause_list clauses, open_clauses; /* with labels in place of offsets */
    VEC(sequence_point) points;        /* with instruction indices in place of offsets */
    bool has_opaque_code;              /* raw bytes, tokens or offsets, which hide how the stack behaves */

    variable_list declared;        /* by the current .locals */
    VEC(byte_span) local_types;    /* by slot */
    VEC(scoped_local) locals;      /* those in scope, innermost last */
    VEC(scoped_local) local_names; /* for the PDB: a name for each slot that has one */
    bool has_broken_variables;     /* a syntax error may have hidden some names */
    uint32_t scope_start;          /* in `locals` */
    bool init_locals, has_max_stack;
    uint32_t max_stack;

    VEC(uint32_t) depths, work;
} method_code;

#endif
