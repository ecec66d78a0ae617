/* A recursive-descent parser with no separate lexer. The first error is kept, and skips to the end of the text. */
#include "explain/calls/signature.h"

#include "abi/printf.h"
#include "base/diagnostics.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

enum { NESTING_LIMIT = 64 };

typedef struct parser {
    arena *memory;
    source_file source;
    ilk_reporter reporter;
    const char *at, *taken_end; /* the next token, and the end of the last one */
    bool has_failed, is_stdcall;
    uint32_t depth;
    VEC(abi_item) declared; /* tags and typedefs, by `name` */
} parser;

static PRINTF_LIKE(3, 4) void fail_at(parser *p, const char *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!p->has_failed)
        report_at(p->reporter, ILK_ERROR, &p->source, at, arena_vprintf(p->memory, format, arguments));
    va_end(arguments);
    p->has_failed = true;
    p->at = p->taken_end = p->source.text + p->source.size;
}

static const char *after_blanks(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\n");
        const char *comment_end = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
        if (comment_end)
            at = comment_end + 2;
        else if (strncmp(at, "//", 2) == 0)
            at += strcspn(at, "\r\n");
        else
            return at;
    }
}

static void advance(parser *p, size_t length)
{
    p->taken_end = p->at + length;
    p->at = after_blanks(p->taken_end);
}

static size_t word_length(const char *at)
{
    size_t length = 0;
    while (
        isalpha((uint8_t)at[length]) || at[length] == '_' ||
        (length && (isdigit((uint8_t)at[length]) || at[length] == ':' || (at[length] == '.' && at[length + 1] != '.'))))
        length++;
    return length;
}

static bool take(parser *p, const char *token)
{
    size_t length = strlen(token);
    if (strncmp(p->at, token, length) != 0 || (word_length(token) && word_length(p->at) != word_length(token)))
        return false;
    advance(p, length);
    return true;
}

static void expect(parser *p, const char *token)
{
    if (!take(p, token))
        fail_at(p, p->at, "expected '%s'", token);
}

/* NULL if no word is next. */
static const char *take_word(parser *p)
{
    size_t length = word_length(p->at);
    const char *word = length ? arena_copy_text(p->memory, p->at, length) : NULL;
    if (length)
        advance(p, length);
    return word;
}

static const char *text_since(const parser *p, const char *start)
{
    return arena_copy_text(p->memory, start, p->taken_end > start ? (size_t)(p->taken_end - start) : 0);
}

static void skip_parentheses(parser *p)
{
    expect(p, "(");
    for (uint32_t depth = 1; depth > 0 && !p->has_failed;) {
        depth += (*p->at == '(') - (*p->at == ')');
        if (*p->at)
            advance(p, 1);
        else
            expect(p, ")");
    }
}

/* Skips words that do not affect where arguments go. Only stdcall is noted, because it makes the callee pop them. */
static void skip_qualifiers(parser *p)
{
    static const char *const words[] = {"const",   "volatile",  "restrict",  "extern",  "static",
                                        "vararg",  "default",   "unmanaged", "cdecl",   "__cdecl",
                                        "[in]",    "[out]",     "[opt]",     ".method", "public",
                                        "private", "hidebysig", "cil",       "managed", "preservesig"};
    for (const char *before = NULL; before != p->at;) {
        before = p->at;
        p->is_stdcall |= take(p, "stdcall") || take(p, "__stdcall") || take(p, "__attribute__((stdcall))");
        const char *clause = p->at;
        if (take(p, "marshal") || take(p, "pinvokeimpl")) {
            skip_parentheses(p);
            p->is_stdcall |= strstr(text_since(p, clause), "stdcall") != NULL;
        }
        for (size_t i = 0; i < COUNT_OF(words); i++)
            take(p, words[i]);
    }
}

/* Types. */

