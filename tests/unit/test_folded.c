#include "tests/unit/support/unit.h"

#include "annotate/export/folded.h"
#include "parsers/model/builder.h"

static void assert_export(const struct profile *profile, const char *expected)
{
    struct buffer out = {0};
    assert_true(export_folded(profile, 0, &out));
    assert_string_equal(buffer_string(&out), expected);
    buffer_free(&out);
}

/* Expects the message, or none if it is NULL; and a refusal if `exported` is NULL. */
static void check(const char *text, const char *message, const char *exported)
{
    struct diag diag = {0};
    struct profile *profile = read_text(text, &diag);
    assert_true(message ? was_reported(&diag, message) : !diag.messages.count);
    assert_int_equal(profile != NULL, exported != NULL);
    if (profile)
        assert_export(profile, exported);
    profile_free(profile);
    diag_free(&diag);
}

static void the_last_frame_has_the_self_cost(void **state)
{
    (void)state;
    struct diag diag = {0};
    struct profile *profile = read_text("lane 1;level 7 45\nlane 1;f(int, int) const 5000000000\n"
                                        "lane 1 2\nlane 1;<[u8; 4]>::new 3",
                                        &diag);
    assert_int_equal(function_self(profile, "samples", "level 7"), 45);
    assert_int_equal(function_self(profile, "samples", "f(int, int) const"), 5000000000);
    assert_int_equal(function_self(profile, "samples", "lane 1"), 2);
    assert_int_equal(function_self(profile, "samples", "<[u8; 4]>::new"), 3);
    assert_int_equal(profile->events.at[0].kind, EVENT_SAMPLED);
    assert_int_equal(profile->events.at[0].sample_counter, 0);
    assert_int_equal(diag.messages.count, 0);
    profile_free(profile);
    diag_free(&diag);
}

static void equal_stacks_add_up_in_order(void **state)
{
    (void)state;
    check("# mode: cpu 1\r\nb;a 1\r\n\r\na;b;a 2\r\n// a;b 9\r\nb;a\t3\r\na 4\r\na;c 0\r\n$ ", NULL,
          "a 4\na;b;a 2\nb;a 4\n");
    check("a;b 1\na;b 0.25\na;c 1e3\n", NULL, "a;b 1.25\na;c 1000\n");
    check("<module> (a.py:3);f (a.py:1) 5\n 3\n", NULL,
          "<module> (a.py:3);f (a.py:1) 5\n[unknown] 3\n");
    check("#1 worker;run 2\n 5\n#1 worker;run 1\n", NULL, "#1 worker;run 3\n[unknown] 5\n");
    check("sort 12\nswap 3\n", NULL, "sort 12\nswap 3\n");
}

static void two_counts_are_told_from_numbers_in_names(void **state)
{
    (void)state;
    check("a;b 31 56\na 6 2\n", "differential", "a 2\na;b 56\n");
    check("lane 1;level 7 45\nlane 1 5\n", NULL, "lane 1 5\nlane 1;level 7 45\n");
    check("a;level 7 45\na;b 5\n", NULL, "a;b 5\na;level 7 45\n");
}

static void damage_is_reported(void **state)
{
    (void)state;
    check("a;b 1\na;c 2\na;", "cut short", "a;b 1\na;c 2\n");
    check("a;b 1\nnonsense\na;c 2\n", "skipped 1 line", "a;b 1\na;c 2\n");
    check("a;b 1,500\n", "may group digits or mark decimals", NULL);
}

static void limits_and_overflow_are_refused(void **state)
{
    (void)state;
    check("a;b 99999999999999999999\n", "overflows", NULL);
    check("a;b 9223372036854775807\na;c 1\n", "overflows", NULL);
    struct buffer text = {0};
    for (int i = 0; i < LIMIT_STACK_FRAMES; i++)
        buffer_add_string(&text, "f;");
    buffer_add_string(&text, "g 1\n");
    check(buffer_string(&text), "limit of 100000 frames", NULL);
    buffer_free(&text);
}

static void other_text_is_not_claimed(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "sort: 12.5 ms\nsearch: 3 ms\n",
        "sort: 12\nsearch: 3\n",
        "sort 12.5\nsearch 3.25\n",
        "We tried twice; the best time was 12\nThen once more; it took 14\n",
        "1;2;3 4\n5;6;7 8\n",
        "n=100;time = 12\n",
        "chapter 1\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        check(texts[i], "not a profile", NULL);
}

static void inlined_functions_are_exported_as_frames(void **state)
{
    (void)state;
    check("a 1 1.000001: 7 cycles: \n\t1150 Lx;knot+0x10 (inlined)\n\t1150 tug+0x10 (/k)\n"
          "\t1260 [unknown] (/k)\n\n"
          "a 1 1.000002: 2 cycles: \n\t1154 Lx;knot+0x14 (inlined)\n\t1154 tug+0x14 (/k)\n"
          "\t1260 [unknown] (/k)\n\n",
          NULL, "[unknown];tug;Lx:knot 9\n");
}

static void cost_without_stacks_is_exported_by_function(void **state)
{
    (void)state;
    struct profile *profile = profile_new(producer_named("callgrind"), DETAIL_LINES, "test");
    struct buffer out = {0};
    assert_false(export_folded(profile, 0, &out));
    assert_int_equal(out.size, 0);

    build_event(profile, SPAN("Ir"), EVENT_EXACT);
    uint32_t caller = build_function(profile, SPAN("main"), UNKNOWN, UNKNOWN);
    uint32_t callee = build_function(profile, SPAN("sort"), UNKNOWN, UNKNOWN);
    uint32_t site = build_location(profile, (struct location){.function = caller});
    int64_t cost = 5, inclusive = 10;
    build_self(profile, site, &cost);
    for (uint32_t line = 1; line <= 2; line++)
        build_self(profile,
                   build_location(profile, (struct location){.function = callee, .line = line}),
                   &cost);
    build_arc(profile, (struct arc){.site = site, .callee = callee, .count = 1}, &inclusive);
    assert_export(profile, "main 5\nsort 10\n");
    profile_free(profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_frame_has_the_self_cost),
        cmocka_unit_test(equal_stacks_add_up_in_order),
        cmocka_unit_test(two_counts_are_told_from_numbers_in_names),
        cmocka_unit_test(damage_is_reported),
        cmocka_unit_test(limits_and_overflow_are_refused),
        cmocka_unit_test(other_text_is_not_claimed),
        cmocka_unit_test(inlined_functions_are_exported_as_frames),
        cmocka_unit_test(cost_without_stacks_is_exported_by_function),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
