#include "annotate/cli/reporting.h"

#include "annotate/analysis/graph/pruned_graph.h"
#include "annotate/cli/arguments.h"
#include "annotate/cli/input.h"
#include "annotate/cli/options.h"
#include "annotate/cli/site.h"
#include "annotate/export/dot.h"
#include "annotate/host/provenance.h"
#include "annotate/render/graphviz.h"
#include "annotate/render/prose/html.h"
#include "annotate/render/prose/lines.h"
#include "annotate/view/html/figures.h"
#include "annotate/view/html/flame.h"
#include "annotate/view/html/links.h"
#include "annotate/view/html/pages.h"
#include "annotate/view/report/findings.h"
#include "annotate/view/report/markdown.h"
#include "annotate/view/report/preamble.h"
#include "annotate/view/words/phrases.h"

enum {
    HTML_COLUMNS = 6,
    MARKDOWN_COLUMNS = 4,
    GRAPH_NODES = 30,
};

const struct option option_full = {
    .name = "full",
    .help = "Whole listings, however large the page or the Markdown gets",
};

struct report {
    struct invocation *invocation;
    struct templates *templates;
    struct tally *tally;
    struct selection selection;
    struct annotation_index annotations;
    struct plan *plan;            /* For HTML. */
    const struct value *preamble; /* For Markdown. */
    const char *source_url;
    struct arena arena;
};

/* Fills in {commit}: that of a saved run, or else the one whose sources are being read. */
static bool read_source_url(struct report *report)
{
    const char *pattern = report->source_url =
        argument_value(report->invocation, &option_source_url);
    if (!pattern)
        return true;
    if (!span_starts(span_of(pattern), "https://") && !span_starts(span_of(pattern), "http://"))
        return arguments_refuse(report->invocation,
                                "--source-url must start with https:// or http://");
    const struct provenance *provenance = &report->tally->study->provenance;
    const char *commit = provenance->date ? provenance->commit : provenance_commit(&report->arena);
    AUTO(buffer) url = {0};
    for (struct span rest = span_of(pattern); rest.size;) {
        if (span_take(&rest, "{commit}")) {
            buffer_add_string(&url, commit ? commit : "HEAD");
        } else {
            buffer_add_char(&url, *rest.at);
            rest = span_from(rest, 1);
        }
    }
    report->source_url = arena_copy(&report->arena, buffer_span(&url));
    return true;
}

static bool start(struct report *report, const struct study *study, enum form form)
{
    struct invocation *invocation = report->invocation;
    struct string_list events = argument_values(invocation, &option_event);
    bool markdown = form == FORM_MARKDOWN;
    report->templates = output_templates(invocation);
    report->tally =
        tally_new(study, TALLY_OWN | TALLY_GROUPS | TALLY_SIZES | input_name_flags(invocation));
    if (!report->templates || !read_source_url(report) ||
        !selection_make(&report->selection, report->tally, &events,
                        markdown ? MARKDOWN_COLUMNS : HTML_COLUMNS, invocation->diag))
        return false;
    report->annotations =
        annotation_index_of(report->tally, markdown ? prose_markdown : prose_html,
                            argument_value(invocation, &option_notes), invocation->diag);
    struct plan_options options = {
        .site = form == FORM_SITE,
        .full = argument_given(invocation, &option_full),
        .look.exact = argument_given(invocation, &option_exact),
        .source_url = report->source_url,
        .annotations = &report->annotations,
    };
    report->plan = markdown ? NULL : plan_new(&report->selection, options);
    return true;
}

static void finish(struct report *report)
{
    if (report->plan)
        plan_free(report->plan);
    annotation_index_free(&report->annotations);
    selection_free(&report->selection);
    tally_free(report->tally);
    arena_free(&report->arena);
}

/* What every page receives. */
static struct value *common_data(struct report *report)
{
    struct value *data = value_new_object(&report->arena);
    output_add_globals(report->invocation, data);
    value_add_text(data, "title",
                   preamble_title(&report->arena, report->tally->study,
                                  argument_value(report->invocation, &option_title)));
    return data;
}

static const char *graph_link(void *context, uint32_t function)
{
    struct report *report = context;
    return link_to_function(&report->arena, report->plan, function);
}

static const char *link_to_finding(void *context, const struct finding_place *finding)
{
    struct report *report = context;
    if (!report->plan)
        return phrase_source_url(&report->arena, report->source_url, report->tally, finding->file,
                                 finding->line);
    const char *href = link_to_line(&report->arena, report->plan, finding->file, finding->line);
    return href ? href : graph_link(report, finding->function);
}

