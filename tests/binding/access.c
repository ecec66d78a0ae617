/* Finding the class library's members by name. */
#include "binding/access.h"

#include "harness/unit.h"
#include "launch/class_library.h"
#include "mono/loading/library.h"

TEST(a_pattern_tells_overloads_apart)
{
    rt_world *world =
        open_world(choose_class_library(NULL, (library_request){0}), (rt_world_options){.library = &mono_library});
    rt_type *string = rt_core_type(world, RT_CORE_STRING);
    rt_method *method = find_method(string, "Ctor(Char[],Int32,Int32)");
    assert_true(method_matches(method, "Ctor"));
    assert_false(method_matches(method, "Cto"));
    assert_false(method_matches(method, "Ctor2"));
    assert_false(method_matches(method, "Ctor()"));
    assert_false(method_matches(method, "Ctor(Char*,Int32,Int32)"));
    assert_null(find_method(string, "Ctor(Char[],Int32,Int64)"));
    rt_close_world(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pattern_tells_overloads_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
