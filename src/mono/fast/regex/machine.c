/* The backtracking machine. Its trail holds the choices that are still open and, between them, the earlier values of
 * the marks. Captures go to a log, which a failure cuts back. */
#include "mono/fast/regex/program.h"
#include "mono/fast/strings.h"

#define INLINE static inline __attribute__((always_inline))

enum {
    FIRST_TRAIL_LENGTH = 64,
    FIRST_MARK_COUNT = 32,
    REFERENCE_DISTANCE_LIMIT = 64, /* how far back in the log a group's capture is sought */
    FAILS = -1,
    GIVES_UP = -2,
};

typedef struct mark {
    int32_t position, count;
} mark;

typedef struct trail_entry {
    int32_t resumption; /* an instruction; or the complement of a mark's index */
    mark saved;         /* in a choice, the count is the bound of a run */
    int32_t capture_count;
} trail_entry;

typedef struct machine {
    regex_search *search;
    const regex_set *sets;
    const uint16_t *chars;
    int32_t end;
    mark *marks;
    trail_entry *trail;
    int32_t trail_length, trail_capacity;
    int32_t bound;      /* of the run that has just resumed */
    int32_t last_start; /* that is known to fail */
} machine;

static __attribute__((noinline)) void *doubled(const void *items, int32_t *capacity, size_t item_bytes)
{
    if ((size_t)*capacity > INT32_MAX / 2 / item_bytes)
        vm_throw_out_of_memory();
    size_t size_bytes = (size_t)*capacity * item_bytes;
    void *bigger = memcpy(new_scratch(2 * size_bytes), items, size_bytes);
    *capacity *= 2;
    return bigger;
}

INLINE void push(machine *m, int32_t resumption, mark saved)
{
    if (m->trail_length == m->trail_capacity)
        m->trail = doubled(m->trail, &m->trail_capacity, sizeof *m->trail);
    m->trail[m->trail_length++] = (trail_entry){resumption, saved, m->search->capture_count};
}

INLINE void set_mark(machine *m, int32_t index, mark value, bool must_save)
{
    if (must_save)
        push(m, ~index, m->marks[index]);
    m->marks[index] = value;
}

INLINE void capture(regex_search *search, int32_t group, int32_t from, int32_t to)
{
    if (search->capture_count == search->capture_capacity)
        search->captures = doubled(search->captures, &search->capture_capacity, sizeof *search->captures);
    search->captures[search->capture_count++] =
        from < to ? (regex_capture){group, from, to} : (regex_capture){group, to, from};
}

/* Characters. */

INLINE bool is_member(const machine *m, int32_t set_index, int32_t position)
{
    const regex_set *set = &m->sets[set_index];
    uint16_t c = m->chars[position];
    if (__builtin_expect(c < REGEX_WIDE, true))
        return set->members.at[c];
    return set->members.at[REGEX_WIDE] && regex_passes(&set->test, m->search->strings, c);
}

INLINE bool passes_guard(const machine *m, int32_t guard, int32_t position)
{
    return guard == REGEX_NONE || position == m->end || regex_look_up(&m->sets[guard].members, m->chars[position]);
}

INLINE int32_t limit_of(const machine *m, int32_t position, int32_t count)
{
    return count < m->end - position ? position + count : m->end;
}

/* Where the members from `position` on end. */
INLINE int32_t span(const machine *m, int32_t set, int32_t position, int32_t limit)
{
    const regex_test *test = &m->sets[set].test;
    if (test->kind == SET_ALL_BUT && test->folding == FOLD_NOTHING) {
        int32_t found = find_char(m->chars + position, (uint16_t)test->operand, limit - position);
        return found < 0 ? limit : position + found;
    }
    while (position < limit && is_member(m, set, position))
        position++;
    return position;
}

static bool is_boundary(const machine *m, int32_t set, int32_t position)
{
    return (position > m->search->begin && is_member(m, set, position - 1)) !=
           (position < m->end && is_member(m, set, position));
}

static bool holds(const machine *m, const regex_instruction *assertion, int32_t position)
{
    switch (assertion->op) {
    case OP_LINE_START:
        return position <= m->search->begin || m->chars[position - 1] == '\n';
    case OP_LINE_END:
        return position == m->end || m->chars[position] == '\n';
    case OP_BOUNDARY:
    case OP_NO_BOUNDARY:
        return is_boundary(m, assertion->operand, position) == (assertion->op == OP_BOUNDARY);
    case OP_TEXT_START:
        return position <= m->search->begin;
    case OP_SEARCH_START:
        return position == m->search->start;
    case OP_LAST_LINE_END:
        return position == m->end || (position == m->end - 1 && m->chars[position] == '\n');
    case OP_TEXT_END:
        return position == m->end;
    default:
        return false;
    }
}

