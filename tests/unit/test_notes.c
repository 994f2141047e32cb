#include "tests/unit/support/unit.h"

#include "annotate/source/notes.h"

static void splits_at_each_kind_of_pin(void **state)
{
    (void)state;
    struct notes notes = notes_parse(SPAN("\xef\xbb\xbfIntro\n\n"
                                          "## src/sort.c:22\n\nOne\n## Aside\nmore\n\n"
                                          "## sort.c: \"a ? \"x\":1\" ##\r\n    code\r\n"
                                          "## function `ns::swap(int, int)`"));
    assert_span_is(notes.opening, "Intro");
    assert_int_equal(notes.pins.count, 3);
    const struct pin *pin = notes.pins.at;
    assert_int_equal(pin[0].kind, PIN_LINE);
    assert_span_is(pin[0].file, "src/sort.c");
    assert_int_equal(pin[0].line, 22);
    assert_int_equal(pin[0].notes_line, 3);
    assert_span_is(pin[0].heading, "src/sort.c:22");
    assert_span_is(pin[0].prose, "One\n## Aside\nmore");
    assert_int_equal(pin[1].kind, PIN_TEXT);
    assert_span_is(pin[1].file, "sort.c");
    assert_span_is(pin[1].text, "a ? \"x\":1");
    assert_span_is(pin[1].prose, "    code");
    assert_int_equal(pin[2].kind, PIN_FUNCTION);
    assert_span_is(pin[2].function, "ns::swap(int, int)");
    assert_int_equal(pin[2].notes_line, 11);
    assert_span_is(pin[2].prose, "");
    notes_free(&notes);
}

static uint32_t count_pins(const char *markdown)
{
    struct notes notes = notes_parse(span_of(markdown));
    uint32_t count = notes.pins.count;
    notes_free(&notes);
    return count;
}

static void ordinary_headings_are_prose(void **state)
{
    (void)state;
    assert_int_equal(count_pins("## Run at 10:30\n## Verdict: \"fast\"\n## Version 1.2: 3\n"
                                "## Function calls\n## sort.c\n### sort.c:1\n# sort.c:1\n"
                                "    ## sort.c:1\n## sort.c: why\n## sort.c: \"\""),
                     0);
    assert_int_equal(count_pins("## C:\\my src\\sort.c:22\n  ## `a.f90:3`\n## a.c: “x”"), 3);
}

static void fences_hide_headings(void **state)
{
    (void)state;
    assert_int_equal(count_pins("````\n```\n## a.c:1\n~~~~\n## a.c:2\n````\n## a.c:3"), 1);
    assert_int_equal(count_pins("~~~ `\n## a.c:1\n~~~ x\n## a.c:2"), 0);
    assert_int_equal(count_pins("```inline```\n## a.c:1"), 1);
}

static void a_huge_line_number_does_not_wrap(void **state)
{
    (void)state;
    struct notes notes = notes_parse(SPAN("## a.c:4294967297"));
    assert_int_equal(notes.pins.at[0].line, UINT32_MAX);
    notes_free(&notes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splits_at_each_kind_of_pin),
        cmocka_unit_test(ordinary_headings_are_prose),
        cmocka_unit_test(fences_hide_headings),
        cmocka_unit_test(a_huge_line_number_does_not_wrap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
