/* The tables of natives against the installed class library: a row that names nothing would fail silently. */
#include "corlib/natives.h"

#include "harness/unit.h"

#define FAMILY_TABLE(family) family##_natives,
static const native *const families[] = {NATIVE_FAMILIES(FAMILY_TABLE)};

static const char *const assembly_names[] = {
    "mscorlib", "System", "System.Core", "System.Numerics", "System.Configuration", "System.Web"};

static bool class_has_method(rt_world *world, const char *class_name, const char *pattern)
{
    for (size_t i = 0; i < COUNT_OF(assembly_names); i++) {
        rt_type *type = rt_find_type_named(rt_load_assembly(world, assembly_names[i], (rt_version){0}), class_name);
        if (type && find_method(type, pattern))
            return true;
    }
    return false;
}

TEST(every_row_names_a_method)
{
    rt_world *world = rt_open_world(&(rt_world_options){0});
    assert_non_null(world);
    size_t stray_count = 0;
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        const char *class_name = "";
        for (const native *row = families[i]; row->name; row++) {
            if (row->flags & NATIVE_IS_CLASS) {
                class_name = row->name;
            } else if (!class_has_method(world, class_name, row->name)) {
                print_error("%s has no %s\n", class_name, row->name);
                stray_count++;
            }
        }
    }
    assert_int_equal(stray_count, 0);
    rt_close_world(world);
}

TEST(a_pattern_tells_overloads_apart)
{
    rt_world *world = rt_open_world(&(rt_world_options){0});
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
        cmocka_unit_test(every_row_names_a_method),
        cmocka_unit_test(a_pattern_tells_overloads_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
