/* All of a portable PDB survives rewriting, and what holds IL offsets moves with the code. */
#include "weave/workbench.h"

#include "base/output_file.h"
#include "format/load.h"
#include "ilk/asm.h"

#include <unistd.h>

static const char subject[] = ".assembly extern mscorlib {} .assembly subject {}"
                              ".class First { .method static void Start() { ret } }"
                              ".class Machine { .method static void MoveNext() { .locals init (int32, int32)"
                              "  .line 1 'a.cs' nop  ldc.i4.1 stloc.1  call void First::Start()  nop  ret } }";

enum { START = 0x06000001, MOVE_NEXT = 0x06000002, FIRST_CLASS = 0x02000002, CODE_BYTES = 10 };

static const uint8_t hoisted_scopes[] = "\x1E\xA6\xA9\x6D\xC7\xF8\x74\x48\xBE\x62\x68\xBC\x56\x30\xDF\x71";
static const uint8_t async_steps[] = "\xC5\x2A\xFD\x54\x25\xE9\x1A\x40\x9C\x2A\xF9\x4F\x17\x10\x72\xF8";
static const uint8_t other_kind[] = "any other kind..";

#define BLOB(md, text) heap_add_blob(&(md)->blobs, (byte_span){(const uint8_t *)(text), sizeof(text) - 1})
#define STRING(md, text) heap_add_string(&(md)->strings, text, sizeof(text) - 1)

static void add_custom(metadata *md, md_token parent, const uint8_t *kind, uint32_t value)
{
    metadata_add_row(md, TABLE_CUSTOM_DEBUG, CELLS(parent, heap_add_guid(&md->guids, kind), value));
}

/* What a compiler would say of the subject, with a row in each table. */
static void describe_subject(metadata *md)
{
    uint32_t guid = heap_add_guid(&md->guids, other_kind);
    assert_int_equal(BLOB(md, "a.cs"), 1);
    md_token document = metadata_add_row(md, TABLE_DOCUMENT, CELLS(BLOB(md, "/\1"), guid, BLOB(md, "hash"), guid));
    metadata_add_row(md, TABLE_METHOD_DEBUG, CELLS(0, 0));
    metadata_add_row(md, TABLE_METHOD_DEBUG, CELLS(document, BLOB(md, "\1\0\0\1\7\1")));
    md_token outer = metadata_add_row(md, TABLE_IMPORT_SCOPE, CELLS(0, 0));
    md_token imports = metadata_add_row(md, TABLE_IMPORT_SCOPE, CELLS(outer, BLOB(md, "\1\1")));
    metadata_add_row(md, TABLE_LOCAL_SCOPE, CELLS(MOVE_NEXT, imports, 1, 1, 0, CODE_BYTES));
    metadata_add_row(md, TABLE_LOCAL_VARIABLE, CELLS(1, 0, STRING(md, "hidden")));
    metadata_add_row(md, TABLE_LOCAL_SCOPE, CELLS(MOVE_NEXT, imports, 2, 1, 1, 7));
    md_token variable = metadata_add_row(md, TABLE_LOCAL_VARIABLE, CELLS(0, 1, STRING(md, "inner")));
    metadata_add_row(md, TABLE_LOCAL_SCOPE, CELLS(MOVE_NEXT, imports, 3, 1, 3, 5));
    md_token constant = metadata_add_row(md, TABLE_LOCAL_CONSTANT, CELLS(STRING(md, "limit"), BLOB(md, "\5*")));
    metadata_add_row(md, TABLE_LOCAL_SCOPE, CELLS(MOVE_NEXT, imports, 3, 2, 8, 0));
    metadata_add_row(md, TABLE_STATE_MACHINE, CELLS(MOVE_NEXT, START));

    add_custom(md, token_make(TABLE_MODULE, 1), other_kind, BLOB(md, "link"));
    add_custom(md, document, other_kind, BLOB(md, "source"));
    add_custom(md, constant, other_kind, BLOB(md, "of limit"));
    add_custom(md, MOVE_NEXT, hoisted_scopes, BLOB(md, "\0\0\0\0\0\0\0\0\0\0\0\0\12\0\0\0\1\0\0\0\7\0\0\0"));
    add_custom(md, MOVE_NEXT, async_steps, BLOB(md, "\11\0\0\0\1\0\0\0\3\0\0\0\2"));
    add_custom(md, FIRST_CLASS, other_kind, BLOB(md, "of First"));
    add_custom(md, variable, other_kind, BLOB(md, "of inner"));
}

