#include "annotate/view/annotated/annotation_index.h"

#include "annotate/analysis/query/hot_remarks.h"
#include "annotate/source/notes.h"
#include "annotate/source/text_lines.h"
#include "parsers/model/vocabulary.h"

static void place(struct annotation_index *index, struct placed_annotation annotation)
{
    annotation.position = index->placed.count;
    ARRAY_PUSH(index->placed, annotation);
}

static void place_note(struct annotation_index *index, const struct pin *pin, uint32_t function,
                       uint32_t file, uint32_t line)
{
    place(index, (struct placed_annotation){.function = function,
                                            .file = file,
                                            .line = line,
                                            .kind = ANNOTATION_NOTE,
                                            .is_note = true,
                                            .text = pin->prose});
}

/* Each of these two returns why it could not place the pin, or NULL. */
static const char *place_on_function(struct annotation_index *index, const struct tally *tally,
                                     const struct pin *pin, const char *name)
{
    uint32_t before = index->placed.count;
    for (uint32_t function = 1; function < tally->functions.count; function++)
        if (tally_function_matches(tally, function, name))
            place_note(index, pin, function, UNKNOWN, 0);
    return index->placed.count > before ? NULL : "the profile has no such function";
}

static uint32_t line_for(const struct pin *pin, const struct source_file *source,
                         const char *wanted)
{
    AUTO(text_lines) text = text_lines_of(source);
    struct span line;
    uint32_t number = pin->kind == PIN_LINE && text_line(&text, pin->line, &line) ? pin->line : 0;
    for (uint32_t i = 0; pin->kind == PIN_TEXT && !number && i < text.lines.count; i++)
        if (span_contains(text.lines.at[i], wanted))
            number = text.first + i;
    return number;
}

static const char *place_on_line(struct annotation_index *index, const struct tally *tally,
                                 const struct pin *pin, const char *path, const char *wanted)
{
    uint32_t file = UNKNOWN;
    bool named = false;
    for (uint32_t id = 1; id < tally->files.count; id++) {
        if (!tally_file_matches(tally, id, path))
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
    place_note(index, pin, UNKNOWN, file, line);
    return NULL;
}

static void place_notes(struct annotation_index *index, const struct tally *tally,
                        const char *notes_name, struct diag *diag)
{
    AUTO(notes) notes = notes_parse(span_of(tally->study->notes));
    AUTO(arena) arena = {0};
    index->opening = notes.opening;
    ARRAY_EACH (pin, notes.pins) {
        const char *problem =
            pin->kind == PIN_FUNCTION
                ? place_on_function(index, tally, pin, arena_copy(&arena, pin->function))
                : place_on_line(index, tally, pin, arena_copy(&arena, pin->file),
                                arena_copy(&arena, pin->text));
        if (problem && diag)
            diag_warning(diag, notes_name, pin->notes_line,
                         "the note on '%.*s' matches nothing: %s", SPAN_ARG(pin->heading), problem);
    }
}

static void place_one(struct annotation_index *index, uint32_t file,
                      const struct annotation *stored)
{
    place(index,
          (struct placed_annotation){
              .file = file,
              .line = stored->line,
              .kind = stored->kind,
              .origin = span_of(stored->origin).at,
              .is_note = stored->kind == ANNOTATION_NOTE && index->write,
              .text = span_of(stored->stale
                                  ? arena_printf(&index->arena, "%s" ANNOTATION_STALE, stored->text)
                                  : stored->text)});
}

/* A compiler remarks on files that never ran too, so one that matches nothing is no fault. */
static void place_stored(struct annotation_index *index, const struct tally *tally)
{
    struct annotations stored = tally->study->annotations;
    AUTO_FREE uint32_t *files = hot_remarks_files(tally);
    for (uint32_t i = 0; i < stored.count; i++)
        if (files[i] != UNKNOWN && stored.at[i].line && stored.at[i].topic == TOPIC_NONE)
            place_one(index, files[i], &stored.at[i]);
    AUTO(hot_remarks) remarks = hot_remarks_of(tally);
    ARRAY_EACH (remark, remarks.all)
        place_one(index, remark->file, remark->annotation);
}

static int by_place(const void *left, const void *right)
{
    const struct placed_annotation *a = left, *b = right;
    if (a->function != b->function)
        return ORDER(a->function, b->function);
    if (a->file != b->file)
        return ORDER(a->file, b->file);
    return a->line != b->line ? ORDER(a->line, b->line) : ORDER(a->position, b->position);
}

struct annotation_index annotation_index_of(const struct tally *tally, prose_writer *write,
                                            const char *notes_name, struct diag *diag)
{
    struct annotation_index index = {.write = write};
    if (write)
        place_notes(&index, tally, notes_name, diag);
    place_stored(&index, tally);
    ARRAY_SORT(index.placed, by_place);
    return index;
}

void annotation_index_free(struct annotation_index *index)
{
    free(index->placed.at);
    arena_free(&index->arena);
    *index = (struct annotation_index){0};
}

static uint32_t count_before(const struct annotation_index *index, struct placed_annotation key)
{
    uint32_t low = 0;
    for (uint32_t high = index->placed.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (by_place(&index->placed.at[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct annotation_range between(const struct annotation_index *index,
                                       struct placed_annotation first,
                                       struct placed_annotation last)
{
    last.position = UINT32_MAX;
    uint32_t start = count_before(index, first), end = count_before(index, last);
    return start < end ? (struct annotation_range){index->placed.at + start, end - start}
                       : (struct annotation_range){0};
}

struct annotation_range annotation_on_function(const struct annotation_index *index,
                                               uint32_t function)
{
    struct placed_annotation key = {.function = function};
    return between(index, key, key);
}

struct annotation_range annotation_on_lines(const struct annotation_index *index, uint32_t file,
                                            uint32_t first, uint32_t last)
{
    return between(index, (struct placed_annotation){.file = file, .line = first},
                   (struct placed_annotation){.file = file, .line = last});
}

bool annotation_has_note(struct annotation_range range)
{
    ARRAY_EACH (annotation, range)
        if (annotation->is_note)
            return true;
    return false;
}

void annotation_add_note(struct value *to, const char *key, const struct annotation_index *index,
                         struct annotation_range range)
{
    AUTO(buffer) prose = {0};
    ARRAY_EACH (annotation, range) {
        if (!annotation->is_note || !index->write)
            continue;
        if (prose.size)
            buffer_add_char(&prose, '\n');
        index->write(annotation->text, &prose);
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
}

void annotation_add_opening(struct value *to, const struct annotation_index *index)
{
    struct placed_annotation opening = {.is_note = true, .text = index->opening};
    annotation_add_note(to, "opening", index, (struct annotation_range){&opening, 1});
}

void annotation_add_list(struct value *to, struct annotation_range range)
{
    struct value *list = NULL;
    ARRAY_EACH (annotation, range) {
        if (annotation->is_note)
            continue;
        list = list ? list : value_add_list(to, "annotations");
        struct value *entry = value_add_object(list, NULL);
        value_add_text(entry, "kind", annotation_words[annotation->kind]);
        value_add_text(entry, "origin", annotation->origin);
        value_add_span(entry, "text", annotation->text);
    }
}

const char *annotation_as_row(struct arena *arena, const struct placed_annotation *annotation)
{
    return arena_printf(arena, "^ %s%s%.*s", annotation->origin, *annotation->origin ? ": " : "",
                        SPAN_ARG(annotation->text));
}
