/* What must hold of any assembly and any run of edits. */
#include "weave/workbench.h"

#include "base/file.h"
#include "base/output_file.h"
#include "format/body.h"
#include "format/opcodes.h"
#include "ilk/dis.h"

#include <stdlib.h>

#define TANGLE BUILT "tangle.exe"

static char *disassembly_of(const char *path)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_int_equal(ilk_disassemble(&(ilk_dis_options){.path = path, .stream = stream, .omits_lines = true}), ILK_OK);
    assert_int_equal(fclose(stream), 0);
    char *flags = strstr(text, ".corflags"); /* which say whether it is signed */
    if (flags)
        memset(flags, ' ', strcspn(flags, "\n"));
    return text;
}

TEST(without_edits_nothing_is_lost)
{
    static const char *const paths[] = {TANGLE, BUILT "data.dll", "/usr/lib/mono/4.5/System.Core.dll",
                                        "/usr/lib/mono/4.5/mscorlib.dll"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        ilk_rewriter *r = open_file(paths[i]);
        assert_int_equal(ilk_rewriter_save(r, scratch_path(".exe")), ILK_OK);
        ilk_rewriter_close(r);
        char *before = disassembly_of(paths[i]);
        char *after = disassembly_of(scratch_path(".exe"));
        assert_int_equal(strcmp(before, after), 0);
        free(before);
        free(after);
    }
}

/* Of an instruction that does not follow a prefix. */
static uint32_t random_offset(random_source *random, const image *img, uint32_t method)
{
    arena a = {0};
    method_body body;
    assert_null(image_method_body(&a, img, token_row(method), &body));
    uint32_t limit = random_below(random, body.code.size), chosen = 0;
    for (cil_instruction in = {0}; cil_decode(body.code, in.next_offset, &in) && in.next_offset <= limit;)
        chosen = cil_ops[in.op].flow == CIL_FLOW_PREFIX ? chosen : in.next_offset;
    arena_free(&a);
    return chosen;
}

static void make_idle_edit(random_source *random, ilk_rewriter *r, const image *img, ilk_selection methods)
{
    static const char long_code[] = "ldc.r8 1 ldc.r8 2 ldc.r8 3 ldc.r8 4 ldc.r8 5 ldc.r8 6 ldc.r8 7 ldc.r8 8 ldc.r8 9 "
                                    "add add add add add add add add pop";
    static const char *const idle_code[] = {"", "$args pop $name pop",
                                            "ldc.i4.0 switch (a, b) a: b:", ".locals init (int64 n) ldc.i8 1 stloc n",
                                            long_code};
    const char *code = idle_code[random_below(random, COUNT_OF(idle_code))];
    ilk_selection one = {&methods.tokens[random_below(random, (uint32_t)methods.count)], 1};
    switch (random_below(random, 8)) {
    case 0:
        ilk_insert_before(r, one, code);
        break;
    case 1:
        ilk_insert_after(r, one, code);
        break;
    case 2:
        ilk_add_catch(r, one, "object", "rethrow");
        break;
    case 3:
        ilk_redirect(r, methods, ILK_CALLS, "*::[AC]*", "nop $proceed nop");
        break;
    default:
        ilk_insert_at(r, one, random_offset(random, img, one.tokens[0]), code);
    }
}

TEST(idle_edits_change_no_output)
{
    enum { ROUNDS = 8, EDITS = 150 };
    image img;
    assert_null(image_open_file(&img, TANGLE));
    char *expected = strdup(output_on_mono(TANGLE));
    random_source random = {1};
    for (int round = 0; round < ROUNDS; round++) {
        ilk_rewriter *r = open_file(TANGLE);
        ilk_selection methods = ilk_find_methods(r, "[DT]*");
        for (int i = 0; i < EDITS; i++)
            make_idle_edit(&random, r, &img, methods);
        assert_prints(r, expected);
    }
    free(expected);
    image_close(&img);
}

