/* Writes the tables of mono/text/culture_table.h as C. Usage: culture_tables CONVENTIONS OUT.c
 *
 * The cultures are those of ICU's locales that have a Windows id of their own, and those that CONVENTIONS gives one.
 * Each cell is worked out from ICU's copy of the Unicode CLDR, unless CONVENTIONS sets it. */
#include "base/buffer.h"
#include "base/hash.h"
#include "base/vec.h"
#include "mono/text/culture_table.h"

#include <ctype.h>
#include <err.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <unicode/ucurr.h>
#include <unicode/udat.h>
#include <unicode/udatpg.h>
#include <unicode/uldnames.h>
#include <unicode/ustring.h>

enum { CAPACITY = 256, INVARIANT_ID = 127 };

typedef struct culture {
    const char *cells[CULTURE_COLUMN_COUNT];
} culture;

typedef VEC(culture) culture_list;

typedef struct convention {
    culture_column column;
    const char *glob, *value;
} convention;

static arena memory;
static VEC(convention) conventions;

/* Calling ICU. Its functions end with a buffer, a capacity and a status, which these two supply. */

static UErrorCode status;
static UChar wide_result[CAPACITY];
static char narrow_result[CAPACITY];

#define WIDE(function, ...) from_utf16(wide_result, function(__VA_ARGS__, wide_result, CAPACITY, &status))
#define NARROW(function, ...) \
    arena_copy_text(&memory, narrow_result, (size_t)function(__VA_ARGS__, narrow_result, CAPACITY, &status))

/* Mono's tables are older than CLDR's use of the narrow space, and have no marks of direction. */
static const char *from_utf16(const UChar *units, int32_t length)
{
    if (U_FAILURE(status))
        errx(EXIT_FAILURE, "ICU failed: %s", u_errorName(status));
    UChar kept[CAPACITY];
    int32_t kept_count = 0;
    for (int32_t i = 0; i < length && i < CAPACITY; i++)
        if (!u_strchr(u"\u200E\u200F\u061C", units[i]))
            kept[kept_count++] = units[i] == u'\u202F' ? u'\u00A0' : units[i];
    char text[3 * CAPACITY + 1];
    u_strToUTF8(text, sizeof text, NULL, kept, kept_count, &status);
    return arena_printf(&memory, "%s", text);
}

static const char *decimal(long value)
{
    return arena_printf(&memory, "%ld", value);
}

/* The conventions. */

static culture_column column_named(const char *name)
{
#define AS_NAME(id, owner, kind, field) field,
    static const char *const names[] = {CULTURE_COLUMNS(AS_NAME)};
#undef AS_NAME
    for (culture_column column = 0; column < CULTURE_COLUMN_COUNT; column++)
        if (strcmp(names[column], name) == 0)
            return column;
    errx(EXIT_FAILURE, "the conventions name the column %s, which does not exist", name);
}

static void read_conventions(const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        err(EXIT_FAILURE, "%s", path);
    const char *value = NULL;
    culture_column column = CULTURE_NAME;
    for (char line[4 * CAPACITY], *rest; (rest = fgets(line, sizeof line, file));) {
        if (*line == '[')
            column = column_named(strtok(line, "[]"));
        if (strchr("[#\n", *line))
            continue;
        if (*line != '\t')
            value = arena_printf(&memory, "%s", strsep(&rest, "\t"));
        if (!rest)
            errx(EXIT_FAILURE, "%s: this line has no tab: %s", path, line);
        for (char *glob = strtok(rest, " \t\n"); glob; glob = strtok(NULL, " \n"))
            VEC_PUSH(&memory, &conventions, (convention){column, arena_printf(&memory, "%s", glob), value});
    }
    (void)fclose(file);
}

/* NULL if they say nothing. */
static const char *convention_for(const char *name, culture_column column)
{
    const char *value = NULL;
    VEC_EACH (rule, &conventions)
        if (rule->column == column && fnmatch(rule->glob, name, 0) == 0)
            value = rule->value;
    return value;
}

/* Names. */

static const char *locale_of(const char *name)
{
    const char *tag = strcmp(name, "zh-CHS") == 0 ? "zh-Hans" : strcmp(name, "zh-CHT") == 0 ? "zh-Hant" : name;
    return NARROW(uloc_canonicalize, tag);
}

