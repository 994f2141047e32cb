#include "annotate/source/finder/staleness.h"

enum {
    /* Valgrind now and then gives a line to the wrong file, so one stray line proves nothing. */
    LINES_PER_STRAY = 16,
};

void staleness_judge(struct profile *profile, struct source_file *file,
                     struct staleness_signs signs)
{
    file->doubt = SOURCE_TRUSTED;
    file->problem = "";
    if (signs.last_line > signs.lines) {
        file->doubt = SOURCE_SHORTER;
        file->problem =
            arena_printf(&profile->arena,
                         "%sshorter than the profile expects: it ends at line %u, before line %u",
                         signs.newer ? "newer and " : "", signs.lines, signs.last_line);
    } else if (signs.newer) {
        file->doubt = SOURCE_NEWER;
        file->problem = "newer than the profile, so lines may have moved";
    } else if (signs.unlike) {
        file->doubt = SOURCE_UNLIKE;
        file->problem = "without the functions that the profile names, so perhaps another file";
    }
}

bool staleness_since(const struct source_file *file, int64_t time)
{
    return file->modified_at > time || (file->doubt && file->doubt != SOURCE_NEWER);
}

void staleness_add_line(struct staleness_lines *lines, struct span text)
{
    text = span_trim(text);
    bool is_comment = span_starts(text, "/*") && span_find(text, "*/") + 2 == text.size;
    lines->count++;
    lines->without_code +=
        !text.size || is_comment || span_starts(text, "//") || span_starts(text, "#include");
}

bool staleness_refutes(struct staleness_lines lines)
{
    return lines.without_code > 1 && lines.without_code * LINES_PER_STRAY > lines.count;
}
