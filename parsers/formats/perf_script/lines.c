#include "parsers/formats/perf_script/lines.h"

#include "parsers/base/memory.h"

enum {
    COMMAND_BYTES = 15, /* The kernel's limit. Only this much of a line can imitate later fields. */
    PERIOD_COLUMNS = 10,
    HIGHEST_PID = 4194304,
};

/* A word, and its width with the blanks before it. Numbers that look alike differ in padding. */
struct field {
    struct span word;
    size_t width;
};

static inline struct field take_field(struct span *text)
{
    const char *at = text->at, *end = span_end(*text);
    while (at < end && (*at == ' ' || *at == '\t'))
        at++;
    const char *start = at;
    while (at < end && *at != ' ' && *at != '\t')
        at++;
    struct field field = {span_between(start, at), (size_t)(at - text->at)};
    *text = span_between(at, end);
    return field;
}

static struct field take_last_field(struct span *text)
{
    struct span rest = span_trim_right(*text);
    const char *end = span_end(rest);
    while (rest.size && !is_blank(rest.at[rest.size - 1]))
        rest.size--;
    *text = span_trim_right(rest);
    return (struct field){span_between(span_end(rest), end), (size_t)(end - span_end(*text))};
}

static size_t count_digits(struct span text)
{
    size_t count = 0;
    while (count < text.size && is_digit(text.at[count]))
        count++;
    return count;
}

static bool is_number(struct span word)
{
    return word.size && count_digits(word) == word.size;
}

static bool is_address(struct span word)
{
    for (size_t i = 0; i < word.size; i++)
        if (hex_digit(word.at[i]) < 0)
            return false;
    return word.size && word.size <= PERF_ADDRESS_COLUMNS;
}

/* 441995.133575: */
static bool is_time(struct span word)
{
    size_t whole = count_digits(word);
    return whole && word.size > whole + 2 && word.at[whole] == '.' && span_ends(word, ":") &&
           whole + count_digits(span_from(word, whole + 1)) + 2 == word.size;
}

static bool is_event(struct span word)
{
    return word.size > 1 && span_ends(word, ":") && !span_starts(word, "PERF_RECORD_");
}

/* q 9 1.5: x   815   900.000400:       8000 cycles:u: */
static struct span find_time(struct span line)
{
    struct span found = SPAN(""), rest = span_trim_left(line);
    const char *start = rest.at;
    while (rest.size && (!found.size || span_end(found) <= start + COMMAND_BYTES)) {
        const char *colon = memchr(rest.at, ':', rest.size);
        if (!colon)
            break;
        const char *from = colon;
        while (from > rest.at && (is_digit(from[-1]) || from[-1] == '.'))
            from--;
        rest = span_between(colon + 1, span_end(line));
        if (is_time(span_between(from, rest.at)) && (from == start || is_blank(from[-1])) &&
            (!rest.size || is_blank(*rest.at)))
            found = span_between(from, rest.at);
    }
    return found;
}

/* Worker: io  1499 cycles: */
static struct span find_event(struct span line)
{
    struct span found = SPAN(""), rest = span_trim_left(line);
    const char *command_end = span_end(span_head(rest, COMMAND_BYTES));
    bool after_number = false;
    for (struct span word; (word = take_field(&rest).word).size;) {
        if (is_event(word) && (after_number || (!found.size && span_end(word) > command_end)))
            return word;
        if (is_event(word) && !found.size)
            found = word;
        after_number = is_digit(word.at[word.size - 1]) || span_ends(word, "]");
    }
    return found;
}

static bool is_padded_address(struct field field)
{
    return field.width > PERF_ADDRESS_COLUMNS && is_address(field.word);
}

/* The last such address with anything after it: a data address may come before the frame. */
static struct span find_padded_frame(struct span text)
{
    struct span found = SPAN(""), rest = text;
    for (struct field field; (field = take_field(&rest)).word.size;) {
        if (span_is(field.word, "=>") && found.size) /* A branch, whose target follows. */
            return span_trim_right(span_between(found.at, field.word.at));
        if (is_padded_address(field) && (!found.size || span_trim_left(rest).size))
            found = span_between(field.word.at, span_end(text));
    }
    return found;
}

/* With no time between them, a period and a thread id are told apart by their columns. */
static void split_period_from_task(struct perf_heading *heading)
{
    struct span before = heading->task;
    struct field last = take_last_field(&before);
    if (!is_number(last.word))
        return;
    struct span earlier = before;
    struct span previous = take_last_field(&earlier).word;
    uint64_t value;
    bool after_cpu = previous.size >= sizeof "[000]" - 1 && span_starts(previous, "[") &&
                     is_number(span_head(span_from(previous, 1), previous.size - 2));
    if (after_cpu || last.width == PERIOD_COLUMNS + (before.size > 0) ||
        !span_to_unsigned(last.word, &value) || value > HIGHEST_PID) {
        heading->period = last.word;
        heading->task = before;
    }
}

