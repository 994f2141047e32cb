#include "annotate/source/finder/own_files.h"

#include "annotate/source/finder/privacy.h"
#include "annotate/source/finder/roots.h"
#include "annotate/source/finder/source_text.h"
#include "parsers/base/path.h"
#include "parsers/model/ownership.h"

#include <sys/stat.h>

enum {
    MOST_FILES = 4000,
    MOST_BYTES = 32 << 20,
    MOST_FILE_BYTES = 2 << 20,
    ANY_ROOT = ROOT_NAMED | ROOT_CURRENT,
};

struct gatherer {
    struct study *study;
    struct roots *roots;
    enum source_dates dates;
    ARRAY(struct candidate) queue;
    struct strings met, sought, included, labels;
    struct ignored_files ignored;
    size_t bytes;
    struct arena arena;
};

static bool is_new(struct strings *known, const char *text)
{
    uint32_t count = known->texts.count;
    return strings_id(known, span_of(text)) == count;
}

static void enqueue(struct gatherer *gatherer, const struct candidate *candidate)
{
    if (privacy_is_source_code(candidate->real) && is_new(&gatherer->met, candidate->real))
        ARRAY_PUSH(gatherer->queue, *candidate);
}

static void seek_compiled(struct gatherer *gatherer, const char *given)
{
    const char *path = path_normalise(&gatherer->arena, given);
    if (!is_new(&gatherer->sought, path))
        return;
    struct candidates found = roots_search(gatherer->roots, path, ANY_ROOT, ANY_ROOT);
    const struct candidate *best = found.best.at;
    if (found.best.count == 1 && (best->certain || best->named || !found.outside))
        enqueue(gatherer, best);
    free(found.best.at);
}

/* How much of their folders two paths have in common. */
static size_t nearness(const char *a, const char *b)
{
    size_t shared = 0;
    for (size_t i = 0; a[i] && a[i] == b[i]; i++)
        shared = a[i] == '/' ? i : shared;
    return shared;
}

/* False if there is no such file, in the roots or outside. */
static bool try_path(struct gatherer *gatherer, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    struct candidates found =
        roots_search(gatherer->roots, path_normalise(&gatherer->arena, path), ANY_ROOT, 0);
    if (found.best.count && found.best.at->certain)
        enqueue(gatherer, found.best.at);
    free(found.best.at);
    return true;
}

static void seek_nearest(struct gatherer *gatherer, const char *from, const char *name)
{
    struct candidates found = roots_search(gatherer->roots, name, ANY_ROOT, ANY_ROOT);
    const struct candidate *nearest = NULL;
    size_t most = 0;
    ARRAY_EACH (candidate, found.best) {
        size_t own = nearness(candidate->real, from) + 1;
        if (candidate->whole && own >= most) {
            nearest = own > most ? candidate : NULL;
            most = own;
        }
    }
    if (nearest)
        enqueue(gatherer, nearest);
    free(found.best.at);
}

/* The compiler's search path is not known. A name in <> is mostly the system's, and is not worth
 * the risk of a namesake in some far folder. */
static void seek_included(struct gatherer *gatherer, const char *from, struct span name,
                          bool is_quoted)
{
    struct span folder = span_between(from, path_basename(from) - 1);
    AUTO(buffer) path = {0};
    buffer_printf(&path, "%.*s/%.*s", SPAN_ARG(folder), SPAN_ARG(name));
    if (!privacy_is_source_code(buffer_string(&path)) ||
        !is_new(&gatherer->included, buffer_string(&path)))
        return;
    for (; folder.size != SPAN_NOT_FOUND; folder.size = span_find_last(folder, '/'))
        for (int below = 0; below < 2; below++) {
            path.size = 0;
            buffer_printf(&path, "%.*s/%s%.*s", SPAN_ARG(folder), below ? "include/" : "",
                          SPAN_ARG(name));
            if (try_path(gatherer, buffer_string(&path)))
                return;
        }
    if (is_quoted)
        seek_nearest(gatherer, from,
                     path_normalise(&gatherer->arena, arena_copy(&gatherer->arena, name)));
}

