/* Regular expressions. The class library parses a pattern into codes, which it interprets with several calls for each
 * character. Here the codes become a program for a backtracking machine that tests characters by table, and looks one
 * character ahead to skip the choices that could only fail. It finds the same matches.
 *
 * Balancing groups, conditionals, loops within a look-behind, right-to-left searches and time-outs stay with the IL. */
#ifndef ILK_MONO_FAST_REGEX_PROGRAM_H
#define ILK_MONO_FAST_REGEX_PROGRAM_H

#include "base/enums.h"
#include "base/vec.h"
#include "binding/access.h"

enum {
    REGEX_WIDE = 256, /* in a table, stands for all the characters from here up */
    REGEX_NONE = -1,
    REGEX_PREFIX_LIMIT = 8,
};

typedef struct regex_table {
    /* Zeros pad the end, for loops that take sixteen bytes at a time. */
    uint8_t at[REGEX_WIDE + 16];
} regex_table;

static inline uint8_t regex_look_up(const regex_table *table, uint16_t c)
{
    return table->at[c < REGEX_WIDE ? c : REGEX_WIDE];
}

typedef enum regex_set_kind { SET_ONLY, SET_ALL_BUT, SET_CLASS, SET_WORD, SET_ECMA_WORD } regex_set_kind;
ASSERT_CONSECUTIVE(SET_ONLY, SET_ALL_BUT, SET_CLASS, SET_WORD, SET_ECMA_WORD);
typedef enum regex_folding { FOLD_NOTHING, FOLD_BY_CULTURE, FOLD_INVARIANTLY } regex_folding;

/* A test that the pattern applies to one character. */
typedef struct regex_test {
    regex_set_kind kind;
    regex_folding folding;
    int32_t operand; /* the character, or the index of the class among the pattern's strings */
} regex_test;

typedef struct regex_set {
    regex_test test;
    regex_table members; /* if the entry for wide characters is set, those must still pass `test` */
} regex_set;

typedef enum regex_op {
    OP_CHAR,       /* matches the character `operand` */
    OP_SET,        /* matches a member of the set `operand` */
    OP_SET_BEHIND, /* like OP_SET, but moves leftwards */
    OP_RUN,        /* greedily matches `least` to `most` members; skips the next instruction */
    OP_GIVE_BACK,  /* where backtracking into an OP_RUN resumes */
    OP_ATOMIC_RUN, /* a run that never needs backtracking */
    OP_LAZY_RUN,   /* matches `least` members; skips the next instruction */
    OP_TAKE_MORE,  /* where backtracking into an OP_LAZY_RUN resumes */
    OP_REFERENCE,  /* a backreference to the group `operand` */
    OP_LINE_START,
    OP_LINE_END,
    OP_BOUNDARY, /* a word boundary, where the set `operand` defines a word */
    OP_NO_BOUNDARY,
    OP_TEXT_START,
    OP_SEARCH_START,
    OP_LAST_LINE_END,
    OP_TEXT_END,
    OP_BRANCH, /* continues, and backtracks to `target` on failure */
    OP_JUMP,
    OP_MARK,       /* sets `mark` to this position and the count `least` */
    OP_NULL_MARK,  /* like OP_MARK with no position, for a loop that is entered at its end */
    OP_CAPTURE,    /* captures from `mark` to here, as the group `operand` */
    OP_REWIND,     /* moves back to the position in `mark` */
    OP_LOOP,       /* repeats from `target`, or else continues; must repeat while the count is negative */
    OP_LAZY_LOOP,  /* leaves the loop if it may, skipping the next instruction */
    OP_LOOP_AGAIN, /* where backtracking into an OP_LAZY_LOOP resumes */
    OP_FENCE,      /* saves the depth of the backtracking stack in `mark` */
    OP_CUT,        /* drops the backtracking choices made since the OP_FENCE */
    OP_CUT_AND_FAIL,
    OP_FAIL,
    OP_MATCH,
} regex_op;

typedef struct regex_instruction {
    regex_op op;
    int32_t operand, target, mark;
    int32_t least, most;
    regex_folding folding; /* of a reference */
    /* The set of all characters with which the choice made here can succeed, or REGEX_NONE. The choice is the first
     * alternative of a branch, the body of a loop, or whatever follows a run. */
    int32_t guard;
    bool is_repeated; /* it lies in a loop, so a mark that it overwrites may be needed again */
    bool is_leading;  /* an unbounded run at the pattern's start: if it fails, so would any start within it */
    bool is_counted;  /* a loop with bounds of its own */
} regex_instruction;

/* What every match starts with. */
typedef struct regex_prefix {
    int32_t length;
    regex_table places; /* bit n says that the character may come n-th */
    /* The first and last positions that allow only one character, or REGEX_NONE. */
    int32_t first_fixed, last_fixed;
    uint16_t first_char, last_char;
} regex_prefix;

/* Holds no pointers, since it lives in a managed array. The sets follow the instructions. */
typedef struct regex_program {
    int32_t instruction_count, mark_count;
    bool is_anchored, folds_by_culture;
    regex_prefix prefix;
    regex_instruction instructions[];
} regex_program;

typedef struct regex_draft {
    arena memory;
    VEC(regex_instruction) instructions;
    VEC(regex_set) sets;
    int32_t mark_count;
    regex_prefix prefix;
} regex_draft;

/* A pattern as the class library has compiled it. */
typedef struct regex_source {
    const rt_array *codes, *strings;
    regex_folding folding; /* the folding to use where case is ignored */
} regex_source;

/* Translates the codes into `draft`, or returns false if the machine cannot run the pattern. The caller must fill in
 * the sets' tables. */
bool regex_translate(regex_draft *draft, const regex_source *source);
/* Fills in the guards and the prefix. */
void regex_look_ahead(regex_draft *draft);

/* Both call into the class library. */
uint16_t regex_fold(uint16_t c, regex_folding folding);
bool regex_passes(const regex_test *test, const rt_array *strings, uint16_t c);

typedef struct regex_capture {
    int32_t group, start, end;
} regex_capture;

typedef struct regex_search {
    const regex_program *program;
    const rt_array *strings;
    const rt_string *text;
    int32_t begin, end, start;
    bool matches_unset_groups; /* a reference to a group that has captured nothing matches the empty string */
    /* The captures in the order that they were made, so the whole match is last. */
    regex_capture *captures;
    int32_t capture_count, capture_capacity;
} regex_search;

typedef enum regex_outcome { REGEX_FAILED, REGEX_MATCHED, REGEX_GAVE_UP } regex_outcome;

/* Finds the first match that starts at `from` or later. `captures` must have room for some, and may be replaced. */
regex_outcome regex_find(regex_search *search, int32_t from);

#endif
