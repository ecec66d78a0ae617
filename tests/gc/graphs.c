#include "gc/model.h"
#include "gc/objects.h"
#include "harness/unit.h"

#include <pthread.h>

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

enum { CHURN_THREADS = 4, CHURN_SLOTS = 20000, CHURN_STEPS = 3000000, SHIFT_INTERVAL = 5000 };

/* Does almost nothing but allocate and store, so that signals often land inside those sequences. Returns how many
 * slots hold a wrong node. */
static NOT_INLINED uintptr_t churn(void)
{
    gc_object **slots = ELEMENTS(gc_object *, new_array(&shape->references, 2 * CHURN_SLOTS));
    uintptr_t wrong_count = 0;
    for (uintptr_t step = 0; step < CHURN_STEPS; step++) {
        uintptr_t index = step * 67 % CHURN_SLOTS;
        for (int copy = 0; copy < 2; copy++) {
            const node *earlier = (node *)slots[index + copy * CHURN_SLOTS];
            wrong_count += earlier && earlier->number != index;
        }
        gc_store(&slots[index], new_node(index, NULL, NULL));
        if (step % SHIFT_INTERVAL == 0)
            gc_move_references(slots + CHURN_SLOTS, slots, CHURN_SLOTS * sizeof *slots);
    }
    return wrong_count;
}

static void *run_churn(void *wrong_count)
{
    gc_attach_thread(__builtin_frame_address(0));
    *(uintptr_t *)wrong_count = churn();
    gc_detach_thread();
    return NULL;
}

TEST(a_thread_can_be_stopped_while_it_allocates_or_stores)
{
    pthread_t threads[CHURN_THREADS];
    uintptr_t wrong_counts[CHURN_THREADS];
    for (int i = 0; i < CHURN_THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_churn, &wrong_counts[i]), 0);
    for (int i = 0; i < CHURN_THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(wrong_counts[i], 0);
    }
}

int main(void)
{
    start_heap(&(gc_options){0});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_graphs_match_their_model),
        cmocka_unit_test(random_graphs_match_while_other_threads_collect),
        cmocka_unit_test(a_thread_can_be_stopped_while_it_allocates_or_stores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
