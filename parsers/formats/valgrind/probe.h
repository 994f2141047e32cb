/* probe.h: tells callgrind's files from cachegrind's. As one function decides for both,
 * their bids never tie. */
#pragma once

#include "parsers/formats/reading.h"

enum bid valgrind_bid(struct span start, bool for_cachegrind);
