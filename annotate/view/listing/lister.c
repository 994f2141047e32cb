#include "annotate/view/listing/lister.h"

#include "annotate/view/words/phrases.h"
#include "annotate/view/words/subject.h"

bool lister_can_list(const struct lister *lister, uint32_t file, uint32_t own_file)
{
    const struct listing_options *options = lister->options;
    if (quotes_available(lister->tally, file) || !lister->any_source || options->file_globs.count)
        return true;
    return lister->scope.filtered &&
           (options->instructions || !quotes_available(lister->tally, own_file));
}

bool lister_can_list_line(const struct lister *lister, uint32_t line, uint32_t own_file)
{
    const struct tally_line *record = &lister->tally->lines.at[line];
    return line != UNKNOWN && (record->is_own || !lister->choice.only_own) &&
           lister_can_list(lister, record->file, own_file);
}

struct line_place lister_start_of(struct lister *lister, uint32_t function)
{
    return (struct line_place){quotes_function_file(&lister->quotes, function),
                               quotes_function_start(&lister->quotes, function)};
}

struct excerpt_heading lister_heading(struct lister *lister, uint32_t function)
{
    enum {
        PLACE_WIDTH = 44
    };
    const struct tally *tally = lister->tally;
    struct arena *arena = lister->arena;
    struct look look = lister->options->look;
    struct line_place start = lister_start_of(lister, function);
    const char *place = start.file == UNKNOWN
                            ? wording_object(tally, tally->functions.at[function].object)
                            : wording_place(arena, tally, start.file, start.number);
    if (subject_is_title(tally, function))
        place = "";
    size_t name_width = look.width ? MAX(look.width, 80) - PLACE_WIDTH - 2 : 0;
    return (struct excerpt_heading){
        .name = wording_function(arena, tally, function, name_width),
        .place = wording_clipped(arena, span_of(place), look.width ? PLACE_WIDTH : 0),
        .problem =
            start.file == UNKNOWN ? "" : phrase_source_problem(tally->files.at[start.file].source),
        .url =
            phrase_source_url(arena, lister->options->source_url, tally, start.file, start.number),
        .phrases = phrases_of_function(arena, lister->selection, function, look),
        .share = measure_share(lister->selection->rank, tally,
                               costs_read(&tally->function_self, function)),
        .notes = annotation_on_function(lister->options->annotations, function),
    };
}

struct excerpt *lister_start_file(struct lister *lister, uint32_t file)
{
    const struct tally *tally = lister->tally;
    const int64_t *self = costs_read(&tally->file_self, file);
    struct excerpt_heading heading = {
        .name = tally->files.at[file].label,
        .place = "",
        .problem = phrase_source_problem(tally->files.at[file].source),
        .url = phrase_source_url(lister->arena, lister->options->source_url, tally, file, 1),
        .phrases = phrases_of_shares(lister->arena, lister->selection, self, lister->options->look),
        .share = measure_share(lister->selection->rank, tally, self),
    };
    return excerpt_start(lister->blocks, &lister->style, heading);
}

void lister_print(struct lister *lister, struct excerpt *excerpt, uint32_t file,
                  const struct annotated_line *line)
{
    if (!fold_show(&lister->folds, (struct line_place){file, line->number}))
        return;
    if (line->id != NO_ID)
        lister->scope.shown_lines[line->id] = true;
    excerpt_line(excerpt, line, quotes_available(lister->tally, file));
}

void lister_print_window(struct lister *lister, struct excerpt *excerpt, uint32_t file,
                         struct fold_window window)
{
    const struct text_lines *text = quotes_file(&lister->quotes, file);
    for (uint64_t number = window.first; number <= window.last; number++) {
        struct annotated_line line =
            annotated_line_at(&lister->style.annotator, text, file, (uint32_t)number);
        lister_print(lister, excerpt, file, &line);
    }
}
