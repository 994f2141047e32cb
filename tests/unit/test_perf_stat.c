#include "tests/unit/support/unit.h"

#include "parsers/base/buffer.h"

#define HEADING "\n Performance counter stats for './brew':\n\n"
#define FAULTS "             1,500      page-faults      #    1.245 K/sec\n"
#define ELAPSED "\n       1.206913000 seconds time elapsed\n\n"
#define CSV_ROW "81,,page-faults,40500000,100.00,2.000,K/sec\n"

static const struct counter *counter_of(const struct profile *profile, uint32_t run,
                                        const char *name)
{
    ARRAY_EACH (counter, profile->counters)
        if (counter->run == run && strcmp(counter->name, name) == 0)
            return counter;
    fail_msg("run %u has no counter %s", run, name);
    abort();
}

static void assert_counter(const struct profile *profile, uint32_t run, const char *name,
                           const char *value)
{
    char text[DECIMAL_TEXT_SIZE];
    assert_int_equal(counter_of(profile, run, name)->state, COUNTER_COUNTED);
    assert_span_is(decimal_format(counter_of(profile, run, name)->value, text), value);
}

/* Expects the message, or none if it is NULL. The result is NULL if the text was refused. */
static struct profile *read_stat(const char *text, const char *message)
{
    struct diag diag = {0};
    struct profile *profile = read_text(text, &diag);
    if (message ? !was_reported(&diag, message) : diag.messages.count > 0)
        fail_msg("%s\ngave: %s", text, diag.messages.count ? diag.messages.at[0].text : "nothing");
    diag_free(&diag);
    return profile;
}

struct example {
    const char *text, *counter, *value;
};

static void check_single_runs(const struct example *examples, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct profile *profile = read_stat(examples[i].text, NULL);
        assert_counter(profile, 1, examples[i].counter, examples[i].value);
        assert_int_equal(profile_run_count(profile), 1);
        profile_free(profile);
    }
}

static void numbers_follow_any_locale(void **state)
{
    (void)state;
#define CYCLES(number) HEADING "   " number "      cycles     # 3 GHz\n" ELAPSED, "cycles"
    static const struct example examples[] = {
        {CYCLES("16,977"), "16977"},
        {CYCLES("16.966"), "16966"},
        {CYCLES("1,11,91,88,959"), "1119188959"},
        {CYCLES("11,1918,8959"), "1119188959"},
        {CYCLES("842 574 350"), "842574350"},
        {CYCLES("842\u202f574\u202f350"), "842574350"},
        {CYCLES("842\u2019574"), "842574"},
        {HEADING " 1\u202f204,50 msec task-clock\n 1,2 seconds time elapsed\n", "task-clock",
         "1204.5"},
        {HEADING " 1,204 msec task-clock\n 1,2 seconds time elapsed\n", "task-clock", "1.204"},
        {HEADING " 1,204 msec task-clock\n" ELAPSED, "task-clock", "1204"},
        {"40,50,msec,task-clock,1,25%,40500000,100,00,0,CPUs utilized\n", "task-clock", "40.5"},
        {"40,50;msec;task-clock;40500000;100,00;0;CPUs utilized\n", "task-clock", "40.5"},
        {"{\"counter-value\" : \"40,500000\", \"unit\" : \"msec\", \"event\" : \"task-clock\", "
         "\"pcnt-running\" : 100,00, \"metric-value\" : 0,990000}\n",
         "task-clock", "40.5"},
    };
    check_single_runs(examples, COUNT_OF(examples));
}

static void a_number_that_nothing_explains_is_refused(void **state)
{
    (void)state;
    assert_null(read_stat(HEADING "    1,204 msec task-clock\n", "whether '1,204' has decimals"));
}

