#include "parsers/formats/timings/mentions.h"

#include "parsers/formats/timings/phrases.h"

#include <math.h>

static bool is_introduced(struct span before)
{
    before = span_trim_right(before);
    return phrase_ends_in_separator(before) || words_take_last(&before, TOOK_WORDS "|in");
}

static bool can_start_number(struct span line, size_t at)
{
    if (!is_digit(line.at[at]) && line.at[at] != '.')
        return false;
    if (!at)
        return true;
    char previous = line.at[at - 1];
    bool follows_dots = span_ends(span_head(line, at), "..") && line.at[at] != '.';
    bool follows_digit = at > 1 && is_digit(line.at[at - 2]);
    return follows_dots || !(is_letter(previous) || is_digit(previous) || previous == '_' ||
                             previous == '.' || (follows_digit && strchr(",-/", previous)));
}

/* A plain space groups digits only after a colon: "size 100 250 ms" is two numbers. */
static bool take_figure(struct span *rest, struct span before, char mark, struct duration *duration)
{
    if (duration_take_clock(rest, duration)) {
        duration->has_unit = is_introduced(before) && duration->step < MS_PER_SECOND &&
                             words_include(before, "elapsed|took|taken|duration|runtime");
        return true;
    }
    struct span first = *rest, word = span_take_word(&first);
    uint64_t whole;
    bool is_apart = span_to_unsigned(word, &whole) && first.size > 1 && is_digit(first.at[1]) &&
                    !span_ends(span_trim_right(before), ":");
    if (!is_apart)
        return duration_take(rest, mark, duration);
    *rest = first;
    return duration_take(&word, mark, duration);
}

static bool has_minus(struct span before)
{
    return span_take_suffix(&before, "-") &&
           (span_ends(before, " ") || phrase_ends_in_separator(before));
}

/* Time (ms): 12.5        sec: 1 usec: 2345 */
static void take_unit_from_label(struct mention *found, char mark, struct span *rest)
{
    struct span label = phrase_trim(found->before), number = found->duration.text;
    double unit_ms = phrase_take_unit(&label);
    if (unit_ms == 0 || span_contains(number, ":"))
        return;
    if (span_starts(*rest, ":") || span_starts(span_trim_left(*rest), "=")) {
        number = span_take_word(&number);
        *rest = span_between(span_end(number), span_end(*rest));
        duration_take(&number, mark, &found->duration);
    }
    if (found->duration.has_unit)
        return;
    duration_give_unit(&found->duration, unit_ms);
    found->label_unit_ms = unit_ms;
    found->before = label;
}

/* "tv_sec=2, tv_usec=-345" is one time in parts, and "sec: 1, ms: 1234" is one said twice. */
static bool join_part(struct mention *whole, const struct mention *part)
{
    struct duration *sum = &whole->duration;
    if (part->label_unit_ms == 0 || part->label_unit_ms >= whole->label_unit_ms ||
        sum->step != whole->label_unit_ms ||
        !span_equal(span_from(whole->before, whole->before.size - part->before.size), part->before))
        return false;
    double amount = part->duration.amount * (part->is_negative ? -1 : 1);
    bool is_part = fabs(amount) < sum->step;
    whole->is_at_odds |= part->duration.doubtful || amount + sum->amount < 0 ||
                         (!is_part && fabs(amount - sum->amount) >= sum->step);
    sum->amount = is_part ? sum->amount + amount : amount;
    sum->step = part->duration.step;
    sum->text = span_between(sum->text.at, span_end(part->duration.text));
    whole->label_unit_ms = part->label_unit_ms;
    whole->after = part->after;
    return true;
}

/* The "2 s" of "Test 2 s vlákny: 5 ms", where it means "with". */
static bool is_within_label(const struct mention *found, struct span rest)
{
    struct span after = rest, next = span_take_word(&after), text = found->duration.text;
    return !found->is_introduced && phrase_trim(found->before).size && next.size &&
           is_word_character(*next.at) && span_contains(rest, ":") &&
           (span_ends(text, " s") || span_ends(text, " с")) && !found->duration.mark;
}

/* Removes everything up to the end of the next number that has a unit. */
static bool take_time(struct span *text, char mark, struct mention *found)
{
    for (size_t at = 0; at < text->size; at++) {
        struct span before = span_head(*text, at), rest = span_from(*text, at);
        *found = (struct mention){.before = before};
        if (!can_start_number(*text, at) || !take_figure(&rest, before, mark, &found->duration))
            continue;
        at = (size_t)(rest.at - text->at) - 1;
        found->is_negative = has_minus(before);
        found->is_introduced = is_introduced(span_head(before, before.size - found->is_negative));
        if (found->is_introduced)
            take_unit_from_label(found, mark, &rest);
        if (found->duration.has_unit && !is_within_label(found, rest)) {
            found->after = *text = rest;
            return true;
        }
    }
    return false;
}

/* What lies between two times belongs to the first up to a comma, and to the second after it. */
static void share_out(struct mention *first, struct mention *second)
{
    size_t size = 0;
    while (size < second->before.size && !strchr(",;|", second->before.at[size]))
        size++;
    first->after = span_head(second->before, size < second->before.size ? size : 0);
    second->before = span_from(second->before, first->after.size);
}

size_t mentions_find(struct span line, char mark, struct mention times[MOST_MENTIONS])
{
    size_t count = 0;
    while (count < MOST_MENTIONS && take_time(&line, mark, &times[count])) {
        if (count && join_part(&times[count - 1], &times[count]))
            continue;
        if (count)
            share_out(&times[count - 1], &times[count]);
        count++;
    }
    return count;
}
