/* Between a run of up to 64 bytes and words with one bit for each byte.
 *
 * Each instruction set supplies four primitives for its chunk of N bytes: loadN, storeN,
 * matchN and blendN. The two functions at the end cover a run with the widest chunks that
 * fit. The last chunk overlaps the one before it, so no byte outside the run is touched.
 */
#ifndef CYSWEEPER_SIMD_H
#define CYSWEEPER_SIMD_H

#include <string.h>
#include "bits.h"

#define EACH_BYTE 0x0101010101010101u
#define OWN_BIT 0x8040201008040201u /* byte i holds bit i */

/* Up to 64 numbers from 0 to 7, one binary digit in each word. `mask` marks the positions that
 * have a number; the other words have no bits outside it. */
typedef struct {
    uint64_t mask, ones, twos, fours;
} Digits;

/* ---- 8 bytes in an ordinary word: every processor ---- */

typedef uint64_t chunk8;

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define little_endian(word) __builtin_bswap64(word)
#else
#define little_endian(word) (word)
#endif

ALWAYS_INLINE chunk8 load8(const uint8_t *bytes) {
    chunk8 chunk;
    memcpy(&chunk, bytes, 8);
    return little_endian(chunk);
}

ALWAYS_INLINE void store8(uint8_t *bytes, chunk8 chunk) {
    chunk = little_endian(chunk);
    memcpy(bytes, &chunk, 8);
}

/* 1 in each byte that is not zero: adding 127 to its low bits carries into its top bit. */
ALWAYS_INLINE chunk8 nonzero8(chunk8 chunk) {
    return ((((chunk & 127 * EACH_BYTE) + 127 * EACH_BYTE) | chunk) >> 7) & EACH_BYTE;
}

/* The multiply gathers the low bit of every byte into the top byte. */
ALWAYS_INLINE uint64_t match8(chunk8 chunk, uint8_t value) {
    return ((nonzero8(chunk ^ value * EACH_BYTE) ^ EACH_BYTE) * 0x0102040810204080u) >> 56;
}

ALWAYS_INLINE chunk8 expand8(uint64_t bits) { return nonzero8((bits & 255) * EACH_BYTE & OWN_BIT); }

ALWAYS_INLINE chunk8 blend8(chunk8 old, Digits digits, int start) {
    return (old & ~(expand8(digits.mask >> start) * 255)) | expand8(digits.ones >> start) |
           expand8(digits.twos >> start) << 1 | expand8(digits.fours >> start) << 2;
}

/* ---- 16 bytes: SSE2 or NEON ---- */

#if !defined(CYSWEEPER_PORTABLE) && (defined(__SSE2__) || defined(_M_X64))
#include <emmintrin.h>
#define CHUNK16_NAME "sse2"

typedef __m128i chunk16;

ALWAYS_INLINE chunk16 load16(const uint8_t *bytes) { return _mm_loadu_si128((const chunk16 *)bytes); }
ALWAYS_INLINE void store16(uint8_t *bytes, chunk16 chunk) { _mm_storeu_si128((chunk16 *)bytes, chunk); }

ALWAYS_INLINE uint64_t match16(chunk16 chunk, uint8_t value) {
    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(chunk, _mm_set1_epi8((char)value)));
}

/* -1 in byte i where bit i is set. */
ALWAYS_INLINE chunk16 expand16(uint64_t bits) {
    const chunk16 own_bit = _mm_set1_epi64x((int64_t)OWN_BIT);
    chunk16 copies = _mm_cvtsi32_si128((int)bits);
    copies = _mm_unpacklo_epi8(copies, copies);
    copies = _mm_shuffle_epi32(_mm_unpacklo_epi16(copies, copies), 0x50);
    return _mm_cmpeq_epi8(_mm_and_si128(copies, own_bit), own_bit);
}

ALWAYS_INLINE chunk16 blend16(chunk16 old, Digits digits, int start) {
    chunk16 negated = expand16(digits.fours >> start);
    negated = _mm_add_epi8(_mm_add_epi8(negated, negated), expand16(digits.twos >> start));
    negated = _mm_add_epi8(_mm_add_epi8(negated, negated), expand16(digits.ones >> start));
    return _mm_sub_epi8(_mm_andnot_si128(expand16(digits.mask >> start), old), negated);
}

#elif !defined(CYSWEEPER_PORTABLE) && (defined(__AARCH64EL__) || defined(_M_ARM64))
#include <arm_neon.h>
#define CHUNK16_NAME "neon"

typedef uint8x16_t chunk16;

ALWAYS_INLINE chunk16 load16(const uint8_t *bytes) { return vld1q_u8(bytes); }
ALWAYS_INLINE void store16(uint8_t *bytes, chunk16 chunk) { vst1q_u8(bytes, chunk); }
ALWAYS_INLINE chunk16 own_bit16(void) { return vreinterpretq_u8_u64(vdupq_n_u64(OWN_BIT)); }

ALWAYS_INLINE uint64_t match16(chunk16 chunk, uint8_t value) {
    chunk16 bits = vandq_u8(vceqq_u8(chunk, vdupq_n_u8(value)), own_bit16());
    return vaddv_u8(vget_low_u8(bits)) | (uint64_t)vaddv_u8(vget_high_u8(bits)) << 8;
}

