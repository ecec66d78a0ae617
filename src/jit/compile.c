/* The pipeline: import, the optimising tier's passes, and the back end. */
#include "jit/cfg.h"
#include "jit/import/import.h"
#include "jit/ir_text.h"
#include "jit/ir_validate.h"
#include "jit/passes/passes.h"
#include "jit/x86/x86.h"

/*    id           name           function */
#define JIT_PASSES(X)                                      \
    X(DEAD_CODE, "dead-code", pass_remove_dead_code)       \
    X(TIDY, "tidy", pass_tidy_blocks)                      \
    X(THREAD, "thread", pass_thread_jumps)                 \
    X(PROMOTE, "promote", pass_promote_slots)              \
    X(SIMPLIFY, "simplify", pass_simplify)                 \
    X(ALLOCATIONS, "allocations", pass_remove_allocations) \
    X(DEVIRTUALIZE, "devirtualize", import_resolved_calls) \
    X(RANGES, "ranges", pass_prove_ranges)                 \
    X(DIVISIONS, "divisions", pass_lower_divisions)        \
    X(COPIES, "copies", pass_split_copies)                 \
    X(BYTES, "bytes", pass_expand_byte_blocks)             \
    X(CLEARING, "clearing", pass_sink_clearing)            \
    X(CLEANUPS, "cleanups", pass_remove_empty_cleanups)    \
    X(MATH, "math", pass_raise_math_calls)                 \
    X(UNROLL, "unroll", pass_unroll_loops)                 \
    X(LOADS, "loads", pass_forward_loads)                  \
    X(VERSION, "version", pass_version_loops)              \
    X(PACKS, "packs", pass_pack_neighbours)                \
    X(ANCHORS, "anchors", pass_anchor_statics)             \
    X(STEPS, "steps", pass_sink_steps)                     \
    X(INDEXES, "indexes", pass_reduce_indexes)             \
    X(HOIST, "hoist", pass_hoist_invariants)               \
    X(PEEL, "peel", pass_peel_loops)                       \
    X(INTERVALS, "intervals", pass_merge_range_tests)      \
    X(SELECTS, "selects", pass_form_selects)               \
    X(VECTORIZE, "vectorize", pass_vectorize)

#define AS_ENUM(id, name, function) PASS_##id,
typedef enum pass_id { JIT_PASSES(AS_ENUM) PASS_COUNT } pass_id;
#undef AS_ENUM

#define AS_ROW(id, name, function) [PASS_##id] = {name, function},
static const struct {
    const char *name;
    bool (*run)(ir_function *fn);
} passes[PASS_COUNT] = {JIT_PASSES(AS_ROW)};
#undef AS_ROW

/* The names that are not in JIT_PASSES. `inline` is part of importing, so it can be switched off but not dumped;
 * `import`, `pairs` and `final` can only be dumped. */
static const char *const other_names[] = {"all", "inline", "import", "pairs", "final"};

static bool is_listed(const char *names, const char *name)
{
    for (size_t length; names && *names; names += length + (names[length] == ',')) {
        length = strcspn(names, ",");
        if ((length == strlen(name) && strncmp(names, name, length) == 0) ||
            (length == 3 && strncmp(names, "all", length) == 0))
            return true;
    }
    return false;
}

bool jit_check_pass_names(const char *names)
{
    buffer known = {0};
    for (size_t i = 0; i < PASS_COUNT + COUNT_OF(other_names); i++)
        buffer_printf(&known, " %s,", i < PASS_COUNT ? passes[i].name : other_names[i - PASS_COUNT]);
    bool is_valid = true;
    for (size_t length; is_valid && names && *names; names += length + (names[length] == ',')) {
        length = strcspn(names, ",");
        buffer entry = {0};
        buffer_printf(&entry, " %.*s,", (int)length, names);
        is_valid = strstr(buffer_text(&known), buffer_text(&entry)) != NULL;
        if (!is_valid)
            rt_fail(RT_NOT_SUPPORTED, "there is no pass '%.*s'; the names are%.*s", (int)length, names,
                    (int)known.size - 1, buffer_text(&known));
        buffer_free(&entry);
    }
    buffer_free(&known);
    return is_valid;
}

static void review(ir_function *fn, const char *name)
{
    const jit_request *request = fn->request;
    if (is_listed(request->dumped_passes, name)) {
        ir_order_blocks(fn);
        rt_print_method(request->dumps, request->method);
        if (request->enters_loop)
            buffer_printf(request->dumps, ", the loop at IL_%04x", request->loop_offset);
        buffer_printf(request->dumps, ", %s tier, after %s:\n", request->tier == JIT_OPTIMISED ? "optimising" : "first",
                      name);
        ir_print(request->dumps, fn);
    }
    if (ILK_CHECKED)
        ir_validate(fn, name);
}

static bool run(ir_function *fn, pass_id id)
{
    if (is_listed(fn->request->disabled_passes, passes[id].name))
        return false;
    bool has_changed = passes[id].run(fn);
    review(fn, passes[id].name);
    return has_changed;
}

static void clean_up(ir_function *fn)
{
    run(fn, PASS_SIMPLIFY);
    run(fn, PASS_DEAD_CODE);
    run(fn, PASS_TIDY);
}

