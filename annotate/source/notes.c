#include "annotate/source/notes.h"

/* An open code fence; all zeroes outside one. */
struct fence {
    char mark;
    size_t size;
};

static size_t run_of(struct span text, char c)
{
    size_t size = 0;
    while (size < text.size && text.at[size] == c)
        size++;
    return size;
}

/* Four spaces would make a line code. */
static struct span unindented(struct span line)
{
    return span_from(line, MIN(run_of(line, ' '), 3));
}

static void follow_fence(struct fence *fence, struct span line)
{
    char mark = span_starts(line, "~") ? '~' : '`';
    size_t size = run_of(line, mark);
    struct span info = span_trim(span_from(line, size));
    if (!fence->size && size >= 3 && (mark == '~' || !span_contains(info, "`")))
        *fence = (struct fence){mark, size};
    else if (mark == fence->mark && size >= fence->size && !info.size)
        *fence = (struct fence){0};
}

static bool unwrap(struct span *text, const char *opener, const char *closer)
{
    struct span inside = *text;
    if (!span_take(&inside, opener) || !span_take_suffix(&inside, closer))
        return false;
    *text = inside;
    return true;
}

static struct span without_backticks(struct span text)
{
    text = span_trim(text);
    unwrap(&text, "`", "`");
    return text;
}

/* ## sort.c:22 ## */
static bool read_heading(struct span line, struct span *heading)
{
    if (!span_take(&line, "## ") && !span_take(&line, "##\t"))
        return false;
    struct span open = *heading = span_trim(line);
    while (span_take_suffix(&open, "#")) {
    }
    if (span_ends(open, " "))
        *heading = span_trim(open);
    return true;
}

/* Tells `sort.c:22` from headings such as `Run at 10:30` and `Verdict: "fast"`. */
static bool looks_like_file(struct span name)
{
    size_t dot = span_find_last(name, '.');
    if (dot != SPAN_NOT_FOUND && dot + 1 < name.size && is_letter(name.at[dot + 1]))
        return !span_contains(span_from(name, dot), " ");
    return span_contains(name, "/") && !span_contains(name, " ");
}

/* sort.c:22    sort.c: "a[j] > a[i]"    C:\src\sort.c:22 */
static bool read_place(struct span heading, struct pin *pin)
{
    for (size_t colon = 0; colon < heading.size; colon++) {
        if (heading.at[colon] != ':')
            continue;
        struct span place = span_trim(span_from(heading, colon + 1));
        uint64_t line;
        if (span_to_unsigned(place, &line)) {
            pin->kind = PIN_LINE;
            pin->line = (uint32_t)MIN(line, UINT32_MAX);
        } else if (unwrap(&place, "\"", "\"") || unwrap(&place, "“", "”")) {
            pin->kind = PIN_TEXT;
            pin->text = place;
        } else {
            continue;
        }
        pin->file = without_backticks(span_head(heading, colon));
        return looks_like_file(pin->file) && (pin->kind == PIN_LINE || place.size);
    }
    return false;
}

static bool read_pin(struct span line, struct pin *pin)
{
    if (!read_heading(line, &pin->heading))
        return false;
    struct span heading = without_backticks(pin->heading);
    if (!span_take(&heading, "function "))
        return read_place(heading, pin);
    pin->kind = PIN_FUNCTION;
    pin->function = without_backticks(heading);
    return true;
}

/* Keeps the indentation of the first line, which means something in Markdown. */
static struct span without_blank_lines(struct span text)
{
    for (struct span rest = text, line; span_take_line(&rest, &line) && !span_trim(line).size;)
        text = rest;
    while (text.size && (is_blank(span_end(text)[-1]) || span_ends(text, "\n")))
        text.size--;
    return text;
}

static void end_prose(struct notes *notes, struct span text)
{
    uint32_t count = notes->pins.count;
    *(count ? &notes->pins.at[count - 1].prose : &notes->opening) = without_blank_lines(text);
}

struct notes notes_parse(struct span markdown)
{
    struct notes notes = {0};
    struct fence fence = {0};
    span_take(&markdown, "\xef\xbb\xbf");
    const char *start = markdown.at, *end = span_end(markdown);
    uint32_t number = 0;
    for (struct span line; span_take_line(&markdown, &line);) {
        struct pin pin = {.notes_line = ++number};
        follow_fence(&fence, unindented(line));
        if (fence.size || !read_pin(unindented(line), &pin))
            continue;
        end_prose(&notes, span_between(start, line.at));
        ARRAY_PUSH(notes.pins, pin);
        start = markdown.at;
    }
    end_prose(&notes, span_between(start, end));
    return notes;
}

void notes_free(struct notes *notes)
{
    free(notes->pins.at);
    *notes = (struct notes){0};
}
