#include "abi/printf.h"

#include <stdlib.h>

/* The output of a conversion wider than WIDTH_LIMIT is treated as unknown. */
enum { WIDTH_LIMIT = 1000, LONG_DOUBLE_BYTES = 10 };

uint32_t abi_format_index(const char *function_name)
{
    static const struct {
        const char *name;
        uint32_t index;
    } family[] = {{"printf", 0},   {"fprintf", 1}, {"dprintf", 1}, {"sprintf", 1},
                  {"asprintf", 1}, {"syslog", 1},  {"snprintf", 2}};
    for (size_t i = 0; i < COUNT_OF(family); i++)
        if (strcmp(function_name, family[i].name) == 0)
            return family[i].index;
    return ABI_NO_FORMAT;
}

typedef struct simulation {
    arena *memory;
    const abi_prototype *call;
    abi_architecture architecture;
    abi_c_location *locations; /* where the caller put each argument */
    abi_c_call callee;         /* the locations that printf has consumed so far */
    uint32_t next_argument;
    abi_printout *out;
} simulation;

/* The bytes that a conversion reads. */
typedef struct bytes_read {
    uint64_t bits;
    bool is_number;
    const abi_item *whole; /* the argument that is exactly what it reads, if one is */
} bytes_read;

/* Finds the argument that occupies the byte `offset` past `location`, and sets `*byte` to that byte's index in the
 * argument. Returns NULL if no argument does. */
static const abi_item *owner_of(const simulation *f, abi_location location, uint32_t offset, uint32_t *byte)
{
    for (uint32_t i = 0; i < f->call->arguments.count; i++) {
        for (uint32_t k = 0; k < f->locations[i].piece_count; k++) {
            abi_c_piece piece = f->locations[i].pieces[k];
            uint32_t within = location.stack_offset + offset - piece.location.stack_offset;
            if (piece.location.reg == location.reg && within < piece.size_bytes) {
                *byte = piece.offset + within;
                return &f->call->arguments.items[i];
            }
        }
    }
    return NULL;
}

static void add_source(buffer *found, const simulation *f, const abi_item *owner, uint32_t first, uint32_t count)
{
    buffer_add_text(found, found->size ? " and " : "");
    if (!owner) {
        buffer_printf(found, "%u bytes that the call does not set", count);
        return;
    }
    uint32_t size = owner->types[f->architecture].size_bytes;
    if (count < size)
        buffer_add_text(found, size != sizeof(uint64_t) ? "part of "
                               : first                  ? "the high word of "
                                                        : "the low word of ");
    buffer_printf(found, "argument %u", (uint32_t)(owner - f->call->arguments.items) + 1);
}

static bytes_read gather(const simulation *f, abi_c_piece piece, buffer *found)
{
    bytes_read h = {.is_number = piece.size_bytes <= sizeof h.bits};
    for (uint32_t offset = 0, count; offset < piece.size_bytes; offset += count) {
        uint32_t first = 0, ignored;
        const abi_item *owner = owner_of(f, piece.location, offset, &first);
        count = 1;
        while (offset + count < piece.size_bytes && owner_of(f, piece.location, offset + count, &ignored) == owner)
            count++;
        add_source(found, f, owner, first, count);
        h.is_number &= owner && owner->is_number;
        if (h.is_number)
            memcpy((uint8_t *)&h.bits + offset, (const uint8_t *)&owner->bits + first, count);
        if (owner && count == piece.size_bytes && count == owner->types[f->architecture].size_bytes)
            h.whole = owner;
    }
    return h;
}

/* The location from which printf reads its next argument. RT_STRUCT stands for long double, which is always in
 * memory. */
static abi_c_piece next_location(simulation *f, rt_kind kind)
{
    const abi_convention *convention = f->callee.convention;
    if (kind != RT_STRUCT)
        return abi_c_place_argument(&f->callee, abi_c_scalar(convention, kind)).pieces[0];
    uint32_t *used = &f->callee.placer.stack_bytes;
    uint32_t offset = (uint32_t)align_up(*used, f->architecture == ABI_X86_64 ? ABI_STACK_ALIGNMENT : 1);
    *used = offset + (uint32_t)align_up(LONG_DOUBLE_BYTES, convention->word_bytes);
    return (abi_c_piece){{ABI_NO_REGISTER, offset}, 0, LONG_DOUBLE_BYTES};
}

static bytes_read read_argument(simulation *f, const char *conversion, rt_kind kind)
{
    static const char *const wanted[] = {[RT_I4] = "an int", [RT_I8] = "a long long", [RT_R8] = "a double",
                                         [RT_I] = "a long",  [RT_U] = "a pointer",    [RT_STRUCT] = "a long double"};
    abi_c_piece piece = next_location(f, kind);
    buffer found = {0};
    bytes_read h = gather(f, piece, &found);
    abi_reading reading = {.conversion = conversion,
                           .wanted = wanted[kind],
                           .location = abi_location_text(f->memory, f->architecture, piece),
                           .found = arena_printf(f->memory, "%s", buffer_text(&found)),
                           .argument = f->next_argument++};
    buffer_free(&found);
    if (reading.argument < f->call->arguments.count) {
        abi_c_type given = f->call->arguments.items[reading.argument].types[f->architecture];
        uint32_t passed_bytes = given.size_bytes < sizeof(int32_t) ? sizeof(int32_t) : given.size_bytes;
        reading.is_sound =
            given.kind != RT_STRUCT && passed_bytes == piece.size_bytes && abi_c_is_float(given) == (kind == RT_R8);
    }
    VEC_PUSH(f->memory, &f->out->readings, reading);
    return h;
}

