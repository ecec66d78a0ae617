/* ilk_explain_word knows every opcode, directive and built-in type, and what it says agrees with the other tools. */
#include "explain/families.h"
#include "format/keywords.h"
#include "harness/unit.h"
#include "ilk/asm.h"
#include "ilk/explain.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Free the result. */
static char *explanation_of(const char *word)
{
    char *text;
    size_t size;
    ilk_listing_options options = {.stream = open_memstream(&text, &size), .reporter = ilk_stream_reporter(stderr)};
    assert_int_equal(ilk_explain_word(word, &options), ILK_OK);
    assert_int_equal(fclose(options.stream), 0);
    return text;
}

static void assert_says(const char *word, const char *expected)
{
    char *text = explanation_of(word);
    if (!strstr(text, expected))
        fail_msg("'%s' is not in:\n%s", expected, text);
    free(text);
}

TEST(every_opcode_and_directive_is_known_by_each_of_its_names)
{
    reserved_word word;
    for (size_t i = 0; (word = reserved_word_at(i)).text; i++) {
        if (word.op != CIL_OP_COUNT)
            assert_says(word.text, cil_ops[word.op].name);
        else if (!isalpha((unsigned char)*word.text))
            assert_says(word.text, "  example  ");
    }
}

TEST(every_built_in_type_is_known)
{
    for (const flag_word *word = element_words; word->first; word++) {
        char name[64];
        (void)snprintf(name, sizeof name, "%s%s%s", keyword_texts[word->first], word->second ? " " : "",
                       word->second ? keyword_texts[word->second] : "");
        assert_says(name, "(built-in type)");
    }
}

TEST(every_part_of_a_mnemonic_has_a_meaning)
{
    for (cil_op op = 0; op < CIL_OP_COUNT; op++) {
        buffer parts = {0};
        add_name_parts(&parts, op);
        const char *number = strstr(buffer_text(&parts), ": number ");
        assert_true(!number || isdigit((unsigned char)number[strlen(": number ")]));
        buffer_free(&parts);
    }
    assert_says("ldc.i4.s", "ldc: load constant, i4: 4-byte integer, s: short operand");
    assert_says("bge.un", "un: unsigned or unordered");
    assert_says("div.un", "un: unsigned input");
}

TEST(stack_effects_agree_with_the_opcode_table)
{
    for (cil_op op = 0; op < CIL_OP_COUNT; op++) {
        const opcode_family *family = family_of(op);
        int input_count = *family->inputs != '\0';
        for (const char *at = family->inputs; *at; at++)
            input_count += *at == ',';
        if (cil_ops[op].pops != CIL_VARIES)
            assert_int_equal(input_count, cil_ops[op].pops);
        assert_int_equal(family->result != NULL, cil_ops[op].pushes != 0);
    }
}

static void assert_assembles(const char *example, const char *convention)
{
    int file = memfd_create("example", 0);
    assert_true(dprintf(file,
                        ".assembly extern mscorlib {} .assembly example {}\n"
                        ".class sealed Point extends [mscorlib]System.ValueType\n"
                        "{ .field public int32 x  .field public static int32 made }\n"
                        ".method static void Other(int32, int32, int32, int32) { ret }\n"
                        ".method static %s void Example(int32, int32, int32, int32) {\n"
                        ".locals init (int32 count, int32, int32, int32, object thing, native int address,\n"
                        "              int32[] numbers, valuetype Point point)\n"
                        "%s\nldnull throw }\n",
                        convention, example) > 0);
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    ilk_asm_options options = {
        .paths = (const char *[]){path}, .path_count = 1, .reporter = ilk_stream_reporter(stderr)};
    ilk_assembly assembly;
    assert_int_equal(ilk_assemble(&options, &assembly), ILK_OK);
    ilk_assembly_free(&assembly);
    close(file);
}

TEST(every_example_uses_its_opcode_and_is_valid)
{
    for (cil_op op = 0; op < CIL_OP_COUNT; op++) {
        char *text = explanation_of(cil_ops[op].name);
        const char *example = strstr(text, "\n  example ") + strlen("\n  example ");
        assert_non_null(strstr(example, cil_ops[op].name));
        assert_assembles(example, op == CIL_ARGLIST ? "vararg" : "");
        free(text);
    }
}

TEST(compliance_is_that_of_the_standard)
{
    static const char *const compliant[] = {"bool",  "char",  "object", "string",     "float32", "float64",
                                            "int16", "int32", "int64",  "native int", "uint8"};
    static const char *const others[] = {"int8", "native unsigned int", "typedref", "uint16", "uint32", "uint64"};
    for (size_t i = 0; i < COUNT_OF(compliant); i++)
        assert_says(compliant[i], "CLS-compliant  yes");
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_says(others[i], "CLS-compliant  no");
}

TEST(other_spellings_are_understood)
{
    assert_says("Ldc_I4_S", "ldc.i4.s (opcode)");
    assert_says("tail", "tail. (prefix)");
    assert_says("maxstack", ".maxstack (directive)");
    assert_says("System.UInt32", "uint32 (built-in type)");
    assert_says("long", "int64 (built-in type)");
    assert_says("Single", "float32 (built-in type)");
    assert_says("conv", "conv.i1 conv.i2");
    assert_false(ilk_knows_word(""));
    assert_false(ilk_knows_word("."));
    assert_false(ilk_knows_word("ldc.i5"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_opcode_and_directive_is_known_by_each_of_its_names),
        cmocka_unit_test(every_built_in_type_is_known),
        cmocka_unit_test(every_part_of_a_mnemonic_has_a_meaning),
        cmocka_unit_test(stack_effects_agree_with_the_opcode_table),
        cmocka_unit_test(every_example_uses_its_opcode_and_is_valid),
        cmocka_unit_test(compliance_is_that_of_the_standard),
        cmocka_unit_test(other_spellings_are_understood),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
