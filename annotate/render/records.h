/* records.h: data for scripts and spreadsheets.
 *
 * `columns` is a list of names, and `rows` a list of objects. A member that is null or absent gives
 * an empty cell. Each function adds to `out` and cannot fail. */
#pragma once

#include "annotate/view/data/value.h"
#include "parsers/base/buffer.h"

/* Exact and unquoted. A control character becomes a space. */
void records_tsv(const struct value *columns, const struct value *rows, struct buffer *out);

/* RFC 4180. Text that a spreadsheet would take for a formula gets an apostrophe in front. */
void records_csv(const struct value *columns, const struct value *rows, struct buffer *out);

/* Any value, indented, with a final line end. Numbers keep every digit. */
void records_json(const struct value *value, struct buffer *out);
void records_json_string(struct buffer *out, struct span text); /* With its quotes. */
