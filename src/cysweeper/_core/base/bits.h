/* Word primitives that each compiler spells in its own way. */
#ifndef CYSWEEPER_BITS_H
#define CYSWEEPER_BITS_H

#include <stdint.h>

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define ALWAYS_INLINE static __forceinline

/* The word must not be zero. */
ALWAYS_INLINE int lowest_bit(uint64_t word) {
    unsigned long index;
    _BitScanForward64(&index, word);
    return (int)index;
}

ALWAYS_INLINE int highest_bit(uint64_t word) {
    unsigned long index;
    _BitScanReverse64(&index, word);
    return (int)index;
}

ALWAYS_INLINE uint64_t multiply_high(uint64_t a, uint64_t b) { return __umulh(a, b); }

#ifdef _M_X64
#define prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#define prefetch(address) __prefetch(address)
#endif

#else
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* The word must not be zero. */
ALWAYS_INLINE int lowest_bit(uint64_t word) { return __builtin_ctzll(word); }
ALWAYS_INLINE int highest_bit(uint64_t word) { return 63 - __builtin_clzll(word); }

ALWAYS_INLINE uint64_t multiply_high(uint64_t a, uint64_t b) {
    return (uint64_t)(((unsigned __int128)a * b) >> 64);
}

#define prefetch(address) __builtin_prefetch(address)
#endif

ALWAYS_INLINE int count_bits(uint64_t word) {
#if defined(__POPCNT__) || defined(__aarch64__)
    return __builtin_popcountll(word);
#else
    /* Sideways addition: sum pairs, then nibbles, then all bytes with one multiply. */
    word -= (word >> 1) & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + ((word >> 2) & 0x3333333333333333u);
    return (int)((((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u) >> 56);
#endif
}

#endif