static const struct {
    const char *name;
    rt_kind kind;
} named_types[] = {
    {"void", RT_VOID},  {"bool", RT_U1},    {"_Bool", RT_U1},     {"float", RT_R4},    {"double", RT_R8},
    {"float32", RT_R4}, {"float64", RT_R8}, {"string", RT_U},     {"object", RT_U},    {"int8", RT_I1},
    {"int16", RT_I2},   {"int32", RT_I4},   {"int64", RT_I8},     {"uint8", RT_U1},    {"uint16", RT_U2},
    {"uint32", RT_U4},  {"uint64", RT_U8},  {"int8_t", RT_I1},    {"int16_t", RT_I2},  {"int32_t", RT_I4},
    {"int64_t", RT_I8}, {"uint8_t", RT_U1}, {"uint16_t", RT_U2},  {"uint32_t", RT_U4}, {"uint64_t", RT_U8},
    {"size_t", RT_U},   {"ssize_t", RT_I},  {"ptrdiff_t", RT_I},  {"intptr_t", RT_I},  {"uintptr_t", RT_U},
    {"wchar_t", RT_I4}, {"uint", RT_U4},    {"int", RT_I4},       {"pid_t", RT_I4},    {"uid_t", RT_U4},
    {"gid_t", RT_U4},   {"mode_t", RT_U4},  {"socklen_t", RT_U4}, {"off_t", RT_I},     {"time_t", RT_I},
};

/* integer: { "unsigned" | "signed" | "native" | "char" | "short" | "int" | "long" } ["int8" ... "int64"]
 * RT_VOID if there is none of those words. */
static rt_kind parse_integer(parser *p)
{
    const char *start = p->at;
    rt_kind kind = RT_I4;
    bool is_unsigned = false;
    for (const char *before = NULL; before != p->at;) {
        before = p->at;
        if (take(p, "unsigned") || (kind == RT_I && take(p, "uint")))
            is_unsigned = true;
        else if (take(p, "long") || take(p, "native"))
            kind = kind == RT_I ? RT_I8 : RT_I;
        else if (take(p, "char") || (is_unsigned && take(p, "int8")))
            kind = RT_I1;
        else if (take(p, "short") || (is_unsigned && take(p, "int16")))
            kind = RT_I2;
        else if (is_unsigned && take(p, "int64"))
            kind = RT_I8;
        else if (!take(p, "int") && !take(p, "signed") && is_unsigned)
            take(p, "int32");
    }
    if (p->at != start && take(p, "double"))
        fail_at(p, start, "no type of CIL stands for %s", text_since(p, start));
    return p->at == start ? RT_VOID : (rt_kind)(kind + is_unsigned);
}

static bool is_named_type(const char *at)
{
    for (size_t i = 0; i < COUNT_OF(named_types); i++)
        if (word_length(at) == strlen(named_types[i].name) && strncmp(at, named_types[i].name, word_length(at)) == 0)
            return true;
    return false;
}

static abi_item declared_type(parser *p, const char *at, const char *name)
{
    spelling_guess guess = {.misspelt = name};
    for (size_t i = 0; i < COUNT_OF(named_types); i++) {
        if (strcmp(name, named_types[i].name) == 0)
            return abi_scalar_item(named_types[i].kind, NULL);
        guess_offer(&guess, named_types[i].name);
    }
    VEC_EACH (type, &p->declared) {
        if (strcmp(name, type->name) == 0)
            return *type;
        guess_offer(&guess, type->name);
    }
    skip_qualifiers(p);
    if (*p->at != '*' && *p->at != '&' && guess.best)
        fail_at(p, at, "unknown type '%s'; did you mean '%s'?", name, guess.best);
    else if (*p->at != '*' && *p->at != '&')
        fail_at(p, at, "unknown type '%s'; define it first, as in 'typedef int %s;' or 'struct %s { int x, y; };'",
                name, name, name);
    return abi_scalar_item(RT_U, NULL);
}

static abi_item parse_specifier(parser *p);

/* The array dimensions of a declarator. */
typedef struct extent {
    bool is_array;
    bool is_flexible; /* its first length is left out */
    bool is_empty;    /* it has a length of 0 */
    uint32_t count;   /* the product of the lengths after the last omitted or zero one */
} extent;

