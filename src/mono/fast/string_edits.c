/* Quicker forms of the methods that make strings out of others. Each gives the same results as the IL, down to when it
 * returns the string that it was given. */
#include "binding/bytes.h"
#include "mono/fast/cultures.h"
#include "mono/fast/strings.h"
#include "mono/natives.h"

static uint16_t *append(uint16_t *end, const uint16_t *chars, int32_t count)
{
    move_bytes(end, chars, (size_t)count * sizeof *chars);
    return end + count;
}

static rt_string *new_string(int64_t length)
{
    if (length > INT32_MAX)
        vm_throw_out_of_memory();
    return length ? allocate_string((int32_t)length) : REMEMBERED(rt_string *, vm_intern_utf16(u"", 0));
}

static rt_string *substring(const rt_string *string, int32_t start, int32_t length)
{
    rt_string *part = new_string(length);
    append(part->chars, string->chars + start, length);
    return part;
}

/* Joining. */

static inline rt_string *join(rt_string *const *parts, int32_t count, const uint16_t *separator,
                              int32_t separator_length)
{
    int64_t length = (int64_t)(count - 1) * separator_length;
    for (int32_t i = 0; i < count; i++)
        length += parts[i] ? parts[i]->length : 0;
    rt_string *whole = length || !separator ? new_string(length) : allocate_string(0);
    uint16_t *end = whole->chars;
    for (int32_t i = 0; i < count; i++) {
        /* Another thread may have changed the array since it was measured. */
        const rt_string *part = parts[i];
        int32_t before = i ? separator_length : 0;
        if (before + (int64_t)(part ? part->length : 0) > whole->chars + length - end)
            break;
        end = append(end, separator, before);
        end = part ? append(end, part->chars, part->length) : end;
    }
    return whole;
}

static inline rt_string *concatenate(rt_string *const *parts, int32_t count)
{
    rt_string *last = NULL;
    int32_t filled_count = 0;
    for (int32_t i = 0; i < count; i++) {
        if (parts[i] && parts[i]->length) {
            last = parts[i];
            filled_count++;
        }
    }
    return filled_count == 1 ? last : join(parts, count, NULL, 0);
}

static rt_string *concatenate_two(rt_string *a, rt_string *b)
{
    return concatenate((rt_string *[]){a, b}, 2);
}

static rt_string *concatenate_three(rt_string *a, rt_string *b, rt_string *c)
{
    return concatenate((rt_string *[]){a, b, c}, 3);
}

static rt_string *concatenate_four(rt_string *a, rt_string *b, rt_string *c, rt_string *d)
{
    return concatenate((rt_string *[]){a, b, c, d}, 4);
}

static rt_string *join_range(const uint16_t *separator, int32_t separator_length, const rt_array *parts, int32_t start,
                             int32_t count, rt_method *method)
{
    if (parts && start >= 0 && count > 1 && count <= parts->length - start)
        return join((rt_string *const *)parts->data + start, count, separator, separator_length);
    return ORIGINAL(method, rt_string *, const uint16_t *, int32_t, const rt_array *, int32_t,
                    int32_t)(separator, separator_length, parts, start, count);
}

/* Splitting. */

enum { SEPARATOR_LIMIT = 32 };

typedef struct splitter {
    rt_string *text;
    const uint16_t *separators;
    int32_t separator_count, limit;
    bool drops_empty;
} splitter;

/* A bit for each of the eight places from `at` where a part ends, the text's own end included. */
static inline uint32_t ends_from(splitter s, int32_t at)
{
    uint32_t lanes = 0;
    for (int32_t i = 0; i < s.separator_count; i++)
        lanes |= matching_lanes(s.text, at, _mm_set1_epi16((int16_t)s.separators[i]));
    return s.text->length - at < CHARS_PER_VECTOR ? lanes | 1U << (s.text->length - at) : lanes;
}

/* Counts the parts, and stores them unless `parts` is NULL. */
static inline int32_t visit_parts(splitter s, rt_array *parts)
{
    int32_t count = 0, start = 0, length = s.text->length;
    for (int32_t at = 0; at <= length; at += CHARS_PER_VECTOR) {
        for (uint32_t lanes = ends_from(s, at); lanes; lanes &= lanes - 1) {
            int32_t part_length = (count == s.limit - 1 ? length : at + first_lane(lanes)) - start;
            if (part_length || !s.drops_empty) {
                if (parts)
                    set_element(parts, (size_t)count,
                                (gc_object *)(part_length == length ? s.text : substring(s.text, start, part_length)));
                if (++count == s.limit)
                    return count;
            }
            start += part_length + 1;
        }
    }
    return count;
}

