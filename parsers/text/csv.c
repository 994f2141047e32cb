#include "parsers/text/csv.h"

#include "parsers/base/array.h"

/* The size of the quoted text that starts `text`, with both quotes; or 0 if it is not closed. */
static size_t quoted_size(struct span text)
{
    if (!span_starts(text, "\""))
        return 0;
    for (size_t i = 1; i < text.size; i++) {
        if (text.at[i] != '"')
            continue;
        if (!span_starts(span_from(text, i), "\"\""))
            return i + 1;
        i++;
    }
    return 0;
}

static bool ends_cell(struct span text, size_t at, char separator)
{
    return at == text.size || text.at[at] == '\n' ||
           (text.at[at] == separator && !(separator == '|' && at && text.at[at - 1] == '\\'));
}

static size_t skip_padding(struct span text, size_t at, char separator)
{
    while (at < text.size && text.at[at] == ' ' && separator != ' ')
        at++;
    return at;
}

struct span csv_take_cell(struct span *text, char separator)
{
    size_t start = skip_padding(*text, 0, separator);
    size_t quoted = separator == '|' ? 0 : quoted_size(span_from(*text, start));
    size_t size = skip_padding(*text, start + quoted, separator);
    if (!ends_cell(*text, size, separator))
        for (size = start; !ends_cell(*text, size, separator);)
            size++;
    struct span cell = span_head(*text, size);
    *text = span_from(*text, size + (size < text->size && text->at[size] == separator));
    return cell;
}

void csv_take_row(struct span *text, char separator, struct csv_row *row)
{
    struct span line, *rest = text;
    if (separator == '|') {
        line = span_trim(span_take_field(text, '\n'));
        span_take(&line, "|");
        span_take_suffix(&line, "|");
        rest = &line;
    }
    row->count = 0;
    do
        ARRAY_PUSH(*row, csv_take_cell(rest, separator));
    while (rest->at != span_end(row->at[row->count - 1]));
    span_take(rest, "\n");
}

/* Drops the first character of each `escape`, which has two. */
static struct span unescape(struct span text, const char *escape, struct arena *arena)
{
    if (!arena || !span_contains(text, escape))
        return text;
    char *plain = arena_alloc(arena, text.size, 1);
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++) {
        i += span_starts(span_from(text, i), escape);
        plain[size++] = text.at[i];
    }
    return (struct span){plain, size};
}

static bool take_around(struct span *text, const char *mark)
{
    struct span inner = *text;
    if (!span_take(&inner, mark) || !span_take_suffix(&inner, mark))
        return false;
    *text = inner;
    return true;
}

struct span csv_plain(struct span cell, char separator, struct arena *arena)
{
    struct span text = span_trim(cell);
    if (separator != '|')
        return take_around(&text, "\"") ? unescape(text, "\"\"", arena) : cell;
    take_around(&text, "**");
    take_around(&text, "`");
    return unescape(text, "\\|", arena);
}