/* dimensions: { "[" [number] "]" } */
static extent parse_dimensions(parser *p)
{
    extent found = {.count = 1};
    for (; take(p, "["); found.is_array = true) {
        if (take(p, "restrict") || *p->at == '.') /* the manual pages name a parameter's length: buf[.count] */
            advance(p, strcspn(p->at, "]"));
        if (!found.is_array && take(p, "]")) {
            found = (extent){.is_flexible = true, .count = 1};
            continue;
        }
        char *end;
        unsigned long length = strtoul(p->at, &end, 0);
        if (end == p->at || length > UINT16_MAX || found.count > UINT16_MAX)
            fail_at(p, p->at, "expected a length from 0 to %u", UINT16_MAX);
        else
            advance(p, (size_t)(end - p->at));
        found.is_empty |= !length;
        found.count = length ? found.count * (uint32_t)length : 1;
        expect(p, "]");
    }
    return found;
}

/* declarator: { "*" | "&" | "[]" } [ name dimensions | "(" "*" [name] dimensions ")" "(" ... ")" ] */
static extent parse_declarator(parser *p, const char *start, abi_item *item)
{
    for (skip_qualifiers(p); take(p, "*") || take(p, "&") || take(p, "[]"); skip_qualifiers(p))
        *item = abi_scalar_item(RT_U, NULL);
    item->type_text = text_since(p, start);
    bool is_function = take(p, "(*");
    if (is_function)
        *item = abi_scalar_item(RT_U, "function pointer");
    item->name = take_word(p);
    extent declared = parse_dimensions(p);
    if (is_function) {
        expect(p, ")");
        skip_parentheses(p);
    }
    return declared;
}

typedef struct member {
    abi_item item;
    extent extent;
} member;

typedef VEC(member) member_list;

/* members: { specifier declarator { "," declarator } ";" } "}" */
static member_list parse_members(parser *p, bool is_union)
{
    member_list members = {0};
    while (!p->has_failed && !take(p, "}")) {
        const char *start = p->at;
        abi_item base = parse_specifier(p);
        do {
            member added = {.item = base};
            added.extent = parse_declarator(p, start, &added.item);
            if (added.item.types[0].kind == RT_VOID)
                fail_at(p, start, "a member cannot be void");
            else if (*p->at == ':')
                fail_at(p, p->at, "no type of CIL has bit-fields");
            else if (members.count ? VEC_LAST(&members).extent.is_flexible : added.extent.is_flexible)
                fail_at(p, start, "a flexible array must be the last of several members");
            else if (is_union && added.extent.is_flexible)
                fail_at(p, start, "a union cannot have a flexible array");
            VEC_PUSH(p->memory, &members, added);
        } while (take(p, ","));
        if (*p->at != '}')
            expect(p, ";");
    }
    return members;
}

static bool lay_out(member_list members, bool is_union, uint32_t packing, abi_item *whole)
{
    bool fits = true;
    ABI_EACH_ARCHITECTURE (architecture) {
        abi_c_type type = ABI_C_AGGREGATE;
        VEC_EACH (each, &members) {
            abi_c_type added = ABI_C_AGGREGATE;
            fits &= abi_c_add_members(&added, each->item.types[architecture], 0, each->extent.count, 0);
            /* A flexible array has its element's alignment, and no class. */
            if (each->extent.is_flexible)
                added = (abi_c_type){.kind = RT_STRUCT, .alignment_bytes = added.alignment_bytes};
            uint32_t offset = is_union ? 0 : abi_c_next_offset(&type, added, packing);
            fits &= abi_c_add_members(&type, added, offset, !each->extent.is_empty, packing);
        }
        fits &= type.size_bytes <= ABI_BY_VALUE_LIMIT_BYTES;
        whole->types[architecture] = abi_c_finished(type);
    }
    return fits;
}

/* aggregate: [packed] [tag] [ "{" members [packed] ] */
static abi_item parse_aggregate(parser *p, bool is_union)
{
    static const char packed[] = "__attribute__((packed))";
    bool is_packed = take(p, packed);
    const char *start = p->at, *tag = take_word(p);
    abi_item whole = {.name = tag};
    if (tag && *p->at != '{')
        return declared_type(p, start, tag);
    expect(p, "{");
    if (++p->depth > NESTING_LIMIT)
        fail_at(p, start, "structs are nested more than %u deep", NESTING_LIMIT);
    member_list members = parse_members(p, is_union);
    p->depth--;
    is_packed |= take(p, packed);
    if (!p->has_failed && !lay_out(members, is_union, is_packed, &whole))
        fail_at(p, start, "it is too large to pass by value");
    if (tag)
        VEC_PUSH(p->memory, &p->declared, whole);
    return whole;
}