/* With a source of randomness, some bytes of the PDB are damaged. */
static ilk_rewriter *open_subject(random_source *random)
{
    ilk_assembly made;
    ilk_asm_options options = {.paths = (const char *[]){"subject.il"}, .path_count = 1, .text = subject};
    assert_int_equal(ilk_assemble(&options, &made), ILK_OK);
    image plain;
    assert_null(image_open_memory(&plain, made.pdb, made.pdb_size));
    metadata md = {0};
    describe_subject(&md);
    buffer pdb = {0};
    metadata_write(&md, &(metadata_format){"PDB v1.0", 2, 0, plain.pdb_stream, NULL}, &pdb);
    for (int left = random ? 3 : 0; left > 0; left--)
        pdb.bytes[random_below(random, (uint32_t)pdb.size)] = (uint8_t)(random_u32(random) >> left * 10);
    assert_true(file_write(scratch_path(".pdb"), pdb.bytes, pdb.size));
    assert_true(file_write(scratch_path(".exe"), made.image, made.image_size));
    buffer_free(&pdb);
    metadata_free(&md);
    ilk_assembly_free(&made);
    return open_file(scratch_path(".exe"));
}

static void list_blob(buffer *out, byte_span blob)
{
    for (uint32_t i = 0; i < blob.size; i++)
        buffer_printf(out, blob.bytes[i] < ' ' ? "<%d>" : "%c", blob.bytes[i]);
}

static void list_cell(buffer *out, const image *pdb, column_id column, uint32_t row)
{
    cell_kind kind = (cell_kind)column_infos[column].kind;
    buffer_add_text(out, " ");
    if (kind == CELL_STRING)
        buffer_add_text(out, image_string(pdb, column, row));
    else if (kind == CELL_BLOB)
        list_blob(out, image_blob(pdb, column, row));
    else if (kind == CELL_GUID)
        buffer_printf(out, "%02X", image_guid(pdb, column, row).size ? *image_guid(pdb, column, row).bytes : 0);
    else if (kind == CELL_CODED)
        buffer_printf(out, "%X", image_token(pdb, column, row));
    else
        buffer_printf(out, "%u", image_cell(pdb, column, row));
}

/* Compares a table of the saved PDB. A GUID shows as its first byte. */
static void assert_rows(table_id table, const char *expected)
{
    image img, pdb;
    arena a = {0};
    assert_null(image_open_file(&img, scratch_path(".exe")));
    assert_true(pdb_open(&pdb, &a, &img, scratch_path(".exe")));
    assert_int_equal(image_find_disorder(&pdb), 0);
    buffer rows = {0};
    for (uint32_t row = 1; row <= image_row_count(&pdb, table); row++) {
        for (uint32_t i = 0; i < columns_of_tables[table].count; i++)
            list_cell(&rows, &pdb, (column_id)(columns_of_tables[table].first + i), row);
        buffer_add_text(&rows, ";");
    }
    assert_string_equal(buffer_text(&rows), expected);
    buffer_free(&rows);
    image_close(&pdb);
    image_close(&img);
    arena_free(&a);
}

static void save(ilk_rewriter *r)
{
    assert_int_equal(ilk_rewriter_save(r, scratch_path(".exe")), ILK_OK);
    ilk_rewriter_close(r);
    assert_rows(TABLE_DOCUMENT, " /<1> 61 hash 61;");
    assert_rows(TABLE_IMPORT_SCOPE, " 0 ; 1 <1><1>;");
}

#define WORD(n) "<" #n "><0><0><0>"

TEST(offsets_and_rows_follow_several_edits)
{
    ilk_rewriter *r = open_subject(NULL);
    ilk_selection method = ilk_find_methods(r, "*::MoveNext");
    ilk_add_members(r, ilk_find_types(r, "First"), ".method static void Between() { ret }");
    ilk_insert_before(r, method, ".locals init (int32 added) .line 9 'a.cs' nop nop");
    ilk_insert_at(r, method, 2, "nop nop nop");
    save(r);
    assert_rows(TABLE_LOCAL_SCOPE, " 3 2 1 1 0 15; 3 2 2 1 0 15; 3 2 3 1 3 10; 3 2 4 1 8 5; 3 2 4 2 13 0;");
    assert_rows(TABLE_LOCAL_VARIABLE, " 0 2 added; 1 0 hidden; 0 1 inner;");
    assert_rows(TABLE_LOCAL_CONSTANT, " limit <5>*;");
    assert_rows(TABLE_STATE_MACHINE, " 3 1;");
    assert_rows(TABLE_CUSTOM_DEBUG, " 1 61 link; 30000001 61 source; 34000001 61 of limit; 2000002 61 of First;"
                                    " 6000003 1E " WORD(0) WORD(0) WORD(0) WORD(15) WORD(3)
                                        WORD(10) ";"
                                                 " 6000003 C5 " WORD(14) WORD(3) WORD(8) "<3>; 33000003 61 of inner;");
}

