#include "format/pattern.h"

#include "base/diagnostics.h"

#include <ctype.h>
#include <fnmatch.h>

static void add_nested_name(buffer *out, const image *img, uint32_t type_row, uint32_t depth)
{
    uint32_t nesting = image_find(img, COLUMN_NESTED_CLASS_NESTED, token_make(TABLE_TYPE_DEF, type_row));
    if (nesting && depth < MAX_CLASS_NESTING) {
        add_nested_name(out, img, image_cell(img, COLUMN_NESTED_CLASS_ENCLOSING, nesting), depth + 1);
        buffer_add_u8(out, '/');
    }
    const char *namespace = image_string(img, COLUMN_TYPE_DEF_NAMESPACE, type_row);
    buffer_add_text(out, namespace);
    buffer_add_text(out, *namespace ? "." : "");
    buffer_add_text(out, image_string(img, COLUMN_TYPE_DEF_NAME, type_row));
}

void add_class_full_name(buffer *out, const image *img, uint32_t type_row)
{
    add_nested_name(out, img, type_row, 0);
}

void add_method_full_name(buffer *out, const image *img, uint32_t method_row)
{
    uint32_t type_row = image_list_owner(img, COLUMN_TYPE_DEF_METHODS, method_row);
    if (type_row > 1) {
        add_class_full_name(out, img, type_row);
        buffer_add_text(out, "::");
    }
    buffer_add_text(out, image_string(img, COLUMN_METHOD_DEF_NAME, method_row));
}

bool pattern_matches(const char *pattern, const char *full_name)
{
    return fnmatch(pattern, full_name, 0) == 0 || strcmp(pattern, full_name) == 0;
}

static bool matches_any(const char *const *patterns, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (pattern_matches(patterns[i], name))
            return true;
    return false;
}

bool filter_matches(const ilk_method_filter *filter, const char *full_name)
{
    return (!filter->include_count || matches_any(filter->includes, filter->include_count, full_name)) &&
           !matches_any(filter->excludes, filter->exclude_count, full_name);
}

enum { FAR = 1000, WRONG_MEMBER = 20 };

static uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* Returns an edit distance. A pattern that ends in '*' is compared with only the start of the text. */
static uint32_t part_distance(const char *pattern, const char *text)
{
    if (fnmatch(pattern, text, FNM_CASEFOLD) == 0)
        return !pattern_matches(pattern, text);
    char stem[NEAR_NAME_BYTES], start[NEAR_NAME_BYTES];
    int length = (int)strcspn(pattern, "*");
    (void)snprintf(stem, sizeof stem, "%.*s", length, pattern);
    (void)snprintf(start, sizeof start, "%.*s", pattern[length] ? length : NEAR_NAME_BYTES - 1, text);
    spelling_guess guess = {.misspelt = stem};
    guess_offer(&guess, start);
    return guess.best ? 1 + guess.best_distance : FAR;
}

/* A pattern may lack the start of the namespace, or the enclosing classes. */
static uint32_t class_distance(const char *pattern, const char *name)
{
    uint32_t distance = part_distance(pattern, name);
    for (const char *at = name; (at = strpbrk(at, "./")); at++)
        distance = least(distance, 1 + part_distance(pattern, at + 1));
    return distance;
}

/* Ends a full name after its class, and returns the member's name, or NULL if the name has only one part. */
static const char *split_name(char *name)
{
    char *separator = strstr(name, "::");
    if (!separator)
        return NULL;
    *separator = '\0';
    return separator + 2;
}

/* Rewrites a pattern that is spelt as in C# or ILAsm: [Lib]Map<K, V>::Get<T>(K) becomes Map`2::Get. */
static void respell(char respelt[NEAR_NAME_BYTES], const char *pattern)
{
    const char *scope_end = *pattern == '[' ? strchr(pattern, ']') : NULL;
    const char *at = scope_end ? scope_end + 1 : pattern;
    size_t length = 0;
    for (; *at && *at != '(' && length + strlen("`9") < NEAR_NAME_BYTES - 1; at++) {
        const char *end = *at == '<' && length && isalnum((uint8_t)respelt[length - 1]) ? strchr(at, '>') : NULL;
        if (!end) {
            respelt[length++] = *at;
            continue;
        }
        char arity = '1';
        for (; at < end; at++)
            arity = (char)(arity + (*at == ','));
        if (end[1] && end[1] != '(') {
            respelt[length++] = '`';
            respelt[length++] = arity;
        }
    }
    respelt[length] = '\0';
}

static uint32_t name_distance(const char *pattern, const char *name)
{
    char wanted_class[NEAR_NAME_BYTES], class[NEAR_NAME_BYTES];
    respell(wanted_class, pattern);
    (void)snprintf(class, sizeof class, "%s", name);
    const char *wanted_member = split_name(wanted_class);
    const char *member = split_name(class);
    if (!member)
        return class_distance(wanted_member ? wanted_member : wanted_class, class);
    if (wanted_member)
        return class_distance(wanted_class, class) + least(part_distance(wanted_member, member), WRONG_MEMBER);
    uint32_t distance = least(part_distance(wanted_class, member), 1 + class_distance(wanted_class, class));
    /* The last term allows for a '.' that was typed instead of the '::'. */
    return 1 + least(distance, class_distance(wanted_class, name));
}

void near_names_offer(near_names *near, const char *full_name)
{
    struct near_name offered = {.distance = name_distance(near->pattern, full_name)};
    if (offered.distance >= FAR || strlen(full_name) >= NEAR_NAME_BYTES)
        return;
    for (uint32_t i = 0; i < near->count; i++)
        if (strcmp(near->best[i].text, full_name) == 0)
            return;
    memcpy(offered.text, full_name, strlen(full_name));
    uint32_t rank = near->count;
    near->count += near->count < NEAR_NAME_COUNT;
    for (; rank > 0 && near->best[rank - 1].distance > offered.distance; rank--)
        if (rank < NEAR_NAME_COUNT)
            near->best[rank] = near->best[rank - 1];
    if (rank < NEAR_NAME_COUNT)
        near->best[rank] = offered;
}

const char *near_names_advice(arena *a, const near_names *near)
{
    if (!near->count)
        return "; a pattern is a glob over Namespace.Type::Member";
    uint32_t count = 1;
    while (count < near->count && near->best[count].distance < near->best[0].distance + WRONG_MEMBER / 2)
        count++;
    const char *advice = "; did you mean";
    for (uint32_t i = 0; i < count; i++)
        advice = arena_printf(a, "%s%s '%s'", advice, !i ? "" : i + 1 < count ? "," : " or", near->best[i].text);
    return arena_printf(a, "%s?", advice);
}
