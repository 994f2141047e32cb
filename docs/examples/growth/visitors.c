/* Counts the different visitors in a log. The scrambling costs most, until the log is longer. */
#include <stdio.h>
#include <stdlib.h>

static unsigned anonymise(unsigned address)
{
    for (int round = 0; round < 2500; round++)
        address = (address ^ address >> 15) * 2654435761u;
    return address;
}

int main(int argc, char **argv)
{
    size_t visits = argc > 1 ? strtoul(argv[1], NULL, 10) : 2000, known = 0;
    unsigned *seen = malloc(visits * sizeof *seen);
    for (size_t i = 0; seen && i < visits; i++) {
        unsigned visitor = anonymise((unsigned)rand() % (unsigned)visits);
        size_t at = 0;
        while (at < known && seen[at] != visitor)
            at++;
        if (at == known)
            seen[known++] = visitor;
    }
    printf("%zu visitors\n", known);
    free(seen);
    return 0;
}
