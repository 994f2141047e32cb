#include "annotate/source/finder/privacy.h"

#include "annotate/host/process.h"
#include "annotate/source/highlight/languages.h"
#include "parsers/base/arena.h"
#include "parsers/base/path.h"

static bool is_source_code(const char *path, struct arena *arena)
{
    /* Besides those that the highlighter knows. */
    static const char endings[] =
        " .adb .ads .cl .cr .cs .d .def .erl .ex .go .hs .inc .ispc .java .jl .js .kt .l .ll .lua"
        " .m .mjs .ml .mm .moc .nim .php .pl .pm .pxd .py .pyx .r .R .rb .re .rl .scala .scm .swift"
        " .ts .v .vala .y .yy .zig ";
    const char *ending = strrchr(path_basename(path), '.');
    return language_for(path) || (ending && strstr(endings, arena_printf(arena, " %s ", ending)));
}

static bool is_ignored(const char *path, struct arena *arena)
{
    enum {
        IGNORED = 0,
        NOT_IGNORED = 1
    };
    const char *name = path_basename(path);
    const char *arguments[] = {"git", "check-ignore", "-q", arena_printf(arena, "./%s", name),
                               NULL};
    struct command_line line = {.arguments = arguments,
                                .folder = arena_copy(arena, span_between(path, name)),
                                .output = STREAM_DISCARD,
                                .errors = STREAM_DISCARD};
    int status = process_run(&line, NULL, NULL);
    return status == IGNORED || (status != NOT_IGNORED && *name == '.');
}

bool privacy_withholds(const char *path)
{
    struct arena arena = {0};
    bool withholds = !is_source_code(path, &arena) && is_ignored(path, &arena);
    arena_free(&arena);
    return withholds;
}
