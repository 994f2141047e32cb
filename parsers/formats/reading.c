#include "parsers/formats/reading.h"

void reading_skip(struct reading *reading, const char *cause)
{
    if (reading->profile->skipped_lines++)
        return;
    reading->first_skipped_line = reading->input->line;
    reading->first_skipped_cause = cause;
}

void reading_cut_short(struct reading *reading, const char *evidence)
{
    if (reading->profile->partial)
        return;
    reading->profile->partial = build_text(reading->profile, span_of(evidence));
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

static bool ends_a_prompt(struct span word)
{
    return word.size && strchr("$#%>", word.at[word.size - 1]);
}

/* $ perf script
 * (venv) ann@lab:~/my src$ gprof prog
 * [ann@lab src]$
 * PS C:\Users\Ann> type out.txt */
bool is_shell_prompt(struct span line)
{
    static const char *const signs[] = {"$", "\xe2\x9d\xaf", "\xe2\x9e\x9c"};
    struct span rest = line;
    struct span word = span_take_word(&rest);
    if (span_starts(word, "(") && span_ends(word, ")"))
        word = span_take_word(&rest);
    else if (word.at != line.at)
        return false;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (span_is(word, signs[i]))
            return true;
    /* "% time" heads a table of gprof's, and ';' joins the frames of a folded stack. */
    if (span_is(word, "%") || span_is(word, ">"))
        return span_starts(rest, " ") && !span_starts(rest, "  ") && !span_starts(rest, " time") &&
               !span_contains(rest, "cumulative");
    if (span_contains(word, ";") || span_contains(word, "="))
        return false;
    bool windows = span_is(word, "PS") || span_starts(span_from(word, 1), ":\\");
    if (windows)
        return span_contains(line, ">") && !span_contains(line, ";");
    if (!span_contains(word, "@"))
        return word.size > 1 && span_ends(word, "$");
    for (int words = 0; words < 4 && word.size; words++, word = span_take_word(&rest))
        if (ends_a_prompt(word) && !span_contains(word, "<"))
            return true;
    return false;
}
