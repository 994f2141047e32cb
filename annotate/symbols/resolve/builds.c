#include "annotate/symbols/resolve/builds.h"

#include "annotate/host/files.h"
#include "parsers/base/limits.h"
#include "parsers/base/path.h"

/* [buildid]
 *     dir = /var/cache/perf */
static const char *cache_folder(struct arena *arena)
{
    const char *home = span_of(getenv("HOME")).at, *own = getenv("PERF_CONFIG");
    const char *folder = arena_printf(arena, "%s/.debug", home);
    AUTO(buffer) settings = {0};
    file_read(own ? own : arena_printf(arena, "%s/.perfconfig", home), LIMIT_SOURCE_BYTES,
              &settings);
    bool in_section = false;
    for (struct span rest = buffer_span(&settings), line; span_take_line(&rest, &line);) {
        struct span key = span_trim(span_take_field(&line, '='));
        if (span_starts(key, "["))
            in_section = span_is(key, "[buildid]");
        else if (in_section && span_is(key, "dir"))
            folder = arena_copy(arena, span_trim(line));
    }
    return folder;
}

const char *builds_cached_path(struct arena *arena, const char *build_id, const char *kind)
{
    if (strlen(build_id) <= 2)
        return "";
    return arena_printf(arena, "%s/.build-id/%.2s/%s/%s", cache_folder(arena), build_id,
                        build_id + 2, kind);
}

static bool is_build(const struct binary *binary, const char *build_id)
{
    return binary && binary->segments.count && binary->segments.at[0].stored &&
           (!*build_id || elf_build_ids_agree(build_id, binary->file.build_id));
}

struct binary *builds_find_cached(struct symbols *symbols, const char *build_id)
{
    struct arena arena = {0};
    const char *problem;
    struct binary *binary =
        binaries_open(symbols, builds_cached_path(&arena, build_id, "elf"), &problem);
    arena_free(&arena);
    return is_build(binary, build_id) ? binary : NULL;
}

struct binary *builds_find(struct symbols *symbols, const char *path, const char *build_id)
{
    ARRAY_EACH (entry, symbols->binaries)
        if (entry->named && is_build(entry->binary, build_id) &&
            (*build_id || !strcmp(path_basename(entry->binary->file.path), path_basename(path))))
            return entry->binary;
    /* What is now in the place of a deleted file is the same build only if its id says so. */
    AUTO_FREE char *plain = memory_string(path);
    if (*build_id && span_ends(span_of(path), " (deleted)"))
        *strrchr(plain, ' ') = '\0';
    const char *problem;
    struct binary *binary = binaries_open(symbols, plain, &problem);
    binary = is_build(binary, build_id) ? binary : NULL;
    struct binary *cached =
        binary && !binary->stripped ? NULL : builds_find_cached(symbols, build_id);
    return cached && (!binary || !cached->stripped) ? cached : binary;
}
