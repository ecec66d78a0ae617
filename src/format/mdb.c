/* After its header, an MDB has a table of source files and one of methods, in the order of their tokens. Their rows
 * point at data in LEB128, and a method's lines are a program for a subset of DWARF's line number machine. */
#include "format/mdb.h"

#define MDB_MAGIC UINT64_C(0x45E82623FD7FA614)

enum { MDB_VERSION = 50, SOURCE_ROW_BYTES = 8, METHOD_ROW_BYTES = 12 };

/* These are offsets within the header. */
enum {
    AT_SOURCE_TABLE = 0x3C,
    AT_METHOD_COUNT = 0x44,
    AT_METHOD_TABLE = 0x48,
};

/* The line number machine. An operation from FIRST_SPECIAL up moves both offset and line, and adds a row. */
enum { LINE_BASE = -1, LINE_RANGE = 8, FIRST_SPECIAL = 9 };
enum { EXTENDED, ADD_ROW, ADVANCE_OFFSET, ADVANCE_LINE, SET_FILE, ADVANCE_FAR = 8 };
enum { EXTENDED_END = 1, EXTENDED_TOGGLE_HIDDEN = 0x40 };

bool mdb_describes(byte_span file, const image *img)
{
    cursor c = cursor_over(file);
    if (cursor_u64(&c) != MDB_MAGIC || cursor_u32(&c) != MDB_VERSION)
        return false;
    cursor_u32(&c); /* the minor version */
    return span_equals(cursor_take(&c, GUID_BYTES), image_guid(img, COLUMN_MODULE_MVID, 1));
}

static uint32_t word_at(byte_span file, uint64_t offset)
{
    cursor c = cursor_at(file, offset);
    return cursor_u32(&c);
}

/* A negative number comes as its 32 bits. */
static uint32_t read_leb128(cursor *c)
{
    uint32_t value = 0;
    for (uint32_t shift = 0; shift < 32; shift += 7) {
        uint32_t byte = cursor_u8(c);
        value |= (byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
    return cursor_fail(c);
}

static const char *read_string(arena *a, cursor *c)
{
    byte_span text = cursor_take(c, read_leb128(c));
    return text.size ? arena_copy_text(a, (const char *)text.bytes, text.size) : "";
}

static const char *source_path(arena *a, byte_span file, uint32_t number)
{
    uint64_t row = word_at(file, AT_SOURCE_TABLE) + (uint64_t)(number - 1) * SOURCE_ROW_BYTES;
    cursor c = cursor_at(file, word_at(file, row + sizeof number));
    return read_string(a, &c);
}

static void read_lines(arena *a, byte_span file, cursor c, method_debug_info *out)
{
    uint32_t offset = 0, line = 1;
    const char *path = source_path(a, file, 1);
    bool is_hidden = false;
    for (uint32_t operation = cursor_u8(&c); !c.failed; operation = cursor_u8(&c)) {
        if (operation == EXTENDED) {
            cursor operands = cursor_over(cursor_take(&c, cursor_u8(&c)));
            if (cursor_peek(&operands) == EXTENDED_END)
                return;
            is_hidden ^= cursor_peek(&operands) == EXTENDED_TOGGLE_HIDDEN;
        } else if (operation == ADVANCE_OFFSET) {
            offset += read_leb128(&c);
        } else if (operation == ADVANCE_FAR) {
            offset += (UINT8_MAX - FIRST_SPECIAL) / LINE_RANGE;
        } else if (operation == ADVANCE_LINE) {
            line += read_leb128(&c);
        } else if (operation == SET_FILE) {
            path = source_path(a, file, read_leb128(&c));
        } else if (operation >= FIRST_SPECIAL) {
            offset += (operation - FIRST_SPECIAL) / LINE_RANGE;
            line += (operation - FIRST_SPECIAL) % LINE_RANGE + LINE_BASE;
        }
        uint32_t shown = is_hidden ? HIDDEN_LINE : line;
        if (operation == ADD_ROW || operation >= FIRST_SPECIAL)
            VEC_PUSH(a, &out->lines, (line_start){offset, shown, shown, path, 0});
    }
}

static void read_locals(arena *a, cursor c, method_debug_info *out)
{
    for (uint32_t left = read_leb128(&c); left && !c.failed; left--) {
        uint32_t slot = read_leb128(&c);
        const char *name = read_string(a, &c);
        read_leb128(&c); /* its scope */
        if (slot < out->local_count && *name)
            out->local_names[slot] = name;
    }
}

void mdb_read_method(arena *a, byte_span file, md_token method, method_debug_info *out)
{
    uint64_t table = word_at(file, AT_METHOD_TABLE), low = 0, high = word_at(file, AT_METHOD_COUNT);
    while (low < high) {
        uint64_t middle = (low + high) / 2;
        if (word_at(file, table + middle * METHOD_ROW_BYTES) < method)
            low = middle + 1;
        else
            high = middle;
    }
    cursor row = cursor_at(file, table + low * METHOD_ROW_BYTES);
    if (cursor_u32(&row) != method)
        return;
    cursor data = cursor_at(file, cursor_u32(&row));
    read_lines(a, file, cursor_at(file, cursor_u32(&row)), out);
    read_leb128(&data); /* its compilation unit */
    read_locals(a, cursor_at(file, read_leb128(&data)), out);
}
