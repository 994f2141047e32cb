#include "annotate/render/records.h"

#include "annotate/render/escape.h"
#include "parsers/base/array.h"
#include "parsers/base/utf8.h"

#include <jansson.h>

struct dialect {
    char separator;
    const char *line_end;
    escaper *add_text;
};

static void add_table(const struct value *columns, const struct value *rows,
                      const struct dialect *dialect, struct buffer *out)
{
    struct arena arena = {0};
    struct string_list keys = {0};
    VALUE_EACH (column, columns) {
        if (keys.count)
            buffer_add_char(out, dialect->separator);
        dialect->add_text(out, column->text);
        ARRAY_PUSH(keys, arena_copy(&arena, column->text));
    }
    buffer_add_string(out, dialect->line_end);
    VALUE_EACH (row, rows) {
        for (uint32_t i = 0; i < keys.count; i++) {
            if (i)
                buffer_add_char(out, dialect->separator);
            const struct value *cell = value_get(row, keys.at[i]);
            if (cell)
                escape_value(out, cell, dialect->add_text);
        }
        buffer_add_string(out, dialect->line_end);
    }
    free(keys.at);
    arena_free(&arena);
}

void records_tsv(const struct value *columns, const struct value *rows, struct buffer *out)
{
    add_table(columns, rows, &(struct dialect){'\t', "\n", utf8_add_printable}, out);
}

static void add_csv_text(struct buffer *out, struct span text)
{
    struct buffer printable = {0};
    utf8_add_printable(&printable, text);
    const char *cell = buffer_string(&printable);
    /* Spreadsheets in many countries split at semicolons. */
    bool quoted = strpbrk(cell, ",\";") != NULL;
    if (quoted)
        buffer_add_char(out, '"');
    if (strspn(cell + strspn(cell, " "), "=+-@"))
        buffer_add_char(out, '\'');
    for (; *cell; cell++)
        buffer_repeat(out, *cell, *cell == '"' ? 2 : 1);
    if (quoted)
        buffer_add_char(out, '"');
    buffer_free(&printable);
}

void records_csv(const struct value *columns, const struct value *rows, struct buffer *out)
{
    add_table(columns, rows, &(struct dialect){',', "\r\n", add_csv_text}, out);
}

static int add_dumped(const char *bytes, size_t size, void *out)
{
    buffer_add(out, (struct span){bytes, size});
    return 0;
}

/* Jansson writes the strings only: its numbers are doubles, which would lose digits. */
void records_json_string(struct buffer *out, struct span text)
{
    struct buffer valid = {0};
    size_t flags = JSON_ENCODE_ANY;
    while (text.size) {
        uint32_t character = utf8_take(&text);
        if (character >= 0x80 && utf8_is_control(character))
            flags |= JSON_ENSURE_ASCII;
        utf8_add(&valid, character);
    }
    json_t *string = memory_checked(json_stringn_nocheck(buffer_string(&valid), valid.size));
    if (json_dump_callback(string, add_dumped, out, flags) != 0)
        memory_exhausted();
    json_decref(string);
    buffer_free(&valid);
}

static void start_json_line(struct buffer *out, size_t depth)
{
    buffer_add_char(out, '\n');
    buffer_repeat(out, ' ', 2 * depth);
}

/* A view's depth is fixed by the code that builds it, whatever the input. */
static void add_json(struct buffer *out, const struct value *value, size_t depth)
{
    if (value->kind == VALUE_NULL) {
        buffer_add_string(out, "null");
    } else if (value->kind != VALUE_LIST && value->kind != VALUE_OBJECT) {
        escape_value(out, value, records_json_string);
    } else {
        buffer_add_char(out, value->kind == VALUE_LIST ? '[' : '{');
        VALUE_EACH (member, value) {
            start_json_line(out, depth + 1);
            if (value->kind == VALUE_OBJECT) {
                records_json_string(out, span_of(member->key));
                buffer_add_string(out, ": ");
            }
            add_json(out, member, depth + 1);
            if (member->next)
                buffer_add_char(out, ',');
            else
                start_json_line(out, depth);
        }
        buffer_add_char(out, value->kind == VALUE_LIST ? ']' : '}');
    }
}

void records_json(const struct value *value, struct buffer *out)
{
    add_json(out, value, 0);
    buffer_add_char(out, '\n');
}
