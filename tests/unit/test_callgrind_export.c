#include "tests/unit/support/unit.h"

#include "annotate/export/callgrind.h"
#include "parsers/model/builder.h"

struct trip {
    struct buffer text;
    struct diag diag;
    struct profile *back;
};

/* Frees the profile. */
static struct trip round_trip(struct profile *profile)
{
    struct trip trip = {0};
    export_callgrind(profile, &trip.text);
    trip.back = read_text(buffer_string(&trip.text), &trip.diag);
    assert_non_null(trip.back);
    assert_int_equal(trip.diag.messages.count, profile_partial(profile) != NULL);
    profile_free(profile);
    return trip;
}

static void trip_free(struct trip *trip)
{
    buffer_free(&trip->text);
    diag_free(&trip->diag);
    profile_free(trip->back);
}

static struct profile *parsed(const char *text)
{
    struct diag diag = {0};
    struct profile *profile = read_text(text, &diag);
    assert_non_null(profile);
    diag_free(&diag);
    return profile;
}

/* The cost of the function's outermost level, and of the calls made from there. */
static int64_t inclusive(const struct profile *profile, const char *name)
{
    int64_t sum = 0;
    for (uint32_t id = 0; id < profile->locations.count; id++) {
        const struct location *location = &profile->locations.at[id];
        if (location->flags || strcmp(profile->functions.at[location->function].name, name) != 0)
            continue;
        sum += *costs_read(&profile->self, id);
        for (uint32_t arc = 0; arc < profile->arcs.count; arc++)
            sum += profile->arcs.at[arc].site == id ? *costs_read(&profile->arc_costs, arc) : 0;
    }
    return sum;
}

static void stacks_keep_their_inclusive_cost(void **state)
{
    (void)state;
    struct trip trip = round_trip(parsed("main;a;b;a;b;a;b 100\nmain;a 20\nmain;b;a 3\nb 4000\n"));
    assert_int_equal(function_self(trip.back, "samples", "a"), 23);
    assert_int_equal(inclusive(trip.back, "main"), 123);
    assert_int_equal(inclusive(trip.back, "a"), 123);
    assert_int_equal(inclusive(trip.back, "b"), 4103);
    for (uint32_t arc = 0; arc < trip.back->arcs.count; arc++)
        assert_true(*costs_read(&trip.back->arc_costs, arc) <= 120);
    /* The calls and the caller that other readers need do not come back. */
    assert_null(strstr(trip.text.at, "calls=0"));
    assert_non_null(strstr(trip.text.at, "(caller not recorded)"));
    assert_int_equal(trip.back->call_count, 0);
    assert_int_equal(trip.back->functions.count, 4);
    trip_free(&trip);
}

static void a_callgrind_file_comes_back_whole(void **state)
{
    (void)state;
    struct trip trip = round_trip(parsed(
        "creator: callgrind-3.19.0\ncmd: ./p 1\ndesc: D1 cache: 32 B\npositions: instr line\n"
        "events: Ir Dr\nob=p\nfl=a.c\nfn=f\n0x10 9 5 1\nfi=b.h\n0x12 2 7\njcnd=1/4 0x10 9\n* *\n"
        "cfi=a.c\ncfn=f'2\ncalls=3 0x10 9\n* * 30\nfe=a.c\n0x14 3 1\nfn=f'2\n0x10 9 30\n"
        "totals: 43 1\n"));
    const struct profile *back = trip.back;
    assert_int_equal(back->functions.count, 2);
    assert_int_equal(back->functions.at[1].line, 9);
    assert_string_equal(back->objects.at[back->functions.at[1].object].path, "p");
    assert_int_equal(line_self(back, "Ir", "a.c", 9), 35);
    assert_int_equal(line_self(back, "Ir", "b.h", 2), 7);
    assert_int_equal(total_of(back, "Dr"), 1);
    assert_int_equal(inclusive(back, "f"), 43);
    assert_int_equal(back->arcs.at[0].count, 3);
    assert_int_equal(back->locations.at[back->arcs.at[0].site].address, 0x12);
    assert_int_equal(back->jumps.at[0].executed, 4);
    assert_int_equal(back->jumps.at[0].target, 0x10);
    assert_string_equal(profile_fact(back, FACT_COMMAND), "./p 1");
    assert_string_equal(profile_fact(back, "D1 cache"), "32 B");
    trip_free(&trip);
}

