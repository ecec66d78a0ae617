/* The small encodings, against the examples of ECMA-335, and the writer's renumbering. */
#include "harness/unit.h"

#include "format/module.h"
#include "format/opcodes.h"

#define BYTES(text) ((byte_span){(const uint8_t *)(text), sizeof(text) - 1})

TEST(compressed_integers_match_the_standard)
{
    const struct {
        int32_t value;
        bool is_signed;
        byte_span bytes;
    } examples[] = {
        {0x7F, false, BYTES("\x7F")},
        {0x80, false, BYTES("\x80\x80")},
        {0x2E57, false, BYTES("\xAE\x57")},
        {0x4000, false, BYTES("\xC0\x00\x40\x00")},
        {0x1FFFFFFF, false, BYTES("\xDF\xFF\xFF\xFF")},
        {3, true, BYTES("\x06")},
        {-3, true, BYTES("\x7B")},
        {64, true, BYTES("\x80\x80")},
        {-64, true, BYTES("\x01")},
        {8192, true, BYTES("\xC0\x00\x40\x00")},
        {-8192, true, BYTES("\x80\x01")},
        {268435455, true, BYTES("\xDF\xFF\xFF\xFE")},
        {-268435456, true, BYTES("\xC0\x00\x00\x01")},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        buffer written = {0};
        cursor c = cursor_over(examples[i].bytes);
        if (examples[i].is_signed)
            buffer_add_compressed_signed(&written, examples[i].value);
        else
            buffer_add_compressed(&written, (uint32_t)examples[i].value);
        assert_true(span_equals(buffer_span(&written, 0), examples[i].bytes));
        assert_int_equal(examples[i].is_signed ? cursor_compressed_signed(&c) : (int32_t)cursor_compressed(&c),
                         examples[i].value);
        buffer_free(&written);
    }
}

TEST(every_opcode_decodes_and_needs_its_whole_operand)
{
    for (cil_op op = 0; op < CIL_OP_COUNT; op++) {
        uint16_t code = cil_ops[op].code;
        uint8_t bytes[10] = {(uint8_t)(code > UINT8_MAX ? code >> 8 : code), (uint8_t)(code > UINT8_MAX ? code : 0)};
        cil_instruction decoded;
        assert_true(cil_decode((byte_span){bytes, sizeof bytes}, 0, &decoded));
        assert_int_equal(decoded.op, op);
        assert_false(cil_decode((byte_span){bytes, decoded.next_offset - 1}, 0, &decoded));
    }
}

TEST(rows_added_in_any_order_are_written_under_their_owners)
{
    enum { CLASS_COUNT = 20, FIELD_COUNT = 300 };
    random_source random = {1};
    module m;
    module_init(&m);
    md_token classes[CLASS_COUNT];
    for (uint32_t i = 0; i < CLASS_COUNT; i++) /* ranked in reverse, and told apart by their flags */
        classes[i] = module_add(&m, TABLE_TYPE_DEF, CLASS_COUNT - i, CELLS(i, 0, 0, 0, 0, 0));
    for (uint32_t i = 0; i < FIELD_COUNT; i++) { /* each has its owner's flags, type and offset */
        uint32_t owner = random_below(&random, CLASS_COUNT);
        uint8_t type[] = {SIGNATURE_FIELD, ELEMENT_CLASS,
                          (uint8_t)coded_index_encode(CODED_TYPE_DEF_OR_REF, classes[owner])};
        uint32_t signature = heap_add_blob(&m.signatures, (byte_span){type, sizeof type});
        md_token field = module_add(&m, TABLE_FIELD, classes[owner], CELLS(owner, 0, signature));
        module_add(&m, TABLE_FIELD_LAYOUT, 0, CELLS(owner, field));
    }
    buffer file = {0};
    module_write(&m, &(write_options){0}, &file, NULL);
    module_free(&m);

    image img;
    assert_null(image_open_memory(&img, file.bytes, file.size));
    for (uint32_t row = 1; row <= FIELD_COUNT; row++) {
        uint32_t mark = image_cell(&img, COLUMN_FIELD_FLAGS, row);
        uint32_t owner = image_list_owner(&img, COLUMN_TYPE_DEF_FIELDS, row);
        cursor type = cursor_at(image_blob(&img, COLUMN_FIELD_SIGNATURE, row), 2);
        uint32_t layout = image_find(&img, COLUMN_FIELD_LAYOUT_FIELD, token_make(TABLE_FIELD, row));
        assert_int_equal(owner, CLASS_COUNT - mark + 1);
        assert_int_equal(cursor_type_token(&type), token_make(TABLE_TYPE_DEF, owner));
        assert_int_equal(image_cell(&img, COLUMN_FIELD_LAYOUT_OFFSET, layout), mark);
    }
    buffer_free(&file);
}

/* Sizes alone decide this, so the bytes need not exist. */
TEST(what_is_too_large_for_the_format_is_refused)
{
    module m;
    module_init(&m);
    buffer file = {0};
    m.md.blobs.bytes.size = (size_t)COMPRESSED_MAX + 1;
    assert_non_null(strstr(module_write(&m, &(write_options){0}, &file, NULL), "512 MB"));
    m.md.blobs.bytes.size = 0;
    m.resources.size = INT32_MAX;
    assert_non_null(strstr(module_write(&m, &(write_options){0}, &file, NULL), "2 GB"));
    module_free(&m);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compressed_integers_match_the_standard),
        cmocka_unit_test(every_opcode_decodes_and_needs_its_whole_operand),
        cmocka_unit_test(rows_added_in_any_order_are_written_under_their_owners),
        cmocka_unit_test(what_is_too_large_for_the_format_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
