/* Sends the fuzzers' findings and seeds through their targets, and then some seeded mutations. It needs no clang. */
#include "harness/unit.h"

#include "base/file.h"
#include "format/signature.h"
#include "fuzz/targets.h"
#include "ilk/asm.h"

#include <glob.h>

static void replay_files(const char *pattern)
{
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        buffer text = {0};
        assert_true(file_read(found.gl_pathv[i], &text));
        fuzz_text(buffer_span(&text, 0));
        buffer_free(&text);
    }
    globfree(&found);
}

TEST(findings_stay_fixed)
{
    replay_files(TESTS "fuzz/findings/*.il");
}

TEST(examples_keep_the_promises)
{
    replay_files(TESTS "../examples/*.il");
}

TEST(each_line_and_a_start_of_it)
{
    buffer lines = {0};
    assert_true(file_read(TESTS "fuzz/lines.txt", &lines));
    random_source random = {1};
    for (char *rest = buffer_text(&lines), *line; (line = strsep(&rest, "\n")) && *line;) {
        fuzz_text((byte_span){(const uint8_t *)line, (uint32_t)strlen(line)});
        fuzz_text((byte_span){(const uint8_t *)line, random_below(&random, (uint32_t)strlen(line))});
    }
    buffer_free(&lines);
}

TEST(damaged_cells_and_bytes)
{
    enum { ROUNDS = 150 };
    ilk_assembly sound;
    ilk_asm_options source = {.paths = (const char *[]){TESTS "weave/shop.il"}, .path_count = 1, .pdb = ILK_PDB_ALWAYS};
    assert_int_equal(ilk_assemble(&source, &sound), ILK_OK);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        buffer input = {0};
        buffer_add(&input, sound.image, sound.image_size);
        buffer_add_text(&input, SYMBOLS_MARK);
        buffer_add(&input, sound.pdb, sound.pdb_size);
        buffer_add_zeros(&input, round); /* the size picks the options */
        damage_image(buffer_span(&input, 0), round);
        fuzz_image(buffer_span(&input, 0));
        buffer_free(&input);
    }
    ilk_assembly_free(&sound);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(findings_stay_fixed),
        cmocka_unit_test(examples_keep_the_promises),
        cmocka_unit_test(each_line_and_a_start_of_it),
        cmocka_unit_test(damaged_cells_and_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
