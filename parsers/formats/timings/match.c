#include "parsers/formats/timings/match.h"

#include "parsers/base/buffer.h"
#include "parsers/formats/timings/phrases.h"

#include <regex.h>

enum {
    MOST_GROUPS = 16
};

/* People write \d, which POSIX lacks. */
static const char *with_digit_classes(struct buffer *out, struct span pattern)
{
    for (bool in_brackets = false; pattern.size;) {
        if (span_take(&pattern, "\\d")) {
            buffer_add_string(out, in_brackets ? "0-9" : "[0-9]");
            continue;
        }
        in_brackets = *pattern.at == '[' || (in_brackets && *pattern.at != ']');
        struct span part = span_head(pattern, *pattern.at == '\\' && !in_brackets ? 2 : 1);
        buffer_add(out, part);
        pattern = span_from(pattern, part.size);
    }
    return buffer_string(out);
}

/* A group is a time if it is a number, whose unit may follow it in the line. */
static bool parse_group(struct span group, struct span line, char mark, struct duration *time)
{
    struct span rest = span_between(group.at, span_end(line));
    if (duration_take(&rest, mark, time) && time->has_unit && rest.at >= span_end(group))
        return true;
    return (duration_take_clock(&group, time) || duration_take(&group, mark, time)) && !group.size;
}

static bool is_within_number(struct span line, struct span number)
{
    struct span before = span_between(line.at, number.at);
    struct span after = span_between(span_end(number), span_end(line));
    span_take_suffix(&before, ".");
    span_take(&after, ".");
    return (before.size && is_digit(span_end(before)[-1])) ||
           (is_digit(span_end(number)[-1]) && after.size && is_digit(*after.at));
}

/* The time is the first group with a unit, or else the last number. The others make the label. */
static bool add_match(struct timings_reader *reader, struct span line, const struct span *groups,
                      size_t count)
{
    struct duration time = {0}, next;
    size_t chosen = count;
    for (size_t i = 0; i < count && !time.has_unit; i++) {
        if (parse_group(groups[i], line, reader->options.mark, &next)) {
            time = next;
            chosen = i;
        }
    }
    if (chosen == count)
        return timings_error(reader, "no group of --match holds a number here");
    if (is_within_number(line, time.text))
        return timings_error(reader,
                             "--match takes only '%.*s' of a longer number; say what "
                             "stands before and after the time",
                             SPAN_ARG(time.text));
    const char *label = "";
    for (size_t i = 0; i < count; i++) {
        bool is_unit = i == chosen + 1 && unit_length(groups[i]) > 0;
        if (is_unit && !time.has_unit)
            duration_give_unit(&time, unit_length(groups[i]));
        if (i != chosen && !is_unit)
            label = arena_printf(&reader->arena, "%s %.*s", label, SPAN_ARG(groups[i]));
    }
    if (!timings_settle(reader, &time))
        return false;
    struct span name = phrase_trim(span_of(label));
    timings_add(reader, name, phrase_clock(name, true), time);
    return true;
}

static bool read_line(struct timings_reader *reader, const regex_t *regex, struct span line)
{
    regmatch_t found[MOST_GROUPS + 1] = {{0, (regoff_t)line.size}};
    while (regexec(regex, line.at, COUNT_OF(found), found, REG_STARTEND) == 0 &&
           found->rm_eo > found->rm_so) {
        struct span groups[MOST_GROUPS];
        size_t count = 0;
        regoff_t end = 0; /* A group within another does not count. */
        for (const regmatch_t *group = found + 1; group < found + COUNT_OF(found); group++) {
            if (group->rm_so >= end && group->rm_eo > group->rm_so) {
                end = group->rm_eo;
                groups[count++] = span_trim(span_between(line.at + group->rm_so, line.at + end));
            }
        }
        if (!add_match(reader, line, groups, count))
            return false;
        *found = (regmatch_t){found->rm_eo, (regoff_t)line.size};
    }
    return true;
}

bool match_read(struct timings_reader *reader)
{
    AUTO(buffer) text = {0};
    regex_t regex;
    int status =
        regcomp(&regex, with_digit_classes(&text, span_of(reader->options.pattern)), REG_EXTENDED);
    bool ok = !status && regex.re_nsub && regex.re_nsub <= MOST_GROUPS;
    if (!ok)
        diag_report(reader->diag, SEVERITY_ERROR, NULL, 0,
                    "--match takes a POSIX extended regular expression with 1 to %d groups, for "
                    "the label and the time, as in '^([a-z]+) needs ([0-9.]+ ms)'",
                    MOST_GROUPS);
    for (struct span rest = reader->text, line; ok && span_take_line(&rest, &line);) {
        reader->line++;
        text.size = 0;
        buffer_add(&text, line);
        if (line.size > TIMINGS_LONGEST_LINE)
            timings_warn(reader, "passed over a line of more than %d bytes", TIMINGS_LONGEST_LINE);
        else
            ok = read_line(reader, &regex, span_of(buffer_string(&text)));
    }
    if (!status)
        regfree(&regex);
    return ok && (reader->entries.count ||
                  diag_error(reader->diag, reader->file, 0, "no line matches --match"));
}
