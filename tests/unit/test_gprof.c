#include "tests/unit/support/unit.h"

#include "parsers/base/buffer.h"

#define FLAT_HEADING                                                                               \
    "  %   cumulative   self              self     total\n"                                        \
    " time   seconds   seconds    calls  ms/call  ms/call  name\n"
#define FLAT "Flat profile:\n\nEach sample counts as 0.01 seconds.\n" FLAT_HEADING
#define GRAPH "\f\n\t\t\tCall graph\n\nindex % time    self  children    called     name\n"
#define RULE "-----------------------------------------------\n"

#define WALK_FLAT                                                                                  \
    FLAT " 75.00      0.75     0.75        3   250.00   250.00  walk\n"                            \
         " 25.00      1.00     0.25                             main\n"
#define MAIN_ENTRY                                                                                 \
    "                                                 <spontaneous>\n"                             \
    "[1]    100.0    0.25    0.75                 main [1]\n"                                      \
    "                0.75    0.00       3/3           walk [2]\n"
#define WALK_ENTRY                                                                                 \
    "                                  42             walk [2]\n"                                  \
    "                0.75    0.00       3/3           main [1]\n"                                  \
    "[2]     75.0    0.75    0.00       3+42      walk [2]\n"                                      \
    "                                  42             walk [2]\n"
#define WALK WALK_FLAT GRAPH MAIN_ENTRY RULE WALK_ENTRY RULE

struct fixture {
    struct diag diag;
    struct profile *profile;
};

static int set_up(void **state)
{
    *state = memory_zeroed(1, sizeof(struct fixture));
    return 0;
}

static int tear_down(void **state)
{
    struct fixture *fixture = *state;
    profile_free(fixture->profile);
    diag_free(&fixture->diag);
    free(fixture);
    return 0;
}

static const struct profile *attempt(void **state, const char *text)
{
    tear_down(state);
    set_up(state);
    struct fixture *fixture = *state;
    return fixture->profile = read_text(text, &fixture->diag);
}

static const struct diag *diag_of(void **state)
{
    return &((struct fixture *)*state)->diag;
}

static const struct profile *read_whole(void **state, const char *text)
{
    const struct profile *profile = attempt(state, text);
    assert_non_null(profile);
    assert_int_equal(diag_of(state)->messages.count, 0);
    assert_ptr_equal(profile->producer, producer_named("gprof"));
    return profile;
}

static int64_t hundredths(const struct profile *profile, int64_t count)
{
    assert_true(decimal_units_at((struct decimal){count, profile->events.at[0].scale}, 2, &count));
    return count;
}

static int64_t self_of(const struct profile *profile, const char *name)
{
    return hundredths(profile, function_self(profile, profile->events.at[0].name, name));
}

static uint32_t function_named(const struct profile *profile, const char *name, const char *file)
{
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.at[id];
        if (strcmp(function->name, name) == 0 &&
            strcmp(profile->files.at[function->file].path, file) == 0)
            return id;
    }
    fail_msg("no function %s", name);
    return UNKNOWN;
}

static int64_t calls_to(const struct profile *profile, const char *name, const char *file)
{
    uint32_t function = function_named(profile, name, file);
    int64_t sum = 0;
    ARRAY_EACH (arc, profile->arcs)
        sum += arc->callee == function ? arc->count : 0;
    return sum;
}

static int64_t inclusive_of(const struct profile *profile, const char *name, const char *file)
{
    return hundredths(profile,
                      *costs_read(&profile->stated_inclusive, function_named(profile, name, file)));
}

static void both_tables_count_once(void **state)
{
    const struct profile *profile = read_whole(state, WALK);
    assert_int_equal(total_of(profile, "seconds"), 100);
    assert_int_equal(calls_to(profile, "walk", ""), 45);
    assert_int_equal(inclusive_of(profile, "main", ""), 100);
    assert_int_equal(profile->arcs.count, 2);
    assert_true(profile->inclusive_is_estimated);
    assert_float_equal(profile->events.at[0].period, 0.01, 1e-9);
}