TEST(a_scope_goes_with_the_last_of_its_code)
{
    ilk_rewriter *r = open_subject(NULL);
    ilk_redirect(r, ilk_find_methods(r, "*"), ILK_CALLS, "First::Start", "");
    save(r);
    assert_rows(TABLE_LOCAL_SCOPE, " 2 2 1 1 0 5; 2 2 2 1 1 2; 2 2 3 1 3 0;");
    assert_rows(TABLE_LOCAL_CONSTANT, "");
}

TEST(a_new_body_loses_what_was_said_of_the_old)
{
    ilk_rewriter *r = open_subject(NULL);
    ilk_replace_body(r, ilk_find_methods(r, "*::MoveNext"), "ret");
    save(r);
    assert_rows(TABLE_LOCAL_SCOPE, "");
    assert_rows(TABLE_CUSTOM_DEBUG, " 1 61 link; 30000001 61 source; 2000002 61 of First;");
}

TEST(a_method_that_is_left_alone_keeps_its_records)
{
    save(open_subject(NULL));
    assert_rows(TABLE_METHOD_DEBUG, " 0 ; 1 <1><0><0><1><7><1>;");
    assert_rows(TABLE_LOCAL_SCOPE, " 2 2 1 1 0 10; 2 2 2 1 1 7; 2 2 3 1 3 5; 2 2 3 2 8 0;");
}

/* Writes the subject again as a compiler does for -debug:embedded. */
static void embed_symbols(void)
{
    image img;
    debug_info symbols;
    module m;
    buffer file = {0}, pdb = {0};
    assert_null(image_open_file(&img, scratch_path(".exe")));
    debug_info_find(&symbols, &img, scratch_path(".exe"));
    module_init(&m);
    assert_null(module_load(&m, &img, &symbols));
    write_options how = {.pdb_name = "subject.pdb", .embeds_pdb = true, .has_pdb_checksum = true};
    assert_null(module_write(&m, &how, &file, &pdb));
    assert_true(file_write(scratch_path(".exe"), file.bytes, file.size));
    assert_int_equal(unlink(scratch_path(".pdb")), 0);
    buffer_free(&file);
    module_free(&m);
    debug_info_close(&symbols);
    image_close(&img);
}

TEST(embedded_symbols_stay_embedded)
{
    ilk_rewriter_close(open_subject(NULL));
    embed_symbols();
    ilk_rewriter *r = open_file(scratch_path(".exe"));
    ilk_insert_before(r, ilk_find_methods(r, "*::MoveNext"), "nop");
    save(r);
    assert_int_equal(access(scratch_path(".pdb"), F_OK), -1);
    assert_rows(TABLE_LOCAL_SCOPE, " 2 2 1 1 0 11; 2 2 2 1 2 7; 2 2 3 1 4 5; 2 2 3 2 9 0;");
    image img;
    assert_null(image_open_file(&img, scratch_path(".exe")));
    assert_true(pdb_has_checksum(&img));
    image_close(&img);
}

TEST(damaged_symbols_do_not_stop_an_edit)
{
    enum { ROUNDS = 300 };
    random_source random = {1};
    for (int round = 0; round < ROUNDS; round++) {
        ilk_rewriter *r = open_subject(&random);
        ilk_insert_after(r, ilk_find_methods(r, "*"), "nop");
        assert_int_equal(ilk_rewriter_save(r, scratch_path(".exe")), ILK_OK);
        ilk_rewriter_close(r);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(offsets_and_rows_follow_several_edits),
        cmocka_unit_test(a_scope_goes_with_the_last_of_its_code),
        cmocka_unit_test(a_new_body_loses_what_was_said_of_the_old),
        cmocka_unit_test(a_method_that_is_left_alone_keeps_its_records),
        cmocka_unit_test(embedded_symbols_stay_embedded),
        cmocka_unit_test(damaged_symbols_do_not_stop_an_edit),
    };
    return cmocka_run_group_tests(tests, NULL, remove_scratch_files);
}
