#include "annotate/symbols/names/patterns.h"

#include "annotate/symbols/names/demangle.h"
#include "annotate/symbols/names/spelling.h"
#include "parsers/base/path.h"

#include <fnmatch.h>

static bool matches(const char *text, const char *glob)
{
    return *text && (strcmp(text, glob) == 0 || fnmatch(glob, text, 0) == 0);
}

struct pattern_names pattern_names_of(struct arena *arena, const char *raw_name, const char *path)
{
    const char *readable = name_as_in_source(arena, name_readable(arena, raw_name), path);
    return (struct pattern_names){
        {raw_name, readable, name_without_clone(arena, readable), name_stem(arena, readable)}};
}

bool pattern_matches_names(const struct pattern_names *names, const char *glob)
{
    for (size_t i = 0; i < COUNT_OF(names->at); i++)
        if ((!i || names->at[i] != names->at[i - 1]) && matches(names->at[i], glob))
            return true;
    return false;
}

bool pattern_matches_name(const char *raw_name, const char *path, const char *glob)
{
    struct arena arena = {0};
    struct pattern_names names = pattern_names_of(&arena, raw_name, path);
    bool found = pattern_matches_names(&names, glob);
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
