/* Stacks are scanned conservatively, so a test that needs an object to die or move touches it only in functions
 * that have returned by then, and remembers its address inverted. */
#include "gc/objects.h"
#include "harness/unit.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MB = 1 << 20, ROOT_COUNT = 4, FINALIZED_NUMBER = 77 };

static gc_object **roots;
static int notification_count;

static void count_notification(void)
{
    notification_count++;
}

static NOT_INLINED void set_new_node(gc_object **slot, uintptr_t number)
{
    gc_store(slot, new_node(number, NULL, NULL));
}

static NOT_INLINED uintptr_t hidden_address(gc_object *const *slot)
{
    return ~(uintptr_t)*slot;
}

static NOT_INLINED uintptr_t number_at(gc_object *const *slot)
{
    return ((const node *)*slot)->number;
}

static NOT_INLINED gc_handle handle_to(gc_object *const *slot, gc_handle_kind kind)
{
    return gc_handle_new(*slot, kind);
}

static NOT_INLINED bool is_alive(gc_handle handle)
{
    return gc_handle_target(handle);
}

static size_t resident_bytes(void)
{
    char line[100];
    FILE *file = fopen("/proc/self/statm", "r");
    assert_non_null(fgets(line, sizeof line, file));
    (void)fclose(file);
    return strtoul(strchr(line, ' '), NULL, 10) * (size_t)getpagesize();
}

static int clear_roots(__attribute__((unused)) void **state)
{
    memset(roots, 0, ROOT_COUNT * sizeof *roots);
    collect_precisely(GC_OLD);
    return 0;
}

TEST(a_survivor_moves_to_old_space)
{
    set_new_node(&roots[0], 7);
    uintptr_t before = hidden_address(&roots[0]);
    collect_precisely(GC_YOUNG);
    assert_int_not_equal(hidden_address(&roots[0]), before);
    assert_int_equal(gc_generation_of(roots[0]), GC_OLD);
    assert_int_equal(number_at(&roots[0]), 7);
}

static NOT_INLINED uint8_t *pointer_into_new_array(int32_t length, int32_t index)
{
    uint8_t *elements = ELEMENTS(uint8_t, new_array(&shape->bytes, length));
    memset(elements, 0x5A, length);
    return elements + index;
}

TEST(a_pointer_into_or_just_past_an_array_holds_it_in_place)
{
    const int32_t lengths[] = {8, 64, 4000, 600000};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        uint8_t *volatile inside = pointer_into_new_array(lengths[i], 5);
        uint8_t *volatile end = pointer_into_new_array(lengths[i], lengths[i]);
        collect_precisely(GC_OLD);
        memset(ELEMENTS(uint8_t, new_array(&shape->bytes, lengths[i])), 0, lengths[i]);
        make_garbage(6 * MB);
        assert_int_equal(inside[-5], 0x5A);
        assert_int_equal(end[-1], 0x5A);
    }
}

static NOT_INLINED gc_object *node_after_weakly_held_array(gc_handle *weak)
{
    *weak = gc_handle_new(new_array(&shape->bytes, 16), GC_WEAK);
    return new_node(0, NULL, NULL);
}

TEST(a_pointer_to_the_next_object_does_not_make_an_array_look_alive)
{
    gc_handle weak;
    gc_object *volatile next = node_after_weakly_held_array(&weak);
    assert_int_equal(gc_generation_of(next), GC_YOUNG);
    collect_precisely(GC_YOUNG);
    assert_false(is_alive(weak));
    assert_int_equal(gc_generation_of(next), GC_OLD);
}

/* Points so many fields of an old array at one young object, which is pinned for the first collection. */
static NOT_INLINED void share_pinned_node(int referrer_count)
{
    roots[0] = new_array(&shape->references, 100000);
    gc_object *volatile shared = new_node(9, NULL, NULL);
    for (int i = 0; i < referrer_count; i++)
        gc_store(&ELEMENTS(gc_object *, roots[0])[i * 100], shared);
    gc_collect(GC_YOUNG);
    assert_ptr_equal(ELEMENTS(gc_object *, roots[0])[0], shared);
}

