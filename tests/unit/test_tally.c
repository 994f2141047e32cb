#include "tests/unit/support/unit.h"

#include "annotate/analysis/tally/tables.h"
#include "parsers/base/cycles.h"
#include "parsers/model/builder.h"

#define VALGRIND "# callgrind format\ncreator: callgrind-3.19.0\nevents: Ir\n"
#define UNMARKED "events: Ticks\nfl=a.c\n"

struct fixture {
    struct study study;
    struct tally *tally;
};

static int set_up(void **state)
{
    *state = memory_zeroed(1, sizeof(struct fixture));
    return 0;
}

static int tear_down(void **state)
{
    struct fixture *fixture = *state;
    tally_free(fixture->tally);
    study_free(&fixture->study);
    free(fixture);
    return 0;
}

static struct profile *add_input(struct fixture *fixture, const char *text)
{
    struct diag diag = {0};
    struct profile *profile = read_text(text, &diag);
    assert_non_null(profile);
    assert_true(study_add(&fixture->study, profile, &diag));
    assert_int_equal(diag.messages.count, 0);
    return fixture->study.profiles.at[fixture->study.profiles.count - 1];
}

static const struct tally *tally_of(struct fixture *fixture)
{
    return fixture->tally = tally_new(&fixture->study, TALLY_GROUPS | TALLY_CALLS);
}

static uint32_t function_named(const struct tally *tally, const char *name)
{
    uint32_t found = NO_ID;
    for (uint32_t id = 0; id < tally->functions.count; id++) {
        if (strcmp(tally->functions.at[id].name, name) == 0) {
            assert_int_equal(found, NO_ID);
            found = id;
        }
    }
    assert_int_not_equal(found, NO_ID);
    return found;
}

static void assert_inclusive(const struct tally *tally, const char *name, int64_t cost,
                             bool estimated)
{
    uint32_t id = function_named(tally, name);
    assert_int_equal(costs_read(&tally->function_inclusive, id)[0], cost);
    assert_int_equal(part_set_bits(tally->functions.at[id].estimated_by), estimated);
}

static uint32_t line_in(const struct tally *tally, const char *path, uint32_t number)
{
    for (uint32_t file = 0; file < tally->files.count; file++)
        if (strcmp(tally->files.at[file].path, path) == 0)
            return tally_find_line(tally, file, number);
    return NO_ID;
}

/* Makes the code on one line the body of `name`, inlined at another line. */
static void inline_line(struct profile *profile, uint32_t line, const char *name, uint32_t at)
{
    for (uint32_t id = 0, count = profile->locations.count; id < count; id++) {
        struct location location = profile->locations.at[id], outer = location;
        if (location.line != line)
            continue;
        outer.line = at;
        location.inlined_at = build_location(profile, outer);
        location.function = build_function(profile, span_of(name), location.file, UNKNOWN);
        profile->locations.at[id] = location;
    }
}

/* main -> f -> g -> f -> g -> leaf, each with a cost of 10. */
static void a_member_of_a_cycle_is_capped_by_the_whole(void **state)
{
    add_input(*state, UNMARKED "fn=main\n1 10\ncfn=f\ncalls=1 2\n1 50\n"
                               "fn=f\n2 20\ncfn=g\ncalls=2 3\n2 60\n"
                               "fn=g\n3 20\ncfn=f\ncalls=1 2\n3 30\ncfn=leaf\ncalls=1 4\n3 10\n"
                               "fn=leaf\n4 10\n");
    const struct tally *tally = tally_of(*state);
    assert_inclusive(tally, "main", 60, false);
    assert_inclusive(tally, "f", 50, true);
    assert_inclusive(tally, "g", 50, true);
    assert_int_equal(tally_call_count(tally, &tally->function_calls, function_named(tally, "f"), 0),
                     2);
}

/* Three activations of walk, each with 1 of its own and 10 in step, which makes the call. */
static void inlined_code_counts_recursion_once(void **state)
{
    struct profile *profile =
        add_input(*state, VALGRIND "fl=a.c\nfn=main\n1 1000\ncfn=walk\ncalls=1 1\n1 33\n"
                                   "fn=walk\n10 1\n20 10\ncfn=walk'2\ncalls=1 1\n20 22\n"
                                   "fn=walk'2\n10 2\n20 20\ncfn=walk'2\ncalls=1 1\n20 11\n"
                                   "totals: 1033\n");
    inline_line(profile, 20, "step", 11);
    const struct tally *tally = tally_of(*state);
    assert_inclusive(tally, "walk", 33, false);
    assert_inclusive(tally, "step", 32, true);
    assert_int_equal(costs_read(&tally->function_self, function_named(tally, "step"))[0], 0);
    assert_int_equal(costs_read(&tally->line_inclusive, line_in(tally, "a.c", 11))[0], 32);
}

