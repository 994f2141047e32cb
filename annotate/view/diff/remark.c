/* Says why lines are not compared, or not by their text. */
#include "annotate/view/diff/remark.h"

#include "annotate/view/words/numbers.h"

static bool is_found(const struct compared_file *file, enum side side)
{
    return file->source[side] && file->source[side]->state == SOURCE_FOUND;
}

static const char *text_trouble(struct arena *arena, const struct compared_file *file)
{
    static const char *const names[] = {"old", "new"};
    static const char *const cures[] = {
        "give the sources that ran with --old-source-dir DIR, or compare folders that 'linelight "
        "record' wrote",
        "profile again, or give the sources that ran with --source-dir DIR"};
    if (file->refuted[SIDE_OLD] && file->refuted[SIDE_NEW])
        return "at least one of its sources is not the text that was profiled; give those that ran "
               "with --old-source-dir DIR and --source-dir DIR";
    for (enum side side = 0; side < SIDES; side++) {
        if (!file->source[side])
            continue;
        const char *problem = file->source[side]->problem;
        if (!is_found(file, side))
            problem = "not at hand";
        else if (file->refuted[side])
            problem = "not the text that was profiled";
        if (span_of(problem).size)
            return arena_printf(arena, "its %s source is %s; %s", names[side], problem,
                                cures[side]);
    }
    return arena_printf(arena, "the other run has no sources; %s", cures[!file->source[SIDE_NEW]]);
}

struct survey {
    const struct compared_file *unmatched; /* The most telling one. */
    uint32_t unmatched_count;
    bool by_number, any_source, has_lines;
};

static struct survey survey_files(const struct comparison *comparison)
{
    struct survey survey = {0};
    AUTO_FREE bool *has_lines = memory_zeroed(comparison->files.count, sizeof *has_lines);
    ARRAY_EACH (cell, comparison->cells)
        if (cell->number)
            has_lines[cell->file] = survey.has_lines = true;
    ARRAY_EACH (file, comparison->files)
        survey.any_source |= is_found(file, SIDE_OLD) || is_found(file, SIDE_NEW);
    ARRAY_EACH (file, comparison->files) {
        /* Beside the program's own sources, a library without any needs no remark. */
        if (!has_lines[file - comparison->files.at] ||
            (survey.any_source && !is_found(file, SIDE_OLD) && !is_found(file, SIDE_NEW)))
            continue;
        survey.by_number |= file->matching == LINES_BY_NUMBER;
        if (file->matching != LINES_UNMATCHED)
            continue;
        survey.unmatched_count++;
        if (!survey.unmatched || (file->sign && !survey.unmatched->sign))
            survey.unmatched = file;
    }
    return survey;
}

/* Whether at least a tenth of the side's cost is in functions that only the other has lines for. */
static bool much_lacks_lines(const struct run_diff *diff, enum side side)
{
    const struct changes *changes = &diff->chosen.at[0].changes;
    double lacking = 0;
    for (uint32_t id = 0; id < diff->comparison->functions.count; id++)
        if (comparison_lacks_lines(&diff->comparison->functions.at[id], side))
            lacking += (double)changes->functions[id].cost[side];
    return lacking > 0 && lacking * 10 >= (double)changes->total.cost[side];
}

const char *diff_line_remark(struct arena *arena, const struct run_diff *diff, bool *is_loss)
{
    *is_loss = true;
    if (!diff->comparison)
        return "Whole-run counters have no functions or lines, so only totals are compared.";
    struct survey survey = survey_files(diff->comparison);
    for (enum side side = 0; side < SIDES; side++)
        if (much_lacks_lines(diff, side))
            return arena_printf(
                arena,
                "Compared by function only where the %s run has no source lines; give "
                "the program that ran, built with -g, with %s FILE.",
                side == SIDE_OLD ? "old" : "new", side == SIDE_OLD ? "--old-binary" : "--binary");
    if (!survey.has_lines)
        return "Compared by function only: the profiles have no source lines.";
    if (!survey.unmatched) {
        *is_loss = false;
        return survey.by_number ? "Lines are paired by number, as nothing suggests an edit. With "
                                  "both sources (--old-source-dir DIR) they are paired by text."
                                : NULL;
    }
    const struct compared_file *file = survey.unmatched;
    const char *name = wording_clipped(arena, span_of(diff_file_words(file)), 200);
    const char *scope =
        survey.unmatched_count == 1
            ? "1 file is"
            : arena_printf(arena, "%s are", number_counted(arena, survey.unmatched_count, "file"));
    return arena_printf(arena, "%s compared by function only: %s %s (%.200s), and %s.", scope, name,
                        file->sign ? "seems to have been edited" : "may have been edited",
                        file->sign ? file->sign : "another file was", text_trouble(arena, file));
}
