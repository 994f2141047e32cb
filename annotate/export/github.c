#include "annotate/export/github.h"

#include "parsers/base/utf8.h"

#define SPECIAL_IN_MESSAGE "%\r\n"
#define SPECIAL_IN_PROPERTY "%\r\n:,"

static void add_escaped(struct buffer *out, const struct value *text, const char *special)
{
    for (struct span rest = text->text; rest.size;) {
        uint32_t character = utf8_take(&rest);
        if (character && character < 0x80 && strchr(special, (int)character))
            buffer_printf(out, "%%%02X", character);
        else
            utf8_add(out, utf8_is_control(character) ? ' ' : character);
    }
}

static bool has_place(const struct value *culprit)
{
    return value_is_true(value_get(culprit, "path")) && value_get(culprit, "line")->number.units;
}

/* ::error file=src/sort.c,line=22,title=Ir +2%25::message */
static void start_command(struct buffer *out, const char *level, const struct value *rule,
                          const struct value *culprit)
{
    buffer_printf(out, "::%s ", level);
    if (culprit) {
        buffer_add_string(out, "file=");
        add_escaped(out, value_get(culprit, "path"), SPECIAL_IN_PROPERTY);
        buffer_printf(out, ",line=%lld,", (long long)value_get(culprit, "line")->number.units);
    }
    buffer_add_string(out, "title=Budget ");
    add_escaped(out, value_get(rule, "rule"), SPECIAL_IN_PROPERTY);
    buffer_add_string(out, "::");
}

/* The first line to blame, or else the first function, or NULL. */
static const struct value *main_culprit(const struct value *culprits)
{
    const struct value *function = NULL;
    VALUE_EACH (culprit, culprits) {
        if (has_place(culprit) && value_is_true(value_get(culprit, "is_line")))
            return culprit;
        if (has_place(culprit) && !function)
            function = culprit;
    }
    return function;
}

static void add_rule(struct buffer *out, const struct value *rule)
{
    const struct value *culprits = value_get(rule, "culprits"), *first = main_culprit(culprits);
    start_command(out, "error", rule, first);
    add_escaped(out, value_get(rule, "message"), SPECIAL_IN_MESSAGE);
    VALUE_EACH (culprit, culprits) {
        buffer_add_string(out, "%0A");
        add_escaped(out, value_get(culprit, "message"), SPECIAL_IN_MESSAGE);
    }
    buffer_add_char(out, '\n');
    VALUE_EACH (culprit, culprits) {
        if (culprit == first || !has_place(culprit) ||
            !value_is_true(value_get(culprit, "is_line")))
            continue;
        start_command(out, "warning", rule, culprit);
        add_escaped(out, value_get(culprit, "message"), SPECIAL_IN_MESSAGE);
        buffer_add_char(out, '\n');
    }
}

void github_write(const struct value *view, struct buffer *out)
{
    VALUE_EACH (rule, value_get(view, "rules"))
        if (!value_is_true(value_get(rule, "passed")))
            add_rule(out, rule);
}
