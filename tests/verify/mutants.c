/* Mutates valid methods. Whatever the verifier accepts, both tiers of the JIT must compile; whatever it refuses, they
 * must refuse too. A mutant that is accepted is mutated further, so the walk gets far from what compilers emit.
 *
 * Usage: verify_mutants [SEED [MUTANTS]] */
#include "harness/unit.h"

#include "base/file.h"
#include "launch/run.h"
#include "types/dynamic.h"
#include "verify/judge.h"
#include "vm/inspect.h"

#include <assert.h>
#include <stdlib.h>

enum { LARGEST_SEED_BYTES = 400, WALK_LENGTH = 100 };

typedef struct corpus {
    VEC(rt_method *) methods;
    VEC(uint32_t) tokens[CIL_OPERAND_SIGNATURE + 1]; /* by kind of operand */
} corpus;

typedef struct mutant {
    rt_body body;
    uint8_t *code;
    rt_local *locals;
    rt_clause *clauses;
    VEC(cil_instruction) instructions;
} mutant;

static prepared_run loaded;
static random_source chance;
static uint32_t mutant_count = 5000;
static arena lasting, passing, compilation;

static uint32_t pick_index(const void *items, uint32_t count)
{
    if (!items)
        abort();
    return random_below(&chance, count);
}

#define PICK(vec) ((vec).items[pick_index((vec).items, (vec).count)])

static mutant copy_of(const rt_body *body)
{
    mutant m = {.body = *body};
    m.body.code = m.code = arena_copy(&passing, body->code, body->code_bytes);
    m.body.locals = m.locals = arena_copy(&passing, body->locals, body->local_count * sizeof *body->locals);
    m.body.clauses = m.clauses = arena_copy(&passing, body->clauses, body->clause_count * sizeof *body->clauses);
    cil_instruction in;
    for (uint32_t offset = 0; offset < body->code_bytes && cil_decode(flow_code(body), offset, &in);
         offset = in.next_offset)
        VEC_PUSH(&passing, &m.instructions, in);
    return m;
}

static void add_seed(corpus *seeds, rt_method *method)
{
    const rt_body *body = rt_method_has_body(method) && !method->argument_count ? rt_method_body(method) : NULL;
    if (!body || body->code_bytes > LARGEST_SEED_BYTES)
        return;
    VEC_PUSH(&lasting, &seeds->methods, method);
    mutant m = copy_of(body);
    VEC_EACH (in, &m.instructions)
        if (cil_ops[in->op].operand >= CIL_OPERAND_METHOD)
            VEC_PUSH(&lasting, &seeds->tokens[cil_ops[in->op].operand], in->token);
}

static corpus gather(rt_assembly *assembly)
{
    corpus seeds = {0};
    for (uint32_t row = 1; row <= image_row_count(assembly->image, TABLE_TYPE_DEF); row++) {
        rt_type *type = rt_type_from_token(assembly, token_make(TABLE_TYPE_DEF, row), (rt_context){0});
        for (uint32_t i = 0; !type->is_open && i < rt_method_count(type); i++)
            add_seed(&seeds, rt_method_at(type, i));
    }
    return seeds;
}

static uint32_t size_of(cil_op op)
{
    return 1 + (cil_ops[op].code > UINT8_MAX) + cil_operand_size(cil_ops[op].operand);
}

static uint32_t random_operand(const corpus *seeds, const mutant *m, cil_operand operand, uint32_t next_offset)
{
    if (operand >= CIL_OPERAND_METHOD)
        return seeds->tokens[operand].count ? PICK(seeds->tokens[operand]) : 0;
    if (operand == CIL_OPERAND_BRANCH8 || operand == CIL_OPERAND_BRANCH32)
        return PICK(m->instructions).offset - next_offset;
    return operand == CIL_OPERAND_SWITCH ? 0 : random_below(&chance, 5);
}

