#include "parsers/formats/readers.h"

enum bid gprof_probe(struct span start)
{
    (void)start;
    return BID_NONE;
}

bool gprof_read(struct reading *reading)
{
    return reading_error(reading, "this format has no reader yet");
}
