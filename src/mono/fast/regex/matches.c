/* Regex.Run: keeps each pattern's program, and makes Match objects of what the machine finds. */
#include "mono/fast/cultures.h"
#include "mono/fast/regex/program.h"
#include "mono/fast/strings.h"
#include "mono/natives.h"

enum {
    OPTION_RIGHT_TO_LEFT = 0x40,
    OPTION_ECMA_SCRIPT = 0x100,
    OPTION_CULTURE_INVARIANT = 0x200,
    ANCHOR_BEGINNING = 1,
    ANCHOR_START = 4,
    INFINITE_TIMEOUT_TICKS = -10000,
    FIRST_CAPTURE_COUNT = 32,
};

static rt_type *regex_type(const char *name)
{
    rt_assembly *system = rt_load_assembly(vm_world, "System", (rt_version){0});
    require(system);
    return require_type(rt_find_type(system, "System.Text.RegularExpressions", name));
}

#define REGEX_METHOD(class_name, pattern, ...) MANAGED(require_method(regex_type(class_name), pattern), __VA_ARGS__)

uint16_t regex_fold(uint16_t c, regex_folding folding)
{
    if (folding == FOLD_BY_CULTURE)
        return CORE_FUNCTION("System.Char", "ToLower(Char)", uint16_t, uint32_t)(c);
    if (folding == FOLD_INVARIANTLY)
        return CORE_FUNCTION("System.Char", "ToLowerInvariant", uint16_t, uint32_t)(c);
    return c;
}

bool regex_passes(const regex_test *test, const rt_array *strings, uint16_t c)
{
    c = regex_fold(c, test->folding);
    switch (test->kind) {
    case SET_CLASS:
        return REGEX_METHOD("RegexCharClass", "CharInClass", bool, uint32_t,
                            gc_object *)(c, references_in(strings)[test->operand]);
    case SET_WORD:
        return REGEX_METHOD("RegexCharClass", "IsWordChar", bool, uint32_t)(c);
    case SET_ECMA_WORD:
        return REGEX_METHOD("RegexCharClass", "IsECMAWordChar", bool, uint32_t)(c);
    default:
        return (c == test->operand) == (test->kind == SET_ONLY);
    }
}

/* A class is a string: whether it is negated, the lengths of its ranges and of its categories, and then the ranges'
 * bounds in ascending order. An odd number of those leaves the last range open. */
static bool is_narrow_class(const rt_string *class)
{
    enum { NEGATED, BOUND_COUNT, CATEGORY_COUNT, BOUNDS };
    uint16_t count = class->chars[BOUND_COUNT];
    return !class->chars[NEGATED] && !class->chars[CATEGORY_COUNT] && count % 2 == 0 &&
           class->chars[BOUNDS + count - 1] <= REGEX_WIDE;
}

/* Asking about every narrow character costs more than parsing a pattern, so the answers for a limited number of classes
 * are kept: each in an array of the table and then the class's characters. */
static const regex_table *table_of_class(regex_test test, const rt_array *strings)
{
    enum { KEPT_LIMIT = 1024 };
    static const char subjects[SET_ECMA_WORD + 1];
    const rt_string *class = test.kind == SET_CLASS ? (const rt_string *)references_in(strings)[test.operand] : NULL;
    size_t class_bytes = class ? (size_t) class->length * sizeof(uint16_t) : 0;
    memo_key key = {&subjects[test.kind], class ? hash_quickly(class) % KEPT_LIMIT : 0};
    rt_array *kept = (rt_array *)memo_find_object(key);
    if (kept && (size_t)kept->length == sizeof(regex_table) + class_bytes &&
        (!class || memcmp(kept->data + sizeof(regex_table), class->chars, class_bytes) == 0))
        return (const regex_table *)kept->data;

    kept = vm_new_szarray_of(rt_primitive(vm_world, RT_U1), (intptr_t)(sizeof(regex_table) + class_bytes));
    test.folding = FOLD_NOTHING;
    for (int c = 0; c < REGEX_WIDE; c++)
        kept->data[c] = regex_passes(&test, strings, (uint16_t)c);
    if (class)
        memcpy(kept->data + sizeof(regex_table), class->chars, class_bytes);
    memo_add_object(key, &kept->header);
    return (const regex_table *)kept->data;
}

