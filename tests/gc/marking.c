/* Marking beside the program. These tests begin a marking themselves, since the heap is too small to need one. */
#include "gc/collect.h"
#include "gc/markers.h"
#include "gc/marks.h"
#include "gc/model.h"
#include "gc/objects.h"
#include "gc/old_space.h"
#include "harness/unit.h"

#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROOT_COUNT = 4, REFERRER_COUNT = 100 };

static gc_object **roots;

static NOT_INLINED void begin_marking(void)
{
    collect_precisely(GC_YOUNG);
    gc_lock();
    gc_run_collection(GC_CONCURRENT);
    gc_unlock();
}

/* Without helpers, only allocation would move the marking on. */
static void end_marking(void)
{
    while (gc_is_marking()) {
        gc_help_markers((gc_marking_limit){SIZE_MAX, UINT64_MAX});
        collect_precisely(GC_YOUNG);
    }
    assert_true(gc_read_statistics().latest[GC_OLD].is_concurrent);
}

static void collect_concurrently(void)
{
    begin_marking();
    end_marking();
}

static int clear_roots(__attribute__((unused)) void **state)
{
    memset(roots, 0, ROOT_COUNT * sizeof *roots);
    collect_precisely(GC_OLD);
    return 0;
}

static NOT_INLINED gc_handle weak_handle_to_new_node(gc_object **slot, uintptr_t number)
{
    gc_store(slot, new_node(number, NULL, NULL));
    return gc_handle_new(*slot, GC_WEAK);
}

static NOT_INLINED bool is_alive(gc_handle handle)
{
    return gc_handle_target(handle);
}

static NOT_INLINED void store_target(gc_object **slot, gc_handle handle)
{
    gc_store(slot, gc_handle_target(handle));
}

TEST(an_object_that_is_taken_from_a_weak_handle_during_a_marking_lives)
{
    roots[0] = new_array(&shape->references, 100000);
    gc_handle to_field = weak_handle_to_new_node(&roots[1], 1), to_static = weak_handle_to_new_node(&roots[2], 2);
    gc_handle left_alone = weak_handle_to_new_node(&roots[3], 3);
    collect_precisely(GC_YOUNG);
    roots[1] = roots[2] = roots[3] = NULL;
    begin_marking();
    gc_help_markers((gc_marking_limit){SIZE_MAX, UINT64_MAX});
    store_target(ELEMENTS(gc_object *, roots[0]), to_field);
    store_target(&roots[1], to_static);
    end_marking();
    assert_true(is_alive(to_field));
    assert_true(is_alive(to_static));
    assert_false(is_alive(left_alone));
}

static NOT_INLINED gc_handle add_dependent_and_finalizable_nodes(void)
{
    gc_handle dependent = gc_handle_new(roots[0] = new_node(1, NULL, NULL), GC_DEPENDENT);
    gc_handle_set_dependent(dependent, new_node(2, NULL, NULL));
    gc_register_finalizer(roots[1] = new_node(3, new_node(4, NULL, NULL), NULL));
    return dependent;
}

static NOT_INLINED uintptr_t number_of_dependent(gc_handle handle)
{
    const node *dependent = (const node *)gc_handle_dependent(handle);
    return dependent ? dependent->number : 0;
}

TEST(a_marking_settles_dependent_handles_and_finalizers)
{
    gc_handle dependent = add_dependent_and_finalizable_nodes();
    collect_concurrently();
    assert_int_equal(number_of_dependent(dependent), 2);
    assert_null(gc_next_finalizable());
    roots[0] = roots[1] = NULL;
    collect_concurrently();
    assert_int_equal(number_of_dependent(dependent), 0);
    const node *finalizable = (const node *)gc_next_finalizable();
    assert_non_null(finalizable);
    assert_true(gc_old_object_starts_at(finalizable->left));
}

/* The anchor and the array of its referrers form a cycle, and the anchor alone holds another old object. */
static NOT_INLINED gc_handle make_anchor(void)
{
    roots[0] = new_array(&shape->references, 100000);
    gc_object *volatile anchor = new_node(9, roots[0], NULL);
    gc_handle child = weak_handle_to_new_node(&((node *)anchor)->right, 10);
    for (int i = 0; i < REFERRER_COUNT; i++)
        gc_store(&ELEMENTS(gc_object *, roots[0])[i * 100], anchor);
    collect_precisely(GC_YOUNG);
    assert_true(gc_is_young(anchor));
    return child;
}