/* The separators are a ReadOnlySpan<char>; none means white space. */
static rt_array *split(rt_string *text, const uint16_t *separators, int32_t separator_count, int32_t limit,
                       uint32_t drops_empty, rt_method *method)
{
    if (!text->length || !separator_count || separator_count > SEPARATOR_LIMIT || limit < 1 ||
        drops_empty > (limit == INT32_MAX))
        return ORIGINAL(method, rt_array *, rt_string *, const uint16_t *, int32_t, int32_t,
                        uint32_t)(text, separators, separator_count, limit, drops_empty);
    uint16_t steady[SEPARATOR_LIMIT]; /* both visits must see the same ones */
    for (int32_t i = 0; i < separator_count; i++)
        steady[i] = separators[i];
    splitter s = {text, steady, separator_count, limit, drops_empty};
    const rt_descriptor *array =
        REMEMBERED(rt_descriptor *, vm_require_descriptor(rt_szarray_of(rt_type_of(&text->header))));
    rt_array *parts = vm_new_szarray(array, visit_parts(s, NULL));
    visit_parts(s, parts);
    return parts;
}

/* Replacing. */

static rt_string *replace_char(rt_string *text, uint16_t old, uint16_t replacement)
{
    if (old == replacement || find_char(text->chars, old, text->length) < 0)
        return text;
    rt_string *edited = new_string(text->length);
    for (int32_t i = 0, length = text->length; i < length; i++)
        edited->chars[i] = text->chars[i] == old ? replacement : text->chars[i];
    return edited;
}

static int32_t find_from(const rt_string *text, const rt_string *wanted, int32_t start)
{
    return find_string(text, wanted, start, text->length - start);
}

static rt_string *replace_string(rt_string *text, const rt_string *old, const rt_string *replacement, rt_method *method)
{
    if (!old || !old->length || !replacement)
        return ORIGINAL(method, rt_string *, rt_string *, const rt_string *, const rt_string *)(text, old, replacement);
    int32_t first = find_from(text, old, 0), copied = 0;
    if (first < 0)
        return text;
    int64_t length = text->length;
    for (int32_t at = first; at >= 0; at = find_from(text, old, at + old->length))
        length += replacement->length - old->length;

    rt_string *edited = length ? new_string(length) : allocate_string(0);
    uint16_t *end = edited->chars;
    for (int32_t at = first; at >= 0; at = find_from(text, old, copied)) {
        end = append(append(end, text->chars + copied, at - copied), replacement->chars, replacement->length);
        copied = at + old->length;
    }
    append(end, text->chars + copied, text->length - copied);
    return edited;
}

/* Changing case. Nearly all cultures change ASCII alike, so that usually needs no look at the current one. */

/* Each method has a function of its own, since each use of ORIGINAL remembers one method. */
#define DEFINE_CASE_CHANGERS(name, first_letter, is_usual)                                                           \
    static rt_string *string_##name(const rt_string *text, rt_method *method)                                        \
    {                                                                                                                \
        rt_string *edited = new_string(text->length);                                                                \
        return (is_usual) && flip_ascii_cases(edited->chars, text, first_letter)                                     \
                   ? edited                                                                                          \
                   : ORIGINAL(method, rt_string *, const rt_string *)(text);                                         \
    }                                                                                                                \
    static uint16_t char_##name(uint16_t c, rt_method *method)                                                       \
    {                                                                                                                \
        return c <= LAST_ASCII && (is_usual) ? flip_case(c, first_letter) : ORIGINAL(method, uint16_t, uint32_t)(c); \
    }

DEFINE_CASE_CHANGERS(to_upper, 'a', !may_case_unusually)
DEFINE_CASE_CHANGERS(to_lower, 'A', !may_case_unusually)
DEFINE_CASE_CHANGERS(to_upper_invariant, 'a', true)
DEFINE_CASE_CHANGERS(to_lower_invariant, 'A', true)

