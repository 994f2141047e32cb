#include "annotate/analysis/diff/comparison.h"
#include "annotate/analysis/diff/fairness.h"
#include "parsers/model/builder.h"
#include "tests/unit/support/unit.h"

struct fixture {
    struct study studies[SIDES];
    struct metrics metrics;
    struct comparison *comparison;
    struct changes changes;
    struct diag diag;
    struct buffer text;
    struct arena arena;
};

static int set_up(void **state)
{
    *state = memory_zeroed(1, sizeof(struct fixture));
    return 0;
}

static void clear(struct fixture *f)
{
    comparison_free(f->comparison);
    free(f->metrics.at);
    study_free(&f->studies[SIDE_OLD]);
    study_free(&f->studies[SIDE_NEW]);
    diag_free(&f->diag);
    buffer_free(&f->text);
    arena_free(&f->arena);
    *f = (struct fixture){0};
}

static int tear_down(void **state)
{
    clear(*state);
    free(*state);
    return 0;
}

/* `source` is the text of the profile's first file, or NULL. */
static struct profile *load(struct fixture *f, enum side side, const char *text, const char *source)
{
    struct profile *profile = read_text(text, &f->diag);
    assert_non_null(profile);
    if (source)
        build_source_text(profile, 1, span_of(source));
    assert_true(study_add(&f->studies[side], profile, &f->diag));
    return profile;
}

static void compare(struct fixture *f)
{
    const struct study *studies[] = {&f->studies[SIDE_OLD], &f->studies[SIDE_NEW]};
    assert_true(metrics_pair(&f->metrics, studies, &f->diag));
    const struct metric *metric = metrics_find(&f->metrics, NULL, &f->text);
    assert_non_null(metric);
    fairness_report(metric, studies, &f->diag);
    f->comparison = comparison_new(metric, NULL);
    f->changes = comparison_measure(f->comparison, metric, (struct cost_filter){0}, &f->arena);
}

/* Each row as "OLD>NEW status delta", or "FUNCTION status delta" if it has no line. */
static void assert_lines(struct fixture *f, const char *expected)
{
    compare(f);
    for (uint32_t id = 0; id < f->comparison->lines.count; id++) {
        const struct compared_line *line = &f->comparison->lines.at[id];
        if (line->lineless_in == NO_ID)
            buffer_printf(&f->text, "%u>%u", line->line[SIDE_OLD], line->line[SIDE_NEW]);
        else
            buffer_add_string(&f->text, f->comparison->functions.at[line->function].name);
        buffer_printf(&f->text, " %s %+d; ", linemap_status_name(line->status),
                      (int)diff_delta(&f->changes.lines[id]));
    }
    assert_span_is(span_trim(buffer_span(&f->text)), expected);
}

static enum code_status status_of(const struct fixture *f, const char *name)
{
    ARRAY_EACH (function, f->comparison->functions)
        if (strcmp(function->name, name) == 0)
            return function->status;
    fail();
    return CODE_SAME;
}

#define HEAD "# callgrind format\nevents: Ir\n"
#define OLD_TEXT "int f() {\n    return slow(n);\n}\nint g() {\n    return 1;\n}\n"
#define NEW_TEXT "int g() {\n    return 1;\n}\nint f() {\n    return fast(n);\n}\n"
#define OLD_RUN HEAD "fl=/one/a.c\nfn=f\n1 3\n2 100\nfn=g\n5 7\n"
#define NEW_RUN HEAD "fl=/two/b.c\nfn=f.isra.0\n4 3\n5 40\nfn=g\n2 7\n"

static void follows_lines_through_a_move_a_rename_and_a_clone(void **state)
{
    load(*state, SIDE_OLD, OLD_RUN, OLD_TEXT);
    load(*state, SIDE_NEW, NEW_RUN, NEW_TEXT);
    assert_lines(*state, "1>4 same +0; 2>5 changed -60; 5>2 same +0;");
    assert_int_equal(status_of(*state, "f"), CODE_CHANGED);
    assert_int_equal(status_of(*state, "g"), CODE_SAME);
}

static void stays_with_functions_without_the_old_text(void **state)
{
    load(*state, SIDE_OLD, OLD_RUN, NULL);
    load(*state, SIDE_NEW, NEW_RUN, NEW_TEXT);
    assert_lines(*state, "f same -60; g same +0;");
}

static void does_not_follow_a_stale_text(void **state)
{
    load(*state, SIDE_OLD, OLD_RUN, OLD_TEXT)->files.at[1].doubt = SOURCE_NEWER;
    load(*state, SIDE_NEW, NEW_RUN, NEW_TEXT);
    assert_lines(*state, "f same -60; g same +0;");
}

