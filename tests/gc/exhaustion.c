#include "gc/objects.h"
#include "harness/unit.h"

#include <sys/resource.h>

enum { ADDRESS_SPACE_BYTES = 128 << 20 };

/* Returns the length of the list that filled the heap. */
static NOT_INLINED size_t fill_heap(gc_object **root, int32_t payload_bytes)
{
    size_t count = 0;
    for (;; count++) {
        gc_object *payload = new_array(&shape->bytes, payload_bytes);
        gc_object *link = payload ? new_node(count, payload, *root) : NULL;
        if (!link)
            break;
        *root = link;
    }
    size_t expected = count;
    for (node *link = (node *)*root, *next; link; link = next) {
        assert_int_equal(link->number, --expected);
        next = (node *)link->right;
        link->right = NULL; /* so that a stale pointer keeps one link at most */
    }
    assert_int_equal(expected, 0);
    *root = NULL;
    return count;
}

TEST(a_full_heap_refuses_and_then_recovers)
{
#ifdef __SANITIZE_ADDRESS__
    skip(); /* its shadow memory is far beyond any such limit */
#endif
    assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){ADDRESS_SPACE_BYTES, ADDRESS_SPACE_BYTES}), 0);
    start_heap(&(gc_options){0});
    gc_attach_thread(__builtin_frame_address(0));
    gc_object **root = new_roots(1);
    const int32_t payloads[] = {40, 1000000, 5000, 40};
    for (size_t i = 0; i < COUNT_OF(payloads); i++) {
        size_t filled_bytes = fill_heap(root, payloads[i]) * (ELEMENTS_OFFSET + payloads[i] + sizeof(node));
        assert_in_range(filled_bytes, ADDRESS_SPACE_BYTES / 4, ADDRESS_SPACE_BYTES / 2);
    }
    assert_null(new_array(&shape->references, INT32_MAX));
    assert_null(new_array(&shape->bytes, -1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_full_heap_refuses_and_then_recovers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
