#include "annotate/render/records.h"

#include "parsers/base/array.h"
#include "parsers/base/utf8.h"

#include <jansson.h>

struct dialect {
    char separator;
    const char *line_end;
    void (*add_text)(struct buffer *out, struct span text);
};

static void add_number_or_truth(struct buffer *out, const struct value *value)
{
    char digits[DECIMAL_TEXT_SIZE];
    if (value->kind == VALUE_NUMBER)
        buffer_add(out, decimal_format(value->number, digits));
    else if (value->kind == VALUE_BOOL)
        buffer_add_string(out, value->truth ? "true" : "false");
}

static void add_cell(struct buffer *out, const struct value *cell, const struct dialect *dialect)
{
    if (cell && cell->kind == VALUE_TEXT)
        dialect->add_text(out, cell->text);
    else if (cell)
        add_number_or_truth(out, cell);
}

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
            add_cell(out, value_get(row, keys.at[i]), dialect);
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
static void add_json_string(struct buffer *out, struct span text)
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

static bool is_container(const struct value *value)
{
    return value->kind == VALUE_LIST || value->kind == VALUE_OBJECT;
}

static void add_json_leaf(struct buffer *out, const struct value *value)
{
    if (is_container(value))
        buffer_add_string(out, value->kind == VALUE_LIST ? "[]" : "{}");
    else if (value->kind == VALUE_TEXT)
        add_json_string(out, value->text);
    else if (value->kind == VALUE_NULL)
        buffer_add_string(out, "null");
    else
        add_number_or_truth(out, value);
}

static void start_json_line(struct buffer *out, size_t depth)
{
    buffer_add_char(out, '\n');
    buffer_repeat(out, ' ', 2 * depth);
}

void records_json(const struct value *value, struct buffer *out)
{
    ARRAY(const struct value *) open = {0};
    for (;;) {
        if (is_container(value) && value->members.first) {
            buffer_add_char(out, value->kind == VALUE_LIST ? '[' : '{');
            ARRAY_PUSH(open, value);
            value = value->members.first;
        } else {
            add_json_leaf(out, value);
            while (open.count && !value->next) {
                value = open.at[--open.count];
                start_json_line(out, open.count);
                buffer_add_char(out, value->kind == VALUE_LIST ? ']' : '}');
            }
            if (!open.count)
                break;
            buffer_add_char(out, ',');
            value = value->next;
        }
        start_json_line(out, open.count);
        if (open.at[open.count - 1]->kind == VALUE_OBJECT) {
            add_json_string(out, span_of(value->key));
            buffer_add_string(out, ": ");
        }
    }
    buffer_add_char(out, '\n');
    free(open.at);
}
