#include "parsers/model/vocabulary.h"

#include "parsers/model/study.h"

_Static_assert(ADDRESS_LINKED == 1 && ADDRESS_FILE_OFFSET == 2 && ADDRESS_RUN_TIME == 3 &&
                   ADDRESS_EITHER == 4 && LOCATION_RETURN_ADDRESS == 1 && LOCATION_REENTERED == 2 &&
                   LOCATION_HAS_SYMBOL_OFFSET == 4,
               "saved runs hold these numbers");

const char *const detail_words[] = {
    [DETAIL_FUNCTIONS] = "functions",
    [DETAIL_LINES] = "lines",
    [DETAIL_INSTRUCTIONS] = "instructions",
    NULL,
};

const char *const event_kind_words[] = {
    [EVENT_EXACT] = "exact",
    [EVENT_SAMPLED] = "sampled",
    NULL,
};

const char *const source_state_words[] = {
    [SOURCE_NOT_SOUGHT] = "not-sought",
    [SOURCE_FOUND] = "found",
    [SOURCE_MISSING] = "missing",
    [SOURCE_AMBIGUOUS] = "ambiguous",
    [SOURCE_OUTSIDE] = "outside",
    [SOURCE_UNREADABLE] = "unreadable",
    NULL,
};

const char *const counter_state_words[] = {
    [COUNTER_COUNTED] = "counted",
    [COUNTER_NOT_COUNTED] = "not-counted",
    [COUNTER_NOT_SUPPORTED] = "not-supported",
    NULL,
};

const char *const clock_words[] = {
    [TIMING_CLOCK_UNKNOWN] = "unknown",
    [TIMING_CLOCK_WALL] = "wall",
    [TIMING_CLOCK_CPU] = "cpu",
    NULL,
};

bool names_event(const char *text, bool qualified, enum tool tool, const char *event)
{
    struct span rest = span_of(text);
    if (qualified && !(span_take(&rest, tool_name(tool)) && span_take(&rest, ":")))
        return false;
    return span_is(rest, event);
}
