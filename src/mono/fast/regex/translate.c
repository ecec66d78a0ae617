/* From the codes of System.Text.RegularExpressions.RegexCode to instructions. The codes keep their marks on a stack,
 * whose depth at each one is known, so here each construct has a mark of its own. */
#include "mono/fast/regex/program.h"

/* The numbers are the class library's. */
typedef enum code_op {
    CODE_ONE_REP = 0,
    CODE_NOT_ONE_REP = 1,
    CODE_SET_REP = 2,
    CODE_ONE_LOOP = 3,
    CODE_NOT_ONE_LOOP = 4,
    CODE_SET_LOOP = 5,
    CODE_ONE_LAZY = 6,
    CODE_NOT_ONE_LAZY = 7,
    CODE_SET_LAZY = 8,
    CODE_ONE = 9,
    CODE_NOT_ONE = 10,
    CODE_SET = 11,
    CODE_MULTI = 12,
    CODE_REF = 13,
    CODE_BOL = 14,
    CODE_EOL = 15,
    CODE_BOUNDARY = 16,
    CODE_NON_BOUNDARY = 17,
    CODE_BEGINNING = 18,
    CODE_START = 19,
    CODE_END_Z = 20,
    CODE_END = 21,
    CODE_NOTHING = 22,
    CODE_LAZY_BRANCH = 23,
    CODE_BRANCH_MARK = 24,
    CODE_LAZY_BRANCH_MARK = 25,
    CODE_NULL_COUNT = 26,
    CODE_SET_COUNT = 27,
    CODE_BRANCH_COUNT = 28,
    CODE_LAZY_BRANCH_COUNT = 29,
    CODE_NULL_MARK = 30,
    CODE_SET_MARK = 31,
    CODE_CAPTURE_MARK = 32,
    CODE_GET_MARK = 33,
    CODE_SET_JUMP = 34,
    CODE_BACK_JUMP = 35,
    CODE_FORE_JUMP = 36,
    CODE_TEST_REF = 37,
    CODE_GOTO = 38,
    CODE_PRUNE = 39,
    CODE_STOP = 40,
    CODE_ECMA_BOUNDARY = 41,
    CODE_NON_ECMA_BOUNDARY = 42,
} code_op;

enum { CODE_MASK = 0x3F, CODE_LEFTWARDS = 0x40, CODE_IGNORES_CASE = 0x200, KINDS_OF_ONE = SET_CLASS + 1 };
_Static_assert(SET_ONLY == CODE_ONE % KINDS_OF_ONE && SET_CLASS == CODE_SET % KINDS_OF_ONE,
               "the remainder of a code is the kind of its set");

typedef struct translator {
    regex_draft *draft;
    const regex_source *source;
    const int32_t *next;
    VEC(int32_t) open_marks;
    regex_folding folding; /* of the current code */
    bool has_references;
} translator;

static regex_instruction *emit(translator *t, regex_instruction instruction)
{
    instruction.guard = REGEX_NONE;
    VEC_PUSH(&t->draft->memory, &t->draft->instructions, instruction);
    return &VEC_LAST(&t->draft->instructions);
}

static int32_t set_for(translator *t, regex_set_kind kind, int32_t operand)
{
    regex_test test = {kind, t->folding, operand};
    VEC_EACH (set, &t->draft->sets)
        if (memcmp(&set->test, &test, sizeof test) == 0)
            return (int32_t)(set - t->draft->sets.items);
    VEC_PUSH(&t->draft->memory, &t->draft->sets, (regex_set){.test = test});
    return (int32_t)t->draft->sets.count - 1;
}

static void emit_one(translator *t, regex_set_kind kind, int32_t operand, bool is_leftwards)
{
    if (kind == SET_ONLY && t->folding == FOLD_NOTHING && !is_leftwards)
        emit(t, (regex_instruction){.op = OP_CHAR, .operand = operand});
    else
        emit(t, (regex_instruction){.op = is_leftwards ? OP_SET_BEHIND : OP_SET, .operand = set_for(t, kind, operand)});
}