/* specifier: ("struct" | "union" | "valuetype") aggregate | ("class" | "enum") name | integer | name */
static abi_item parse_specifier(parser *p)
{
    skip_qualifiers(p);
    bool is_union = take(p, "union");
    if (is_union || take(p, "struct") || take(p, "valuetype"))
        return parse_aggregate(p, is_union);
    rt_kind kind = take(p, "class") ? RT_U : take(p, "enum") ? RT_I4 : RT_VOID;
    if (kind == RT_U && take(p, "[") && take_word(p))
        expect(p, "]");
    if (kind != RT_VOID && !take_word(p))
        fail_at(p, p->at, "expected a name");
    kind = kind == RT_VOID ? parse_integer(p) : kind;
    if (kind != RT_VOID)
        return abi_scalar_item(kind, NULL);
    const char *start = p->at, *name = take_word(p);
    if (!name)
        fail_at(p, start, "expected a type");
    return declared_type(p, start, name ? name : "void");
}

/* Values. */

static char parse_character(const char **at)
{
    static const char letters[] = "abfnrtve", meanings[] = "\a\b\f\n\r\t\v\x1B";
    char c = *(*at)++;
    if (c != '\\' || !**at)
        return c;
    c = *(*at)++;
    if (c == 'x' || (c >= '0' && c <= '7')) {
        char digits[4] = "", *end;
        *at -= c != 'x';
        strncat(digits, *at, c == 'x' ? 2 : 3);
        c = (char)strtoul(digits, &end, c == 'x' ? 16 : 8);
        *at += end - digits;
        return c;
    }
    return strchr(letters, c) ? meanings[strchr(letters, c) - letters] : c;
}

static abi_item parse_quoted(parser *p)
{
    const char *start = p->at, *at = start + 1;
    char *text = ARENA_ARRAY(p->memory, char, strlen(start)), *end = text;
    while (*at && *at != *start)
        *end++ = parse_character(&at);
    if (*at)
        advance(p, (size_t)(at + 1 - start));
    else
        fail_at(p, start, "this quote is never closed");
    abi_item item = *start == '"' ? abi_scalar_item(RT_U, "char *") : abi_scalar_item(RT_I4, "int");
    if (*start == '"')
        item.string = text;
    else if (end - text == 1)
        abi_set_integer(&item, *text);
    else
        fail_at(p, start, "expected one character; a string takes double quotes");
    return item;
}

/* As in C, a literal's type depends on its suffix and its magnitude. */
static abi_item parse_number(parser *p)
{
    const char *start = p->at;
    char *integer_end, *float_end;
    double real = strtod(start, &float_end);
    errno = 0;
    int64_t integer = *start == '-' ? strtoll(start, &integer_end, 0) : (int64_t)strtoull(start, &integer_end, 0);
    abi_item item;
    if (float_end > integer_end) {
        bool is_narrow = tolower((uint8_t)*float_end) == 'f';
        item = is_narrow ? abi_scalar_item(RT_R4, "float") : abi_scalar_item(RT_R8, "double");
        abi_set_float(&item, real);
        advance(p, (size_t)(float_end - start) + is_narrow);
        return item;
    }
    size_t suffix = strspn(integer_end, "uUlL"), longs = suffix - (strcspn(integer_end, "uU") < suffix);
    bool fits =
        integer == (int32_t)integer || ((longs < suffix || strcspn(start, "xX") == 1) && integer == (uint32_t)integer);
    item = longs > 1 || !fits ? abi_scalar_item(RT_I8, "long long")
           : longs            ? abi_scalar_item(RT_I, "long")
                              : abi_scalar_item(RT_I4, "int");
    abi_set_integer(&item, integer);
    if (integer_end == start || errno)
        fail_at(p, start, "expected a number that fits 64 bits");
    else
        advance(p, (size_t)(integer_end - start) + suffix);
    return item;
}

