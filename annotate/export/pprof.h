/* pprof.h: a profile as pprof's protocol buffers, in gzip. */
#pragma once

#include "parsers/base/buffer.h"
#include "parsers/base/diag.h"
#include "parsers/model/profile.h"

/* Writes every event that is not hidden, with `first` as the default. In a profile without stacks,
 * each self cost is a stack of one location. False, with a message, if a count does not fit. */
bool export_pprof(const struct profile *profile, const struct event *first, struct buffer *out,
                  struct diag *diag);