static void take_period_and_event(struct perf_heading *heading)
{
    struct span rest = heading->rest;
    struct field field = take_field(&rest);
    if (is_number(field.word) && !is_padded_address(field)) {
        heading->period = field.word;
        heading->rest = rest;
        field = take_field(&rest);
    }
    if (is_event(field.word)) {
        heading->event = span_head(field.word, field.word.size - 1);
        heading->rest = rest;
    }
}

/* iperf 27409/28744 [000] 441995.133575:     250000 cpu-clock:u:
 * boat  1499 cycles: */
struct perf_heading perf_parse_heading(struct span line)
{
    struct perf_heading heading = {.time = SPAN(""), .period = SPAN(""), .event = SPAN("")};
    struct span time = find_time(line);
    if (time.size) {
        heading.kind = HEADING_TIMED;
        heading.task = span_between(line.at, time.at);
        heading.time = span_head(time, time.size - 1);
        heading.rest = span_between(span_end(time), span_end(line));
        take_period_and_event(&heading);
        return heading;
    }
    size_t record = span_find(line, "PERF_RECORD_");
    struct span fields = span_head(line, record);
    struct span frame = find_padded_frame(fields);
    if (frame.size)
        fields = span_trim_right(span_between(line.at, frame.at));
    struct span event = find_event(fields);
    if (event.size) {
        heading.kind = HEADING_NAMED;
        heading.event = span_head(event, event.size - 1);
    }
    heading.task = event.size ? span_between(line.at, event.at) : fields;
    heading.rest = span_between(span_end(event.size ? event : fields), span_end(line));
    split_period_from_task(&heading);
    return heading;
}

static uint32_t id_from(struct span word)
{
    uint64_t id;
    return span_to_unsigned(word, &id) && id <= HIGHEST_PID ? (uint32_t)id : 0;
}

/* Worker 2 27409/28744 [000] */
struct perf_task perf_heading_task(const struct perf_heading *heading)
{
    enum {
        FIELDS_SEARCHED = 5 /* The CPU, the mode and the time of day may follow the thread. */
    };
    struct span task = heading->task, name = task;
    for (int i = 0; i < FIELDS_SEARCHED; i++) {
        struct span word = take_last_field(&task).word;
        size_t slash = span_find_last(word, '/');
        struct span thread = span_from(word, slash == SPAN_NOT_FOUND ? 0 : slash + 1);
        if (is_number(thread) || span_is(thread, "-1"))
            return (struct perf_task){span_trim(task),
                                      slash == SPAN_NOT_FOUND ? 0 : id_from(span_head(word, slash)),
                                      id_from(thread)};
        if (span_starts(word, "[") && is_number(span_head(span_from(word, 1), word.size - 2)))
            name = task;
    }
    return (struct perf_task){.name = span_trim(name)};
}

struct span perf_heading_frame(const struct perf_heading *heading)
{
    struct span rest = span_trim(heading->rest);
    if (!rest.size)
        return rest;
    struct span frame = find_padded_frame(span_trim_right(heading->rest));
    if (frame.size)
        return frame;
    /* Pasting may have squeezed the padding out. */
    struct span words = rest;
    return is_address(take_field(&words).word) ? rest : SPAN("");
}

struct span perf_heading_record(const struct perf_heading *heading)
{
    struct span rest = span_trim(heading->rest);
    return span_starts(rest, "PERF_RECORD_") ? rest : SPAN("");
}

/* Removes a final "+0x1f". */
static bool take_offset(struct span *text, uint64_t *offset)
{
    size_t plus = span_find_last(*text, '+');
    if (plus == SPAN_NOT_FOUND || !span_starts(span_from(*text, plus), "+0x") ||
        !span_to_hex(span_from(*text, plus + 1), offset))
        return false;
    text->size = plus;
    return true;
}

/* The offset of the parenthesis that opens the object. Symbols and paths both hold parentheses,
 * and a path's need not balance, so the end of a symbol's offset is the surest sign. */
static size_t find_object(struct span text)
{
    if (!span_ends(text, ")"))
        return SPAN_NOT_FOUND;
    for (struct span rest = text; span_take_field(&rest, '+'), rest.size;)
        if (span_take(&rest, "0x") && is_address(take_field(&rest).word) && span_starts(rest, " ("))
            return (size_t)(rest.at - text.at) + 1;
    size_t depth = 0;
    for (size_t at = text.size - 1; at > 0; at--) {
        depth += text.at[at] == ')';
        if (text.at[at] == '(' && --depth == 0) {
            if (is_blank(text.at[at - 1]))
                return at;
            break;
        }
    }
    size_t path = span_find(text, " (/");
    return path == SPAN_NOT_FOUND ? path : path + 1;
}

