/* Folded stacks: one stack a line, root first, as flame graph tools read and write them. */
#include "parsers/formats/folded.h"

struct folded {
    struct reading *reading;
    bool two_counts;
    struct strings names;
    struct id_list locations; /* By id in `names`. */
    struct id_list stack;
};

enum {
    SAMPLES = 0, /* The only event. */
    LINES_SURVEYED = 1000,
};

static bool is_comment(struct span line)
{
    if (!span_take(&line, "#") && !span_take(&line, "//"))
        return false;
    return !line.size || is_blank(*line.at) || !span_contains(line, ";");
}

/* The shape alone, so that a count which is too large, or has commas, is refused and not skipped.
 */
static bool looks_like_count(struct span word)
{
    span_take(&word, "-");
    for (size_t i = 0; i < word.size; i++)
        if (!is_digit(word.at[i]) && (!word.at[i] || !strchr(".,eE+-", word.at[i])))
            return false;
    return word.size && is_digit(word.at[0]) && is_digit(word.at[word.size - 1]);
}

/* lane 1;Mix<int, 2>::stir(int, int) const 12 */
static bool take_count(struct span *line, struct span *count)
{
    struct span rest = span_trim_right(*line);
    const char *end = span_end(rest);
    while (rest.size && !is_blank(rest.at[rest.size - 1]))
        rest.size--;
    *count = span_between(span_end(rest), end);
    if (!rest.size || !looks_like_count(*count))
        return false;
    *line = span_trim(rest);
    return true;
}

/* Writers ought to replace semicolons in names, but leave the one in Rust's "[u8; 4]". */
static struct span take_frame(struct span *frames)
{
    struct span frame = span_take_field(frames, ';');
    while (span_starts(*frames, " ")) {
        struct span rest = *frames, next = span_take_field(&rest, ';');
        if (!span_contains(frame, "[") || !span_contains(next, "]"))
            break;
        frame = span_between(frame.at, span_end(next));
        *frames = rest;
    }
    return frame;
}

/* Prose and source code put a blank after a semicolon, and tables put numbers between them. */
static bool has_stack_shape(struct span frames)
{
    if (!frames.size || span_ends(frames, ":") || span_ends(frames, " ="))
        return false;
    struct span rest = frames, first = take_frame(&rest), second = take_frame(&rest);
    if (looks_like_count(first) && (!second.size || looks_like_count(second)))
        return false;
    while (frames.size)
        if (span_starts(take_frame(&frames), " "))
            return false;
    return true;
}

static bool is_identifier(struct span text)
{
    for (size_t i = 0; i < text.size; i++)
        if (is_blank(text.at[i]) || text.at[i] == '=' || text.at[i] == ',')
            return false;
    return text.size && !is_digit(*text.at);
}

static bool take_content_line(struct span *text, struct span *line)
{
    while (span_take_line(text, line))
        if (span_trim(*line).size && !is_comment(*line) && !reading_is_prompt(*line))
            return true;
    return false;
}

enum bid folded_probe(struct span start)
{
    unsigned lines = 0, stacks = 0, nested = 0, plain = 0;
    for (struct span line, count; lines < LINES_SURVEYED && take_content_line(&start, &line);) {
        bool unfinished = lines && !start.size && span_end(line) == start.at;
        bool has_count = take_count(&line, &count), is_stack = has_count && has_stack_shape(line);
        /* Samplers write a count alone for the times that they found no stack. */
        bool is_idle = has_count && !line.size && nested;
        uint64_t whole;
        lines += is_stack || !(unfinished || is_idle);
        stacks += is_stack;
        nested += is_stack && span_contains(line, ";");
        plain += is_stack && is_identifier(line) && span_to_unsigned(count, &whole);
    }
    if (!nested)
        return lines > 1 && plain == lines ? BID_POSSIBLE : BID_NONE;
    return stacks * 3 >= lines * 2 ? BID_POSSIBLE : BID_NONE;
}

/* cksum;main;cksum 19 35
 * A differential file has two counts on every line. Names that end in a number look the same,
 * unless such a name is a caller too. */
