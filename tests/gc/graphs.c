#include "gc/model.h"
#include "gc/objects.h"
#include "harness/unit.h"

TEST(random_graphs_match_their_model)
{
    for (uint64_t seed = 1; seed <= 4; seed++)
        assert_int_equal(count_model_differences(seed, 1, 150000), 0);
}

TEST(random_graphs_match_while_other_threads_collect)
{
    assert_int_equal(count_model_differences(5, 2, 100000), 0);
    assert_int_equal(count_model_differences(6, 5, 30000), 0);
}

int main(void)
{
    start_heap(&(gc_options){0});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_graphs_match_their_model),
        cmocka_unit_test(random_graphs_match_while_other_threads_collect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