/* 0x40121c/0x401204/P/-/-/3
 * grind+0x1c(/opt/mill)/grind+0x4(/opt/mill)/M/-/-/9/COND/- */
static bool is_branch(struct span word)
{
    for (struct span rest = word; span_take_field(&rest, '/'), rest.size > strlen("P/-/-/");) {
        struct span flags = rest, predicted = span_take_field(&flags, '/');
        if (predicted.size && predicted.size <= 2 && strchr("PM-", *predicted.at) &&
            (span_take(&flags, "-/") || span_take(&flags, "X/")) &&
            (span_take(&flags, "-/") || span_take(&flags, "A/")))
            return true;
    }
    return false;
}

/* Drops what -F adds to a sample's last line: registers, branches, an instruction and its rate. */
static struct span without_extras(struct span text)
{
    static const char *const labels[] = {"ABI:", "ilen:", "insn:", "IPC:"};
    const char *start = text.at;
    if (span_ends(text, ")") && !span_contains(text, "IPC: "))
        return span_trim(text);
    for (struct span rest = text, word; (word = take_field(&rest).word).size;) {
        bool is_extra = is_branch(word);
        for (size_t i = 0; i < COUNT_OF(labels); i++) {
            struct span value = word;
            is_extra |= span_take(&value, labels[i]) && (!value.size || is_number(value));
        }
        if (is_extra)
            return span_trim(span_between(start, word.at));
    }
    return span_trim(text);
}

/*     grind+28:
 *     000000000040121c    insn: 75 e6    # PRED 2 cycles [2]
 *     ... not reaching sample ... */
bool perf_is_branch_listing(struct span line)
{
    if (!span_take(&line, "\t") || !line.size || is_blank(*line.at))
        return false;
    struct span rest = line, first = take_field(&rest).word;
    if (first.size == PERF_ADDRESS_COLUMNS && is_address(first))
        return span_starts(rest, "\t");
    return (span_ends(line, ":") && !is_address(first)) || span_starts(line, "... ") ||
           span_starts(line, "mismatch of ");
}

static struct span unless_unknown(struct span name)
{
    return span_is(name, "[unknown]") ? SPAN("") : name;
}

/*     1322 Hook<void (int, char)>::operator()+0x22 (/opt/my tools (x86)/dial+0x1322) */
bool perf_parse_frame(struct span line, struct perf_frame *frame)
{
    *frame = (struct perf_frame){.object = SPAN("")};
    if (perf_is_branch_listing(line))
        return false;
    struct span rest = without_extras(line);
    struct span address = take_field(&rest).word;
    if (!is_address(address) || !span_to_hex(address, &frame->address))
        return false;
    frame->inlined = span_take_suffix(&rest, " (inlined)");
    size_t open = frame->inlined ? SPAN_NOT_FOUND : find_object(rest);
    if (open != SPAN_NOT_FOUND) {
        struct span object = span_between(rest.at + open + 1, span_end(rest) - 1);
        frame->has_object = true;
        frame->has_file_offset = take_offset(&object, &frame->file_offset);
        frame->object = unless_unknown(object);
    }
    struct span symbol = span_trim(span_head(rest, open));
    frame->has_symbol_offset = take_offset(&symbol, &frame->symbol_offset);
    frame->symbol = unless_unknown(symbol);
    return true;
}

/*   screw.h:6 (inlined)
 *   libc.so.6[2724a] */
bool perf_parse_srcline(struct span line, struct perf_srcline *srcline)
{
    *srcline = (struct perf_srcline){.file = SPAN("")};
    struct span text = without_extras(line);
    srcline->inlined = span_take_suffix(&text, "(inlined)");
    text = span_trim(span_head(text, span_find(text, " (discriminator ")));
    if (!text.size)
        return srcline->inlined;
    if (span_take_suffix(&text, "]")) {
        size_t open = span_find_last(text, '[');
        return open != SPAN_NOT_FOUND && is_address(span_from(text, open + 1));
    }
    size_t colon = span_find_last(text, ':');
    if (colon == SPAN_NOT_FOUND)
        return false;
    struct span file = span_head(text, colon), number = span_from(text, colon + 1);
    uint64_t value = 0;
    if (!span_is(number, "?") && (!span_to_unsigned(number, &value) || value > UINT32_MAX))
        return false;
    if (file.size && !span_is(file, "??")) {
        srcline->file = file;
        srcline->line = (uint32_t)value;
    }
    return true;
}
