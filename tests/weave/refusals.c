/* What the rewriter refuses, and the words and place with which it does. */
#include "weave/workbench.h"

#include "base/file.h"
#include "base/output_file.h"

typedef ilk_status plain_edit(ilk_rewriter *rewriter, ilk_selection methods, const char *code);

TEST(bad_fragments_are_named)
{
    static const struct {
        plain_edit *edit;
        const char *code, *message;
    } cases[] = {
        {ilk_insert_before, "\n  ldc.i4.1",
         "<before>:2:3: in Shop.Cart::Total: this code unbalances the stack: it changes its depth by +1"},
        {ilk_insert_after, "ldnull ldnull", "<after>:1:1: in Shop.Cart::Total: this code unbalances the stack"},
        {ilk_insert_before, "nop pop", "<before>:1:5: in Shop.Cart::Total: stack underflow"},
        {ilk_insert_before, "ldarg.1 brtrue end ldnull end:", "unbalances the stack"},
        {ilk_insert_before, "ldarg prize pop", "no argument named 'prize'; did you mean 'price'?"},
        {ilk_insert_before, "br nowhere", "<before>:1:4: the label 'nowhere' is not defined"},
        {ilk_insert_before, "ldc.i5 1", "unknown instruction 'ldc.i5'"},
        {ilk_insert_before, "$nmae pop", "no placeholder $nmae; did you mean '$name'?"},
        {ilk_insert_before, "$result pop", "$result has a meaning only in code that runs after"},
        {ilk_insert_before, ".emitbyte 0", "cannot hold raw bytes"},
        {ilk_insert_before, "call void Shop.Cart::Totals()", "<before>:1:22: the class 'Shop.Cart' has no method"},
        {ilk_insert_after, "ldc.i4.0 ret", "<after>:1:10: code that runs as a finally cannot 'ret'"},
        {ilk_insert_before, "nop\n ldnull ldc.r8 1 add pop", "<before>:2:18: in Shop.Cart::Total: add"},
        {ilk_insert_after, "call void [mscorlib]System.Console::Shout()", "<after>:1:1: in Shop.Cart::Total: "},
        {ilk_replace_body, "ldc.r8 1 ret", "<body>:1:10: in Shop.Cart::Total: "},
        {ilk_replace_body, "", "a body needs at least a 'ret'"},
        {ilk_replace_body, "nop", "control runs off the end"},
        {ilk_replace_body, "ret", "ret needs exactly the result"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ilk_rewriter *r = open_file("shop.il");
        cases[i].edit(r, ilk_find_methods(r, "*::Total"), cases[i].code);
        assert_refused(r, cases[i].message);
    }
}

TEST(patterns_that_match_nothing_suggest_names)
{
    static const char *const patterns[] = {"Cart::Total", "shop.cart::total", "Shop.Crat::Tot*",
                                           "Total",       "Shop.Cart.Total",  "Shop.Cart::Total(int32)"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        ilk_rewriter *r = open_file("shop.il");
        assert_int_equal(ilk_find_methods(r, patterns[i]).count, 0);
        assert_refused(r, "did you mean 'Shop.Cart::Total'?");
    }
}

TEST(bad_places_are_named)
{
    static const struct {
        const char *method;
        uint32_t offset;
        const char *code, *message;
    } cases[] = {
        {"*::Total", 0x01, "nop", "Shop.Cart::Total has no instruction at IL_0001"},
        {"*::Total", 0x99, "nop", "has no instruction at IL_0099"},
        {"*::Total", 0x0E, "nop", "nothing can go between IL_000e and its prefix"},
        {"*::Total", 0x16, "pop", "it changes its depth by -1"},
        {"*::Total", 0x16, "pop ldnull", "Shop.Cart::Total, at IL_0016 before any edit: "},
        {"Priced::Price", 0, "nop", "Priced::Price has no IL to edit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ilk_rewriter *r = open_file("shop.il");
        ilk_insert_at(r, ilk_find_methods(r, cases[i].method), cases[i].offset, cases[i].code);
        assert_refused(r, cases[i].message);
    }
}

TEST(bad_redirections_are_named)
{
    static const struct {
        const char *target, *code, *message;
    } cases[] = {
        {"Shop.Cart::Ordre", "",
         "none of the chosen methods calls 'Shop.Cart::Ordre'; did you mean 'Shop.Cart::Order'?"},
        {"Shop.Cart::Total", "", "it changes its depth by +0, and must change it by -1"},
        {"int32 Shop.Cart::Order(int32) twice", "", "<target>:1:31: expected nothing more"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ilk_rewriter *r = open_file("shop.il");
        ilk_redirect(r, ilk_find_methods(r, "*"), ILK_CALLS, cases[i].target, cases[i].code);
        assert_refused(r, cases[i].message);
    }
}

TEST(added_methods_are_verified)
{
    ilk_rewriter *r = open_file("shop.il");
    ilk_add_members(r, ilk_find_types(r, "Shop.Cart"), ".method static int32 Bad() { ldnull ret }");
    assert_refused(r, "Shop.Cart::Bad, at IL_0001");
}

TEST(faults_of_the_input_are_not_held_against_an_edit)
{
    ilk_rewriter_options unchecked = {.path = "shop.il", .verification = ILK_VERIFY_NONE};
    ilk_rewriter *r = ilk_rewriter_open(&unchecked);
    ilk_replace_body(r, ilk_find_methods(r, "*::Total"), "ldnull ret");
    assert_int_equal(ilk_rewriter_save(r, scratch_path(".exe")), ILK_OK);
    ilk_rewriter_close(r);

    r = open_file(scratch_path(".exe"));
    ilk_insert_after(r, ilk_find_methods(r, "*"), "nop");
    assert_int_equal(ilk_rewriter_save(r, scratch_path(".exe")), ILK_OK);
    ilk_rewriter_close(r);
}

TEST(misuse_is_named)
{
    ilk_rewriter *r = open_file("missing.exe");
    assert_int_equal(ilk_insert_before(r, ilk_find_methods(r, "*"), "nop"), ILK_BAD_INPUT);
    assert_refused(r, "missing.exe:0:0: cannot read it");

    r = open_file("shop.il");
    ilk_insert_before(r, ilk_find_types(r, "Program"), "nop");
    assert_refused(r, "is not the token of a method");

    r = open_file("shop.il");
    ilk_add_members(r, ilk_find_types(r, "Shop.Cart"), ".field int32 count");
    assert_refused(r, "the field 'count' is defined a second time");

    static const char source[] = ".assembly empty { }";
    assert_true(file_write(scratch_path(".il"), source, sizeof source - 1));
    r = open_file(scratch_path(".il"));
    assert_int_equal(ilk_rewriter_save(r, scratch_path(".il")), ILK_BAD_INPUT);
    assert_refused(r, "the output would overwrite this source");

    r = open_file("shop.il");
    assert_int_equal(ilk_rewriter_save(r, scratch_path(".exe")), ILK_OK);
    assert_refused(r, "can only be closed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_fragments_are_named),
        cmocka_unit_test(patterns_that_match_nothing_suggest_names),
        cmocka_unit_test(bad_places_are_named),
        cmocka_unit_test(bad_redirections_are_named),
        cmocka_unit_test(added_methods_are_verified),
        cmocka_unit_test(faults_of_the_input_are_not_held_against_an_edit),
        cmocka_unit_test(misuse_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, remove_scratch_files);
}