static void clocks_are_in_milliseconds(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {HEADING "  750,250,000      task-clock\n" ELAPSED, "task-clock", "750.25"},
        {HEADING "      750,250      task-clock:u\n" ELAPSED, "task-clock:u", "0.75025"},
        {HEADING "     0.940596 task-clock\n" ELAPSED, "task-clock", "0.940596"},
        {HEADING " 1,000.940596      task-clock (msec)  # 1 CPU\n" ELAPSED, "task-clock",
         "1000.940596"},
        {"750250000,,cpu-clock,750250000,100.00,,\n", "cpu-clock", "750.25"},
        {"0.940596,task-clock\n318,page-faults\n", "task-clock", "0.940596"},
        {"{\"counter-value\" : \"750250000.000000\", \"unit\" : \"\", \"event\" : "
         "\"task-clock\"}\n",
         "task-clock", "750.25"},
    };
    check_single_runs(examples, COUNT_OF(examples));
}

static void intervals_and_cpus_add_up_once(void **state)
{
    (void)state;
#define TEXT_INTERVALS                                                                             \
    "#           time             counts unit events\n"                                            \
    "     1.001000000              1,000      cs\nthe program speaks\n"                            \
    "     2.002000000      <not counted>      cs\n"                                                \
    "     2.500000000                 21      cs\n"
#define CSV_INTERVALS "  1.001000000,7,,cs,9,100.00,,\n  2.001000000,5,,cs,9,100.00,,\n"
    static const struct example examples[] = {
        {TEXT_INTERVALS, "cs", "1021"},
        {TEXT_INTERVALS HEADING "     1,021      cs\n" ELAPSED, "cs", "1021"},
        {CSV_INTERVALS "  summary,12,,cs,18,100.00,,\n", "cs", "12"},
        {CSV_INTERVALS "12,,cs,18,100.00,,\n", "cs", "12"},
        {HEADING "CPU0     1,000      cs\nCPU1       200      cs\n" ELAPSED, "cs", "1200"},
        {HEADING "S0-D0-C0    2    100      cs\nS0-D0-C1    2    200      cs\n" ELAPSED, "cs",
         "300"},
        {HEADING "  web io-41    100      cs\n   web-42    200      cs\n" ELAPSED, "cs", "300"},
        {"S0,16,100,,cs,9,100.00,,\nS1,16,20,,cs,9,100.00,,\n", "cs", "120"},
        {"web-41,100,,cs,9,100.00,,\nweb-42,20,,cs,9,100.00,,\n", "cs", "120"},
        {"{\"cpu\" : \"0\", \"counter-value\" : \"3.000000\", \"event\" : \"cs\"}\n"
         "{\"cpu\" : \"1\", \"counter-value\" : \"4.000000\", \"event\" : \"cs\"}\n",
         "cs", "7"},
        /* An event in two groups, and one in two cgroups that may nest. */
        {HEADING "   100      cs\n   101      cs\n" ELAPSED, "cs", "100"},
        {HEADING "   100      cs    /a\n    30      cs    /a/b\n" ELAPSED, "cs /a/b", "30"},
    };
    check_single_runs(examples, COUNT_OF(examples));
}

static void runs_stay_apart(void **state)
{
    (void)state;
    static const struct example second_runs[] = {
        {HEADING FAULTS ELAPSED "2 barrels\n" HEADING "  7      cs\n" ELAPSED, "cs", "7"},
        {CSV_ROW CSV_ROW, "page-faults", "81"},
        {CSV_ROW "# started on Mon Jan  8 10:00:00 2024\n\n7,,cs,9,100.00,,\n", "cs", "7"},
        {CSV_INTERVALS CSV_INTERVALS, "cs", "12"},
        {CSV_INTERVALS "99,,cs,18,100.00,,\n", "cs", "99"},
    };
    for (size_t i = 0; i < COUNT_OF(second_runs); i++) {
        struct profile *profile = read_stat(second_runs[i].text, NULL);
        assert_int_equal(profile_run_count(profile), 2);
        assert_counter(profile, 2, second_runs[i].counter, second_runs[i].value);
        profile_free(profile);
    }
}