/* Writes `op` over an instruction that is no shorter, and fills up with nop. */
static void overwrite(const corpus *seeds, mutant *m, cil_instruction old, cil_op op, bool keeps_operand)
{
    const cil_op_info *info = &cil_ops[op];
    uint8_t *out = m->code + old.offset;
    memset(out, 0, old.next_offset - old.offset);
    if (info->code > UINT8_MAX)
        *out++ = CIL_ESCAPE_BYTE;
    *out++ = (uint8_t)info->code;
    uint64_t operand = keeps_operand && info->operand >= CIL_OPERAND_METHOD && info->operand == cil_ops[old.op].operand
                           ? old.token
                           : random_operand(seeds, m, info->operand, old.offset + size_of(op));
    memcpy(out, &operand, cil_operand_size(info->operand));
}

/* An opcode with the same effect on the stack's depth gets past the first checks, to the more interesting ones. */
static cil_op random_op(cil_instruction old, bool keeps_depth)
{
    for (;;) {
        cil_op op = (cil_op)random_below(&chance, CIL_OP_COUNT);
        const cil_op_info *was = &cil_ops[old.op], *is = &cil_ops[op];
        if (size_of(op) <= old.next_offset - old.offset &&
            (!keeps_depth || is->pushes - is->pops == was->pushes - was->pops))
            return op;
    }
}

static void swap_with_next(mutant *m, const cil_instruction *first)
{
    if (first == &VEC_LAST(&m->instructions))
        return;
    uint32_t first_bytes = first->next_offset - first->offset, second_bytes = first[1].next_offset - first[1].offset;
    const uint8_t *kept = arena_copy(&passing, m->code + first->offset, first_bytes);
    memmove(m->code + first->offset, m->code + first->next_offset, second_bytes);
    memcpy(m->code + first->offset + second_bytes, kept, first_bytes);
}

static void mutate_clause(mutant *m, uint32_t offset)
{
    rt_clause *clause = &m->clauses[random_below(&chance, m->body.clause_count)];
    rt_clause *other = &m->clauses[random_below(&chance, m->body.clause_count)], kept = *clause;
    uint32_t *bounds[] = {&clause->try_start, &clause->try_end, &clause->handler_start, &clause->handler_end,
                          &clause->filter_start};
    if (other == clause) {
        *bounds[random_below(&chance, COUNT_OF(bounds))] = offset;
    } else {
        *clause = *other;
        *other = kept;
    }
}

static void mutate_header(const corpus *seeds, mutant *m, uint32_t offset)
{
    const rt_body *donor = rt_method_body(PICK(seeds->methods));
    if (m->body.clause_count && random_below(&chance, 2))
        mutate_clause(m, offset);
    else if (m->body.local_count && donor->local_count)
        m->locals[random_below(&chance, m->body.local_count)] =
            donor->locals[random_below(&chance, donor->local_count)];
    else
        m->body.max_stack = random_below(&chance, 9);
}

static void mutate(const corpus *seeds, mutant *m)
{
    assert(m->instructions.items);
    const cil_instruction *victim = &PICK(m->instructions);
    uint32_t choice = random_below(&chance, 12);
    if (choice == 0)
        m->code[random_below(&chance, m->body.code_bytes)] = (uint8_t)random_u32(&chance);
    else if (choice <= 2)
        mutate_header(seeds, m, victim->offset);
    else if (choice == 3)
        swap_with_next(m, victim);
    else if (choice <= 5)
        overwrite(seeds, m, *victim, victim->op, false);
    else
        overwrite(seeds, m, *victim, random_op(*victim, choice > 6), true);
}

static void keep_first(void *context, const verify_finding *finding)
{
    const char **message = context;
    if (!*message)
        *message = arena_printf(&passing, "%s", finding->message);
}

/* NULL if `ilk verify` would accept it. */
static const char *first_error(rt_method *method)
{
    const char *message = NULL;
    verifier v = {.assembly = method->owner->assembly,
                  .options.omits_warnings = true,
                  .listener = {.report = keep_first, .context = &message}};
    judge_method(&v, &passing, method);
    verifier_free(&v);
    return message;
}

