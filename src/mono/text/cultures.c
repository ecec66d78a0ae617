/* The cultures beyond the invariant one, and regions: copies the cells of culture_table.h into the class library's
 * objects. */
#include "mono/text/cultures.h"

#include "mono/fast/cultures.h"
#include "mono/natives.h"
#include "mono/text/culture_table.h"

#include <stdlib.h>
#include <strings.h>

typedef struct cell_place {
    culture_cell_owner owner;
    culture_cell_kind kind;
    const char *field;
} cell_place;

#define AS_PLACE(id, owner, kind, field) {FOR_##owner, CELL_##kind, field},
static const cell_place places[] = {CULTURE_COLUMNS(AS_PLACE)};
#undef AS_PLACE

#define EACH_CULTURE(c) for (const culture_row *c = culture_rows; c < culture_rows + culture_rows_count; c++)

static const char *text_in(const culture_row *row, culture_column column)
{
    return &culture_texts[row->cells[column]];
}

static int32_t number_in(const char *text)
{
    return (int32_t)strtol(text, NULL, 0);
}

static rt_array *split_list(const char *list, bool has_numbers)
{
    intptr_t count = 1;
    for (const char *at = list; *at; at++)
        count += *at == '|';
    rt_array *items =
        vm_new_szarray_of(has_numbers ? rt_primitive(vm_world, RT_I4) : rt_core_type(vm_world, RT_CORE_STRING), count);
    for (intptr_t i = 0; i < count; i++) {
        size_t length = strcspn(list, "|");
        if (has_numbers)
            ((int32_t *)items->data)[i] = number_in(list);
        else
            set_element(items, (size_t)i, (gc_object *)vm_string_from_utf8(list, length));
        list += length + 1;
    }
    return items;
}

static void copy_cells(gc_object *object, const culture_row *row, culture_cell_owner owner)
{
    for (culture_column column = 0; column < CULTURE_COLUMN_COUNT; column++) {
        const cell_place *place = &places[column];
        if (place->owner != owner)
            continue;
        const char *text = text_in(row, column);
        field_cache unshared = 0;
        void *field = cached_field_address(object, place->field, &unshared);
        if (place->kind == CELL_NUMBER)
            *(int32_t *)field = number_in(text);
        else if (place->kind == CELL_TEXT)
            STORE_REFERENCE(field, vm_string_from_text(text));
        else
            STORE_REFERENCE(field, split_list(text, place->kind == CELL_NUMBERS));
    }
}

static const culture_row *culture_named(const char *name)
{
    EACH_CULTURE (c)
        if (strcasecmp(text_in(c, CULTURE_NAME), name) == 0)
            return c;
    return NULL;
}

static bool is_neutral(const culture_row *c)
{
    return !*text_in(c, CULTURE_REGION);
}

static const char *environment_locale(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_MESSAGES", "LANG"};
    const char *locale = NULL;
    for (size_t i = 0; i < COUNT_OF(variables) && !(locale && *locale); i++)
        locale = getenv(variables[i]);
    return locale ? locale : "";
}

void note_locale(void)
{
    note_language(environment_locale());
}

/* CultureInfo.Data. */
typedef struct text_data {
    int32_t code_pages[4]; /* ANSI, EBCDIC, Macintosh and OEM */
    bool is_right_to_left;
    uint8_t list_separator;
} text_data;

static const text_data *text_data_of(const culture_row *c)
{
    memo_key key = {c, MEMO_OBJECT};
    if (!memo_find(key)) {
        text_data *data = rt_allocate(vm_world, 1, sizeof *data);
        memcpy(data->code_pages, split_list(text_in(c, CULTURE_CODE_PAGES), true)->data, sizeof data->code_pages);
        data->is_right_to_left = number_in(text_in(c, CULTURE_IS_RIGHT_TO_LEFT));
        data->list_separator = (uint8_t)*text_in(c, CULTURE_LIST_SEPARATOR);
        memo_add(key, (uintptr_t)data);
    }
    return (const text_data *)memo_find(key);
}

static bool fill_culture(gc_object *info, const culture_row *c)
{
    if (!c)
        return false;
    note_language(text_in(c, CULTURE_NAME));
    copy_cells(info, c, FOR_CULTURE);
    FIELD(const text_data *, info, "textinfo_data") = text_data_of(c);
    FIELD(int32_t, info, "datetime_index") = FIELD(int32_t, info, "number_index") = (int32_t)(c - culture_rows);
    SET_TEXT(info, "territory", is_neutral(c) ? NULL : text_in(c, CULTURE_REGION));
    return true;
}

