"""A small program and profiles of it, written out by hand so that every figure is known."""

SOURCE = """\
#include "basket.h"

static int weigh(int apple)
{
\treturn apple * 3;
}

int pick(int trees)
{
    int sum = 0;
    for (int tree = 0; tree < trees; tree++)
        sum += weigh(tree) + carry(tree);
    return sum;
}
""" + "\n/* filler */\n" * 10 + """
int main(void)
{
    return pick(100) == 0;
}
"""

HEADER = """\
static inline int carry(int apple)
{
    return apple / 2;
}
"""

# pick is 600 of its own, 100 inlined from the header, and calls weigh (250) and memset (40).
CALLGRIND = """\
# callgrind format
version: 1
creator: callgrind-3.19.0
cmd: ./orchard 100
positions: instr line
events: Ir
ob=/build/orchard
fl=/build/src/orchard.c
fn=main
0x1200 37 4
0x1204 38 6
cfn=pick
calls=1 0x1140 9
0x1204 38 990
fn=pick
0x1140 9 5
0x1144 11 195
0x1150 12 300
0x1154 12 100
cfn=weigh
calls=100 0x1100 4
0x1154 12 250
cob=/lib/libc.so.6
cfi=???
cfn=memset
calls=2 0x9000 0
0x1154 12 40
fi=/build/src/basket.h
0x1160 3 100
fe=/build/src/orchard.c
fn=weigh
0x1100 4 50
0x1104 5 200
ob=/lib/libc.so.6
fl=???
fn=memset
0x9000 0 40
totals: 1000
"""

# Another build, in another folder. Line 5 has 90% of the read misses.
CACHEGRIND = """\
desc: D1 cache: 32768 B, 64 B, 8-way associative
cmd: ./orchard 100
events: Ir I1mr ILmr Dr D1mr DLmr Dw D1mw DLmw Bc Bcm Bi Bim
fl=/home/ci/src/orchard.c
fn=pick
11 200 1 1 20 0 0 5 0 0 101 2 0 0
12 400 0 0 100 10 1 0 0 0 0 0 0 0
fn=weigh
5 250 0 0 100 90 9 0 0 0 0 0 0 0
summary: 850 1 1 220 100 10 5 0 0 101 2 0 0
"""


def _samples(count, *frames):
    chain = "".join(f"\t{address} {name}+0x4 (/gone/orchard)\n  {place}\n"
                    for address, name, place in frames)
    return f"orchard 7 1.000000: 1000000 cpu-clock:u:\n{chain}\n" * count


_MAIN = ("1204", "main", "orchard.c:38")
PERF = (_samples(60, ("1104", "weigh", "orchard.c:5"), ("1154", "pick", "orchard.c:12"), _MAIN)
        + _samples(2, ("1144", "pick", "orchard.c:11"), _MAIN))


# The C library's start-up chain, a library line of 2% and one of 30%, and a function that calls
# itself and whose first instruction was inlined from a system header.
LIBRARY = """\
# callgrind format
events: Ir
fl=???
fn=0x000000000001ab70
cfn=(below main)
calls=1 0
0 1000
fn=(below main)
cfi=src/orchard.c
cfn=main
calls=1 37
0 1000
fl=src/orchard.c
fn=main
38 10
cfi=/usr/include/iterator.h
cfn=pick
calls=1 700
38 990
fl=/usr/include/iterator.h
fn=pick
700 20
cfi=/usr/include/sort.h
cfn=sort
calls=3 50
700 300
fi=src/orchard.c
9 70
12 600
cfi=/usr/include/iterator.h
cfn=pick
calls=4 700
12 500
fl=/usr/include/sort.h
fn=sort
50 300
"""


def plant(folder):
    """Writes the sources, then the profiles, so that no source is newer than a profile."""
    (folder / "src").mkdir()
    for name, text in [("src/orchard.c", SOURCE), ("src/basket.h", HEADER),
                       ("callgrind.out", CALLGRIND), ("cachegrind.out", CACHEGRIND),
                       ("perf.txt", PERF), ("library.out", LIBRARY)]:
        (folder / name).write_text(text)
    return folder


if __name__ == "__main__":
    import sys
    from pathlib import Path
    plant(Path(sys.argv[1]))
