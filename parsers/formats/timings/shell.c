#include "parsers/formats/timings/shell.h"

#include "parsers/formats/reading.h"
#include "parsers/text/words.h"

enum figure {
    FIGURE_REAL,
    FIGURE_USER,
    FIGURE_SYSTEM,
    FIGURE_COUNT,
};

/* In a pattern, %r, %u and %s are the figures, a space is any number of blanks, and * is the rest
 * of the line. %p is any word. */
static const char *const patterns[] = {
    "real %r",
    "user %u",
    "sys %s",
    "User time (seconds): %u",
    "System time (seconds): %s",
    "Elapsed (wall clock) time (h:mm:ss or m:ss): %r",
    "%u user %s system %r elapsed*",
    "%r real %u user %s sys",
    "%u user %s system %p cpu %r total",
};

/* "0m0.104s", "0m 0.10s", "0:00.10" or "0.10". Digits are never grouped. */
static bool take_seconds(struct span *text, struct duration *duration)
{
    if (!duration_take_clock(text, duration) && !duration_take(text, 0, duration))
        return false;
    bool has_fraction = duration->mark || duration->doubtful;
    if (duration->has_unit)
        return duration->step <= MS_PER_SECOND;
    duration_give_unit(duration, MS_PER_SECOND);
    return has_fraction;
}

static bool match(struct span line, const char *pattern, struct duration figures[FIGURE_COUNT])
{
    static const char letters[] = "rus";
    memset(figures, 0, FIGURE_COUNT * sizeof *figures);
    for (struct span wanted = span_of(pattern); wanted.size && *wanted.at != '*';) {
        if (span_take(&wanted, " ")) {
            line = span_trim_left(line);
        } else if (span_take(&wanted, "%p")) {
            span_take_word(&line);
        } else if (span_take(&wanted, "%")) {
            if (!take_seconds(&line, &figures[strchr(letters, *wanted.at) - letters]))
                return false;
            wanted = span_from(wanted, 1);
        } else if (line.size && *line.at == *wanted.at) {
            line = span_from(line, 1);
            wanted = span_from(wanted, 1);
        } else {
            return false;
        }
    }
    return !line.size || strchr(pattern, '*');
}

static void add_figures(struct timings_reader *reader, struct shell_time *state,
                        const struct duration figures[FIGURE_COUNT])
{
    if (figures[FIGURE_REAL].has_unit)
        timings_add(reader, state->command, TIMING_CLOCK_WALL, figures[FIGURE_REAL]);
    if (figures[FIGURE_USER].has_unit)
        state->user = figures[FIGURE_USER];
    if (figures[FIGURE_SYSTEM].has_unit && state->user.has_unit) {
        state->user.amount += figures[FIGURE_SYSTEM].amount;
        timings_add(reader, state->command, TIMING_CLOCK_CPU, state->user);
        state->user.has_unit = false;
        reader->is_sure = true;
    }
}

static bool match_any(struct span line, struct duration figures[FIGURE_COUNT])
{
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (match(line, patterns[i], figures))
            return true;
    return false;
}

bool shell_has_time(struct span text)
{
    struct duration figures[FIGURE_COUNT];
    for (struct span line; span_take_line(&text, &line);)
        if (match_any(span_trim(line), figures) || span_starts(line, "Ticks "))
            return true;
    return false;
}

static bool read_figures(struct timings_reader *reader, struct shell_time *state, struct span line)
{
    struct duration figures[FIGURE_COUNT];
    if (!match_any(line, figures))
        return false;
    add_figures(reader, state, figures);
    return true;
}

/* ./sort big.txt  0.52s user 0.01s system 99% cpu 0.534 total */
static bool read_zsh(struct timings_reader *reader, struct span line)
{
    if (!span_ends(line, " total"))
        return false;
    const char *gap = NULL;
    for (const char *at = line.at; at + 1 < span_end(line); at++)
        gap = at[0] == ' ' && at[1] == ' ' ? at : gap;
    if (!gap)
        return false;
    struct shell_time own = {.command = span_trim(span_between(line.at, gap))};
    return read_figures(reader, &own, span_trim(span_between(gap, span_end(line))));
}

/* PS C:\> Measure-Command { .\sort.exe big.txt }
 * Days              : 0
 * Ticks             : 12345678
 * TotalSeconds      : 1.2345678
 * The ticks are the whole time, and look the same in every locale. */
static bool read_measure_command(struct timings_reader *reader, struct shell_time *state,
                                 struct span line)
{
    static const double tick_ms = 1e-4;
    if (span_contains(line, "Measure-Command") && span_contains(line, "{")) {
        span_take_field(&line, '{');
        state->command = span_trim(span_head(line, span_find_last(line, '}')));
        return true;
    }
    struct span name = span_trim(span_take_field(&line, ':'));
    span_take(&name, "Total");
    state->in_time_span =
        span_is(name, "Days") ||
        (state->in_time_span &&
         words_is_listed(name,
                         "hours|minutes|seconds|milliseconds|microseconds|nanoseconds|ticks"));
    uint64_t ticks;
    if (state->in_time_span && span_is(name, "Ticks") &&
        span_to_unsigned(span_trim(line), &ticks)) {
        timings_add(reader, state->command, TIMING_CLOCK_WALL,
                    (struct duration){.amount = (double)ticks * tick_ms, .step = tick_ms});
        reader->is_sure = true;
    }
    return state->in_time_span;
}

/* me@box:~$ /usr/bin/time -p ./sort big.txt */
static struct span timed_command(struct span prompt)
{
    while (prompt.size) {
        struct span word = span_take_word(&prompt);
        if (!span_is(word, "time") && !span_is(word, "\\time") && !span_ends(word, "bin/time"))
            continue;
        while (span_starts(span_trim_left(prompt), "-"))
            span_take_word(&prompt);
        break;
    }
    return span_trim(prompt);
}

/* A prompt without a time in it: programs start their own lines with ">" and "%" too. */
static bool is_prompt(struct span line)
{
    return reading_is_prompt(line) &&
           (timed_command(line).size || (*line.at != '>' && *line.at != '%' && *line.at != '#'));
}

bool shell_read_line(struct timings_reader *reader, struct shell_time *state, struct span line)
{
    struct span rest = span_trim(line);
    if (read_figures(reader, state, rest) || read_zsh(reader, rest) ||
        read_measure_command(reader, state, rest))
        return true;
    if (span_take(&rest, "Command being timed: \"")) {
        span_take_suffix(&rest, "\"");
        *state = (struct shell_time){.command = rest, .in_report = true};
    } else if (span_starts(rest, "Command exited with non-zero status ") ||
               span_starts(rest, "Command terminated by signal ")) {
        timings_warn(reader, "the timed command failed (%.*s), so its time may mean little",
                     SPAN_ARG(rest));
    } else if (is_prompt(line)) {
        *state = (struct shell_time){.command = timed_command(line)};
    } else if (state->in_report) {
        if (span_starts(rest, "Exit status: "))
            *state = (struct shell_time){0};
    } else {
        return false;
    }
    return true;
}
