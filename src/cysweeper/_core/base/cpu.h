/* Whether the processor and the system can run the wider builds of the fill.
 *
 * This asks the processor itself. `__builtin_cpu_supports` needs the compiler's runtime library,
 * and where that is not set up, as with Zig's clang, it reports no features at all.
 */
#ifndef CYSWEEPER_CPU_H
#define CYSWEEPER_CPU_H

#if defined(__x86_64__) || defined(_M_X64)

#ifdef _MSC_VER
#include <intrin.h>
static void ask_processor(unsigned leaf, unsigned *out) { __cpuidex((int *)out, leaf, 0); }
static unsigned saved_registers(void) { return (unsigned)_xgetbv(0); }
#else
#include <cpuid.h>
static void ask_processor(unsigned leaf, unsigned *out) {
    __cpuid_count(leaf, 0, out[0], out[1], out[2], out[3]);
}
static unsigned saved_registers(void) {
    unsigned low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}
#endif

enum { IN_EAX, IN_EBX, IN_ECX };

static int cpu_has(unsigned leaf, int place, unsigned features) {
    unsigned answer[4];
    ask_processor(0, answer);
    if (answer[IN_EAX] < leaf)
        return 0;
    ask_processor(leaf, answer);
    return (answer[place] & features) == features;
}

static int cpu_has_avx2(void) {
    /* With /arch:AVX2, MSVC may also use FMA. Only with OSXSAVE may we ask what the system saves. */
    const unsigned fma_popcnt_osxsave_avx = 1u << 12 | 1u << 23 | 1u << 27 | 1u << 28;
    const unsigned bmi_avx2_bmi2 = 1u << 3 | 1u << 5 | 1u << 8, xmm_ymm = 0x06;
    return cpu_has(1, IN_ECX, fma_popcnt_osxsave_avx) && cpu_has(7, IN_EBX, bmi_avx2_bmi2) &&
           (saved_registers() & xmm_ymm) == xmm_ymm;
}

/* VPOPCNTDQ also leaves out the first Xeons with AVX-512, which slow down while they run it. */
static int cpu_has_avx512(void) {
    const unsigned f_bw_vl = 1u << 16 | 1u << 30 | 1u << 31, vpopcntdq = 1u << 14, masks_zmm = 0xE0;
    return cpu_has_avx2() && cpu_has(7, IN_EBX, f_bw_vl) && cpu_has(7, IN_ECX, vpopcntdq) &&
           (saved_registers() & masks_zmm) == masks_zmm;
}

#else
static int cpu_has_avx2(void) { return 0; }
static int cpu_has_avx512(void) { return 0; }
#endif

#endif