/* 0 if it has none of its own. */
static long id_of(const char *name)
{
    const char *given = convention_for(name, CULTURE_ID);
    if (given)
        return strtol(given, NULL, 0);
    uint32_t id = uloc_getLCID(locale_of(name));
    return id && strcmp(NARROW(uloc_getLocaleForLCID, id), locale_of(name)) == 0 ? (long)id : 0;
}

static long parent_id_of(const char *name)
{
    const char *dash = strrchr(name, '-');
    if (!dash)
        return INVARIANT_ID;
    const char *shorter = arena_copy_text(&memory, name, (size_t)(dash - name));
    return id_of(shorter) ? id_of(shorter) : parent_id_of(shorter);
}

static const char *upper_case(const char *text)
{
    char *copy = arena_printf(&memory, "%s", text);
    for (char *at = copy; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return copy;
}

static void describe_language(const char **cells, const char *locale)
{
    const char *language = cells[CULTURE_LANGUAGE] = NARROW(uloc_getLanguage, locale);
    const char *region = NARROW(uloc_getCountry, locale);
    cells[CULTURE_ID] = decimal(id_of(cells[CULTURE_NAME]));
    cells[CULTURE_PARENT_ID] = decimal(parent_id_of(cells[CULTURE_NAME]));
    cells[CULTURE_ENGLISH_NAME] = WIDE(uloc_getDisplayName, locale, "en");
    cells[CULTURE_NATIVE_NAME] = WIDE(uloc_getDisplayLanguage, locale, locale);
    if (*region)
        cells[CULTURE_NATIVE_NAME] =
            arena_printf(&memory, "%s (%s)", cells[CULTURE_NATIVE_NAME], WIDE(uloc_getDisplayCountry, locale, locale));
    cells[CULTURE_LONG_LANGUAGE] = *uloc_getISO3Language(locale) ? uloc_getISO3Language(locale) : language;
    cells[CULTURE_WINDOWS_LANGUAGE] = upper_case(cells[CULTURE_LONG_LANGUAGE]);
    cells[CULTURE_IS_RIGHT_TO_LEFT] = decimal(uloc_isRightToLeft(locale));
    cells[CULTURE_REGION] = region;
}

/* Dates and times. */

/* What .NET writes for a run of one of CLDR's pattern letters. */
static const char *translate_field(char letter, size_t count)
{
    if (letter == 'y')
        return "yyyy";
    if (strchr("Ec", letter))
        return count > 3 ? "dddd" : "ddd";
    if (strchr("abB", letter))
        return "tt";
    if (letter == 'G')
        return "g";
    char *run = memset(arena_allocate(&memory, count + 1, 1),
                       letter == 'L'   ? 'M'
                       : letter == 'K' ? 'h'
                                       : letter,
                       count);
    return strchr("MdhHms", *run) ? run : "";
}

static const char *translate_pattern(const char *pattern)
{
    static const char hard_space[] = "\u00A0";
    buffer out = {0};
    for (bool is_quoted = false; *pattern;) {
        size_t count = 1;
        is_quoted ^= *pattern == '\'';
        if (strncmp(pattern, hard_space, strlen(hard_space)) == 0) {
            buffer_add_u8(&out, ' ');
            count = strlen(hard_space);
        } else if (is_quoted || !isalpha((unsigned char)*pattern)) {
            buffer_add_u8(&out, (uint8_t)*pattern);
        } else {
            count = strspn(pattern, (char[]){*pattern, '\0'});
            buffer_add_text(&out, translate_field(*pattern, count));
        }
        pattern += count;
    }
    return take_text(&memory, &out);
}

static const char *styled_pattern(const char *locale, UDateFormatStyle time, UDateFormatStyle date)
{
    UDateFormat *format = udat_open(time, date, locale, u"UTC", -1, NULL, 0, &status);
    const char *pattern = WIDE(udat_toPattern, format, false);
    udat_close(format);
    return translate_pattern(pattern);
}

static const char *symbol_list(const UDateFormat *format, UDateFormatSymbolType type, int32_t first, const char *end)
{
    buffer out = {0};
    for (int32_t i = first; i < udat_countSymbols(format, type); i++)
        buffer_printf(&out, "%s%s", i > first ? "|" : "", WIDE(udat_getSymbols, format, type, i));
    buffer_add_text(&out, end);
    return take_text(&memory, &out);
}

/* A year has room for a thirteenth month. */
static void describe_calendar(const char **cells, const char *locale)
{
    UDateFormat *format = udat_open(UDAT_SHORT, UDAT_SHORT, locale, u"UTC", -1, NULL, 0, &status);
    cells[CULTURE_AM] = WIDE(udat_getSymbols, format, UDAT_AM_PMS, UCAL_AM);
    cells[CULTURE_PM] = WIDE(udat_getSymbols, format, UDAT_AM_PMS, UCAL_PM);
    cells[CULTURE_DAYS] = symbol_list(format, UDAT_WEEKDAYS, UCAL_SUNDAY, "");
    cells[CULTURE_SHORT_DAYS] = symbol_list(format, UDAT_STANDALONE_SHORT_WEEKDAYS, UCAL_SUNDAY, "");
    cells[CULTURE_DAY_LETTERS] = symbol_list(format, UDAT_STANDALONE_NARROW_WEEKDAYS, UCAL_SUNDAY, "");
    cells[CULTURE_MONTHS] = symbol_list(format, UDAT_STANDALONE_MONTHS, 0, "|");
    cells[CULTURE_SHORT_MONTHS] = symbol_list(format, UDAT_STANDALONE_SHORT_MONTHS, 0, "|");
    cells[CULTURE_GENITIVE_MONTHS] = symbol_list(format, UDAT_MONTHS, 0, "|");
    cells[CULTURE_SHORT_GENITIVE_MONTHS] = cells[CULTURE_SHORT_MONTHS];
    const UCalendar *calendar = udat_getCalendar(format);
    cells[CULTURE_FIRST_DAY] = decimal(ucal_getAttribute(calendar, UCAL_FIRST_DAY_OF_WEEK) - UCAL_SUNDAY);
    cells[CULTURE_FIRST_WEEK] = ucal_getAttribute(calendar, UCAL_MINIMAL_DAYS_IN_FIRST_WEEK) == 4 ? "2" : "0";
    cells[CULTURE_CALENDAR_NAMES] = WIDE(uloc_getDisplayKeywordValue, locale, "calendar", locale);
    udat_close(format);
}

static void describe_patterns(const char **cells, const char *locale)
{
    cells[CULTURE_SHORT_DATES] = styled_pattern(locale, UDAT_NONE, UDAT_SHORT);
    cells[CULTURE_LONG_DATES] = styled_pattern(locale, UDAT_NONE, UDAT_FULL);
    cells[CULTURE_SHORT_TIMES] = styled_pattern(locale, UDAT_SHORT, UDAT_NONE);
    cells[CULTURE_LONG_TIMES] = styled_pattern(locale, UDAT_MEDIUM, UDAT_NONE);
    cells[CULTURE_TIME_SEPARATOR] = strstr(cells[CULTURE_LONG_TIMES], ".mm") ? "." : ":";
    UDateTimePatternGenerator *generator = udatpg_open(locale, &status);
    cells[CULTURE_MONTH_DAY] = translate_pattern(WIDE(udatpg_getBestPattern, generator, u"MMMMd", -1));
    cells[CULTURE_YEAR_MONTHS] = translate_pattern(WIDE(udatpg_getBestPattern, generator, u"yMMMM", -1));
    udatpg_close(generator);
}

/* Numbers. */

/* NumberFormatInfo numbers the orders of a number, its sign and its symbol, and the space between them. */
static const char *const positive_currencies[] = {"$n", "n$", "$ n", "n $", NULL};
static const char *const negative_currencies[] = {"($n)", "-$n",  "$-n",   "$n-",   "(n$)", "-n$",
                                                  "n-$",  "n$-",  "-n $",  "-$ n",  "n $-", "$ n-",
                                                  "$ -n", "n- $", "($ n)", "(n $)", NULL};
static const char *const positive_percents[] = {"n $", "n$", "$n", "$ n", NULL};
static const char *const negative_percents[] = {"-n $", "-n$",  "-$n",  "$-n",  "$n-",  "n-$", "n$-",
                                                "-$ n", "n $-", "$ n-", "$ -n", "n- $", NULL};

/* From a pattern such as "¤#,##0.00;¤-#,##0.00". The first order stands in for any that .NET lacks. */
static const char *order_in(const UNumberFormat *format, bool is_negative, const char *const *orders)
{
    const char *pattern = WIDE(unum_toPattern, format, false), *second = strchr(pattern, ';');
    buffer order = {0};
    buffer_add_text(&order, is_negative && !second ? "-" : "");
    for (const char *at = is_negative && second ? second + 1 : pattern; *at && *at != ';'; at++) {
        bool is_symbol = *at == '%' || strncmp(at, "¤", strlen("¤")) == 0;
        bool is_space = strncmp(at, "\u00A0", strlen("\u00A0")) == 0;
        if (is_symbol || is_space || *at == '-' || (*at == '0' && !strchr(buffer_text(&order), 'n')))
            buffer_add_u8(&order, is_symbol ? '$' : is_space ? ' ' : *at == '-' ? '-' : 'n');
    }
    const char *wanted = take_text(&memory, &order);
    for (long i = 0; orders[i]; i++)
        if (strcmp(orders[i], wanted) == 0)
            return decimal(i);
    return "0";
}

static const char *group_sizes(const UNumberFormat *format)
{
    return unum_getAttribute(format, UNUM_SECONDARY_GROUPING_SIZE) == 2 ? "3|2" : "3";
}

static void describe_numbers(const char **cells, const char *locale)
{
    UNumberFormat *percent = unum_open(UNUM_PERCENT, NULL, 0, locale, NULL, &status);
    UNumberFormat *money = unum_open(UNUM_CURRENCY, NULL, 0, locale, NULL, &status);
    UNumberFormat *plain = unum_open(UNUM_DECIMAL, NULL, 0, locale, NULL, &status);
    cells[CULTURE_POINT] = WIDE(unum_getSymbol, plain, UNUM_DECIMAL_SEPARATOR_SYMBOL);
    cells[CULTURE_GROUP_SEPARATOR] = WIDE(unum_getSymbol, plain, UNUM_GROUPING_SEPARATOR_SYMBOL);
    cells[CULTURE_NOT_A_NUMBER] = WIDE(unum_getSymbol, plain, UNUM_NAN_SYMBOL);
    cells[CULTURE_GROUP_SIZES] = group_sizes(plain);
    cells[CULTURE_LIST_SEPARATOR] = *cells[CULTURE_POINT] == ',' ? ";" : ",";
    cells[CULTURE_POSITIVE_PERCENT] = order_in(percent, false, positive_percents);
    cells[CULTURE_NEGATIVE_PERCENT] = order_in(percent, true, negative_percents);
    cells[CULTURE_CURRENCY] = WIDE(unum_getSymbol, money, UNUM_CURRENCY_SYMBOL);
    cells[CULTURE_CURRENCY_POINT] = WIDE(unum_getSymbol, money, UNUM_MONETARY_SEPARATOR_SYMBOL);
    cells[CULTURE_CURRENCY_GROUP_SEPARATOR] = WIDE(unum_getSymbol, money, UNUM_MONETARY_GROUPING_SEPARATOR_SYMBOL);
    cells[CULTURE_CURRENCY_GROUP_SIZES] = group_sizes(money);
    cells[CULTURE_CURRENCY_DIGITS] = decimal(unum_getAttribute(money, UNUM_MAX_FRACTION_DIGITS));
    cells[CULTURE_POSITIVE_CURRENCY] = order_in(money, false, positive_currencies);
    cells[CULTURE_NEGATIVE_CURRENCY] = order_in(money, true, negative_currencies);

    UChar code[CAPACITY];
    int32_t length = unum_getTextAttribute(money, UNUM_CURRENCY_CODE, code, CAPACITY, &status);
    cells[CULTURE_CURRENCY_CODE] = from_utf16(code, length);
    const UChar *name = ucurr_getName(code, "en", UCURR_LONG_NAME, NULL, &length, &status);
    cells[CULTURE_CURRENCY_ENGLISH_NAME] = from_utf16(name, length);
    name = ucurr_getName(code, locale, UCURR_LONG_NAME, NULL, &length, &status);
    cells[CULTURE_CURRENCY_NATIVE_NAME] = from_utf16(name, length);
    unum_close(percent);
    unum_close(money);
    unum_close(plain);
}

/* Rows. A neutral culture takes its week and money from the region where its language is most used. */

static culture describe(const char *name)
{
    culture c = {.cells[CULTURE_NAME] = name};
    describe_language(c.cells, locale_of(name));
    const char *likely = NARROW(uloc_addLikelySubtags, locale_of(name));
    const char *calendar = convention_for(name, CULTURE_CALENDAR);
    bool is_lunar = strtol(calendar, NULL, 0) >> 8 > 2; /* conventions.txt lists the calendars */
    describe_calendar(c.cells, arena_printf(&memory, "%s@calendar=%s", likely, is_lunar ? "islamic" : "gregorian"));
    describe_patterns(c.cells, arena_printf(&memory, "%s@calendar=gregorian", likely));
    describe_numbers(c.cells, arena_printf(&memory, "%s@numbers=latn", likely));
    c.cells[CULTURE_LONG_REGION] = uloc_getISO3Country(likely);
    c.cells[CULTURE_REGION_ENGLISH_NAME] = WIDE(uloc_getDisplayCountry, likely, "en");
    c.cells[CULTURE_REGION_NATIVE_NAME] = WIDE(uloc_getDisplayCountry, likely, likely);
    for (culture_column column = 0; column < CULTURE_COLUMN_COUNT; column++) {
        const char *given = convention_for(name, column);
        if (!given && !c.cells[column])
            errx(EXIT_FAILURE, "the conventions leave column %d of %s empty", column, name);
        c.cells[column] = given ? given : c.cells[column];
    }
    return c;
}

static void add_culture(culture_list *list, const char *name)
{
    VEC_EACH (known, list)
        if (strcmp(known->cells[CULTURE_NAME], name) == 0)
            return;
    if (id_of(name))
        VEC_PUSH(&memory, list, describe(name));
}

/* Of two names for one id, the longer is the current one. */
static int compare_ids(const void *left, const void *right)
{
    const char *a = ((const culture *)left)->cells[CULTURE_NAME], *b = ((const culture *)right)->cells[CULTURE_NAME];
    return id_of(a) != id_of(b) ? (int)(id_of(a) - id_of(b)) : (int)strlen(b) - (int)strlen(a);
}

static culture_list list_cultures(void)
{
    culture_list list = {0};
    VEC_EACH (rule, &conventions)
        if (rule->column == CULTURE_ID)
            add_culture(&list, rule->glob);
    for (int32_t i = 0; i < uloc_countAvailable(); i++) {
        uloc_toLanguageTag(uloc_getAvailable(i), narrow_result, CAPACITY, false, &status);
        add_culture(&list, arena_printf(&memory, "%s", narrow_result));
    }
    if (!list.items)
        errx(EXIT_FAILURE, "ICU has no locales");
    qsort(list.items, list.count, sizeof *list.items, compare_ids);
    return list;
}

static culture_list list_regions(void)
{
    culture_list list = {0};
    for (const char *const *code = uloc_getISOCountries(); *code; code++) {
        const char *likely = NARROW(uloc_addLikelySubtags, arena_printf(&memory, "und_%s", *code));
        VEC_PUSH(&memory, &list, describe(arena_printf(&memory, "%s-%s", NARROW(uloc_getLanguage, likely), *code)));
    }
    return list;
}

/* Printing. */

static buffer texts;

static uint32_t offset_of(const char *text)
{
    static hash_table offsets;
    HASH_EACH_MATCH (probe, &offsets, hash_text(0, text))
        if (strcmp(buffer_text(&texts) + probe.index, text) == 0)
            return probe.index;
    uint32_t offset = (uint32_t)texts.size;
    hash_insert(&memory, &offsets, hash_text(0, text), offset);
    buffer_add(&texts, text, strlen(text) + 1);
    return offset;
}

static void print_rows(const char *name, culture_list list)
{
    printf("const uint32_t %s_count = %u;\nconst culture_row %s[] = {\n", name, list.count, name);
    VEC_EACH (row, &list) {
        for (culture_column column = 0; column < CULTURE_COLUMN_COUNT; column++)
            printf("%s%u", column ? "," : "{{", offset_of(row->cells[column]));
        puts("}},");
    }
    puts("};");
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 3 || !freopen(arguments[2], "w", stdout))
        errx(EXIT_FAILURE, "expected the paths of the conventions and of a file to write");
    uloc_setDefault("en", &status); /* for the few languages that ICU lacks */
    read_conventions(arguments[1]);
    puts("#include \"mono/text/culture_table.h\"");
    print_rows("culture_rows", list_cultures());
    print_rows("region_rows", list_regions());
    printf("const char culture_texts[] =\n\"");
    for (size_t i = 0; i < texts.size; i++)
        printf("\\%o%s", texts.bytes[i], texts.bytes[i] ? "" : "\"\n\"");
    puts("\";");
    return fclose(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
