/* Changes to an image that leave its layout alone, and so get past the first checks. */
#include "fuzz/targets.h"

#include "base/hash.h"
#include "format/image.h"

static uint32_t next_below(uint32_t *state, uint32_t bound)
{
    *state = hash_mix(*state, 1);
    return *state % bound;
}

/* A value that is near the old one, or small, or else any. */
static void change_byte(const uint8_t *byte, uint32_t *state)
{
    uint32_t kind = next_below(state, 4);
    uint32_t value = kind == 0   ? *byte - 8 + next_below(state, 17)
                     : kind == 1 ? *byte ^ 1U << next_below(state, 8)
                                 : next_below(state, kind == 2 ? 0x22 : 0x100);
    *(uint8_t *)byte = (uint8_t)value;
}

static void change_in(byte_span part, uint32_t *state)
{
    if (part.size)
        change_byte(part.bytes + next_below(state, part.size), state);
}

static void change_cell(const image *img, uint32_t *state)
{
    for (uint32_t tries = 0; tries < COLUMN_COUNT; tries++) {
        const image_column *column = &img->columns[next_below(state, COLUMN_COUNT)];
        if (column->row_count) {
            const uint8_t *cell = column->first_cell + (size_t)next_below(state, column->row_count) * column->row_bytes;
            change_byte(cell + (next_below(state, 8) == 0), state);
            return;
        }
    }
}

static void change_body(const image *img, uint32_t *state)
{
    enum { REACH_BYTES = 160 };
    uint32_t row = 1 + next_below(state, image_row_count(img, TABLE_METHOD_DEF) + 1);
    byte_span body = image_at_rva(img, image_cell(img, COLUMN_METHOD_DEF_RVA, row));
    change_in((byte_span){body.bytes, body.size < REACH_BYTES ? body.size : REACH_BYTES}, state);
}

void damage_image(byte_span input, uint32_t seed)
{
    fuzzed_files files = split_input(input);
    byte_span file = next_below(&seed, 4) ? files.assembly : files.symbols;
    image img;
    if (image_open_memory(&img, file.bytes, file.size)) {
        change_in(file, &seed);
        return;
    }
    if (img.sorted_tables) /* a change of a cell would reach only the copy */
        change_in(img.metadata, &seed);
    for (uint32_t left = 1 + next_below(&seed, 3); left > 0; left--) {
        uint32_t kind = next_below(&seed, 10);
        if (kind < 4)
            change_cell(&img, &seed);
        else if (kind < 7)
            change_in(img.blobs, &seed);
        else if (kind < 9)
            change_body(&img, &seed);
        else
            change_in(img.strings, &seed);
    }
    image_close(&img);
}
