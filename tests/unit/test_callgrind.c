#include "tests/unit/support/unit.h"

#include "annotate/load/formats.h"
#include "parsers/base/buffer.h"

#define VALGRIND "# callgrind format\ncreator: callgrind-3.19.0\n"
#define XDEBUG "version: 1\ncreator: xdebug 3.3.1 (PHP 8.2.7)\ncmd: a.php\nevents: Time_(10ns)\n"
#define PLAIN "events: Ticks\nfl=a.c\nfn=f\n"

struct fixture {
    struct diag diag;
    struct profile *profile;
};

static int set_up(void **state)
{
    *state = memory_zeroed(1, sizeof(struct fixture));
    return 0;
}

static void empty(struct fixture *fixture)
{
    profile_free(fixture->profile);
    diag_free(&fixture->diag);
    *fixture = (struct fixture){0};
}

static int tear_down(void **state)
{
    empty(*state);
    free(*state);
    return 0;
}

static const struct profile *read_at(struct fixture *fixture, struct span text, enum detail detail)
{
    empty(fixture);
    struct input *input = input_from_memory(text, "text", &fixture->diag);
    fixture->profile = formats_read(input, (struct format_request){.detail = detail});
    input_close(input);
    return fixture->profile;
}

static const struct profile *read_whole(struct fixture *fixture, const char *text)
{
    const struct profile *profile = read_at(fixture, span_of(text), DETAIL_INSTRUCTIONS);
    assert_string_equal(fixture->diag.messages.count ? fixture->diag.messages.at[0].text : "", "");
    assert_non_null(profile);
    assert_ptr_equal(profile->producer, producer_named("callgrind"));
    assert_null(profile_partial(profile));
    return profile;
}

static const struct function *callee(const struct profile *profile, uint32_t arc)
{
    assert_true(arc < profile->arcs.count);
    return &profile->functions.at[profile->arcs.at[arc].callee];
}

static const char *file_of(const struct profile *profile, const struct function *function)
{
    return profile->files.at[function->file].path;
}

static void only_self_cost_moves_the_base(void **state)
{
    const struct profile *profile =
        read_whole(*state, VALGRIND "positions: instr line\nevents: Ir\nob=(1) p\nfl=(1) a.c\n"
                                    "fn=(1) f\n0x100 10 1\ncfn=(2) g\ncalls=1 +64 +50\n+2 +7 500\n"
                                    "jcnd=3/8 +9 -4\n+3 +20\n+4 +1 2\ntotals: 3\n");
    assert_int_equal(line_self(profile, "Ir", "a.c", 11), 2);
    const struct location *site = &profile->locations.at[profile->arcs.at[0].site];
    assert_int_equal(site->line, 17);
    assert_int_equal(site->address, 0x102);
    assert_int_equal(site->address_kind, ADDRESS_LINKED);
    assert_int_equal(profile->jumps.at[0].target, 0x109);
    assert_int_equal(profile->jumps.at[0].taken, 3);
    assert_int_equal(profile->jumps.at[0].executed, 8);
}

static void jumps_as_the_manual_writes_them(void **state)
{
    const struct profile *profile = read_whole(*state, PLAIN "1 1\njcnd=8 3 5\n1\n");
    assert_int_equal(profile->jumps.at[0].taken, 3);
    assert_int_equal(profile->jumps.at[0].executed, 8);
}

static void code_in_no_object_has_run_time_addresses(void **state)
{
    const struct profile *profile =
        read_whole(*state, "positions: instr\nevents: Ir\nob=???\nfl=???\nfn=jit\n0x4000 0x10\n");
    assert_int_equal(total_of(profile, "Ir"), 16);
    assert_int_equal(profile->locations.at[1].address_kind, ADDRESS_RUN_TIME);
    assert_int_equal(profile->locations.at[1].line, 0);
    assert_int_equal(profile->files.count + profile->objects.count, 2);
}