static void flat_alone_has_calls_but_no_inclusive_time(void **state)
{
    const struct profile *profile = read_whole(state, WALK_FLAT);
    assert_int_equal(calls_to(profile, "walk", ""), 3);
    assert_int_equal(profile->arcs.at[0].site, UNKNOWN);
    assert_int_equal(profile->arc_costs.rows + profile->stated_inclusive.rows, 0);
}

static void graph_alone_takes_its_period_from_the_granularity(void **state)
{
    const struct profile *profile = read_whole(
        state,
        "granularity: each sample hit covers 2 byte(s) for 0.10% of 1.00 seconds\n" MAIN_ENTRY RULE
            WALK_ENTRY RULE);
    assert_int_equal(self_of(profile, "walk"), 75);
    assert_float_equal(profile->events.at[0].period, 0.001, 1e-9);
}

static void appended_reports_add_up(void **state)
{
    const struct profile *profile = read_whole(state, WALK WALK);
    assert_int_equal(self_of(profile, "walk"), 150);
    assert_int_equal(calls_to(profile, "walk", ""), 90);
    assert_int_equal(profile->functions.count, 1 + 2);
}

static void columns_may_overflow(void **state)
{
    const struct profile *profile = read_whole(
        state, FLAT "100.00 1234567.25 1234567.25 98765432101 12345678.00      inf  spin\n" GRAPH
                    "             1234567.25    0.00 98765432101/98765432101     main [3]\n"
                    "[10000 100.0 1234567.25    0.00 98765432101         spin [10000]\n" RULE);
    assert_int_equal(self_of(profile, "spin"), 123456725);
    assert_int_equal(calls_to(profile, "spin", ""), 98765432101);
    assert_int_equal(inclusive_of(profile, "main", ""), 123456725);
}

#define TWINS_FLAT                                                                                 \
    FLAT " 60.00      0.60     0.60        2   300.00   300.00  step\n"                            \
         " 40.00      1.00     0.40        7    57.14    57.14  step\n"
#define TWINS_GRAPH                                                                                \
    GRAPH "                0.40    0.00       7/7           main [3]\n"                            \
          "[1]     40.0    0.40    0.00       7         step [1]\n" RULE                           \
          "                0.60    0.00       2/2           main [3]\n"                            \
          "[2]     60.0    0.60    0.00       2         step [2]\n" RULE

static void static_functions_of_one_name_stay_apart(void **state)
{
    const struct profile *profile = read_whole(state, TWINS_FLAT);
    assert_int_equal(profile->functions.count, 1 + 2);
    assert_int_equal(profile->functions.at[2].twin, 1);

    profile = read_whole(state, TWINS_FLAT TWINS_GRAPH "\f\nIndex by function name\n\n"
                                                       "   [1] step (a.c)    [2] step (b.c)\n");
    assert_int_equal(calls_to(profile, "step", "a.c"), 7);
    assert_int_equal(line_self(profile, "seconds", "a.c", 0), 4);
    assert_int_equal(calls_to(profile, "step", "b.c"), 2);
    assert_int_equal(line_self(profile, "seconds", "b.c", 0), 6);
}

static void names_keep_their_brackets(void **state)
{
    static const char *const names[] = {"operator<< <int, 3>", "<A as B>::run", "f(int (&) [3])",
                                        "{anonymous}::g(char)", "inf_loop"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct buffer text = {0};
        buffer_printf(&text, "%s100.00      0.50     0.50            %s\n", FLAT, names[i]);
        assert_int_equal(self_of(read_whole(state, buffer_string(&text)), names[i]), 50);
        buffer_free(&text);
    }
}

static void lines_come_with_whole_paths(void **state)
{
    const struct profile *profile =
        read_whole(state, FLAT " 75.00  0.75  0.75     f(int) (C:/my (old) src/a.cc:5 @ 11a0)\n"
                               " 25.00  1.00  0.25     f(int) (C:/my (old) src/a.cc:5 @ 11b8)\n");
    assert_int_equal(line_self(profile, "seconds", "C:/my (old) src/a.cc", 5), 100);
    assert_int_equal(self_of(profile, "f(int)"), 100);
    assert_int_equal(profile->functions.count, 1 + 1);
}