static void absent_and_shared_counters_are_marked(void **state)
{
    (void)state;
    struct profile *profile =
        read_stat(HEADING "    <not counted>      branches                      (0.00%)\n"
                          "  <not supported>      branch-misses\n"
                          "            9,000      instructions   #  1.50  insn per cycle\n"
                          "                                      #  0.10  stalled   (66.67%)\n"
                          "            6,000      cycles         #  3 GHz    ( +-  0.52% )\n"
                          "                       TopdownL1      #  24.6 %  tma_retiring\n" ELAPSED,
                  NULL);
    assert_int_equal(counter_of(profile, 1, "branches")->state, COUNTER_NOT_COUNTED);
    assert_int_equal(counter_of(profile, 1, "branch-misses")->state, COUNTER_NOT_SUPPORTED);
    assert_float_equal(counter_of(profile, 1, "instructions")->running_percent, 66.67, 1e-4);
    assert_float_equal(counter_of(profile, 1, "cycles")->running_percent, 100, 1e-4);
    assert_int_equal(profile->events.count, 0);
    profile_free(profile);
}

static void repeats_give_the_deviation_of_one_run(void **state)
{
    (void)state;
#define REPEATED " Performance counter stats for './brew (x)' (4 runs):\n\n" FAULTS
    static const char *const texts[] = {
        REPEATED "    2.000 +- 0.010 seconds time elapsed  ( +-  0.50% )\n",
        REPEATED "    2,000000000 seconds time elapsed     ( +-  0,50% )\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct profile *profile = read_stat(texts[i], NULL);
        assert_counter(profile, 1, "elapsed", "2");
        assert_string_equal(counter_of(profile, 1, "elapsed")->unit, "seconds");
        assert_string_equal(profile_fact(profile, FACT_COMMAND), "./brew (x)");
        assert_string_equal(profile_fact(profile, "repeats"), "4");
        assert_string_equal(profile_fact(profile, "elapsed stddev"), "0.02");
        profile_free(profile);
    }
}

static void counts_are_found_amid_other_text(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"7 page-faults\n" HEADING FAULTS ELAPSED "9 page-faults\n$ ", "page-faults", "1500"},
        {" Performance counter stats for 'sh -c a\nb':\n\n" FAULTS ELAPSED, "page-faults", "1500"},
        {FAULTS ELAPSED, "page-faults", "1500"},
        {"1,2,3\n" CSV_ROW ",,,,,0.10,stalled cycles per insn\ndone", "page-faults", "81"},
        {"81::cycles:u:40500000:100.00::\n", "cycles:u", "81"},
    };
    check_single_runs(examples, COUNT_OF(examples));

    struct buffer text = {0};
    for (int i = 0; i < 50000; i++)
        buffer_printf(&text, "step %d of many\n", i);
    buffer_add_string(&text, HEADING FAULTS ELAPSED);
    check_single_runs(&(struct example){buffer_string(&text), "page-faults", "1500"}, 1);
    buffer_free(&text);
}

static void a_cut_file_gives_what_is_whole(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        uint32_t counters;
    } cases[] = {
        {HEADING FAULTS, 1},
        {HEADING FAULTS "     3,613      cyc", 1},
        {HEADING FAULTS "\n    1.2069 seconds ti", 1},
        {HEADING FAULTS ELAPSED "    1.18 seconds us", 2},
        {HEADING FAULTS ELAPSED "    1.18 seconds user\n", 3},
        {CSV_ROW "16200,,cyc", 1},
        {"  1.000000001   7      page-faults\n  2.000000001   7      page-f", 1},
        {CSV_ROW "16200,,cycles,40500000,10", 1},
        {"{\"counter-value\" : \"3.000000\", \"event\" : \"cs\"}\n{\"counter-value\" : \"4", 1},
        {" 1.000000001,7,,cs,9,100.00,,\n 1.000000001,7,,faults,9,100.00,,\n"
         " 2.000000001,7,,cs,9,100.00,,\n",
         2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct profile *profile = read_stat(cases[i].text, "cut short");
        assert_non_null(profile_partial(profile));
        assert_int_equal(profile->counters.count, cases[i].counters);
        profile_free(profile);
    }
}

