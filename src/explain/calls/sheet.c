/* Puts a placed call into words. */
#include "explain/calls/views.h"
#include "explain/output.h"

#include <inttypes.h>

/* A struct of more words than this is drawn as one line. */
enum { DRAWN_WORD_LIMIT = 8 };

/* The state for filling in one architecture's column of a table. */
typedef struct pen {
    arena *memory;
    sheet_table *table;
    const abi_prototype *prototype;
    const call_side *side;
    uint32_t word_bytes, row;
} pen;

static PRINTF_LIKE(3, 4) void put(pen *p, const char *label, const char *format, ...)
{
    if (p->row == p->table->rows.count)
        VEC_PUSH(p->memory, &p->table->rows, (sheet_row){{label}});
    va_list arguments;
    va_start(arguments, format);
    p->table->rows.items[p->row++].cells[1 + p->side->architecture] = arena_vprintf(p->memory, format, arguments);
    va_end(arguments);
}

/* A note belongs to the table, so the first column alone adds it. */
static void note(pen *p, const char *text)
{
    if (p->side->architecture == 0)
        VEC_PUSH(p->memory, &p->table->notes, text);
}

uint32_t frame_offset(const call_side *side, abi_location location)
{
    return location.stack_offset + 2 * side->call.convention->word_bytes;
}

const char *psabi_class(arena *a, abi_c_type type, abi_c_location location)
{
    if (abi_c_is_in_memory(location) && location.route != ABI_OUT_OF_REGISTERS)
        return "MEMORY";
    if (!type.size_bytes)
        return "NO_CLASS";
    const char *first = abi_c_is_sse(type, 0) ? "SSE" : "INTEGER";
    if (type.size_bytes <= ABI_EIGHTBYTE)
        return first;
    return arena_printf(a, "%s, %s", first, abi_c_is_sse(type, ABI_EIGHTBYTE) ? "SSE" : "INTEGER");
}

static const char *quoted(arena *a, const char *text)
{
    buffer out = {0};
    for (; *text; text++) {
        const char *special = strchr("\n\t\"\\", *text);
        if (special)
            buffer_printf(&out, "\\%c", *text == '\n' ? 'n' : *text == '\t' ? 't' : *text);
        else
            buffer_printf(&out, (uint8_t)*text < ' ' ? "\\%03o" : "%c", *text);
    }
    return arena_printf(a, "\"%s\"", take_text(a, &out));
}

static const char *piece_text(const pen *p, abi_c_piece piece)
{
    const char *text = abi_location_text(p->memory, p->side->architecture, piece);
    if (piece.location.reg != ABI_NO_REGISTER)
        return text;
    return arena_printf(p->memory, "%s = [%s+%u]", text, abi_register_name(ABI_RBP, p->word_bytes),
                        frame_offset(p->side, piece.location));
}

static const char *location_text(const pen *p, abi_c_type type, abi_c_location location)
{
    if (location.route == ABI_NOWHERE)
        return "none";
    const char *first = piece_text(p, location.pieces[0]);
    if (location.piece_count == 1)
        return first;
    const char *second = piece_text(p, location.pieces[1]);
    return type.kind == RT_STRUCT ? arena_printf(p->memory, "%s and %s", first, second)
                                  : arena_printf(p->memory, "%s:%s", second, first);
}

static void put_classification(pen *p, abi_c_type type, abi_c_location location)
{
    static const char *const reasons[] = {[ABI_NOWHERE... ABI_ALWAYS_IN_MEMORY] = "",
                                          [ABI_TOO_LARGE] = " (over 16 bytes)",
                                          [ABI_MISALIGNED] = " (a member is misaligned)",
                                          [ABI_OUT_OF_REGISTERS] = " (too few registers left)"};
    if (type.kind == RT_STRUCT)
        put(p, NULL, "  %u byte%s: %s%s", type.size_bytes, type.size_bytes == 1 ? "" : "s",
            psabi_class(p->memory, type, location), reasons[location.route]);
}