static void show(rt_method *method)
{
    flow_method analysis;
    print_error("A mutant of %s:\n", rt_method_name(method).text);
    for (uint32_t i = 0; i == 0 ? flow_analyse(&passing, method, &analysis) : i < analysis.step_count; i++) {
        const flow_step *step = &analysis.steps[i];
        buffer stack = {0};
        flow_print_stack(&stack, step->after);
        print_error("  IL_%04x: %-14s %8x  %s\n", step->instruction.offset, op_name(step), step->instruction.token,
                    buffer_text(&stack));
        buffer_free(&stack);
    }
}

/* Says whether the mutant is valid. */
static bool expect_agreement(rt_method *method)
{
    const char *error = first_error(method);
    /* The JIT looks for a member only in code that it keeps. */
    bool is_only_unresolved = error && verify_is_valid(&passing, method);
    for (jit_tier tier = JIT_FIRST_TIER; tier <= JIT_OPTIMISED; tier++) {
        jit_code code;
        bool is_compiled = vm_inspect_code(
            &compilation, &(jit_request){.method = method, .tier = tier, .counts = tier == JIT_FIRST_TIER}, &code);
        if (is_compiled != !error && !is_only_unresolved) {
            const char *reason = error ? error : arena_printf(&passing, "%s", rt_last_error().message);
            show(method);
            fail_msg("only the %s refuses it: %s", error ? "verifier" : "JIT", reason);
        }
    }
    return !error;
}

/* Unlike a method made at run time, it takes its tokens from the image. */
static rt_method *twin_with(rt_method *seed, const rt_body *body)
{
    rt_method *twin = rt_clone_method(seed);
    rt_set_method_body(twin, body);
    ((rt_body *)rt_method_body(twin))->handles = NULL;
    return twin;
}

static uint32_t walk_from(const corpus *seeds, rt_method *seed)
{
    const rt_body *body = rt_method_body(seed);
    assert_true(expect_agreement(twin_with(seed, body)));
    uint32_t accepted = 0;
    for (uint32_t i = 0; i < WALK_LENGTH; i++) {
        arena_reset(&passing);
        mutant m = copy_of(body);
        mutate(seeds, &m);
        rt_method *twin = twin_with(seed, &m.body);
        if (expect_agreement(twin)) {
            body = rt_method_body(twin);
            accepted++;
        }
    }
    return accepted;
}

static void mutate_assembly(rt_assembly *assembly)
{
    corpus seeds = gather(assembly);
    assert(seeds.methods.items);
    uint32_t accepted = 0;
    for (uint32_t done = 0; done < mutant_count; done += WALK_LENGTH)
        accepted += walk_from(&seeds, PICK(seeds.methods));
    print_message("%u of %u mutants were valid\n", accepted, mutant_count);
    assert_in_range(accepted, mutant_count / 10, mutant_count * 9 / 10);
}

TEST(mutants_of_a_compiler)
{
    /* From memory, because the JIT trusts what lies in the class library's folders. */
    buffer file = {0};
    assert_true(file_read("/usr/lib/mono/4.5/mcs.exe", &file));
    mutate_assembly(rt_load_assembly_bytes(loaded.program->world, file.bytes, file.size, "mcs.exe"));
    buffer_free(&file);
}

TEST(mutants_of_rare_instructions)
{
    mutate_assembly(loaded.program);
}

int main(int argc, char **argv)
{
    static ilk_run_options options = {.path = "seeds.il"};
    options.reporter = ilk_stream_reporter(stderr);
    chance.state = argc > 1 ? strtoull(argv[1], NULL, 10) : 1;
    mutant_count = argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : mutant_count;
    loaded = prepare_run(&options, false, NULL);
    if (!loaded.program)
        return 1;
    const struct CMUnitTest tests[] = {cmocka_unit_test(mutants_of_a_compiler),
                                       cmocka_unit_test(mutants_of_rare_instructions)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
