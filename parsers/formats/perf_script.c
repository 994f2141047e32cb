#include "parsers/formats/readers.h"

enum bid perf_script_probe(struct span start)
{
    (void)start;
    return BID_NONE;
}

bool perf_script_read(struct reading *reading)
{
    return reading_error(reading, "this format has no reader yet");
}
