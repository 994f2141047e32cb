#include "annotate/record/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <unistd.h>

const char *scratch_create(struct arena *arena, struct diag *diag)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    /* The program may change its current folder before a profiler writes. */
    char *absolute = realpath(parent, NULL);
    const char *folder =
        absolute ? mkdtemp(arena_printf(arena, "%s/linelight-XXXXXX", absolute)) : NULL;
    if (!folder)
        diag_report(diag, SEVERITY_ERROR, parent, 0,
                    "cannot make a temporary folder here: %s; set TMPDIR to another",
                    strerror(errno));
    free(absolute);
    return folder;
}

void scratch_list(const char *folder, const char *prefix, struct string_list *paths,
                  struct arena *arena)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, versionsort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (*name != '.' && span_starts(span_of(name), prefix))
            ARRAY_PUSH(*paths, arena_printf(arena, "%s/%s", folder, name));
        free(entries[i]);
    }
    free(entries);
}

void scratch_remove_files(const char *folder, const char *prefix)
{
    struct arena arena = {0};
    struct string_list paths = {0};
    scratch_list(folder, prefix, &paths, &arena);
    ARRAY_EACH (path, paths)
        unlink(*path);
    free(paths.at);
    arena_free(&arena);
}

void scratch_remove(const char *folder)
{
    scratch_remove_files(folder, "");
    rmdir(folder);
}
