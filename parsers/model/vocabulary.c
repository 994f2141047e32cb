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

const char *const doubt_words[] = {
    [DOUBT_PARTIAL] = "partial",
    [DOUBT_SKIPPED_LINES] = "skipped-lines",
    [DOUBT_LOST_SAMPLES] = "lost-samples",
    [DOUBT_BROKEN_STACKS] = "broken-stacks",
    [DOUBT_FAILED] = "failed",
    [DOUBT_UNSEEN_WORK] = "unseen-work",
    [DOUBT_COUNTED_TWICE] = "counted-twice",
    [DOUBT_STOPPED] = "stopped",
    NULL,
};

const char *const source_doubt_words[] = {
    [SOURCE_TRUSTED] = "none",
    [SOURCE_NEWER] = "newer",
    [SOURCE_SHORTER] = "shorter",
    [SOURCE_UNLIKE] = "unlike",
    NULL,
};

const char *const function_build_words[] = {
    [BUILD_USUAL] = "usual",
    [BUILD_UNOPTIMISED] = "unoptimised",
    [BUILD_SANITIZED] = "sanitized",
    NULL,
};

const char *const annotation_topic_words[] = {
    [TOPIC_NONE] = "none",
    [TOPIC_LOOP] = "loop",
    [TOPIC_CALL] = "call",
    NULL,
};

const char *const annotation_words[] = {
    [ANNOTATION_NOTE] = "note",
    [ANNOTATION_FINDING] = "finding",
    [ANNOTATION_OPTIMISED] = "optimised",
    [ANNOTATION_MISSED] = "missed",
    NULL,
};