static struct value *preamble_data(struct report *report)
{
    struct value *data = common_data(report);
    preamble_add(data, &report->selection);
    findings_add(data, &report->selection, link_to_finding, report);
    return data;
}

static void add_call_graph(struct report *report, struct value *graphs,
                           const struct measure *measure)
{
    const double least_share = 0.01;
    struct selection selection = report->selection;
    selection.rank = measure;
    selection.reason = RANK_AS_GIVEN;
    AUTO(buffer) graph = {0};
    AUTO(buffer) svg = {0};
    export_dot(&selection, &(struct dot_options){GRAPH_NODES, least_share, graph_link, report},
               &graph);
    int64_t index = figures_event_index(report->plan, measure);
    graphviz_svg(buffer_span(&graph), arena_printf(&report->arena, "graph%d", (int)index), &svg);
    if (!svg.size)
        return;
    struct value *entry = value_add_object(graphs, NULL);
    value_add_int(entry, "index", index);
    value_add_copy(entry, "svg", buffer_span(&svg));
}

/* Each takes a run of dot and some 30 kB, so only a tool's first event and those with a column do.
 */
static bool deserves_graph(const struct report *report, const struct measure *measure)
{
    bool wanted = measure->kind == MEASURE_EVENT &&
                  measure->column == tally_part_of(report->tally, measure->column)->first_column;
    ARRAY_EACH (shown, report->selection.shown)
        wanted = wanted || *shown == measure;
    return wanted && flame_can_draw(report->plan, measure);
}

/* The ranking event's comes first. */
static void add_call_graphs(struct report *report, struct value *data)
{
    const struct measure *first = graph_measure(&report->selection);
    struct value *graphs = value_add_list(data, "call_graphs");
    if (value_is_true(value_get(data, "has_flames")) && report->tally->calls.count)
        add_call_graph(report, graphs, first);
    ARRAY_EACH (measure, report->selection.measures.all)
        if (graphs->members.first && measure != first && deserves_graph(report, measure))
            add_call_graph(report, graphs, measure);
    if (graphs->members.first)
        value_add(data, "call_graph", value_get(graphs->members.first, "svg"));
    else
        value_add_text(data, "call_graph", "");
}

static struct value *overview_data(struct report *report)
{
    struct value *data = preamble_data(report);
    page_add_overview(data, report->plan);
    add_call_graphs(report, data);
    return data;
}

static bool fill_markdown(void *context, struct value *data, unsigned shortening)
{
    struct report *report = context;
    struct markdown_options options = {
        .full = argument_given(report->invocation, &option_full),
        .shortening = shortening,
        .exact = argument_given(report->invocation, &option_exact),
        .source_url = report->source_url,
        .annotations = &report->annotations,
    };
    value_add_members(data, report->preamble);
    markdown_add(data, &report->selection, &options);
    return !options.full && shortening < MOST_SHORTENING;
}

static bool render_markdown(struct report *report, struct buffer *out)
{
    struct invocation *invocation = report->invocation;
    size_t start = out->size;
    report->preamble = preamble_data(report);
    bool ok = output_render_within(invocation, "markdown/report", OUTPUT_COMMENT_BYTES,
                                   fill_markdown, report, out);
    if (ok && out->size - start > OUTPUT_COMMENT_BYTES && !argument_given(invocation, &option_full))
        diag_warning(invocation->diag, NULL, 0,
                     "even at its shortest, the Markdown is over GitHub's limit of %d bytes",
                     OUTPUT_COMMENT_BYTES);
    return ok;
}

bool reporting_render(struct invocation *invocation, const struct study *study, enum form form,
                      struct buffer *out)
{
    struct report report = {.invocation = invocation};
    bool ok =
        start(&report, study, form) &&
        (form == FORM_MARKDOWN ? render_markdown(&report, out)
                               : templates_render(report.templates, "html/report",
                                                  overview_data(&report), out, invocation->diag));
    finish(&report);
    return ok;
}

bool reporting_write_site(struct invocation *invocation, const struct study *study,
                          const char *folder)
{
    struct report report = {.invocation = invocation};
    struct website site = {.folder = folder, .progress = invocation->progress};
    bool ok = input_jobs(invocation, &site.jobs) && start(&report, study, FORM_SITE) &&
              output_allowed(invocation);
    if (ok) {
        site.plan = report.plan;
        site.templates = report.templates;
        site.overview = overview_data(&report);
        site.common = common_data(&report);
        ok = site_write(&site, invocation->diag);
    }
    finish(&report);
    return ok;
}
