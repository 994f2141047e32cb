#include "parsers/formats/reading.h"

#include <inttypes.h>

static void report_losses(struct reading *reading)
{
    struct input *input = reading->input;
    uint64_t skipped = reading->skipped_lines;
    if (input->cut)
        reading_cut_short(reading, "its compressed data ends early");
    if (!skipped)
        return;
    build_doubt(reading->profile, (struct doubt){.kind = DOUBT_SKIPPED_LINES, .count = skipped});
    diag_warning(input->diag, input->name, reading->first_skipped_line,
                 "skipped %" PRIu64 " %s: %s", skipped,
                 skipped == 1 ? "line" : "lines, starting with this one",
                 reading->first_skipped_cause);
}

struct reading reading_begin(struct input *input, const char *producer, enum detail detail,
                             struct labelling labelling)
{
    struct reading reading = {
        .input = input, .profile = profile_new(producer_named(producer), detail, input->name)};
    reading.profile->labelling = labelling;
    reading.profile->recorded_at = input->modified_at;
    return reading;
}

struct profile *reading_end(struct reading *reading, bool ok)
{
    if (!ok || reading->input->failed) {
        profile_free(reading->profile);
        return NULL;
    }
    report_losses(reading);
    return reading->profile;
}

struct profile *reading_run(struct input *input, const char *producer,
                            bool (*read)(struct reading *reading), enum detail detail,
                            struct labelling labelling)
{
    struct reading reading = reading_begin(input, producer, detail, labelling);
    return reading_end(&reading, read(&reading));
}

void reading_skip(struct reading *reading, const char *cause)
{
    if (reading->skipped_lines++)
        return;
    reading->first_skipped_line = reading->input->line;
    reading->first_skipped_cause = cause;
}

void reading_cut_short(struct reading *reading, const char *evidence)
{
    if (profile_partial(reading->profile))
        return;
    build_partial(reading->profile, evidence);
    diag_warning(reading->input->diag, reading->input->name, reading->input->line,
                 "the file was cut short: %s; the figures are partial", evidence);
}

bool reading_bad_line(struct reading *reading, const char *cause)
{
    if (!reading->input->unterminated)
        return reading_error(reading, "%s", cause);
    reading_cut_short(reading, "its last line is unfinished");
    return true;
}

static bool ends_in_one_of(struct span word, const char *signs)
{
    return word.size && word.at[word.size - 1] && strchr(signs, word.at[word.size - 1]);
}

/* Profiles have lines that start like prompts, but they go on with numbers or frames. */
static bool is_command(struct span text)
{
    struct span last = span_from(text, span_find_last(text, ' ') + 1), rest = text;
    struct span first = span_take_word(&rest);
    uint64_t count;
    if (span_contains(text, ";") && span_to_unsigned(last, &count))
        return false;
    return !first.size || !(is_digit(*first.at) || *first.at == '-');
}

/* "% time" and "% cumulative" head gprof's tables, and "% Time" a line table's column. */
static bool follows_bare_sign(struct span text)
{
    struct span rest = text, first = span_take_word(&rest);
    bool capital = first.size && *first.at >= 'A' && *first.at <= 'Z' && !span_contains(first, "=");
    return !capital && !span_starts(text, "  ") && !span_is(first, "cumulative") &&
           !span_contains(rest, "seconds") && is_command(text);
}

/* The signs that can end a prompt which starts with this word. */
static const char *signs_after(struct span first)
{
    if (span_contains(first, "=") || span_contains(first, ";") || span_contains(first, "<") ||
        span_ends(first, ":"))
        return "";
    if (span_contains(first, "@") || span_starts(first, "~") || span_contains(first, ":~"))
        return "$#%>";
    return span_starts(first, "/") || span_contains(first, ":") ? "$#" : "";
}

/* $ perf script
 * (venv) ann@lab:~/my src$ gprof prog
 * [ann@lab src]$
 * MacBook:src ann$ cat out.txt
 * bash-5.1# cat out.txt
 * PS C:\Users\Ann> type out.txt */
bool reading_is_prompt(struct span line)
{
    enum {
        MOST_PROMPT_WORDS = 4
    };
    static const char *const openings[] = {"❯", "➜", "┌──(", "└─", "λ "};
    if (!line.size || is_blank(*line.at) || memchr(line.at, '\0', line.size))
        return false;
    struct span rest = span_trim_right(line), word = span_take_word(&rest);
    if (span_starts(word, "(") && span_ends(word, ")"))
        word = span_take_word(&rest);
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (span_starts(span_between(word.at, span_end(line)), openings[i]))
            return true;
    if (span_is(word, "%") || span_is(word, ">"))
        return follows_bare_sign(rest);
    if (span_is(word, "PS") || span_starts(span_from(word, 1), ":\\"))
        return span_contains(line, ">") && is_command(line);
    if (span_contains(word, "@") && span_starts(rest, " MINGW"))
        return true;
    if (ends_in_one_of(word, word.size > 1 && is_letter(*word.at) ? "$#%" : "$") &&
        !span_contains(word, "=") && !span_contains(word, ","))
        return follows_bare_sign(rest) || (word.size == 1 && is_command(rest));
    const char *signs = signs_after(word);
    for (int i = 0; i < MOST_PROMPT_WORDS && word.size; i++, word = span_take_word(&rest))
        if (ends_in_one_of(word, signs) || (*signs && span_is(word, "❯")))
            return is_command(rest);
    return false;
}