static void fill_table(regex_set *set, const rt_array *strings, const uint16_t *folded)
{
    const regex_test *test = &set->test;
    regex_table exact = {0};
    if (test->kind >= SET_CLASS) {
        exact = *table_of_class(*test, strings);
    } else {
        memset(exact.at, test->kind == SET_ALL_BUT, REGEX_WIDE);
        exact.at[test->operand < REGEX_WIDE ? test->operand : REGEX_WIDE] = test->kind == SET_ONLY;
    }
    set->members = exact;
    for (uint16_t c = 0; test->folding != FOLD_NOTHING && c < REGEX_WIDE; c++)
        set->members.at[c] = folded[c] < REGEX_WIDE ? exact.at[folded[c]] : regex_passes(test, strings, c);
    bool is_narrow = test->kind == SET_CLASS ? is_narrow_class((const rt_string *)references_in(strings)[test->operand])
                                             : test->kind == SET_ONLY && test->operand < REGEX_WIDE;
    set->members.at[REGEX_WIDE] = !is_narrow || test->folding != FOLD_NOTHING;
}

static void fill_tables(regex_draft *draft, const regex_source *source)
{
    uint16_t folded[REGEX_WIDE] = {0};
    bool has_folded = false;
    VEC_EACH (set, &draft->sets) {
        for (uint16_t c = 0; !has_folded && set->test.folding != FOLD_NOTHING && c < REGEX_WIDE; c++)
            folded[c] = regex_fold(c, source->folding);
        has_folded |= set->test.folding != FOLD_NOTHING;
        fill_table(set, source->strings, folded);
    }
}

/* The program goes in a longer copy of the array of codes, whose last element is the complement of the program's
 * index there, or of 0 if there is none. The IL stops reading before that. */
static rt_array *append_program(const rt_array *codes, const regex_draft *draft, bool is_anchored)
{
    size_t code_bytes = draft->instructions.count * sizeof(regex_instruction);
    size_t set_bytes = draft->sets.count * sizeof(regex_set);
    size_t program_length = code_bytes ? (sizeof(regex_program) + code_bytes + set_bytes) / sizeof(int32_t) : 0;
    rt_array *longer = vm_new_szarray(rt_descriptor_of(&codes->header), (intptr_t)(codes->length + program_length + 1));
    int32_t *words = memcpy(longer->data, codes->data, codes->length * sizeof(int32_t));
    words[longer->length - 1] = ~(program_length ? codes->length : 0);
    if (!program_length)
        return longer;
    regex_program *program = (regex_program *)(words + codes->length);
    *program = (regex_program){.instruction_count = (int32_t)draft->instructions.count,
                               .mark_count = draft->mark_count,
                               .is_anchored = is_anchored,
                               .prefix = draft->prefix};
    VEC_EACH (set, &draft->sets)
        program->folds_by_culture |= set->test.folding == FOLD_BY_CULTURE;
    memcpy(program->instructions, draft->instructions.items, code_bytes);
    if (set_bytes)
        memcpy(program->instructions + program->instruction_count, draft->sets.items, set_bytes);
    return longer;
}

static rt_array *compile(const gc_object *code, const regex_source *source)
{
    regex_draft draft = {0};
    if (regex_translate(&draft, source)) {
        fill_tables(&draft, source);
        regex_look_ahead(&draft);
    } else {
        draft.instructions.count = 0;
    }
    rt_array *codes =
        append_program(source->codes, &draft, FIELD(int32_t, code, "Anchors") & (ANCHOR_BEGINNING | ANCHOR_START));
    arena_free(&draft.memory);
    return codes;
}

static const regex_program *program_of(gc_object *code, const rt_array *strings, int32_t options)
{
    const rt_array *codes = FIELD(rt_array *, code, "Codes");
    if (((const int32_t *)codes->data)[codes->length - 1] >= 0) {
        regex_folding folding = options & OPTION_CULTURE_INVARIANT ? FOLD_INVARIANTLY : FOLD_BY_CULTURE;
        codes = compile(code, &(regex_source){codes, strings, folding});
        SET_REFERENCE(code, "Codes", codes);
    }
    const int32_t *words = (const int32_t *)codes->data, index = ~words[codes->length - 1];
    return index ? (const regex_program *)(words + index) : NULL;
}

