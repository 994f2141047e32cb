#include "tests/unit/support/unit.h"

#include "parsers/base/buffer.h"
#include "parsers/formats/valgrind/probe.h"

#define HEADER "cmd: ./p\nevents: Ir\n"

/* "name file:line=cost" for each function, in order. */
static void assert_functions(const char *text, const char *expected)
{
    struct diag diag = {0};
    struct profile *profile = read_text(text, &diag);
    assert_non_null(profile);
    assert_int_equal(diag.messages.count, 0);
    struct buffer listed = {0};
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.at[id];
        long long cost = 0;
        for (uint32_t i = 0; i < profile->locations.count; i++)
            cost += profile->locations.at[i].function == id ? *costs_read(&profile->self, i) : 0;
        if (id != UNKNOWN || cost)
            buffer_printf(&listed, "%s %s:%u=%lld;", function->name,
                          profile->files.at[function->file].path, function->line, cost);
    }
    assert_string_equal(buffer_string(&listed), expected);
    buffer_free(&listed);
    profile_free(profile);
    diag_free(&diag);
}

static void inlined_headers_join_the_source_file(void **state)
{
    (void)state;
    assert_functions(HEADER "fl=a.h\nfn=f\n1 1\n2 1\n3 1\nfl=b.c\nfn=f\n0 5\n20 10\nsummary: 18\n",
                     "f b.c:20=18;");
}

static void static_namesakes_stay_apart(void **state)
{
    (void)state;
    assert_functions(HEADER "fl=a.c\nfn=f\n1 1\nfl=b.c\nfn=f\n2 2\nfl=c.h\nfn=f\n3 4\n"
                            "fl=???\nfn=f\n0 8\nsummary: 15\n",
                     "f a.c:1=1;f b.c:2=2;f c.h:3=4;f :0=8;");
}

static void without_a_compiled_file_the_home_has_most_lines(void **state)
{
    (void)state;
    assert_functions(HEADER "fl=/rustc/1/ptr.rs\nfn=p::f\n1 1\n2 1\n3 1\nfl=lib.rs\nfn=p::f\n9 50\n"
                            "fl=main.rs\nfn=p::f\n4 1\n5 1\nsummary: 55\n",
                     "p::f main.rs:4=55;");
}

static void names_are_taken_as_written(void **state)
{
    (void)state;
    assert_functions(HEADER "fl=a.c\nfn=f'2\n1 1\nfl=???\nfn=???\n0 2\nsummary: 3\n",
                     " :0=2;f'2 a.c:1=1;");
}

static void a_command_may_hold_any_line(void **state)
{
    (void)state;
    assert_functions("cmd: sh -c a\nfn=b\n12 c\n\nevents: Ir\nfl=a.c\nfn=f\n1 1\nsummary: 1\n",
                     "f a.c:1=1;");
}

static void joined_files_add_up(void **state)
{
    (void)state;
    assert_functions(HEADER "fl=a.c\nfn=f\n1 1\nsummary: 1\n" HEADER
                            "fl=a.c\nfn=f\n1 2\nsummary: 2",
                     "f a.c:1=3;");
}

static void damage_is_noticed(void **state)
{
    (void)state;
    static const struct {
        const char *text, *warning;
    } cases[] = {
        {HEADER "fl=a.c\nfn=f\n1 50\n", "'summary:' line is missing"},
        {HEADER "fl=a.c\nfn=f\n1 50\n2 3", "unfinished"},
        {HEADER "fl=a.c\nfn=f\n1 50\nsummary: 5", "unfinished"},
        {HEADER "fl=a.c\nfn=f\n1 50\nsummary: 60\n", "add up to 50"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct diag diag = {0};
        struct profile *profile = read_text(cases[i].text, &diag);
        assert_non_null(profile_partial(profile));
        assert_true(was_reported(&diag, cases[i].warning));
        assert_int_equal(total_of(profile, "Ir"), 50);
        profile_free(profile);
        diag_free(&diag);
    }
}

static void only_one_of_the_two_probes_bids(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        bool cachegrind, callgrind;
    } cases[] = {
        {HEADER, true, false},
        {"desc: I1 cache: 1 B\n" HEADER "fl=a.c\nfn=(below main)\n1 1\n", true, false},
        {"events: Ir\nfl=a.c\nfn=f\n1 1\nsummary: 1\n", true, false},
        {"events: Ir\nfl=a.c\nfn=f\n1 1\n", false, true},
        {"events: ns\nsummary: 1\nfl=a.py\nfn=f\n1 1\n", false, true},
        {HEADER "fl=(1) a.c\n", false, true},
        {HEADER "fl=a.c\nfn=f\n1 1\ncfn=g\n", false, true},
        {"version: 0.9.6\ncmd: a.php\npart: 1\nevents: Time\n", false, true},
        {"Some prose\nevents: many\n", false, false},
        {"main;f 1\n", false, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(probe_cachegrind(span_of(cases[i].text)) != BID_NONE, cases[i].cachegrind);
        assert_int_equal(probe_callgrind(span_of(cases[i].text)) != BID_NONE, cases[i].callgrind);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inlined_headers_join_the_source_file),
        cmocka_unit_test(static_namesakes_stay_apart),
        cmocka_unit_test(without_a_compiled_file_the_home_has_most_lines),
        cmocka_unit_test(names_are_taken_as_written),
        cmocka_unit_test(a_command_may_hold_any_line),
        cmocka_unit_test(joined_files_add_up),
        cmocka_unit_test(damage_is_noticed),
        cmocka_unit_test(only_one_of_the_two_probes_bids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