static void contexts_fold_into_their_function(void **state)
{
    static const struct {
        const char *header, *written, *name;
        bool reentered;
    } cases[] = {
        {VALGRIND "events: Ir", "f'2", "f", true},
        {VALGRIND "events: Ir", "f'12'g'main", "f", true},
        {VALGRIND "events: Ir", "f'0x0000000000001100'main", "f", false},
        {VALGRIND "events: Ir", "f'lambda'main", "f", false},
        {VALGRIND "events: Ir", "A::get() &'main", "A::get() &", false},
        {VALGRIND "events: Ir", "operator<(A, A)'2", "operator<(A, A)", true},
        {VALGRIND "events: Ir", "<P<'a> as T>::next'2", "<P<'a> as T>::next", true},
        {VALGRIND "events: Ir", "go<fn() -> &'a u8>'main", "go<fn() -> &'a u8>", false},
        {VALGRIND "events: Ir", "f()::'lambda0'(int)::g()'f()", "f()::'lambda0'(int)::g()", false},
        {"events: Ir", "f'2", "f", true},
        {"events: ns", "<method 'pop' of 'list'>", "<method 'pop' of 'list'>", false},
        {"creator: yappi\nevents: Ir", "f'2", "f'2", false},
        {"positions: line instr\nevents: cpu(ms)", "f [1/2]", "f", false},
        {"events: ns", "f [1/2]", "f [1/2]", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer text = {0};
        buffer_printf(&text, "%s\nfn=%s\n%s 5\ntotals: 5\n", cases[i].header, cases[i].written,
                      strstr(cases[i].header, "instr") ? "1 1" : "1");
        const struct profile *profile = read_whole(*state, buffer_string(&text));
        assert_string_equal(profile->functions.at[1].name, cases[i].name);
        assert_int_equal(profile->locations.at[1].flags,
                         cases[i].reentered ? LOCATION_REENTERED : 0);
        buffer_free(&text);
    }
}

static void a_call_into_a_deeper_level_reenters(void **state)
{
    const struct profile *profile = read_whole(
        *state, VALGRIND
        "events: Ir\nfn=(1) f\n1 1\ncfn=(2) f'2\ncalls=1 1\n1 2\nfn=(2)\n1 2\ntotals: 3\n");
    assert_int_equal(profile->functions.count, 2);
    assert_true(profile->arcs.at[0].reenters);
    assert_int_equal(profile->locations.at[profile->arcs.at[0].site].flags, 0);
}

static void a_callee_is_found_despite_its_file_and_object(void **state)
{
    const struct profile *profile = read_whole(
        *state, PLAIN "cfn=omitted\ncalls=1 0\n1 1\ncfl=wrong.c\ncfn=misstated\ncalls=1 0\n1 1\n"
                      "cfn=twice\ncfi=c.c\ncalls=1 0\n1 1\ncfn=twice\ncalls=1 0\n2 1\n"
                      "ob=lib\nfl=b.c\nfn=omitted\n1 1\nfn=misstated\n1 1\nfn=twice\n1 1\n"
                      "fl=c.c\nfn=twice\n1 1\n");
    assert_string_equal(file_of(profile, callee(profile, 0)), "b.c");
    assert_string_equal(file_of(profile, callee(profile, 1)), "b.c");
    assert_string_equal(file_of(profile, callee(profile, 2)), "c.c");
    assert_string_equal(profile->objects.at[callee(profile, 2)->object].path, "lib");
    /* Two fit equally well, so neither is guessed. */
    assert_string_equal(file_of(profile, callee(profile, 3)), "a.c");
}

static void a_callee_without_cost_is_not_its_namesake(void **state)
{
    const struct profile *profile =
        read_whole(*state, VALGRIND "events: Ir\nob=p\nfl=???\nfn=0x1050\n0 1\n"
                                    "cob=libc\ncfn=0x1050\ncalls=1 0\n0 0\ntotals: 1\n");
    assert_string_equal(profile->objects.at[callee(profile, 0)->object].path, "libc");
}

static void lsprof_gives_files_with_fi(void **state)
{
    const struct profile *profile =
        read_whole(*state, "event: ns : Nanoseconds\nevents: ns\nsummary: 1\nfi=a.py\nfn=f\n3 5\n"
                           "cfn=g\ncfi=b.py\ncalls=2 7\n3 9\n\nfi=b.py\nfn=g\n7 9\n");
    assert_string_equal(file_of(profile, callee(profile, 0)), "b.py");
    assert_int_equal(callee(profile, 0)->line, 7);
    assert_int_equal(line_self(profile, "ns", "a.py", 3), 5);
    assert_string_equal(profile->events.at[0].unit, "ns");
}

static void a_function_in_pieces_starts_at_its_lowest_address(void **state)
{
    const struct profile *profile = read_whole(
        *state, "positions: instr line\nevents: Ir\nfl=a.c\nfn=f\n50 6 1\nfn=g\n90 20 1\n"
                "fn=f\n40 7 1\nfn=g\n95 5 1\n");
    assert_int_equal(profile->functions.at[1].line, 7);
    assert_int_equal(profile->functions.at[2].line, 20);
}

static void each_detail_keeps_the_start_and_the_files(void **state)
{
    static const char text[] = "positions: instr line\nevents: Ir\nfl=a.c\nfn=f\n1 0 1\nfi=b.h\n"
                               "2 2 10\nfe=a.c\n3 30 100\n4 30 100\n5 4 1000\nfi=c.h\n6 1 20\n"
                               "fi=b.h\n7 2 10\n";
    static const uint32_t locations[] = {3, 5, 7};
    for (int detail = DETAIL_FUNCTIONS; detail <= DETAIL_INSTRUCTIONS; detail++) {
        const struct profile *profile = read_at(*state, span_of(text), (enum detail)detail);
        assert_int_equal(profile->functions.at[1].line, 30);
        assert_int_equal(function_self(profile, "Ir", "f"), 1241);
        assert_int_equal(line_self(profile, "Ir", "b.h", detail ? 2 : 0), 20);
        assert_int_equal(profile->locations.count, 1 + locations[detail]);
    }
}

static void facts_and_units(void **state)
{
    const struct profile *profile =
        read_whole(*state, VALGRIND "cmd:  ./p -e one\n2 two\npart: 1\ndesc: I1 cache: 32768 B\n"
                                    "desc: D1 cache: \nevent: sysTime : sysTime (elapsed ms)\n"
                                    "events: Ir sysTime Memory_(bytes)\ntotals: 0\n");
    assert_string_equal(profile_fact(profile, FACT_COMMAND), "./p -e one 2 two");
    assert_string_equal(profile_fact(profile, FACT_CREATOR), "callgrind-3.19.0");
    assert_string_equal(profile_fact(profile, "I1 cache"), "32768 B");
    assert_null(profile_fact(profile, "D1 cache"));
    assert_string_equal(profile->events.at[0].unit, "");
    assert_string_equal(profile->events.at[1].unit, "ms");
    assert_string_equal(profile->events.at[2].unit, "bytes");
}

static void joined_files_may_reuse_numbers(void **state)
{
    const struct profile *profile =
        read_whole(*state, VALGRIND "events: Ir\nfn=(1) f\n1 1\ntotals: 1\n" VALGRIND
                                    "events: Ir\nfn=(1) g\n+1 2\ntotals: 2\n");
    assert_int_equal(function_self(profile, "Ir", "g"), 2);
    assert_int_equal(line_self(profile, "Ir", "", 1), 3);
}

static void huge_numbers_need_no_huge_tables(void **state)
{
    const struct profile *profile =
        read_whole(*state, "events: Ir\nfl=(4000000000) a.c\nfn=(4000000000) f\n2000000000 1\n"
                           "fn=(2) g\n1 1\nfn=(4000000000)\n2000000000 9223372036854775805\n");
    assert_int_equal(line_self(profile, "Ir", "a.c", 2000000000), INT64_MAX - 1);
}

static void whole_files_raise_no_alarm(void **state)
{
    static const char *const texts[] = {
        PLAIN "1 5",
        PLAIN "1 5\nann@lab:~$ \n",
        PLAIN "1\t5  \r\n\r\n  2 0\r\n",
        "events: Ticks\ntotals: 5\nfn=f\n1 5\n",
        VALGRIND "events: Ir\nsummary: 7\nfn=f\n1 5\ntotals: 5",
        VALGRIND "events: Ir\nfn=f\n1 5\ntotals: 5\n$ ",
        VALGRIND "part: 1\nevents: Ir\ntotals: 0\npart: 2\nevents: Ir\nfn=f\n1 5\ntotals: 5\n",
        XDEBUG "fn={main}\n\nsummary: 9\n\n1 5",
        XDEBUG "fn=f\n1 2\n\n==== NEW PROFILING FILE ====\n" XDEBUG "fn={main}\n1 3\nsummary: 3\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_int_equal(read_whole(*state, texts[i])->events.at[0].total, 5);
}

static void damaged_files_give_what_is_whole(void **state)
{
    static const struct {
        const char *text, *warning;
    } cases[] = {
        {VALGRIND "events: Ir\nfn=f\n1 5\n", "'totals:' line is missing"},
        {VALGRIND "events: Ir\nfn=f\n1 5\n2 12", "unfinished"},
        {VALGRIND "events: Ir\nfn=f\n1 5\ntotals: 5\npart: 2\n", "'totals:' line is missing"},
        {VALGRIND "events: Ir\nfn=f\n1 2\npart: 2\nfn=f\n1 3\ntotals: 3\n", "is missing"},
        {VALGRIND "events: Ir\nfn=f\n1 5\ntotals: 8\n",
         "gives 8 for Ir, but the costs add up to 5"},
        {VALGRIND "events: Ir Dr\nfn=f\n1 5 20\ntotals: 5 2", "unfinished"},
        {XDEBUG "fn=f\n1 5\n", "'summary:' line is missing"},
        {XDEBUG "fn=f\n1 5\nfn={main}\n\nsummary: 9\n", "no cost line"},
        {PLAIN "1 5\ncfn=g\ncalls=1 1\n", "no cost line"},
        {PLAIN "1 5\ncfn=g\n", "no cost line"},
        {PLAIN "1 5\ncf", "unfinished"},
        {PLAIN "1 5\n2 7 -", "unfinished"},
    };
    struct fixture *fixture = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct profile *profile = read_at(fixture, span_of(cases[i].text), DETAIL_FUNCTIONS);
        assert_non_null(profile);
        assert_non_null(profile_partial(profile));
        assert_true(was_reported(&fixture->diag, cases[i].warning));
        assert_int_equal(profile->events.at[0].total, 5);
    }
}

static void no_cut_of_a_valgrind_file_passes_for_whole(void **state)
{
    static const char text[] = VALGRIND "positions: instr line\nevents: Ir Dr\nsummary: 310 22\n"
                                        "fl=(1) a.c\nfn=(1) f\n0x10 1 100 11\njump=1 +2 *\n* *\n"
                                        "cfn=(2) g\ncalls=12 +9 +9\n* * 210 11\nfn=(2)\n"
                                        "+9 +9 210 11\n\ntotals: 310 22";
    for (size_t size = 1; size < sizeof text - 1; size++) {
        const struct profile *profile = read_at(*state, (struct span){text, size}, DETAIL_LINES);
        if (!profile)
            continue;
        int64_t total = profile->events.at[0].total;
        assert_non_null(profile_partial(profile));
        assert_true(total == 0 || total == 100 || total == 310);
    }
}

static void faults_are_refused_at_their_line(void **state)
{
    static const struct {
        const char *text;
        uint64_t line;
        const char *cause;
    } cases[] = {
        {PLAIN "1 5\n2 5x\n3 1\n", 5, "whole numbers"},
        {PLAIN "1 0.5\n", 4, "whole numbers"},
        {PLAIN "1 *\n", 4, "whole numbers"},
        {PLAIN "1 5 6\n", 4, "more counts"},
        {PLAIN "1 5\n-2 5\n", 5, "below 0"},
        {PLAIN "4294967296 5\n", 4, "above 4294967295"},
        {PLAIN "1 5\nSegmentation fault\n", 5, "expected a name"},
        {PLAIN "fn=(7)\n1 1\n", 4, "no earlier line"},
        {PLAIN "calls=1 1\n1 1\n", 4, "'cfn='"},
        {PLAIN "cfn=g\ncalls=-1 1\n1 1\n", 5, "after 'calls='"},
        {PLAIN "cfn=g\ncalls=1 1\nfn=g\n", 6, "cost of the call"},
        {PLAIN "jump=x\n", 4, "jump"},
        {PLAIN "1 9223372036854775808\n", 4, "overflows"},
        {PLAIN "1 99999999999999999999999\n", 4, "overflows"},
        {PLAIN "1 9223372036854775807\n1 1\n", 5, "overflows"},
        {PLAIN "1 9223372036854775807\nfn=g\n1 1\n", 6, "overflows"},
        {PLAIN "cfn=g\ncalls=1 1\n1 9223372036854775807\ncfn=g\ncalls=1 1\n1 1\n", 9, "overflows"},
        {PLAIN "1 1\npart: 2\nevents: Ticks Dr\n", 6,
         "(Ticks Dr) differ from those of the first (Ticks)"},
        {"events: Ir Ir\nfn=f\n", 1, "named twice"},
        {"positions: row\nevents: Ir\n", 1, "'positions:'"},
        {VALGRIND "fn=f\n1 1\n", 4, "'events:'"},
        {VALGRIND, 2, "'events:'"},
    };
    struct fixture *fixture = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(read_at(fixture, span_of(cases[i].text), DETAIL_FUNCTIONS));
        assert_true(was_reported(&fixture->diag, cases[i].cause));
        assert_int_equal(fixture->diag.messages.at[0].line, cases[i].line);
    }
}

