#include "base/buffer.h"
#include "base/vec.h"
#include "harness/unit.h"

#include <stdlib.h>

TEST(arena_blocks_are_aligned_zeroed_and_apart)
{
    enum { BLOCK_COUNT = 500 };
    arena a = {0};
    random_source source = {1};
    uint8_t *blocks[BLOCK_COUNT];
    uint32_t sizes[BLOCK_COUNT];
    for (int i = 0; i < BLOCK_COUNT; i++) {
        sizes[i] = 1 + random_below(&source, i % 50 ? 100 : 200000);
        blocks[i] = ARENA_ARRAY(&a, uint8_t, sizes[i]);
        assert_int_equal((uintptr_t)blocks[i] % ARENA_ALIGNMENT, 0);
        assert_int_equal(blocks[i][0] | blocks[i][sizes[i] - 1], 0);
        memset(blocks[i], i, sizes[i]);
    }
    for (int i = 0; i < BLOCK_COUNT; i++) {
        assert_int_equal(blocks[i][0], (uint8_t)i);
        assert_int_equal(blocks[i][sizes[i] - 1], (uint8_t)i);
    }
    arena_free(&a);
}

TEST(a_reset_arena_uses_its_huge_pages_again)
{
    enum { BLOCK_COUNT = 3, BLOCK_BYTES = 1500000 };
    arena a = {0};
    for (int round = 0; round < 3; round++) {
        uint8_t *blocks[BLOCK_COUNT];
        for (int i = 0; i < BLOCK_COUNT; i++) {
            blocks[i] = arena_allocate_raw(&a, 1, BLOCK_BYTES);
            assert_int_equal(blocks[i][0] != 0, round > 0); /* only a fresh page is zeroed */
            memset(blocks[i], i + 1, BLOCK_BYTES);
        }
        for (int i = 0; i < BLOCK_COUNT; i++)
            assert_int_equal(blocks[i][BLOCK_BYTES - 1], i + 1);
        arena_reset(&a);
    }
    assert_int_equal(ARENA_ARRAY(&a, uint8_t, 3 * BLOCK_BYTES)[3 * BLOCK_BYTES - 1], 0); /* too large for a spare */
    arena_free(&a);
}

TEST(a_vector_keeps_its_items_as_it_grows)
{
    VEC(int) numbers = {0};
    for (int i = 0; i < 1000; i++)
        VEC_PUSH(NULL, &numbers, i);
    int expected = 0;
    VEC_EACH (number, &numbers)
        assert_int_equal(*number, expected++);
    assert_int_equal(expected, 1000);
    free(numbers.items);
}

TEST(a_hash_table_offers_every_index_with_the_same_hash)
{
    arena a = {0};
    hash_table table = {0};
    for (uint32_t i = 0; i < 3000; i++)
        hash_insert(&a, &table, hash_mix(0, i % 1000), i);
    for (uint32_t key = 0; key < 1000; key++) {
        uint32_t sum = 0;
        HASH_EACH_MATCH (probe, &table, hash_mix(0, key))
            sum += probe.index;
        assert_int_equal(sum, 3 * key + 3000);
    }
    arena_free(&a);
}

TEST(a_buffer_joins_text_and_little_endian_numbers)
{
    buffer b = {0};
    buffer_printf(&b, "%s-%d", "il", 42);
    buffer_add_u16(&b, 0x6261);
    assert_string_equal(buffer_text(&b), "il-42ab");
    buffer_free(&b);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arena_blocks_are_aligned_zeroed_and_apart),
        cmocka_unit_test(a_reset_arena_uses_its_huge_pages_again),
        cmocka_unit_test(a_vector_keeps_its_items_as_it_grows),
        cmocka_unit_test(a_hash_table_offers_every_index_with_the_same_hash),
        cmocka_unit_test(a_buffer_joins_text_and_little_endian_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