static void emit_string(translator *t, bool is_leftwards)
{
    const rt_string *text = (const rt_string *)references_in(t->source->strings)[*t->next++];
    for (int32_t i = 0; i < text->length; i++)
        emit_one(t, SET_ONLY, text->chars[is_leftwards ? text->length - 1 - i : i], is_leftwards);
}

/* The codes give `x{2,5}` as a fixed repeat and then a loop, which become one run unless a jump leads between them. */
static void emit_run(translator *t, int32_t code, const bool *is_target)
{
    const int32_t *codes = (const int32_t *)t->source->codes->data, *operands = t->next;
    code_op op = code & CODE_MASK;
    regex_instruction run = {.operand = set_for(t, op % KINDS_OF_ONE, operands[0]), .most = operands[1]};
    t->next += 2;
    if (op < CODE_ONE_LOOP) {
        run.least = run.most;
        int32_t step = t->next[0] - code;
        if ((step == CODE_ONE_LOOP || step == CODE_ONE_LAZY) && t->next[1] == operands[0] &&
            !is_target[t->next - codes]) {
            op += step;
            run.most = t->next[2] > INT32_MAX - run.least ? INT32_MAX : run.least + t->next[2];
            t->next += 3;
        }
    }
    run.op = op >= CODE_ONE_LAZY ? OP_LAZY_RUN : op >= CODE_ONE_LOOP ? OP_RUN : OP_ATOMIC_RUN;
    emit(t, run);
    run.op = run.op == OP_LAZY_RUN ? OP_TAKE_MORE : OP_GIVE_BACK;
    emit(t, run);
}

static void open_mark(translator *t, regex_op op, int32_t count)
{
    VEC_PUSH(&t->draft->memory, &t->open_marks, t->draft->mark_count);
    emit(t, (regex_instruction){.op = op, .mark = t->draft->mark_count++, .least = count});
}

/* Only a conditional closes more marks than it opens. */
static bool close_mark(translator *t, regex_instruction instruction)
{
    if (!t->open_marks.count)
        return false;
    instruction.mark = instruction.op == OP_CUT_AND_FAIL ? VEC_LAST(&t->open_marks) : VEC_POP(&t->open_marks);
    emit(t, instruction);
    if (instruction.op == OP_LAZY_LOOP)
        emit(t, instruction)->op = OP_LOOP_AGAIN;
    return true;
}

static bool close_loop(translator *t, regex_op op, bool is_counted)
{
    regex_instruction loop = {.op = op, .target = *t->next++, .is_counted = is_counted};
    loop.most = is_counted ? *t->next++ : INT32_MAX;
    return close_mark(t, loop);
}

static bool translate_control(translator *t, code_op op)
{
    switch (op) {
    case CODE_LAZY_BRANCH:
    case CODE_GOTO:
        emit(t, (regex_instruction){.op = op == CODE_GOTO ? OP_JUMP : OP_BRANCH, .target = *t->next++});
        return true;
    case CODE_NULL_COUNT:
    case CODE_SET_COUNT:
        open_mark(t, op == CODE_SET_COUNT ? OP_MARK : OP_NULL_MARK, *t->next++);
        return true;
    case CODE_NULL_MARK:
    case CODE_SET_MARK:
        open_mark(t, op == CODE_SET_MARK ? OP_MARK : OP_NULL_MARK, 0);
        return true;
    case CODE_SET_JUMP:
        open_mark(t, OP_FENCE, 0);
        return true;
    case CODE_BRANCH_MARK:
    case CODE_BRANCH_COUNT:
        return close_loop(t, OP_LOOP, op == CODE_BRANCH_COUNT);
    case CODE_LAZY_BRANCH_MARK:
    case CODE_LAZY_BRANCH_COUNT:
        return close_loop(t, OP_LAZY_LOOP, op == CODE_LAZY_BRANCH_COUNT);
    case CODE_CAPTURE_MARK:
        t->next += 2; /* the second operand is the group that it balances */
        return t->next[-1] == -1 && close_mark(t, (regex_instruction){.op = OP_CAPTURE, .operand = t->next[-2]});
    case CODE_GET_MARK:
        return close_mark(t, (regex_instruction){.op = OP_REWIND});
    case CODE_BACK_JUMP:
    case CODE_FORE_JUMP:
        return close_mark(t, (regex_instruction){.op = op == CODE_FORE_JUMP ? OP_CUT : OP_CUT_AND_FAIL});
    default:
        return false;
    }
}

