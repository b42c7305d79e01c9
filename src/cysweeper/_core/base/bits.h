/* Word primitives that each compiler spells in its own way. */
#ifndef CYSWEEPER_BITS_H
#define CYSWEEPER_BITS_H

#include <stdint.h>

/* With -DCYSWEEPER_LIKE_MSVC, gcc and clang do without what MSVC lacks, so that the code which
 * MSVC compiles can be tested without it. */
#if defined(__GNUC__) && !defined(CYSWEEPER_LIKE_MSVC)
#define GNU_EXTENSIONS
#endif

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define ALWAYS_INLINE static __forceinline

#ifdef _M_IX86 /* it scans half a word at a time */
#define scan_forward(index, word) \
    (_BitScanForward(index, (uint32_t)word) || (_BitScanForward(index, word >> 32), *index += 32))
#define scan_reverse(index, word) \
    (_BitScanReverse(index, word >> 32) ? *index += 32 : _BitScanReverse(index, (uint32_t)word))
#else
#define scan_forward _BitScanForward64
#define scan_reverse _BitScanReverse64
#endif

/* The word must not be zero. */
ALWAYS_INLINE int lowest_bit(uint64_t word) {
    unsigned long index;
    scan_forward(&index, word);
    return (int)index;
}

ALWAYS_INLINE int highest_bit(uint64_t word) {
    unsigned long index;
    scan_reverse(&index, word);
    return (int)index;
}

#if defined(_M_X64) || defined(_M_IX86)
#define prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#define prefetch(address) __prefetch(address)
#endif

#else
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* The word must not be zero. */
ALWAYS_INLINE int lowest_bit(uint64_t word) { return __builtin_ctzll(word); }
ALWAYS_INLINE int highest_bit(uint64_t word) { return 63 - __builtin_clzll(word); }

#define prefetch(address) __builtin_prefetch(address)
#endif

/* The upper half of the 128-bit product. */
ALWAYS_INLINE uint64_t multiply_high(uint64_t a, uint64_t b) {
#if defined(GNU_EXTENSIONS) && defined(__SIZEOF_INT128__)
    return (uint64_t)(((unsigned __int128)a * b) >> 64);
#elif defined(_MSC_VER) && defined(_WIN64)
    return __umulh(a, b);
#else
    /* Long multiplication in halves. No sum here can overflow. */
    const uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    const uint64_t first = a_high * b_low + (a_low * b_low >> 32);
    const uint64_t second = a_low * b_high + (uint32_t)first;
    return a_high * b_high + (first >> 32) + (second >> 32);
#endif
}

ALWAYS_INLINE int count_bits(uint64_t word) {
#if defined(GNU_EXTENSIONS) && (defined(__POPCNT__) || defined(__aarch64__) || defined(__wasm__))
    return __builtin_popcountll(word);
#else
    /* Sideways addition: sum pairs, then nibbles, then all bytes with one multiply. */
    word -= (word >> 1) & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + ((word >> 2) & 0x3333333333333333u);
    return (int)((((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u) >> 56);
#endif
}

#endif
