#include "parsers/formats/heap/frames.h"

#include "parsers/base/path.h"

struct place {
    struct span file, object;
    uint32_t line;
};

static bool take_last_number(struct span *text, uint64_t *number)
{
    size_t colon = span_find_last(*text, ':');
    if (colon == SPAN_NOT_FOUND || !span_to_unsigned(span_from(*text, colon + 1), number))
        return false;
    text->size = colon;
    return true;
}

/* in /usr/lib/libc.so.6
 * src/cli.rs:18:5 */
static bool parse_place(struct span text, struct place *place)
{
    uint64_t line, before_column;
    if (!take_last_number(&text, &line))
        return span_take(&text, "in ") && (place->object = text).size;
    if (take_last_number(&text, &before_column))
        line = before_column;
    if (!span_is(text, "???"))
        *place = (struct place){.file = text, .line = line <= UINT32_MAX ? (uint32_t)line : 0};
    return true;
}

/* Names and paths both hold brackets, so the place starts at the one that the last closes. */
static struct place take_place(struct span *text)
{
    struct place place = {0};
    size_t depth = 0, at = span_ends(*text, ")") ? text->size : 0;
    while (at--) {
        depth += text->at[at] == ')';
        if (text->at[at] != '(' || --depth)
            continue;
        if (at && text->at[at - 1] == ' ' &&
            parse_place(span_between(text->at + at + 1, span_end(*text) - 1), &place))
            text->size = at - 1;
        break;
    }
    return place;
}

/* --fullpath-after= takes the "./" off the paths of Debian's libraries, by which they are known. */
static uint32_t file_named(struct profile *profile, struct span path)
{
    if (!path.size || *path.at == '/' || *path.at == '.' ||
        !(span_contains(path, "/./") || span_contains(path, "/../")))
        return build_file(profile, path.size ? path : SPAN(""));
    AUTO(buffer) whole = {0};
    buffer_add_string(&whole, "./");
    buffer_add(&whole, path);
    return build_file(profile, buffer_span(&whole));
}

/* 0x1090E9: handle (kept.c:7)
 * 0x48FA7B9: ??? (in /usr/lib/libstdc++.so.6) */
struct heap_frame heap_frame_of(struct profile *profile, struct span text)
{
    struct heap_frame frame = {0};
    struct span name = span_trim(text), rest = name;
    if (span_starts(name, "0x") && span_to_hex(span_take_field(&rest, ':'), &frame.address) &&
        rest.size)
        name = span_trim(rest);
    struct place place = take_place(&name);
    if (span_is(name, "???"))
        name = place.object.size ? SPAN(UNKNOWN_SYMBOL) : SPAN("");
    struct function function = {
        .name = build_text(profile, name),
        .file = file_named(profile, place.file),
        .object = place.object.size ? build_object(profile, place.object) : UNKNOWN,
        .line = place.line,
    };
    frame.location = build_location(
        profile, (struct location){.function = build_function_from(profile, function),
                                   .file = function.file,
                                   .line = place.line});
    const char *home = place.file.size ? profile->files.at[function.file].path
                                       : profile->objects.at[function.object].path;
    struct span base = span_of(path_basename(home));
    frame.is_valgrinds = span_starts(base, "vgpreload_") || span_starts(base, "vg_replace_");
    return frame;
}

/* Inlined frames repeat one address. So does a recursion, which also repeats their lines. */
static uint32_t chain_length(const struct heap_frame *frames, uint32_t count)
{
    uint32_t length = 1;
    while (length < count && frames->address && frames[length].address == frames->address &&
           frames[length].location != frames->location)
        length++;
    return length;
}

static uint32_t build_chain(struct profile *profile, const struct heap_frame *frames,
                            uint32_t length)
{
    uint32_t chain = frames[--length].location;
    while (length--) {
        struct location inner = profile->locations.at[frames[length].location];
        inner.inlined_at = chain;
        chain = build_location(profile, inner);
    }
    return chain;
}

bool heap_add_stack(struct reading *reading, struct heap_frames frames, const int64_t *costs)
{
    AUTO_FREE struct id_list stack = {0};
    uint32_t at = 0;
    while (at + 1 < frames.count && frames.at[at].is_valgrinds)
        at++;
    for (uint32_t length; at < frames.count; at += length) {
        length = chain_length(frames.at + at, frames.count - at);
        ARRAY_PUSH(stack, build_chain(reading->profile, frames.at + at, length));
    }
    return build_stack(reading->profile, stack.at, stack.count, costs) ||
           reading_error(reading, OVERFLOW_CAUSE);
}

void heap_note_base_names(struct reading *reading)
{
    ARRAY_EACH (file, reading->profile->files)
        if (path_basename(file->path) != file->path)
            return;
    if (reading->profile->files.count > 1)
        diag_note(reading->input->diag, reading->input->name, 0,
                  "its files have no folders, so only those whose source is found count as yours; "
                  "Valgrind writes whole paths with --fullpath-after=");
}
