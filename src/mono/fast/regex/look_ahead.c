/* Which characters can come next, from a given instruction on. The answers may hold too many, never too few. */
#include "mono/fast/regex/program.h"

/* Beyond these a walk gives up, which bounds its recursion and keeps the work for all the guards linear. */
enum { GUARD_STEP_LIMIT = 100, PREFIX_STEP_LIMIT = 4000, DEPTH_LIMIT = 200 };

typedef struct walk {
    const regex_draft *draft;
    regex_table places; /* bit n says that the character may come n-th */
    int32_t length;     /* of what is known; it shrinks where a path ends or cannot be followed */
    int32_t steps_left, depth;
    uint8_t *visits; /* for each instruction, a bit for each place at which it has been reached; or NULL */
} walk;

typedef uint64_t table_part __attribute__((vector_size(16), aligned(1)));

enum { PART_COUNT = sizeof(regex_table) / sizeof(table_part) };

static const table_part *parts_of(const regex_table *table)
{
    return (const table_part *)table->at;
}

/* A set's entries are 0 or 1, so no bit is shifted out of its byte. */
static void add_set(walk *w, int32_t set, int32_t place)
{
    for (size_t i = 0; i < PART_COUNT; i++)
        ((table_part *)w->places.at)[i] |= parts_of(&w->draft->sets.items[set].members)[i] << place;
}

static void visit(walk *w, int32_t at, int32_t place);

static void visit_run(walk *w, int32_t at, int32_t place)
{
    const regex_instruction *run = &w->draft->instructions.items[at];
    for (int32_t count = 0; count <= run->most && place + count < w->length; count++) {
        if (count >= run->least)
            visit(w, at + 2, place + count);
        if (count < run->most)
            add_set(w, run->operand, place + count);
    }
}

/* Returns the instruction that the path goes on with, or REGEX_NONE. */
static int32_t step(walk *w, int32_t at, int32_t *place)
{
    const regex_instruction *instruction = &w->draft->instructions.items[at];
    switch (instruction->op) {
    case OP_CHAR:
        w->places.at[instruction->operand < REGEX_WIDE ? instruction->operand : REGEX_WIDE] |= 1 << (*place)++;
        return at + 1;
    case OP_SET:
        add_set(w, instruction->operand, (*place)++);
        return at + 1;
    case OP_RUN:
    case OP_ATOMIC_RUN:
    case OP_LAZY_RUN:
        visit_run(w, at, *place);
        return REGEX_NONE;
    case OP_BRANCH:
    case OP_LOOP:
    case OP_LOOP_AGAIN:
        visit(w, at + 1, *place);
        return instruction->target;
    case OP_JUMP:
        return instruction->target;
    case OP_FAIL:
        return REGEX_NONE;
    case OP_SET_BEHIND:
    case OP_REFERENCE:
    case OP_REWIND:
    case OP_FENCE:
    case OP_CUT:
    case OP_CUT_AND_FAIL:
    case OP_MATCH:
        w->length = *place;
        return REGEX_NONE;
    case OP_LINE_END:
    case OP_LAST_LINE_END:
    case OP_TEXT_END:
        /* A guard lets the end of the text pass, but a prefix must lie within it. */
        if (w->visits)
            w->length = *place;
        else
            w->places.at['\n'] |= 1;
        return REGEX_NONE;
    default:
        return at + 1;
    }
}

static void visit(walk *w, int32_t at, int32_t place)
{
    w->depth++;
    while (at != REGEX_NONE && place < w->length && !(w->visits && w->visits[at] >> place & 1)) {
        if (w->visits)
            w->visits[at] |= 1 << place;
        if (--w->steps_left < 0 || w->depth > DEPTH_LIMIT)
            w->length = place;
        else
            at = step(w, at, &place);
    }
    w->depth--;
}

static int32_t guard_for(regex_draft *draft, int32_t at)
{
    walk w = {.draft = draft, .length = 1, .steps_left = GUARD_STEP_LIMIT};
    visit(&w, at, 0);
    if (!w.length)
        return REGEX_NONE;
    VEC_PUSH(&draft->memory, &draft->sets, (regex_set){.members = w.places});
    return (int32_t)draft->sets.count - 1;
}

static bool are_disjoint(const regex_set *a, const regex_set *b)
{
    table_part common = {0};
    for (size_t i = 0; i < PART_COUNT; i++)
        common |= parts_of(&a->members)[i] & parts_of(&b->members)[i];
    return !(common[0] | common[1]);
}

static void add_guard(regex_draft *draft, int32_t at)
{
    regex_instruction *choice = &draft->instructions.items[at];
    if (choice->op == OP_BRANCH || choice->op == OP_GIVE_BACK || choice->op == OP_TAKE_MORE)
        choice->guard = guard_for(draft, at + 1);
    else if (choice->op == OP_LOOP)
        choice->guard = guard_for(draft, choice->target);
    if (choice->op == OP_GIVE_BACK && choice->guard != REGEX_NONE &&
        are_disjoint(&draft->sets.items[choice->operand], &draft->sets.items[choice->guard]))
        choice[-1].op = OP_ATOMIC_RUN;
}

/* The one narrow character that may fill a place, or REGEX_NONE. */
static int32_t only_char_at(const regex_table *places, int32_t place)
{
    int32_t found = REGEX_NONE;
    for (int32_t c = 0; c <= REGEX_WIDE; c += sizeof(uint64_t)) {
        uint64_t bits;
        memcpy(&bits, places->at + c, sizeof bits);
        bits = bits >> place & UINT64_C(0x0101010101010101);
        if (bits && (found != REGEX_NONE || c == REGEX_WIDE || bits & (bits - 1)))
            return REGEX_NONE;
        if (bits)
            found = c + __builtin_ctzll(bits) / 8;
    }
    return found;
}

static regex_prefix find_prefix(regex_draft *draft)
{
    walk w = {.draft = draft, .length = REGEX_PREFIX_LIMIT, .steps_left = PREFIX_STEP_LIMIT};
    w.visits = ARENA_ARRAY(&draft->memory, uint8_t, draft->instructions.count);
    visit(&w, 0, 0);
    regex_prefix prefix = {.length = w.length, .places = w.places, .first_fixed = REGEX_NONE};
    for (int32_t place = 0; place < w.length; place++) {
        int32_t c = only_char_at(&w.places, place);
        if (c == REGEX_NONE)
            continue;
        if (prefix.first_fixed == REGEX_NONE) {
            prefix.first_fixed = place;
            prefix.first_char = (uint16_t)c;
        }
        prefix.last_fixed = place;
        prefix.last_char = (uint16_t)c;
    }
    return prefix;
}

void regex_look_ahead(regex_draft *draft)
{
    for (uint32_t at = 0; at < draft->instructions.count; at++)
        add_guard(draft, (int32_t)at);
    draft->prefix = find_prefix(draft);
}
