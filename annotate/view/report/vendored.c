#include "annotate/view/report/vendored.h"

#include "annotate/view/words/numbers.h"
#include "annotate/view/words/wording.h"
#include "parsers/base/path.h"

static const double MUCH_IN_HEADERS = 0.5;

static bool is_header(struct span path)
{
    static const char *const endings[] = {".h", ".hh", ".hpp", ".hxx", ".inl", ".ipp", ".tcc"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (span_ends(path, endings[i]))
            return true;
    return false;
}

/* Up to and with the last slash; empty if there is none. */
static struct span folder_of(struct span path)
{
    size_t slash = span_find_last(path, '/');
    return span_head(path, slash == SPAN_NOT_FOUND ? 0 : slash + 1);
}

static struct span path_of(const struct tally *tally, uint32_t file)
{
    return span_of(tally->files.at[file].source->path);
}

struct files {
    const struct tally *tally;
    double *shares; /* Of the user's lines, with the library code that they cause. */
    bool *is_own;
};

/* The share of the headers in a folder; 0 if any other source of the user's is there too. */
static double share_of_headers(const struct files *files, struct span folder)
{
    double share = 0;
    for (uint32_t file = 1; file < files->tally->files.count; file++) {
        struct span path = path_of(files->tally, file);
        if (!files->is_own[file] || !span_equal(span_head(path, folder.size), folder))
            continue;
        if (!is_header(path))
            return 0;
        share += files->shares[file];
    }
    return share;
}

const char *vendored_advice(struct arena *arena, const struct tally *tally,
                            const struct measure *measure)
{
    struct files files = {tally, arena_alloc(arena, tally->files.count, sizeof(double)),
                          arena_alloc(arena, tally->files.count, sizeof(bool))};
    for (uint32_t line = 1; line < tally->lines.count; line++) {
        uint32_t file = tally->lines.at[line].file;
        files.is_own[file] |= tally->lines.at[line].is_own;
        files.shares[file] += measure_share(measure, tally, costs_read(&tally->line_own, line));
    }
    uint32_t costliest = UNKNOWN;
    bool has_source = false;
    for (uint32_t file = 1; file < tally->files.count; file++) {
        if (files.is_own[file] && !is_header(path_of(tally, file)))
            has_source = true;
        else if (files.is_own[file] && (!costliest || files.shares[file] > files.shares[costliest]))
            costliest = file;
    }
    if (!costliest || !has_source)
        return "";
    /* The folder around that header which holds the most, and nothing but headers. */
    struct span path = path_of(tally, costliest);
    const char *glob = path_basename(path.at);
    double share = files.shares[costliest];
    for (struct span folder = folder_of(path); folder.size > 1;) {
        struct span above = folder_of(span_head(folder, folder.size - 1));
        double in_folder = share_of_headers(&files, folder);
        if (in_folder > share) {
            glob = arena_printf(arena, "%.*s*", SPAN_ARG(span_from(folder, above.size)));
            share = in_folder;
        }
        folder = above;
    }
    if (share < MUCH_IN_HEADERS)
        return "";
    return arena_printf(arena,
                        "%s lies in headers; if they are a library's, --library '%s' moves that "
                        "to your lines.",
                        number_percent(arena, share), wording_printable(arena, span_of(glob)));
}
