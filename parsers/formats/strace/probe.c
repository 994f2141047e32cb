#include "parsers/formats/strace/probe.h"

#include "parsers/formats/strace/lines.h"
#include "parsers/model/waits.h"

enum bid strace_probe(struct span start)
{
    enum {
        MOST_LINES = 40
    };
    struct span text;
    for (int i = 0; i < MOST_LINES && span_take_line(&start, &text); i++) {
        struct strace_line line = strace_line_of(text);
        struct strace_result result;
        if (line.kind == STRACE_EXIT && span_starts(line.rest, "+++ exited with "))
            return BID_CERTAIN;
        if (line.kind != STRACE_CALL && line.kind != STRACE_RESUMED)
            continue;
        bool has_result = strace_result_of(line.rest, &result);
        if (span_ends(line.rest, "<unfinished ...>") || (has_result && result.is_timed))
            return BID_CERTAIN;
        if (has_result &&
            (span_is(line.name, "execve") || wait_kind_of_call(line.name) != WAIT_NONE))
            return BID_POSSIBLE;
    }
    return BID_NONE;
}