/* #  include "limits.h", or #include <tree/node.hpp> */
static void follow_includes(struct gatherer *gatherer, const char *from, struct span text)
{
    for (struct span line; text.size && span_take_line(&text, &line);) {
        line = span_trim_left(line);
        if (!span_take(&line, "#"))
            continue;
        line = span_trim_left(line);
        if (!span_take(&line, "include"))
            continue;
        line = span_trim_left(line);
        if (span_take(&line, "\""))
            seek_included(gatherer, from, span_take_field(&line, '"'), true);
        else if (span_take(&line, "<"))
            seek_included(gatherer, from, span_take_field(&line, '>'), false);
    }
}

static bool may_not_have_run(const struct gatherer *gatherer, const struct candidate *candidate,
                             int64_t modified)
{
    bool is_newer = false;
    ARRAY_EACH (profile, gatherer->study->profiles)
        is_newer |= profile_predates(*profile, modified);
    return is_newer && (gatherer->dates == DATES_COUNT ||
                        (gatherer->dates == DATES_COUNT_UNLESS_NAMED && !candidate->named));
}

static void visit(struct gatherer *gatherer, struct candidate candidate)
{
    struct stat status;
    if (stat(candidate.real, &status) != 0 || status.st_size > MOST_FILE_BYTES)
        return;
    struct source_text text = source_text_read(candidate.real);
    struct study *study = gatherer->study;
    gatherer->bytes += text.bytes.size;
    if (!text.problem)
        follow_includes(gatherer, candidate.real, buffer_span(&text.bytes));
    if (!text.problem && !may_not_have_run(gatherer, &candidate, text.modified) &&
        !privacy_is_ignored(&gatherer->ignored, candidate.real) &&
        is_new(&gatherer->labels, candidate.from_root)) {
        study_add_own_file(study, span_of(candidate.from_root), buffer_span(&text.bytes));
        study->own_files.at[study->own_files.count - 1].modified_at = text.modified;
    }
    buffer_free(&text.bytes);
}

/* False if a limit was reached. */
static bool visit_queue(struct gatherer *gatherer, uint32_t *next)
{
    for (; *next < gatherer->queue.count; ++*next) {
        if (*next == MOST_FILES || gatherer->bytes > MOST_BYTES)
            return false;
        visit(gatherer, gatherer->queue.at[*next]);
    }
    return true;
}

void own_files_find(struct study *study, const struct strings *compiled,
                    const struct source_roots *roots, struct diag *diag)
{
    struct gatherer gatherer = {
        .study = study, .roots = roots_open(roots, diag), .dates = roots->dates};
    if (!gatherer.roots)
        return;
    roots_expect_code(gatherer.roots);
    ARRAY_EACH (profile, study->profiles)
        ARRAY_EACH (file, (*profile)->files)
            if (file->state == SOURCE_FOUND && *file->found_as && !ownership_is_library_file(file))
                seek_compiled(&gatherer, file->path);
    /* The headers of the code that ran come before the code that did not. */
    uint32_t next = 0;
    bool is_whole = visit_queue(&gatherer, &next);
    ARRAY_EACH (path, compiled->texts)
        if (is_whole && !ownership_is_library_path(path->at))
            seek_compiled(&gatherer, path->at);
    if (!visit_queue(&gatherer, &next))
        diag_note(
            diag, NULL, 0,
            "the program has over %d sources and headers, or over %d MiB of them; a diff will "
            "miss edits to some that have no cost",
            MOST_FILES, MOST_BYTES >> 20);
    free(gatherer.queue.at);
    strings_free(&gatherer.met);
    strings_free(&gatherer.sought);
    strings_free(&gatherer.included);
    strings_free(&gatherer.labels);
    privacy_forget(&gatherer.ignored);
    arena_free(&gatherer.arena);
    roots_close(gatherer.roots);
}
