#include "annotate/view/words/quotes.h"

#include "annotate/symbols/names/demangle.h"
#include "annotate/symbols/names/spelling.h"

const struct text_lines *quotes_file(struct quotes *quotes, uint32_t file)
{
    if (!quotes->files)
        quotes->files = memory_zeroed(quotes->tally->files.count, sizeof *quotes->files);
    if (!quotes->files[file].first)
        quotes->files[file] = text_lines_of(quotes->tally->files.at[file].source);
    return &quotes->files[file];
}

struct span quotes_line(struct quotes *quotes, uint32_t file, uint32_t number)
{
    struct span line;
    text_line(quotes_file(quotes, file), number, &line);
    return span_trim(line);
}

/* "sum" for "ns::Grid<int>::sum(int)". */
static const char *bare_name(struct arena *arena, const char *name)
{
    const char *stem = name_stem(arena, name_readable(arena, name));
    struct span bare = {stem, strcspn(stem, "<")};
    const char *last_scope = strrchr(stem, ':');
    if (last_scope && !strchr(last_scope, '>'))
        return last_scope + 1;
    size_t colon = span_find_last(bare, ':');
    return arena_copy(arena, colon == SPAN_NOT_FOUND ? bare : span_from(bare, colon + 1));
}

/* Pascal and Fortran ignore case. */
static bool holds_word(struct span text, const char *word)
{
    size_t size = strlen(word);
    for (size_t at = 0; at + size <= text.size; at++)
        if ((!at || !is_word_character(text.at[at - 1])) &&
            (at + size == text.size || !is_word_character(text.at[at + size])) &&
            span_is_ignoring_case((struct span){text.at + at, size}, word))
            return true;
    return false;
}

/* The nearest line that holds the name, from `line` a little way up; or 0. */
static uint32_t signature_near(struct quotes *quotes, uint32_t file, uint32_t line,
                               const char *name)
{
    enum {
        LONGEST_SIGNATURE = 4
    };
    for (uint32_t above = 0; above <= LONGEST_SIGNATURE && above < line; above++)
        if (holds_word(quotes_line(quotes, file, line - above), name))
            return line - above;
    return 0;
}

/* The first of a function's lines that is near its signature, in `file` or, for NO_ID, in any. */
static struct tally_line find_signature(struct quotes *quotes, uint32_t id, uint32_t file)
{
    const struct tally *tally = quotes->tally;
    const struct tally_function *function = &tally->functions.at[id];
    AUTO(arena) arena = {0};
    const char *name = NULL;
    struct tally_line found = {0};
    for (uint32_t i = 0; !found.number && i <= function->site_count; i++) {
        struct tally_line line =
            i ? tally->lines.at[tally->sites.at[function->first_site + i - 1].line]
              : (struct tally_line){.file = function->file, .number = function->line};
        if ((file != NO_ID && line.file != file) || !quotes_available(tally, line.file))
            continue;
        name = name ? name : bare_name(&arena, function->raw_name);
        found.file = line.file;
        found.number = signature_near(quotes, line.file, line.number, name);
    }
    return found;
}

uint32_t quotes_function_file(struct quotes *quotes, uint32_t id)
{
    const struct tally_function *function = &quotes->tally->functions.at[id];
    if (!function->line || quotes_available(quotes->tally, function->file))
        return function->file;
    struct tally_line signature = find_signature(quotes, id, NO_ID);
    return signature.number ? signature.file : function->file;
}

uint32_t quotes_function_start(struct quotes *quotes, uint32_t id)
{
    uint32_t line = quotes->tally->functions.at[id].line;
    uint32_t start = line ? find_signature(quotes, id, quotes_function_file(quotes, id)).number : 0;
    return start ? start : line;
}

void quotes_free(struct quotes *quotes)
{
    for (uint32_t file = 0; quotes->files && file < quotes->tally->files.count; file++)
        text_lines_free(&quotes->files[file]);
    free(quotes->files);
    quotes->files = NULL;
}
