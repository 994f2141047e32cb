#include "parsers/formats/readers.h"

enum bid line_table_probe(struct span start)
{
    (void)start;
    return BID_NONE;
}

bool line_table_read(struct reading *reading)
{
    return reading_error(reading, "this format has no reader yet");
}
