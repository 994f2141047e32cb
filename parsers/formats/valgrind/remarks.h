/* remarks.h: comments in which linelight's export keeps what the callgrind format has no
 * place for. Other readers pass over them. */
#pragma once

#include "parsers/formats/valgrind/header.h"

#define REMARK "# linelight "

/* After "events:". Index, sampled, hidden, scale, sample counter, period; then unit and name, each
 * after a tab. */
#define REMARK_EVENT "event "
#define REMARK_PARTIAL "partial "
#define REMARK_DOUBT "doubt "        /* Any other: its kind, count, whole and evidence. */
#define REMARK_ESTIMATED "estimated" /* Inclusive cost was shared out by call counts. */
/* The tool, which measured no inclusive cost. Were the profile taken for callgrind's, a function
 * would seem to have spent nothing in its callees. */
#define REMARK_SELF_ONLY "self-only "

/* After "fn=". */
#define REMARK_FUNCTION "function " /* The line where it starts. */
#define REMARK_INCLUSIVE "inclusive"

/* Before "calls=1". Other readers take the cost after "calls=0" for self cost, and take the calls
 * into a function for all of its inclusive cost. */
#define REMARK_UNCOUNTED "uncounted"
#define REMARK_NO_CALL "no-call"

/* `text` follows REMARK in a line from input_line. `function` is the current one, or NO_ID.
 * If the result is false, the cause has been reported. */
bool remark_read(struct header *header, uint32_t function, struct span text);
