/* The conversions of values that point at nothing. */
#include "vm/marshal/conversions.h"

enum { ASCII_END = 0x80, REPLACEMENT_CHARACTER = 0xFFFD };

static void write_bytes(const conversion *c, const void *managed, void *native, UNUSED conversion_state *state)
{
    memcpy(native, managed, c->count);
}

static void read_bytes(const conversion *c, void *managed, const void *native, UNUSED conversion_state *state)
{
    memcpy(managed, native, c->count);
}

const conversion_methods blittable_methods = {.write = write_bytes, .read = read_bytes};

/* True is -1 in a VARIANT_BOOL, which is the only two-byte form, and 1 in the others. */
static void write_bool(const conversion *c, const void *managed, void *native, UNUSED conversion_state *state)
{
    int32_t bits = !*(const uint8_t *)managed ? 0 : c->in_c.kind == RT_I2 ? -1 : 1;
    memcpy(native, &bits, c->in_c.size_bytes);
}

static void read_bool(const conversion *c, void *managed, const void *native, UNUSED conversion_state *state)
{
    int32_t bits = 0;
    memcpy(&bits, native, c->in_c.size_bytes);
    *(bool *)managed = bits != 0;
}

const conversion_methods bool_methods = {.write = write_bool, .read = read_bool};

static bool survives_as_ansi(uint16_t unit)
{
    return unit < ASCII_END || conversion_policy()->is_ansi_char_latin1;
}

static void write_ansi_char(UNUSED const conversion *c, const void *managed, void *native,
                            UNUSED conversion_state *state)
{
    uint16_t unit = load_u16(managed);
    *(uint8_t *)native = survives_as_ansi(unit) ? (uint8_t)unit : '?';
}

static void read_ansi_char(UNUSED const conversion *c, void *managed, const void *native,
                           UNUSED conversion_state *state)
{
    uint16_t unit = *(const uint8_t *)native;
    memcpy(managed, &(uint16_t){survives_as_ansi(unit) ? unit : REPLACEMENT_CHARACTER}, sizeof unit);
}

const conversion_methods ansi_char_methods = {.write = write_ansi_char, .read = read_ansi_char};

static void write_date(UNUSED const conversion *c, const void *managed, void *native, UNUSED conversion_state *state)
{
    double days = vm_library.marshalling->date_to_days(managed);
    memcpy(native, &days, sizeof days);
}

static void read_date(UNUSED const conversion *c, void *managed, const void *native, UNUSED conversion_state *state)
{
    double days;
    memcpy(&days, native, sizeof days);
    vm_library.marshalling->date_from_days(managed, days);
}

const conversion_methods date_methods = {.write = write_date, .read = read_date};

static void write_currency(UNUSED const conversion *c, const void *managed, void *native,
                           UNUSED conversion_state *state)
{
    int64_t currency = vm_library.marshalling->decimal_to_currency(managed);
    memcpy(native, &currency, sizeof currency);
}

static void read_currency(UNUSED const conversion *c, void *managed, const void *native, UNUSED conversion_state *state)
{
    int64_t currency;
    memcpy(&currency, native, sizeof currency);
    vm_library.marshalling->decimal_from_currency(managed, currency);
}

const conversion_methods currency_methods = {.write = write_currency, .read = read_currency};
