/* Each edit of ilk/rewrite.h, judged by what the edited program prints. */
#include "weave/workbench.h"

#include "base/buffer.h"

#define SHOP(r) ilk_rewriter *r = open_file("shop.il")
#define TOTAL(r) ilk_find_methods(r, "Shop.Cart::Total")
#define ORDER(r) ilk_find_methods(r, "Shop.Cart::Order")
#define ALL(r) ilk_find_methods(r, "*")

TEST(finds_and_names_definitions)
{
    SHOP(r);
    ilk_selection fields = ilk_find_fields(r, "Shop.*::*");
    assert_int_equal(fields.count, 2);
    assert_string_equal(ilk_name_of(r, fields.tokens[1]), "Shop.Cart::seven");
    assert_string_equal(ilk_name_of(r, ilk_find_types(r, "*Cart").tokens[0]), "Shop.Cart");
    ilk_method_filter filter = {(const char *[]){"Shop.*", "*Main"}, (const char *[]){"*.ctor"}, 2, 1};
    assert_int_equal(ilk_filter_methods(r, &filter).count, 4);
    assert_null(ilk_name_of(r, 0x06000099));
    assert_prints(r, "30\n7\nsold out\n");
}

TEST(code_before_changes_arguments_or_returns)
{
    SHOP(r);
    ilk_insert_before(r, TOTAL(r), "ldarg price  ldc.i4.1  add  starg price");
    ilk_insert_before(r, ORDER(r), "ldarg count  ldc.i4.5  bge go_on  ldc.i4.m1  ret  go_on:");
    ilk_insert_before(
        r, ilk_find_methods(r, "*::Same"),
        "ldtoken !!T  call class [mscorlib]System.Type "
        "[mscorlib]System.Type::GetTypeFromHandle(valuetype [mscorlib]System.RuntimeTypeHandle)" SHOW_OBJECT);
    assert_prints(r, "33\nSystem.Int32\n7\n-1\n");
}

TEST(code_after_sees_the_outcome_and_changes_the_result)
{
    SHOP(r);
    ilk_insert_after(r, TOTAL(r), "$result  neg  stloc $result");
    ilk_insert_after(r, TOTAL(r), "$returned_object" SHOW_OBJECT);
    ilk_insert_after(r, ORDER(r), "$name" SAY "$returned" SHOW);
    assert_prints(r, "-30\n-30\n7\nShop.Cart::Order\n0\nsold out\n");
}

TEST(code_after_precedes_a_tail_call_unless_it_needs_the_result)
{
    ilk_rewriter *r = open_file("hooks/tail_calls.il");
    ilk_insert_after(r, ilk_find_methods(r, "Tails::Jump"), "$name" SAY);
    ilk_insert_after(r, ilk_find_methods(r, "Tails::SharedReturn"), "$result" SHOW);
    ilk_replace_body(r, ilk_find_methods(r, "Main"),
                     "ldc.i4.0  call int32 Tails::Jump(int32)  call int32 Tails::SharedReturn(int32)  pop  ret");
    assert_prints(r, "Tails::Jump\ncallee\ncallee\n5\n");
}

TEST(offsets_are_those_of_the_input_and_branches_reach_the_new_code)
{
    SHOP(r);
    ilk_insert_before(r, TOTAL(r), "ldstr \"start\"" SAY);
    ilk_insert_at(r, TOTAL(r), 0x0A, "ldloc.1" SHOW);
    ilk_insert_at(r, TOTAL(r), 0x16, "ldc.i4.2  mul");
    assert_prints(r, "start\n0\n1\n2\n3\n60\n7\nsold out\n");
}

TEST(fragments_have_their_own_locals_labels_and_handlers)
{
    SHOP(r);
    ilk_redirect(r, ALL(r), ILK_CALLS, "System.Console::WriteLine",
                 "$proceed "
                 ".locals init (int32 n)  again: .try { ldnull throw } catch object { pop  leave on }"
                 "on: ldloc n  ldc.i4.1  add  dup  stloc n  ldc.i4.2  blt again  ldloc n" SHOW);
    assert_prints(r, "30\n2\n7\n2\nsold out\n2\n");
}

