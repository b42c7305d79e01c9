/* Vector primitives that convert between a run of up to 64 bytes and a word with a bit for each byte.
 *
 * A chunk is the N bytes that fit in one register. Each instruction set supplies these for its chunks:
 *
 *   loadN, storeN   read and write a chunk at any address
 *   matchN          a bit for each byte that equals a value
 *   countN          add 1 to each byte of `counts` where the chunk equals a value
 *   addN            add two chunks, byte by byte
 *   selectN         take byte i from `other` where bit start + i is set, and from `old` elsewhere
 *   blendN          the same, but the new bytes are the numbers held in `Digits`
 *
 * The later functions cover a run with the widest chunks that fit. The last chunk overlaps the one
 * before it, so that no byte outside the run is touched. AVX-512 uses masks for that.
 */
#ifndef CYSWEEPER_SIMD_H
#define CYSWEEPER_SIMD_H

#include <stddef.h>
#include <string.h>
#include "bits.h"

#define EACH_BYTE 0x0101010101010101u
#define OWN_BIT 0x8040201008040201u /* byte i holds bit i */

/* Up to 64 numbers from 0 to 5, bit-sliced: each word holds one binary digit of them all. The
 * values 6 and 7 mean "leave this byte as it is", so that no fourth word is needed as a mask. */
typedef struct {
    uint64_t ones, twos, fours;
} Digits;

/* A rectangle of bytes: runs of equal width, one below the other. */
typedef struct {
    uint8_t *first;
    ptrdiff_t stride;
    int width, height;
} Patch;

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
    const chunk8 twos = expand8(digits.twos >> start), fours = expand8(digits.fours >> start);
    const chunk8 keep = (twos & fours) * 255;
    return (old & keep) | ((expand8(digits.ones >> start) | twos << 1 | fours << 2) & ~keep);
}

ALWAYS_INLINE chunk8 add8(chunk8 a, chunk8 b) { return a + b; }
ALWAYS_INLINE chunk8 count8(chunk8 counts, chunk8 chunk, uint8_t value) {
    return counts + (nonzero8(chunk ^ value * EACH_BYTE) ^ EACH_BYTE);
}

ALWAYS_INLINE chunk8 select8(chunk8 old, chunk8 other, uint64_t bits, int start) {
    return old ^ ((old ^ other) & expand8(bits >> start) * 255);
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
    const chunk16 twos = expand16(digits.twos >> start), fours = expand16(digits.fours >> start);
    const chunk16 keep = _mm_and_si128(twos, fours);
    chunk16 negated = _mm_add_epi8(_mm_add_epi8(fours, fours), twos);
    negated = _mm_add_epi8(_mm_add_epi8(negated, negated), expand16(digits.ones >> start));
    return _mm_sub_epi8(_mm_and_si128(keep, old), _mm_andnot_si128(keep, negated));
}

ALWAYS_INLINE chunk16 add16(chunk16 a, chunk16 b) { return _mm_add_epi8(a, b); }
ALWAYS_INLINE chunk16 count16(chunk16 counts, chunk16 chunk, uint8_t value) {
    return _mm_sub_epi8(counts, _mm_cmpeq_epi8(chunk, _mm_set1_epi8((char)value)));
}

ALWAYS_INLINE chunk16 select16(chunk16 old, chunk16 other, uint64_t bits, int start) {
    return _mm_xor_si128(old, _mm_and_si128(_mm_xor_si128(old, other), expand16(bits >> start)));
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
    const chunk16 twos = expand16(digits.twos >> start), fours = expand16(digits.fours >> start);
    const chunk16 keep = vandq_u8(twos, fours);
    chunk16 negated = vaddq_u8(vaddq_u8(fours, fours), twos);
    negated = vaddq_u8(vaddq_u8(negated, negated), expand16(digits.ones >> start));
    return vsubq_u8(vandq_u8(old, keep), vbicq_u8(negated, keep));
}

ALWAYS_INLINE chunk16 add16(chunk16 a, chunk16 b) { return vaddq_u8(a, b); }
ALWAYS_INLINE chunk16 count16(chunk16 counts, chunk16 chunk, uint8_t value) {
    return vsubq_u8(counts, vceqq_u8(chunk, vdupq_n_u8(value)));
}

