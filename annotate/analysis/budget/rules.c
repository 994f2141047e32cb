#include "annotate/analysis/budget/rules.h"
#include "parsers/model/events.h"

#define RULE_FORM "EVENT LIMIT [[inclusive] function GLOB | file GLOB]"

__extension__ typedef __int128 wide;

static const struct {
    const char *suffix;
    int zeroes;
} multiples[] = {{"k", 3}, {"K", 3}, {"M", 6}, {"G", 9}, {"T", 12}};

bool budget_refuse(const struct budget_rule *rule, struct diag *diag, const char *format, ...)
{
    AUTO(arena) arena = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_vprintf(&arena, format, arguments);
    va_end(arguments);
    diag_report(diag, SEVERITY_ERROR, rule->file, rule->line, "budget '%s': %s", rule->text, cause);
    return false;
}

static bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

/* Removes a word, or whatever stands between quotes. False if a quote is not closed. */
static bool take_quotable(struct span *text, struct span *word)
{
    *text = span_trim_left(*text);
    if (!text->size || !is_quote(text->at[0])) {
        *word = span_take_word(text);
        return true;
    }
    const char *close = memchr(text->at + 1, text->at[0], text->size - 1);
    if (!close)
        return false;
    *word = span_between(text->at + 1, close);
    *text = span_between(close + 1, span_end(*text));
    return true;
}

static enum measure_kind kind_of(const char *event)
{
    const char *name = strchr(event, ':') ? strchr(event, ':') + 1 : event;
    for (const struct event_ratio *ratio = NULL;
         (ratio = event_next_ratio(ratio, RATIO_OF_PLACES | RATIO_OF_RUNS));)
        if (strcmp(ratio->name, name) == 0)
            return ratio->kind;
    return MEASURE_EVENT;
}

/* 1500000   1.5M   30%   +2%   n^1.2   and, for a floor, -2% */
static bool parse_limit(struct budget_rule *rule, struct span word, struct arena *arena)
{
    enum measure_kind kind = kind_of(rule->event);
    rule->is_floor = kind == MEASURE_RATIO;
    if (span_take(&word, "n^")) {
        rule->kind = BUDGET_EXPONENT;
    } else if (span_take_suffix(&word, "%")) {
        if (span_take(&word, "+") || (rule->is_floor && span_take(&word, "-")))
            rule->kind = BUDGET_GROWTH;
        else if (kind == MEASURE_EVENT)
            rule->kind = BUDGET_SHARE;
        else if (rule->is_floor)
            return false;
    }
    if (!word.size || !(is_digit(word.at[0]) || word.at[0] == '.'))
        return false;
    for (size_t i = 0; rule->kind == BUDGET_COUNT && i < COUNT_OF(multiples); i++)
        if (span_take_suffix(&word, multiples[i].suffix)) {
            word = span_of(arena_printf(arena, "%.*se%d", SPAN_ARG(word), multiples[i].zeroes));
            break;
        }
    return decimal_parse(word, &rule->limit);
}

/* inclusive function operator new* */
static bool parse_scope(struct budget_rule *rule, struct span text, struct arena *arena,
                        struct diag *diag)
{
    struct span word = span_take_word(&text);
    if (!word.size)
        return true;
    rule->inclusive = span_is(word, "inclusive");
    if (rule->inclusive)
        word = span_take_word(&text);
    if (span_is(word, "function"))
        rule->scope = BUDGET_FUNCTION;
    else if (rule->inclusive)
        return budget_refuse(rule, diag, "'inclusive' must be followed by 'function GLOB'");
    else if (span_is(word, "file"))
        rule->scope = BUDGET_FILE;
    else
        return budget_refuse(rule, diag, "unexpected '%.*s'; a rule is " RULE_FORM, SPAN_ARG(word));

    struct span glob = text = span_trim(text);
    if (text.size && is_quote(text.at[0]) && (!take_quotable(&text, &glob) || text.size))
        return budget_refuse(rule, diag, "a quoted name must end the rule with its closing quote");
    if (!glob.size)
        return budget_refuse(rule, diag, "'%.*s' needs a name or a glob after it", SPAN_ARG(word));
    rule->glob = arena_copy(arena, glob);
    return true;
}

