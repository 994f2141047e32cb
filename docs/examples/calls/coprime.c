/* Small functions that call each other in a loop. Two random numbers share no factor with
 * probability 6 / pi^2, so counting such pairs gives an estimate of pi. */
#include <math.h>
#include <stdio.h>
#include <valgrind/callgrind.h>

enum {
    PAIRS = 1500000
};

static unsigned numbers[PAIRS + 1];

static void fill_numbers(void)
{
    unsigned seed = 1;
    for (int i = 0; i <= PAIRS; i++) {
        seed = seed * 1664525 + 1013904223;
        numbers[i] = seed >> 8;
    }
}

static unsigned gcd(unsigned a, unsigned b)
{
    while (b != 0) {
        unsigned rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static int are_coprime(unsigned a, unsigned b)
{
    return gcd(a, b) == 1;
}

static int count_coprime_pairs(void)
{
    int count = 0;
    for (int i = 0; i < PAIRS; i++)
        count += are_coprime(numbers[i], numbers[i + 1]);
    return count;
}

int main(void)
{
    fill_numbers();

    /* With --instr-atstart=no, callgrind counts only what lies between these two marks. */
    CALLGRIND_START_INSTRUMENTATION;
    int count = count_coprime_pairs();
    CALLGRIND_STOP_INSTRUMENTATION;

    printf("pi is about %.2f\n", sqrt(6.0 * PAIRS / count));
    return 0;
}
