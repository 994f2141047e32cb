#include "annotate/analysis/patterns.h"

#include "annotate/symbols/names.h"
#include "parsers/base/path.h"

#include <fnmatch.h>

static bool matches(const char *text, const char *glob)
{
    return *text && (strcmp(text, glob) == 0 || fnmatch(glob, text, 0) == 0);
}

bool function_matches(const struct tally *tally, uint32_t function, const char *glob)
{
    struct arena arena = {0};
    const char *raw = tally->functions.at[function].raw_name;
    const char *readable = tally->flags & TALLY_RAW_NAMES ? name_readable(&arena, raw)
                                                          : tally->functions.at[function].name;
    bool found =
        matches(raw, glob) || matches(readable, glob) || matches(name_stem(&arena, readable), glob);
    arena_free(&arena);
    return found;
}

static bool an_end_matches(const char *path, const char *glob)
{
    while (!matches(path, glob)) {
        path = strchr(path, '/');
        if (!path++)
            return false;
    }
    return true;
}

bool file_matches(const struct tally *tally, uint32_t file, const char *glob)
{
    const struct tally_file *record = &tally->files.at[file];
    struct arena arena = {0};
    const char *plain_glob = glob + (span_starts(span_of(glob), "./") ? 2 : 0);
    bool found = matches(record->path, glob) ||
                 an_end_matches(path_normalise(&arena, record->path), plain_glob) ||
                 an_end_matches(record->source->found_as, plain_glob);
    arena_free(&arena);
    return found;
}
