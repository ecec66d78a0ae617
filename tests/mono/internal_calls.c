/* Every internal call of mscorlib, System and System.Core, and every import of theirs from Mono's own libraries, is
 * implemented or out of scope. Those that are said to be unreachable are shown to be, from the libraries' IL. */
#include "base/file.h"
#include "base/vec.h"
#include "format/flags.h"
#include "mono/binding.h"
#include "mono/natives.h"
#include "mono/out_of_scope.h"

#include "harness/reachability.h"
#include "harness/unit.h"
#include "mono/loading/library.h"

#include <glob.h>
#include <stdlib.h>

static const char *const assembly_names[] = {"mscorlib", "System", "System.Core"};

static VEC(rt_method *) all_methods, external_methods;

/* The library and entry point of an import; false for any other method. */
static bool read_import(const rt_method *method, const char **library, const char **entry)
{
    const image *img = method->owner->assembly->image;
    uint32_t row =
        method->attributes & METHOD_ATTR_PINVOKE ? image_find(img, COLUMN_IMPL_MAP_MEMBER, method->token) : 0;
    *library = image_string(img, COLUMN_MODULE_REF_NAME, image_cell(img, COLUMN_IMPL_MAP_SCOPE, row));
    *entry = image_string(img, COLUMN_IMPL_MAP_IMPORT_NAME, row);
    return row != 0;
}

/* The imports of Mono's TLS library are left out: all lie behind IsBtlsSupported. */
static bool is_external(const rt_method *method)
{
    const char *library, *entry;
    if (!read_import(method, &library, &entry))
        return method->implementation_attributes & METHOD_IMPL_INTERNAL_CALL;
    return strstr(library, "System.") == library || strcmp(library, "MonoPosixHelper") == 0;
}

static int load_methods(UNUSED void **state)
{
    rt_world *world = rt_open_world(&(rt_world_options){.library = &mono_library});
    if (!world || !binding_start(&mono_binding, world, &(binding_options){0}))
        return -1;
    for (size_t i = 0; i < COUNT_OF(assembly_names); i++) {
        rt_assembly *assembly = rt_load_assembly(world, assembly_names[i], (rt_version){0});
        for (uint32_t row = 1; row <= image_row_count(assembly->image, TABLE_TYPE_DEF); row++) {
            rt_type *type = rt_type_from_token(assembly, token_make(TABLE_TYPE_DEF, row), (rt_context){0});
            for (uint32_t index = 0; index < rt_method_count(type); index++)
                VEC_PUSH(NULL, &all_methods, rt_method_at(type, index));
        }
    }
    VEC_EACH (method, &all_methods)
        if (is_external(*method))
            VEC_PUSH(NULL, &external_methods, *method);
    return 0;
}

static bool is_implemented(rt_method *method)
{
    const char *library, *entry;
    return find_native(method) || (read_import(method, &library, &entry) && find_import(library, entry));
}

TEST(each_is_either_implemented_or_out_of_scope)
{
    size_t implemented_count = 0, fault_count = 0;
    VEC_EACH (at, &external_methods) {
        bool is_excluded = find_exclusion(*at) != NULL;
        implemented_count += !is_excluded;
        if (is_implemented(*at) != is_excluded)
            continue;
        print_error("%s is %s\n", rt_method_name(*at).text, is_excluded ? "both" : "neither");
        fault_count++;
    }
    print_message("%zu of %u are implemented\n", implemented_count, external_methods.count);
    assert_in_range(external_methods.count, 700, 1000);
    assert_int_equal(fault_count, 0);
}

static bool excludes_any(const exclusion *e, const char *name)
{
    VEC_EACH (at, &external_methods)
        if (find_exclusion(*at) == e && (!name || strcmp((*at)->name, name) == 0))
            return true;
    print_error("%s has no %s\n", e->class_name, name ? name : "such method");
    return false;
}

TEST(each_exclusion_names_a_call)
{
    size_t stray_count = 0;
    for (const exclusion *e = exclusions; e < exclusions + exclusion_count; e++) {
        char *names = e->method_names ? strdup(e->method_names) : NULL, *rest = names;
        do
            stray_count += !excludes_any(e, strsep(&rest, " "));
        while (rest);
        free(names);
    }
    assert_int_equal(stray_count, 0);
}

TEST(the_manual_lists_each_feature_and_class)
{
    buffer page = {0};
    assert_true(file_read("../../docs/internals/class-library.md", &page));
    for (const exclusion *e = exclusions; e < exclusions + exclusion_count; e++) {
        const char *line =
            strcasestr(buffer_text(&page), arena_printf(&(arena){0}, "| %s |", excluded_feature_names[e->feature]));
        const char *dot = strrchr(e->class_name, '.');
        const char *mention = line ? strstr(line, dot ? dot + 1 : e->class_name) : NULL;
        if (!mention || mention > strchr(line, '\n'))
            fail_msg("no row for %s names %s", excluded_feature_names[e->feature], e->class_name);
    }
    buffer_free(&page);
}

static void reach_from_other_libraries(void)
{
    glob_t found;
    const char *core_path = rt_core_assembly(vm_world)->path;
    arena memory = {0};
    assert_int_equal(glob(path_beside(&memory, core_path, "*.dll"), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        rt_assembly *library = rt_load_assembly_file(vm_world, found.gl_pathv[i]);
        if (!library || is_class_library(library))
            continue;
        for (uint32_t row = 1; row <= image_row_count(library->image, TABLE_MEMBER_REF); row++) {
            md_token parent = image_token(library->image, COLUMN_MEMBER_REF_PARENT, row);
            rt_type *owner =
                token_table(parent) == TABLE_TYPE_REF ? rt_type_from_token(library, parent, (rt_context){0}) : NULL;
            if (owner && is_class_library(owner->assembly))
                reach_token(library, token_make(TABLE_MEMBER_REF, row), (rt_context){0});
        }
    }
    globfree(&found);
    arena_free(&memory);
}

static bool is_replaced(rt_method *method)
{
    const native *row = find_native(method);
    return row && row->function && !(row->flags & (NATIVE_PASSES_METHOD | NATIVE_IS_COMPUTED));
}

TEST(no_il_reaches_those_said_to_be_unreachable)
{
    VEC_EACH (at, &all_methods)
        reach_if_visible(*at);
    reach_from_other_libraries();
    follow_reached(is_replaced);

    assert_true(is_reached(CORE_METHOD("System.IO.MonoIO", "Close")));
    size_t reached_count = 0;
    VEC_EACH (at, &external_methods) {
        const exclusion *e = find_exclusion(*at);
        if (e && e->feature == EXCLUDED_UNREACHABLE && is_reached(*at)) {
            print_error("%s can be reached\n", rt_method_name(*at).text);
            reached_count++;
        }
    }
    assert_int_equal(reached_count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_is_either_implemented_or_out_of_scope),
        cmocka_unit_test(each_exclusion_names_a_call),
        cmocka_unit_test(the_manual_lists_each_feature_and_class),
        cmocka_unit_test(no_il_reaches_those_said_to_be_unreachable),
    };
    return cmocka_run_group_tests(tests, load_methods, NULL);
}
