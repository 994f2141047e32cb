/* render.h: renders a parsed template. Threads may share one. */
#pragma once

#include "annotate/render/mustache/parse.h"

/* Adds the result to `out`. False, with a message that gives the file and line, on failure. */
bool mustache_render(const struct mustache *template, const struct value *data,
                     struct mustache_options options, struct buffer *out, struct diag *diag);
