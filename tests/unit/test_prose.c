#include "tests/unit/support/unit.h"

#include "annotate/render/prose/html.h"
#include "annotate/render/prose/lines.h"

static void check(void (*write)(struct span, struct buffer *), const char *markdown,
                  const char *expected)
{
    struct buffer out = {0};
    write(span_of(markdown), &out);
    assert_string_equal(buffer_string(&out), expected);
    buffer_free(&out);
}

static void no_prose_gives_nothing(void **state)
{
    (void)state;
    check(prose_html, " \n\n", "");
    check(prose_markdown, "", "");
    check(prose_text, "\n", "");
}

static void html_has_the_usual_markup(void **state)
{
    (void)state;
    check(prose_html, "# Größe\r\n\r\n*a* **b** `x<y` &copy; &lt; &nope;",
          "<h1>Größe</h1>\n<p><em>a</em> <strong>b</strong> <code>x&lt;y</code> © &lt; "
          "&amp;nope;</p>\n");
    check(prose_html, "3. x\n4. y", "<ol start=\"3\">\n<li>x</li>\n<li>y</li>\n</ol>\n");
    check(prose_html, "a|b\n---|--:\n`x\\|y`|2",
          "<table>\n<tr><th>a</th><th style=\"text-align:right\">b</th></tr>\n"
          "<tr><td><code>x|y</code></td><td style=\"text-align:right\">2</td></tr>\n</table>\n");
}

static void raw_html_stays_text(void **state)
{
    (void)state;
    check(prose_html, "<script>x</script>", "<p>&lt;script&gt;x&lt;/script&gt;</p>\n");
    check(prose_markdown, "<!-- a <b>", "\\<!-- a \\<b>\n");
    check(prose_markdown, "&lt;b&gt; &amp;lt;", "\\<b> \\&lt;\n");
}

static void unsafe_links_keep_only_their_text(void **state)
{
    (void)state;
    static const char *const links[] = {
        "[x](javascript:f())",     "[x](JaVaScRiPt:f)",     "[x](java&#115;cript:f)",
        "[x](javascript&colon;f)", "[x](<java\tscript:f>)", "[x](java&Tab;script:f)",
        "[x](&#1;javascript:f)",   "[x](javascript\\:f)",   "![x](data:image/png,AA)",
        "[x](file:///etc/hosts)",  "[x](//host/share)",     "[x][r]\n\n[r]: vbscript:f",
    };
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        check(prose_html, links[i], "<p>x</p>\n");
        check(prose_markdown, links[i], "x\n");
        check(prose_text, links[i], "x\n");
    }
    check(prose_html, "<javascript:f>", "<p>javascript:f</p>\n");
    check(prose_markdown, "[x](java&amp;#115;cript:f)", "[x](java&amp;#115;cript:f)\n");
}

static void safe_links_survive(void **state)
{
    (void)state;
    check(prose_html, "[x](<https://example.org/a b?c=\"&d>) [y](../a.html#L2)",
          "<p><a href=\"https://example.org/a%20b?c=%22&amp;d\">x</a> <a "
          "href=\"../a.html#L2\">y</a></p>\n");
    check(prose_text, "[x](https://example.org) <https://example.org> <a@example.org>",
          "x (https://example.org) https://example.org a@example.org\n");
}

static void images_become_links(void **state)
{
    (void)state;
    check(prose_html, "![](a.png) [![b](b.png)](c.html)",
          "<p><a href=\"a.png\">a.png</a> <a href=\"c.html\">b</a></p>\n");
    check(prose_markdown, "![plot](a.png) !![b](b.png)", "[plot](a.png) \\![b](b.png)\n");
}

static void markdown_cannot_reach_past_its_end(void **state)
{
    (void)state;
    check(prose_markdown, "~~~c\n```\nx", "````c\n```\nx\n````\n");
    check(prose_markdown, "[top]: https://example.org\n\na `b", "a \\`b\n");
    check(prose_markdown, "[`a`](data:x)`<b>`", "`a` `<b>`\n");
}

static void markdown_keeps_its_structure(void **state)
{
    (void)state;
    static const char *const unchanged[] = {
        "## Why\n\n- a\n  - b\n- c\n\n> *d*\n>\n> 1. `` e`f ``\n> 2. g\\\n>    h\n",
        "1. a\n\n   ```\n   <b>\n   ```\n\n2. b\n\n___\n",
        "| a | b |\n| --- | --: |\n| `x\\|y` | ~~2~~ |\n",
    };
    for (size_t i = 0; i < COUNT_OF(unchanged); i++)
        check(prose_markdown, unchanged[i], unchanged[i]);
}

static void text_is_plain(void **state)
{
    (void)state;
    check(prose_text, "# Why\n\n**a** `b*c`\nd\n\n* e\n\n```\nf\n```",
          "Why\n\na b*c\nd\n\n- e\n\n    f\n");
    check(prose_text, "name|ms\n---|--:\nsorting|5", "name     ms\n-------  --\nsorting   5\n");
    check(prose_text, "a\033[2Jb&#27;c\xc2\x9b `d\033e` \xe9", "a [2Jb c  d e é\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_prose_gives_nothing),
        cmocka_unit_test(html_has_the_usual_markup),
        cmocka_unit_test(raw_html_stays_text),
        cmocka_unit_test(unsafe_links_keep_only_their_text),
        cmocka_unit_test(safe_links_survive),
        cmocka_unit_test(images_become_links),
        cmocka_unit_test(markdown_cannot_reach_past_its_end),
        cmocka_unit_test(markdown_keeps_its_structure),
        cmocka_unit_test(text_is_plain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