static const char *label_of(const pen *p, const char *role, const abi_item *item)
{
    enum { SHOWN_LIMIT = 32 };
    const char *type = item->type_text;
    if (strlen(type) > SHOWN_LIMIT && strchr(type, '{'))
        type = arena_printf(p->memory, "%.*s{...}", (int)strcspn(type, "{"), type);
    const char *promotion = !item->is_promoted ? "" : abi_c_is_float(item->types[0]) ? ", as double" : ", as int";
    return arena_printf(p->memory, "%s: %s%s%s%s", role, type, item->name && type[strlen(type) - 1] != '*' ? " " : "",
                        item->name ? item->name : "", promotion);
}

static void put_result(pen *p)
{
    abi_c_type type = p->prototype->result.types[p->side->architecture];
    abi_c_location location = p->side->call.result;
    const char *label = label_of(p, "result", &p->prototype->result);
    if (abi_c_is_in_memory(location))
        put(p, label, "at the address in %s", piece_text(p, location.pieces[0]));
    else
        put(p, label, "%s", location.route == ABI_IN_X87 ? "ST0, of the x87" : location_text(p, type, location));
    put_classification(p, type, location);
    if (type.kind == RT_STRUCT && abi_c_is_in_memory(location))
        put(p, NULL, "  this hidden pointer returns in %s", abi_register_name(ABI_RAX, p->word_bytes));
    else if (type.kind == RT_STRUCT)
        put(p, NULL, "  no hidden pointer");
}

static void put_stack_rules(pen *p)
{
    const abi_c_call *call = &p->side->call;
    uint32_t used = call->placer.stack_bytes, popped = abi_c_popped_bytes(call, p->prototype->is_stdcall);
    if (p->prototype->is_variadic && p->side->architecture == ABI_X86_64)
        put(p, "AL", "%u, the number of XMM registers used", call->placer.used[1]);
    else if (p->prototype->is_variadic)
        put(p, "AL", "not used");
    put(p, "stack", "%u bytes, and %u of padding", used, (uint32_t)align_up(used, ABI_STACK_ALIGNMENT) - used);
    put(p, "alignment", "%s is a multiple of %u", abi_register_name(ABI_RSP, p->word_bytes), ABI_STACK_ALIGNMENT);
    if (popped && popped < used)
        put(p, "who pops", "the callee %u bytes, the caller %u", popped, used - popped);
    else
        put(p, "who pops", "%s", !used ? "nothing to pop" : popped ? "the callee" : "the caller");
}

static void draw_locations(pen *p)
{
    for (uint32_t i = 0; i < p->prototype->arguments.count; i++) {
        const abi_item *item = &p->prototype->arguments.items[i];
        abi_c_type type = item->types[p->side->architecture];
        put(p, label_of(p, arena_printf(p->memory, "%u", i + 1), item), "%s",
            location_text(p, type, p->side->locations[i]));
        put_classification(p, type, p->side->locations[i]);
    }
    put_result(p);
    put_stack_rules(p);
    note(p, "The stack pointer is the caller's at the call. The frame pointer is the callee's, after its prologue.");
}

static const char *float_anatomy(arena *a, const abi_item *item, uint32_t number)
{
    bool is_narrow = item->types[0].kind == RT_R4;
    int fraction_bits = is_narrow ? 23 : 52, exponent_bits = is_narrow ? 8 : 11, bias = (1 << (exponent_bits - 1)) - 1;
    int exponent = (int)(item->bits >> fraction_bits & ((1U << exponent_bits) - 1));
    const char *meaning =
        exponent > 2 * bias ? "not finite" : arena_printf(a, "2^%d", (exponent ? exponent : 1) - bias);
    return arena_printf(a, "Argument %u, %g, is %0*" PRIx64 ": sign %d, exponent %x (%s), fraction %0*" PRIx64 ".",
                        number, abi_float_value(item), is_narrow ? 8 : 16, item->bits,
                        (int)(item->bits >> (fraction_bits + exponent_bits)), exponent, meaning,
                        (fraction_bits + 3) / 4, item->bits & ((UINT64_C(1) << fraction_bits) - 1));
}