static void remove_memory_and_dispatch(ir_function *fn)
{
    enum { ROUND_LIMIT = 4, THREADING_ROUNDS = 2 };
    /* Each of these passes can uncover work for the others. */
    for (uint32_t round = 0; round < ROUND_LIMIT; round++) {
        bool has_changed = run(fn, PASS_CLEANUPS);
        has_changed |= run(fn, PASS_UNROLL);
        has_changed |= run(fn, PASS_BYTES);
        has_changed |= round < THREADING_ROUNDS && run(fn, PASS_THREAD);
        if (has_changed)
            clean_up(fn);
        has_changed |= run(fn, PASS_ALLOCATIONS);
        bool has_split = run(fn, PASS_COPIES);
        if (run(fn, PASS_DEVIRTUALIZE) || has_split) {
            run(fn, PASS_DEAD_CODE);
            has_changed = true;
        }
        if (!run(fn, PASS_PROMOTE) && !has_changed)
            break;
        clean_up(fn);
    }
}

static void form_selects(ir_function *fn)
{
    if (run(fn, PASS_INTERVALS)) {
        run(fn, PASS_DEAD_CODE);
        run(fn, PASS_TIDY);
    }
    /* Two rounds convert nested conditionals, where an arm of one is another. */
    uint32_t round = 0;
    for (; round < 2 && run(fn, PASS_SELECTS); round++) {
        run(fn, PASS_DEAD_CODE);
        run(fn, PASS_TIDY);
    }
    if (round == 2)
        clean_up(fn);
}

static void optimise_loops(ir_function *fn)
{
    run(fn, PASS_HOIST);
    if (run(fn, PASS_LOADS)) {
        clean_up(fn);
        run(fn, PASS_RANGES);
        run(fn, PASS_HOIST);
    }
    if (run(fn, PASS_VERSION))
        clean_up(fn);
    if (run(fn, PASS_PEEL)) {
        clean_up(fn);
        run(fn, PASS_HOIST);
    }
    run(fn, PASS_LOADS);
}

static void optimise(ir_function *fn)
{
    run(fn, PASS_DEAD_CODE);
    run(fn, PASS_TIDY);
    run(fn, PASS_PROMOTE);
    clean_up(fn);

    remove_memory_and_dispatch(fn);
    run(fn, PASS_CLEARING);

    bool has_math = run(fn, PASS_MATH);
    if (has_math)
        clean_up(fn);
    bool has_changed = run(fn, PASS_RANGES);
    bool has_loops = fn->loops.count > 0;
    if (has_loops)
        optimise_loops(fn);
    has_changed |= run(fn, PASS_DIVISIONS);
    if (has_changed || has_loops)
        clean_up(fn);
    if (has_loops) {
        run(fn, PASS_HOIST);
        run(fn, PASS_TIDY);
    }
    form_selects(fn);
    if (run(fn, PASS_PACKS)) {
        clean_up(fn);
        run(fn, PASS_HOIST);
    }
    if (run(fn, PASS_VECTORIZE))
        clean_up(fn);
    if (has_math)
        pass_lower_math_calls(fn);
    if (run(fn, PASS_INDEXES))
        run(fn, PASS_DEAD_CODE);
    run(fn, PASS_ANCHORS);
    run(fn, PASS_STEPS);
}

static void split_int64(ir_function *fn)
{
    pass_split_int64(fn);
    review(fn, "pairs");
    if (fn->request->tier == JIT_OPTIMISED)
        clean_up(fn);
}

static bool try_compiling(ir_function *fn, jit_code *code)
{
    if (_setjmp(fn->failure))
        return false;
    import_method(fn);
    if (fn->widenings->has_grown)
        return false;
    review(fn, "import");
    if (fn->request->tier == JIT_OPTIMISED)
        optimise(fn);
    if (fn->word == IR_I32)
        split_int64(fn);
    review(fn, "final");
    x86_generate(fn, code);
    code->tier = fn->request->tier;
    code->miss_counters = fn->miss_counters;
    return true;
}

static bool compile_with_retries(arena *scratch, const jit_runtime *runtime, const jit_request *request,
                                 ir_widenings *widenings, jit_code *code)
{
    jit_request attempt = *request;
    for (;;) {
        arena_reset(scratch);
        ir_function fn = {.arena = scratch,
                          .runtime = runtime,
                          .request = &attempt,
                          .widenings = widenings,
                          .convention = ABI_NATIVE,
                          .target_rounds = x86_can_round(),
                          .has_simd = x86_has_simd(),
                          .word = ABI_NATIVE->word_bytes == 8 ? IR_I64 : IR_I32,
                          .inlines = !is_listed(request->disabled_passes, "inline")};
        if (try_compiling(&fn, code))
            return true;
        if (widenings->has_grown) {
            widenings->has_grown = false;
            continue;
        }

        /* If the failure was in an inlined method, compile again without inlining it. It then fails only if it is
         * called. */
        jit_record *culprit = fn.origin && fn.origin->caller ? runtime->record(fn.origin->method) : NULL;
        /* Profiling code assumes that the stack is empty on every exit from a loop, even one that folding has hidden.
         * Where it is not, valid IL looks invalid, so the optimising tier gets a try. */
        bool may_have_misjudged = attempt.counts && !culprit && rt_last_error().kind == RT_INVALID_PROGRAM;
        if (fn.needs_optimising_tier || may_have_misjudged) {
            attempt.tier = JIT_OPTIMISED;
            attempt.counts = false;
        } else if (culprit && !culprit->is_never_inlined) {
            culprit->is_never_inlined = true;
        } else {
            return false;
        }
    }
}

bool jit_compile(arena *scratch, const jit_runtime *runtime, const jit_request *request, jit_code *code)
{
    ir_widenings widenings = {0};
    bool has_compiled = compile_with_retries(scratch, runtime, request, &widenings, code);
    arena_free(&widenings.arena);
    return has_compiled;
}