static void a_starting_line_is_not_where_the_time_went(void **state)
{
    const struct profile *profile = read_whole(state, FLAT " 75.00  0.75  0.75   f (a.c:5)\n"
                                                           " 25.00  1.00  0.25   g (a.c:9)\n");
    assert_int_equal(line_self(profile, "seconds", "a.c", 0), 100);
    assert_int_equal(profile->functions.at[function_named(profile, "g", "a.c")].line, 9);

    profile = read_whole(state, FLAT " 75.00  0.75  0.75   f (a.c:5)\n"
                                     " 25.00  1.00  0.25   f (a.c:9)\n");
    assert_int_equal(line_self(profile, "seconds", "a.c", 9), 25);
}

static void headings_and_cycles_may_be_translated(void **state)
{
    const struct profile *profile = read_whole(
        state, "Jedes Muster zählt als 0.01 seconds.\n"
               "  %    kumulativ   Selbst            Selbst   Gesamt\n"
               " Zeit   seconds   seconds  Aufrufe  ms/Aufru ms/Aufru  Name\n"
               "100.00      0.25     0.25        2   125.00   125.00  ask\n\n"
               "[1]    100.0    0.25    0.00       1+1       <Zyklus 1 als Ganzes> [1]\n"
               "                0.25    0.00       2             ask <Zyklus 1> [2]\n" RULE
               "                                                 <spontan>\n"
               "[2]    100.0    0.25    0.00       2         ask <1. ciklus> [2]\n" RULE);
    assert_int_equal(total_of(profile, "seconds"), 25);
    assert_int_equal(calls_to(profile, "ask", ""), 2);
    assert_float_equal(profile->events.at[0].period, 0.01, 1e-9);
}

static void the_unit_is_the_files_own(void **state)
{
    const struct profile *profile =
        read_whole(state, "Flat profile:\n"
                          "  %      cycles     cycles    calls     /call      /call  name\n"
                          "           (K)        (K)                (K)        (K)\n"
                          "100.00    12.25      12.25       10      1.23       1.23  copy\n");
    assert_int_equal(total_of(profile, "cycles(K)"), 1225);
}

static void bsd_lists_functions_that_its_graph_omits(void **state)
{
    const struct profile *profile = read_whole(
        state, "granularity: each sample hit covers 4 byte(s) for 1.00% of 1.00 seconds\n"
               "\n" MAIN_ENTRY "\n" RULE "\n" WALK_ENTRY "\n" RULE "\n"
               "granularity: each sample hit covers 4 byte(s) for 0.50% of 2.00 seconds\n"
               "\n" FLAT_HEADING " 50.0   1.00   1.00                      mcount (9)\n"
               " 37.5   1.75   0.75   3  250.00  250.00  walk [2]\n"
               " 12.5   2.00   0.25                      main [1]\n");
    assert_int_equal(total_of(profile, "seconds"), 200);
    assert_int_equal(inclusive_of(profile, "mcount", ""), 100);
}

#define VTUNE                                                                                      \
    "Index  % CPU Time:Total  CPU Time:Self  CPU Time:Children  Name           Index\n"            \
    "-----  ----------------  -------------  -----------------  -------------  -----\n"            \
    "[0]    100.0             0.0            1.25               <spontaneous>  [0]\n"              \
    "                         0.25           1.0                  main         [1]\n\n"            \
    "                         0.25           1.0                  <spontaneous> [0]\n"             \
    "[1]    100.0             0.25           1.0                main           [1]\n"              \
    "                         1.0            0.0                  draw <cycle 1> [2]\n\n"          \
    "                         1.0            0.0                  main         [1]\n"              \
    "                                                             draw <cycle 1> [2]\n"            \
    "[2]    80.0              1.0            0.0                draw <cycle 1> [2]\n\n"

static void vtune_has_no_counts_and_no_rules(void **state)
{
    const struct profile *profile = read_whole(state, VTUNE "Index by function name\n");
    assert_int_equal(total_of(profile, "seconds"), 125);
    assert_int_equal(inclusive_of(profile, "main", ""), 125);
    assert_int_equal(profile->functions.count, 1 + 2);
}

