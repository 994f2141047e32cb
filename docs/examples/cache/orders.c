/* Random reads from arrays that are far larger than the caches. Few instructions, much waiting. */
#include <stdio.h>

enum {
    ITEMS = 1 << 22,
    ORDERS = 2000000
};

static unsigned price[ITEMS];
static unsigned postage[ITEMS];

static void fill_catalogue(void)
{
    for (unsigned i = 0; i < ITEMS; i++) {
        price[i] = i & 1023;
        postage[i] = i & 7;
    }
}

static unsigned sum_orders(void)
{
    unsigned seed = 1;
    unsigned total = 0;
    for (int order = 0; order < ORDERS; order++) {
        /* Each pick depends on the last read, so the processor cannot fetch ahead. */
        seed = seed * 1664525 + total;
        unsigned pick = seed >> 10;
        total += price[pick] + postage[pick];
    }
    return total;
}

int main(void)
{
    fill_catalogue();
    printf("total %u\n", sum_orders());
    return 0;
}