ALWAYS_INLINE chunk16 select16(chunk16 old, chunk16 other, uint64_t bits, int start) {
    return vbslq_u8(expand16(bits >> start), other, old);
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

/* Not zero in byte i where bit start + i is set. A shuffle picks either half of a word for free,
 * so only other starts need a shift. */
ALWAYS_INLINE chunk32 isolate32(uint64_t bits, int start) {
    const int half = start == 32;
    const int64_t first = 4 * half * EACH_BYTE, next = EACH_BYTE;
    const chunk32 own_byte = _mm256_setr_epi64x(first, first + next, first + 2 * next, first + 3 * next);
    const chunk32 word = _mm256_set1_epi64x((int64_t)(half ? bits : bits >> start));
    return _mm256_and_si256(_mm256_shuffle_epi8(word, own_byte), _mm256_set1_epi64x((int64_t)OWN_BIT));
}

/* `weight` in byte i where bit start + i is set, and 0 elsewhere. In every eighth byte the isolated
 * bit is the sign bit, and the instruction negates the weight, so there it is given negated. */
ALWAYS_INLINE chunk32 weigh32(uint64_t bits, int start, uint8_t weight) {
    const uint64_t weights = weight * (EACH_BYTE >> 8) | (uint64_t)(256 - weight) << 56;
    return _mm256_sign_epi8(_mm256_set1_epi64x((int64_t)weights), isolate32(bits, start));
}

ALWAYS_INLINE chunk32 blend32(chunk32 old, Digits digits, int start) {
    const chunk32 low = _mm256_or_si256(weigh32(digits.ones, start, 1), weigh32(digits.twos, start, 2));
    const chunk32 numbers = _mm256_or_si256(low, weigh32(digits.fours, start, 4));
    return _mm256_blendv_epi8(numbers, old, _mm256_cmpgt_epi8(numbers, _mm256_set1_epi8(5)));
}

ALWAYS_INLINE chunk32 add32(chunk32 a, chunk32 b) { return _mm256_add_epi8(a, b); }
ALWAYS_INLINE chunk32 count32(chunk32 counts, chunk32 chunk, uint8_t value) {
    return _mm256_sub_epi8(counts, _mm256_cmpeq_epi8(chunk, _mm256_set1_epi8((char)value)));
}

ALWAYS_INLINE chunk32 select32(chunk32 old, chunk32 other, uint64_t bits, int start) {
    return _mm256_blendv_epi8(other, old, _mm256_cmpeq_epi8(isolate32(bits, start), _mm256_setzero_si256()));
}

/* Blend a run of 16 to 31 bytes, such as a row of an expert board, in one register. */
ALWAYS_INLINE void blend_halves(uint8_t *bytes, int last, Digits digits) {
#define HALVES(word) ((word & 0xffff) | word >> last << 16)
    const Digits halves = {HALVES(digits.ones), HALVES(digits.twos), HALVES(digits.fours)};
#undef HALVES
    const chunk32 old = _mm256_inserti128_si256(_mm256_castsi128_si256(load16(bytes)), load16(bytes + last), 1);
    const chunk32 both = blend32(old, halves, 0);
    store16(bytes, _mm256_castsi256_si128(both));
    store16(bytes + last, _mm256_extracti128_si256(both, 1));
}
#endif

/* ---- Runs of 1 to 64 bytes: one instruction with AVX-512, and otherwise in chunks ---- */

#if !defined(CYSWEEPER_PORTABLE) && defined(__AVX512BW__)
#define CHUNK64_NAME "avx512"
#define SIMD_NAME CHUNK64_NAME
#define WIDEST_CHUNKS(COVER) if (n == 64) COVER(64, 64)

/* Its masks are words with a bit for each byte. A byte that is masked off is not touched. */
ALWAYS_INLINE uint64_t run_of(int n) { return ~(uint64_t)0 >> (64 - n); }

typedef __m512i chunk64;

ALWAYS_INLINE chunk64 load64(const uint8_t *bytes) { return _mm512_loadu_si512(bytes); }
ALWAYS_INLINE void store64(uint8_t *bytes, chunk64 chunk) { _mm512_storeu_si512(bytes, chunk); }
ALWAYS_INLINE chunk64 add64(chunk64 a, chunk64 b) { return _mm512_add_epi8(a, b); }
ALWAYS_INLINE chunk64 count64(chunk64 counts, chunk64 chunk, uint8_t value) {
    const __mmask64 equal = _mm512_cmpeq_epi8_mask(chunk, _mm512_set1_epi8((char)value));
    return _mm512_mask_add_epi8(counts, equal, counts, _mm512_set1_epi8(1));
}

ALWAYS_INLINE chunk64 select64(chunk64 old, chunk64 other, uint64_t bits, int start) {
    return _mm512_mask_mov_epi8(old, bits >> start, other);
}

ALWAYS_INLINE uint64_t match_bytes(const uint8_t *bytes, int n, uint8_t value) {
    const __m512i run = _mm512_maskz_loadu_epi8(run_of(n), bytes);
    return _mm512_mask_cmpeq_epi8_mask(run_of(n), run, _mm512_set1_epi8((char)value));
}

ALWAYS_INLINE void clear_bytes(uint8_t *bytes, int n, uint64_t bits) {
    _mm512_mask_storeu_epi8(bytes, bits & run_of(n), _mm512_setzero_si512());
}

ALWAYS_INLINE void blend_bytes(uint8_t *bytes, int n, Digits digits) {
    __m512i numbers = _mm512_maskz_mov_epi8(digits.ones, _mm512_set1_epi8(1));
    numbers = _mm512_mask_add_epi8(numbers, digits.twos, numbers, _mm512_set1_epi8(2));
    numbers = _mm512_mask_add_epi8(numbers, digits.fours, numbers, _mm512_set1_epi8(4));
    _mm512_mask_storeu_epi8(bytes, ~(digits.twos & digits.fours) & run_of(n), numbers);
}

#else
/* Expands COVER(N, length) for the widest N that fits in n bytes. A run of 64 has its own case,
 * in which the length is a constant and the loop unrolls. */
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
        bits = match##N(load##N(bytes), value);                                    \
        for (int i = N; i < last; i += N)                                          \
            bits |= match##N(load##N(bytes + i), value) << i;                      \
        return bits | match##N(load##N(bytes + last), value) << last;              \
    }
    WIDEST_CHUNKS(MATCH)