static bool has_two_counts(struct span start)
{
    unsigned stacks = 0;
    for (struct span line, count; take_content_line(&start, &line);) {
        if (!take_count(&line, &count))
            continue;
        if (!take_count(&line, &count) || !line.size)
            return false;
        for (struct span frame = take_frame(&line); line.size; frame = take_frame(&line))
            if (take_count(&frame, &count))
                return false;
        stacks++;
    }
    return stacks > 1;
}

static uint32_t location_named(struct folded *folded, struct span name)
{
    uint32_t id = strings_id(&folded->names, name);
    if (id == folded->locations.count) {
        struct profile *profile = folded->reading->profile;
        struct location location = {.function = build_function(profile, name, UNKNOWN, UNKNOWN)};
        ARRAY_PUSH(folded->locations, build_location(profile, location));
    }
    return folded->locations.at[id];
}

static bool read_frames(struct folded *folded, struct span frames)
{
    struct id_list *stack = &folded->stack;
    stack->count = 0;
    while (frames.size) {
        struct span name = span_trim(take_frame(&frames));
        if (!name.size)
            continue;
        if (stack->count == LIMIT_STACK_FRAMES)
            return reading_error(folded->reading, "the stack is deeper than the limit of %d frames",
                                 LIMIT_STACK_FRAMES);
        ARRAY_PUSH(*stack, location_named(folded, name));
    }
    for (uint32_t low = 0, high = stack->count; low + 1 < high; low++, high--) {
        uint32_t outer = stack->at[low];
        stack->at[low] = stack->at[high - 1];
        stack->at[high - 1] = outer;
    }
    return true;
}

static bool read_stack(struct folded *folded, struct span frames, struct span count)
{
    struct reading *reading = folded->reading;
    struct decimal number;
    if (!decimal_parse(count, &number))
        return reading_error(reading,
                             span_contains(count, ",")
                                 ? "the comma in '%.*s' may group digits or mark decimals; write "
                                   "counts without grouping, and with a point"
                                 : "'%.*s' is not a number, or overflows a signed 64-bit count",
                             SPAN_ARG(span_head(count, 40)));
    if (!read_frames(folded, frames))
        return false;
    int64_t cost;
    return (build_count(reading->profile, SAMPLES, number, &cost) &&
            build_stack(reading->profile, folded->stack.at, folded->stack.count, &cost)) ||
           reading_error(reading, OVERFLOW_CAUSE);
}

static bool read_line(struct folded *folded, struct span line)
{
    struct reading *reading = folded->reading;
    struct span frames = line, count, earlier_count;
    if (!span_trim(line).size || is_comment(line))
        return true;
    bool has_count = take_count(&frames, &count);
    if ((!has_count || !span_contains(frames, ";")) && reading_is_prompt(line))
        return true;
    if (has_count && folded->two_counts && !take_count(&frames, &earlier_count))
        return reading_bad_line(reading, "this stack has one count, and those above it have two");
    if (has_count)
        return read_stack(folded, frames, count);
    if (reading->input->unterminated)
        reading_cut_short(reading, "its last line is unfinished");
    else
        reading_skip(reading, "not a stack followed by a count");
    return true;
}

bool folded_read(struct reading *reading)
{
    struct input *input = reading->input;
    struct profile *profile = reading->profile;
    build_event(profile, SPAN("samples"), EVENT_SAMPLED);
    profile->events.at[SAMPLES].sample_counter = SAMPLES;

    struct folded folded = {.reading = reading, .two_counts = has_two_counts(input_peek(input))};
    if (folded.two_counts)
        diag_warning(input->diag, input->name, input->line + 1,
                     "every stack ends in two numbers, as in a differential file; the second is "
                     "taken as the count, and the first is left out");
    bool ok = true;
    for (struct span line; ok && input_line(input, &line);)
        ok = read_line(&folded, line);
    if (ok && !profile->stacks.count && reading->skipped_lines)
        ok = diag_error(input->diag, input->name, reading->first_skipped_line,
                        "expected folded stacks, such as 'main;sort;swap 12'");
    strings_free(&folded.names);
    free(folded.locations.at);
    free(folded.stack.at);
    return ok;
}