TEST(old_fields_follow_an_object_once_it_is_no_longer_pinned)
{
    for (int referrer_count = 1; referrer_count <= 1000; referrer_count *= 10) {
        share_pinned_node(referrer_count);
        collect_precisely(GC_YOUNG);
        make_garbage(6 * MB);
        collect_precisely(GC_OLD);
        for (int i = 0; i < referrer_count; i++)
            assert_int_equal(number_at(&ELEMENTS(gc_object *, roots[0])[i * 100]), 9);
    }
}

TEST(handles_hold_and_let_go_by_their_kind)
{
    for (gc_generation generation = GC_YOUNG; generation <= GC_OLD; generation++) {
        for (gc_handle_kind kind = GC_WEAK; kind <= GC_PINNED; kind++) {
            set_new_node(&roots[0], 3);
            gc_handle handle = handle_to(&roots[0], kind);
            uintptr_t before = hidden_address(&roots[0]);
            if (generation == GC_OLD) {
                collect_precisely(GC_YOUNG);
                assert_true(is_alive(handle));
                assert_int_equal(hidden_address(&roots[0]) == before, kind == GC_PINNED);
            }
            roots[0] = NULL;
            collect_precisely(generation);
            assert_int_equal(gc_handle_kind_of(handle), kind);
            assert_int_equal(is_alive(handle), kind >= GC_STRONG);
            gc_handle_free(handle);
            assert_false(is_alive(handle));
        }
    }
    assert_false(is_alive(123456));
}

static NOT_INLINED void apply(void (*action)(gc_object *), gc_object *const *slot)
{
    action(*slot);
}

static NOT_INLINED int drain_finalizer_queue(void)
{
    int count = 0;
    for (gc_object *object; (object = gc_next_finalizable()); count++)
        assert_int_equal(number_at(&object), FINALIZED_NUMBER);
    return count;
}

TEST(a_finalizable_object_is_resurrected_once)
{
    set_new_node(&roots[0], FINALIZED_NUMBER);
    apply(gc_register_finalizer, &roots[0]);
    gc_handle weak = handle_to(&roots[0], GC_WEAK), tracking = handle_to(&roots[0], GC_WEAK_TRACK_RESURRECTION);
    collect_precisely(GC_OLD);
    assert_int_equal(notification_count, 0);

    roots[0] = NULL;
    collect_precisely(GC_OLD);
    collect_precisely(GC_OLD);
    assert_int_equal(notification_count, 1);
    assert_false(is_alive(weak));
    assert_true(is_alive(tracking));
    assert_int_equal(drain_finalizer_queue(), 1);

    collect_precisely(GC_OLD);
    assert_false(is_alive(tracking));
    assert_int_equal(drain_finalizer_queue(), 0);
}

TEST(finalizers_can_be_suppressed_and_registered_again)
{
    for (int i = 0; i < 3; i++) {
        set_new_node(&roots[i], i ? FINALIZED_NUMBER : 0);
        apply(gc_register_finalizer, &roots[i]);
    }
    apply(gc_suppress_finalizer, &roots[0]);
    apply(gc_suppress_finalizer, &roots[1]);
    apply(gc_register_finalizer, &roots[1]);
    roots[0] = roots[1] = roots[2] = NULL;
    collect_precisely(GC_YOUNG);
    assert_int_equal(drain_finalizer_queue(), 2);
}

/* Each value is the key of the pair before it, and roots[1] is the last key. */
static NOT_INLINED void make_ephemeron_chain(int32_t length, gc_object *tombstone)
{
    roots[0] = new_array(&shape->ephemerons, length);
    gc_register_ephemerons((gc_sequence *)roots[0], tombstone);
    set_new_node(&roots[1], 0);
    for (int i = 0; i < 3; i++) {
        gc_store(&ELEMENTS(gc_object *, roots[0])[2 * i + 1], roots[1]);
        set_new_node(&roots[1], i + 1);
        gc_store(&ELEMENTS(gc_object *, roots[0])[2 * i], roots[1]);
    }
}