static void damaged_rows_are_reported(void **state)
{
    (void)state;
    static const char *const texts[] = {
        HEADING "   1x500      cycles\n" FAULTS ELAPSED,
        HEADING "   1x500      cycles   # 3 GHz\n" FAULTS ELAPSED,
        HEADING "   x1500      cycles   # 3 GHz\n" FAULTS ELAPSED,
        HEADING FAULTS "250 staves\n" ELAPSED,
        CSV_ROW "8x1,,cycles,40500000,100.00,,\n",
        ("8x1,,cycles,40500000,100.00,,\n" CSV_ROW),
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        profile_free(read_stat(texts[i], "skipped 1 line"));
}

static void limits_and_overflow_are_refused(void **state)
{
    (void)state;
    assert_null(
        read_stat(HEADING "  99,999,999,999,999,999,999      cycles\n" ELAPSED, "overflows"));
    assert_null(read_stat(
        "CPU0,9223372036854775807,,cycles,9,100.00,,\nCPU1,1,,cycles,9,100.00,,\n", "overflows"));
    struct buffer text = {0};
    for (int i = 0; i <= LIMIT_EVENTS; i++)
        buffer_printf(&text, "1,,r%d,9,100.00,,\n", i);
    assert_null(read_stat(buffer_string(&text), "limit of 256 events"));
    buffer_free(&text);
}

static void other_text_is_not_claimed(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "It took 5000 cycles.\n12 instructions\n",
        "1,ann,smith,40,17.50\n2,bob,jones,38,16.25\n",
        "0.123456789 12 apples\n",
        "{\"event\" : \"click\", \"count\" : 3}\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_null(read_stat(texts[i], "not a profile"));
}

static void a_row_may_start_in_the_programs_unfinished_line(void **state)
{
    (void)state;
#define JSON_ROW(event)                                                                            \
    "{\"counter-value\" : \"7.000000\", \"unit\" : \"\", \"event\" : \"" event                     \
    "\", \"event-runtime\" : 9, \"pcnt-running\" : 100.00}\n"
    static const struct example examples[] = {
        {"Working..." JSON_ROW("page-faults") JSON_ROW("cycles"), "page-faults", "7"},
        {"50%\r100%\r" CSV_ROW "5,,cycles,9,100.00,,\n\n", "page-faults", "81"},
        {"Working...     1.001000000                 20      page-faults\n"
         "..     2.002000000                300      page-faults\n"
         "     3.003000000               4000      page-faults\n",
         "page-faults", "4320"},
        {"step 1     1.001000000,20,,page-faults,9,100.00,,\n"
         "     2.002000000,300,,page-faults,9,100.00,,\n",
         "page-faults", "320"},
    };
    check_single_runs(examples, COUNT_OF(examples));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_follow_any_locale),
        cmocka_unit_test(a_row_may_start_in_the_programs_unfinished_line),
        cmocka_unit_test(a_number_that_nothing_explains_is_refused),
        cmocka_unit_test(clocks_are_in_milliseconds),
        cmocka_unit_test(intervals_and_cpus_add_up_once),
        cmocka_unit_test(runs_stay_apart),
        cmocka_unit_test(absent_and_shared_counters_are_marked),
        cmocka_unit_test(repeats_give_the_deviation_of_one_run),
        cmocka_unit_test(counts_are_found_amid_other_text),
        cmocka_unit_test(a_cut_file_gives_what_is_whole),
        cmocka_unit_test(damaged_rows_are_reported),
        cmocka_unit_test(limits_and_overflow_are_refused),
        cmocka_unit_test(other_text_is_not_claimed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
