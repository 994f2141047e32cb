#include "annotate/render/graphviz.h"

#include "annotate/host/process.h"

void graphviz_svg(struct span graph, struct buffer *out)
{
    struct command_line line = {
        .arguments = (const char *const[]){"dot", "-Tsvg", NULL},
        .environment = (const char *const[]){"LC_ALL=C", NULL},
        .input = graph,
        .output = STREAM_CAPTURE,
        .errors = STREAM_DISCARD,
    };
    struct buffer document = {0};
    bool ok = process_run(&line, &document, NULL) == 0;
    struct span svg = buffer_span(&document);
    svg = span_from(svg, span_find(svg, "<svg"));
    /* dot repeats each node's name in a comment, which an HTML page has no use for. */
    for (struct span text; ok && span_take_line(&svg, &text);)
        if (!span_starts(text, "<!--") || !span_ends(text, "-->"))
            buffer_printf(out, "%.*s\n", SPAN_ARG(text));
    buffer_free(&document);
}
