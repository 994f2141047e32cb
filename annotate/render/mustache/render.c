#include "annotate/render/mustache/render.h"

#include "annotate/render/guards.h"
#include "parsers/base/limits.h"
#include "parsers/text/nearest.h"

/* The values of the enclosing sections, innermost first. */
struct context {
    const struct value *value;
    const struct context *outer;
};

struct renderer {
    struct mustache_options options;
    struct buffer *out;
    struct diag *diag;
    const char *origin;
    struct span indentation;
    uint32_t depth; /* Bounds the recursion. */
};

static const struct value nothing = {.kind = VALUE_NULL};

static bool render_nodes(struct renderer *renderer, const struct mustache_node *node,
                         uint32_t count, const struct context *context);

static bool report_unknown(const struct renderer *renderer, const struct mustache_node *node,
                           const char *what, const char *nearest)
{
    if (nearest)
        return diag_error(renderer->diag, renderer->origin, node->line,
                          "unknown %s '%s'; did you mean '%s'?", what, node->name, nearest);
    return diag_error(renderer->diag, renderer->origin, node->line, "unknown %s '%s'", what,
                      node->name);
}

static void report_unknown_key(const struct renderer *renderer, const struct mustache_node *node,
                               const char *key, const struct context *context)
{
    struct nearest nearest = {.typed = span_of(key)};
    for (; context; context = context->outer)
        if (context->value->kind == VALUE_OBJECT)
            VALUE_EACH (member, context->value)
                nearest_offer(&nearest, member->key);
    if (nearest.best && !nearest_is_close(&nearest))
        diag_report(renderer->diag, SEVERITY_ERROR, renderer->origin, node->line,
                    "unknown name '%s'; the nearest here is '%s'", node->name, nearest.best);
    else
        report_unknown(renderer, node, "name", nearest.best);
}

/* NULL, with a message, for an unknown name. */
static const struct value *look_up(const struct renderer *renderer,
                                   const struct mustache_node *node, const struct context *context)
{
    const struct value *value = context->value;
    struct context parent = {0};
    for (const char **key = node->keys; *key; key++) {
        value = NULL;
        for (const struct context *scope = context; scope && !value; scope = scope->outer)
            value = value_get(scope->value, *key);
        if (!value && renderer->options.lenient)
            return &nothing;
        if (!value) {
            report_unknown_key(renderer, node, *key, context);
            return NULL;
        }
        if (value->kind == VALUE_NULL)
            break;
        parent.value = value;
        context = &parent;
    }
    return value;
}

static void render_text(const struct renderer *renderer, const struct mustache_node *node)
{
    if (!renderer->indentation.size) {
        buffer_add(renderer->out, node->text);
        return;
    }
    if (node->starts_line)
        buffer_add(renderer->out, renderer->indentation);
    for (size_t i = 0; i < node->text.size; i++) {
        buffer_add_char(renderer->out, node->text.at[i]);
        if (node->text.at[i] == '\n' && i + 1 < node->text.size)
            buffer_add(renderer->out, renderer->indentation);
    }
}

static bool render_value(const struct renderer *renderer, const struct mustache_node *node,
                         const struct value *value)
{
    if (value->kind == VALUE_LIST || value->kind == VALUE_OBJECT)
        return renderer->options.lenient ||
               diag_error(renderer->diag, renderer->origin, node->line,
                          "'%s' is %s, not text; open it as a section, with {{#%s}}", node->name,
                          value->kind == VALUE_LIST ? "a list" : "an object", node->name);
    bool raw = node->kind == MUSTACHE_RAW;
    size_t start = renderer->out->size;
    struct buffer scratch = {0};
    struct value shown = *value;
    if (value->kind == VALUE_TEXT && renderer->options.hides_homes && !raw && !value->is_source)
        shown.text = guard_homes(value->text, &scratch);
    escape_value(renderer->out, &shown, raw ? buffer_add : renderer->options.escape);
    buffer_free(&scratch);
    if (renderer->options.guards_commands)
        guard_commands(renderer->out, start);
    return true;
}

static bool may_nest(const struct renderer *renderer, const struct mustache_node *node)
{
    return renderer->depth < LIMIT_TEMPLATE_NESTING ||
           diag_error(
               renderer->diag, renderer->origin, node->line,
               "'%s' passes the template nesting limit of %d; does a partial include itself?",
               node->name, LIMIT_TEMPLATE_NESTING);
}

static bool render_section(struct renderer *renderer, const struct mustache_node *node,
                           const struct value *value, const struct context *context)
{
    if (value_is_true(value) == (node->kind == MUSTACHE_INVERTED))
        return true;
    if (!may_nest(renderer, node))
        return false;
    bool ok = true;
    renderer->depth++;
    if (node->kind == MUSTACHE_INVERTED)
        ok = render_nodes(renderer, node + 1, node->inner, context);
    else if (value->kind != VALUE_LIST)
        ok = render_nodes(renderer, node + 1, node->inner, &(struct context){value, context});
    else
        for (const struct value *item = value->members.first; ok && item; item = item->next)
            ok = render_nodes(renderer, node + 1, node->inner, &(struct context){item, context});
    renderer->depth--;
    return ok;
}

static bool render_template(struct renderer *renderer, const struct mustache *template,
                            const struct context *context)
{
    if (template->error)
        return diag_error(renderer->diag, template->origin, template->error_line, "%s",
                          template->error);
    renderer->origin = template->origin;
    return render_nodes(renderer, template->nodes.at, template->nodes.count, context);
}

static bool render_partial(const struct renderer *renderer, const struct mustache_node *node,
                           const struct context *context)
{
    if (!node->partial)
        return renderer->options.lenient ||
               report_unknown(renderer, node, "partial", node->nearest_partial);
    if (!may_nest(renderer, node))
        return false;
    struct buffer indentation = {0};
    if (node->starts_line && !node->partial->verbatim &&
        (renderer->indentation.size || node->text.size)) {
        buffer_add(&indentation, renderer->indentation);
        buffer_add(&indentation, node->text);
    }
    struct renderer inner = *renderer;
    inner.depth++;
    inner.indentation = buffer_span(&indentation);
    bool ok = render_template(&inner, node->partial, context);
    buffer_free(&indentation);
    return ok;
}

static bool render_tag(struct renderer *renderer, const struct mustache_node *node,
                       const struct context *context)
{
    if (node->kind == MUSTACHE_PARTIAL)
        return render_partial(renderer, node, context);
    const struct value *value = look_up(renderer, node, context);
    if (!value)
        return false;
    if (node->kind == MUSTACHE_SECTION || node->kind == MUSTACHE_INVERTED)
        return render_section(renderer, node, value, context);
    return render_value(renderer, node, value);
}

static bool render_nodes(struct renderer *renderer, const struct mustache_node *node,
                         uint32_t count, const struct context *context)
{
    for (uint32_t i = 0; i < count; i += 1 + node[i].inner) {
        if (node[i].kind == MUSTACHE_TEXT)
            render_text(renderer, &node[i]);
        else if (!render_tag(renderer, &node[i], context))
            return false;
    }
    return true;
}

bool mustache_render(const struct mustache *template, const struct value *data,
                     struct mustache_options options, struct buffer *out, struct diag *diag)
{
    struct renderer renderer = {.options = options, .out = out, .diag = diag};
    return render_template(&renderer, template, &(struct context){data, NULL});
}