#undef MATCH
    while (n--)
        bits = 2 * bits + (bytes[n] == value);
    return bits;
}

/* Pass each chunk of `bytes` through selectN or blendN. The last chunk is loaded first, because a
 * load that overlaps a recent store would stall. */
#define REWRITE(N, length, how, ...) {                                             \
        const int last = length - N;                                               \
        const chunk##N tail = load##N(bytes + last);                               \
        store##N(bytes, how##N(load##N(bytes), __VA_ARGS__, 0));                   \
        for (int i = N; i < last; i += N)                                          \
            store##N(bytes + i, how##N(load##N(bytes + i), __VA_ARGS__, i));       \
        store##N(bytes + last, how##N(tail, __VA_ARGS__, last));                   \
        return;                                                                    \
    }

/* Set bytes[i] to zero where bit i is set. */
ALWAYS_INLINE void clear_bytes(uint8_t *bytes, int n, uint64_t bits) {
#define CLEAR(N, length) { const chunk##N zeros = {0}; REWRITE(N, length, select, zeros, bits) }
    if (bits & (bits - 1)) { /* more than one */
        WIDEST_CHUNKS(CLEAR)
    }
#undef CLEAR
    for (; bits; bits &= bits - 1)
        bytes[lowest_bit(bits)] = 0;
}

/* Set bytes[i] to the i-th number, where there is one. */
ALWAYS_INLINE void blend_bytes(uint8_t *bytes, int n, Digits digits) {
#ifdef CHUNK32_NAME
    if (n >= 16 && n < 32) {
        blend_halves(bytes, n - 16, digits);
        return;
    }
#endif
#define BLEND(N, length) REWRITE(N, length, blend, digits)
    WIDEST_CHUNKS(BLEND)
#undef BLEND
    for (uint64_t left = ~(digits.twos & digits.fours); left; left &= left - 1) {
        const int i = lowest_bit(left);
        bytes[i] = (digits.ones >> i & 1) | (digits.twos >> i & 1) << 1 | (digits.fours >> i & 1) << 2;
    }
}
#endif

/* ---- Counts held in bytes, for runs of exactly 64 ---- */

#if defined(CHUNK64_NAME)
#define WITH_WIDEST_CHUNK(COVER) COVER(64)
#elif defined(CHUNK32_NAME)
#define WITH_WIDEST_CHUNK(COVER) COVER(32)
#elif defined(CHUNK16_NAME)
#define WITH_WIDEST_CHUNK(COVER) COVER(16)
#else
#define WITH_WIDEST_CHUNK(COVER) COVER(8)
#endif

/* Count `value` down each column of four runs: `upper` in the first three, `lower` in the last three. */
ALWAYS_INLINE void count_columns(uint8_t *upper, uint8_t *lower, const uint8_t *first, const uint8_t *second,
                                 const uint8_t *third, const uint8_t *fourth, uint8_t value) {
#define COUNT(N)                                                                   \
    for (int i = 0; i < 64; i += N) {                                              \
        chunk##N middle = {0};                                                     \
        middle = count##N(middle, load##N(second + i), value);                     \
        middle = count##N(middle, load##N(third + i), value);                      \
        store##N(upper + i, count##N(middle, load##N(first + i), value));          \
        store##N(lower + i, count##N(middle, load##N(fourth + i), value));         \
    }
    WITH_WIDEST_CHUNK(COUNT)
#undef COUNT
}

/* Set bytes[i] to counts[i - 1] + counts[i] + counts[i + 1] where bit i is set. */
ALWAYS_INLINE void write_sums(uint8_t *bytes, const uint8_t *counts, uint64_t bits) {
#define SUM(N)                                                                     \
    for (int i = 0; i < 64; i += N) {                                              \
        chunk##N sums = add##N(load##N(counts + i - 1), load##N(counts + i + 1));  \
        sums = add##N(sums, load##N(counts + i));                                  \
        store##N(bytes + i, select##N(load##N(bytes + i), sums, bits, i));         \
    }
    WITH_WIDEST_CHUNK(SUM)
#undef SUM
}

