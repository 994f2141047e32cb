#include "annotate/export/dot.h"

#include "annotate/analysis/graph/pruned_graph.h"
#include "annotate/render/escape.h"
#include "annotate/view/words/numbers.h"
#include "annotate/view/words/phrases.h"
#include "annotate/view/words/wording.h"
#include "parsers/base/utf8.h"

#include <math.h>

enum {
    NAME_WIDTH = 36,
    TEXT_BYTES = 2000, /* Even escaped, that is within the 16 KiB that dot takes in a string. */
};

static const char *const fills[HEAT_LEVELS + 1] = {"#f6f6f4", "#f6f6f4", "#fdf3d7",
                                                   "#fde0a8", "#fbbf87", "#f59a78"};

struct drawing {
    const struct tally *tally;
    const struct dot_options *options;
    struct pruned_graph graph;
    struct arena arena;
    struct buffer *out;
};

/* Inside quotes, dot still expands \N and its kin, and entities such as &lt;. */
static void add_escaped(struct buffer *out, const char *text)
{
    for (struct span rest = span_head(span_of(text), TEXT_BYTES); rest.size;) {
        uint32_t character = utf8_take(&rest);
        if (character == '"' || character == '\\')
            buffer_add_char(out, '\\');
        utf8_add(out, escape_character(character));
        if (character == '&')
            buffer_add_string(out, "amp;");
    }
}

static void add_attribute(struct buffer *out, const char *name, const char *text)
{
    buffer_printf(out, ", %s=\"", name);
    add_escaped(out, text);
    buffer_add_char(out, '"');
}

static void add_node(struct drawing *drawing, const struct graph_node *node)
{
    struct arena *arena = &drawing->arena;
    struct buffer *out = drawing->out;
    const struct tally *tally = drawing->tally;
    buffer_printf(out, "    f%u [label=\"", node->function);
    add_escaped(out, wording_function(arena, tally, node->function, NAME_WIDTH));
    buffer_add_string(out, "\\n");
    if (tally_part_of(tally, drawing->graph.measure->column)->has_inclusive)
        buffer_printf(out, "%s%s, ",
                      node->estimated || phrase_is_lower_bound(tally, drawing->graph.measure)
                          ? phrase_estimate_mark(tally, drawing->graph.measure)
                          : "",
                      number_percent(arena, node->inclusive));
    int heat = number_heat(node->self);
    buffer_printf(out, "self %s\", class=\"heat-%d\", fillcolor=\"%s\"",
                  number_percent(arena, node->self), heat, fills[heat]);
    add_attribute(out, "tooltip", wording_function(arena, tally, node->function, 0));
    const struct dot_options *options = drawing->options;
    const char *url = options->link ? options->link(options->context, node->function) : NULL;
    if (url)
        add_attribute(out, "URL", url);
    buffer_add_string(out, "];\n");
}

/* Those that nothing calls come first, as dot puts on top the node by which it enters a cycle. */
static void add_nodes(struct drawing *drawing)
{
    const struct pruned_graph *graph = &drawing->graph;
    AUTO_FREE bool *called = memory_zeroed(graph->nodes.count, sizeof *called);
    ARRAY_EACH (edge, graph->edges)
        called[edge->to] |= edge->from != edge->to;
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t id = 0; id < graph->nodes.count; id++)
            if (called[id] == pass)
                add_node(drawing, &graph->nodes.at[id]);
}

static void add_edge(struct drawing *drawing, const struct graph_edge *edge)
{
    struct arena *arena = &drawing->arena;
    const char *share = edge->share != 0 ? number_percent(arena, edge->share) : "";
    if (edge->estimated && edge->share >= 0.0005)
        share = arena_printf(arena, "%s%s",
                             phrase_estimate_mark(drawing->tally, drawing->graph.measure), share);
    const char *count = edge->inlined ? "inlined"
                        : edge->count ? number_counted(arena, edge->count, "call")
                                      : "";
    buffer_printf(
        drawing->out, "    f%u -> f%u [label=\" %s%s%s\", class=\"flow-%d\", penwidth=%.1f%s];\n",
        drawing->graph.nodes.at[edge->from].function, drawing->graph.nodes.at[edge->to].function,
        share, *share && *count ? "\\n " : "", count, number_heat(edge->share),
        0.7 + 2.8 * MIN(fabs(edge->share), 1), edge->inlined ? ", style=dashed" : "");
}

static void add_caption(struct drawing *drawing)
{
    const struct pruned_graph *graph = &drawing->graph;
    buffer_add_string(drawing->out, "    label=\"Shares of ");
    add_escaped(drawing->out, number_title(&drawing->arena, graph->measure, drawing->tally));
    if (graph->left_out)
        buffer_printf(drawing->out, "; %s left out",
                      number_counted(&drawing->arena, graph->left_out, "cheaper function"));
    buffer_add_string(drawing->out, "\";\n");
}

void export_dot(const struct selection *selection, const struct dot_options *options,
                struct buffer *out)
{
    struct drawing drawing = {
        .tally = selection->tally,
        .options = options,
        .graph = pruned_graph_of(selection, options->most_nodes, options->least_share),
        .out = out,
    };
    buffer_add_string(
        out, "digraph calls {\n"
             "    graph [bgcolor=transparent, fontname=\"Helvetica\", fontsize=10, "
             "fontcolor=\"#666666\", nodesep=0.25, ranksep=0.3];\n"
             "    node [shape=box, style=\"filled,rounded\", fontname=\"Helvetica\", fontsize=11, "
             "color=\"#999999\", margin=\"0.14,0.06\"];\n"
             "    edge [fontname=\"Helvetica\", fontsize=9, color=\"#888888\", "
             "fontcolor=\"#666666\", arrowsize=0.7];\n");
    if (drawing.graph.measure)
        add_caption(&drawing);
    add_nodes(&drawing);
    ARRAY_EACH (edge, drawing.graph.edges)
        add_edge(&drawing, edge);
    buffer_add_string(out, "}\n");
    pruned_graph_free(&drawing.graph);
    arena_free(&drawing.arena);
}