/* StringBuilder.Append(char, int), where the current chunk has the room. */
static gc_object *append_copies(gc_object *builder, uint16_t c, int32_t count, rt_method *method)
{
    rt_array *chunk = FIELD(rt_array *, builder, "m_ChunkChars");
    int32_t *used = &FIELD(int32_t, builder, "m_ChunkLength"), start = *used;
    if (count < 0 || count > chunk->length - start || FIELD(int32_t, builder, "m_MaxCapacity") != INT32_MAX)
        return BY_IL(method, append_copies, builder, c, count);
    uint16_t *chars = (uint16_t *)chunk->data + start;
    int32_t at = 0;
    for (; count - at >= CHARS_PER_VECTOR; at += CHARS_PER_VECTOR)
        _mm_storeu_si128((__m128i *)(chars + at), _mm_set1_epi16((int16_t)c));
    for (; at < count; at++)
        chars[at] = c;
    *used = start + count;
    return builder;
}

/* Reading lines. */

static bool is_reading_asynchronously(const gc_object *reader)
{
    return !CORE_FUNCTION("System.Threading.Tasks.Task", "get_IsCompleted", bool,
                          gc_object *)(FIELD(gc_object *, reader, "_asyncReadTask"));
}

/* A line that lies whole in the reader's buffer, and ends with a line feed. */
static rt_string *read_line(gc_object *reader, rt_method *method)
{
    int32_t *position = &FIELD(int32_t, reader, "_charPos");
    const rt_array *buffered = FIELD(rt_array *, reader, "_charBuffer");
    int32_t start = *position, end = FIELD(int32_t, reader, "_charLen");
    if (buffered && start >= 0 && start < end && end <= buffered->length && !is_reading_asynchronously(reader)) {
        const uint16_t *chars = (const uint16_t *)buffered->data + start;
        int32_t feed = find_char(chars, '\n', end - start), length = feed - (feed > 0 && chars[feed - 1] == '\r');
        if (feed >= 0 && find_char(chars, '\r', length) < 0) {
            rt_string *line = new_string(length);
            append(line->chars, chars, length);
            *position = start + feed + 1;
            return line;
        }
    }
    return ORIGINAL(method, rt_string *, gc_object *)(reader);
}

static rt_string *read_line_of_string(gc_object *reader, rt_method *method)
{
    const rt_string *text = FIELD(rt_string *, reader, "_s");
    int32_t *position = &FIELD(int32_t, reader, "_pos"), start = *position;
    int32_t end = text ? find_any_char(text, u"\r\n", 2, start, text->length - start) : -1;
    if (end < 0)
        return BY_IL(method, read_line_of_string, reader);
    *position = end + 1 + (text->chars[end] == '\r' && text->chars[end + 1] == '\n');
    return substring(text, start, end - start);
}

const native string_edit_fast_paths[] = {
    CLASS("System.String"),
    NATIVE("InternalSubString", substring),
    NATIVE("Concat(String,String)", concatenate_two),
    NATIVE("Concat(String,String,String)", concatenate_three),
    NATIVE("Concat(String,String,String,String)", concatenate_four),
    FAST_PATH("JoinCore(Char*,Int32,String[],Int32,Int32)", join_range),
    FAST_PATH("SplitInternal(ReadOnlySpan`1,Int32,StringSplitOptions)", split),
    NATIVE("Replace(Char,Char)", replace_char),
    FAST_PATH("Replace(String,String)", replace_string),
    FAST_PATH("ToUpper()", string_to_upper),
    FAST_PATH("ToLower()", string_to_lower),
    FAST_PATH("ToUpperInvariant", string_to_upper_invariant),
    FAST_PATH("ToLowerInvariant", string_to_lower_invariant),

    CLASS("System.Text.StringBuilder"),
    FAST_PATH("Append(Char,Int32)", append_copies),

    CLASS("System.IO.StreamReader"),
    FAST_PATH("ReadLine", read_line),

    CLASS("System.IO.StringReader"),
    FAST_PATH("ReadLine", read_line_of_string),

    CLASS("System.Char"),
    FAST_PATH("ToUpper(Char)", char_to_upper),
    FAST_PATH("ToLower(Char)", char_to_lower),
    FAST_PATH("ToUpperInvariant", char_to_upper_invariant),
    FAST_PATH("ToLowerInvariant", char_to_lower_invariant),
    END_OF_NATIVES,
};