static bool translate_code(translator *t, const bool *is_target)
{
    static const regex_op assertions[] = {
        [CODE_BOL] = OP_LINE_START,     [CODE_EOL] = OP_LINE_END,        [CODE_BEGINNING] = OP_TEXT_START,
        [CODE_START] = OP_SEARCH_START, [CODE_END_Z] = OP_LAST_LINE_END, [CODE_END] = OP_TEXT_END,
        [CODE_NOTHING] = OP_FAIL,
    };
    int32_t code = *t->next++;
    code_op op = code & CODE_MASK;
    bool is_leftwards = code & CODE_LEFTWARDS, is_ecma = op >= CODE_ECMA_BOUNDARY;
    t->folding = code & CODE_IGNORES_CASE ? t->source->folding : FOLD_NOTHING;
    if (op < CODE_ONE) {
        emit_run(t, code, is_target);
        return !is_leftwards;
    }
    if (op < CODE_MULTI) {
        emit_one(t, op % KINDS_OF_ONE, *t->next++, is_leftwards);
    } else if (op == CODE_MULTI) {
        emit_string(t, is_leftwards);
    } else if (op == CODE_REF) {
        emit(t, (regex_instruction){.op = OP_REFERENCE, .operand = *t->next++, .folding = t->folding});
        t->has_references = true;
        return !is_leftwards;
    } else if (is_ecma || op == CODE_BOUNDARY || op == CODE_NON_BOUNDARY) {
        emit(t,
             (regex_instruction){.op = op == CODE_BOUNDARY || op == CODE_ECMA_BOUNDARY ? OP_BOUNDARY : OP_NO_BOUNDARY,
                                 .operand = set_for(t, is_ecma ? SET_ECMA_WORD : SET_WORD, 0)});
    } else if (op <= CODE_NOTHING) {
        emit(t, (regex_instruction){.op = assertions[op]});
    } else {
        return translate_control(t, op);
    }
    return true;
}

static bool has_target(regex_op op)
{
    return op == OP_BRANCH || op == OP_JUMP || op == OP_LOOP || op == OP_LAZY_LOOP || op == OP_LOOP_AGAIN;
}

/* `places` gives the instruction for each code. */
static bool translate_all(translator *t, const bool *is_target, int32_t *places)
{
    enum { OPENING_BRANCH_LENGTH = 2 }; /* it leads to the end, for when all else has failed */
    const int32_t *codes = (const int32_t *)t->source->codes->data;
    t->draft->instructions.count = 0;
    t->draft->mark_count = 0;
    for (t->next = codes + OPENING_BRANCH_LENGTH; *t->next != CODE_STOP;) {
        places[t->next - codes] = (int32_t)t->draft->instructions.count;
        if (!translate_code(t, is_target))
            return false;
    }
    emit(t, (regex_instruction){.op = OP_MATCH});
    return true;
}

static void link_jumps(regex_draft *draft, const int32_t *places)
{
    VEC_EACH (jump, &draft->instructions) {
        if (!has_target(jump->op))
            continue;
        jump->target = places[jump->target];
        for (regex_instruction *inside = draft->instructions.items + jump->target; inside < jump; inside++)
            inside->is_repeated = true;
    }
}

bool regex_translate(regex_draft *draft, const regex_source *source)
{
    translator t = {.draft = draft, .source = source};
    size_t length = (size_t)source->codes->length;
    bool *is_target = ARENA_ARRAY(&draft->memory, bool, length);
    int32_t *places = ARENA_ARRAY(&draft->memory, int32_t, length);

    /* The first pass only finds where the jumps lead. */
    if (!translate_all(&t, is_target, places))
        return false;
    VEC_EACH (jump, &draft->instructions)
        is_target[jump->target] |= has_target(jump->op);
    translate_all(&t, is_target, places);
    link_jumps(draft, places);

    regex_instruction *first = draft->instructions.items;
    while (first->op == OP_MARK)
        first++;
    first->is_leading = first->op == OP_RUN && first->most == INT32_MAX && !first->is_repeated && !t.has_references;
    return true;
}