/* The kind of argument that a conversion expects, or RT_VOID if `letter` is not a conversion. */
static rt_kind wanted_kind(const char *length, char letter)
{
    if (letter && strchr("aAeEfFgG", letter))
        return strchr("Lq", length[0]) || strncmp(length, "ll", 2) == 0 ? RT_STRUCT : RT_R8;
    if (letter && strchr("sSpn", letter))
        return RT_U;
    if (!letter || !strchr("diouxXbBcC", letter))
        return RT_VOID;
    if (letter == 'c' || length[0] == letter || length[0] == 'h')
        return RT_I4;
    return strchr("qLj", length[0]) || length[1] == 'l' ? RT_I8 : RT_I;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
/* What a conversion prints, or NULL if that is unknown. `start` is its text before the length modifier, with each *
 * replaced by a number. */
static const char *printed_text(const simulation *f, const char *start, const char *length, char letter, bytes_read h)
{
    arena *a = f->memory;
    rt_kind kind = wanted_kind(length, letter);
    if (letter == 's' && *length == letter && h.whole && h.whole->string)
        return arena_printf(a, arena_printf(a, "%ss", start), h.whole->string);
    if (!h.is_number || kind == RT_U || letter == 'C' || (letter == 'c' && (*length != letter || !(uint8_t)h.bits)))
        return NULL;
    if (kind == RT_R8) {
        double value;
        memcpy(&value, &h.bits, sizeof value);
        return arena_printf(a, arena_printf(a, "%s%c", start, letter), value);
    }
    if (abi_c_scalar(f->callee.convention, kind).size_bytes == sizeof(int64_t))
        return arena_printf(a, arena_printf(a, "%sll%c", start, letter), (long long)h.bits);
    return arena_printf(a, arena_printf(a, "%s%.*s%c", start, (int)strspn(length, "h"), length, letter), (int)h.bits);
}
#pragma GCC diagnostic pop

/* Copies a width or precision to `start`. False if it is not known. */
static bool follow_number(simulation *f, const char *conversion, const char **at, buffer *start)
{
    size_t digits = strspn(*at, "0123456789");
    if (**at != '*') {
        buffer_add(start, *at, digits);
        bool is_modest = !digits || strtoul(*at, NULL, 10) <= WIDTH_LIMIT;
        *at += digits;
        return is_modest;
    }
    ++*at;
    bytes_read h = read_argument(f, arena_printf(f->memory, "the * of %s", conversion), RT_I4);
    int32_t number = (int32_t)h.bits;
    if (number < 0 && start->bytes[start->size - 1] == '.')
        start->size--;
    else
        buffer_add_decimal(start, number);
    return h.is_number && number >= -WIDTH_LIMIT && number <= WIDTH_LIMIT;
}

/* Moves `*at` past the conversion, and returns what it prints, or NULL. */
static const char *follow_conversion(simulation *f, const char **at)
{
    const char *first = *at, *next = first + 1 + strspn(first + 1, "-+ #0'");
    size_t span = strspn(first + 1, "-+ #'0123456789.*$hlqLjzt") + 1;
    const char *conversion = arena_copy_text(f->memory, first, span + (first[span] != '\0'));
    *at += strlen(conversion);
    buffer start = {0};
    buffer_add(&start, first, (size_t)(next - first));
    bool is_plain = !strchr(conversion, '$');
    bool is_known = is_plain && follow_number(f, conversion, &next, &start);
    if (is_plain && *next == '.') {
        buffer_add_u8(&start, (uint8_t)*next++);
        is_known &= follow_number(f, conversion, &next, &start);
    }
    const char *kept = arena_printf(f->memory, "%s", buffer_text(&start));
    buffer_free(&start);

    size_t length_size = strspn(next, "hlqLjzt");
    char letter = next[length_size];
    if (letter == '%' || letter == 'm')
        return letter == '%' ? "%" : NULL;
    rt_kind kind = is_plain && length_size <= 2 ? wanted_kind(next, letter) : RT_VOID;
    if (kind == RT_VOID) {
        f->out->unsupported = conversion;
        return NULL;
    }
    bytes_read h = read_argument(f, conversion, kind);
    return VEC_LAST(&f->out->readings).printed = is_known ? printed_text(f, kept, next, letter, h) : NULL;
}

bool abi_follow_printf(arena *a, const abi_prototype *call, abi_architecture architecture, abi_printout *out)
{
    uint32_t format_index = abi_format_index(call->name), count = call->arguments.count;
    if (format_index >= count || !call->arguments.items[format_index].string)
        return false;
    *out = (abi_printout){0};
    simulation f = {a, call, architecture, ARENA_ARRAY(a, abi_c_location, count), .out = out};
    abi_place_all(call, architecture, f.locations);
    f.callee = abi_c_begin_call(abi_convention_of(architecture), call->result.types[architecture]);
    for (; f.next_argument <= format_index; f.next_argument++)
        abi_c_place_argument(&f.callee, call->arguments.items[f.next_argument].types[architecture]);

    buffer text = {0};
    bool is_known = true;
    for (const char *at = call->arguments.items[format_index].string; *at && !out->unsupported;) {
        const char *part = *at == '%' ? follow_conversion(&f, &at) : arena_copy_text(a, at++, 1);
        is_known &= part != NULL;
        buffer_add_text(&text, part ? part : "");
    }
    out->text = is_known ? arena_printf(a, "%s", buffer_text(&text)) : NULL;
    out->unread_count = f.next_argument < count && !out->unsupported ? count - f.next_argument : 0;
    buffer_free(&text);
    return true;
}
