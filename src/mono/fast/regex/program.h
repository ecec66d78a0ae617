/* Regular expressions. The class library parses a pattern into codes, which it interprets a character and several
 * calls at a time. Here the codes become a program for a backtracking machine that tests characters by table, and
 * that looks a character ahead to spare itself the choices that could only fail. It finds the same matches.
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
    uint8_t at[REGEX_WIDE + 16]; /* zeroes fill the last sixteen bytes, so that loops can take so many at a time */
} regex_table;

static inline uint8_t regex_look_up(const regex_table *table, uint16_t c)
{
    return table->at[c < REGEX_WIDE ? c : REGEX_WIDE];
}

typedef enum regex_set_kind { SET_ONLY, SET_ALL_BUT, SET_CLASS, SET_WORD, SET_ECMA_WORD } regex_set_kind;
ASSERT_CONSECUTIVE(SET_ONLY, SET_ALL_BUT, SET_CLASS, SET_WORD, SET_ECMA_WORD);
typedef enum regex_folding { FOLD_NOTHING, FOLD_BY_CULTURE, FOLD_INVARIANTLY } regex_folding;

/* What the pattern says of a character. */
typedef struct regex_test {
    regex_set_kind kind;
    regex_folding folding;
    int32_t operand; /* the character, or the index of the class among the pattern's strings */
} regex_test;

typedef struct regex_set {
    regex_test test;
    regex_table members; /* a wide character that may be one has to take the test */
} regex_set;

typedef enum regex_op {
    OP_CHAR,       /* takes the character `operand` */
    OP_SET,        /* takes a member of the set `operand` */
    OP_SET_BEHIND, /* the same, leftwards */
    OP_RUN,        /* takes `least` to `most` members, as many as it can, and skips the next instruction */
    OP_GIVE_BACK,  /* where a run resumes */
    OP_ATOMIC_RUN, /* a run that would gain nothing by giving back */
    OP_LAZY_RUN,   /* takes `least` members, and skips the next instruction */
    OP_TAKE_MORE,  /* where a lazy run resumes */
    OP_REFERENCE,  /* takes what the group `operand` last captured */
    OP_LINE_START,
    OP_LINE_END,
    OP_BOUNDARY, /* of the set `operand` */
    OP_NO_BOUNDARY,
    OP_TEXT_START,
    OP_SEARCH_START,
    OP_LAST_LINE_END,
    OP_TEXT_END,
    OP_BRANCH, /* goes on, or failing that to `target` */
    OP_JUMP,
    OP_MARK,       /* sets `mark` to this position and the count `least` */
    OP_NULL_MARK,  /* the same with no position, for a loop that is entered at its end */
    OP_CAPTURE,    /* from `mark` to here, for the group `operand` */
    OP_REWIND,     /* to `mark` */
    OP_LOOP,       /* goes round to `target`, or failing that goes on. While the count is negative it must go round. */
    OP_LAZY_LOOP,  /* skips the next instruction if it may */
    OP_LOOP_AGAIN, /* where a lazy loop resumes */
    OP_FENCE,      /* notes in `mark` which choices are open */
    OP_CUT,        /* drops those opened since */
    OP_CUT_AND_FAIL,
    OP_FAIL,
    OP_MATCH,
} regex_op;

typedef struct regex_instruction {
    regex_op op;
    int32_t operand, target, mark;
    int32_t least, most;
    regex_folding folding; /* of a reference */
    /* A set that holds every character with which the choice made here can succeed, or REGEX_NONE. That is the first
     * alternative of a branch, the body of a loop, or what follows a run. */
    int32_t guard;
    bool is_repeated; /* it lies in a loop, so a mark that it overwrites may be needed again */
    bool is_leading;  /* a run without limit that opens the pattern: if it fails, so would any start within it */
    bool is_counted;  /* a loop with bounds of its own */
} regex_instruction;

/* What every match starts with. */
typedef struct regex_prefix {
    int32_t length;
    regex_table places; /* bit n says that the character may come n-th */
    /* The first and last places that only one character can fill, or REGEX_NONE. */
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

/* The class library's side of a pattern. */
typedef struct regex_source {
    const rt_array *codes, *strings;
    regex_folding folding; /* where case is ignored */
} regex_source;

/* False if the pattern needs something that the machine lacks. The sets' tables are left for the caller to fill. */
bool regex_translate(regex_draft *draft, const regex_source *source);
/* Fills in the guards and the prefix. */
void regex_look_ahead(regex_draft *draft);

/* Both ask the class library. */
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
    /* In the order that they were made, so the whole match is last. */
    regex_capture *captures;
    int32_t capture_count, capture_capacity;
} regex_search;

typedef enum regex_outcome { REGEX_FAILED, REGEX_MATCHED, REGEX_GAVE_UP } regex_outcome;

/* Finds the first match that starts at `from` or later. `captures` must have room for some, and may be replaced. */
regex_outcome regex_find(regex_search *search, int32_t from);

#endif
