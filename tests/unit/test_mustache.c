#include "tests/unit/support/unit.h"

#include "annotate/render/mustache/parse.h"
#include "annotate/render/mustache/render.h"

static struct value *sample_data(struct arena *arena)
{
    struct value *data = value_new_object(arena);
    value_add_text(data, "title", "a<b");
    value_add_null(data, "source");
    value_add_decimal(data, "share", (struct decimal){-1250, 3});
    value_add_int(value_add_object(data, "run"), "count", 0);
    struct value *rows = value_add_list(data, "rows");
    value_add_text(value_add_object(rows, NULL), "title", "own");
    value_add_null(value_add_object(rows, NULL), "title");
    value_add_object(rows, NULL);
    return data;
}

/* Every partial is the template itself. A failure is compared as "LINE: message". */
static void check(const char *text, const char *expected)
{
    struct diag diag = {0};
    struct buffer out = {0};
    struct mustache *template = mustache_parse("page", span_of(text));
    ARRAY_EACH (node, template->nodes)
        node->partial = template;
    struct mustache_options options = {.escape = escape_html};
    if (!mustache_render(template, sample_data(&diag.arena), options, &out, &diag)) {
        assert_int_equal(diag.errors, 1);
        assert_string_equal(diag.messages.at[0].file, "page");
        out.size = 0;
        buffer_printf(&out, "%d: %s", (int)diag.messages.at[0].line, diag.messages.at[0].text);
    }
    assert_string_equal(buffer_string(&out), expected);
    mustache_free(template);
    buffer_free(&out);
    diag_free(&diag);
}

static void interpolates(void **state)
{
    (void)state;
    check("", "");
    check("{{ title }} {{{title}}} {{&title}} {{share}} {{run.count}}", "a&lt;b a<b a<b -1.25 0");
    check("{{=<% %>=}}{{<%share%>}}", "{{-1.25}}");
}

static void sections_look_outwards_and_take_their_lines(void **state)
{
    (void)state;
    check("{{#rows}}[{{{title}}}]{{/rows}}", "[own][][a<b]");
    check("  {{#run.count}}\r\n{{.}}\n {{! why\nnot }}\n{{/run.count}}", "0\n");
}

static void null_is_known_and_so_is_all_behind_it(void **state)
{
    (void)state;
    check("{{source}}{{source.path.name}}{{^source.path}}none{{/source.path}}", "none");
}

static void unknown_names_are_errors(void **state)
{
    (void)state;
    check("{{!\n}}\n{{#rows}}{{titel}}{{/rows}}", "3: unknown name 'titel'; did you mean 'title'?");
    check("{{^run.cuont}}{{/run.cuont}}", "1: unknown name 'run.cuont'; did you mean 'count'?");
    check("{{run.title}}", "1: unknown name 'run.title'; the nearest here is 'count'");
    check("{{rows}}", "1: 'rows' is a list, not text; open it as a section, with {{#rows}}");
}

static void bad_syntax_gives_its_line(void **state)
{
    (void)state;
    check("\n{{#rows}}\n\n", "2: unclosed section 'rows'; end it with {{/rows}}");
    check("{{#rows}}\n{{/run}}",
          "2: this closes 'run', but section 'rows' from line 1 is still unclosed");
    check("{{/run}}", "1: this closes 'run', but no section is open");
    check("\n{{title} {{share}}", "2: this tag is never closed; end it with }}");
    check("{{{title}}", "1: this tag is never closed; end it with }}}");
    check("{{}}", "1: this tag has no name");
    check("{{=|=}}", "1: expected two delimiters, as in {{=<% %>=}}");
}

static void check_nesting(int depth, const char *expected)
{
    struct buffer text = {0};
    for (int i = 0; i < 2 * depth; i++)
        buffer_add_string(&text, i < depth ? "{{#run}}" : i == depth ? "x{{/run}}" : "{{/run}}");
    check(buffer_string(&text), expected);
    buffer_free(&text);
}

static void nesting_is_limited(void **state)
{
    (void)state;
    check_nesting(LIMIT_TEMPLATE_NESTING, "x");
    check_nesting(LIMIT_TEMPLATE_NESTING + 1,
                  "1: section 'run' passes the template nesting limit of 100");
    check(" {{>page}}\n{{>page}}",
          "1: 'page' passes the template nesting limit of 100; does a partial include itself?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interpolates),
        cmocka_unit_test(sections_look_outwards_and_take_their_lines),
        cmocka_unit_test(null_is_known_and_so_is_all_behind_it),
        cmocka_unit_test(unknown_names_are_errors),
        cmocka_unit_test(bad_syntax_gives_its_line),
        cmocka_unit_test(nesting_is_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
