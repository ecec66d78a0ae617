/* The rule by which a file gets its class library. */
#include "launch/class_library.h"

#include "harness/unit.h"
#include "ilk/asm.h"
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

static bool is_dotnet_chosen(const char *named, const char *text)
{
    const char *path = "text.il";
    ilk_asm_options source = {.paths = &path,
                              .path_count = 1,
                              .text = text,
                              .checks = ILK_CHECKS_OFF,
                              .reporter = ilk_stream_reporter(stderr)};
    ilk_assembly built;
    assert_int_equal(ilk_assemble(&source, &built), ILK_OK);
    library_request request = {path, named, .built = {built.image, (uint32_t)built.image_size}};
    class_library chosen = choose_class_library(NULL, request);
    assert_null(chosen.folder);
    ilk_assembly_free(&built);
    return is_dotnet_library(chosen.loading);
}

#define REFERRING_TO(reference) ".assembly extern " reference " .assembly user {}"

TEST(references_tell_dotnet_from_the_rest)
{
    assert_true(is_dotnet_chosen(NULL, REFERRING_TO("System.Runtime { .ver 10:0:0:0 }")));
    assert_true(is_dotnet_chosen(NULL, REFERRING_TO("System.Runtime { .ver 4:2:0:0 }")));
    assert_true(is_dotnet_chosen(NULL, REFERRING_TO("System.Private.CoreLib {}")));
    assert_false(is_dotnet_chosen(NULL, REFERRING_TO("System.Runtime { .ver 4:1:0:0 }")));
    assert_false(is_dotnet_chosen(NULL, REFERRING_TO("netstandard { .ver 2:1:0:0 }")));
    assert_false(is_dotnet_chosen(NULL, REFERRING_TO("mscorlib { .ver 4:0:0:0 }")));
}

TEST(a_name_overrides_the_references)
{
    assert_false(is_dotnet_chosen("mono", REFERRING_TO("System.Runtime { .ver 10:0:0:0 }")));
    assert_true(is_dotnet_chosen("dotnet", REFERRING_TO("mscorlib {}")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_is_the_installed_one),
        cmocka_unit_test(a_named_folder_comes_first),
        cmocka_unit_test(only_an_assembly_that_is_not_run_takes_the_library_beside_it),
        cmocka_unit_test(references_tell_dotnet_from_the_rest),
        cmocka_unit_test(a_name_overrides_the_references),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