TEST(an_anchor_lives_as_long_as_its_referrers)
{
    gc_handle child = make_anchor();
    for (int round = 0; round < 3; round++)
        collect_concurrently();
    assert_true(is_alive(child));
    roots[0] = NULL;
    collect_concurrently();
    assert_false(is_alive(child));
}

static NOT_INLINED void renew_every(int32_t interval, int32_t first)
{
    for (int32_t i = first; i < ((gc_sequence *)roots[0])->length; i += interval) {
        gc_object *fresh = new_node(i, NULL, NULL);
        gc_store(&ELEMENTS(gc_object *, roots[0])[i], fresh);
    }
}

TEST(objects_that_die_among_living_ones_leave_holes_that_are_used)
{
    enum { COUNT = 2000000, INTERVAL = 3 };
    roots[0] = new_array(&shape->references, COUNT);
    renew_every(1, 0);
    size_t live_bytes = COUNT * (sizeof(node) + sizeof(gc_object *));
    for (int32_t round = 0; round < 3 * INTERVAL; round++)
        renew_every(INTERVAL, round % INTERVAL);
    assert_in_range(gc_old.touched_bytes, live_bytes, 5 * live_bytes / 2);
    for (int32_t i = 0; i < COUNT; i++)
        assert_int_equal(ELEMENTS(node *, roots[0])[i]->number, i);
}

TEST(a_helper_ends_the_marking_of_a_program_that_has_stopped_allocating)
{
    begin_marking();
    if (!gc_has_marking_helpers())
        skip();
    for (int naps = 0; naps < 10000 && gc_is_marking(); naps++)
        usleep(1000);
    assert_false(gc_is_marking());
}

TEST(the_child_of_a_fork_gives_up_a_marking_and_can_begin_another)
{
    gc_handle kept = weak_handle_to_new_node(&roots[0], 1);
    begin_marking();
    gc_before_fork();
    pid_t child = fork();
    gc_after_fork(!child);
    if (!child) {
        collect_concurrently();
        _exit(is_alive(kept) ? 0 : 1);
    }
    int status;
    while (waitpid(child, &status, 0) != child)
        continue;
    assert_int_equal(status, 0);
}

static atomic_bool is_finished;

/* It marks too, so that there are several markers even on two processors. */
static void *keep_marking(void *unused)
{
    gc_attach_thread(__builtin_frame_address(0));
    while (!is_finished) {
        if (!gc_is_marking())
            begin_marking();
        gc_help_markers((gc_marking_limit){SIZE_MAX, 20000});
        usleep(200);
    }
    gc_detach_thread();
    return unused;
}

TEST(random_graphs_match_their_model_while_they_are_marked)
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, keep_marking, NULL), 0);
    for (uint64_t seed = 1; seed <= 3; seed++)
        assert_int_equal(count_model_differences(seed, 2 * seed - 1, 100000 / seed), 0);
    is_finished = true;
    pthread_join(thread, NULL);
}

#define HEAP_TEST(name) cmocka_unit_test_setup(name, clear_roots)

int main(void)
{
    start_heap(&(gc_options){0});
    gc_attach_thread(__builtin_frame_address(0));
    roots = new_roots(ROOT_COUNT);
    const struct CMUnitTest tests[] = {
        HEAP_TEST(an_object_that_is_taken_from_a_weak_handle_during_a_marking_lives),
        HEAP_TEST(a_marking_settles_dependent_handles_and_finalizers),
        HEAP_TEST(an_anchor_lives_as_long_as_its_referrers),
        HEAP_TEST(objects_that_die_among_living_ones_leave_holes_that_are_used),
        HEAP_TEST(a_helper_ends_the_marking_of_a_program_that_has_stopped_allocating),
        HEAP_TEST(the_child_of_a_fork_gives_up_a_marking_and_can_begin_another),
        HEAP_TEST(random_graphs_match_their_model_while_they_are_marked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
