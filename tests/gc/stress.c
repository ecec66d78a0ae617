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

static void miss_a_card(void)
{
    gc_object **root = new_roots(1);
    *root = new_array(&shape->references, 40000);
    store_without_barrier(root);
    for (int i = 0; i < 10000; i++)
        collect_precisely(GC_YOUNG);
}

/* Moves the tail of a list to its head, which is marked first. Nothing young is involved. */
static NOT_INLINED void relink_without_barrier(gc_object *const *root)
{
    node *head = (node *)*root, *last = head;
    while (last->right && ((node *)last->right)->right)
        last = (node *)last->right;
    gc_object *tail = last->right;
    last->right = NULL;
    head->left = tail;
}

static NOT_INLINED void lengthen(gc_object **root)
{
    *root = new_node(0, NULL, *root);
}

static void miss_a_shade(void)
{
    gc_object **root = new_roots(1);
    for (int i = 0; i < 5000; i++)
        lengthen(root);
    for (int round = 0; round < 10; round++) {
        collect_precisely(GC_OLD);
        relink_without_barrier(root);
        for (int i = 0; i < 1000; i++)
            collect_precisely(GC_YOUNG);
    }
}

static void assert_reported(void (*misbehave)(void), const char *problem)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (!child) {
        dup2(ends[1], STDERR_FILENO);
        gc_attach_thread(__builtin_frame_address(0));
        misbehave();
        _exit(0);
    }
    close(ends[1]);
    char report[256] = {0};
    assert_true(read(ends[0], report, sizeof report - 1) > 0);
    int status;
    waitpid(child, &status, 0);
    assert_int_equal(WTERMSIG(status), SIGABRT);
    assert_non_null(strstr(report, problem));
}

TEST(a_missed_barrier_is_reported)
{
    assert_reported(miss_a_card, "no young object is there; a store may have missed its barrier");
    assert_reported(miss_a_shade, "the marking would not find that object; a store may have missed its barrier");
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
