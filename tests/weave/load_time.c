/* Edits that are made as a program loads. Each program runs in a child process. */
#include "weave/workbench.h"

#include "ilk/runtime.h"

typedef struct planned_run {
    const char *path, *assemblies;
    const char *methods, *code_before;
} planned_run;

static void insert_planned_code(ilk_rewriter *rewriter, const char *assembly_name, void *data)
{
    const planned_run *plan = data;
    (void)dprintf(fileno(stdout), "editing %s\n", assembly_name);
    ilk_insert_before(rewriter, ilk_find_methods(rewriter, plan->methods), plan->code_before);
}

static int run_edited(const void *context)
{
    planned_run plan = *(const planned_run *)context;
    ilk_load_edits edits = {insert_planned_code, &plan, plan.assemblies};
    ilk_run_options options = {.path = plan.path, .edits = &edits, .reporter = fresh_reporter()};
    int status = 0;
    if (ilk_run(&options, &status) != ILK_OK)
        (void)dprintf(fileno(stdout), "%s", messages());
    return status;
}

TEST(edits_a_program_built_from_source)
{
    planned_run plan = {"shop.il", NULL, "*::Order", "ldarg count ret"};
    assert_string_equal(output_of(run_edited, &plan), "editing shop\n30\n7\n2\n");
}

TEST(edits_a_program_and_keeps_its_lines)
{
    planned_run plan = {BUILT "lines.exe", NULL, "Lines::Fail", "ldarg n" SHOW "ldc.i8 1 ldc.i8 2 pop pop"};
    assert_string_equal(output_of(run_edited, &plan), "editing lines\n1\n11\nFalse\n");
}

TEST(edits_a_library_when_it_is_first_needed)
{
    planned_run plan = {BUILT "lines.exe", "System", "System.Uri::IsHexDigit", "ldc.i4.1 ret"};
    assert_string_equal(output_of(run_edited, &plan), "editing System\n11\nTrue\n");
}

TEST(edits_the_core_library)
{
    planned_run plan = {"shop.il", "mscorlib", "System.Exception::get_Message", "ldstr \"in stock\" ret"};
    assert_string_equal(output_of(run_edited, &plan), "editing mscorlib\n30\n7\nin stock\n");
}

TEST(a_failed_edit_runs_nothing)
{
    planned_run plan = {BUILT "lines.exe", NULL, "Lines::Fail", "pop"};
    const char *output = output_of(run_edited, &plan);
    assert_non_null(strstr(output, "editing lines\n<before>:1:1: in Lines::Fail: stack underflow"));
    assert_non_null(strstr(output, "its edits have failed"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_a_program_built_from_source),
        cmocka_unit_test(edits_a_program_and_keeps_its_lines),
        cmocka_unit_test(edits_a_library_when_it_is_first_needed),
        cmocka_unit_test(edits_the_core_library),
        cmocka_unit_test(a_failed_edit_runs_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
