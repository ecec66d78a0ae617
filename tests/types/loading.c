/* The type system by itself, with no code running: searching, layout for both word sizes, and damaged metadata. */
#include "harness/unit.h"

#include "format/image.h"
#include "mono/loading/library.h"
#include "types/load_everything.h"
#include "types/members.h"

#include <stdlib.h>

static rt_assembly *open_shapes(uint32_t word_bytes)
{
    rt_world *world = rt_open_world(&(rt_world_options){.library = &mono_library, .word_bytes = word_bytes});
    assert_non_null(world);
    rt_assembly *shapes = rt_load_assembly_file(world, SHAPES_PATH);
    assert_non_null(shapes);
    return shapes;
}

static rt_type *load_type(rt_assembly *assembly, const char *name)
{
    rt_type *type = rt_find_type_named(assembly, name);
    assert_non_null(type);
    assert_true(rt_load_statics(type));
    return type;
}

static uint32_t offset_of(rt_type *type, const char *name)
{
    const rt_field *field = rt_find_field(type, name);
    assert_non_null(field);
    return field->offset;
}

static void assert_error(rt_error_kind kind, const char *text)
{
    assert_int_equal(rt_last_error().kind, kind);
    if (!strstr(rt_last_error().message, text))
        fail_msg("'%s' lacks '%s'", rt_last_error().message, text);
}

TEST(the_class_library_loads_in_full)
{
    static const char *const names[] = {"mscorlib", "System.Core"};
    rt_world *world = rt_open_world(&(rt_world_options){.library = &mono_library});
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        load_tally tally = load_everything(rt_load_assembly(world, names[i], (rt_version){0}));
        assert_string_equal(tally.first_error, "");
        assert_true(tally.success_count > 10000);
    }
    rt_close_world(world);
}

TEST(a_missing_class_library_names_its_package)
{
    assert_null(rt_open_world(&(rt_world_options){.library = &mono_library, .class_library_path = "/no/such/folder"}));
    assert_error(RT_MISSING_ASSEMBLY, "/no/such/folder/4.5/mscorlib.dll");
    assert_error(RT_MISSING_ASSEMBLY, "libmono-corlib4.5-dll");
}

TEST(a_missing_assembly_says_where_it_was_looked_for)
{
    rt_world *world = rt_open_world(&(rt_world_options){.library = &mono_library});
    rt_add_search_path(world, "/first/folder");
    assert_null(rt_load_assembly(world, "Absent", (rt_version){0}));
    assert_error(RT_MISSING_ASSEMBLY, "'Absent'; looked in /first/folder, /usr/lib/mono/gac, /usr/lib/mono/4.5,");
    assert_string_equal(rt_missing_assembly().name, "Absent");
    rt_close_world(world);
}

TEST(any_version_binds_and_forwarders_are_followed)
{
    rt_world *world = rt_open_world(&(rt_world_options){.library = &mono_library});
    rt_assembly *core = rt_load_assembly(world, "System.Core", (rt_version){.major = 99});
    assert_int_equal(core->version.major, 4);
    assert_ptr_equal(rt_load_assembly(world, "system.core", (rt_version){0}), core);
    assert_ptr_equal(rt_find_type(core, "System", "Func`1")->assembly, rt_core_assembly(world));
    rt_close_world(world);
}

TEST(sequential_layout_follows_the_c_abi_of_each_word_size)
{
    rt_assembly *wide = open_shapes(8), *narrow = open_shapes(4);
    assert_int_equal(offset_of(load_type(wide, "Mixed"), "item"), 24);
    assert_int_equal(load_type(wide, "Mixed")->value.size_bytes, 32);
    assert_int_equal(offset_of(load_type(narrow, "Mixed"), "item"), 16);
    assert_int_equal(load_type(narrow, "Mixed")->value.size_bytes, 20);
    assert_int_equal(load_type(wide, "Packed")->value.size_bytes, 11);
    assert_int_equal(load_type(wide, "Sized")->value.size_bytes, 40);
    assert_int_equal(load_type(wide, "Empty")->value.size_bytes, 1);
    rt_close_world(wide->world);
    rt_close_world(narrow->world);
}

TEST(automatic_layout_wastes_no_space)
{
    rt_assembly *shapes = open_shapes(8);
    assert_int_equal(load_type(shapes, "Reordered")->value.size_bytes, 24);
    rt_type *derived = load_type(shapes, "Derived");
    assert_int_equal(offset_of(derived, "flag"), 9);
    assert_int_equal(offset_of(derived, "code"), 10);
    assert_int_equal(offset_of(derived, "number"), 12);
    assert_int_equal(derived->instance.size_bytes, 24);
    rt_close_world(shapes->world);
}

TEST(references_are_listed_once_and_through_nested_structs)
{
    rt_assembly *shapes = open_shapes(8);
    assert_int_equal(load_type(shapes, "Union")->value.reference_count, 1);

    rt_type *string = rt_core_type(shapes->world, RT_CORE_STRING);
    rt_type *chain = rt_instantiate_type(load_type(shapes, "Chain`1"), &string);
    assert_true(rt_load_statics(chain));
    static const uint32_t expected[] = {8, 16, 48};
    assert_int_equal(chain->instance.reference_count, COUNT_OF(expected));
    assert_memory_equal(chain->instance.reference_offsets, expected, sizeof expected);
    assert_int_equal(chain->statics.reference_count, 1);
    assert_int_equal(chain->thread_statics.reference_count, 1);
    assert_string_equal(rt_type_name(rt_find_field(chain, "wider")->type).text, "Chain`1<System.String[]>");
    assert_int_equal(load_type(shapes, "Chain`1/Link/Kind")->kind, RT_I2);
    rt_close_world(shapes->world);
}

/* Whatever bytes of the metadata change, each request either succeeds or says why not. */
TEST(damaged_metadata_gives_errors)
{
    enum { WORLD_COUNT = 10, IMAGES_PER_WORLD = 300 };
    random_source random = {1};
    uint32_t failure_count = 0;
    for (int i = 0; i < WORLD_COUNT; i++) {
        rt_assembly *shapes = open_shapes(0);
        byte_span file = shapes->image->file, metadata = shapes->image->metadata;
        uint8_t *bytes = memory_allocate(file.size, 1);
        for (int trial = 0; trial < IMAGES_PER_WORLD; trial++) {
            memcpy(bytes, file.bytes, file.size);
            for (uint32_t left = 1 + random_below(&random, 8); left; left--)
                bytes[metadata.bytes - file.bytes + random_below(&random, metadata.size)] =
                    (uint8_t)random_below(&random, left % 2 ? 32 : 256);
            rt_assembly *damaged = rt_load_assembly_bytes(shapes->world, bytes, file.size, "damaged");
            load_tally tally = damaged ? load_everything(damaged) : (load_tally){0};
            assert_int_equal(tally.silent_failure_count, 0);
            failure_count += tally.failure_count;
        }
        free(bytes);
        rt_close_world(shapes->world);
    }
    assert_true(failure_count > WORLD_COUNT * IMAGES_PER_WORLD / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_class_library_loads_in_full),
        cmocka_unit_test(a_missing_class_library_names_its_package),
        cmocka_unit_test(a_missing_assembly_says_where_it_was_looked_for),
        cmocka_unit_test(any_version_binds_and_forwarders_are_followed),
        cmocka_unit_test(sequential_layout_follows_the_c_abi_of_each_word_size),
        cmocka_unit_test(automatic_layout_wastes_no_space),
        cmocka_unit_test(references_are_listed_once_and_through_nested_structs),
        cmocka_unit_test(damaged_metadata_gives_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
