/* A method made ready to be shown: the stack analysis of src/flow, with names, sentences and source lines beside it.
 * The text, JSON and HTML views all print this. */
#ifndef ILK_EXPLAIN_LISTING_H
#define ILK_EXPLAIN_LISTING_H

#include "base/source_cache.h"
#include "dis/excerpt.h"
#include "flow/stack.h"
#include "ilk/explain.h"
#include "types/world.h"

/* Lists the methods of one assembly. */
typedef struct lister {
    const ilk_listing_options *options;
    rt_assembly *assembly;
    const debug_info *symbols;
    excerpter *excerpts;
    source_cache sources;
    arena scratch;      /* reset for each method */
    arena compilation;  /* the JIT's arena, which it resets */
    bool takes_imports; /* list P/Invoke imports as well as methods with IL */
    bool has_failed;
} lister;

lister lister_open(const ilk_listing_options *options, rt_assembly *assembly, const debug_info *symbols);
void lister_close(lister *l);

/* Reports rt_last_error and marks the listing as failed. Other methods are still listed. */
void report_method_failure(lister *l, const char *method_name);

typedef struct listed_variable {
    const char *name; /* as the program has it, or else "argument 1" or "local 0" */
    const char *type;
    bool is_named;
} listed_variable;

typedef struct listed_instruction {
    const flow_step *step;
    uint32_t block;
    const char *opcode, *operand, *sentence;
    const line_start *line; /* NULL if it has none */
    const char *problem;    /* "error: ..." or "warning: ...", or NULL */
} listed_instruction;

/* A try block, a filter or a handler. */
typedef struct listed_region {
    uint32_t start, end;
    const char *title;  /* ".try", "catch System.Exception" */
    uint32_t try_start; /* the start of this try block, or of the one that this handles */
} listed_region;

typedef struct listed_method {
    flow_method flow;
    const char *name; /* as patterns spell it */
    const char *signature;
    listed_variable *variables;       /* by flow_variable_index */
    listed_instruction *instructions; /* by step */
    VEC(listed_region) regions;       /* by offset, the outer first */
} listed_method;

/* Prepares a method for display; the result lasts until the next call. If its IL does not decode, reports why and
 * returns false. */
bool list_method(lister *l, rt_method *method, listed_method *out);

/* Reports the verifier's errors, and sets `problem` on each instruction that has one or has an unresolved reference. */
void note_problems(lister *l, listed_method *method);

/* The instruction that starts at `il_offset`, or NULL. */
const listed_instruction *instruction_at(const listed_method *method, uint32_t il_offset);

/* An instruction as text in `a`, such as "call void Log(string)". */
const char *instruction_text(arena *a, const listed_instruction *instruction);

/* The text of line `number` in an instruction's source file. NULL if the file is missing, or is the ILAsm being
 * listed. */
const char *higher_source_line(lister *l, const line_start *line, uint32_t number);

/* sentences.c: fills in each instruction's sentence. */
void write_sentences(arena *a, listed_method *method);

#endif
