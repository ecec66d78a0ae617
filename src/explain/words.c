/* ilk_explain_word: finds what a word stands for, and tells it as a list of labelled facts. */
#include "base/attempt.h"
#include "base/diagnostics.h"
#include "base/json.h"
#include "base/vec.h"
#include "explain/families.h"
#include "explain/glossary.h"
#include "explain/output.h"

#include <ctype.h>
#include <strings.h>

enum { LABEL_WIDTH = 15, TEXT_WIDTH = 64 };

typedef struct fact {
    const char *label, *text;
} fact;

typedef struct entry {
    arena memory;
    const char *word, *kind, *summary, *example;
    VEC(fact) facts;
} entry;

static void add_fact(entry *e, const char *label, const char *text)
{
    if (text && *text)
        VEC_PUSH(&e->memory, &e->facts, (fact){label, text});
}

static void add_clause(entry *e, const char *clause)
{
    add_fact(e, "standard", clause ? arena_printf(&e->memory, "ECMA-335 %s", clause) : "not in ECMA-335");
}

/* Opcodes. */

static const struct operand_words {
    const char *meaning; /* in a sentence */
    const char *encoding;
} operand_words[] = {
    [CIL_OPERAND_NONE] = {"", ""},
    [CIL_OPERAND_INT8] = {"NUMBER", "int8"},
    [CIL_OPERAND_UINT8] = {"NUMBER", "uint8"},
    [CIL_OPERAND_INT32] = {"NUMBER", "int32"},
    [CIL_OPERAND_INT64] = {"NUMBER", "int64"},
    [CIL_OPERAND_FLOAT32] = {"NUMBER", "float32"},
    [CIL_OPERAND_FLOAT64] = {"NUMBER", "float64"},
    [CIL_OPERAND_ARGUMENT8] = {"ARGUMENT", "uint8 index"},
    [CIL_OPERAND_ARGUMENT16] = {"ARGUMENT", "uint16 index"},
    [CIL_OPERAND_LOCAL8] = {"LOCAL", "uint8 index"},
    [CIL_OPERAND_LOCAL16] = {"LOCAL", "uint16 index"},
    [CIL_OPERAND_BRANCH8] = {"LABEL", "int8 distance from the next instruction"},
    [CIL_OPERAND_BRANCH32] = {"LABEL", "int32 distance from the next instruction"},
    [CIL_OPERAND_SWITCH] = {"(LABEL, ...)", "uint32 count"},
    [CIL_OPERAND_METHOD] = {"METHOD", "method token"},
    [CIL_OPERAND_FIELD] = {"FIELD", "field token"},
    [CIL_OPERAND_TYPE] = {"TYPE", "type token"},
    [CIL_OPERAND_TOKEN] = {"MEMBER", "type, field or method token"},
    [CIL_OPERAND_STRING] = {"TEXT", "string token"},
    [CIL_OPERAND_SIGNATURE] = {"SIGNATURE", "signature token"},
};

static void add_operand_word(buffer *out, cil_op op)
{
    cil_instruction general = {.op = op};
    cil_generalize(&general);
    if (cil_ops[op].operand != CIL_OPERAND_NONE)
        buffer_add_text(out, operand_words[cil_ops[op].operand].meaning);
    else if (general.op == CIL_LDC_I4)
        buffer_printf(out, "%d", (int)general.integer);
    else
        buffer_printf(out, "%s %u", general.op == CIL_LDARG ? "argument" : "local", general.index);
}

static void add_input_name(buffer *out, const char *inputs, int index)
{
    for (; index > 0; index--)
        inputs = strchr(inputs, ',') + strlen(", ");
    buffer_add(out, inputs, strcspn(inputs, ","));
}

static const char *example_value(const char *type)
{
    static const fact values[] = {{"int64", "ldc.i8 7"},
                                  {"float32", "ldc.r4 2.5"},
                                  {"float64", "ldc.r8 2.5"},
                                  {"object", "ldloc thing"},
                                  {"native int", "ldloc address"}};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (strcmp(values[i].label, type) == 0)
            return values[i].text;
    return "ldc.i4.7";
}

static void fill_in_general(buffer *out, const char *name, size_t length, const void *context)
{
    cil_op op = *(const cil_op *)context;
    if (isdigit((unsigned char)*name)) {
        add_input_name(out, family_of(op)->inputs, *name - '0');
    } else if (*name == 'o') {
        buffer_add_text(out, cil_ops[op].name);
        if (cil_ops[op].operand != CIL_OPERAND_NONE)
            buffer_add(out, name + strlen("op"), length - strlen("op"));
    } else if (*name == 't') {
        buffer_add_text(out, type_in_mnemonic(op));
    } else if (*name == 'v') {
        buffer_add_text(out, example_value(type_in_mnemonic(op)));
    } else if (op == CIL_NEWOBJ) {
        buffer_add_text(out, *name == 'c' ? "object with the constructor METHOD" : "object");
    } else {
        add_operand_word(out, op);
    }
}

