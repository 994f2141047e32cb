#include "parsers/formats/heap/json_walk.h"

#include "parsers/base/limits.h"
#include "parsers/base/utf8.h"

/* Valgrind copies arguments and paths into strings byte for byte, line ends too. */
struct json_walk json_walk_of(struct input *input)
{
    struct json_walk walk = {.input = input};
    for (struct span line; !walk.failed && input_line(input, &line);) {
        utf8_add_printable(&walk.text, line);
        buffer_add_char(&walk.text, ' ');
        ARRAY_PUSH(walk.line_ends, (uint32_t)walk.text.size);
        if (walk.text.size + walk.line_ends.count * sizeof(uint32_t) > LIMIT_WHOLE_PROFILE_BYTES)
            walk.failed =
                !diag_error(input->diag, input->name, input->line,
                            "larger than the limit of %d MiB", LIMIT_WHOLE_PROFILE_BYTES >> 20);
    }
    walk.failed |= input->failed;
    walk.rest = buffer_span(&walk.text);
    walk.latest = walk.rest.at;
    return walk;
}

void json_walk_free(struct json_walk *walk)
{
    buffer_free(&walk->text);
    free(walk->line_ends.at);
}

bool json_walk_fail(struct json_walk *walk, const char *format, ...)
{
    if (walk->failed)
        return false;
    uint64_t line = walk->input->line;
    for (uint32_t i = walk->line_ends.count;
         i > 1 && walk->latest < walk->text.at + walk->line_ends.at[i - 2]; i--)
        line--;
    va_list arguments;
    va_start(arguments, format);
    diag_vreport(walk->input->diag, SEVERITY_ERROR, walk->input->name, line, format, arguments);
    va_end(arguments);
    walk->failed = true;
    return false;
}

static bool fail_as_cut(struct json_walk *walk)
{
    walk->latest = span_end(walk->rest);
    return json_walk_fail(walk, "the file was cut short, and its frames come last, so nothing in "
                                "it has a place; record it again");
}

static void skip_blanks(struct json_walk *walk)
{
    walk->rest = span_trim_left(walk->rest);
    walk->latest = walk->rest.at;
}

static bool take_sign(struct json_walk *walk, char sign)
{
    skip_blanks(walk);
    return span_take(&walk->rest, (char[]){sign, 0});
}

static bool expect_sign(struct json_walk *walk, char sign)
{
    if (take_sign(walk, sign))
        return true;
    return walk->rest.size ? json_walk_fail(walk, "not valid JSON: '%c' expected", sign)
                           : fail_as_cut(walk);
}

bool json_walk_next(struct json_walk *walk, const char *brackets, uint32_t *count)
{
    bool first = (*count)++ == 0;
    if (walk->failed || (first && !expect_sign(walk, brackets[0])) || take_sign(walk, brackets[1]))
        return false;
    return first || expect_sign(walk, ',');
}

json_t *json_walk_value(struct json_walk *walk)
{
    if (walk->failed)
        return NULL;
    skip_blanks(walk);
    json_error_t error;
    struct span within = span_head(walk->rest, LIMIT_LINE_BYTES);
    json_t *value =
        json_loadb(within.at, within.size, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &error);
    walk->rest = span_from(walk->rest, (size_t)error.position);
    if (value)
        return value;
    if (!span_trim_left(walk->rest).size)
        fail_as_cut(walk);
    else if (walk->rest.at == span_end(within))
        json_walk_fail(walk, "a record is larger than the limit of %d MiB", LIMIT_LINE_BYTES >> 20);
    walk->latest = walk->rest.at;
    json_walk_fail(walk, "not valid JSON: %s", error.text);
    return NULL;
}

json_t *json_walk_key(struct json_walk *walk)
{
    json_t *key = json_walk_value(walk);
    if (json_is_string(key) ? expect_sign(walk, ':')
                            : json_walk_fail(walk, "not valid JSON: a name expected"))
        return key;
    json_decref(key);
    return NULL;
}
