/* UTF-8 and ASCII for text that is all ASCII, which needs only narrowing or widening. Anything else, and an encoder or
 * decoder that is partway through a character, goes to the IL. Also Base64. */
#include "mono/natives.h"

#include <emmintrin.h>

enum { VECTOR_BYTES = sizeof(__m128i) };

/* `high_bits` has, for each four bytes, the bits that no ASCII character sets. */
static bool is_ascii(const void *text, size_t size_bytes, uint32_t high_bits)
{
    const uint8_t *bytes = text;
    __m128i seen = _mm_setzero_si128();
    size_t at = 0;
#pragma GCC unroll 4
    for (; size_bytes - at >= VECTOR_BYTES; at += VECTOR_BYTES)
        seen = _mm_or_si128(seen, _mm_loadu_si128((const __m128i *)(bytes + at)));
    if (at)
        seen |= _mm_loadu_si128((const __m128i *)(bytes + size_bytes - VECTOR_BYTES));
    uint32_t rest = 0;
    for (; size_bytes < VECTOR_BYTES && at < size_bytes; at++)
        rest |= (uint32_t)bytes[at] << at % 2 * 8;
    seen = _mm_and_si128(_mm_or_si128(seen, _mm_cvtsi32_si128((int32_t)rest)), _mm_set1_epi32((int32_t)high_bits));
    return _mm_movemask_epi8(_mm_cmpeq_epi8(seen, _mm_setzero_si128())) == 0xFFFF;
}

static bool can_narrow(const uint16_t *chars, int32_t count, const gc_object *encoder)
{
    if (encoder && (FIELD(int32_t, encoder, "surrogateChar") || FIELD(gc_object *, encoder, "_fallbackBuffer")))
        return false;
    return is_ascii(chars, (size_t)count * sizeof *chars, 0xFF80FF80);
}

static bool can_widen(const uint8_t *bytes, int32_t count, const gc_object *decoder)
{
    return !(decoder && FIELD(int32_t, decoder, "bits")) && is_ascii(bytes, (size_t)count, 0x80808080);
}

static int32_t count_bytes(gc_object *self, const uint16_t *chars, int32_t count, gc_object *encoder, rt_method *method)
{
    if (can_narrow(chars, count, encoder))
        return count;
    return ORIGINAL(method, int32_t, gc_object *, const uint16_t *, int32_t, gc_object *)(self, chars, count, encoder);
}

static int32_t count_chars(gc_object *self, const uint8_t *bytes, int32_t count, gc_object *decoder, rt_method *method)
{
    if (can_widen(bytes, count, decoder))
        return count;
    return ORIGINAL(method, int32_t, gc_object *, const uint8_t *, int32_t, gc_object *)(self, bytes, count, decoder);
}

static void narrow(uint8_t *bytes, const uint16_t *chars, int32_t count)
{
    int32_t at = 0;
    for (; count - at >= VECTOR_BYTES; at += VECTOR_BYTES) {
        const __m128i *wide = (const __m128i *)(chars + at);
        _mm_storeu_si128((__m128i *)(bytes + at), _mm_packus_epi16(_mm_loadu_si128(wide), _mm_loadu_si128(wide + 1)));
    }
    for (; at < count; at++)
        bytes[at] = (uint8_t)chars[at];
}

static inline void widen(uint16_t *chars, const uint8_t *bytes, int32_t count)
{
    int32_t at = 0;
    for (; count - at >= VECTOR_BYTES; at += VECTOR_BYTES) {
        __m128i narrow_chars = _mm_loadu_si128((const __m128i *)(bytes + at)), *wide = (__m128i *)(chars + at);
        _mm_storeu_si128(wide, _mm_unpacklo_epi8(narrow_chars, _mm_setzero_si128()));
        _mm_storeu_si128(wide + 1, _mm_unpackhi_epi8(narrow_chars, _mm_setzero_si128()));
    }
    for (; at < count; at++)
        chars[at] = bytes[at];
}

static int32_t encode(gc_object *self, const uint16_t *chars, int32_t count, uint8_t *bytes, int32_t capacity,
                      gc_object *encoder, rt_method *method)
{
    if (count > capacity || !can_narrow(chars, count, encoder))
        return ORIGINAL(method, int32_t, gc_object *, const uint16_t *, int32_t, uint8_t *, int32_t,
                        gc_object *)(self, chars, count, bytes, capacity, encoder);
    narrow(bytes, chars, count);
    if (encoder)
        FIELD(int32_t, encoder, "_charsUsed") = count;
    return count;
}

