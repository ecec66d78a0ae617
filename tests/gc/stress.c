#include "gc/model.h"
#include "gc/objects.h"
#include "harness/unit.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

TEST(random_graphs_match_their_model)
{
    assert_int_equal(count_model_differences(1, 1, 40000), 0);
    assert_int_equal(count_model_differences(2, 3, 1000), 0);
}

static NOT_INLINED void store_without_barrier(gc_object **root)
{
    gc_object *young = new_node(1, NULL, NULL);
    ELEMENTS(gc_object *, *root)[0] = young;
}

static _Noreturn void miss_a_barrier(void)
{
    gc_attach_thread(__builtin_frame_address(0));
    gc_object **root = new_roots(1);
    *root = new_array(&shape->references, 40000);
    store_without_barrier(root);
    for (int i = 0; i < 10000; i++)
        collect_precisely(GC_YOUNG);
    _exit(0);
}

TEST(a_missed_barrier_is_reported)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (!child) {
        dup2(ends[1], STDERR_FILENO);
        miss_a_barrier();
    }
    close(ends[1]);
    char report[256] = {0};
    assert_true(read(ends[0], report, sizeof report - 1) > 0);
    int status;
    waitpid(child, &status, 0);
    assert_int_equal(WTERMSIG(status), SIGABRT);
    assert_non_null(strstr(report, "missed its barrier"));
}

TEST(every_allocation_collects)
{
    gc_attach_thread(__builtin_frame_address(0));
    uint64_t before = gc_read_statistics().collections[GC_YOUNG];
    for (int i = 0; i < 100; i++)
        new_node(i, NULL, NULL);
    assert_int_equal(gc_read_statistics().collections[GC_YOUNG], before + 100);
    gc_detach_thread();
}

int main(void)
{
    start_heap(&(gc_options){.is_stressed = true});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missed_barrier_is_reported),
        cmocka_unit_test(every_allocation_collects),
        cmocka_unit_test(random_graphs_match_their_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