/* Line 7 of the header is in both outer and inner, and line 8 in two that never meet. */
static void a_line_that_a_call_may_come_back_to_is_an_estimate(void **state)
{
    add_input(*state, UNMARKED
              "fn=outer\n1 1\nfi=a.h\n7 1\ncfi=a.c\ncfn=inner\ncalls=1 1\n7 9\n"
              "fl=a.c\nfn=inner\n2 1\nfi=a.h\n7 2\n8 1\ncfi=a.c\ncfn=leaf\ncalls=1 1\n8 5\n"
              "fl=a.c\nfn=other\n3 1\nfi=a.h\n8 1\ncfi=a.c\ncfn=leaf\ncalls=1 1\n8 5\n"
              "fl=a.c\nfn=leaf\n4 10\n");
    const struct tally *tally = tally_of(*state);
    assert_true(tally->lines.at[line_in(tally, "a.h", 7)].estimated_by);
    assert_false(tally->lines.at[line_in(tally, "a.h", 8)].estimated_by);
    assert_int_equal(costs_read(&tally->line_inclusive, line_in(tally, "a.h", 8))[0], 12);
}

static void tools_join_by_stem_and_path_suffix(void **state)
{
    add_input(*state, VALGRIND "fl=/src/app/a.cpp\nfn=Oar::pull(int)\n5 100\nfn=row(int)\n7 20\n"
                               "fn=row(char)\n9 3\n"
                               "totals: 123\n");
    add_input(*state, "File,Line,Function,Hits\napp/a.cpp,5,Oar::pull,4\nb.cpp,1,row,6\n");
    const struct tally *tally = tally_of(*state);
    const int64_t *pull =
        costs_read(&tally->function_self, function_named(tally, "Oar::pull(int)"));
    assert_int_equal(pull[0], 100);
    assert_int_equal(pull[1], 4);
    assert_int_equal(costs_read(&tally->line_self, line_in(tally, "/src/app/a.cpp", 5))[1], 4);
    assert_int_equal(costs_read(&tally->function_self, function_named(tally, "row"))[1], 6);
}

static void a_doubtful_match_is_no_match(void **state)
{
    add_input(*state, VALGRIND "fl=x/util.c\nfn=init\n5 100\nfl=y/util.c\nfn=init\n5 20\n"
                               "totals: 120\n");
    add_input(*state, "File,Line,Function,Hits\nutil.c,5,init,4\n");
    const struct tally *tally = tally_of(*state);
    assert_int_equal(tally->files.count, 1 + 3);
    assert_int_equal(tally->functions.count, 1 + 3);
    assert_string_equal(tally->files.at[1].label, "x/util.c");
}

static void cost_with_no_place_is_row_0(void **state)
{
    add_input(*state, VALGRIND "fl=???\nfn=???\n0 5\nfl=a.c\nfn=f\n0 20\n3 100\n"
                               "totals: 125\n");
    const struct tally *tally = tally_of(*state);
    assert_int_equal(costs_read(&tally->function_self, UNKNOWN)[0], 5);
    assert_int_equal(costs_read(&tally->file_self, UNKNOWN)[0], 5);
    assert_int_equal(costs_read(&tally->line_self, UNKNOWN)[0], 25);
    assert_int_equal(costs_read(&tally->object_self, UNKNOWN)[0], 125);
}

static void components_come_callees_first(void **state)
{
    (void)state;
    static const struct edge edges[] = {{0, 1}, {1, 2}, {2, 1}, {2, 3}, {3, 3}, {0, 4}, {4, 2}};
    uint32_t *components = cycles_find(5, edges, COUNT_OF(edges));
    assert_memory_equal(components, ((uint32_t[]){3, 1, 1, 0, 2}), 5 * sizeof *components);
    free(components);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_member_of_a_cycle_is_capped_by_the_whole),
        TEST(inlined_code_counts_recursion_once),
        TEST(a_line_that_a_call_may_come_back_to_is_an_estimate),
        TEST(tools_join_by_stem_and_path_suffix),
        TEST(a_doubtful_match_is_no_match),
        TEST(cost_with_no_place_is_row_0),
        TEST(components_come_callees_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
