#include "parsers/formats/valgrind/probe.h"

struct signs {
    bool banner, events, names;
    bool callgrind_only;
    bool command, closing_summary;
    bool foreign; /* A line before "events:" belongs to neither format. */
};

static bool starts_with_any(struct span line, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (span_starts(line, *prefixes))
            return true;
    return false;
}

/* (12) main */
static bool is_compressed_name(struct span text)
{
    uint64_t number;
    return span_take(&text, "(") && span_contains(text, ")") &&
           span_to_unsigned(span_take_field(&text, ')'), &number);
}

static void weigh_header_line(struct signs *signs, struct span line)
{
    static const char *const banners[] = {"# callgrind format", "creator: callgrind",
                                          "creator: xdebug", NULL};
    static const char *const callgrind_keys[] = {
        "version:", "creator:", "pid:", "part:", "thread:", "positions:", "event:", "====", NULL};
    if (starts_with_any(line, banners))
        signs->banner = signs->callgrind_only = true;
    else if (starts_with_any(line, callgrind_keys))
        signs->callgrind_only = true;
    else if (span_starts(line, "events:"))
        signs->events = true;
    else if (span_starts(line, "cmd:") || span_starts(line, "desc:"))
        signs->command = true;
    else if (line.size && line.at[0] != '#' && !signs->command && !span_contains(line, ":"))
        signs->foreign = true;
}

static void weigh_body_line(struct signs *signs, struct span line)
{
    static const char *const callgrind_keys[] = {
        "calls=", "cfn=", "ob=", "jump=", "jcnd=", "totals:", "positions:", "+", "*", "0x", NULL};
    if (span_take(&line, "fl=") || span_take(&line, "fn=")) {
        signs->names = true;
        /* Cachegrind's summary comes last. */
        signs->callgrind_only |=
            is_compressed_name(line) || (signs->closing_summary && !signs->command);
    } else if (span_starts(line, "summary:")) {
        signs->closing_summary = true;
    } else if (starts_with_any(line, callgrind_keys)) {
        signs->callgrind_only = true;
    }
}

static enum bid bid_for(struct span start, bool for_cachegrind)
{
    struct signs signs = {0};
    for (struct span line;
         !(signs.names && signs.callgrind_only) && !signs.foreign && span_take_line(&start, &line);)
        (signs.events ? weigh_body_line : weigh_header_line)(&signs, span_trim_left(line));

    bool cachegrind = !signs.callgrind_only && (signs.command || signs.closing_summary);
    if (cachegrind != for_cachegrind)
        return BID_NONE;
    if (signs.banner || (signs.events && (signs.names || signs.command || signs.callgrind_only)))
        return BID_CERTAIN;
    return signs.events ? BID_LIKELY : BID_NONE;
}

enum bid probe_callgrind(struct span start)
{
    return bid_for(start, false);
}

enum bid probe_cachegrind(struct span start)
{
    return bid_for(start, true);
}