static gc_object *new_blank_match(gc_object *regex, const regex_search *s)
{
    gc_object *numbers = FIELD(gc_object *, regex, "caps"); /* where the groups are not numbered from 0 up */
    int32_t group_count = FIELD(int32_t, regex, "capsize"), length = s->end - s->begin;
    if (numbers) {
        gc_object *match = vm_new_object(REMEMBERED(rt_descriptor *, vm_require_descriptor(regex_type("MatchSparse"))));
        REGEX_METHOD("MatchSparse", ".ctor", void, gc_object *, gc_object *, gc_object *, int32_t, const rt_string *,
                     int32_t, int32_t, int32_t)
        (match, regex, numbers, group_count, s->text, s->begin, length, s->start);
        return match;
    }
    gc_object *match = vm_new_object(REMEMBERED(rt_descriptor *, vm_require_descriptor(regex_type("Match"))));
    REGEX_METHOD("Match", ".ctor(Regex,Int32,String,Int32,Int32,Int32)", void, gc_object *, gc_object *, int32_t,
                 const rt_string *, int32_t, int32_t, int32_t)
    (match, regex, group_count, s->text, s->begin, length, s->start);
    return match;
}

static gc_object *new_match(gc_object *regex, const regex_search *s)
{
    gc_object *match = new_blank_match(regex, s);
    for (const regex_capture *each = s->captures; each < s->captures + s->capture_count; each++)
        REGEX_METHOD("Match", "AddMatch", void, gc_object *, int32_t, int32_t, int32_t)
    (match, each->group, each->start, each->end - each->start);
    REGEX_METHOD("Match", "Tidy", void, gc_object *, int32_t)(match, s->captures[s->capture_count - 1].end);
    return match;
}

/* A quick search answers a match with null. After an empty match, the next one must start later. */
static gc_object *run(gc_object *regex, bool is_quick, int32_t previous_length, const rt_string *text, int32_t begin,
                      int32_t length, int32_t start, rt_method *method)
{
    gc_object *code = FIELD(gc_object *, regex, "_code");
    int32_t options = FIELD(int32_t, regex, "roptions");
    bool is_in_range = begin >= 0 && length >= 0 && length <= text->length - begin && start >= begin &&
                       start - begin + !previous_length <= length;
    regex_outcome outcome = REGEX_GAVE_UP;
    regex_capture captures[FIRST_CAPTURE_COUNT];
    regex_search search = {.text = text,
                           .begin = begin,
                           .start = start,
                           .captures = captures,
                           .capture_capacity = FIRST_CAPTURE_COUNT,
                           .matches_unset_groups = options & OPTION_ECMA_SCRIPT};
    if (is_in_range && code && !(options & OPTION_RIGHT_TO_LEFT) && !FIELD(gc_object *, regex, "factory") &&
        FIELD(int64_t, regex, "internalMatchTimeout") == INFINITE_TIMEOUT_TICKS) {
        search.end = begin + length;
        search.strings = FIELD(rt_array *, code, "Strings");
        search.program = program_of(code, search.strings, options);
        /* A program's tables hold the small letters of the culture that was current when it was made. */
        if (search.program && !(search.program->folds_by_culture && may_case_unusually))
            outcome = regex_find(&search, start + !previous_length);
    }
    if (outcome == REGEX_GAVE_UP)
        return BY_IL(method, run, regex, is_quick, previous_length, text, begin, length, start);
    if (outcome == REGEX_FAILED)
        return REGEX_METHOD("Match", "get_Empty", gc_object *, void)();
    return is_quick ? NULL : new_match(regex, &search);
}

const native regex_fast_paths[] = {
    CLASS("System.Text.RegularExpressions.Regex"),
    FAST_PATH("Run", run),
    NATIVE("UseOptionC", always_false), /* its IL reads the environment at every use of a static method */
    END_OF_NATIVES,
};
