/* The cultures beyond the invariant one. A list of patterns or names is one text with bars between its items. */
#include "corlib/natives.h"

#include <stdlib.h>
#include <strings.h>

typedef struct language {
    const char *two_letters, *three_letters;
    const char *calendar_name, *days, *short_days, *day_letters, *months, *short_months;
    const char *decimal_separator, *group_separator, *negative_infinity, *positive_infinity;
    uint8_t list_separator;
} language;

typedef struct conventions {
    const char *windows_name, *am, *pm, *long_times, *short_times, *long_dates, *short_dates, *month_day, *currency;
    int32_t first_day, first_week_rule, negative_currency, positive_currency, percent_pattern;
    int32_t ebcdic_code_page, oem_code_page;
} conventions;

typedef struct region {
    int32_t id;
    const char *two_letters, *three_letters, *english_name, *native_name, *currency_code, *currency_name;
} region;

typedef struct culture {
    const char *name, *english_name, *native_name;
    int32_t id, parent_id;
    const language *language;
    const conventions *conventions;
    region region; /* zeroed in a neutral culture */
} culture;

static const language english = {
    "en",
    "eng",
    "Gregorian Calendar",
    "Sunday|Monday|Tuesday|Wednesday|Thursday|Friday|Saturday",
    "Sun|Mon|Tue|Wed|Thu|Fri|Sat",
    "S|M|T|W|T|F|S",
    "January|February|March|April|May|June|July|August|September|October|November|December|",
    "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|",
    ".",
    ",",
    "-Infinity",
    "Infinity",
    ','};

static const language german = {"de",
                                "deu",
                                "Gregorianischer Kalender",
                                "Sonntag|Montag|Dienstag|Mittwoch|Donnerstag|Freitag|Samstag",
                                "So|Mo|Di|Mi|Do|Fr|Sa",
                                "S|M|D|M|D|F|S",
                                "Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember|",
                                "Jan|Feb|Mär|Apr|Mai|Jun|Jul|Aug|Sep|Okt|Nov|Dez|",
                                ",",
                                ".",
                                "-unendlich",
                                "+unendlich",
                                ';'};

static const language french = {"fr",
                                "fra",
                                "calendrier grégorien",
                                "dimanche|lundi|mardi|mercredi|jeudi|vendredi|samedi",
                                "dim.|lun.|mar.|mer.|jeu.|ven.|sam.",
                                "D|L|M|M|J|V|S",
                                "janvier|février|mars|avril|mai|juin|juillet|août|septembre|octobre|novembre|décembre|",
                                "janv.|févr.|mars|avr.|mai|juin|juil.|août|sept.|oct.|nov.|déc.|",
                                ",",
                                "\u00A0",
                                "-Infini",
                                "+Infini",
                                ';'};

static const conventions in_america = {"ENU",
                                       "AM",
                                       "PM",
                                       "h:mm:ss tt|hh:mm:ss tt|H:mm:ss|HH:mm:ss",
                                       "h:mm tt|hh:mm tt|H:mm|HH:mm",
                                       "dddd, MMMM d, yyyy|MMMM d, yyyy|dddd, d MMMM, yyyy|d MMMM, yyyy",
                                       "M/d/yyyy|M/d/yy|MM/dd/yy|MM/dd/yyyy|yy/MM/dd|yyyy-MM-dd|dd-MMM-yy",
                                       "MMMM d",
                                       "$",
                                       0,
                                       0,
                                       0,
                                       0,
                                       0,
                                       37,
                                       437};

static const conventions in_britain = {"ENG",
                                       "am",
                                       "pm",
                                       "HH:mm:ss|H:mm:ss|hh:mm:ss tt|h:mm:ss tt",
                                       "HH:mm|H:mm|hh:mm tt|h:mm tt",
                                       "dd MMMM yyyy|d MMMM yyyy|dddd, d MMMM yyyy|dddd, dd MMMM yyyy",
                                       "dd/MM/yyyy|dd/MM/yy|d/M/yy|d.M.yy|yyyy-MM-dd",
                                       "d MMMM",
                                       "£",
                                       1,
                                       2,
                                       1,
                                       0,
                                       1,
                                       20285,
                                       850};

