// The bare loop that bit slicing comes down to: random Toffolis on planes in the level 1 cache.
// Prints the gates times states that it does in a second. Compile with -DWORDS=n for n words a plane.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { PLANES = 48, GATES = 1000, ROUNDS = (1 << 21) / WORDS };

// Not static, so that the compiler must keep the work.
_Alignas(64) uint64_t planes[PLANES][WORDS];

static void toffoli(const uint64_t *restrict a, const uint64_t *restrict b, uint64_t *restrict t) {
    for (int word = 0; word < WORDS; word++) t[word] ^= a[word] & b[word];
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

int main(void) {
    static uint64_t *gates[GATES][3];
    for (int plane = 0; plane < PLANES; plane++)
        for (int word = 0; word < WORDS; word++) planes[plane][word] = rand();
    for (int gate = 0; gate < GATES; gate++) {
        uint64_t **own = gates[gate];
        while (own[0] == own[1] || own[1] == own[2] || own[0] == own[2])
            for (int place = 0; place < 3; place++) own[place] = planes[rand() % PLANES];
    }

    double start = now();
    for (int round = 0; round < ROUNDS; round++)
        for (int gate = 0; gate < GATES; gate++) toffoli(gates[gate][0], gates[gate][1], gates[gate][2]);
    printf("%g\n", 64.0 * WORDS * GATES * ROUNDS / (now() - start));
}
