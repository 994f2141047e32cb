#include "tests/unit/support/unit.h"

#include "annotate/symbols/gmon/propagate.h"
#include "parsers/base/buffer.h"
#include "parsers/formats/gprof/gmon.h"
#include "parsers/model/builder.h"

struct layout {
    unsigned address_size;
    bool big_endian;
};

static void put(struct buffer *out, struct layout layout, unsigned size, uint64_t number)
{
    for (unsigned i = 0; i < size; i++)
        buffer_add_char(out, (char)(number >> 8 * (layout.big_endian ? size - 1 - i : i)));
}

/* Three bins over 20 bytes, and one arc. */
static struct buffer example(struct layout layout)
{
    struct buffer out = {0};
    buffer_add_string(&out, "gmon");
    put(&out, layout, 4, 1);
    buffer_repeat(&out, '\0', 12 + 1);
    put(&out, layout, layout.address_size, 0x1000);
    put(&out, layout, layout.address_size, 0x1014);
    put(&out, layout, 4, 3);
    put(&out, layout, 4, 100);
    buffer_add(&out, SPAN("seconds\0\0\0\0\0\0\0\0s"));
    put(&out, layout, 2, 5);
    put(&out, layout, 2, 0);
    put(&out, layout, 2, 65535);
    put(&out, layout, 1, 1);
    put(&out, layout, layout.address_size, 0x1000);
    put(&out, layout, layout.address_size, 0x100e);
    put(&out, layout, 4, 4000000000);
    return out;
}

static bool parse(struct span bytes, struct gmon *gmon, struct diag *diag)
{
    struct input *input = input_from_memory(bytes, "gmon.out", diag);
    bool ok = gmon_parse(input, gmon);
    input_close(input);
    return ok;
}

static const struct layout layouts[] = {{8, false}, {8, true}, {4, false}, {4, true}};

static void every_layout_is_recognised(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        struct buffer file = example(layouts[i]);
        struct gmon gmon;
        struct diag diag = {0};
        assert_true(gmon_probe(buffer_span(&file)));
        assert_true(parse(buffer_span(&file), &gmon, &diag));
        assert_int_equal(gmon.address_size, layouts[i].address_size);
        assert_false(gmon.cut);
        assert_int_equal(gmon.rate, 100);
        const struct gmon_bin bins[] = {{0x1000, 0x1008, 5}, {0x100e, 0x1014, 65535}};
        assert_int_equal(gmon.bins.count, 2);
        assert_memory_equal(gmon.bins.at, bins, sizeof bins);
        assert_int_equal(gmon.arcs.count, 1);
        assert_int_equal(gmon.arcs.at[0].to, 0x100e);
        assert_int_equal(gmon.arcs.at[0].count, 4000000000);
        gmon_free(&gmon);
        buffer_free(&file);
    }
    assert_false(gmon_probe(SPAN("gmon;main 12\n")));
}

/* Each bin holds its own number, from 1. */
static struct gmon numbered_bins(struct layout layout, uint64_t bytes, uint64_t count)
{
    struct buffer file = {0};
    buffer_add_string(&file, "gmon");
    put(&file, layout, 4, 1);
    buffer_repeat(&file, '\0', 12 + 1);
    put(&file, layout, layout.address_size, 0x1000);
    put(&file, layout, layout.address_size, 0x1000 + bytes);
    put(&file, layout, 4, count);
    put(&file, layout, 4, 100);
    buffer_add(&file, SPAN("seconds\0\0\0\0\0\0\0\0s"));
    for (uint64_t bin = 0; bin < count; bin++)
        put(&file, layout, 2, bin + 1);
    struct gmon gmon;
    assert_true(parse(buffer_span(&file), &gmon, &(struct diag){0}));
    assert_int_equal(gmon.bins.count, count);
    buffer_free(&file);
    return gmon;
}

static void assert_holds(const struct gmon *gmon, uint64_t bin, uint64_t offset)
{
    assert_in_range(0x1000 + offset, gmon->bins.at[bin].low, gmon->bins.at[bin].high - 1);
}

