/* Write 1 for each of 16 bytes that equals a value, and 0 for the others. */
#ifndef CYSWEEPER_MARKS_H
#define CYSWEEPER_MARKS_H

#include "bits.h"

#if !defined(CYSWEEPER_PORTABLE) && (defined(__SSE2__) || defined(_M_X64))
#include <emmintrin.h>

ALWAYS_INLINE __m128i equal_lanes(const uint8_t *bytes, uint8_t value) {
    return _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)bytes), _mm_set1_epi8((char)value));
}

ALWAYS_INLINE void mark_bytes(const uint8_t *bytes, uint8_t value, uint8_t *marks) {
    _mm_storeu_si128((__m128i *)marks, _mm_and_si128(equal_lanes(bytes, value), _mm_set1_epi8(1)));
}

/* The float 1 is 0x3F80 above 16 zero bits, so widening the lanes twice makes it. */
ALWAYS_INLINE void mark_floats(const uint8_t *bytes, uint8_t value, float *marks) {
    const __m128i equal = equal_lanes(bytes, value), top = _mm_set1_epi16(0x3F80);
    const __m128i low = _mm_and_si128(_mm_unpacklo_epi8(equal, equal), top);
    const __m128i high = _mm_and_si128(_mm_unpackhi_epi8(equal, equal), top);
    const __m128i zero = _mm_setzero_si128();
    _mm_storeu_si128((__m128i *)marks, _mm_unpacklo_epi16(zero, low));
    _mm_storeu_si128((__m128i *)(marks + 4), _mm_unpackhi_epi16(zero, low));
    _mm_storeu_si128((__m128i *)(marks + 8), _mm_unpacklo_epi16(zero, high));
    _mm_storeu_si128((__m128i *)(marks + 12), _mm_unpackhi_epi16(zero, high));
}

#else

ALWAYS_INLINE void mark_bytes(const uint8_t *__restrict bytes, uint8_t value, uint8_t *marks) {
    for (int i = 0; i < 16; i++)
        marks[i] = bytes[i] == value;
}

ALWAYS_INLINE void mark_floats(const uint8_t *__restrict bytes, uint8_t value, float *marks) {
    for (int i = 0; i < 16; i++)
        marks[i] = bytes[i] == value;
}
#endif

#endif
