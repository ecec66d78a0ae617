/* The block functions of MD5 (RFC 1321) and, on processors that have instructions for them, of SHA-1 and SHA-256
 * (FIPS 180-4). The class library keeps the state, and does the buffering and padding. */
#include "mono/natives.h"

#include <cpuid.h>
#include <immintrin.h>

enum { BLOCK_BYTES = 64, VECTORS_PER_BLOCK = BLOCK_BYTES / sizeof(__m128i) };

/* One of the class library's own tables. */
static const uint32_t *constants_of(rt_field *field)
{
    return (const uint32_t *)(*(const rt_array **)vm_initialized_static(field))->data;
}

/* Does the bookkeeping of a ProcessBlock method, and returns the block. */
static const uint8_t *count_block(gc_object *self, const rt_array *input, int32_t offset)
{
    if (offset < 0 || offset > input->length - BLOCK_BYTES)
        vm_throw_default("System.IndexOutOfRangeException");
    FIELD(uint64_t, self, "count") += BLOCK_BYTES;
    return input->data + offset;
}

static uint32_t *state_of(const gc_object *self)
{
    return (uint32_t *)FIELD(rt_array *, self, "_H")->data;
}

static void process_md5(gc_object *self, const rt_array *input, int32_t offset)
{
    static const uint8_t rotations[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    static const uint8_t first_word[4] = {0, 1, 5, 0}, word_step[4] = {1, 5, 3, 7};
    const uint32_t *sines = constants_of(CORE_FIELD("System.Security.Cryptography.MD5CryptoServiceProvider", "K"));
    const uint8_t *block = count_block(self, input, offset);
    uint32_t *state = state_of(self), a = state[0], b = state[1], c = state[2], d = state[3];
#pragma GCC unroll 64
    for (int step = 0; step < 64; step++) {
        int round = step / 16, rotation = rotations[round][step % 4];
        uint32_t sum = a + sines[step] + load_u32(block + (first_word[round] + word_step[round] * step) % 16 * 4);
        sum += round == 1 ? c & ~d : 0;
        __asm__("" : "+r"(sum)); /* keeps all that can be added before b is known ahead of what needs it */
        sum += round == 0 ? d ^ (b & (c ^ d)) : round == 1 ? b & d : round == 2 ? b ^ (c ^ d) : c ^ (b | ~d);
        a = d;
        d = c;
        c = b;
        b += sum << rotation | sum >> (32 - rotation);
    }
    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
}

#define WITH_SHA __attribute__((target("sha,sse4.1")))

static inline __m128i load(const void *words, int index)
{
    return _mm_loadu_si128((const __m128i *)words + index);
}

static inline __m128i reverse_words(__m128i words)
{
    return _mm_shuffle_epi32(words, _MM_SHUFFLE(0, 1, 2, 3));
}

static inline WITH_SHA __m128i reverse_bytes(__m128i bytes)
{
    return _mm_shuffle_epi8(bytes, _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
}

/* In both, each step is four rounds, and w holds the last sixteen words of the schedule. */

static WITH_SHA void transform_sha1(UNUSED uint32_t *schedule, uint32_t *state, const uint8_t *block)
{
    __m128i first = reverse_words(load(state, 0)), first_e = _mm_set_epi32((int32_t)state[4], 0, 0, 0);
    __m128i abcd = first, earlier = first, w[VECTORS_PER_BLOCK];
#pragma GCC unroll 20
    for (int step = 0; step < 20; step++) {
        __m128i *next = &w[step % 4];
        if (step < VECTORS_PER_BLOCK)
            *next = reverse_bytes(load(block, step));
        else
            *next =
                _mm_sha1msg2_epu32(_mm_sha1msg1_epu32(*next, w[(step + 1) % 4]) ^ w[(step + 2) % 4], w[(step + 3) % 4]);
        __m128i e = step ? _mm_sha1nexte_epu32(earlier, *next) : _mm_add_epi32(first_e, *next);
        earlier = abcd;
        abcd = step < 5    ? _mm_sha1rnds4_epu32(abcd, e, 0)
               : step < 10 ? _mm_sha1rnds4_epu32(abcd, e, 1)
               : step < 15 ? _mm_sha1rnds4_epu32(abcd, e, 2)
                           : _mm_sha1rnds4_epu32(abcd, e, 3);
    }
    _mm_storeu_si128((__m128i *)state, reverse_words(_mm_add_epi32(abcd, first)));
    state[4] = (uint32_t)_mm_extract_epi32(_mm_sha1nexte_epu32(earlier, first_e), 3);
}

static void process_sha1(gc_object *self, const rt_array *input, int32_t offset)
{
    transform_sha1(NULL, state_of(self), count_block(self, input, offset));
}

static WITH_SHA void transform_sha256(UNUSED uint32_t *schedule, uint32_t *state, const uint8_t *block)
{
    const uint32_t *roots = constants_of(CORE_FIELD("System.Security.Cryptography.SHA256Managed", "_K"));
    __m128i dcba = reverse_words(load(state, 0)), hgfe = reverse_words(load(state, 1));
    __m128i first_abef = _mm_unpackhi_epi64(hgfe, dcba), first_cdgh = _mm_unpacklo_epi64(hgfe, dcba);
    __m128i abef = first_abef, cdgh = first_cdgh, w[VECTORS_PER_BLOCK];
#pragma GCC unroll 16
    for (int step = 0; step < 16; step++) {
        __m128i *next = &w[step % 4];
        if (step < VECTORS_PER_BLOCK) {
            *next = reverse_words(reverse_bytes(load(block, step)));
        } else {
            __m128i last = w[(step + 3) % 4], seventh_last = _mm_alignr_epi8(last, w[(step + 2) % 4], 4);
            *next =
                _mm_sha256msg2_epu32(_mm_add_epi32(_mm_sha256msg1_epu32(*next, w[(step + 1) % 4]), seventh_last), last);
        }
        __m128i input = _mm_add_epi32(*next, load(roots, step));
        cdgh = _mm_sha256rnds2_epu32(cdgh, abef, input);
        abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_unpackhi_epi64(input, input));
    }
    abef = _mm_add_epi32(abef, first_abef);
    cdgh = _mm_add_epi32(cdgh, first_cdgh);
    _mm_storeu_si128((__m128i *)state, reverse_words(_mm_unpackhi_epi64(cdgh, abef)));
    _mm_storeu_si128((__m128i *)state + 1, reverse_words(_mm_unpacklo_epi64(cdgh, abef)));
}

static void choose_sha(rt_method *method, jit_implementation *implementation)
{
    unsigned eax, ebx, ecx, edx;
    if (!__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) || !(ebx & bit_SHA))
        return;
    if (!method->is_static)
        implementation->function = (jit_c_function)process_sha1;
    else if (strcmp(method->owner->name, "SHA1Managed") == 0)
        implementation->function = (jit_c_function)transform_sha1;
    else
        implementation->function = (jit_c_function)transform_sha256;
}

const native digest_fast_paths[] = {
    CLASS("System.Security.Cryptography.MD5CryptoServiceProvider"),
    NATIVE("ProcessBlock", process_md5),

    CLASS("System.Security.Cryptography.SHA1Internal"),
    COMPUTED("ProcessBlock", choose_sha),

    CLASS("System.Security.Cryptography.SHA1Managed"),
    COMPUTED("SHATransform", choose_sha),

    CLASS("System.Security.Cryptography.SHA256Managed"),
    COMPUTED("SHATransform", choose_sha),
    END_OF_NATIVES,
};