static int32_t decode(gc_object *self, const uint8_t *bytes, int32_t count, uint16_t *chars, int32_t capacity,
                      gc_object *decoder, rt_method *method)
{
    if (count > capacity || !can_widen(bytes, count, decoder))
        return ORIGINAL(method, int32_t, gc_object *, const uint8_t *, int32_t, uint16_t *, int32_t,
                        gc_object *)(self, bytes, count, chars, capacity, decoder);
    widen(chars, bytes, count);
    if (decoder)
        FIELD(int32_t, decoder, "_bytesUsed") = count;
    return count;
}

static int32_t encode_ascii(gc_object *self, const uint16_t *chars, int32_t count, uint8_t *bytes, int32_t capacity,
                            gc_object *encoder, rt_method *method)
{
    if (encoder || count > capacity || !can_narrow(chars, count, NULL))
        return BY_IL(method, encode_ascii, self, chars, count, bytes, capacity, encoder);
    narrow(bytes, chars, count);
    return count;
}

static int32_t decode_ascii(gc_object *self, const uint8_t *bytes, int32_t count, uint16_t *chars, int32_t capacity,
                            gc_object *decoder, rt_method *method)
{
    if (decoder || count > capacity || !can_widen(bytes, count, NULL))
        return BY_IL(method, decode_ascii, self, bytes, count, chars, capacity, decoder);
    widen(chars, bytes, count);
    return count;
}

/* Each lane holds six bits, and becomes their digit: A to Z, a to z, 0 to 9, + or /. */
static __m128i base64_digits(__m128i values)
{
    static const int8_t ranges[][2] = {
        {25, 'a' - 'Z' - 1}, {51, '0' - 'z' - 1}, {61, '+' - '9' - 1}, {62, '/' - '+' - 1}};
    __m128i digits = _mm_add_epi8(values, _mm_set1_epi8('A'));
#pragma GCC unroll 4
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        digits =
            _mm_add_epi8(digits, _mm_cmpgt_epi8(values, _mm_set1_epi8(ranges[i][0])) & _mm_set1_epi8(ranges[i][1]));
    return digits;
}

/* Takes twelve bytes at a time, reading one more, and leaves the rest to the IL. */
static int32_t encode_base64(uint16_t *chars, const uint8_t *bytes, int32_t start, int32_t count, bool breaks_lines,
                             rt_method *method)
{
    typedef uint32_t groups __attribute__((vector_size(VECTOR_BYTES)));
    int32_t written = 0;
    for (; count > 12 && !breaks_lines; start += 12, count -= 12, written += VECTOR_BYTES) {
        const uint8_t *next = bytes + start;
        groups g = {load_u32(next), load_u32(next + 3), load_u32(next + 6), load_u32(next + 9)};
        __m128i digits = base64_digits((__m128i)((g >> 2 & 0x3F) | (g << 12 & 0x3000) | (g >> 4 & 0xF00) |
                                                 (g << 10 & 0x3C0000) | (g >> 6 & 0x30000) | (g << 8 & 0x3F000000)));
        widen(chars + written, (const uint8_t *)&digits, VECTOR_BYTES);
    }
    return written + BY_IL(method, encode_base64, chars + written, bytes, start, count, breaks_lines);
}

const native encoding_fast_paths[] = {
    CLASS("System.Text.UTF8Encoding"),
    FAST_PATH("GetByteCount(Char*,Int32,EncoderNLS)", count_bytes),
    FAST_PATH("GetCharCount(Byte*,Int32,DecoderNLS)", count_chars),
    FAST_PATH("GetBytes(Char*,Int32,Byte*,Int32,EncoderNLS)", encode),
    FAST_PATH("GetChars(Byte*,Int32,Char*,Int32,DecoderNLS)", decode),

    CLASS("System.Text.ASCIIEncoding"),
    FAST_PATH("GetBytes(Char*,Int32,Byte*,Int32,EncoderNLS)", encode_ascii),
    FAST_PATH("GetChars(Byte*,Int32,Char*,Int32,DecoderNLS)", decode_ascii),

    CLASS("System.Convert"),
    FAST_PATH("ConvertToBase64Array", encode_base64),
    END_OF_NATIVES,
};
