#include "annotate/analysis/query/place_wording.h"

#include "annotate/symbols/names/spelling.h"
#include "parsers/base/path.h"
#include "parsers/base/utf8.h"

const char *wording_clipped(struct arena *arena, struct span text, size_t width)
{
    if (!width || utf8_width(text) <= width)
        return arena_copy(arena, text);
    return arena_printf(arena, "%.*s...", SPAN_ARG(utf8_head(text, MAX(width, 4) - 3)));
}

const char *wording_name(struct arena *arena, const char *name, size_t width)
{
    if (!width || strlen(name) <= width)
        return *name ? name : UNATTRIBUTED;
    return wording_clipped(arena, span_of(name_shortened(arena, name, width)), width);
}

const char *wording_function(struct arena *arena, const struct tally *tally, uint32_t function,
                             size_t width)
{
    return wording_name(arena, tally->functions.at[function].name,
                        tally->flags & TALLY_RAW_NAMES ? 0 : width);
}

const char *wording_function_briefly(struct arena *arena, const struct tally *tally,
                                     uint32_t function)
{
    enum {
        WIDTH = 48
    };
    const char *name = tally->functions.at[function].name;
    return !*name                           ? UNATTRIBUTED
           : tally->flags & TALLY_RAW_NAMES ? name
                                            : name_brief(arena, name, WIDTH);
}

const char *wording_place(struct arena *arena, const struct tally *tally, uint32_t file,
                          uint32_t line)
{
    const char *label = tally->files.at[file].label;
    return file != UNKNOWN && line ? arena_printf(arena, "%s:%u", label, line) : label;
}

const char *wording_object(const struct tally *tally, uint32_t object)
{
    return path_basename(tally->objects.at[object].path);
}