/* argument: specifier declarator | number | string | character | "&" name | "NULL"
 * Before a format, any lone name is taken for a pointer, as in fprintf(stderr, "..."). */
static abi_item parse_argument(parser *p, bool precedes_format)
{
    const char *start = p->at;
    if (*start == '"' || *start == '\'')
        return parse_quoted(p);
    if (*start && strchr("0123456789+-.", *start))
        return parse_number(p);
    abi_item item = abi_scalar_item(RT_U, "pointer");
    item.is_number = take(p, "NULL");
    if (item.is_number)
        return item;
    if (take(p, "&") || (precedes_format && strchr(start, '"') && start[word_length(start)] == ',')) {
        item.name = take_word(p);
        return item;
    }
    item = parse_specifier(p);
    if (parse_declarator(p, start, &item).is_array) {
        const char *name = item.name;
        item = abi_scalar_item(RT_U, arena_printf(p->memory, "%s[]", item.type_text));
        item.name = name;
    }
    if (item.types[0].kind == RT_VOID)
        fail_at(p, start, "an argument cannot be void");
    return item;
}

/* arguments: "(" [ "void" | (argument | "...") { "," (argument | "...") } ] ")" */
static void parse_arguments(parser *p, abi_prototype *out)
{
    uint32_t format_index = abi_format_index(out->name);
    expect(p, "(");
    size_t length = word_length(p->at);
    if (p->at[length + strspn(p->at + length, " ")] == ')')
        take(p, "void");
    if (take(p, ")"))
        return;
    do {
        const char *start = p->at;
        if (take(p, "...")) {
            if (out->is_variadic && out->arguments.count != format_index + 1)
                fail_at(p, start, "the variable arguments have already begun");
            out->is_variadic = true;
            continue;
        }
        abi_item item = parse_argument(p, format_index != ABI_NO_FORMAT && out->arguments.count < format_index);
        if (out->is_variadic)
            abi_promote(&item);
        out->is_variadic |= out->arguments.count == format_index && item.string;
        VEC_PUSH(p->memory, &out->arguments, item);
    } while (take(p, ","));
    if (!take(p, ")"))
        fail_at(p, p->at, "expected ',' or ')'");
}

/* prototype: { ["typedef"] specifier [declarator] ";" } [specifier] name arguments [";"] */
static void parse_function(parser *p, abi_prototype *out)
{
    skip_qualifiers(p);
    const char *start = p->at, *after_word = start + word_length(start);
    if (after_word > start && after_word[strspn(after_word, " ")] == '(' && !is_named_type(start)) {
        out->name = take_word(p);
        bool prints = abi_format_index(out->name) != ABI_NO_FORMAT;
        out->result = prints ? abi_scalar_item(RT_I4, "int") : abi_scalar_item(RT_VOID, "void");
    }
    while (!out->name && !p->has_failed) {
        start = p->at;
        bool is_typedef = take(p, "typedef");
        out->result = parse_specifier(p);
        if (parse_declarator(p, start, &out->result).is_array)
            fail_at(p, start, "an array can only be a member or an argument");
        if (is_typedef && out->result.name)
            VEC_PUSH(p->memory, &p->declared, out->result);
        if (!take(p, ";"))
            out->name = out->result.name ? out->result.name : "function";
    }
    out->result.name = NULL;
    if (!p->has_failed)
        parse_arguments(p, out);
    out->title = text_since(p, start);
    skip_qualifiers(p);
    take(p, ";");
    if (*p->at)
        fail_at(p, p->at, "expected the end of the signature");
}

bool parse_prototype(arena *a, const char *text, ilk_reporter reporter, abi_prototype *out)
{
    parser p = {.memory = a, .source = source_of_text("signature", text), .reporter = reporter};
    p.at = p.source.text;
    advance(&p, 0);
    *out = (abi_prototype){0};
    parse_function(&p, out);
    out->is_stdcall = p.is_stdcall && !out->is_variadic;
    source_close(&p.source);
    return !p.has_failed;
}