static const conventions in_germany = {"DEU",
                                       "vorm.",
                                       "nachm.",
                                       "HH:mm:ss|HH:mm:ss' Uhr'",
                                       "HH:mm|HH:mm' Uhr'",
                                       "dddd, d. MMMM yyyy|d. MMMM yyyy|d. MMM. yyyy",
                                       "dd.MM.yyyy|dd.MM.yy|yyyy-MM-dd|dd. MMM. yyyy",
                                       "d. MMMM",
                                       "€",
                                       1,
                                       2,
                                       8,
                                       3,
                                       0,
                                       20273,
                                       850};

static const conventions in_france = {"FRA",
                                      "AM",
                                      "PM",
                                      "HH:mm:ss|H:mm:ss",
                                      "HH:mm|H:mm|HH.mm|HH' h 'mm|HH'h'mm",
                                      "dddd d MMMM yyyy|d MMMM yyyy|d MMM yy",
                                      "dd/MM/yyyy|dd/MM/yy|dd.MM.yy|dd-MM-yy|yyyy-MM-dd",
                                      "d MMMM",
                                      "€",
                                      1,
                                      2,
                                      8,
                                      3,
                                      0,
                                      20297,
                                      850};

enum { INVARIANT_ID = 127 };

static const culture cultures[] = {
    {"de", "German", "Deutsch", 7, INVARIANT_ID, &german, &in_germany, {0}},
    {"en", "English", "English", 9, INVARIANT_ID, &english, &in_america, {0}},
    {"fr", "French", "français", 12, INVARIANT_ID, &french, &in_france, {0}},
    {"de-DE",
     "German (Germany)",
     "Deutsch (Deutschland)",
     1031,
     7,
     &german,
     &in_germany,
     {94, "DE", "DEU", "Germany", "Deutschland", "EUR", "Euro"}},
    {"en-US",
     "English (United States)",
     "English (United States)",
     1033,
     9,
     &english,
     &in_america,
     {244, "US", "USA", "United States", "United States", "USD", "US Dollar"}},
    {"fr-FR",
     "French (France)",
     "français (France)",
     1036,
     12,
     &french,
     &in_france,
     {84, "FR", "FRA", "France", "France", "EUR", "Euro"}},
    {"en-GB",
     "English (United Kingdom)",
     "English (United Kingdom)",
     2057,
     9,
     &english,
     &in_britain,
     {242, "GB", "GBR", "United Kingdom", "United Kingdom", "GBP", "British Pound"}},
};

#define EACH_CULTURE(c) for (const culture *c = cultures; c < cultures + COUNT_OF(cultures); c++)

static const culture *culture_named(const char *name)
{
    EACH_CULTURE (c)
        if (strcasecmp(c->name, name) == 0)
            return c;
    return NULL;
}

static rt_array *split_list(const char *list)
{
    intptr_t count = 1;
    for (const char *at = list; *at; at++)
        count += *at == '|';
    rt_array *items = vm_new_vector_of(rt_core_type(vm_world, RT_CORE_STRING), count);
    for (intptr_t i = 0; i < count; i++) {
        size_t length = strcspn(list, "|");
        set_element(items, (size_t)i, (gc_object *)vm_string_from_utf8(list, length));
        list += length + 1;
    }
    return items;
}

/* CultureInfo.Data. */
typedef struct text_data {
    int32_t ansi_code_page, ebcdic_code_page, mac_code_page, oem_code_page;
    bool is_right_to_left;
    uint8_t list_separator;
} text_data;

