/* annotation_index.h: all that is said about the lines and functions of a tally, by place: the
 * author's notes, and the study's stored annotations. */
#pragma once

#include "annotate/analysis/tally/tables.h"
#include "annotate/view/data/value.h"
#include "parsers/base/buffer.h"

/* Turns Markdown into the form that the output takes. */
typedef void prose_writer(struct span markdown, struct buffer *out);

struct placed_annotation {
    uint32_t function;   /* Or 0 for a line. */
    uint32_t file, line; /* `line` is the number. */
    uint32_t position;   /* In the order in which they were added. */
    enum annotation_kind kind;
    const char *origin; /* NULL for one of the notes file. */
    bool is_note; /* It is written as prose, and its place is listed even where the code is cold. */
    struct span text;
};

/* All zeroes is an empty index. */
struct annotation_index {
    struct span opening;
    ARRAY(struct placed_annotation) placed; /* Sorted by function, file, line and position. */
    prose_writer *write;
    struct arena arena;
};

struct annotation_range {
    const struct placed_annotation *at;
    uint32_t count;
};

/* Borrows from the study. With no `write`, the notes file is left out, and a stored note is plain
 * text like any other annotation. A note that matches nothing is
 * a warning about `notes_name`, unless `diag` is NULL. The caller frees the result. */
struct annotation_index annotation_index_of(const struct tally *tally, prose_writer *write,
                                            const char *notes_name, struct diag *diag);
void annotation_index_free(struct annotation_index *index);

struct annotation_range annotation_on_function(const struct annotation_index *index,
                                               uint32_t function);
struct annotation_range annotation_on_lines(const struct annotation_index *index, uint32_t file,
                                            uint32_t first, uint32_t last);
bool annotation_has_note(struct annotation_range range);

/* Add {prose, lines}: the notes as written prose, whole and line by line. Null if there is none. */
void annotation_add_opening(struct value *to, const struct annotation_index *index);
void annotation_add_note(struct value *to, const char *key, const struct annotation_index *index,
                         struct annotation_range range);

/* Adds `annotations`: [{kind, origin, text}] of all but the notes, if there is any such. */
void annotation_add_list(struct value *to, struct annotation_range range);
/* One of those as a row of plain text: "^ gcc: loop vectorized". */
const char *annotation_as_row(struct arena *arena, const struct placed_annotation *annotation);