static void sees_that_the_old_side_was_given_the_new_text(void **state)
{
    const char *text = "a;\nb;\nc;\nd;\n";
    load(*state, SIDE_OLD, HEAD "fl=a.c\nfn=f\n1 1\n2 50\n3 1\n", text);
    load(*state, SIDE_NEW, HEAD "fl=a.c\nfn=f\n2 1\n3 50\n4 1\n", text);
    assert_lines(*state, "f same +0;");
}

static void sees_that_texts_and_profiles_disagree_on_a_shift(void **state)
{
    load(*state, SIDE_OLD, HEAD "fl=a.c\nfn=f\n2 1\n3 50\n4 1\n", "a;\nb;\nc;\nd;\n");
    load(*state, SIDE_NEW, HEAD "fl=a.c\nfn=f\n2 1\n3 50\n4 1\n", "x;\na;\nb;\nc;\nd;\n");
    assert_lines(*state, "f same +0;");
}

static void a_function_may_hand_its_name_to_a_new_one_of_its_shape(void **state)
{
    load(*state, SIDE_OLD, HEAD "fl=a.c\nfn=f\n1 1\n2 50\n3 1\n", "a;\nb;\nc;\n");
    load(*state, SIDE_NEW, HEAD "fl=a.c\nfn=g\n1 1\n2 50\n3 1\nfn=f\n4 1\n5 2\n6 1\n",
         "a;\nb;\nc;\nx;\ny;\nz;\n");
    compare(*state);
    assert_int_equal(((struct fixture *)*state)->comparison->files.at[1].matching, LINES_BY_TEXT);
}

static void pairs_by_number_where_nothing_suggests_an_edit(void **state)
{
    load(*state, SIDE_OLD, HEAD "fl=a.c\nfn=f\n0 2\n1 3\n2 100\n", NULL);
    load(*state, SIDE_NEW, HEAD "fl=a.c\nfn=f\n0 3\n1 3\n2 150\n", NULL);
    assert_lines(*state, "f same +1; 1>1 same +0; 2>2 same +50;");
}

static void a_rebuilt_program_is_a_sign_of_an_edit(void **state)
{
    load(*state, SIDE_OLD, HEAD "ob=p\nfl=a.c\nfn=f\n1 3\n", NULL)->objects.at[1].build_id = "aa";
    load(*state, SIDE_NEW, HEAD "ob=p\nfl=a.c\nfn=f\n1 4\n", NULL)->objects.at[1].build_id = "bb";
    assert_lines(*state, "f same +1;");
}

static void a_function_that_did_not_run_is_not_removed(void **state)
{
    load(*state, SIDE_OLD, HEAD "fl=a.c\nfn=f\n1 1\nfn=idle\n2 1\nfn=id\n3 1\n",
         "f() {}\nidle() {}\nid() {}\n");
    load(*state, SIDE_NEW, HEAD "fl=a.c\nfn=f\n1 1\n", "f() {}\nidle() {}\n");
    compare(*state);
    assert_int_equal(status_of(*state, "idle"), CODE_SAME);
    assert_int_equal(status_of(*state, "id"), CODE_REMOVED);
}

static void one_build_has_the_same_functions_in_every_run(void **state)
{
    load(*state, SIDE_OLD, HEAD "ob=p\nfn=f\n0 3\n", NULL)->objects.at[1].build_id = "aa";
    load(*state, SIDE_NEW, HEAD "ob=p\nfn=g\n0 4\nob=q\nfn=h\n0 5\n", NULL)
        ->objects.at[1]
        .build_id = "aa";
    assert_lines(*state, "g same +4; h added +5; f same -3;");
}

static void keeps_namesakes_apart(void **state)
{
    load(*state, SIDE_OLD, HEAD "fl=/o/x/u.c\nfn=f\n0 10\nfl=/o/y/u.c\nfn=f\n0 200\nfn=h\n0 1\n",
         NULL);
    load(*state, SIDE_NEW, HEAD "fl=/n/y/u.c\nfn=f\n0 202\nfl=/n/x/u.c\nfn=f\n0 11\nfn=k\n0 5\n",
         NULL);
    assert_lines(*state, "f same +2; f same +1; k added +5; h removed -1;");
}

static void brings_scales_together_and_tests_samples(void **state)
{
    struct fixture *f = *state;
    load(f, SIDE_OLD, "main;a 1000\nmain;b 3\nmain;c 500\n", NULL);
    load(f, SIDE_NEW, "main;a 1021.5\nmain;b 6\nmain;c 1000\n", NULL);
    assert_lines(f, "a same +215; b same +30; c same +5000;");
    assert_int_equal(f->comparison->metric->scale, 1);
    assert_int_equal(f->changes.lines[0].verdict, VERDICT_NOISE);
    assert_int_equal(f->changes.lines[1].verdict, VERDICT_NOISE);
    assert_int_equal(f->changes.lines[2].verdict, VERDICT_WORSE);
    assert_true(was_reported(&f->diag, "not a period"));
}

