/* UTF-8 for text that is all ASCII, which needs only narrowing or widening. Anything else, and an encoder or decoder
 * that is partway through a character, goes to the IL. */
#include "corlib/natives.h"

#include <emmintrin.h>

enum { VECTOR_BYTES = sizeof(__m128i) };

/* `high_bits` has, for each four bytes, the bits that no ASCII character sets. */
static bool is_ascii(const void *text, size_t size_bytes, uint32_t high_bits)
{
    const uint8_t *bytes = text;
    __m128i seen = _mm_setzero_si128();
    size_t at = 0;
    for (; size_bytes - at >= VECTOR_BYTES; at += VECTOR_BYTES)
        seen = _mm_or_si128(seen, _mm_loadu_si128((const __m128i *)(bytes + at)));
    uint32_t rest = 0;
    for (; at < size_bytes; at++)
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

static int32_t encode(gc_object *self, const uint16_t *chars, int32_t count, uint8_t *bytes, int32_t capacity,
                      gc_object *encoder, rt_method *method)
{
    if (count > capacity || !can_narrow(chars, count, encoder))
        return ORIGINAL(method, int32_t, gc_object *, const uint16_t *, int32_t, uint8_t *, int32_t,
                        gc_object *)(self, chars, count, bytes, capacity, encoder);
    int32_t at = 0;
    for (; count - at >= VECTOR_BYTES; at += VECTOR_BYTES) {
        const __m128i *wide = (const __m128i *)(chars + at);
        _mm_storeu_si128((__m128i *)(bytes + at), _mm_packus_epi16(_mm_loadu_si128(wide), _mm_loadu_si128(wide + 1)));
    }
    for (; at < count; at++)
        bytes[at] = (uint8_t)chars[at];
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
    int32_t at = 0;
    for (; count - at >= VECTOR_BYTES; at += VECTOR_BYTES) {
        __m128i narrow = _mm_loadu_si128((const __m128i *)(bytes + at)), *wide = (__m128i *)(chars + at);
        _mm_storeu_si128(wide, _mm_unpacklo_epi8(narrow, _mm_setzero_si128()));
        _mm_storeu_si128(wide + 1, _mm_unpackhi_epi8(narrow, _mm_setzero_si128()));
    }
    for (; at < count; at++)
        chars[at] = bytes[at];
    if (decoder)
        FIELD(int32_t, decoder, "_bytesUsed") = count;
    return count;
}

const native encoding_natives[] = {
    CLASS("System.Text.UTF8Encoding"),
    FAST_PATH("GetByteCount(Char*,Int32,EncoderNLS)", count_bytes),
    FAST_PATH("GetCharCount(Byte*,Int32,DecoderNLS)", count_chars),
    FAST_PATH("GetBytes(Char*,Int32,Byte*,Int32,EncoderNLS)", encode),
    FAST_PATH("GetChars(Byte*,Int32,Char*,Int32,DecoderNLS)", decode),
    END_OF_NATIVES,
};
