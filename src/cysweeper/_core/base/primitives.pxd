# Operations on words and on runs of bytes. Bit i of a word stands for byte i of a run.

from libc.stdint cimport uint8_t, uint64_t


cdef extern from "bits.h" nogil:
    int lowest_bit(uint64_t word)
    int highest_bit(uint64_t word)
    int count_bits(uint64_t word)
    uint64_t multiply_high(uint64_t a, uint64_t b)
    void prefetch(const void* address)

cdef extern from "simd.h" nogil:
    ctypedef struct Patch:
        uint8_t* first
        Py_ssize_t stride
        int width
        int height

    const uint64_t EACH_BYTE
    uint64_t load8(const uint8_t* run)

    const char* SIMD_NAME
    uint64_t match_bytes(const uint8_t* run, int n, uint8_t value)
    void match_patch(Patch patch, uint8_t value, uint64_t* words)
    void match_patches(
        Patch patch,
        uint8_t value,
        uint64_t* words,
        const uint8_t* other,
        uint8_t other_value,
        uint64_t* other_words,
    )
    void write_zeros(Patch patch, const uint64_t* words)
    void write_numbers(
        Patch patch, const uint64_t* ones, const uint64_t* twos, const uint64_t* fours
    )
    void count_columns(
        uint8_t* upper,
        uint8_t* lower,
        const uint8_t* first,
        const uint8_t* second,
        const uint8_t* third,
        const uint8_t* fourth,
        uint8_t value,
    )
    void write_sums(uint8_t* run, const uint8_t* counts, uint64_t bits)

    # A vector of LANES words. It is declared as one word, so that Cython allows a word's operators.
    ctypedef uint64_t Words
    enum: LANES
    Words no_words()
    Words load_words(const uint64_t* first)
    void store_words(uint64_t* first, Words words)
    uint64_t sum_of_words(Words words)
    Words one_later(Words words, Words after)
    Words one_earlier(Words before, Words words)


cdef inline uint64_t bit(Py_ssize_t index) noexcept nogil:
    return <uint64_t>1 << index


cdef inline uint64_t low_bits(Py_ssize_t n) noexcept nogil:
    """The lowest n bits, for n from 1 to 64."""
    return ~(<uint64_t>0) >> (64 - n)


cdef inline uint64_t widen(uint64_t word) noexcept nogil:
    """Set the bits on either side of each set bit: a dilation by one."""
    return word | word << 1 | word >> 1
