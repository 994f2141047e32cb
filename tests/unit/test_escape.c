#include "tests/unit/support/unit.h"

#include "annotate/render/escape.h"

static void check(escaper *escape, const char *text, const char *expected)
{
    struct buffer out = {0};
    escape(&out, span_of(text));
    assert_string_equal(buffer_string(&out), expected);
    buffer_free(&out);
}

static void all_give_valid_text_without_controls(void **state)
{
    (void)state;
    escaper *const escapers[] = {escape_html, escape_markdown, escape_text};
    for (size_t i = 0; i < COUNT_OF(escapers); i++) {
        check(escapers[i], "", "");
        check(escapers[i], "a\033c\rd\177e\xc2\x9bg\u2028h", "a c d e g h");
        check(escapers[i], "caf\xe9 \x9b 日本", "café   日本");
    }
}

static void html_is_safe_in_text_and_attributes(void **state)
{
    (void)state;
    check(escape_html, "</script>\t'\"&\n", "&lt;/script&gt;\t&#39;&quot;&amp;\n");
}

static void text_stays_on_its_line(void **state)
{
    (void)state;
    check(escape_text, "\ta<b\nc", "\ta<b c");
}

static void markdown_leaves_ordinary_text_alone(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "column_sum", "src/a-b.c:22", "1,234.5", "-12.5%", "+3%", "std::swap(int&, int&)",
        "p->next",    "memcpy@plt",   "a && b",  "wow!"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        check(escape_markdown, texts[i], texts[i]);
}

static void markdown_disarms_inline_markup(void **state)
{
    (void)state;
    check(escape_markdown, "a|`b`*\\[c](d)<e>~$", "a\\|\\`b\\`\\*\\\\\\[c\\](d)\\<e>\\~\\$");
    check(escape_markdown, "__init__ &lt; C #", "\\_\\_init\\_\\_ \\&lt; C \\#");
    check(escape_markdown, "http://a.org www.a.org", "http\\://a.org www\\.a.org");
    check(escape_markdown, "@ann a@b.org ()#1", "@<!-- -->ann a@<!-- -->b.org ()#<!-- -->1");
}

static void markdown_opens_no_block(void **state)
{
    (void)state;
    check(escape_markdown, "# a", "\\# a");
    check(escape_markdown, "\t    - a  ", " \\- a ");
    check(escape_markdown, "12. a", "12\\. a");
    check(escape_markdown, "===", "\\===");
    check(escape_markdown, ">a\n\nb", "\\>a  b");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_give_valid_text_without_controls),
        cmocka_unit_test(html_is_safe_in_text_and_attributes),
        cmocka_unit_test(text_stays_on_its_line),
        cmocka_unit_test(markdown_leaves_ordinary_text_alone),
        cmocka_unit_test(markdown_disarms_inline_markup),
        cmocka_unit_test(markdown_opens_no_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
