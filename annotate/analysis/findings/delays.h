/* delays.h: for rules about waiting: the user's spots at which the run is held up. */
#pragma once

#include "annotate/analysis/findings/inquiry.h"

/* Adds a finding for each spot that stands out, as "p.c:6 `verb` 1.5 s`purpose` in ...". It reads
 * strace's trace, or else callgrind's times of system calls. */
void delays_seek(struct inquiry *inquiry, enum wait_kind kind, const char *verb,
                 const char *purpose);
