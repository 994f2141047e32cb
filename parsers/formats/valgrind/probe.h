/* probe.h: tells callgrind's files from cachegrind's. Their bids never tie. */
#pragma once

#include "parsers/formats/reading.h"

enum bid probe_callgrind(struct span start);
enum bid probe_cachegrind(struct span start);
