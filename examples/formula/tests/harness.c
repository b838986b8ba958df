/* Runs `formula` for each length up to LENGTH on the arrays that standard input has, and writes
   each time all of `out`, whose unwritten elements stay zero. */

#include <stdio.h>

void formula(size_t n, const float *const in[], float *out);

int main(void) {
    static float arrays[3][LENGTH];
    const float *const in[] = {arrays[0], arrays[1], arrays[2]};
    if (fread(arrays, sizeof arrays, 1, stdin) != 1) return 1;
    for (size_t n = 0; n <= LENGTH; n++) {
        float out[LENGTH] = {0};
        formula(n, in, out);
        fwrite(out, sizeof out, 1, stdout);
    }
    return 0;
}