static void damage_is_noticed(void **state)
{
    static const struct {
        const char *text, *evidence;
        int64_t walk;
    } cases[] = {
        {FLAT " 75.00  0.75  0.75  3  250.00  250.00  walk\n", "do not reach 100%", 75},
        {FLAT " 75.00  0.75  0.75  3  250.00  250.00  walk\n 25.00  1.0", "unfinished", 75},
        {FLAT " 75.00  0.75  0.75  walk\n 25.00  1.00  0.25    3  83.33", "unfinished", 75},
        {FLAT " 75.00  0.75  0.75  walk\n  5.00  1.00  0.05  main\n", "cumulative", 75},
        {FLAT, "no rows", 0},
        {WALK_FLAT GRAPH, "entries are missing", 75},
        {WALK_FLAT GRAPH MAIN_ENTRY, "not closed", 75},
        {WALK_FLAT GRAPH MAIN_ENTRY RULE, "entries are missing", 75},
        {GRAPH MAIN_ENTRY RULE, "entries are missing", 0},
        {VTUNE, "entries are missing", 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct profile *profile = attempt(state, cases[i].text);
        assert_non_null(profile);
        assert_non_null(profile_partial(profile));
        assert_true(was_reported(diag_of(state), cases[i].evidence));
        assert_int_equal(self_of(profile, "walk"), cases[i].walk);
    }
}

static void rounded_rows_stay_as_printed_with_a_note(void **state)
{
    enum {
        ROWS = 20
    };
    struct buffer text = {0};
    buffer_add_string(&text, FLAT);
    for (int i = 1; i <= ROWS; i++)
        buffer_printf(&text, "  5.00  %.2f  0.01  f%d\n", i * 0.006, i);
    assert_int_equal(total_of(attempt(state, buffer_string(&text)), "seconds"), ROWS);
    assert_true(was_reported(diag_of(state), "add up to 0.20 although it measured 0.12"));
    assert_int_equal(diag_of(state)->warnings, 0);
    buffer_free(&text);
}

static void a_stray_line_is_counted(void **state)
{
    const struct profile *profile =
        attempt(state, FLAT " 75.00  0.75  0.75  walk\nwarning: noise\n 25.00  1.00  0.25  main\n");
    assert_int_equal(profile_skipped_lines(profile), 1);
    assert_int_equal(total_of(profile, "seconds"), 100);
    assert_null(profile_partial(profile));
}

static void malformed_tables_are_refused(void **state)
{
    static const struct {
        const char *text, *cause;
    } cases[] = {
        {FLAT " 75.00  0.75  0.75  walk\n 25.00  1.00  0.2x  main\n", "malformed"},
        {FLAT " 75.00  0.75  0.7x  walk\n 25.00  1.00  0.25  main\n", "malformed"},
        {GRAPH MAIN_ENTRY WALK_ENTRY RULE, "dashes"},
        {GRAPH MAIN_ENTRY RULE MAIN_ENTRY RULE, "second entry"},
        {"Flat profile:\n\nEach sample counts as", "neither"},
        {FLAT " 50.00  1.00  9000000000000000000.00  a\n 50.00  2.00  9000000000000000000.00  b\n",
         "overflows"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(attempt(state, cases[i].text));
        assert_true(was_reported(diag_of(state), cases[i].cause));
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(both_tables_count_once),
        TEST(flat_alone_has_calls_but_no_inclusive_time),
        TEST(graph_alone_takes_its_period_from_the_granularity),
        TEST(appended_reports_add_up),
        TEST(columns_may_overflow),
        TEST(static_functions_of_one_name_stay_apart),
        TEST(names_keep_their_brackets),
        TEST(lines_come_with_whole_paths),
        TEST(a_starting_line_is_not_where_the_time_went),
        TEST(headings_and_cycles_may_be_translated),
        TEST(the_unit_is_the_files_own),
        TEST(bsd_lists_functions_that_its_graph_omits),
        TEST(vtune_has_no_counts_and_no_rules),
        TEST(damage_is_noticed),
        TEST(rounded_rows_stay_as_printed_with_a_note),
        TEST(a_stray_line_is_counted),
        TEST(malformed_tables_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
