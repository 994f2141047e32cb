/* output.h: how a command delivers its result, to standard output or to the file that -o names.
 * Each function that returns false has reported why. Under --strict, a warning stops the output. */
#pragma once

#include "annotate/cli/command.h"
#include "annotate/render/templates.h"
#include "annotate/view/words/wording.h"

/* The first six are in the order of --format's choices. */
enum form {
    FORM_TEXT,
    FORM_TSV,
    FORM_CSV,
    FORM_JSON,
    FORM_MARKDOWN,
    FORM_QUICKFIX,
    FORM_HTML,
    FORM_SITE, /* -o names a folder. */
};

/* From --format, or else from the ending of -o; text if there is neither. */
bool output_form(struct invocation *invocation, enum form *form);

static inline bool output_is_records(enum form form)
{
    return form == FORM_TSV || form == FORM_CSV || form == FORM_JSON;
}

/* From --exact and --width. */
bool output_look(struct invocation *invocation, struct look *look);

/* The templates, with those of --templates. NULL on failure. The invocation owns them. */
struct templates *output_templates(struct invocation *invocation);
void output_end(struct invocation *invocation);

/* Adds what every template receives: version, color, esc, and two lists of sentences: filters and
 * warnings. */
void output_add_globals(struct invocation *invocation, struct value *data);

/* Adds the globals to `data`, and renders the form's template `name`, as in "text/NAME". A site is
 * the one page index.html. */
bool output_template(struct invocation *invocation, enum form form, const char *name,
                     struct value *data);

/* A line for each of the places that view/report/quickfix.h makes, with a path that opens from the
 * current folder if one does. */
bool output_quickfix(struct invocation *invocation, struct value *places);

/* TSV or CSV from the `columns` and `rows` of `data`; or all of it as JSON, with a version. */
bool output_records(struct invocation *invocation, enum form form, struct value *data);

enum {
    OUTPUT_COMMENT_BYTES = 65536, /* GitHub's limit. */
};

/* Fills `data`, with less at each step of `shortening` from 0. False if it can get no shorter. */
typedef bool output_filler(void *context, struct value *data, unsigned shortening);

/* Adds to `out` the template's first rendering that is within the size, or else its shortest. */
bool output_render_within(struct invocation *invocation, const char *name, size_t most_bytes,
                          output_filler *fill, void *context, struct buffer *out);

/* To where -o says. */
bool output_bytes(struct invocation *invocation, struct span bytes);
/* To a file; or for NULL or "-", to standard output. */
bool output_to(struct invocation *invocation, const char *path, struct span bytes);
/* To a file, or for NULL to standard output, even after a warning under --strict. */
bool output_write(struct invocation *invocation, const char *path, struct span bytes);

/* False if --strict is given and there was a warning. */
bool output_allowed(struct invocation *invocation);
