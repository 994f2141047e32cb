#include "tests/unit/support/unit.h"

#include "parsers/base/buffer.h"

#define HEAD(period) "kite   518    40.002000:  " #period " cycles:u: \n"
#define TUG "\t            1150 tug+0x10 (/opt/kite)\n"
#define KNOT "\t            1150 knot+0x10\n"
#define MAIN "\t            1260 main+0x20 (/opt/kite)\n"
#define SAMPLE HEAD(700) TUG MAIN "\n"
#define RECORD "kite   518    40.001000: PERF_RECORD_"
#define MAPPED(pid, start)                                                                         \
    RECORD "MMAP2 " #pid "/" #pid ": [" #start "(0x1000) @ 0x1000 <ab12>]: r-xp /opt/kite\n"
#define FLAT(tid, address)                                                                         \
    "   kite   " #tid "  40.1:  10 cycles:u:      " #address " tug+0x10 (/opt/kite)\n"

static struct profile *read_clean(const char *text)
{
    struct diag diag = {0};
    struct profile *profile = read_text(text, &diag);
    assert_non_null(profile);
    assert_ptr_equal(profile->producer, producer_named("perf"));
    assert_int_equal(diag.messages.count, 0);
    diag_free(&diag);
    return profile;
}

/* The caller frees the profile, which is NULL if the text was refused. */
static struct profile *read_reporting(const char *text, const char *message)
{
    struct diag diag = {0};
    struct profile *profile = read_text(text, &diag);
    assert_true(was_reported(&diag, message));
    diag_free(&diag);
    return profile;
}

static const struct location *frame_of(const struct profile *profile, uint32_t stack, uint32_t at)
{
    assert_in_range(stack, 0, profile->stacks.count - 1);
    assert_in_range(at, 0, profile->stacks.at[stack].depth - 1);
    return &profile->locations.at[profile->frames.at[profile->stacks.at[stack].first + at]];
}

static const char *name_of(const struct profile *profile, const struct location *location)
{
    return profile->functions.at[location->function].name;
}

static const char *object_of(const struct profile *profile, const struct location *location)
{
    return profile->objects.at[profile->functions.at[location->function].object].path;
}

static int64_t samples_at(const struct profile *profile, enum address_kind kind, uint64_t address)
{
    uint32_t samples = profile_find_event(profile, SPAN("samples"));
    int64_t sum = 0;
    for (uint32_t i = 0; i < profile->locations.count; i++)
        if (profile->locations.at[i].address_kind == kind &&
            profile->locations.at[i].address == address)
            sum += costs_read(&profile->self, i)[samples];
    return sum;
}

static void each_event_counts_its_own_samples(void **state)
{
    (void)state;
    struct profile *profile =
        read_clean(SAMPLE SAMPLE "kite 518 40.1: 250 cpu-clock:u: \n" MAIN "\n");
    const struct event *events = profile->events.at;
    assert_string_equal(events[0].name, "cycles:u");
    assert_int_equal(events[0].total, 1400);
    assert_true(events[events[0].sample_counter].hidden);
    assert_int_equal(events[events[0].sample_counter].total, 2);
    assert_string_equal(events[1].name, "samples");
    assert_int_equal(events[1].sample_counter, 1);
    assert_int_equal(events[1].total, 3);
    const struct event *clock = &events[profile_find_event(profile, SPAN("cpu-clock:u"))];
    assert_string_equal(clock->unit, "ns");
    assert_int_equal(events[clock->sample_counter].total, 1);
    profile_free(profile);
}

static void a_clock_without_periods_has_no_unit(void **state)
{
    (void)state;
    struct profile *profile = read_clean("node 31912 cpu-clock: \n" TUG "\n");
    assert_int_equal(total_of(profile, "cpu-clock"), 1);
    assert_string_equal(profile->events.at[0].unit, "");
    profile_free(profile);
}