/* These take characters. Each returns the new position, FAILS or GIVES_UP. */

static int32_t take_reference(const machine *m, const regex_instruction *reference, int32_t position)
{
    const regex_search *search = m->search;
    int32_t index = search->capture_count - 1;
    for (; index >= 0 && search->captures[index].group != reference->operand; index--)
        if (search->capture_count - index > REFERENCE_DISTANCE_LIMIT)
            return GIVES_UP;
    if (index < 0)
        return search->matches_unset_groups ? position : FAILS;
    for (int32_t from = search->captures[index].start; from < search->captures[index].end; from++, position++)
        if (position == m->end ||
            regex_fold(m->chars[from], reference->folding) != regex_fold(m->chars[position], reference->folding))
            return FAILS;
    return position;
}

INLINE int32_t take_run(machine *m, const regex_instruction *run, int32_t at, int32_t position)
{
    int32_t end = span(m, run->operand, position, limit_of(m, position, run->most));
    if (run->is_leading)
        m->last_start = end;
    if (end - position < run->least)
        return FAILS;
    if (run->op == OP_RUN && end - position > run->least)
        push(m, at + 1, (mark){end, position + run->least});
    return end;
}

INLINE int32_t give_back(machine *m, const regex_instruction *run, int32_t at, int32_t position)
{
    do {
        if (--position < m->bound)
            return FAILS;
    } while (!passes_guard(m, run->guard, position));
    if (position > m->bound)
        push(m, at, (mark){position, m->bound});
    return position;
}

/* Takes at least `count` more, and stops at the first place from which the pattern could go on. */
INLINE int32_t take_lazily(machine *m, const regex_instruction *more, int32_t at, int32_t position, int32_t count)
{
    for (; count > 0 || !passes_guard(m, more->guard, position); position++, count--)
        if (position == m->bound || !is_member(m, more->operand, position))
            return FAILS;
    if (position < m->bound)
        push(m, at, (mark){position, m->bound});
    return position;
}

/* Loops. These return the next instruction, FAILS or GIVES_UP. */

INLINE int32_t go_round(machine *m, const regex_instruction *loop, int32_t position)
{
    set_mark(m, loop->mark, (mark){position, m->marks[loop->mark].count + loop->is_counted}, true);
    return loop->target;
}

INLINE bool may_go_round(const machine *m, const regex_instruction *loop, int32_t position)
{
    return m->marks[loop->mark].count < loop->most && m->marks[loop->mark].position != position;
}

INLINE int32_t end_iteration(machine *m, const regex_instruction *loop, int32_t at, int32_t position)
{
    if (m->marks[loop->mark].count < 0)
        return go_round(m, loop, position);
    if (loop->op == OP_LOOP && !(may_go_round(m, loop, position) && passes_guard(m, loop->guard, position)))
        return at + 1;
    /* After an empty iteration of a plain lazy loop, the IL leaves a stray mark on its stack. */
    if (loop->op == OP_LAZY_LOOP && !loop->is_counted && m->marks[loop->mark].position == position)
        return GIVES_UP;
    push(m, at + 1, (mark){.position = position});
    return loop->op == OP_LOOP ? go_round(m, loop, position) : at + 2;
}

/* Returns the instruction of the latest open choice, or FAILS. */
INLINE int32_t backtrack(machine *m, int32_t *position)
{
    while (m->trail_length) {
        const trail_entry *entry = &m->trail[--m->trail_length];
        if (entry->resumption >= 0) {
            *position = entry->saved.position;
            m->bound = entry->saved.count;
            m->search->capture_count = entry->capture_count;
            return entry->resumption;
        }
        m->marks[~entry->resumption] = entry->saved;
    }
    return FAILS;
}

INLINE int32_t move_to(int32_t *position, int32_t outcome, int32_t next)
{
    *position = outcome;
    return outcome < 0 ? outcome : next;
}