/* -1 in byte i where bit i is set. */
ALWAYS_INLINE chunk16 expand16(uint64_t bits) {
    return vtstq_u8(vcombine_u8(vdup_n_u8((uint8_t)bits), vdup_n_u8((uint8_t)(bits >> 8))), own_bit16());
}

ALWAYS_INLINE chunk16 blend16(chunk16 old, Digits digits, int start) {
    chunk16 negated = expand16(digits.fours >> start);
    negated = vaddq_u8(vaddq_u8(negated, negated), expand16(digits.twos >> start));
    negated = vaddq_u8(vaddq_u8(negated, negated), expand16(digits.ones >> start));
    return vsubq_u8(vbicq_u8(old, expand16(digits.mask >> start)), negated);
}
#endif

/* ---- 32 bytes: AVX2 ---- */

#if !defined(CYSWEEPER_PORTABLE) && defined(__AVX2__)
#include <immintrin.h>
#define CHUNK32_NAME "avx2"

typedef __m256i chunk32;

ALWAYS_INLINE chunk32 load32(const uint8_t *bytes) { return _mm256_loadu_si256((const chunk32 *)bytes); }
ALWAYS_INLINE void store32(uint8_t *bytes, chunk32 chunk) { _mm256_storeu_si256((chunk32 *)bytes, chunk); }

ALWAYS_INLINE uint64_t match32(chunk32 chunk, uint8_t value) {
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(chunk, _mm256_set1_epi8((char)value)));
}

/* -1 in byte i where bit i of the given half of the word is set. */
ALWAYS_INLINE chunk32 expand32(uint64_t bits, int half) {
    const chunk32 own_bit = _mm256_set1_epi64x((int64_t)OWN_BIT);
    const int64_t first = 4 * half * EACH_BYTE, next = EACH_BYTE;
    const chunk32 own_byte = _mm256_setr_epi64x(first, first + next, first + 2 * next, first + 3 * next);
    chunk32 copies = _mm256_shuffle_epi8(_mm256_set1_epi64x((int64_t)bits), own_byte);
    return _mm256_cmpeq_epi8(_mm256_and_si256(copies, own_bit), own_bit);
}

ALWAYS_INLINE chunk32 blend32(chunk32 old, Digits digits, int start) {
    /* A shuffle picks either half of a word for free; only other starts need a shift. */
    const int half = start == 32, shift = half ? 0 : start;
    chunk32 negated = expand32(digits.fours >> shift, half);
    negated = _mm256_add_epi8(_mm256_add_epi8(negated, negated), expand32(digits.twos >> shift, half));
    negated = _mm256_add_epi8(_mm256_add_epi8(negated, negated), expand32(digits.ones >> shift, half));
    return _mm256_sub_epi8(_mm256_andnot_si256(expand32(digits.mask >> shift, half), old), negated);
}
#endif

/* ---- Runs of 1 to 64 bytes ---- */

/* A full run comes first: its length is then a constant, and the loop unrolls. */
#if defined(CHUNK32_NAME)
#define SIMD_NAME CHUNK32_NAME
#define WIDEST_CHUNKS(COVER) \
    if (n == 64) COVER(32, 64) if (n >= 32) COVER(32, n) if (n >= 16) COVER(16, n) if (n >= 8) COVER(8, n)
#elif defined(CHUNK16_NAME)
#define SIMD_NAME CHUNK16_NAME
#define WIDEST_CHUNKS(COVER) if (n == 64) COVER(16, 64) if (n >= 16) COVER(16, n) if (n >= 8) COVER(8, n)
#else
#define SIMD_NAME "portable"
#define WIDEST_CHUNKS(COVER) if (n == 64) COVER(8, 64) if (n >= 8) COVER(8, n)
#endif

/* Bit i of the result says whether bytes[i] equals value. */
ALWAYS_INLINE uint64_t match_bytes(const uint8_t *bytes, int n, uint8_t value) {
    uint64_t bits = 0;
#define MATCH(N, length) {                                                         \
        const int last = length - N;                                               \
        for (int i = 0; i < last; i += N)                                          \
            bits |= match##N(load##N(bytes + i), value) << i;                      \
        return bits | match##N(load##N(bytes + last), value) << last;              \
    }
    WIDEST_CHUNKS(MATCH)
#undef MATCH
    while (n--)
        bits = 2 * bits + (bytes[n] == value);
    return bits;
}

/* Set bytes[i] to the i-th number, where there is one.
 * The last chunk is loaded first: a load that overlaps a recent store would stall. */
ALWAYS_INLINE void write_numbers(uint8_t *bytes, int n, Digits digits) {
#define WRITE(N, length) {                                                         \
        const int last = length - N;                                               \
        const chunk##N tail = load##N(bytes + last);                               \
        for (int i = 0; i < last; i += N)                                          \
            store##N(bytes + i, blend##N(load##N(bytes + i), digits, i));          \
        store##N(bytes + last, blend##N(tail, digits, last));                      \
        return;                                                                    \
    }
    WIDEST_CHUNKS(WRITE)
#undef WRITE
    for (; digits.mask; digits.mask &= digits.mask - 1) {
        const int i = lowest_bit(digits.mask);
        bytes[i] = (digits.ones >> i & 1) | (digits.twos >> i & 1) << 1 | (digits.fours >> i & 1) << 2;
    }
}

#endif
