/* templates.h: renders the built-in templates, or a user's files of the same names.
 *
 * A template's name is its path from templates/ without ".mustache", as in "text/top". Its folder
 * (html, markdown or text) decides how {{names}} are escaped. {{> grid}} is a partial in the same
 * folder; a partial with another ending, as in {{> style.css}}, is inserted as it is. */
#pragma once

#include "annotate/view/data/value.h"
#include "parsers/base/buffer.h"
#include "parsers/base/diag.h"

struct templates;

/* `user_folder` may be NULL. NULL, with a message, if it cannot be read. */
struct templates *templates_open(const char *user_folder, struct diag *diag);
void templates_close(struct templates *templates); /* Accepts NULL. */

/* Adds the result to `out`. False, with a message that gives the template and line, for an unknown
 * name or partial, or bad syntax. Threads may render at once if each has its own diag. */
bool templates_render(struct templates *templates, const char *name, const struct value *data,
                      struct buffer *out, struct diag *diag);

/* Writes the built-in files under `folder`. False, with a message, on failure, or if that would
 * replace a file that was edited. */
bool templates_export(const char *folder, struct diag *diag);