static void put_word(pen *p, uint32_t index, abi_c_piece word)
{
    const abi_item *item = &p->prototype->arguments.items[index];
    abi_c_type type = item->types[p->side->architecture];
    const char *part = "", *value = item->string ? "  (address)" : "";
    if (word.size_bytes < type.size_bytes && type.kind == RT_STRUCT)
        part = arena_printf(p->memory, ", bytes %u-%u", word.offset, word.offset + word.size_bytes - 1);
    else if (word.size_bytes < type.size_bytes)
        part = word.offset ? ", high word" : ", low word";
    if (item->is_number) {
        uint64_t bits = 0;
        memcpy(&bits, (const uint8_t *)&item->bits + word.offset, word.size_bytes);
        value = arena_printf(p->memory, "  %0*" PRIx64, 2 * (int)word.size_bytes, bits);
    }
    put(p, NULL, "%-8s%s  argument %u%s", abi_location_text(p->memory, p->side->architecture, word), value, index + 1,
        part);
}

static void put_words(pen *p, bool is_stack)
{
    for (uint32_t i = 0; i < p->prototype->arguments.count; i++) {
        abi_c_location location = p->side->locations[i];
        for (uint32_t k = 0; k < location.piece_count && abi_c_is_in_memory(location) == is_stack; k++) {
            abi_c_piece piece = location.pieces[k];
            uint32_t step = piece.size_bytes > DRAWN_WORD_LIMIT * p->word_bytes ? piece.size_bytes : p->word_bytes;
            for (uint32_t done = 0; done < piece.size_bytes; done += step) {
                abi_location of_word = {piece.location.reg, piece.location.stack_offset + done};
                uint32_t rest = piece.size_bytes - done;
                put_word(p, i, (abi_c_piece){of_word, piece.offset + done, rest < step ? rest : step});
            }
        }
    }
}

static void draw_words(pen *p)
{
    abi_c_location result = p->side->call.result;
    if (abi_c_is_in_memory(result))
        put(p, NULL, "%-8s  the result's address",
            abi_location_text(p->memory, p->side->architecture, result.pieces[0]));
    put_words(p, false);
    put_words(p, true);
    for (uint32_t i = 0; i < p->prototype->arguments.count; i++) {
        const abi_item *item = &p->prototype->arguments.items[i];
        if (item->is_number && abi_c_is_float(item->types[0]))
            note(p, float_anatomy(p->memory, item, i + 1));
        else if (item->string)
            note(p, arena_printf(p->memory, "Argument %u points at %s.", i + 1, quoted(p->memory, item->string)));
    }
}

static void draw_format(pen *p)
{
    const abi_printout *printout = &p->side->printout;
    if (!p->side->has_format)
        return;
    bool is_sound = true;
    VEC_EACH (reading, &printout->readings) {
        put(p, arena_printf(p->memory, "%s wants %s", reading->conversion, reading->wanted), "looks in %s%s",
            reading->location, reading->is_sound ? "" : " (a mismatch)");
        put(p, NULL, "finds %s", reading->found);
        is_sound &= reading->is_sound;
    }
    put(p, "it prints", "%s",
        printout->text ? quoted(p->memory, printout->text)
        : is_sound     ? "what only a run can tell"
                       : "something indeterminate");
    if (printout->unsupported)
        note(p, arena_printf(p->memory, "%s is no conversion, or numbers its argument, so the rest is not followed.",
                             printout->unsupported));
    if (printout->unread_count)
        note(p, arena_printf(p->memory, "The format has no conversion for argument %u.",
                             p->prototype->arguments.count - printout->unread_count + 1));
}

static void draw_code(pen *p)
{
    for (const char *line = p->side->code; line && *line; line = strchr(line, '\n') + 1)
        put(p, NULL, "%.*s", (int)strcspn(line, "\n"), line);
    if (p->side->why_no_code)
        put(p, NULL, "(%s)", p->side->why_no_code);
    note(p, "Argument N is N if it has no value. A pointer, or a struct's address, is N * 0x1000.");
}

call_sheet draw_sheet(arena *a, const placed_call *call)
{
    static const struct {
        const char *title;
        void (*draw)(pen *p);
    } parts[] = {{"Places", draw_locations},
                 {"At the call", draw_words},
                 {"The format", draw_format},
                 {"The JIT's call", draw_code}};
    call_sheet sheet = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        sheet_table table = {.title = parts[i].title};
        ABI_EACH_ARCHITECTURE (architecture)
            parts[i].draw(&(pen){a, &table, &call->prototype, &call->sides[architecture],
                                 abi_convention_of(architecture)->word_bytes, 0});
        if (table.rows.count)
            VEC_PUSH(a, &sheet, table);
    }
    return sheet;
}