/* Returns the next instruction, FAILS or GIVES_UP. */
INLINE int32_t execute(machine *m, const regex_instruction *i, int32_t at, int32_t *position)
{
    switch (i->op) {
    case OP_CHAR:
        return *position < m->end && m->chars[(*position)++] == i->operand ? at + 1 : FAILS;
    case OP_SET:
        return *position < m->end && is_member(m, i->operand, (*position)++) ? at + 1 : FAILS;
    case OP_SET_BEHIND:
        return *position > m->search->begin && is_member(m, i->operand, --*position) ? at + 1 : FAILS;
    case OP_RUN:
    case OP_ATOMIC_RUN:
        return move_to(position, take_run(m, i, at, *position), at + 2);
    case OP_GIVE_BACK:
        return move_to(position, give_back(m, i, at, *position), at + 1);
    case OP_LAZY_RUN:
        m->bound = limit_of(m, *position, i->most);
        return move_to(position, take_lazily(m, i + 1, at + 1, *position, i->least), at + 2);
    case OP_TAKE_MORE:
        return move_to(position, take_lazily(m, i, at, *position, 1), at + 1);
    case OP_REFERENCE:
        return move_to(position, take_reference(m, i, *position), at + 1);
    case OP_BRANCH:
        if (!passes_guard(m, i->guard, *position))
            return i->target;
        push(m, i->target, (mark){.position = *position});
        return at + 1;
    case OP_JUMP:
        return i->target;
    case OP_MARK:
    case OP_NULL_MARK:
        set_mark(m, i->mark, (mark){i->op == OP_MARK ? *position : REGEX_NONE, i->least}, i->is_repeated);
        return at + 1;
    case OP_CAPTURE:
        capture(m->search, i->operand, m->marks[i->mark].position, *position);
        return at + 1;
    case OP_REWIND:
        return move_to(position, m->marks[i->mark].position, at + 1);
    case OP_LOOP:
    case OP_LAZY_LOOP:
        return end_iteration(m, i, at, *position);
    case OP_LOOP_AGAIN:
        return may_go_round(m, i, *position) ? go_round(m, i, *position) : FAILS;
    case OP_FENCE:
        m->marks[i->mark].count = m->trail_length;
        return at + 1;
    case OP_CUT:
    case OP_CUT_AND_FAIL:
        m->trail_length = m->marks[i->mark].count;
        return i->op == OP_CUT ? at + 1 : FAILS;
    default:
        return holds(m, i, *position) ? at + 1 : FAILS;
    }
}

INLINE regex_outcome match_at(machine *m, int32_t position)
{
    const regex_instruction *instructions = m->search->program->instructions;
    m->search->capture_count = 0;
    m->last_start = position;
    for (int32_t at = 0; instructions[at].op != OP_MATCH;) {
        at = execute(m, &instructions[at], at, &position);
        if (at == GIVES_UP)
            return REGEX_GAVE_UP;
        if (at == FAILS && (at = backtrack(m, &position)) == FAILS)
            return REGEX_FAILED;
    }
    return REGEX_MATCHED;
}

/* Finding where a match could start. Each returns FAILS if nowhere. */

/* Bit n of the state says that the last n + 1 characters could open the prefix. */
static int32_t find_by_table(const regex_prefix *prefix, const uint16_t *chars, int32_t from, int32_t end)
{
    uint32_t state = 0, whole = 1U << (prefix->length - 1);
    for (int32_t at = from; at < end; at++) {
        state = (state * 2 + 1) & regex_look_up(&prefix->places, chars[at]);
        if (state & whole)
            return at + 1 - prefix->length;
    }
    return FAILS;
}

static bool has_prefix(const regex_prefix *prefix, const uint16_t *chars)
{
    for (int32_t place = 0; place < prefix->length; place++)
        if (!(regex_look_up(&prefix->places, chars[place]) >> place & 1))
            return false;
    return true;
}

static int32_t find_start(const regex_prefix *prefix, const uint16_t *chars, int32_t from, int32_t end)
{
    if (!prefix->length)
        return from;
    if (prefix->first_fixed != REGEX_NONE) {
        __m128i first = _mm_set1_epi16((int16_t)prefix->first_char), last = _mm_set1_epi16((int16_t)prefix->last_char);
        for (; end - from >= prefix->length + CHARS_PER_VECTOR; from += CHARS_PER_VECTOR) {
            uint32_t lanes = equal_lanes(load_vector(chars + from + prefix->first_fixed), first) &
                             equal_lanes(load_vector(chars + from + prefix->last_fixed), last);
            for (; lanes; lanes &= lanes - 1)
                if (has_prefix(prefix, chars + from + first_lane(lanes)))
                    return from + first_lane(lanes);
        }
    }
    return find_by_table(prefix, chars, from, end);
}

regex_outcome regex_find(regex_search *search, int32_t from)
{
    const regex_program *program = search->program;
    trail_entry trail[FIRST_TRAIL_LENGTH];
    mark marks[FIRST_MARK_COUNT];
    machine m = {
        .search = search,
        .sets = (const regex_set *)(program->instructions + program->instruction_count),
        .chars = search->text->chars,
        .end = search->end,
        .marks = program->mark_count <= FIRST_MARK_COUNT ? marks : new_scratch(program->mark_count * sizeof(mark)),
        .trail = trail,
        .trail_capacity = FIRST_TRAIL_LENGTH,
    };
    for (;; from = m.last_start + 1) {
        if (!program->is_anchored && (from = find_start(&program->prefix, m.chars, from, m.end)) == FAILS)
            return REGEX_FAILED;
        regex_outcome outcome = match_at(&m, from);
        if (outcome != REGEX_FAILED || program->is_anchored || m.last_start == m.end)
            return outcome;
    }
}
