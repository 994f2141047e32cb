/* Two ways to add up a grid, timed fairly: by one clock, on the same data, after a warm-up, and in
 * turns, so that a change in the machine's speed falls on both. */
#include <stdio.h>
#include <time.h>

enum {
    SIDE = 1024,
    RUNS = 9
};

static int grid[SIDE][SIDE];

static long sum_by_columns(void)
{
    long sum = 0;
    for (int column = 0; column < SIDE; column++)
        for (int row = 0; row < SIDE; row++)
            sum += grid[row][column];
    return sum;
}

static long sum_by_rows(void)
{
    long sum = 0;
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            sum += grid[row][column];
    return sum;
}

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static long timed(const char *label, long (*routine)(void))
{
    double start = now_ms();
    long result = routine();
    printf("%s: %.4f ms (wall)\n", label, now_ms() - start);
    return result;
}

int main(void)
{
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            grid[row][column] = row ^ column;

    /* The results are used, so the compiler cannot drop the work. */
    long expected = sum_by_columns();
    int agree = sum_by_rows() == expected;
    for (int run = 0; run < RUNS; run++) {
        agree &= timed("by columns", sum_by_columns) == expected;
        agree &= timed("by rows", sum_by_rows) == expected;
    }
    printf("the sums %s\n", agree ? "agree" : "differ");
    return !agree;
}
