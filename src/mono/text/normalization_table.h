/* Unicode's data for normalization (UAX #15), as tools/tables writes it during the build. Hangul syllables are left
 * out, because they are computed arithmetically. */
#ifndef ILK_MONO_TEXT_NORMALIZATION_TABLE_H
#define ILK_MONO_TEXT_NORMALIZATION_TABLE_H

#include <stdint.h>

enum { FIRST_SYLLABLE = 0xAC00, SYLLABLE_COUNT = 11172 };

typedef struct character_row {
    uint32_t code;
    uint16_t canonical, compatible; /* full decompositions: where they start in decomposed_codes, or 0 */
    uint8_t combining_class;
} character_row;

typedef struct composition_row {
    uint32_t first, second, composed;
} composition_row;

/* These two tables are sorted by their leading codes. */
extern const character_row character_rows[];
extern const composition_row composition_rows[];
extern const uint32_t character_rows_count, composition_rows_count;
extern const uint32_t decomposed_codes[]; /* runs that end with 0 */

#endif