static void any_field_of_a_heading_may_be_absent(void **state)
{
    (void)state;
    static const struct {
        const char *heading, *event;
        int64_t total;
    } cases[] = {
        {"iperf 27409/28744 [000] 441995.133575: cpu-clock: ", "cpu-clock", 1},
        {":-1    -1/-1    [003] K      5.000001:         42 cycles: ", "cycles", 42},
        {"a 9 1.500000: b   815   900.000400:       8000 cycles: ", "cycles", 8000},
        {"# 2   814   900.000300000:       4000 cycles: ", "cycles", 4000},
        {"x 5 6.000001:  7 cpu/event=0xd1,umask=0x20/ppp: ", "cpu/event=0xd1,umask=0x20/ppp", 7},
        {"x 5 [001] 6.000001: sched:sched_switch: a=1 ==> b: 2", "sched:sched_switch", 1},
        {"oar 2  1500 cycles: ", "cycles", 1},
        {"oar  1500        300 cycles: ", "cycles", 300},
        {"oar        300 cycles: ", "cycles", 300},
        {"Worker: io  1499 cycles: ", "cycles", 1},
        {"       300 cycles: ", "cycles", 300},
        {"cycles:u: ", "cycles:u", 1},
        {"       300 ", "period", 300},
        {"oar  1500  12.000001: ", "samples", 1},
        {"oar ", "samples", 1},
        {"", "samples", 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer text = {0};
        for (int copy = 0; copy < 2; copy++)
            buffer_printf(&text, "%s\n" TUG MAIN "\n", cases[i].heading);
        struct profile *profile = read_clean(buffer_string(&text));
        assert_int_equal(function_self(profile, cases[i].event, "tug"), 2 * cases[i].total);
        assert_int_equal(total_of(profile, "samples"), 2);
        profile_free(profile);
        buffer_free(&text);
    }
}

static void symbols_and_objects_keep_their_punctuation(void **state)
{
    (void)state;
    static const struct {
        const char *frame, *name, *object;
    } cases[] = {
        {"operator++0x35 (/a)", "operator+", "/a"},
        {"f<void (int)>::operator()+0x2 (/my (x86)/a)", "f<void (int)>::operator()", "/my (x86)/a"},
        {"f(int) (/a (deleted))", "f(int)", "/a (deleted)"},
        {"f+0x1 (/smile :)/a)", "f", "/smile :)/a"},
        {"f (/frown :(/a)", "f", "/frown :(/a"},
        {"[unknown] (/a)", "[unknown]", "/a"},
        {"[unknown] ([unknown])", "", ""},
        {"Oar::pull<(Side)1>", "Oar::pull<(Side)1>", ""},
        {"(/a)", "[unknown]", "/a"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer text = {0};
        buffer_printf(&text, HEAD(1) "\t            1150 %s\n\n", cases[i].frame);
        struct profile *profile = read_clean(buffer_string(&text));
        assert_string_equal(name_of(profile, frame_of(profile, 0, 0)), cases[i].name);
        assert_string_equal(object_of(profile, frame_of(profile, 0, 0)), cases[i].object);
        profile_free(profile);
        buffer_free(&text);
    }
}

static void pasted_chains_read_the_same(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "a 1 1.000001: 7 cycles:\n    1150 tug+0x10 (/k)\n    1260 main+0x20 (/k)\n",
        "a 1 1.000001: 7 cycles:\n1150 tug+0x10 (/k)\n1260 main+0x20 (/k)",
        "a 1 1.000001: 7 cycles:\n\n\t1150 tug+0x10 (/k)\n\n\t1260 main+0x20 (/k)\n\n",
        "a 1 1.000001: 7 cycles: \r\n\t1150 tug+0x10 (/k)\r\n\t1260 main+0x20 (/k)\r\n\r\n",
        ("[ perf record: Woken up 1 times to write data ]\na 1 1.000001: 7 cycles:\n" TUG MAIN),
        ("$ perf script\na 1 1.000001: 7 cycles:\n" TUG MAIN "\nann@lab:~/src$ "),
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct profile *profile = read_clean(texts[i]);
        assert_int_equal(function_self(profile, "cycles", "tug"), 7);
        assert_int_equal(total_of(profile, "samples"), 1);
        assert_string_equal(name_of(profile, frame_of(profile, 0, 1)), "main");
        profile_free(profile);
    }
}

static void only_call_chains_give_stacks(void **state)
{
    (void)state;
    struct profile *profile = read_clean(FLAT(518, 55d0a1c01150));
    assert_int_equal(profile->stacks.count, 0);
    assert_int_equal(samples_at(profile, ADDRESS_RUN_TIME, 0x55d0a1c01150), 1);
    profile_free(profile);

    profile = read_clean(FLAT(518, 55d0a1c01150) SAMPLE FLAT(518, 55d0a1c01150));
    assert_int_equal(profile->stacks.count, 2);
    assert_int_equal(profile->stacks.at[0].depth, 1);
    assert_int_equal(costs_read(&profile->stack_costs, 0)[0], 20);
    assert_int_equal(total_of(profile, "cycles:u"), 720);
    profile_free(profile);
}

static void a_frame_follows_a_payload_or_a_data_address(void **state)
{
    (void)state;
    struct profile *profile = read_clean(
        "  ls 5 [001] 6.000001: raw:sys_enter: NR 1 (1, 2)     55d0a1c01150 tug+0x10 (/k)\n"
        "  ls 5 [001] 6.000002: 3 faults:     7ffd00001000     55d0a1c01150 tug+0x10 (/k)\n");
    assert_int_equal(samples_at(profile, ADDRESS_RUN_TIME, 0x55d0a1c01150), 2);
    assert_int_equal(function_self(profile, "samples", "tug"), 2);
    profile_free(profile);
}

static void callers_are_return_addresses(void **state)
{
    (void)state;
    struct profile *profile = read_clean(SAMPLE HEAD(1) MAIN "\n");
    assert_int_equal(frame_of(profile, 0, 0)->flags, LOCATION_HAS_SYMBOL_OFFSET);
    assert_int_equal(frame_of(profile, 0, 0)->address_kind, ADDRESS_EITHER);
    assert_int_equal(frame_of(profile, 0, 1)->symbol_offset, 0x20);
    assert_true(frame_of(profile, 0, 1)->flags & LOCATION_RETURN_ADDRESS);
    assert_false(frame_of(profile, 1, 0)->flags & LOCATION_RETURN_ADDRESS);
    profile_free(profile);
}

static void inlined_frames_end_in_the_real_function(void **state)
{
    (void)state;
    struct profile *profile =
        read_clean(HEAD(5) "\t            1150 knot+0x10\n  rope.h:6 (inlined)\n" TUG
                           "  kite.c:17\n" MAIN "  ??:0\n\n");
    const struct location *inner = frame_of(profile, 0, 0);
    assert_int_equal(profile->stacks.at[0].depth, 2);
    assert_string_equal(name_of(profile, inner), "knot");
    assert_string_equal(object_of(profile, inner), "/opt/kite");
    assert_int_equal(profile->locations.at[inner->inlined_at].line, 17);
    assert_int_equal(function_self(profile, "cycles:u", "tug"), 5);
    assert_int_equal(line_self(profile, "cycles:u", "rope.h", 6), 5);
    assert_int_equal(frame_of(profile, 0, 1)->file, UNKNOWN);
    profile_free(profile);
}

static void a_real_frame_may_be_marked_inlined(void **state)
{
    (void)state;
#define WALK "\t            1200 step+0x8 (inlined)\n\t            1200 walk+0x8 (inlined)\n"
    struct profile *profile = read_clean(HEAD(5) WALK WALK MAIN "\n");
    assert_int_equal(profile->stacks.at[0].depth, 3);
    assert_int_equal(function_self(profile, "cycles:u", "walk"), 5);
    assert_int_equal(frame_of(profile, 0, 2)->inlined_at, UNKNOWN);
    profile_free(profile);
}

static void mappings_follow_forks_and_execs(void **state)
{
    (void)state;
    static const char *const lines[] = {
        MAPPED(518, 0x550000001000),
        RECORD "FORK(519:519):(518:518)\n",
        RECORD "FORK(520:520):(518:518)\n",
        RECORD "COMM exec: kite:520/520\n",
        MAPPED(520, 0x550000000f00),
        RECORD "FORK(520:521):(520:520)\n",
        FLAT(518, 550000001150),
        FLAT(519, 550000001150),
        FLAT(521, 550000001150),
        FLAT(999, 550000001150), /* The two mappings that hold this disagree. */
        FLAT(999, 550000001f50),
    };
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        buffer_add_string(&text, lines[i]);
    struct profile *profile = read_clean(buffer_string(&text));
    assert_int_equal(samples_at(profile, ADDRESS_FILE_OFFSET, 0x1150), 2);
    assert_int_equal(samples_at(profile, ADDRESS_FILE_OFFSET, 0x1250), 1);
    assert_int_equal(samples_at(profile, ADDRESS_RUN_TIME, 0x550000001150), 1);
    assert_int_equal(samples_at(profile, ADDRESS_FILE_OFFSET, 0x1f50), 1);
    assert_string_equal(profile->objects.at[1].build_id, "ab12");
    profile_free(profile);
    buffer_free(&text);
}

static void chains_give_file_offsets_however_they_are_printed(void **state)
{
    (void)state;
    static const char *const texts[] = {
        MAPPED(518, 0x550000001000) SAMPLE,
        MAPPED(518, 0x550000001000) HEAD(1) "\t    550000001150 tug+0x10 (/opt/kite)\n\n",
        HEAD(1) "\t    550000001150 tug+0x10 (/opt/kite+0x1150)\n\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct profile *profile = read_clean(texts[i]);
        assert_int_equal(samples_at(profile, ADDRESS_FILE_OFFSET, 0x1150), 1);
        assert_string_equal(object_of(profile, frame_of(profile, 0, 0)), "/opt/kite");
        profile_free(profile);
    }
}

static void the_header_gives_facts_and_events_but_no_host(void **state)
{
    (void)state;
    struct profile *profile = read_clean("# hostname : lab7\n# perf version : 6.1.0\n"
                                         "# cpudesc : Z80\n# cmdline : perf record -g -- ./kite 2\n"
                                         "# event : name = cycles:u, , id = { 7, 8 }\n#\n");
    assert_int_equal(profile->facts.count, 3);
    assert_string_equal(profile_fact(profile, FACT_CREATOR), "perf 6.1.0");
    assert_string_equal(profile_fact(profile, FACT_CPU), "Z80");
    assert_string_equal(profile_fact(profile, FACT_COMMAND), "./kite 2");
    assert_int_equal(total_of(profile, "cycles:u"), 0);
    profile_free(profile);
}

static void a_cut_file_gives_what_is_whole(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int64_t samples;
    } cases[] = {
        {SAMPLE "kite   5", 1},
        {SAMPLE "kite   518    40.002000:        70", 1},
        {SAMPLE HEAD(700), 1},
        {SAMPLE HEAD(700) "\t      ", 1},
        {SAMPLE HEAD(700) TUG "\t            1260 ma", 1},
        {SAMPLE HEAD(700) TUG "\t            1260 main+0x20 (/opt/ki", 1},
        {SAMPLE HEAD(700) TUG, 2},
        {SAMPLE HEAD(700) TUG MAIN "\t   ", 1},
        {HEAD(1) KNOT "  rope.h:61 (inlined)\n" TUG "\n" HEAD(1) KNOT "  rope.h:6", 1},
        {FLAT(518, 55d0a1c01150) "   kite 518 40.2: 10 cycles:u:      55d0a1c01150 tu", 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct profile *profile = read_reporting(cases[i].text, "cut short");
        assert_non_null(profile_partial(profile));
        assert_int_equal(total_of(profile, "samples"), cases[i].samples);
        profile_free(profile);
    }
}

static void a_lost_last_line_end_is_not_damage(void **state)
{
    (void)state;
    static const char *const texts[] = {
        SAMPLE HEAD(700) TUG MAIN,
        SAMPLE HEAD(700) TUG "\t            1260 main+0x20 (/opt/kite)",
        FLAT(518,
             55d0a1c01150) "kite 518 40.2: 10 cycles:u:      55d0a1c01150 tug+0x10 (/opt/kite)",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct profile *profile = read_clean(texts[i]);
        assert_int_equal(function_self(profile, "samples", "tug"), 2);
        profile_free(profile);
    }
}

static void stray_lines_and_lost_records_are_reported(void **state)
{
    (void)state;
    struct profile *profile = read_reporting(MAIN "\n" SAMPLE "what?\n" SAMPLE, "skipped 2 lines");
    assert_int_equal(total_of(profile, "samples"), 2);
    profile_free(profile);

    static const char *const losses[] = {
        SAMPLE RECORD "LOST lost 12\n",
        SAMPLE "Warning:\nProcessed 9 events and lost 2 chunks!\n\nCheck IO/CPU overload!\n",
    };
    for (size_t i = 0; i < COUNT_OF(losses); i++) {
        profile = read_reporting(losses[i], "lost records");
        assert_int_equal(total_of(profile, "samples"), 1);
        assert_int_equal(profile_skipped_lines(profile), 0);
        profile_free(profile);
    }
}

static void a_long_file_keeps_its_counts_and_line_numbers(void **state)
{
    (void)state;
    enum {
        SAMPLES = 50000,
        LINES_EACH = 4,
    };
    struct buffer text = {0};
    for (int i = 0; i < SAMPLES; i++)
        buffer_printf(&text, HEAD(3) "\t%16x f%d+0x1 (/opt/kite)\n" MAIN "\n", i % 5000, i % 5000);
    buffer_add_string(&text, HEAD(3) "\tnonsense\n" MAIN "\tnonsense\n\n");
    struct diag diag = {0};
    struct profile *profile = read_text(buffer_string(&text), &diag);
    assert_int_equal(total_of(profile, "samples"), SAMPLES + 1);
    assert_int_equal(function_self(profile, "cycles:u", "f4999"), 3 * SAMPLES / 5000);
    assert_int_equal(profile->stacks.count, 5000 + 1);
    assert_int_equal(profile_skipped_lines(profile), 2);
    assert_int_equal(diag.messages.at[0].line, SAMPLES * LINES_EACH + 2);
    profile_free(profile);
    diag_free(&diag);

    buffer_repeat(&text, 'x', (size_t)LIMIT_LINE_BYTES * 2);
    assert_null(read_reporting(buffer_string(&text), "longer than the limit"));
    buffer_free(&text);
}

static void limits_and_overflow_are_refused(void **state)
{
    (void)state;
    assert_null(read_reporting(SAMPLE HEAD(9223372036854775807) TUG "\n", "overflows"));
    assert_null(read_reporting(HEAD(99999999999999999999) TUG "\n", "overflows"));

    struct buffer text = {0};
    buffer_add_string(&text, HEAD(1));
    for (int i = 0; i < LIMIT_STACK_FRAMES; i++)
        buffer_add_string(&text, TUG);
    profile_free(read_clean(buffer_string(&text)));
    buffer_add_string(&text, MAIN);
    assert_null(read_reporting(buffer_string(&text), "limit of 100000 frames"));

    text.size = 0;
    for (int i = 0; i < LIMIT_EVENTS; i++)
        buffer_printf(&text, "a 1 1.000001: 1 r%d: \n" TUG "\n", i);
    assert_null(read_reporting(buffer_string(&text), "limit of 127 events"));
    buffer_free(&text);
}

static void other_text_is_not_claimed(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "sort: 12.5 ms\nsearch: 3.25 ms\n",
        "sort 100 1.250: done\nsort 200 2.500: done\n",
        "[   12.000100] usb 1-1: new device\n[   12.100000] eth0: link up\n",
        "12.000100: gc: pause 3 ms\n13.000100: gc: pause 4 ms\n",
        "Run 1 results:\n\tadd a face\n\tbad bead\n",
        "#0  0x0000555555555149 in tug () at kite.c:4\n#1  0x0000555555555160 in main ()\n",
        "0000000000001150 T tug\n0000000000001260 T main\n",
        "    1150:\t55                   \tpush   %rbp\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_null(read_reporting(texts[i], "not a profile"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_event_counts_its_own_samples),
        cmocka_unit_test(a_clock_without_periods_has_no_unit),
        cmocka_unit_test(any_field_of_a_heading_may_be_absent),
        cmocka_unit_test(symbols_and_objects_keep_their_punctuation),
        cmocka_unit_test(pasted_chains_read_the_same),
        cmocka_unit_test(only_call_chains_give_stacks),
        cmocka_unit_test(a_frame_follows_a_payload_or_a_data_address),
        cmocka_unit_test(callers_are_return_addresses),
        cmocka_unit_test(inlined_frames_end_in_the_real_function),
        cmocka_unit_test(a_real_frame_may_be_marked_inlined),
        cmocka_unit_test(mappings_follow_forks_and_execs),
        cmocka_unit_test(chains_give_file_offsets_however_they_are_printed),
        cmocka_unit_test(the_header_gives_facts_and_events_but_no_host),
        cmocka_unit_test(a_cut_file_gives_what_is_whole),
        cmocka_unit_test(a_lost_last_line_end_is_not_damage),
        cmocka_unit_test(stray_lines_and_lost_records_are_reported),
        cmocka_unit_test(a_long_file_keeps_its_counts_and_line_numbers),
        cmocka_unit_test(limits_and_overflow_are_refused),
        cmocka_unit_test(other_text_is_not_claimed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