static bool fill_culture_by_name(gc_object *info, const rt_string *name)
{
    return fill_culture(info, culture_named(vm_string_to_text(name)));
}

static bool fill_culture_by_id(gc_object *info, int32_t id)
{
    EACH_CULTURE (c)
        if (number_in(text_in(c, CULTURE_ID)) == id)
            return fill_culture(info, c);
    return false;
}

/* A list with the neutral cultures starts with a null, which the class library fills with the invariant one. */
static rt_array *list_cultures(bool wants_neutral, bool wants_specific)
{
    rt_type *info_class = CORE_TYPE("System.Globalization.CultureInfo");
    size_t count = wants_neutral;
    EACH_CULTURE (c)
        count += is_neutral(c) ? wants_neutral : wants_specific;
    rt_array *infos = vm_new_szarray_of(info_class, (intptr_t)count);
    size_t at = wants_neutral;
    EACH_CULTURE (c) {
        if (is_neutral(c) ? wants_neutral : wants_specific) {
            gc_object *info = vm_construct(CORE_METHOD("System.Globalization.CultureInfo", ".ctor(String)"),
                                           (void *[]){&(rt_string *){vm_string_from_text(text_in(c, CULTURE_NAME))}});
            set_element(infos, at++, info);
        }
    }
    return infos;
}

/* From a locale such as en_US.UTF-8: that culture, or else its language. Null selects the invariant culture. */
static rt_string *current_culture_name(void)
{
    const char *locale = environment_locale();
    if (*locale < 'a')
        return NULL; /* C and POSIX */
    char *name = vm_string_to_text(vm_string_from_utf8(locale, strcspn(locale, ".@")));
    char *separator = strchr(name, '_');
    if (separator) {
        *separator = '-';
        if (!culture_named(name))
            *separator = '\0';
    }
    return culture_named(name) ? vm_string_from_text(name) : NULL;
}

static void fill_time_data(gc_object *data, int32_t index)
{
    copy_cells(data, &culture_rows[index], FOR_TIME);
}

static bool fill_calendar(gc_object *data, const rt_string *name)
{
    const culture_row *c = culture_named(vm_string_to_text(name));
    if (!c)
        return false;
    copy_cells(data, c, FOR_CALENDAR);
    SET_TEXT(data, "sNativeName", text_in(c, CULTURE_NATIVE_NAME));
    return true;
}

/* Stands for CultureData.GetNFIValues. A new NumberFormatInfo has the invariant values, so only the rest are set. */
static void fill_number_format(gc_object *data, gc_object *format)
{
    if (!FIELD(rt_string *, data, "sRealName")->length)
        return;
    copy_cells(format, &culture_rows[FIELD(int32_t, data, "numberIndex")], FOR_NUMBERS);
    SET_REFERENCE(format, "percentDecimalSeparator", FIELD(gc_object *, format, "numberDecimalSeparator"));
    SET_REFERENCE(format, "percentGroupSeparator", FIELD(gc_object *, format, "numberGroupSeparator"));
    SET_REFERENCE(format, "percentGroupSizes", FIELD(gc_object *, format, "numberGroupSizes"));
}

static bool fill_region(gc_object *info, const rt_string *name)
{
    const char *wanted = vm_string_to_text(name);
    for (const culture_row *row = region_rows; row < region_rows + region_rows_count; row++) {
        if (strcmp(text_in(row, CULTURE_REGION), wanted) != 0)
            continue;
        copy_cells(info, row, FOR_REGION);
        SET_TEXT(info, "win3Name", text_in(row, CULTURE_LONG_REGION));
        SET_TEXT(info, "currencySymbol", text_in(row, CULTURE_CURRENCY));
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

    CLASS("System.Globalization.CompareInfo"),
    NATIVE("get_UseManagedCollation", always_true), /* whatever MONO_DISABLE_MANAGED_COLLATION says */

    CLASS("System.Globalization.CultureData"),
    NATIVE("fill_culture_data", fill_time_data),
    NATIVE("GetNFIValues", fill_number_format),

    CLASS("System.Globalization.CalendarData"),
    NATIVE("fill_calendar_data", fill_calendar),

    CLASS("System.Globalization.RegionInfo"),
    NATIVE("construct_internal_region_from_name", fill_region),
    END_OF_NATIVES,
};
