/* near_miss.h: files that people take for profiles. */
#pragma once

#include "parsers/base/span.h"

/* What the file is and which one to bring instead, or NULL if it is none of the known mistakes. */
const char *near_miss_advice(struct span start);
/* The same for finished reports only, whose signs outweigh a likely bid of any reader. */
const char *near_miss_report(struct span start);