static void a_bin_holds_the_addresses_that_its_writer_counts_in_it(void **state)
{
    (void)state;
    static const uint64_t sizes[] = {5000, 5004, 5008, 5012, 200004, 200008, 200012};
    for (size_t i = 0; i < COUNT_OF(layouts) * COUNT_OF(sizes); i++) {
        struct layout layout = layouts[i % COUNT_OF(layouts)];
        uint64_t bytes = sizes[i / COUNT_OF(layouts)], table = bytes / 2;
        while (table % layout.address_size)
            table++;
        uint64_t scale = 65536 * table / bytes, even_count = bytes / 7;
        struct gmon glibc = numbered_bins(layout, bytes, table / 2);
        struct gmon even = numbered_bins(layout, bytes, even_count);
        for (uint64_t offset = 0; offset < bytes; offset += 2) {
            assert_holds(&glibc, offset / 2 * scale / 65536, offset);
            assert_holds(&even, offset * even_count / bytes, offset);
        }
        gmon_free(&glibc);
        gmon_free(&even);
    }
}

static void a_cut_within_a_record_never_passes_for_whole(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        struct buffer file = example(layouts[i]);
        size_t arc_start = file.size - (5 + 2 * layouts[i].address_size);
        for (size_t size = 21; size < file.size; size++) {
            struct gmon gmon;
            struct diag diag = {0};
            bool ok = parse(span_head(buffer_span(&file), size), &gmon, &diag);
            assert_int_equal(ok && !gmon.cut, size == arc_start);
            gmon_free(&gmon);
            diag_free(&diag);
        }
        buffer_free(&file);
    }
}

static void damage_is_named(void **state)
{
    (void)state;
    static const struct {
        size_t at;
        char byte;
        const char *message;
    } cases[] = {{4, 2, "version"}, {41, 0, "sampling rate"}, {67, 9, "at byte 67"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer file = example(layouts[0]);
        file.at[cases[i].at] = cases[i].byte;
        struct gmon gmon;
        struct diag diag = {0};
        assert_false(parse(buffer_span(&file), &gmon, &diag));
        assert_true(was_reported(&diag, cases[i].message));
        gmon_free(&gmon);
        diag_free(&diag);
        buffer_free(&file);
    }
}

/* Function and location `id` both get that id, from 1. */
static struct profile *functions_with(const int64_t *times, uint32_t count)
{
    struct profile *profile = profile_new(producer_named("gprof"), DETAIL_LINES, "gmon.out");
    build_event(profile, SPAN("seconds"), EVENT_SAMPLED);
    for (uint32_t id = 1; id <= count; id++) {
        struct function function = {.name = build_text(profile, SPAN("f")), .twin = id};
        struct location location = {.function = build_function_from(profile, function)};
        build_self(profile, build_location(profile, location), &times[id - 1]);
    }
    return profile;
}

static void time_is_shared_by_calls_and_a_cycle_is_one(void **state)
{
    (void)state;
    /* 2 and 3 are a cycle. It makes two of the three calls of 4. */
    struct profile *profile = functions_with((const int64_t[]){1, 20, 30, 100}, 4);
    static const struct arc arcs[] = {{1, 2, 0, 1}, {2, 3, 0, 9}, {3, 2, 0, 8},
                                      {3, 4, 0, 2}, {1, 4, 0, 1}, {4, 4, 1, 50}};
    static const int64_t expected[] = {20 + 30 + 67, 0, 0, 67, 33, 0};
    for (size_t i = 0; i < COUNT_OF(arcs); i++)
        build_arc(profile, arcs[i], NULL);
    propagate_time(profile);
    for (uint32_t i = 0; i < COUNT_OF(arcs); i++) {
        assert_int_equal(*costs_read(&profile->arc_costs, i), expected[i]);
        assert_int_equal(profile->arcs.at[i].count, arcs[i].count);
    }
    profile_free(profile);
}

static void a_very_deep_chain_is_followed(void **state)
{
    (void)state;
    const uint32_t depth = 200000;
    int64_t *times = memory_zeroed(depth, sizeof *times);
    times[depth - 1] = 7;
    struct profile *profile = functions_with(times, depth);
    for (uint32_t id = 1; id < depth; id++)
        build_arc(profile, (struct arc){.site = id, .callee = id + 1, .count = 1}, NULL);
    propagate_time(profile);
    assert_int_equal(*costs_read(&profile->arc_costs, 0), 7);
    profile_free(profile);
    free(times);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_is_recognised),
        cmocka_unit_test(a_bin_holds_the_addresses_that_its_writer_counts_in_it),
        cmocka_unit_test(a_cut_within_a_record_never_passes_for_whole),
        cmocka_unit_test(damage_is_named),
        cmocka_unit_test(time_is_shared_by_calls_and_a_cycle_is_one),
        cmocka_unit_test(a_very_deep_chain_is_followed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
