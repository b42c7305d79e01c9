/* Whether the processor and the system can run the wider builds of the fill. */
#ifndef CYSWEEPER_CPU_H
#define CYSWEEPER_CPU_H

#if defined(_MSC_VER) && defined(_M_X64)
#include <intrin.h>

static int cpu_has_avx2(void) {
    /* With /arch:AVX2, MSVC may also use FMA. */
    const int fma_popcnt_osxsave_avx = 1 << 12 | 1 << 23 | 1 << 27 | 1 << 28;
    const int bmi_avx2_bmi2 = 1 << 3 | 1 << 5 | 1 << 8;
    const unsigned system_saves_xmm_ymm = 6;
    int registers[4];
    __cpuid(registers, 0);
    if (registers[0] < 7)
        return 0;
    __cpuid(registers, 1);
    if ((registers[2] & fma_popcnt_osxsave_avx) != fma_popcnt_osxsave_avx)
        return 0;
    if ((_xgetbv(0) & system_saves_xmm_ymm) != system_saves_xmm_ymm)
        return 0;
    __cpuidex(registers, 7, 0);
    return (registers[1] & bmi_avx2_bmi2) == bmi_avx2_bmi2;
}

#elif defined(__x86_64__)

/* The builtin also asks, through XGETBV, whether the system saves the wide registers. */
static int cpu_has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
}

#else
static int cpu_has_avx2(void) { return 0; }
#endif

#if defined(__x86_64__) && defined(__linux__)

/* VPOPCNTDQ also leaves out the first Xeons with AVX-512, which slow down while they run it. */
static int cpu_has_avx512(void) {
    return cpu_has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vpopcntdq");
}

#else
static int cpu_has_avx512(void) { return 0; }
#endif

#endif
