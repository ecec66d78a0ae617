/* The binding against the installed CoreLib: every QCall, internal call and placeholder that a program can reach is
 * implemented or out of scope, and every row of the tables names something. */
#include "dotnet/natives.h"

#include "base/vec.h"
#include "dotnet/binding.h"
#include "dotnet/loading/library.h"
#include "dotnet/simd/simd.h"
#include "format/opcodes.h"
#include "harness/reachability.h"
#include "harness/unit.h"

static VEC(rt_method *) all_methods;

static int load_methods(UNUSED void **state)
{
    rt_world *world = rt_open_world(&(rt_world_options){.library = &dotnet_library});
    if (!world || !binding_start(&dotnet_binding, world, &(binding_options){0}))
        return -1;
    rt_assembly *core = rt_core_assembly(world);
    for (uint32_t row = 1; row <= image_row_count(core->image, TABLE_TYPE_DEF); row++) {
        rt_type *type = rt_type_from_token(core, token_make(TABLE_TYPE_DEF, row), (rt_context){0});
        for (uint32_t index = 0; index < rt_method_count(type); index++)
            VEC_PUSH(NULL, &all_methods, rt_method_at(type, index));
    }
    return 0;
}

static bool is_hardware_intrinsic(const rt_type *type)
{
    const rt_type *enclosing = rt_enclosing_type(type);
    return enclosing ? is_hardware_intrinsic(enclosing)
                     : type->is_abstract && strcmp(type->name_space, "System.Runtime.Intrinsics.X86") == 0;
}

/* A shortcut with no function of its own falls back on the IL. */
static bool is_replaced(rt_method *method)
{
    const native *row = find_native(method);
    jit_implementation of_vector = {0};
    dotnet_implement_vector_method(method, &of_vector);
    return is_hardware_intrinsic(method->owner) || jit_kind_of_intrinsic(of_vector.intrinsic) == JIT_WHOLE ||
           (row && !(row->flags & NATIVE_PASSES_METHOD) &&
            (row->function || jit_kind_of_intrinsic(row->intrinsic) == JIT_WHOLE));
}

static bool is_same_call(rt_method *method, uint32_t token)
{
    return rt_method_from_token(method->owner->assembly, token, rt_context_of(method)) == method;
}

static bool has_intrinsic_attribute(rt_assembly *assembly, uint32_t token)
{
    return rt_has_attribute(assembly, token, "System.Runtime.CompilerServices", "IntrinsicAttribute");
}

/* An intrinsic whose IL calls itself, or that is static and cannot return. Those of other processors are meant to
 * throw, and only their classes are marked. */
static bool is_placeholder(rt_method *method)
{
    bool is_marked = has_intrinsic_attribute(method->owner->assembly, method->token);
    if (!rt_method_has_body(method) ||
        !(is_marked || has_intrinsic_attribute(method->owner->assembly, method->owner->token)))
        return false;
    const rt_body *body = rt_method_body(method);
    bool returns = false;
    cil_instruction in;
    for (uint32_t at = 0; cil_decode((byte_span){body->code, body->code_bytes}, at, &in); at = in.next_offset) {
        if (in.op == CIL_CALL && is_same_call(method, in.token))
            return true;
        returns |= in.op == CIL_RET;
    }
    return is_marked && !returns && method->is_static;
}

static bool is_supplied(rt_method *method)
{
    const char *entry = dotnet_qcall_entry(method);
    return entry ? find_import_row(entry) || dotnet_excluded_feature(entry) : is_replaced(method);
}

TEST(each_call_is_implemented_or_out_of_scope_or_unreachable)
{
    VEC_EACH (at, &all_methods)
        reach_if_visible(*at);
    follow_reached(is_replaced);

    size_t counts[3] = {0}, unreached_count = 0, fault_count = 0;
    VEC_EACH (at, &all_methods) {
        rt_method *method = *at;
        bool kinds[] = {dotnet_qcall_entry(method) != NULL,
                        method->implementation_attributes & METHOD_IMPL_INTERNAL_CALL, is_placeholder(method)};
        for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
            counts[kind] += kinds[kind];
            if (!kinds[kind] || is_supplied(method))
                continue;
            if (is_reached(method))
                print_error("%s is missing\n", kind ? rt_method_name(method).text : dotnet_qcall_entry(method));
            (*(is_reached(method) ? &fault_count : &unreached_count))++;
        }
    }
    print_message("%zu QCalls, %zu internal calls, %zu placeholders; no IL that runs leads to %zu of them\n", counts[0],
                  counts[1], counts[2], unreached_count);
    assert_in_range(counts[0], 300, 400);
    assert_in_range(counts[1], 150, 250);
    assert_in_range(counts[2], 1000, 5000);
    assert_int_equal(fault_count, 0);
}

static bool is_entry_point(const char *entry)
{
    VEC_EACH (at, &all_methods) {
        const char *own = dotnet_qcall_entry(*at);
        if (own && strcmp(own, entry) == 0)
            return true;
    }
    return false;
}

/* A row that names nothing would fail silently. */
TEST(every_row_names_a_method)
{
#define FAMILY_TABLE(family) dotnet_##family##_natives,
    static const native *const tables[] = {DOTNET_FAMILIES(FAMILY_TABLE)};
    size_t stray_count = 0;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        rt_type *class = NULL;
        for (const native *row = tables[i]; row->name; row++) {
            bool is_named;
            if (row->flags & NATIVE_IS_CLASS)
                is_named = (class = rt_find_type_named(rt_core_assembly(vm_world), row->name)) != NULL;
            else if (row->flags & NATIVE_IS_IMPORT)
                is_named = is_entry_point(row->name) && find_import_row(row->name) == row;
            else
                is_named = class && find_method(class, row->name);
            if (!is_named)
                print_error("%s names nothing, or has two rows\n", row->name);
            stray_count += !is_named;
        }
    }
    assert_int_equal(stray_count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_call_is_implemented_or_out_of_scope_or_unreachable),
        cmocka_unit_test(every_row_names_a_method),
    };
    return cmocka_run_group_tests(tests, load_methods, NULL);
}
