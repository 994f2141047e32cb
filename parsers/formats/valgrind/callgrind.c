/* callgrind.c: the files of Valgrind's callgrind, and of the many profilers that borrow its format.
 */
#include "parsers/formats/valgrind/callgrind.h"

#include "parsers/formats/valgrind/body.h"
#include "parsers/formats/valgrind/probe.h"

enum bid callgrind_probe(struct span start)
{
    return valgrind_bid(start, false);
}

bool callgrind_read(struct reading *reading)
{
    return valgrind_read(reading, NULL);
}
