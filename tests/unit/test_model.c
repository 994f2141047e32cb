#include "tests/unit/support/unit.h"

#include "parsers/model/builder.h"
#include "parsers/model/merge.h"

static struct profile *profile_with(const char *event)
{
    struct profile *profile = profile_new(producer_named("perf"), DETAIL_LINES, "test");
    build_event(profile, span_of(event), EVENT_SAMPLED);
    return profile;
}

static uint32_t place(struct profile *profile, const char *name, uint32_t line)
{
    uint32_t file = build_file(profile, SPAN("a.c"));
    uint32_t function = build_function(profile, span_of(name), file, UNKNOWN);
    return build_location(profile,
                          (struct location){.function = function, .file = file, .line = line});
}

static void add_cost(struct profile *profile, uint32_t location, struct decimal cost)
{
    int64_t count = 0;
    assert_true(build_count(profile, 0, cost, &count));
    assert_true(build_self(profile, location, &count));
}

static void merge_and_free(struct profile *sum, struct profile *part, struct diag *diag)
{
    assert_true(merge_profiles(sum, part, diag));
    profile_free(part);
}

static void a_late_event_or_a_finer_scale_keeps_earlier_costs(void **state)
{
    (void)state;
    struct profile *profile = profile_with("time");
    uint32_t frames[] = {place(profile, "f", 1), place(profile, "main", 9)};
    assert_true(build_stack(profile, frames, 2, (int64_t[]){7}));
    add_cost(profile, frames[1], (struct decimal){25, 2});
    build_event(profile, SPAN("misses"), EVENT_SAMPLED);
    assert_true(build_stack(profile, frames, 2, (int64_t[]){1, 3}));
    assert_int_equal(total_of(profile, "time"), 700 + 25 + 1);
    assert_int_equal(function_self(profile, "misses", "f"), 3);
    assert_int_equal(profile->stacks.count, 1);
    assert_int_equal(costs_read(&profile->stack_costs, 0)[0], 701);
    profile_free(profile);
}

static void costs_that_cancel_out_still_overflow(void **state)
{
    (void)state;
    struct profile *profile = profile_with("time");
    assert_true(build_self(profile, place(profile, "f", 1), (int64_t[]){INT64_MAX}));
    assert_false(build_scale(profile, 0, 1));
    assert_false(build_self(profile, place(profile, "g", 2), (int64_t[]){-1}));
    profile_free(profile);
}

static void shards_meet_at_the_finer_scale(void **state)
{
    (void)state;
    for (int first = 0; first < 2; first++) {
        struct diag diag = {0};
        struct profile *shards[] = {profile_with("time"), profile_with("time")};
        add_cost(shards[0], place(shards[0], "f", 1), (struct decimal){2, 0});
        add_cost(shards[1], place(shards[1], "g", 5), (struct decimal){5, 1});
        add_cost(shards[1], place(shards[1], "f", 1), (struct decimal){125, 3});
        struct profile *sum = shards[first];
        merge_and_free(sum, shards[!first], &diag);
        assert_int_equal(sum->events.at[0].scale, 3);
        assert_int_equal(line_self(sum, "time", "a.c", 1), 2125);
        assert_int_equal(total_of(sum, "time"), 2625);
        profile_free(sum);
    }
}

static void a_chain_that_points_forwards_survives_a_merge(void **state)
{
    (void)state;
    struct diag diag = {0};
    struct profile *sum = profile_with("time"), *part = profile_with("time");
    uint32_t inner = place(part, "helper", 2), outer = place(part, "host", 20);
    part->locations.at[inner].inlined_at = outer;
    add_cost(part, inner, (struct decimal){4, 0});
    add_cost(sum, place(sum, "host", 20), (struct decimal){1, 0});
    merge_and_free(sum, part, &diag);
    assert_int_equal(function_self(sum, "time", "host"), 5);
    assert_int_equal(line_self(sum, "time", "a.c", 2), 4);
    profile_free(sum);
}

static void two_texts_under_one_path_stay_two_files(void **state)
{
    (void)state;
    static const char *const texts[] = {"old\n", "new\n", "old\n"};
    struct diag diag = {0};
    struct profile *sum = profile_with("time");
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct profile *part = profile_with("time");
        add_cost(part, place(part, "f", 1), (struct decimal){1, 0});
        build_source_text(part, build_file(part, SPAN("a.c")), span_of(texts[i]));
        merge_and_free(sum, part, &diag);
    }
    assert_int_equal(line_self(sum, "time", "a.c", 1), 2);
    assert_int_equal(line_self(sum, "time", "a.c (2)", 1), 1);
    profile_free(sum);
}

static void shards_of_two_builds_get_a_warning(void **state)
{
    (void)state;
    static const char *const builds[] = {"ab12", "", "ab12", "cd34"};
    struct diag diag = {0};
    struct profile *sum = profile_with("time");
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        assert_int_equal(diag.warnings, 0);
        struct profile *part = profile_with("time");
        uint32_t object = build_object(part, SPAN("/bin/prog"));
        part->objects.at[object].build_id = builds[i];
        merge_and_free(sum, part, &diag);
    }
    assert_true(was_reported(&diag, "another build of /bin/prog"));
    profile_free(sum);
    diag_free(&diag);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_late_event_or_a_finer_scale_keeps_earlier_costs),
        cmocka_unit_test(costs_that_cancel_out_still_overflow),
        cmocka_unit_test(shards_meet_at_the_finer_scale),
        cmocka_unit_test(a_chain_that_points_forwards_survives_a_merge),
        cmocka_unit_test(two_texts_under_one_path_stay_two_files),
        cmocka_unit_test(shards_of_two_builds_get_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
