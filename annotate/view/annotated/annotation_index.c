#include "annotate/view/annotated/annotation_index.h"

#include "annotate/analysis/query/patterns.h"
#include "annotate/source/notes.h"
#include "annotate/source/text_lines.h"

static void place(struct pins *pins, const struct pin *pin, uint32_t function, uint32_t file,
                  uint32_t line)
{
    ARRAY_PUSH(pins->placed,
               (struct placed_pin){function, file, line, pin->notes_line, pin->prose});
}

/* Each of these two returns why it could not place the pin, or NULL. */
static const char *place_on_function(struct pins *pins, const struct tally *tally,
                                     const struct pin *pin, const char *name)
{
    uint32_t before = pins->placed.count;
    for (uint32_t function = 1; function < tally->functions.count; function++)
        if (pattern_matches_function(tally, function, name))
            place(pins, pin, function, UNKNOWN, 0);
    return pins->placed.count > before ? NULL : "the profile has no such function";
}

static uint32_t line_for(const struct pin *pin, const struct source_file *source,
                         const char *wanted)
{
    struct text_lines text = text_lines_of(source);
    struct span line;
    uint32_t number = pin->kind == PIN_LINE && text_line(&text, pin->line, &line) ? pin->line : 0;
    for (uint32_t i = 0; pin->kind == PIN_TEXT && !number && i < text.lines.count; i++)
        if (span_contains(text.lines.at[i], wanted))
            number = text.first + i;
    text_lines_free(&text);
    return number;
}

static const char *place_on_line(struct pins *pins, const struct tally *tally,
                                 const struct pin *pin, const char *path, const char *wanted)
{
    uint32_t file = UNKNOWN;
    bool named = false;
    for (uint32_t id = 1; id < tally->files.count; id++) {
        if (!pattern_matches_file(tally, id, path))
            continue;
        named = true;
        if (tally->files.at[id].source->state != SOURCE_FOUND)
            continue;
        if (file != UNKNOWN)
            return "several files have that name, so give more of the path";
        file = id;
    }
    if (file == UNKNOWN)
        return named ? "the file's source was not found" : "the profile has no such file";
    uint32_t line = line_for(pin, tally->files.at[file].source, wanted);
    if (!line)
        return pin->kind == PIN_LINE ? "the file has no such line" : "no line holds that text";
    place(pins, pin, UNKNOWN, file, line);
    return NULL;
}

static int by_place(const void *left, const void *right)
{
    const struct placed_pin *a = left, *b = right;
    if (a->function != b->function)
        return ORDER(a->function, b->function);
    if (a->file != b->file)
        return ORDER(a->file, b->file);
    return a->line != b->line ? ORDER(a->line, b->line) : ORDER(a->position, b->position);
}

struct pins pins_of(const struct tally *tally, prose_writer *write, const char *notes_name,
                    struct diag *diag)
{
    struct notes notes = notes_parse(span_of(tally->study->notes));
    struct pins pins = {.opening = notes.opening, .write = write};
    struct arena arena = {0};
    ARRAY_EACH (pin, notes.pins) {
        const char *problem =
            pin->kind == PIN_FUNCTION
                ? place_on_function(&pins, tally, pin, arena_copy(&arena, pin->function))
                : place_on_line(&pins, tally, pin, arena_copy(&arena, pin->file),
                                arena_copy(&arena, pin->text));
        if (problem && diag)
            diag_warning(diag, notes_name, pin->notes_line,
                         "the note on '%.*s' matches nothing: %s", SPAN_ARG(pin->heading), problem);
    }
    ARRAY_SORT(pins.placed, by_place);
    arena_free(&arena);
    notes_free(&notes);
    return pins;
}

void pins_free(struct pins *pins)
{
    free(pins->placed.at);
    *pins = (struct pins){0};
}

static struct pin_range between(const struct pins *pins, struct placed_pin first,
                                struct placed_pin last)
{
    struct pin_range range = {0};
    last.position = UINT32_MAX;
    ARRAY_EACH (pin, pins->placed)
        if (by_place(pin, &first) >= 0 && by_place(pin, &last) <= 0 && !range.count++)
            range.at = pin;
    return range;
}

struct pin_range pins_on_function(const struct pins *pins, uint32_t function)
{
    struct placed_pin key = {.function = function};
    return between(pins, key, key);
}

struct pin_range pins_on_lines(const struct pins *pins, uint32_t file, uint32_t first,
                               uint32_t last)
{
    return between(pins, (struct placed_pin){.file = file, .line = first},
                   (struct placed_pin){.file = file, .line = last});
}

void pins_add(struct value *to, const char *key, const struct pins *pins, struct pin_range range)
{
    struct buffer prose = {0};
    ARRAY_EACH (pin, range) {
        if (prose.size)
            buffer_add_char(&prose, '\n');
        pins->write(pin->markdown, &prose);
    }
    if (prose.size) {
        struct value *note = value_add_object(to, key);
        struct span text = span_of(arena_copy(value_arena(to), buffer_span(&prose))), line;
        span_take_suffix(&text, "\n");
        value_add_span(note, "prose", text);
        for (struct value *lines = value_add_list(note, "lines"); span_take_line(&text, &line);)
            value_add_span(lines, NULL, line);
    } else {
        value_add_null(to, key);
    }
    buffer_free(&prose);
}

void pins_add_opening(struct value *to, const char *key, const struct pins *pins)
{
    pins_add(to, key, pins, (struct pin_range){&(struct placed_pin){.markdown = pins->opening}, 1});
}
