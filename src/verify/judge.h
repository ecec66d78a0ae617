/* What the files of this folder share: the state of a run, and of the method that is being judged.
 *
 * Each rule is stated once, with the grade that breaking it earns. The options decide what a grade means:
 *
 *                      JIT       asm        verify     verify --safe
 *     FLOW_INVALID     refused   error      error      error
 *     FLOW_TOLERATED             error      error      error
 *     FLOW_UNPORTABLE            warning    error      error
 *     FLOW_LOOSE                 warning    warning    error
 *     FLOW_UNSAFE                                      error
 */
#ifndef ILK_VERIFY_JUDGE_H
#define ILK_VERIFY_JUDGE_H

#include "base/hash.h"
#include "base/vec.h"
#include "flow/operands.h"
#include "format/image.h"
#include "types/access.h"
#include "types/world.h"
#include "verify/verify.h"

#define COMPILER_SERVICES "System.Runtime.CompilerServices"
#define ONLY_DOTNET_REFUSES " (ilk runs this, but .NET refuses it)"

typedef struct verifier {
    rt_assembly *assembly;
    verify_options options;
    verify_listener listener;
    bool ignores_references, is_for_jit;
    rt_error_kind refusal;       /* what the JIT is to throw for the first error */
    uint32_t matched_references; /* how many AssemblyRef rows are known to resolve to the library that they name */
    uint32_t error_count;

    arena memory;
    VEC(const char *) said; /* keys of the findings that are reported only once */
    hash_table said_index;
} verifier;

typedef enum region_kind { REGION_FILTER, REGION_CATCH, REGION_FINALLY, REGION_FAULT, REGION_TRY } region_kind;

/* Of regions with the same extent, the earlier kind is the outer. */
ASSERT_CONSECUTIVE(REGION_FILTER, REGION_CATCH, REGION_FINALLY, REGION_FAULT, REGION_TRY);

typedef struct region {
    region_kind kind;
    uint32_t start, end;
    uint32_t clause, first_clause; /* these differ for a try block that several clauses share */
    struct region *outer;
} region;

typedef struct judge {
    verifier *run;
    arena *scratch;
    flow_method m;
    flow_grade mildest;           /* findings of a lower grade are not reported */
    const region **block_regions; /* the innermost, by block; NULL in a method without clauses */
    uint64_t joined_values;       /* the sum of the stack depths at branches */
    const flow_step **arrivals;   /* by block: the first step found to branch or fall into it */

    uint32_t block;
    const flow_step *step;
    bool is_in_dead_code; /* the current block is unreachable, so the JIT will not import it */
    bool has_blamed_step; /* the current step has a finding already, and gets no second one */
    bool has_lost_track;  /* further findings would only be consequences of an earlier one */
} judge;

static inline bool cares_for(const judge *j, flow_grade grade)
{
    return grade >= j->mildest;
}

static inline ilk_severity severity_of(const verifier *v, flow_grade grade)
{
    bool is_error = grade >= FLOW_TOLERATED || v->options.checks_safety ||
                    (grade == FLOW_UNPORTABLE && v->options.checks_portability);
    return is_error ? ILK_ERROR : ILK_WARNING;
}

static inline const flow_value *operand(const judge *j, uint32_t distance)
{
    return flow_peek(j->step->before, distance);
}

static inline const char *op_name(const flow_step *step)
{
    return cil_ops[step->written_op].name;
}

static inline const region *region_of_block(const judge *j, uint32_t block)
{
    return j->block_regions ? j->block_regions[block] : NULL;
}

/* findings.c. The texts live in the scratch arena. */

void verifier_report(verifier *v, ilk_severity severity, verify_place place, const char *owner, const char *message);
/* Records `text`, and returns true unless this run has recorded it before. */
bool verifier_is_first_report(verifier *v, const char *text);
void verifier_free(verifier *v);

/* Reports a finding about the current step. */
void report_finding(judge *j, flow_grade grade, const char *format, ...) PRINTF_LIKE(3, 4);
/* Reports invalid IL at the current step, for which .NET throws `kind` rather than InvalidProgramException. */
void refuse_as(judge *j, rt_error_kind kind, const char *format, ...) PRINTF_LIKE(3, 4);
/* Reports as report_finding does, and appends the stack before the step and where each value came from. */
void report_with_stack(judge *j, flow_grade grade, const char *format, ...) PRINTF_LIKE(3, 4);
/* Makes the instruction at this offset, or the nearest one before it, the current step. */
void seek_step(judge *j, uint32_t offset);

const char *type_text(const judge *j, const rt_type *type);
const char *value_text(const judge *j, const flow_value *value);
const char *stack_text(const judge *j, const flow_value *stack);
const char *place_text(const judge *j, uint32_t offset); /* "line 12" or "IL_000c" */
const char *member_text(const judge *j);                 /* what the current step names */

