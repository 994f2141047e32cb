#include "parsers/formats/strace/lines.h"

#include "parsers/base/decimal.h"

enum {
    MOST_TID = 1 << 22,
    NS_SCALE = 9,
};
/* So that a time and a duration always add up. */
static const int64_t MOST_NS = INT64_MAX / 2;

static struct span take_while(struct span *text, const char *characters)
{
    size_t size = 0;
    while (size < text->size && text->at[size] && strchr(characters, text->at[size]))
        size++;
    struct span taken = span_head(*text, size);
    *text = span_from(*text, size);
    return taken;
}

static bool parse_ns(struct span seconds, int64_t *ns)
{
    struct decimal number;
    return seconds.size && is_digit(*seconds.at) && decimal_parse(seconds, &number) &&
           decimal_units_at(number, NS_SCALE, ns) && *ns <= MOST_NS;
}

/* 4711    4711<prog>    [pid  4711]    [pid  4711<prog>] */
static void take_thread(struct span *text, struct strace_line *line)
{
    struct span rest = *text, name = SPAN("");
    bool is_bracketed = span_take(&rest, "[pid ");
    rest = span_trim_left(rest);
    uint64_t tid;
    if (!span_to_unsigned(take_while(&rest, "0123456789"), &tid) || tid > MOST_TID)
        return;
    if (span_take(&rest, "<"))
        name = span_take_field(&rest, '>');
    if ((is_bracketed && !span_take(&rest, "]")) || !rest.size || !is_blank(*rest.at))
        return;
    line->tid = (uint32_t)tid;
    line->thread_name = name;
    *text = span_trim_left(rest);
}

/* 21:04:53.306921    1798232493.306921    0.000212    21:04:53 (+     0.000212) */
static void take_time(struct span *text, struct strace_line *line)
{
    static const int64_t minute = 60000000000, a_year = 525600 * minute;
    struct span word = take_while(text, "0123456789:.");
    uint64_t hours, minutes;
    if (span_contains(word, ":")) {
        if (span_to_unsigned(span_take_field(&word, ':'), &hours) && hours < 24 &&
            span_to_unsigned(span_take_field(&word, ':'), &minutes) && minutes < 60 &&
            span_contains(word, ".") && parse_ns(word, &line->time) && line->time < 2 * minute) {
            line->time += (int64_t)(hours * 60 + minutes) * minute;
            line->clock = STRACE_TIME_OF_DAY;
        }
    } else if (span_contains(word, ".") && parse_ns(word, &line->time)) {
        line->clock = line->time < a_year ? STRACE_SINCE_LAST_LINE : STRACE_SINCE_1970;
    }
    *text = span_trim_left(*text);
    if (span_take(text, "(+"))
        span_take_field(text, ')');
}

static struct span take_call_name(struct span *text)
{
    return take_while(text, "abcdefghijklmnopqrstuvwxyz0123456789_?");
}

/* 4711 1798232493.310450 futex(0x5568a1584080, FUTEX_WAIT_PRIVATE, 2, NULL <unfinished ...>
 * 4711 1798232493.312396 <... futex resumed>) = 0 <0.001917>
 * 4711 1798232493.545946 +++ exited with 0 +++ */
struct strace_line strace_line_of(struct span text)
{
    struct strace_line line = {.thread_name = SPAN(""), .name = SPAN("")};
    text = span_trim(text);
    if (span_take(&text, "> "))
        return (struct strace_line){STRACE_FRAME, .rest = text};
    if (span_starts(text, "strace: ") || span_starts(text, "[ Process PID="))
        return (struct strace_line){STRACE_MESSAGE, .rest = text};
    take_thread(&text, &line);
    take_time(&text, &line);
    /* The call's number and its address, from -n and -i. */
    for (text = span_trim_left(text); span_take(&text, "["); text = span_trim_left(text))
        span_take_field(&text, ']');
    if (span_take(&text, "<... ")) {
        line.name = take_call_name(&text);
        line.kind = span_take(&text, " resumed>") ? STRACE_RESUMED : STRACE_OTHER;
    } else if (span_starts(text, "+++ ") && span_ends(text, " +++")) {
        line.kind = STRACE_EXIT;
    } else if (span_starts(text, "--- ") && span_ends(text, " ---")) {
        line.kind = STRACE_SIGNAL;
    } else {
        line.name = take_call_name(&text);
        line.kind = line.name.size && span_take(&text, "(") ? STRACE_CALL : STRACE_OTHER;
    }
    line.rest = text;
    return line;
}

/* ) = -1 EAGAIN (Resource temporarily unavailable) <0.000024>
 * )         = ? */
bool strace_result_of(struct span text, struct strace_result *result)
{
    *result = (struct strace_result){0};
    if (strace_is_unfinished(text))
        return false;
    text = span_trim_right(text);
    size_t open = span_find_last(text, '<');
    struct span time = span_from(text, open + 1);
    if (open != SPAN_NOT_FOUND && span_take_suffix(&time, ">") && parse_ns(time, &result->ns)) {
        result->is_timed = true;
        text = span_trim_right(span_head(text, open));
    }
    for (size_t sign; (sign = span_find_last(text, '=')) != SPAN_NOT_FOUND;) {
        struct span before = span_head(text, sign);
        if (span_ends(before, " ") && span_ends(span_trim_right(before), ")")) {
            result->text = span_trim_left(span_from(text, sign + 1));
            return result->text.size;
        }
        text = before;
    }
    return false;
}

bool strace_is_unfinished(struct span text)
{
    return span_ends(span_trim_right(text), " ...>");
}

/* strace: Process 4712 attached */
uint32_t strace_attached_in(struct span text)
{
    static const char *const start = "strace: Process ";
    struct span rest = span_from(text, span_find(text, start));
    uint64_t tid;
    return span_take(&rest, start) && span_to_unsigned(span_take_word(&rest), &tid) &&
                   tid <= MOST_TID && span_is(span_take_word(&rest), "attached")
               ? (uint32_t)tid
               : 0;
}

/* Both a path and a demangled name may hold brackets. */
static size_t opening_bracket(struct span text)
{
    size_t depth = 1;
    for (size_t at = text.size; at-- > 0;) {
        depth += text.at[at] == ')';
        if (text.at[at] == '(' && !--depth)
            return at;
    }
    return SPAN_NOT_FOUND;
}

/* /usr/lib/x86_64-linux-gnu/libc.so.6(pthread_mutex_lock+0x112) [0x8c482]
 * /usr/bin/sleep() [0x64af]
 * /home/ann/shop(main+0x6c) [0x10dc] shop.c:17 */
bool strace_frame_of(struct span text, struct strace_frame *frame)
{
    *frame = (struct strace_frame){.symbol = SPAN("")};
    size_t end = span_find(text, ") [0x");
    struct span address = span_from(text, end), head = span_head(text, end);
    size_t open = opening_bracket(head);
    if (!span_take(&address, ") [") || open == SPAN_NOT_FOUND || !span_contains(address, "]") ||
        !span_to_hex(span_take_field(&address, ']'), &frame->offset))
        return false;
    frame->object = span_head(head, open);
    struct span symbol = span_from(head, open + 1);
    size_t plus = span_find_last(symbol, '+');
    if (plus != SPAN_NOT_FOUND && span_to_hex(span_from(symbol, plus + 1), &frame->symbol_offset))
        frame->symbol = span_head(symbol, plus);
    return true;
}
