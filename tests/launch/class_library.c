/* The rule by which a file gets its class library. */
#include "launch/class_library.h"

#include "harness/unit.h"
#include "mono/binding.h"

#define FOLDER "/usr/lib/mono/4.5"

static void assert_chosen(library_request request, const char *folder)
{
    arena memory = {0};
    class_library chosen = choose_class_library(&memory, request);
    assert_ptr_equal(chosen.binding, &mono_binding);
    if (folder)
        assert_string_equal(chosen.folder, folder);
    else
        assert_null(chosen.folder);
    arena_free(&memory);
}

TEST(the_default_is_the_installed_one)
{
    assert_chosen((library_request){0}, NULL);
    assert_chosen((library_request){.path = "absent.exe", .allows_own_folder = true}, NULL);
}

TEST(a_named_folder_comes_first)
{
    assert_chosen((library_request){FOLDER "/System.dll", "named", .allows_own_folder = true}, "named");
}

TEST(only_an_assembly_that_is_not_run_takes_the_library_beside_it)
{
    assert_chosen((library_request){.path = FOLDER "/System.dll", .allows_own_folder = true}, FOLDER "/.");
    assert_chosen((library_request){.path = FOLDER "/System.dll"}, NULL);
    assert_chosen((library_request){.path = FOLDER "/text.il", .allows_own_folder = true}, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_is_the_installed_one),
        cmocka_unit_test(a_named_folder_comes_first),
        cmocka_unit_test(only_an_assembly_that_is_not_run_takes_the_library_beside_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