static bool fill_culture(gc_object *info, const culture *c)
{
    enum { GREGORIAN_LOCALIZED = 0x101, WESTERN_ANSI = 1252, MAC_ROMAN = 10000 };
    static text_data texts[COUNT_OF(cultures)];
    if (!c)
        return false;
    int32_t index = (int32_t)(c - cultures);
    texts[index] = (text_data){WESTERN_ANSI, c->conventions->ebcdic_code_page, MAC_ROMAN, c->conventions->oem_code_page,
                               false,        c->language->list_separator};
    FIELD(const text_data *, info, "textinfo_data") = &texts[index];
    FIELD(int32_t, info, "cultureID") = c->id;
    FIELD(int32_t, info, "parent_lcid") = c->parent_id;
    FIELD(int32_t, info, "datetime_index") = index;
    FIELD(int32_t, info, "number_index") = index;
    FIELD(int32_t, info, "default_calendar_type") = GREGORIAN_LOCALIZED;
    SET_TEXT(info, "m_name", c->name);
    SET_TEXT(info, "englishname", c->english_name);
    SET_TEXT(info, "nativename", c->native_name);
    SET_TEXT(info, "iso2lang", c->language->two_letters);
    SET_TEXT(info, "iso3lang", c->language->three_letters);
    SET_TEXT(info, "win3lang", c->conventions->windows_name);
    SET_TEXT(info, "territory", c->region.two_letters);
    SET_REFERENCE(info, "native_calendar_names", split_list(c->language->calendar_name));
    return true;
}

static bool fill_culture_by_name(gc_object *info, const rt_string *name)
{
    return fill_culture(info, culture_named(vm_string_to_text(name)));
}

static bool fill_culture_by_id(gc_object *info, int32_t id)
{
    EACH_CULTURE (c)
        if (c->id == id)
            return fill_culture(info, c);
    return false;
}

/* A list with the neutral cultures starts with a null, which the class library fills with the invariant one. */
static rt_array *list_cultures(bool wants_neutral, bool wants_specific)
{
    rt_type *info_class = CORE_TYPE("System.Globalization.CultureInfo");
    size_t count = wants_neutral;
    EACH_CULTURE (c)
        count += c->region.id ? wants_specific : wants_neutral;
    rt_array *infos = vm_new_vector_of(info_class, (intptr_t)count);
    size_t at = wants_neutral;
    EACH_CULTURE (c) {
        if (c->region.id ? wants_specific : wants_neutral) {
            gc_object *info = vm_new(info_class);
            FIELD(bool, info, "constructed") = fill_culture(info, c);
            set_element(infos, at++, info);
        }
    }
    return infos;
}

/* From a locale such as en_US.UTF-8. Null selects the invariant culture. */
static rt_string *current_culture_name(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_MESSAGES", "LANG"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *locale = getenv(variables[i]);
        if (!locale || !*locale)
            continue;
        EACH_CULTURE (c)
            if (c->region.id && strncmp(locale, c->language->two_letters, 2) == 0 && locale[2] == '_' &&
                strncmp(locale + 3, c->region.two_letters, 2) == 0)
                return vm_string_from_text(c->name);
        break;
    }
    return NULL;
}

static void fill_time_data(gc_object *data, int32_t index)
{
    const conventions *local = cultures[index].conventions;
    SET_TEXT(data, "sAM1159", local->am);
    SET_TEXT(data, "sPM2359", local->pm);
    SET_TEXT(data, "sTimeSeparator", ":");
    SET_REFERENCE(data, "saLongTimes", split_list(local->long_times));
    SET_REFERENCE(data, "saShortTimes", split_list(local->short_times));
    FIELD(int32_t, data, "iFirstDayOfWeek") = local->first_day;
    FIELD(int32_t, data, "iFirstWeekOfYear") = local->first_week_rule;
}

