#include "format/body.h"

enum {
    HEADER_FORMAT_MASK = 0x3,
    HEADER_TINY = 0x2,
    HEADER_FAT = 0x3,
    HEADER_MORE_SECTIONS = 0x8,
    HEADER_INIT_LOCALS = 0x10,
    FAT_HEADER_BYTES = 12,
    TINY_MAX_STACK = 8,
    TINY_MAX_CODE_BYTES = 63,

    SECTION_CLAUSES = 0x1,
    SECTION_FAT = 0x40,
    SECTION_MORE = 0x80,
    SECTION_HEADER_BYTES = 4,
    SMALL_CLAUSE_BYTES = 12,
    FAT_CLAUSE_BYTES = 24,
};

static exception_clause read_clause(cursor *c, bool is_fat)
{
    uint32_t offset_bytes = is_fat ? 4 : 2;
    uint32_t length_bytes = is_fat ? 4 : 1;
    exception_clause clause;
    clause.kind = (clause_kind)cursor_number(c, offset_bytes);
    clause.try_start = (uint32_t)cursor_number(c, offset_bytes);
    clause.try_end = clause.try_start + (uint32_t)cursor_number(c, length_bytes);
    clause.handler_start = (uint32_t)cursor_number(c, offset_bytes);
    clause.handler_end = clause.handler_start + (uint32_t)cursor_number(c, length_bytes);
    clause.catch_type = cursor_u32(c);
    return clause;
}

/* If a body has several sections of clauses, only the first counts, as in .NET. */
static const char *read_sections(arena *a, byte_span bytes, size_t offset, method_body *out)
{
    for (;;) {
        offset = align_up(offset, 4);
        cursor c = cursor_at(bytes, offset);
        uint32_t header = cursor_u32(&c);
        bool is_fat = header & SECTION_FAT;
        uint32_t size = is_fat ? header >> 8 : header >> 8 & 0xFF;
        uint32_t clause_bytes = is_fat ? FAT_CLAUSE_BYTES : SMALL_CLAUSE_BYTES;
        uint32_t count = size / clause_bytes;
        if (c.failed || count * clause_bytes > c.left)
            return "the method's exception clauses lie outside the file";
        if (!(header & SECTION_CLAUSES)) {
            if (!(header & SECTION_MORE) || !size)
                return NULL;
            offset += size;
            continue;
        }
        out->clauses = ARENA_ARRAY(a, exception_clause, count);
        for (; out->clause_count < count; out->clause_count++) {
            exception_clause clause = read_clause(&c, is_fat);
            if (clause.kind > CLAUSE_FINALLY && clause.kind != CLAUSE_FAULT)
                return "an exception clause is not a catch, filter, finally or fault";
            out->clauses[out->clause_count] = clause;
        }
        return NULL;
    }
}

const char *method_body_decode(arena *a, byte_span bytes, method_body *out)
{
    *out = (method_body){.max_stack = TINY_MAX_STACK};
    cursor c = cursor_over(bytes);
    uint32_t flags = 0;
    uint32_t code_size;
    if ((cursor_peek(&c) & HEADER_FORMAT_MASK) == HEADER_TINY) {
        code_size = cursor_u8(&c) >> 2;
    } else {
        flags = cursor_u16(&c);
        uint32_t header_bytes = (flags >> 12) * 4;
        if (!c.failed && ((flags & HEADER_FORMAT_MASK) != HEADER_FAT || header_bytes < FAT_HEADER_BYTES))
            return "the method's header is neither tiny nor fat";
        out->init_locals = flags & HEADER_INIT_LOCALS;
        out->max_stack = cursor_u16(&c);
        code_size = cursor_u32(&c);
        out->locals = cursor_u32(&c);
        cursor_take(&c, header_bytes - FAT_HEADER_BYTES);
    }
    out->code = cursor_take(&c, code_size);
    if (c.failed)
        return "the method's body lies outside the file";
    return flags & HEADER_MORE_SECTIONS ? read_sections(a, bytes, bytes.size - c.left, out) : NULL;
}

static bool needs_fat_clauses(const method_body *body)
{
    for (const exception_clause *c = body->clauses; c < body->clauses + body->clause_count; c++)
        if ((c->try_start | c->handler_start) > UINT16_MAX ||
            ((c->try_end - c->try_start) | (c->handler_end - c->handler_start)) > UINT8_MAX)
            return true;
    return SECTION_HEADER_BYTES + body->clause_count * SMALL_CLAUSE_BYTES > UINT8_MAX;
}

static void write_clauses(buffer *out, const method_body *body)
{
    bool is_fat = needs_fat_clauses(body);
    uint32_t offset_bytes = is_fat ? 4 : 2;
    uint32_t length_bytes = is_fat ? 4 : 1;
    uint32_t size = SECTION_HEADER_BYTES + body->clause_count * (is_fat ? FAT_CLAUSE_BYTES : SMALL_CLAUSE_BYTES);
    buffer_align(out, 4);
    buffer_add_u32(out, size << 8 | SECTION_CLAUSES | (is_fat ? SECTION_FAT : 0));
    for (const exception_clause *c = body->clauses; c < body->clauses + body->clause_count; c++) {
        buffer_add_number(out, c->kind, offset_bytes);
        buffer_add_number(out, c->try_start, offset_bytes);
        buffer_add_number(out, c->try_end - c->try_start, length_bytes);
        buffer_add_number(out, c->handler_start, offset_bytes);
        buffer_add_number(out, c->handler_end - c->handler_start, length_bytes);
        buffer_add_u32(out, c->catch_type);
    }
}

uint32_t method_body_encode(buffer *out, const method_body *body)
{
    bool is_tiny = body->code.size <= TINY_MAX_CODE_BYTES && body->max_stack == TINY_MAX_STACK && !body->locals &&
                   !body->init_locals && !body->clause_count;
    if (!is_tiny)
        buffer_align(out, 4);
    uint32_t start = (uint32_t)out->size;
    if (is_tiny) {
        buffer_add_u8(out, (uint8_t)(body->code.size << 2 | HEADER_TINY));
    } else {
        buffer_add_u16(out, FAT_HEADER_BYTES / 4 << 12 | HEADER_FAT | (body->init_locals ? HEADER_INIT_LOCALS : 0) |
                                (body->clause_count ? HEADER_MORE_SECTIONS : 0));
        buffer_add_u16(out, (uint16_t)body->max_stack);
        buffer_add_u32(out, body->code.size);
        buffer_add_u32(out, body->locals);
    }
    buffer_add(out, body->code.bytes, body->code.size);
    if (body->clause_count)
        write_clauses(out, body);
    return start;
}