static void a_large_change_is_real_whatever_the_rest_did(void **state)
{
    static const char *const runs[] = {"main;a 12000\nmain;b 10000\n",
                                       "main;a 12000\nmain;b 12000\n"};
    struct fixture *f = *state;
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        load(f, SIDE_OLD, "main;a 10000\nmain;b 10000\n", NULL);
        load(f, SIDE_NEW, runs[i], NULL);
        compare(f);
        assert_int_equal(f->changes.total.verdict, VERDICT_WORSE);
        assert_int_equal(f->changes.lines[0].verdict, VERDICT_WORSE);
        clear(f);
    }
}

static void refuses_a_change_that_overflows(void **state)
{
    struct fixture *f = *state;
    load(f, SIDE_OLD, "main;a 9000000000000000000\n", NULL);
    load(f, SIDE_NEW, "main;a 1.5\n", NULL);
    const struct study *studies[] = {&f->studies[SIDE_OLD], &f->studies[SIDE_NEW]};
    assert_false(metrics_pair(&f->metrics, studies, &f->diag));
    assert_true(was_reported(&f->diag, "overflows"));
}

/* Returns the total. */
static int64_t load_random(struct fixture *f, enum side side, unsigned short seed[3])
{
    struct profile *profile = profile_new(producer_named("callgrind"), DETAIL_LINES, "random");
    build_event(profile, SPAN("Ir"), EVENT_EXACT);
    int64_t total = 0;
    for (long left = nrand48(seed) % 60; left > 0; left--) {
        const char *path =
            arena_printf(&f->arena, "d%ld/%ld.c", nrand48(seed) % 2, nrand48(seed) % 3);
        const char *name = arena_printf(&f->arena, "f%ld%s", nrand48(seed) % 6,
                                        nrand48(seed) % 4 ? "" : ".part.0");
        uint32_t file = nrand48(seed) % 9 ? build_file(profile, span_of(path)) : UNKNOWN;
        struct location location = {.function =
                                        build_function(profile, span_of(name), file, UNKNOWN),
                                    .file = file,
                                    .line = (uint32_t)nrand48(seed) % 13};
        int64_t cost = nrand48(seed) % 1000 - 50;
        assert_true(build_self(profile, build_location(profile, location), &cost));
        total += cost;
    }
    for (uint32_t file = 1; file < profile->files.count; file++) {
        f->text.size = 0;
        for (long left = 11 + nrand48(seed) % 9; left > 0; left--)
            buffer_printf(&f->text, "x = y%ld;\n", nrand48(seed) % 20);
        if (nrand48(seed) % 5)
            build_source_text(profile, file, buffer_span(&f->text));
    }
    assert_true(study_add(&f->studies[side], profile, &f->diag));
    return total;
}

static void assert_adds_up(const struct change *rows, uint32_t count, const int64_t totals[SIDES])
{
    struct change sum = {0};
    for (uint32_t i = 0; i < count; i++)
        diff_add_change(&sum, &rows[i]);
    assert_memory_equal(sum.cost, totals, sizeof sum.cost);
}

static void rows_always_add_up_to_the_totals(void **state)
{
    struct fixture *f = *state;
    unsigned short seed[3] = {3, 1, 4};
    for (int round = 0; round < 500; round++) {
        int64_t totals[SIDES];
        totals[SIDE_OLD] = load_random(f, SIDE_OLD, seed);
        totals[SIDE_NEW] = load_random(f, SIDE_NEW, seed);
        compare(f);
        assert_adds_up(&f->comparison->metric->total, 1, totals);
        assert_adds_up(f->changes.functions, f->comparison->functions.count, totals);
        assert_adds_up(f->changes.lines, f->comparison->lines.count, totals);
        clear(f);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(follows_lines_through_a_move_a_rename_and_a_clone),
        TEST(stays_with_functions_without_the_old_text),
        TEST(does_not_follow_a_stale_text),
        TEST(sees_that_the_old_side_was_given_the_new_text),
        TEST(sees_that_texts_and_profiles_disagree_on_a_shift),
        TEST(a_function_may_hand_its_name_to_a_new_one_of_its_shape),
        TEST(pairs_by_number_where_nothing_suggests_an_edit),
        TEST(a_rebuilt_program_is_a_sign_of_an_edit),
        TEST(a_function_that_did_not_run_is_not_removed),
        TEST(one_build_has_the_same_functions_in_every_run),
        TEST(keeps_namesakes_apart),
        TEST(brings_scales_together_and_tests_samples),
        TEST(a_large_change_is_real_whatever_the_rest_did),
        TEST(refuses_a_change_that_overflows),
        TEST(rows_always_add_up_to_the_totals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
