#include "annotate/source/finder/privacy.h"

#include "annotate/host/process.h"
#include "annotate/source/highlight/languages.h"
#include "parsers/base/arena.h"
#include "parsers/base/path.h"

#include <stdio.h>

bool privacy_is_source_code(const char *path)
{
    /* Besides those that the highlighter knows. */
    static const char endings[] =
        " .adb .ads .cl .cr .cs .d .def .erl .ex .go .hs .inc .ispc .java .jl .js .kt .l .ll .lua"
        " .m .mjs .ml .mm .moc .nim .php .pl .pm .pxd .py .pyx .r .R .rb .re .rl .scala .scm .swift"
        " .ts .v .vala .y .yy .zig ";
    const char *ending = strrchr(path_basename(path), '.');
    char word[16];
    snprintf(word, sizeof word, " %s ", span_of(ending).at);
    return language_for(path) || strstr(endings, word);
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
    bool withholds = !privacy_is_source_code(path) && is_ignored(path, &arena);
    arena_free(&arena);
    return withholds;
}

bool privacy_is_ignored(struct ignored_files *known, const char *path)
{
    const char *name = path_basename(path);
    uint32_t count = known->folders.texts.count;
    uint32_t id = strings_id(&known->folders, span_between(path, name));
    if (id == count) {
        const char *arguments[] = {"git",      "ls-files",  "-z",
                                   "--others", "--ignored", "--exclude-standard",
                                   "--",       ":(glob)*",  NULL};
        struct command_line line = {.arguments = arguments,
                                    .folder = known->folders.texts.at[id].at,
                                    .output = STREAM_CAPTURE,
                                    .errors = STREAM_DISCARD};
        AUTO(buffer) listed = {0};
        AUTO(buffer) whole = {0};
        process_run(&line, &listed, NULL);
        for (struct span rest = buffer_span(&listed); rest.size; whole.size = 0) {
            struct span file = span_take_field(&rest, '\0');
            buffer_printf(&whole, "%s%.*s", line.folder, SPAN_ARG(file));
            strings_id(&known->paths, buffer_span(&whole));
        }
    }
    return *name == '.' || strings_find(&known->paths, span_of(path)) != NO_ID;
}

void privacy_forget(struct ignored_files *known)
{
    strings_free(&known->folders);
    strings_free(&known->paths);
}
