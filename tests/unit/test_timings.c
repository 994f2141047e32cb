#include "annotate/analysis/statistics/significance.h"
#include "annotate/load/formats.h"
#include "annotate/render/templates.h"
#include "annotate/view/timings/tables.h"
#include "parsers/formats/timings/reader.h"
#include "tests/unit/support/unit.h"

#include <glob.h>
#include <math.h>

static bool recognises(const char *text)
{
    struct diag diag = {0};
    struct input *input = input_from_memory(span_of(text), "text", &diag);
    bool is_timings = !formats_recognise(input) && timings_recognise(input);
    assert_span_is(input_peek(input), text);
    assert_int_equal(diag.messages.count, 0);
    input_close(input);
    diag_free(&diag);
    return is_timings;
}

static void recognises_what_is_surely_timings(void **state)
{
    (void)state;
    assert_true(recognises("loading\nsort: 12.5 ms\ndone\n"));
    assert_true(recognises("sort: 1,250 ms\n"));
    assert_true(recognises("\x1b[1msort\x1b[0m took 3 s\n"));
    assert_true(recognises("$ time ./a\nreal 0.10\nuser 0.05\nsys 0.01\n"));
    assert_true(recognises("\nreal\t0m0.104s\nuser\t0m0.002s\nsys\t0m0.000s\n"));
    assert_true(recognises("label\tms\nsort\t12\nscan\t3\n"));
    assert_true(recognises("label,ms\nsort,12\n"));
    assert_true(recognises("label;time;unit\nsort;12,5;ms\n"));
}

static void leaves_other_text_alone(void **state)
{
    (void)state;
    assert_false(recognises("Stir for 20 seconds, then wait 5 min.\n"));
    assert_false(recognises("It is ready in 20 seconds if the pan is hot.\n"));
    assert_false(recognises("puts(\"sort: 12 ms\");\n"));
    assert_false(recognises("timeout: 30s\n"));
    assert_false(recognises("main;sort 12\nmain 3\n"));
    assert_false(recognises("main;wait: 5s 12\nmain;sort 3\n"));
    assert_false(recognises("name,age\nrex,12\n"));
    assert_false(recognises("{\"results\": [1, 2]}\n"));
    assert_false(recognises("sort: 12 ms\n Performance counter stats for './a':\n"));
}

static void expect_of_files(const char *pattern, bool are_timings)
{
    glob_t found;
    assert_int_equal(glob(pattern, GLOB_MARK, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct diag diag = {0};
        struct input *input = input_open(found.gl_pathv[i], &diag);
        if (input && timings_recognise(input) != are_timings)
            fail_msg("%s", found.gl_pathv[i]);
        input_close(input);
        diag_free(&diag);
    }
    globfree(&found);
}

static void tells_profiles_from_benchmarks(void **state)
{
    (void)state;
    /* The table of formats claims strace's logs before timings can refuse them. */
    expect_of_files("tests/fixtures/cases/[!s]*/*", false);
    expect_of_files("tests/fixtures/perf/*", false);
    expect_of_files("tests/fixtures/timings/perf-stat*", false);
    expect_of_files("tests/fixtures/timings/*.json", true);
    expect_of_files("tests/fixtures/timings/*.csv", true);
    expect_of_files("tests/fixtures/timings/zsh.txt", true);
}

static void read_into(struct study *study, const char *name, const char *text)
{
    struct diag diag = {0};
    struct input *input = input_from_memory(span_of(text), name, &diag);
    assert_true(timings_read(input, "ms", study));
    input_close(input);
    diag_free(&diag);
}

static void files_of_one_name_stay_apart(void **state)
{
    (void)state;
    struct study study = {0};
    read_into(&study, "old/time.txt", "12\n");
    read_into(&study, "new/time.txt", "4\n");
    assert_int_equal(study.timings.count, 2);
    assert_string_equal(study.timings.at[0].label, "time.txt");
    assert_string_equal(study.timings.at[1].label, "new/time.txt");
    study_free(&study);
}

static void the_section_has_the_speedup_and_the_cautions(void **state)
{
    (void)state;
    static const char *const names[] = {"html/timings-section", "markdown/timings-section"};
    struct study study = {0};
    struct diag diag = {0};
    struct value *data = value_new_object(&study.arena);
    timings_section(data, "none", &study);
    assert_int_equal(value_get(data, "none")->kind, VALUE_NULL);
    read_into(&study, "log", "old: 12.00 ms\nnew: 4.00 ms\n");
    timings_section(data, "timings", &study);
    struct templates *templates = templates_open(NULL, &diag);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct buffer out = {0};
        assert_true(templates_render(templates, names[i], value_get(data, "timings"), &out, &diag));
        assert_non_null(strstr(buffer_string(&out), "new is 3.0x faster than old"));
        assert_non_null(strstr(buffer_string(&out), "a single run"));
        buffer_free(&out);
    }
    templates_close(templates);
    diag_free(&diag);
    study_free(&study);
}

