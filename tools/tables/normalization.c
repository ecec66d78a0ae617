/* Writes the tables of mono/text/normalization_table.h as C, from ICU. Usage: normalization_tables OUT.c */
#include "base/vec.h"
#include "mono/text/normalization_table.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

enum { LONGEST_MAPPING = 64 };

typedef int32_t mapping_getter(const UNormalizer2 *, UChar32, UChar *, int32_t, UErrorCode *);

static arena memory;
static UErrorCode status;
static VEC(uint32_t) runs;
static VEC(composition_row) compositions;

/* Returns how many codes `c` maps to. */
static int32_t get_mapping(mapping_getter *get, const UNormalizer2 *form, UChar32 c, UChar32 codes[LONGEST_MAPPING])
{
    UChar units[LONGEST_MAPPING];
    int32_t length = get(form, c, units, LONGEST_MAPPING, &status), count = 0;
    if (length > 0)
        u_strToUTF32(codes, LONGEST_MAPPING, &count, units, length, &status);
    return count;
}

static uint32_t add_decomposition(const UNormalizer2 *form, UChar32 c)
{
    UChar32 codes[LONGEST_MAPPING];
    int32_t count = get_mapping(unorm2_getDecomposition, form, c, codes);
    if (!count)
        return 0;
    uint32_t start = runs.count;
    for (int32_t i = 0; i <= count; i++)
        VEC_PUSH(&memory, &runs, i < count ? (uint32_t)codes[i] : 0);
    return start;
}

static void add_composition(const UNormalizer2 *form, UChar32 c)
{
    UChar32 pair[LONGEST_MAPPING];
    if (get_mapping(unorm2_getRawDecomposition, form, c, pair) == 2 && unorm2_composePair(form, pair[0], pair[1]) == c)
        VEC_PUSH(&memory, &compositions, (composition_row){pair[0], pair[1], c});
}

static int compare_compositions(const void *left, const void *right)
{
    const composition_row *a = left, *b = right;
    return a->first != b->first ? (int)(a->first - b->first) : (int)(a->second - b->second);
}

static void print_characters(void)
{
    const UNormalizer2 *canonical = unorm2_getNFCInstance(&status), *compatible = unorm2_getNFKCInstance(&status);
    puts("const character_row character_rows[] = {");
    for (UChar32 c = 0; c <= UCHAR_MAX_VALUE && U_SUCCESS(status); c++) {
        if (c >= FIRST_SYLLABLE && c < FIRST_SYLLABLE + SYLLABLE_COUNT)
            continue;
        uint32_t canonical_start = add_decomposition(canonical, c), compatible_start = add_decomposition(compatible, c);
        if (compatible_start || u_getCombiningClass(c))
            printf("{%d,%u,%u,%d},\n", c, canonical_start, compatible_start, u_getCombiningClass(c));
        add_composition(canonical, c);
    }
    puts("};\nconst uint32_t character_rows_count = sizeof character_rows / sizeof *character_rows;");
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 2 || !freopen(arguments[1], "w", stdout))
        errx(EXIT_FAILURE, "expected the path of a file to write");
    puts("#include \"mono/text/normalization_table.h\"");
    VEC_PUSH(&memory, &runs, 0);
    print_characters();
    if (U_FAILURE(status) || !compositions.items)
        errx(EXIT_FAILURE, "ICU has no data for normalization: %s", u_errorName(status));

    qsort(compositions.items, compositions.count, sizeof *compositions.items, compare_compositions);
    puts("const composition_row composition_rows[] = {");
    VEC_EACH (row, &compositions)
        printf("{%u,%u,%u},\n", row->first, row->second, row->composed);
    printf("};\nconst uint32_t composition_rows_count = %u;\nconst uint32_t decomposed_codes[] = {",
           compositions.count);
    VEC_EACH (code, &runs)
        printf("%u,%s", *code, *code ? "" : "\n");
    puts("};");
    return fclose(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
