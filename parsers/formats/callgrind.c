#include "parsers/formats/readers.h"

enum bid callgrind_probe(struct span start)
{
    (void)start;
    return BID_NONE;
}

bool callgrind_read(struct reading *reading)
{
    return reading_error(reading, "this format has no reader yet");
}