static struct profile *with_event(const char *name)
{
    struct profile *profile = profile_new(producer_named("gprof"), DETAIL_LINES, "made");
    build_event(profile, span_of(name), EVENT_SAMPLED);
    return profile;
}

static uint32_t add_function(struct profile *profile, const char *name, uint32_t twin, int64_t cost)
{
    struct function function = {.name = build_text(profile, span_of(name)), .twin = twin};
    uint32_t id = build_function_from(profile, function);
    assert_true(
        build_self(profile, build_location(profile, (struct location){.function = id}), &cost));
    return id;
}

static void events_and_marks_survive(void **state)
{
    (void)state;
    struct profile *profile = with_event("CPU Time");
    profile->events.at[0].unit = "seconds";
    profile->events.at[0].scale = 2;
    profile->events.at[0].period = 0.01;
    build_partial(profile, "it was cut");
    profile->inclusive_is_estimated = true;
    uint32_t function = add_function(profile, "f", 0, 125);
    assert_true(build_stated_inclusive(profile, function, &(int64_t){126}));
    assert_true(build_arc(profile, (struct arc){.callee = function, .count = 7}, NULL));

    struct trip trip = round_trip(profile);
    const struct event *event = &trip.back->events.at[0];
    assert_non_null(strstr(trip.text.at, "\nevents: CPU_Time\n"));
    assert_int_equal(total_of(trip.back, "CPU Time"), 125);
    assert_string_equal(event->unit, "seconds");
    assert_true(event->scale == 2 && event->period == 0.01 && event->kind == EVENT_SAMPLED);
    assert_string_equal(profile_partial(trip.back), "it was cut");
    assert_true(trip.back->inclusive_is_estimated);
    assert_int_equal(*costs_read(&trip.back->stated_inclusive, function), 126);
    assert_int_equal(trip.back->arcs.at[0].site, UNKNOWN);
    assert_int_equal(trip.back->arcs.at[0].count, 7);
    assert_int_equal(trip.back->arc_costs.rows, 0);
    assert_ptr_equal(trip.back->producer, producer_named("gprof"));
    trip_free(&trip);
}

static void awkward_names_survive(void **state)
{
    (void)state;
    static const char *const names[] = {"f'2",   "f'1", "f'#3",    "f'main",
                                        "(1) f", "(2)", "f [1/2]", "f"};
    struct profile *profile = with_event("n");
    for (uint32_t i = 0; i < 2 * COUNT_OF(names); i++)
        add_function(profile, names[i / 2], i % 2, 1);
    struct trip trip = round_trip(profile);
    assert_int_equal(trip.back->functions.count, 1 + 2 * COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_int_equal(function_self(trip.back, "n", names[i]), 2);
    trip_free(&trip);
}

static void inlined_lines_count_for_the_real_function(void **state)
{
    (void)state;
    struct profile *profile = with_event("n");
    uint32_t source = build_file(profile, SPAN("a.c")), header = build_file(profile, SPAN("b.h"));
    struct location outer = {
        .function = build_function(profile, SPAN("f"), source, UNKNOWN), .file = source, .line = 9};
    struct location inner = {.function = build_function(profile, SPAN("g"), header, UNKNOWN),
                             .file = header,
                             .line = 2,
                             .inlined_at = build_location(profile, outer)};
    assert_true(build_self(profile, build_location(profile, inner), &(int64_t){6}));
    struct trip trip = round_trip(profile);
    assert_int_equal(function_self(trip.back, "n", "f"), 6);
    assert_int_equal(line_self(trip.back, "n", "b.h", 2), 6);
    trip_free(&trip);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_keep_their_inclusive_cost),
        cmocka_unit_test(a_callgrind_file_comes_back_whole),
        cmocka_unit_test(events_and_marks_survive),
        cmocka_unit_test(awkward_names_survive),
        cmocka_unit_test(inlined_lines_count_for_the_real_function),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