/* With a standard error of 1, the margin's logarithm is the percentile that tables of t print. */
static void the_margin_of_a_mean_follows_students_t(void **state)
{
    (void)state;
    static const double table[][2] = {
        {1, 12.706}, {2.5, 3.575}, {4, 2.776}, {7, 2.365}, {30, 2.042}};
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        double count = table[i][0] + 1;
        double margin = times_ratio_margin(times_mean_uncertainty(1, sqrt(count), count),
                                           (struct uncertainty){0, INFINITY});
        assert_true(fabs(log(margin) / table[i][1] - 1) < 0.005);
    }
}

static void a_tick_needs_repeats_that_are_its_multiples(void **state)
{
    (void)state;
    assert_true(times_tick((double[]){10, 10, 20, 20, 20}, 5, 0.001) == 10);
    assert_true(times_tick((double[]){10, 20, 30}, 3, 0.001) == 0);
    assert_true(times_tick((double[]){13, 13, 23, 23}, 4, 0.001) == 0);
}

/* Times with a floor and a long tail, as real ones have. The seed is fixed. */
static void add_random_runs(struct study *study, const char *label, int runs, uint64_t *seed)
{
    for (int i = 0; i < runs; i++) {
        *seed = *seed * 6364136223846793005U + 1442695040888963407U;
        double ms = 10 - log(ldexp((double)(*seed >> 11) + 1, -53));
        ARRAY_PUSH(study->timings, (struct timing){.label = label, .ms = ms, .runs = 1});
    }
}

static void the_interval_covers_the_true_speedup(void **state)
{
    (void)state;
    enum {
        TRIALS = 4000
    };
    static const int runs[] = {2, 3, 5, 10, 30, 100};
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        unsigned covered = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            struct study study = {0};
            struct timings timings;
            add_random_runs(&study, "a", runs[i], &seed);
            add_random_runs(&study, "b", runs[i], &seed);
            assert_true(timings_compare(&study, NULL, &timings));
            covered += timings.rows.at[1].speedup_low <= 1 && timings.rows.at[1].speedup_high >= 1;
            timings_free(&timings);
            study_free(&study);
        }
        print_message("%d runs: %.1f%% covered\n", runs[i], 100.0 * covered / TRIALS);
        assert_in_range(covered, TRIALS * 93 / 100, TRIALS * 99 / 100);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recognises_what_is_surely_timings),
        cmocka_unit_test(leaves_other_text_alone),
        cmocka_unit_test(tells_profiles_from_benchmarks),
        cmocka_unit_test(files_of_one_name_stay_apart),
        cmocka_unit_test(the_section_has_the_speedup_and_the_cautions),
        cmocka_unit_test(the_margin_of_a_mean_follows_students_t),
        cmocka_unit_test(a_tick_needs_repeats_that_are_its_multiples),
        cmocka_unit_test(the_interval_covers_the_true_speedup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
