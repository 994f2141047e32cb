/* json.h: a whole study as JSON. docs/export.md describes it. */
#pragma once

#include "parsers/base/buffer.h"
#include "parsers/model/study.h"

/* Writes one record to a line, and builds no tree: a large profile has millions of records. */
void export_json(const struct study *study, struct buffer *out);
