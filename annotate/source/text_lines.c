#include "annotate/source/text_lines.h"

#include "parsers/base/utf8.h"

struct text_lines text_lines_of(const struct source_file *file)
{
    struct text_lines text = {.first = file->lines_above + 1};
    struct span line;
    for (struct span rest = file->text; span_take_line(&rest, &line);)
        ARRAY_PUSH(text.lines, line);
    return text;
}

void text_lines_free(struct text_lines *text)
{
    free(text->lines.at);
    *text = (struct text_lines){0};
}

uint32_t text_count_lines(struct span text)
{
    uint32_t count = 0;
    for (struct span line; span_take_line(&text, &line);)
        count++;
    return count;
}

bool text_is_too_long(const struct source_file *file)
{
    const size_t most_lines = 400000, most_bytes = (size_t)8 << 20;
    return file->text.size > most_bytes ||
           (file->text.size > most_lines && text_count_lines(file->text) > most_lines);
}

bool text_line(const struct text_lines *text, uint32_t number, struct span *line)
{
    bool exists = number >= text->first && number - text->first < text->lines.count;
    *line = exists ? text->lines.at[number - text->first] : SPAN("");
    return exists;
}

size_t text_expand_tabs(struct span text, size_t column, struct buffer *out)
{
    enum {
        TAB_STOP = 8
    };
    while (text.size) {
        size_t size = text.size;
        struct span run = span_take_field(&text, '\t');
        buffer_add(out, run);
        column += utf8_width(run);
        if (run.size < size) {
            size_t spaces = TAB_STOP - column % TAB_STOP;
            buffer_repeat(out, ' ', spaces);
            column += spaces;
        }
    }
    return column;
}