static const char *filled(entry *e, const char *template, cil_op op)
{
    buffer text = {0};
    fill_template(&text, template, fill_in_general, &op);
    return take_text(&e->memory, &text);
}

static const char *encoding_of(entry *e, const cil_op_info *info)
{
    buffer text = {0};
    bool is_escaped = info->code > UINT8_MAX;
    uint32_t size_bytes = 1 + is_escaped + cil_operand_size(info->operand);
    buffer_printf(&text, "%s%02X", is_escaped ? "FE " : "", info->code & UINT8_MAX);
    if (info->operand != CIL_OPERAND_NONE)
        buffer_printf(&text, " <%s>", operand_words[info->operand].encoding);
    if (info->operand == CIL_OPERAND_SWITCH)
        buffer_add_text(&text, " <int32 distance>..., 5 bytes and 4 for each target");
    else
        buffer_printf(&text, ", %u byte%s", size_bytes, size_bytes > 1 ? "s" : "");
    return take_text(&e->memory, &text);
}

static const char *stack_effect_of(entry *e, cil_op op)
{
    const opcode_family *family = family_of(op);
    const char *result = family->result ? filled(e, family->result, op) : "";
    result += strncmp(result, "the ", strlen("the ")) == 0 ? strlen("the ") : 0;
    return arena_printf(&e->memory, "...%s%s -> ...%s%s%s", *family->inputs ? ", " : "", family->inputs,
                        op == CIL_DUP ? ", value" : "", *result ? ", " : "", result);
}

static const char *exceptions_of(entry *e, const char *names)
{
    buffer text = {0};
    for (const char *at = names; at && *at; at += strspn(at, ", ")) {
        int length = (int)strcspn(at, ",");
        buffer_printf(&text, "%s%.*sException", text.size ? ", " : "", length, at);
        at += length;
    }
    buffer_add_text(&text, names ? "" : "none");
    return take_text(&e->memory, &text);
}

static bool has_stem(cil_op op, const char *stem, size_t length)
{
    const char *name = cil_ops[op].name;
    return strcspn(name, ".") == length && strncasecmp(name, stem, length) == 0;
}

/* The opcodes, other than `skipped`, whose names start with the same part as `name`. */
static const char *relatives_of(entry *e, const char *name, cil_op skipped)
{
    buffer text = {0};
    for (cil_op op = 0; op < CIL_OP_COUNT; op++)
        if (op != skipped && has_stem(op, name, strcspn(name, ".")))
            buffer_printf(&text, "%s%s", text.size ? " " : "", cil_ops[op].name);
    return take_text(&e->memory, &text);
}

static void describe_opcode(entry *e, cil_op op)
{
    const cil_op_info *info = &cil_ops[op];
    const opcode_family *family = family_of(op);
    buffer parts = {0};
    add_name_parts(&parts, op);
    e->word = info->name;
    e->kind = info->flow == CIL_FLOW_PREFIX ? "prefix" : "opcode";
    e->summary = filled(e, family->sentence, op);
    e->example = filled(e, family->example, op);
    if (info->operand != CIL_OPERAND_NONE)
        add_fact(e, "syntax", arena_printf(&e->memory, "%s %s", info->name, operand_words[info->operand].meaning));
    add_fact(e, "name", take_text(&e->memory, &parts));
    add_fact(e, "encoding", encoding_of(e, info));
    add_fact(e, "stack", stack_effect_of(e, op));
    add_fact(e, "exceptions", exceptions_of(e, family->exceptions));
    add_fact(e, "notes", family->notes);
    add_fact(e, "see also", relatives_of(e, info->name, op));
    add_clause(e, family->clause);
}

/* Directives, keywords and types. */

static bool describe_keyword(entry *e, keyword word)
{
    const keyword_meaning *meaning = &keyword_meanings[word];
    if (!meaning->meaning)
        return false;
    e->word = keyword_texts[word];
    e->kind = isalpha((unsigned char)*e->word) ? "keyword" : "directive";
    e->summary = meaning->meaning;
    e->example = meaning->example;
    add_clause(e, meaning->clause);
    return true;
}

static void describe_type(entry *e, const built_in_type *type)
{
    e->word = type->name;
    e->kind = "built-in type";
    e->summary = type->values;
    add_fact(e, "also written", type->other_name);
    add_fact(e, ".NET type", type->library_name);
    add_fact(e, "size", type->size);
    add_fact(e, "C#", type->csharp_name ? type->csharp_name : "has no keyword for it");
    add_fact(e, "Visual Basic", type->basic_name ? type->basic_name : "has no keyword for it");
    add_fact(e, "stack type", type->stack_type);
    add_fact(e, "opcode suffix", type->suffix);
    add_fact(e, "CLS-compliant", type->is_cls_compliant ? "yes" : "no");
    add_clause(e, type->size ? "I.8.2.2" : "II.7.1");
}

/* Looking words up. */

/* Whether `word` spells `name`. Case is ignored, `_` stands for a dot as in Reflection.Emit's Ldc_I4_S, and a prefix
 * may omit its final dot. */