static void a_run_may_cross_blocks_of_input(void **state)
{
    enum {
        LINES = 200000
    };
    struct buffer text = {0};
    buffer_add_string(&text, PLAIN);
    for (int i = 0; i < LINES; i++)
        buffer_add_string(&text, "+1 12\n");
    const struct profile *profile = read_at(*state, buffer_span(&text), DETAIL_LINES);
    assert_int_equal(total_of(profile, "Ticks"), 12 * LINES);
    assert_int_equal(line_self(profile, "Ticks", "a.c", LINES), 12);
    buffer_free(&text);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

static void gperftools_counts_samples_and_not_calls(void **state)
{
    const struct profile *profile =
        read_whole(*state, "events: Hits\n\nfl=(1) /src/loom.c\nfn=(1) weave\n9 12\n\n"
                           "fl=(1)\nfn=run\ncfl=(1)\ncfn=(1)\ncalls=12 9\n20 12\n\n");
    assert_int_equal(total_of(profile, "Hits"), 12);
    assert_int_equal(profile->call_count, 0);
    assert_int_equal(costs_read(&profile->arc_costs, 0)[0], 12);

    struct fixture *fixture = *state;
    assert_non_null(read_at(fixture,
                            SPAN("events: Hits\n\nfl=a.c\nfn=run\ncfl=??\ncfn=(1) operator new\n"
                                 "calls=3 0\n7 3\n\nfl=??\nfn=(2) operator\n0 3\n\n"),
                            DETAIL_LINES));
    assert_true(was_reported(&fixture->diag, "'operator new'"));
}

static void yappi_calls_from_the_first_line_in_microseconds(void **state)
{
    const struct profile *profile = read_whole(
        *state,
        "version: 1\ncreator: yappi\npid: 7\ncmd:  loom.py\npart: 1\n\nevents: Ticks\n\n"
        "fl=(0) loom.py\nfl=(1) loom.py\n\nfn=(0) run loom.py:11\nfn=(1) weave loom.py:2\n"
        "\nfl=(0)\nfn=(0)\n11 5\ncfl=(1)\ncfn=(1)\ncalls=4 0\n0 70\n\nfl=(1)\nfn=(1)\n2 70");
    assert_int_equal(total_of(profile, "Ticks"), 75);
    assert_string_equal(profile->events.at[0].unit, "us");
    assert_int_equal(profile->functions.count, 3);
    assert_int_equal(profile->call_count, 4);
    assert_int_equal(profile->locations.at[profile->arcs.at[0].site].line, 11);
}

static void pyprof2calltree_states_its_longest_call_as_the_summary(void **state)
{
    const struct profile *profile =
        read_whole(*state, "event: ns : Nanoseconds\nevents: ns\nsummary: 90\n"
                           "fl=loom.py\nfn=run\n11 20\ncfl=~\ncfn=<method 'sort' of 'list' objects>"
                           "\ncalls=2 0\n11 70\n\nfl=~\nfn=<method 'sort' of 'list' objects>\n"
                           "0 70\n\nfl=~\nfn=<built-in method time.time>\n0 5\n\n");
    assert_int_equal(total_of(profile, "ns"), 95);
    assert_string_equal(callee(profile, 0)->name, "<method 'sort' of 'list' objects>");
    assert_int_equal(function_self(profile, "ns", callee(profile, 0)->name), 70);
}

static void ruby_prof_leaves_the_file_of_a_native_method_empty(void **state)
{
    const struct profile *profile =
        read_whole(*state, "events: wall_time\n\nfl=/app/loom.rb\nfn=Loom/Frame::run\n3 20\n"
                           "cfl=\ncfn=Integer::times\ncalls=2 4\n4 70\n\n"
                           "fl=\nfn=Integer::times\n0 70\n\n");
    assert_int_equal(total_of(profile, "wall_time"), 90);
    assert_int_equal(profile->functions.count, 3);
    assert_int_equal(callee(profile, 0)->file, UNKNOWN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(only_self_cost_moves_the_base),
        TEST(jumps_as_the_manual_writes_them),
        TEST(code_in_no_object_has_run_time_addresses),
        TEST(contexts_fold_into_their_function),
        TEST(a_call_into_a_deeper_level_reenters),
        TEST(a_callee_is_found_despite_its_file_and_object),
        TEST(a_callee_without_cost_is_not_its_namesake),
        TEST(lsprof_gives_files_with_fi),
        TEST(a_function_in_pieces_starts_at_its_lowest_address),
        TEST(each_detail_keeps_the_start_and_the_files),
        TEST(facts_and_units),
        TEST(joined_files_may_reuse_numbers),
        TEST(huge_numbers_need_no_huge_tables),
        TEST(whole_files_raise_no_alarm),
        TEST(damaged_files_give_what_is_whole),
        TEST(no_cut_of_a_valgrind_file_passes_for_whole),
        TEST(faults_are_refused_at_their_line),
        TEST(a_run_may_cross_blocks_of_input),
        TEST(gperftools_counts_samples_and_not_calls),
        TEST(yappi_calls_from_the_first_line_in_microseconds),
        TEST(pyprof2calltree_states_its_longest_call_as_the_summary),
        TEST(ruby_prof_leaves_the_file_of_a_native_method_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
