#include "annotate/render/graphviz.h"

#include "annotate/host/process.h"

/* dot repeats each node's name in a comment, which an HTML page has no use for. */
static void add_without_comments(struct buffer *out, struct span svg)
{
    for (struct span line; span_take_line(&svg, &line);) {
        if (!span_starts(line, "<!--") || !span_ends(line, "-->")) {
            buffer_add(out, line);
            buffer_add_char(out, '\n');
        }
    }
}

bool graphviz_svg(struct span graph, struct buffer *out)
{
    struct command_line line = {
        .arguments = (const char *const[]){"dot", "-Tsvg", NULL},
        .environment = (const char *const[]){"LC_ALL=C", NULL},
        .input = graph,
        .output = STREAM_CAPTURE,
        .errors = STREAM_DISCARD,
    };
    struct buffer svg = {0};
    size_t start =
        process_run(&line, &svg, NULL) == 0 ? span_find(buffer_span(&svg), "<svg") : SPAN_NOT_FOUND;
    if (start != SPAN_NOT_FOUND)
        add_without_comments(out, span_from(buffer_span(&svg), start));
    buffer_free(&svg);
    return start != SPAN_NOT_FOUND;
}