static bool fill_calendar(gc_object *data, const rt_string *name)
{
    const culture *c = culture_named(vm_string_to_text(name));
    if (!c)
        return false;
    SET_TEXT(data, "sNativeName", c->native_name);
    SET_TEXT(data, "sMonthDay", c->conventions->month_day);
    SET_REFERENCE(data, "saShortDates", split_list(c->conventions->short_dates));
    SET_REFERENCE(data, "saLongDates", split_list(c->conventions->long_dates));
    SET_REFERENCE(data, "saYearMonths", split_list("MMMM yyyy"));
    SET_REFERENCE(data, "saDayNames", split_list(c->language->days));
    SET_REFERENCE(data, "saAbbrevDayNames", split_list(c->language->short_days));
    SET_REFERENCE(data, "saSuperShortDayNames", split_list(c->language->day_letters));
    SET_REFERENCE(data, "saMonthNames", split_list(c->language->months));
    SET_REFERENCE(data, "saMonthGenitiveNames", split_list(c->language->months));
    SET_REFERENCE(data, "saAbbrevMonthNames", split_list(c->language->short_months));
    SET_REFERENCE(data, "saAbbrevMonthGenitiveNames", split_list(c->language->short_months));
    return true;
}

/* Stands for CultureData.GetNFIValues. A new NumberFormatInfo has the invariant values, so only the rest are set. */
static void fill_number_format(gc_object *data, gc_object *format)
{
    if (!FIELD(rt_string *, data, "sRealName")->length)
        return;
    const culture *c = &cultures[FIELD(int32_t, data, "numberIndex")];
    SET_TEXT(format, "numberDecimalSeparator", c->language->decimal_separator);
    SET_TEXT(format, "currencyDecimalSeparator", c->language->decimal_separator);
    SET_TEXT(format, "percentDecimalSeparator", c->language->decimal_separator);
    SET_TEXT(format, "numberGroupSeparator", c->language->group_separator);
    SET_TEXT(format, "currencyGroupSeparator", c->language->group_separator);
    SET_TEXT(format, "percentGroupSeparator", c->language->group_separator);
    SET_TEXT(format, "negativeInfinitySymbol", c->language->negative_infinity);
    SET_TEXT(format, "positiveInfinitySymbol", c->language->positive_infinity);
    SET_TEXT(format, "currencySymbol", c->conventions->currency);
    FIELD(int32_t, format, "currencyNegativePattern") = c->conventions->negative_currency;
    FIELD(int32_t, format, "currencyPositivePattern") = c->conventions->positive_currency;
    FIELD(int32_t, format, "percentNegativePattern") = c->conventions->percent_pattern;
    FIELD(int32_t, format, "percentPositivePattern") = c->conventions->percent_pattern;
}

static bool fill_region(gc_object *info, const rt_string *name)
{
    const char *wanted = vm_string_to_text(name);
    EACH_CULTURE (c) {
        if (!c->region.id || strcmp(c->region.two_letters, wanted) != 0)
            continue;
        FIELD(int32_t, info, "regionId") = c->region.id;
        SET_TEXT(info, "iso2Name", c->region.two_letters);
        SET_TEXT(info, "iso3Name", c->region.three_letters);
        SET_TEXT(info, "win3Name", c->region.three_letters);
        SET_TEXT(info, "englishName", c->region.english_name);
        SET_TEXT(info, "nativeName", c->region.native_name);
        SET_TEXT(info, "currencySymbol", c->conventions->currency);
        SET_TEXT(info, "isoCurrencySymbol", c->region.currency_code);
        SET_TEXT(info, "currencyEnglishName", c->region.currency_name);
        SET_TEXT(info, "currencyNativeName", c->region.currency_name);
        return true;
    }
    return false;
}

const native culture_natives[] = {
    CLASS("System.Globalization.CultureInfo"),
    NATIVE("get_current_locale_name", current_culture_name),
    NATIVE("construct_internal_locale_from_name", fill_culture_by_name),
    NATIVE("construct_internal_locale_from_lcid", fill_culture_by_id),
    NATIVE("internal_get_cultures", list_cultures),

    CLASS("System.Globalization.CultureData"),
    NATIVE("fill_culture_data", fill_time_data),
    NATIVE("GetNFIValues", fill_number_format),

    CLASS("System.Globalization.CalendarData"),
    NATIVE("fill_calendar_data", fill_calendar),

    CLASS("System.Globalization.RegionInfo"),
    NATIVE("construct_internal_region_from_name", fill_region),
    END_OF_NATIVES,
};
