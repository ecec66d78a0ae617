/* The cultures and regions, as tools/tables writes them during the build. The tables hold no pointer, so that they cost
 * nothing until they are read. */
#ifndef ILK_MONO_TEXT_CULTURE_TABLE_H
#define ILK_MONO_TEXT_CULTURE_TABLE_H

#include <stdint.h>

/* Every cell is UTF-8. The items of a list are separated by '|'. */
typedef enum culture_cell_kind { CELL_TEXT, CELL_TEXTS, CELL_NUMBER, CELL_NUMBERS } culture_cell_kind;

/* The class of System.Globalization that a cell is for. */
typedef enum culture_cell_owner {
    FOR_CULTURE,
    FOR_TEXT,
    FOR_TIME,
    FOR_CALENDAR,
    FOR_NUMBERS,
    FOR_REGION
} culture_cell_owner;

/* The last column is the field that takes the cell, and its name in tools/tables/conventions.txt. */
#define CULTURE_COLUMNS(X)                                                  \
    X(NAME, CULTURE, TEXT, "m_name")                                        \
    X(ID, CULTURE, NUMBER, "cultureID")                                     \
    X(PARENT_ID, CULTURE, NUMBER, "parent_lcid")                            \
    X(ENGLISH_NAME, CULTURE, TEXT, "englishname")                           \
    X(NATIVE_NAME, CULTURE, TEXT, "nativename")                             \
    X(LANGUAGE, CULTURE, TEXT, "iso2lang")                                  \
    X(LONG_LANGUAGE, CULTURE, TEXT, "iso3lang")                             \
    X(WINDOWS_LANGUAGE, CULTURE, TEXT, "win3lang")                          \
    X(CALENDAR, CULTURE, NUMBER, "default_calendar_type")                   \
    X(CALENDAR_NAMES, CULTURE, TEXTS, "native_calendar_names")              \
    X(CODE_PAGES, TEXT, NUMBERS, "code_pages")                              \
    X(IS_RIGHT_TO_LEFT, TEXT, NUMBER, "right_to_left")                      \
    X(LIST_SEPARATOR, TEXT, TEXT, "list_sep")                               \
    X(AM, TIME, TEXT, "sAM1159")                                            \
    X(PM, TIME, TEXT, "sPM2359")                                            \
    X(TIME_SEPARATOR, TIME, TEXT, "sTimeSeparator")                         \
    X(LONG_TIMES, TIME, TEXTS, "saLongTimes")                               \
    X(SHORT_TIMES, TIME, TEXTS, "saShortTimes")                             \
    X(FIRST_DAY, TIME, NUMBER, "iFirstDayOfWeek")                           \
    X(FIRST_WEEK, TIME, NUMBER, "iFirstWeekOfYear")                         \
    X(SHORT_DATES, CALENDAR, TEXTS, "saShortDates")                         \
    X(LONG_DATES, CALENDAR, TEXTS, "saLongDates")                           \
    X(YEAR_MONTHS, CALENDAR, TEXTS, "saYearMonths")                         \
    X(MONTH_DAY, CALENDAR, TEXT, "sMonthDay")                               \
    X(DAYS, CALENDAR, TEXTS, "saDayNames")                                  \
    X(SHORT_DAYS, CALENDAR, TEXTS, "saAbbrevDayNames")                      \
    X(DAY_LETTERS, CALENDAR, TEXTS, "saSuperShortDayNames")                 \
    X(MONTHS, CALENDAR, TEXTS, "saMonthNames")                              \
    X(SHORT_MONTHS, CALENDAR, TEXTS, "saAbbrevMonthNames")                  \
    X(GENITIVE_MONTHS, CALENDAR, TEXTS, "saMonthGenitiveNames")             \
    X(SHORT_GENITIVE_MONTHS, CALENDAR, TEXTS, "saAbbrevMonthGenitiveNames") \
    X(POINT, NUMBERS, TEXT, "numberDecimalSeparator")                       \
    X(GROUP_SEPARATOR, NUMBERS, TEXT, "numberGroupSeparator")               \
    X(GROUP_SIZES, NUMBERS, NUMBERS, "numberGroupSizes")                    \
    X(NEGATIVE_NUMBER, NUMBERS, NUMBER, "numberNegativePattern")            \
    X(NOT_A_NUMBER, NUMBERS, TEXT, "nanSymbol")                             \
    X(POSITIVE_INFINITY, NUMBERS, TEXT, "positiveInfinitySymbol")           \
    X(NEGATIVE_INFINITY, NUMBERS, TEXT, "negativeInfinitySymbol")           \
    X(POSITIVE_PERCENT, NUMBERS, NUMBER, "percentPositivePattern")          \
    X(NEGATIVE_PERCENT, NUMBERS, NUMBER, "percentNegativePattern")          \
    X(CURRENCY, NUMBERS, TEXT, "currencySymbol")                            \
    X(CURRENCY_DIGITS, NUMBERS, NUMBER, "currencyDecimalDigits")            \
    X(CURRENCY_POINT, NUMBERS, TEXT, "currencyDecimalSeparator")            \
    X(CURRENCY_GROUP_SEPARATOR, NUMBERS, TEXT, "currencyGroupSeparator")    \
    X(CURRENCY_GROUP_SIZES, NUMBERS, NUMBERS, "currencyGroupSizes")         \
    X(POSITIVE_CURRENCY, NUMBERS, NUMBER, "currencyPositivePattern")        \
    X(NEGATIVE_CURRENCY, NUMBERS, NUMBER, "currencyNegativePattern")        \
    X(REGION, REGION, TEXT, "iso2Name") /* empty in a neutral culture */    \
    X(LONG_REGION, REGION, TEXT, "iso3Name")                                \
    X(REGION_ID, REGION, NUMBER, "regionId")                                \
    X(REGION_ENGLISH_NAME, REGION, TEXT, "englishName")                     \
    X(REGION_NATIVE_NAME, REGION, TEXT, "nativeName")                       \
    X(CURRENCY_CODE, REGION, TEXT, "isoCurrencySymbol")                     \
    X(CURRENCY_ENGLISH_NAME, REGION, TEXT, "currencyEnglishName")           \
    X(CURRENCY_NATIVE_NAME, REGION, TEXT, "currencyNativeName")

#define AS_ENUM(id, ...) CULTURE_##id,
typedef enum culture_column { CULTURE_COLUMNS(AS_ENUM) CULTURE_COLUMN_COUNT } culture_column;
#undef AS_ENUM

typedef struct culture_row {
    uint32_t cells[CULTURE_COLUMN_COUNT]; /* offsets in culture_texts */
} culture_row;

/* Cultures are in the order of their ids. A region's row is that of its most likely language. */
extern const culture_row culture_rows[], region_rows[];
extern const uint32_t culture_rows_count, region_rows_count;
extern const char culture_texts[];

#endif
