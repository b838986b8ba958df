/* Compile with -ffp-contract=off, or results may be rounded differently. Link with -lm. */

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef float f32x4 __attribute__((vector_size(16)));
typedef int32_t i32x4 __attribute__((vector_size(16)));
typedef uint32_t u32x4 __attribute__((vector_size(16)));

static inline f32x4 splat(uint32_t bits) { return (f32x4)(u32x4){bits, bits, bits, bits}; }
static inline f32x4 magnitude(f32x4 a) { return (f32x4)((i32x4)a & INT32_MAX); }
static inline f32x4 root(f32x4 a) { return (f32x4){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])}; }
static inline f32x4 blend(f32x4 a, f32x4 b, i32x4 mask) { return (f32x4)(((i32x4)a & ~mask) | ((i32x4)b & mask)); }

/* These touch no element past the `left` that remain. */
static inline i32x4 active(size_t left) { return (i32x4){0, 1, 2, 3} < (int32_t)(left < 4 ? left : 4); }

static inline f32x4 load(const float *from, size_t left) {
    f32x4 lanes = {0};
    if (left >= 4) memcpy(&lanes, from, sizeof lanes);
    else memcpy(&lanes, from, left * sizeof(float));
    return lanes;
}

static inline void store(float *to, f32x4 lanes, size_t left) {
    if (left >= 4) memcpy(to, &lanes, sizeof lanes);
    else memcpy(to, &lanes, left * sizeof(float));
}