static NOT_INLINED void assert_chain(const gc_object *tombstone_if_dead)
{
    gc_object **slots = ELEMENTS(gc_object *, roots[0]);
    for (int i = 0; i < 3; i++, slots += 2) {
        if (tombstone_if_dead) {
            assert_ptr_equal(slots[0], tombstone_if_dead);
            assert_null(slots[1]);
        } else {
            assert_int_equal(number_at(&slots[0]), i + 1);
            assert_int_equal(number_at(&slots[1]), i);
        }
    }
}

TEST(an_ephemeron_value_lives_as_long_as_its_key)
{
    gc_object *tombstone = gc_allocate_immortal(&shape->node, 0);
    for (int is_born_old = false; is_born_old <= true; is_born_old++) {
        make_ephemeron_chain(is_born_old ? 300000 : 3, tombstone);
        collect_precisely(GC_YOUNG);
        make_garbage(6 * MB);
        collect_precisely(GC_OLD);
        assert_chain(NULL);
        roots[1] = NULL;
        collect_precisely(GC_OLD);
        assert_chain(tombstone);
    }
}

TEST(an_immortal_object_is_a_root)
{
    node *immortal = (node *)gc_allocate_immortal(&shape->node, 0);
    assert_true(gc_is_immortal(&immortal->header));
    set_new_node(&immortal->right, 5);
    collect_precisely(GC_OLD);
    assert_false(gc_is_immortal(immortal->right));
    assert_int_equal(number_at(&immortal->right), 5);
}

TEST(reused_memory_is_zero)
{
    for (int i = 0; i < 60; i++) {
        int32_t length = 100 << i % 16;
        uint8_t *elements = ELEMENTS(uint8_t, new_array(&shape->bytes, length));
        assert_int_equal(elements[0], 0);
        assert_int_equal(memcmp(elements, elements + 1, length - 1), 0);
        memset(elements, 0xFF, length);
    }
}

static NOT_INLINED void make_nodes_then_keep_few(int32_t count, int32_t kept_interval)
{
    roots[0] = new_array(&shape->references, count);
    for (int32_t i = 0; i < count; i++)
        set_new_node(&ELEMENTS(gc_object *, roots[0])[i], i);
    gc_collect(GC_YOUNG);
    for (int32_t i = 0; i < count; i++)
        if (i % kept_interval)
            ELEMENTS(gc_object *, roots[0])[i] = NULL;
}

TEST(scattered_survivors_are_compacted_and_memory_is_returned)
{
    enum { COUNT = 3000000, KEPT_INTERVAL = 16 };
    make_nodes_then_keep_few(COUNT, KEPT_INTERVAL);
    size_t before = resident_bytes();
    collect_precisely(GC_OLD);
    assert_in_range(resident_bytes(), 0, before - COUNT * sizeof(node) / 2);
    for (int32_t i = 0; i < COUNT; i += KEPT_INTERVAL)
        assert_int_equal(number_at(&ELEMENTS(gc_object *, roots[0])[i]), i);
}

TEST(garbage_is_counted_and_takes_no_lasting_memory)
{
    size_t before = resident_bytes();
    uint64_t allocated_before = gc_read_statistics().allocated_bytes;
    make_garbage(500 * MB);
    assert_in_range(resident_bytes(), 0, before + 40 * MB);
    assert_in_range(gc_read_statistics().allocated_bytes - allocated_before, 500 * MB, 550 * MB);
}

static atomic_bool is_in_handler, is_finished;

static void linger_on_alternate_stack(__attribute__((unused)) int signal_number)
{
    is_in_handler = true;
    for (int i = 0; i < 5; i++)
        usleep(10000); /* NOLINT(bugprone-signal-handler, cert-sig30-c): it is one system call */
}