/* method.c */

/* Whether a block is an entry point: the start of the method, a filter or a handler. */
bool is_entry(const judge *j, uint32_t index);
void judge_method(verifier *v, arena *scratch, rt_method *method);

/* references.c */

/* Reports a reference that does not resolve. `hint` is appended to the failure's message. */
void report_unresolved(verifier *v, ilk_severity severity, verify_place place, const char *owner,
                       const flow_failure *failure, const char *hint);
/* Whether the code was compiled against a different or newer class library than the one that was found. */
bool has_stand_in_library(verifier *v);
bool is_in_stand_in_library(verifier *v, const rt_type *type);
void check_reference(judge *j);
/* The parent of a MemberRef, looking through a MethodSpec. Any other token is its own result. */
md_token type_token_of(const image *img, md_token token);

/* loading.c */

/* Whether a type loads completely, as .NET requires; if not, rt_last_error says why. A fault in one of the assembly's
 * own definitions does not count here, because it is reported at that definition. */
bool loads_whole(const verifier *v, rt_type *type);
/* These check that types load: those that the current step names, and those in the method's signature, locals and
 * clauses. */
void check_types_of_step(judge *j);
void check_types_of_method(judge *j);
/* Finds a type that a signature marks `class` although it is a value type, or the reverse (II.23.2.12), and sets
 * rt_last_error. Returns NULL if there is none. ilk's own loader ignores these marks. */
const rt_type *find_misspelt_type(rt_assembly *assembly, column_id column, md_token token);

/* definitions.c */

bool is_only_for_c(const rt_method *method);
void check_type_definition(verifier *v, arena *scratch, rt_type *type);

/* regions.c */

void map_regions(judge *j);
/* Checks that the current step may pass control, with `stack`, from the region `source` to `target_block`. `source` is
 * NULL outside all regions. */
void check_crossing(judge *j, const region *source, uint32_t target_block, const flow_value *stack);
/* Checks an instruction that is allowed only inside, or only outside, some kind of region. */
void check_surroundings(judge *j);

/* values.c */

/* Names a value's purpose in a message, such as "argument 2". A `number` of FLOW_NONE is not printed. */
typedef struct value_role {
    const char *name;
    uint32_t number;
} value_role;

#define ROLE(name) ((value_role){name, FLOW_NONE})

typedef enum address_use { TO_READ = 1, TO_WRITE = 2 } address_use;

/* `wanted` may be NULL, for a type that does not resolve. */
void require_value(judge *j, flow_use use, const flow_value *value, rt_type *wanted, value_role role);
void require_object(judge *j, const flow_value *value, const char *role);
void require_count(judge *j, const flow_value *value, const char *role);
void require_address(judge *j, const flow_value *value, rt_type *target, address_use use);
/* Checks the receiver of a field access or call: an object, or the address of a value, of the type `owner`. */
void require_holder(judge *j, const flow_value *value, rt_type *owner);
/* Whether `type` is assignable to `wanted`. Also true if `type` or one of its supertypes does not load. */
bool is_instance_of(rt_type *type, rt_type *wanted);
bool can_be_boxed(const rt_type *type);
/* Whether a location of the type `held` may be read as the type `read`, with no conversion (I.8.7.1). */
bool is_readable_as(rt_type *held, rt_type *read);

/* instructions.c, objects.c, calls.c */

static inline bool is_indirect_access(cil_op op)
{
    return (op >= CIL_LDIND_I1 && op <= CIL_STIND_R8) || op == CIL_STIND_I || op == CIL_LDOBJ || op == CIL_STOBJ;
}

/* Whether the current step may change the initonly field that it names. */
bool may_initialise(const judge *j, const rt_field *field);
void check_instruction(judge *j);
void check_prefix(judge *j);
void check_indirect_access(judge *j);
void check_element_access(judge *j);
void check_field_access(judge *j);
void check_type_operation(judge *j);
void check_call(judge *j);
void check_new_object(judge *j);
void check_jump(judge *j);
void check_method_pointer(judge *j);
void check_return(judge *j);

/* delegates.c */

void check_delegate_construction(judge *j);

/* The checks below are only for type safety: access.c, addresses.c, constructors.c, spans.c */

/* Checks that the method may access what the current step names. `instance` is the receiver, or NULL. */
void check_access(judge *j, const flow_value *instance);
void check_addresses(judge *j);
void check_construction(judge *j);
/* Whether the current step, though unsafe by itself, is part of a sequence that safely makes a span. */
bool builds_span(const judge *j);

/* printf.c */

void check_printf_format(judge *j);

/* cls/ */

void check_cls(verifier *v);

#endif
