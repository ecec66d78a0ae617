/* The tables of natives against the installed class library: a row that names nothing would fail silently. */
#include "mono/natives.h"

#include "harness/unit.h"
#include "mono/loading/library.h"

#define FAMILY_TABLE(family) family##_natives,
#define FAST_TABLE(family) family##_fast_paths,
static const native *const families[] = {NATIVE_FAMILIES(FAMILY_TABLE)};
static const native *const fast_families[] = {FAST_FAMILIES(FAST_TABLE)};

static const char *const assembly_names[] = {
    "mscorlib", "System", "System.Core", "System.Numerics", "System.Configuration", "System.Web"};

static rt_method *method_of_row(rt_world *world, const char *class_name, const char *pattern)
{
    for (size_t i = 0; i < COUNT_OF(assembly_names); i++) {
        rt_type *type = rt_find_type_named(rt_load_assembly(world, assembly_names[i], (rt_version){0}), class_name);
        if (type && find_method(type, pattern))
            return find_method(type, pattern);
    }
    return NULL;
}

static size_t count_strays(const native *const *tables, size_t count, bool needs_il)
{
    rt_world *world = rt_open_world(&(rt_world_options){.library = &mono_library});
    assert_non_null(world);
    size_t stray_count = 0;
    for (size_t i = 0; i < count; i++) {
        const char *class_name = "";
        for (const native *row = tables[i]; row->name; row++) {
            if (row->flags & NATIVE_IS_CLASS) {
                class_name = row->name;
                continue;
            }
            rt_method *method = method_of_row(world, class_name, row->name);
            if (!method || (needs_il && !rt_method_has_body(method))) {
                print_error("%s has no %s%s\n", class_name, method ? "IL for " : "", row->name);
                stray_count++;
            }
        }
    }
    rt_close_world(world);
    return stray_count;
}

TEST(every_row_names_a_method)
{
    assert_int_equal(count_strays(families, COUNT_OF(families), false), 0);
}

TEST(every_fast_path_stands_in_for_il)
{
    assert_int_equal(count_strays(fast_families, COUNT_OF(fast_families), true), 0);
}

static void assert_distinct(const native *const *tables, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t earlier = 0; earlier < i; earlier++)
            assert_ptr_not_equal(tables[i], tables[earlier]);
}

/* The second would stand where another table was meant. */
TEST(no_table_is_listed_twice)
{
    assert_distinct(families, COUNT_OF(families));
    assert_distinct(fast_families, COUNT_OF(fast_families));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_names_a_method),
        cmocka_unit_test(every_fast_path_stands_in_for_il),
        cmocka_unit_test(no_table_is_listed_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