TEST(catches_end_in_any_way)
{
    static const struct {
        const char *type, *code, *output;
    } cases[] = {
        {"[mscorlib]System.Exception", "", "30\n7\n0\n"},
        {"object", "ldc.i4.5  stloc $result", "30\n7\n5\n"},
        {"[mscorlib]System.InvalidOperationException", "ldarg count  ret", "30\n7\n2\n"},
        {"[mscorlib]System.Exception",
         "$exception  callvirt string [mscorlib]System.Exception::get_Message()" SAY "rethrow",
         "30\n7\nsold out\nsold out\n"},
        {"[mscorlib]System.ArgumentException", "ldc.i4.1  ret", "30\n7\nsold out\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SHOP(r);
        ilk_add_catch(r, ORDER(r), cases[i].type, cases[i].code);
        assert_prints(r, cases[i].output);
    }
}

TEST(bodies_use_what_is_added_later)
{
    SHOP(r);
    ilk_replace_body(r, TOTAL(r), "$$  call instance int32 .this::Discounted(int32)  ret");
    ilk_add_members(r, ilk_find_types(r, "Shop.Cart"),
                    ".field int32 discount  .field static int32 eight at Eight  .data Eight = int32(8)"
                    ".method int32 Discounted(int32 price) { ldarg price  ldsfld int32 Shop.Cart::eight  sub  ret }");
    ilk_insert_after(r, ilk_find_methods(r, "*::Discounted"), "ldarg price  call void Log::Write(int32)");
    ilk_add_declarations(r, ".class Log { .method public static void Write(int32) { ldarg.0" SHOW "ret } }");
    assert_prints(r, "10\n2\n7\nsold out\n");
}

TEST(a_new_entry_point_replaces_the_old)
{
    SHOP(r);
    ilk_add_members(r, ilk_find_types(r, "Program"),
                    ".method static void Start() { .entrypoint  ldc.i4.1" SHOW "call void Program::Main()  ret }");
    assert_prints(r, "1\n30\n7\nsold out\n");
}

TEST(redirects_each_kind_of_use)
{
    SHOP(r);
    ilk_redirect(r, ALL(r), ILK_WRITES, "*::count", "ldc.i4.1  add  $proceed");
    ilk_redirect(r, ALL(r), ILK_READS, "int32 Shop.Cart::count", "$proceed  ldc.i4.2  mul");
    ilk_redirect(r, ALL(r), ILK_READS, "Shop.Cart::seven", "ldc.i4.s 70");
    ilk_redirect(r, ALL(r), ILK_CALLS, "!!0 Shop.Cart::Same<[1]>(!!0)", "neg");
    ilk_redirect(r, ALL(r), ILK_CALLS, "void [mscorlib]System.Console::WriteLine(string)", "pop  $name" SAY);
    ilk_redirect(r, ALL(r), ILK_CREATIONS, "Shop.Cart::.ctor", "$proceed  dup" SHOW_OBJECT);
    assert_prints(r, "Shop.Cart\n80\n-70\nProgram::Main\n");
}

TEST(short_branches_grow_and_the_stack_deepens)
{
    enum { DEPTH = 100 };
    buffer code = {0};
    for (int i = 0; i < 2 * DEPTH; i++)
        buffer_add_text(&code, i < DEPTH ? "ldc.i4 1000 " : "pop ");
    SHOP(r);
    ilk_insert_at(r, TOTAL(r), 0x06, buffer_text(&code));
    buffer_free(&code);
    assert_prints(r, "30\n7\nsold out\n");
}

TEST(a_parameter_gets_a_default_in_the_row_that_it_has)
{
    ilk_rewriter *r = open_file(BUILT "lines.exe");
    ilk_insert_before(r, ilk_find_methods(r, "Lines::Fail"), ".param [1] = int32(42)");
    ilk_replace_body(r, ilk_find_methods(r, "Lines::Main"),
                     ".typedef [mscorlib]System.Reflection.MethodBase as Method"
                     " .typedef [mscorlib]System.Reflection.ParameterInfo as Parameter"
                     " ldtoken method void Lines::Fail(int32)"
                     " call class Method Method::GetMethodFromHandle(valuetype [mscorlib]System.RuntimeMethodHandle)"
                     " callvirt instance class Parameter[] Method::GetParameters() ldc.i4.0 ldelem.ref"
                     " dup callvirt instance string Parameter::get_Name()" SAY
                     " callvirt instance object Parameter::get_DefaultValue()" SHOW_OBJECT "ret");
    assert_prints(r, "n\n42\n");
}

/* The second round reads the PDB that the first made from the MDB, and writes over its own input. */
TEST(lines_follow_their_code)
{
    for (int round = 0; round < 2; round++) {
        ilk_rewriter *r = open_file(round ? scratch_path(".exe") : BUILT "lines.exe");
        ilk_add_members(r, ilk_find_types(r, "<Module>"), round ? "" : ".method static void First() { ret }");
        ilk_insert_before(r, ilk_find_methods(r, "Lines::*"), "ldc.i8 1  ldc.i8 2  ldc.i8 3  pop pop pop");
        ilk_insert_after(r, ilk_find_methods(r, "Lines::*"), "nop");
        assert_prints(r, "11\nFalse\n");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_and_names_definitions),
        cmocka_unit_test(code_before_changes_arguments_or_returns),
        cmocka_unit_test(code_after_sees_the_outcome_and_changes_the_result),
        cmocka_unit_test(code_after_precedes_a_tail_call_unless_it_needs_the_result),
        cmocka_unit_test(offsets_are_those_of_the_input_and_branches_reach_the_new_code),
        cmocka_unit_test(fragments_have_their_own_locals_labels_and_handlers),
        cmocka_unit_test(catches_end_in_any_way),
        cmocka_unit_test(bodies_use_what_is_added_later),
        cmocka_unit_test(a_new_entry_point_replaces_the_old),
        cmocka_unit_test(redirects_each_kind_of_use),
        cmocka_unit_test(short_branches_grow_and_the_stack_deepens),
        cmocka_unit_test(a_parameter_gets_a_default_in_the_row_that_it_has),
        cmocka_unit_test(lines_follow_their_code),
    };
    return cmocka_run_group_tests(tests, NULL, remove_scratch_files);
}