static NOT_INLINED uintptr_t hold_node_through_a_handler(void)
{
    gc_object *volatile held = new_node(11, NULL, NULL);
    (void)raise(SIGUSR1);
    while (!is_finished)
        usleep(1000);
    return ((node *)held)->number;
}

static void *run_with_alternate_stack(void *number)
{
    static uint8_t memory[1 << 17];
    stack_t earlier;
    sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = sizeof memory}, &earlier);
    gc_attach_thread(__builtin_frame_address(0));
    *(uintptr_t *)number = hold_node_through_a_handler();
    gc_detach_thread();
    sigaltstack(&earlier, NULL);
    return NULL;
}

TEST(a_thread_in_a_handler_on_its_alternate_stack_keeps_its_objects)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = linger_on_alternate_stack, .sa_flags = SA_ONSTACK}, NULL);
    pthread_t thread;
    uintptr_t number = 0;
    assert_int_equal(pthread_create(&thread, NULL, run_with_alternate_stack, &number), 0);
    while (!is_in_handler)
        usleep(1000);
    gc_collect(GC_YOUNG);
    make_garbage(70 * MB);
    is_finished = true;
    pthread_join(thread, NULL);
    assert_int_equal(number, 11);
}

static atomic_bool is_resting, may_wake;

static void rest_until_told(void *was_interrupted)
{
    is_resting = true;
    while (!may_wake)
        *(bool *)was_interrupted |= usleep(1000) != 0;
}

static void *hold_while_resting(void *outcome)
{
    gc_attach_thread((const uint8_t *)__builtin_frame_address(0) + sizeof(void *));
    const node *held = (const node *)new_node(1, new_node(12, NULL, NULL), NULL);
    bool was_interrupted = false;
    gc_run_blocking(rest_until_told, &was_interrupted);
    *(uintptr_t *)outcome = was_interrupted ? 0 : ((const node *)held->left)->number;
    gc_detach_thread();
    return NULL;
}

TEST(a_resting_thread_keeps_its_objects_and_gets_no_signal)
{
    pthread_t thread;
    uintptr_t outcome = 0;
    assert_int_equal(pthread_create(&thread, NULL, hold_while_resting, &outcome), 0);
    while (!is_resting)
        usleep(1000);
    make_garbage(70 * MB);
    gc_collect(GC_OLD);
    may_wake = true;
    pthread_join(thread, NULL);
    assert_int_equal(outcome, 12);
}

#define HEAP_TEST(name) cmocka_unit_test_setup(name, clear_roots)

int main(void)
{
    start_heap(&(gc_options){.on_finalizers_ready = count_notification});
    gc_attach_thread(__builtin_frame_address(0));
    roots = new_roots(ROOT_COUNT);
    const struct CMUnitTest tests[] = {
        HEAP_TEST(a_survivor_moves_to_old_space),
        HEAP_TEST(a_pointer_to_the_next_object_does_not_make_an_array_look_alive),
        HEAP_TEST(handles_hold_and_let_go_by_their_kind),
        HEAP_TEST(a_finalizable_object_is_resurrected_once),
        HEAP_TEST(finalizers_can_be_suppressed_and_registered_again),
        HEAP_TEST(an_ephemeron_value_lives_as_long_as_its_key),
        HEAP_TEST(a_pointer_into_or_just_past_an_array_holds_it_in_place),
        HEAP_TEST(old_fields_follow_an_object_once_it_is_no_longer_pinned),
        HEAP_TEST(an_immortal_object_is_a_root),
        HEAP_TEST(reused_memory_is_zero),
        HEAP_TEST(scattered_survivors_are_compacted_and_memory_is_returned),
        HEAP_TEST(garbage_is_counted_and_takes_no_lasting_memory),
        HEAP_TEST(a_thread_in_a_handler_on_its_alternate_stack_keeps_its_objects),
        HEAP_TEST(a_resting_thread_keeps_its_objects_and_gets_no_signal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
