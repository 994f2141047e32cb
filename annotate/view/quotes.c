#include "annotate/view/quotes.h"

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

void quotes_free(struct quotes *quotes)
{
    for (uint32_t file = 0; quotes->files && file < quotes->tally->files.count; file++)
        text_lines_free(&quotes->files[file]);
    free(quotes->files);
    quotes->files = NULL;
}