/* ---- Words: LANES adjacent words, on which C's operators work all at once ---- */

#if defined(GNU_EXTENSIONS) && defined(CHUNK64_NAME)
#define LANES 8
typedef uint64_t Words __attribute__((vector_size(64)));
ALWAYS_INLINE Words one_later(Words a, Words b) { return (Words)_mm512_alignr_epi64((chunk64)b, (chunk64)a, 1); }
ALWAYS_INLINE Words one_earlier(Words a, Words b) { return (Words)_mm512_alignr_epi64((chunk64)b, (chunk64)a, 7); }

#elif defined(GNU_EXTENSIONS) && defined(CHUNK32_NAME)
#define LANES 4
typedef uint64_t Words __attribute__((vector_size(32)));

/* Where `b` follows `a` in memory: the vector that starts one word after `a`, or one before `b`. */
ALWAYS_INLINE Words one_later(Words a, Words b) {
    return (Words)_mm256_alignr_epi8(_mm256_permute2x128_si256((chunk32)a, (chunk32)b, 0x21), (chunk32)a, 8);
}

ALWAYS_INLINE Words one_earlier(Words a, Words b) {
    return (Words)_mm256_alignr_epi8((chunk32)b, _mm256_permute2x128_si256((chunk32)a, (chunk32)b, 0x21), 8);
}

#elif defined(GNU_EXTENSIONS) && defined(CHUNK16_NAME)
#define LANES 2
typedef uint64_t Words __attribute__((vector_size(16)));
ALWAYS_INLINE Words one_later(Words a, Words b) { return (Words){a[1], b[0]}; }
ALWAYS_INLINE Words one_earlier(Words a, Words b) { return one_later(a, b); }

#else /* MSVC has no operators on vectors */
#define LANES 1
typedef uint64_t Words;
ALWAYS_INLINE Words one_later(Words a, Words b) { return b; }
ALWAYS_INLINE Words one_earlier(Words a, Words b) { return a; }
#endif

ALWAYS_INLINE Words no_words(void) {
    const Words zeros = {0};
    return zeros;
}

ALWAYS_INLINE Words load_words(const uint64_t *first) {
    Words words;
    memcpy(&words, first, sizeof(words));
    return words;
}

ALWAYS_INLINE void store_words(uint64_t *first, Words words) { memcpy(first, &words, sizeof(words)); }

ALWAYS_INLINE uint64_t sum_of_words(Words words) {
    uint64_t each[LANES], sum = 0;
    store_words(each, words);
    for (int i = 0; i < LANES; i++)
        sum += each[i];
    return sum;
}

/* ---- Patches: the same for many runs, with a word for each ---- */

/* There is one loop for each size of chunk, so that the size is chosen once and not in every row. */
#define ROWS_OF(N, length) {                                                       \
        uint8_t *bytes = patch.first;                                              \
        for (int row = 0; row < patch.height; row++, bytes += patch.stride) {      \
            IN_EACH_ROW(length);                                                   \
        }                                                                          \
        return;                                                                    \
    }
#define ALL_ROWS const int n = patch.width; WIDEST_CHUNKS(ROWS_OF) ROWS_OF(1, n)

/* Match each row of a patch, and of a second patch of the same shape that starts at `other`. */
ALWAYS_INLINE void match_patches(Patch patch, uint8_t value, uint64_t *words,
                                 const uint8_t *other, uint8_t other_value, uint64_t *other_words) {
#define IN_EACH_ROW(length)                                                        \
    words[row] = match_bytes(bytes, length, value);                                \
    other_words[row] = match_bytes(other, length, other_value);                    \
    other += patch.stride
    ALL_ROWS
#undef IN_EACH_ROW
}

ALWAYS_INLINE void match_patch(Patch patch, uint8_t value, uint64_t *words) {
#define IN_EACH_ROW(length) words[row] = match_bytes(bytes, length, value)
    ALL_ROWS
#undef IN_EACH_ROW
}

ALWAYS_INLINE void write_zeros(Patch patch, const uint64_t *words) {
#define IN_EACH_ROW(length) clear_bytes(bytes, length, words[row])
    ALL_ROWS
#undef IN_EACH_ROW
}

ALWAYS_INLINE void write_numbers(Patch patch, const uint64_t *ones, const uint64_t *twos,
                                 const uint64_t *fours) {
#define IN_EACH_ROW(length)                                                        \
    const Digits digits = {ones[row], twos[row], fours[row]};                      \
    blend_bytes(bytes, length, digits)
    ALL_ROWS
#undef IN_EACH_ROW
}

#endif