/* "L1 misses" 30% file src/io.c */
static bool parse_rule(struct budget_rule *rule, struct span text, struct arena *arena,
                       struct diag *diag)
{
    struct span event;
    if (memchr(rule->text, '\0', text.size) || span_contains(text, "\n"))
        return budget_refuse(rule, diag, "a rule is one line of text");
    if (!take_quotable(&text, &event))
        return budget_refuse(rule, diag, "the quote before the event is not closed");
    struct span limit = span_take_word(&text);
    if (!event.size || !limit.size)
        return budget_refuse(rule, diag, "a rule is " RULE_FORM ", as in 'Ir +2%%'");
    rule->event = arena_copy(arena, event);
    if (!parse_limit(rule, limit, arena))
        return budget_refuse(
            rule, diag,
            "'%.*s' is not a limit; write a count (1500000, 1.5M), a share (30%%), "
            "growth (+2%%) or an exponent (n^1.2), and quote an event that has a space in it",
            SPAN_ARG(limit));
    if (!parse_scope(rule, text, arena, diag))
        return false;
    if (rule->kind == BUDGET_SHARE && rule->scope == BUDGET_TOTAL &&
        decimal_to_double(rule->limit) < 100)
        return budget_refuse(rule, diag,
                             "the total is always 100%% of itself; name a function or a file, or "
                             "write +%.*s for growth",
                             SPAN_ARG(limit));
    return true;
}

static bool add_rule(struct budget_rules *rules, struct span text, const char *file, uint32_t line,
                     struct diag *diag)
{
    text = span_trim(text);
    struct budget_rule rule = {.text = arena_copy(&rules->arena, text), .file = file, .line = line};
    if (!parse_rule(&rule, text, &rules->arena, diag))
        return false;
    ARRAY_PUSH(rules->all, rule);
    return true;
}

bool budget_add_rule(struct budget_rules *rules, struct span text, struct diag *diag)
{
    return add_rule(rules, text, NULL, 0, diag);
}

/* Ir 5% function main::{lambda()#1}*   # the # in a name starts no comment */
static struct span without_comment(struct span line)
{
    for (struct span rest = line, word;;) {
        rest = span_trim_left(rest);
        if (span_starts(rest, "#"))
            return span_between(line.at, rest.at);
        if (!rest.size || !take_quotable(&rest, &word))
            return line;
    }
}

bool budget_add_file(struct budget_rules *rules, struct span text, const char *path,
                     struct diag *diag)
{
    bool ok = true, any = false;
    uint32_t number = 0;
    for (struct span line; span_take_line(&text, &line);) {
        number++;
        line = span_trim(without_comment(line));
        any |= line.size > 0;
        if (line.size && !add_rule(rules, line, path, number, diag))
            ok = false;
    }
    return any ? ok : diag_error(diag, path, 0, "holds no budget; write one a line: " RULE_FORM);
}

void budget_rules_free(struct budget_rules *rules)
{
    free(rules->all.at);
    arena_free(&rules->arena);
    *rules = (struct budget_rules){0};
}

static wide power_of_ten(int exponent)
{
    wide power = 1;
    while (exponent-- > 0)
        power *= 10;
    return power;
}

/* Both sides are multiplied out. No product needs more than 126 bits. */
bool budget_is_exceeded(const struct budget_rule *rule, struct decimal cost, int64_t base)
{
    wide limit_divisor = power_of_ten(rule->limit.scale);
    int sign = rule->is_floor ? -1 : 1;
    if (rule->kind == BUDGET_COUNT)
        return sign * (cost.units * limit_divisor - rule->limit.units * power_of_ten(cost.scale)) >
               0;
    wide measured = rule->kind == BUDGET_GROWTH ? (wide)cost.units - base : cost.units;
    return sign * measured * 100 * limit_divisor >
           (wide)rule->limit.units * decimal_magnitude(base);
}