/* Closes the rewriter. */
static bool is_refused_with_reason(ilk_rewriter *r)
{
    ilk_assembly out;
    bool is_refused = ilk_rewriter_write(r, "out.exe", &out) != ILK_OK;
    assert_true(is_refused ? *messages() && !out.image : out.image != NULL);
    ilk_assembly_free(&out);
    ilk_rewriter_close(r);
    return is_refused;
}

TEST(damaged_input_is_rewritten_or_refused_with_a_reason)
{
    enum { ROUNDS = 500, DAMAGED_BYTES = 3 };
    random_source random = {2};
    int refusals = 0;
    for (int round = 0; round < ROUNDS; round++) {
        buffer file = {0};
        assert_true(file_read(TANGLE, &file));
        for (int i = 0; i < DAMAGED_BYTES; i++)
            file.bytes[random_below(&random, (uint32_t)file.size)] = (uint8_t)(random_u32(&random) >> round % 8 * 4);
        assert_true(file_write(scratch_path(".exe"), file.bytes, file.size));
        buffer_free(&file);

        ilk_rewriter *r = open_file(scratch_path(".exe"));
        ilk_selection methods = ilk_find_methods(r, "*");
        ilk_insert_after(r, methods, "$returned_object pop");
        ilk_insert_before(r, methods, "$args pop");
        ilk_redirect(r, methods, ILK_CALLS, "*", "$proceed");
        refusals += is_refused_with_reason(r);
    }
    assert_in_range(refusals, 1, ROUNDS - 1);
}

static void apply_somehow(ilk_rewriter *r, uint32_t choice, const char *text)
{
    ilk_selection methods = ilk_find_methods(r, "Tangle::[CG]*");
    switch (choice % 8) {
    case 0:
        ilk_insert_before(r, methods, text);
        break;
    case 1:
        ilk_insert_after(r, methods, text);
        break;
    case 2:
        ilk_insert_at(r, methods, 0, text);
        break;
    case 3:
        ilk_add_catch(r, methods, choice % 3 ? "object" : text, text);
        break;
    case 4:
        ilk_replace_body(r, methods, text);
        break;
    case 5:
        ilk_redirect(r, methods, ILK_CALLS, choice % 3 ? "*::Choose" : text, text);
        break;
    case 6:
        ilk_add_members(r, ilk_find_types(r, "*"), text);
        break;
    default:
        ilk_add_declarations(r, text);
    }
}

TEST(jumbled_fragments_are_taken_or_refused_with_a_reason)
{
    enum { ROUNDS = 400, MOST_WORDS = 6 };
    static const char *const words[] = {"$$",
                                        "$args",
                                        "$result",
                                        "$proceed",
                                        "$exception",
                                        "$returned_object",
                                        "ret",
                                        "pop",
                                        "dup",
                                        "ldnull",
                                        "a:",
                                        "br a",
                                        "leave a",
                                        "tail.",
                                        "rethrow",
                                        "endfinally",
                                        ".try {",
                                        "} fault {",
                                        "}",
                                        "ldloc 1",
                                        ".line 3",
                                        ".locals (int32 a)",
                                        ".param [0]",
                                        ".entrypoint",
                                        ".class A {",
                                        ".method void m() {",
                                        "#ifdef A",
                                        "\"",
                                        "/*",
                                        "box Missing",
                                        ".data A = int8(1)",
                                        ".maxstack 0"};
    random_source random = {3};
    int refusals = 0;
    for (int round = 0; round < ROUNDS; round++) {
        buffer text = {0};
        for (uint32_t left = 1 + random_below(&random, MOST_WORDS); left > 0; left--)
            buffer_printf(&text, "%s\n", words[random_below(&random, COUNT_OF(words))]);
        ilk_rewriter *r = open_file(TANGLE);
        apply_somehow(r, (uint32_t)round, buffer_text(&text));
        refusals += is_refused_with_reason(r);
        buffer_free(&text);
    }
    assert_in_range(refusals, 1, ROUNDS - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_edits_nothing_is_lost),
        cmocka_unit_test(idle_edits_change_no_output),
        cmocka_unit_test(damaged_input_is_rewritten_or_refused_with_a_reason),
        cmocka_unit_test(jumbled_fragments_are_taken_or_refused_with_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, remove_scratch_files);
}