static bool is_spelling_of(const char *word, const char *name)
{
    if (!name)
        return false;
    for (; *word; word++, name++)
        if (tolower((unsigned char)*word) != tolower((unsigned char)*name) && (*word != '_' || *name != '.'))
            return false;
    return !*name || strcmp(name, ".") == 0;
}

static bool find_type(entry *e, const char *word)
{
    for (const built_in_type *type = built_in_types; type->name; type++) {
        const char *names[] = {type->name,        type->other_name, type->library_name,
                               type->csharp_name, type->basic_name, type->library_name + strlen("System.")};
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            if (is_spelling_of(word, names[i])) {
                describe_type(e, type);
                return true;
            }
        }
    }
    return false;
}

static bool find_reserved(entry *e, const char *word)
{
    reserved_word reserved;
    for (size_t i = 0; (reserved = reserved_word_at(i)).text; i++) {
        if (!is_spelling_of(word, reserved.text))
            continue;
        if (reserved.op == CIL_OP_COUNT)
            return describe_keyword(e, reserved.keyword);
        describe_opcode(e, reserved.op);
        return true;
    }
    return false;
}

/* Looks up a stem such as "ldc", which is not an opcode by itself. */
static bool find_stem(entry *e, const char *word)
{
    const char *members = strchr(word, '.') ? "" : relatives_of(e, word, CIL_OP_COUNT);
    e->word = word;
    e->kind = "family of opcodes";
    e->summary = "ask for one of them";
    add_fact(e, "opcodes", members);
    return *members;
}

static bool find_word(entry *e, const char *word)
{
    return find_type(e, word) || find_reserved(e, word) || find_reserved(e, arena_printf(&e->memory, ".%s", word)) ||
           find_stem(e, word);
}

static bool knows_word(const char *word)
{
    entry e = {0};
    bool is_known = find_word(&e, word);
    arena_free(&e.memory);
    return is_known;
}

bool ilk_knows_word(const char *word)
{
    attempt a;
    if (ATTEMPT_FAILS(&a)) {
        attempt_give_up(&a, (ilk_reporter){0}, NULL);
        return false;
    }
    return attempt_end(&a, knows_word(word) ? ILK_OK : ILK_BAD_INPUT) == ILK_OK;
}

static ilk_status report_unknown(const char *word, ilk_reporter reporter)
{
    spelling_guess guess = {.misspelt = word};
    reserved_word reserved;
    for (size_t i = 0; (reserved = reserved_word_at(i)).text; i++)
        if (reserved.op != CIL_OP_COUNT || keyword_meanings[reserved.keyword].meaning)
            guess_offer(&guess, reserved.text);
    for (const built_in_type *type = built_in_types; type->name; type++)
        guess_offer(&guess, type->name);
    return report_file_error(reporter, "ilk", "'%s' is no file, opcode, directive or built-in type%s%s%s", word,
                             guess.best ? "; did you mean '" : "", guess.best ? guess.best : "",
                             guess.best ? "'?" : "");
}

/* Printing. */

static size_t wrapped_length(const char *text)
{
    if (strlen(text) <= TEXT_WIDTH)
        return strlen(text);
    const char *space = memrchr(text, ' ', TEXT_WIDTH + 1);
    return space ? (size_t)(space - text) : strcspn(text, " ");
}

static void print_fact(buffer *out, const char *label, const char *text, bool wraps)
{
    while (*text) {
        size_t length = wraps ? wrapped_length(text) : strcspn(text, "\n");
        buffer_printf(out, "  %-*s%.*s\n", LABEL_WIDTH, label, (int)length, text);
        text += length + (text[length] != '\0');
        label = "";
    }
}

static void print_entry(buffer *out, const entry *e)
{
    buffer_printf(out, "%s (%s): %s\n\n", e->word, e->kind, e->summary);
    VEC_EACH (item, &e->facts)
        print_fact(out, item->label, item->text, true);
    if (e->example)
        print_fact(out, "example", e->example, false);
}

static void print_entry_as_json(buffer *out, const entry *e)
{
    buffer_add_u8(out, '{');
    json_string_member(out, "word", e->word);
    json_string_member(out, "kind", e->kind);
    json_string_member(out, "summary", e->summary);
    VEC_EACH (item, &e->facts)
        json_string_member(out, item->label, item->text);
    json_string_member(out, "example", e->example);
    buffer_add_text(out, "}\n");
}

static ilk_status explain_word(const char *word, const ilk_listing_options *options)
{
    entry e = {0};
    buffer out = {0};
    bool is_known = find_word(&e, word);
    if (is_known && options->format == ILK_LISTING_JSON)
        print_entry_as_json(&out, &e);
    else if (is_known)
        print_entry(&out, &e);
    arena_free(&e.memory);
    return is_known ? deliver_listing(options, &out) : report_unknown(word, options->reporter);
}

ilk_status ilk_explain_word(const char *word, const ilk_listing_options *options)
{
    attempt a;
    if (ATTEMPT_FAILS(&a))
        return attempt_give_up(&a, options->reporter, NULL);
    return attempt_end(&a, explain_word(word, options));
}
