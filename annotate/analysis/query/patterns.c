#include "annotate/analysis/query/patterns.h"

#include "annotate/symbols/names/demangle.h"
#include "annotate/symbols/names/spelling.h"
#include "parsers/base/path.h"

#include <fnmatch.h>

static bool matches(const char *text, const char *glob)
{
    return *text && (strcmp(text, glob) == 0 || fnmatch(glob, text, 0) == 0);
}

bool pattern_matches_name(const char *raw_name, const char *path, const char *glob)
{
    struct arena arena = {0};
    const char *readable = name_as_in_source(&arena, name_readable(&arena, raw_name), path);
    bool found = matches(raw_name, glob) || matches(readable, glob) ||
                 matches(name_without_clone(&arena, readable), glob) ||
                 matches(name_stem(&arena, readable), glob);
    arena_free(&arena);
    return found;
}

static bool path_matches(const char *path, const char *glob)
{
    if (!*path)
        return false;
    struct arena arena = {0};
    bool found = matches(path, glob);
    glob += span_starts(span_of(glob), "./") ? 2 : 0;
    for (const char *end = path_normalise(&arena, path); end && !found;) {
        found = matches(end, glob);
        end = strchr(end, '/');
        end = end ? end + 1 : NULL;
    }
    arena_free(&arena);
    return found;
}

bool pattern_matches_source(const struct source_file *source, const char *glob)
{
    return path_matches(source->path, glob) || path_matches(span_of(source->found_as).at, glob);
}

bool pattern_matches_function(const struct tally *tally, uint32_t function, const char *glob)
{
    const struct tally_function *row = &tally->functions.at[function];
    return pattern_matches_name(row->raw_name, tally->files.at[row->file].path, glob);
}

bool pattern_matches_file(const struct tally *tally, uint32_t file, const char *glob)
{
    const struct tally_file *record = &tally->files.at[file];
    return path_matches(record->path, glob) || pattern_matches_source(record->source, glob);
}
