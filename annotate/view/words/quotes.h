/* quotes.h: the source text of any line of a tally. Each file is split once, when first asked for.
 */
#pragma once

#include "annotate/analysis/tally/tables.h"
#include "annotate/source/text_lines.h"

/* Set `tally`, and leave the rest zero. Release it with quotes_free. */
struct quotes {
    const struct tally *tally;
    struct text_lines *files;
};

static inline bool quotes_available(const struct tally *tally, uint32_t file)
{
    return tally->files.at[file].source->state == SOURCE_FOUND;
}

const struct text_lines *quotes_file(struct quotes *quotes, uint32_t file);
/* Without its indentation. Empty if there is no such text. */
struct span quotes_line(struct quotes *quotes, uint32_t file, uint32_t number);
/* The file that defines a function. Tools give that of its first instruction, which may have been
 * inlined from a system header; so a source that has the signature goes before one not at hand. */
uint32_t quotes_function_file(struct quotes *quotes, uint32_t id);
/* The line of its signature in that file. Tools give that of its brace, or its lowest line, which
 * may have been inlined from above; so the text decides where it can. */
uint32_t quotes_function_start(struct quotes *quotes, uint32_t id);
void quotes_free(struct quotes *quotes);
