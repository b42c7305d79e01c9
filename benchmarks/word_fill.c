/* A plain word-parallel click, as the bar that a skilled C programmer could reach in a page.
 *
 * It counts mines in bytes, which the compiler vectorises, and packs the blank cells into bits.
 * It then sweeps the rows down and up, and paints. It needs a little-endian processor.
 */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MINE = 9, HIDDEN = 10 };

/* The runs of set bits in `runs` that hold a seed. */
static uint64_t whole_runs(uint64_t seeds, uint64_t runs) {
    uint64_t found = seeds | (runs & ~(runs + seeds));
    for (int shift = 1; shift < 64; shift *= 2) {
        found |= runs & found >> shift;
        runs &= runs >> shift;
    }
    return found;
}

/* The cells of a word that are on or next to a reached one. */
static uint64_t near_reached(const uint64_t *word, long stride) {
#define COLUMN(i) (word[i - stride] | word[i] | word[i + stride])
    return COLUMN(0) | COLUMN(0) << 1 | COLUMN(0) >> 1 | COLUMN(-1) >> 63 | COLUMN(1) << 63;
}

/* Click on a blank cell. `counts` is scratch memory of the board's size. Returns 0, or -1. */
int click(uint8_t *restrict board, uint8_t *restrict counts, long rows, long cols, long row, long col) {
    const long words = (cols + 63) / 64, stride = words + 1, size = (rows + 3) * stride + 1;
    uint64_t *memory = calloc(2 * size + 2 * (rows + 2) + 24 * stride, 8);
    if (!memory)
        return -1;
    /* The planes have a margin of zeros. Row r has more to reach in words first[r] to stop[r]. */
    uint64_t *blank = memory + stride + 1, *reached = blank + size;
    int64_t *first = (int64_t *)memory + 2 * size + 1, *stop = first + rows + 2;
    uint8_t *restrict line = (uint8_t *)(stop + rows + 1), *restrict sums = line + 64 * stride + 1;
    const uint8_t *no_mines = line + 128 * stride;

    for (long r = 0; r < rows; r++) {
        const uint8_t *here = board + r * cols;
        const uint8_t *above = r ? here - cols : no_mines, *below = r + 1 < rows ? here + cols : no_mines;
        for (long c = 0; c < cols; c++)
            sums[c] = (above[c] == MINE) + (here[c] == MINE) + (below[c] == MINE);
        for (long c = 0; c < cols; c++) {
            const uint8_t count = counts[r * cols + c] = sums[c - 1] + sums[c] + sums[c + 1];
            line[c] = (count == 0) & (here[c] == HIDDEN);
        }
        for (long i = 0; i < 8 * words; i++) {
            uint64_t eight;
            memcpy(&eight, line + 8 * i, 8);
            ((uint8_t *)(blank + r * stride))[i] = eight * 0x0102040810204080u >> 56;
        }
        first[r] = words;
    }

    reached[row * stride + col / 64] = (uint64_t)1 << col % 64;
    for (long r = row - 1; r <= row + 1; r++)
        first[r] = 0, stop[r] = words;
    for (long step = 1, grew = 1; grew; step = -step) {
        grew = 0;
        for (long r = step > 0 ? 0 : rows - 1; 0 <= r && r < rows; r += step) {
            long west = words, east = 0;
            for (long i = first[r]; i < stop[r]; i++) {
                uint64_t *word = reached + r * stride + i;
                const uint64_t runs = blank[r * stride + i], seeds = near_reached(word, stride) & runs;
                if (seeds & ~*word) {
                    *word = whole_runs(seeds, runs);
                    const long left = i - (i > 0 && *word & 1), right = i + 1 + (i + 1 < words && *word >> 63);
                    west = left < west ? left : west;
                    east = right > east ? right : east;
                    stop[r] = right > stop[r] ? right : stop[r];
                    if (left < i && blank[r * stride + left] >> 63 > word[-1] >> 63)
                        i -= 2; /* the run goes on in the word before */
                }
            }
            first[r] = words, stop[r] = 0;
            for (long next = r - 1; east && next <= r + 1; next += 2) {
                first[next] = west < first[next] ? west : first[next];
                stop[next] = east > stop[next] ? east : stop[next];
                grew = 1;
            }
        }
    }

    for (long r = 0; r < rows; r++) {
        for (long i = 0; i < words; i++) {
            const uint64_t opened = near_reached(reached + r * stride + i, stride);
            for (int j = 0; j < 64; j += 8) {
                const uint64_t eight = (opened >> j & 255) * 0x0101010101010101u & 0x8040201008040201u;
                memcpy(line + 64 * i + j, &eight, 8);
            }
        }
        for (long c = 0; c < cols; c++) {
            const uint8_t cell = board[r * cols + c], count = counts[r * cols + c];
            board[r * cols + c] = (line[c] != 0) & (cell == HIDDEN) ? count : cell;
        }
    }
    free(memory);
    return 0;
}
