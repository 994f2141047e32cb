#include "tests/unit/support/unit.h"

#include "parsers/base/bytes.h"
#include "parsers/base/path.h"
#include "parsers/base/utf8.h"
#include "parsers/text/nearest.h"

static void spans_stop_at_their_end(void **state)
{
    (void)state;
    struct span text = {"ab cd\r\nef!", 9}, line;
    assert_span_is(span_head(text, 99), "ab cd\r\nef");
    assert_span_is(span_from(text, SPAN_NOT_FOUND), "");
    assert_false(span_contains(text, "f!"));
    assert_true(span_take_line(&text, &line));
    assert_span_is(span_take_word(&line), "ab");
    assert_span_is(line, " cd");
    assert_true(span_take_line(&text, &line));
    assert_span_is(line, "ef");
    assert_false(span_take_line(&text, &line));
}

static void whole_numbers_fit_64_bits_or_fail(void **state)
{
    (void)state;
    uint64_t value = 0;
    assert_true(span_to_unsigned(SPAN("18446744073709551615"), &value));
    assert_int_equal(value, UINT64_MAX);
    assert_true(span_to_hex(SPAN("0xFfff0000"), &value));
    assert_int_equal(value, 0xffff0000);
    static const char *const bad[] = {"", "18446744073709551616", "1a", "-1", " 1"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(span_to_unsigned(span_of(bad[i]), &value));
    assert_false(span_to_hex(SPAN("10000000000000000"), &value));

    struct span data = SPAN("\x01\x02\x03\x04\x05");
    assert_int_equal(bytes_take_number(&data, 2, true), 0x0102);
    assert_int_equal(bytes_take_number(&data, 8, false), 0x050403);
}

static void decimals_are_exact(void **state)
{
    (void)state;
    static const char *const same[][2] = {
        {"12.50", "12.5"},    {"-0.05", "-0.05"},    {"+.5", "0.5"},
        {"1.5e6", "1500000"}, {"15E-3", "0.015"},    {"0.0000000015", "0.000000002"},
        {"1e-10", "0"},       {"0.9999999996", "1"}, {"9223372036854775807", "9223372036854775807"},
    };
    struct decimal number;
    char text[DECIMAL_TEXT_SIZE];
    for (size_t i = 0; i < COUNT_OF(same); i++) {
        assert_true(decimal_parse(span_of(same[i][0]), &number));
        assert_span_is(decimal_format(number, text), same[i][1]);
    }
    static const char *const bad[] = {"", ".", "1,5", "1e", "1e19", "9223372036854775808", "--1"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(decimal_parse(span_of(bad[i]), &number));
    assert_span_is(decimal_format((struct decimal){INT64_MIN, 9}, text), "-9223372036.854775808");
}

static void sums_notice_overflow(void **state)
{
    (void)state;
    struct decimal sum = {15, 1};
    assert_true(decimal_add(&sum, (struct decimal){-25, 2}));
    assert_int_equal(sum.units, 125);
    assert_int_equal(sum.scale, 2);
    assert_false(decimal_add(&sum, (struct decimal){INT64_MAX / 10, 0}));
    assert_int_equal(sum.units, 125);
    assert_int_equal(decimal_saturating_add(INT64_MAX, 1), INT64_MAX);
    assert_int_equal(decimal_saturating_add(-INT64_MAX, -2), -INT64_MAX);
}

static void paths_normalise(void **state)
{
    (void)state;
    static const char *const same[][2] = {
        {"./elf/./elf/rtld.c", "elf/elf/rtld.c"},
        {"a//b/../c/", "a/c"},
        {"../../a/../b", "../../b"},
        {"/../a", "/a"},
        {"C:\\src\\..\\a.c", "C:/a.c"},
        {"a/..", ""},
    };
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(same); i++)
        assert_string_equal(path_normalise(&arena, same[i][0]), same[i][1]);
    assert_string_equal(path_folder(&arena, "/a"), "/");
    assert_string_equal(path_folder(&arena, "a"), ".");
    assert_string_equal(path_basename("a/b\\c.c"), "c.c");
    assert_int_equal(path_common_suffix("/x/src/a.c", "my-src/a.c"), 1);
    assert_int_equal(path_common_suffix("/x/src/a.c", "src/a.c"), 2);
    arena_free(&arena);
}

static void any_bytes_become_printable(void **state)
{
    (void)state;
    /* Latin-1, an overlong slash, half of a surrogate pair, and a character that was cut. */
    static const char *const invalid[] = {"caf\xe9", "\xc0\xaf", "\xed\xa0\x80", "\xe2\x82"};
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        assert_false(utf8_valid(span_of(invalid[i])));
    assert_true(utf8_valid(SPAN("é€😀")));
    struct buffer out = {0};
    utf8_add_printable(&out, SPAN("caf\xe9\x1b[0m€😀"));
    assert_string_equal(buffer_string(&out), "café [0m€😀");
    buffer_free(&out);
    assert_int_equal(utf8_width(SPAN("a表e\xcc\x81")), 4);
    assert_span_is(utf8_head(SPAN("a表b"), 2), "a");
}

static void interned_text_keeps_its_id_and_place(void **state)
{
    (void)state;
    enum {
        MANY = 5000
    };
    struct strings strings = {0};
    struct arena arena = {0};
    const char *first = strings_intern(&strings, SPAN("0"));
    for (uint32_t i = 0; i < 2 * MANY; i++)
        assert_int_equal(strings_id(&strings, span_of(arena_printf(&arena, "%u", i % MANY))),
                         i % MANY);
    assert_ptr_equal(strings_intern(&strings, SPAN("0")), first);
    assert_int_equal(strings_find(&strings, SPAN("00")), NO_ID);
    strings_free(&strings);
    arena_free(&arena);
}

static void an_index_yields_every_id_of_a_hash(void **state)
{
    (void)state;
    struct index index = {0};
    for (uint32_t id = 0; id < 100; id++)
        index_add(&index, id % 2 ? UINT32_MAX : 0, id);
    uint32_t sum = 0;
    struct index_search search = index_search(&index, UINT32_MAX);
    for (uint32_t id; index_next(&search, &id);)
        sum += id;
    assert_int_equal(sum, 50 * 50);
    index_free(&index);
}

static void an_arena_aligns_and_clears(void **state)
{
    (void)state;
    struct arena arena = {0};
    for (size_t count = 1; count < 1000000; count *= 7) {
        arena_copy(&arena, SPAN("ab"));
        int64_t *numbers = arena_alloc(&arena, count, sizeof *numbers);
        assert_int_equal((uintptr_t)numbers % _Alignof(int64_t), 0);
        assert_false(costs_any(numbers, (uint32_t)count));
        memset(numbers, 0xff, count * sizeof *numbers);
    }
    arena_free(&arena);
}

static void the_nearest_name_forgives_a_slip(void **state)
{
    (void)state;
    static const char *const names[] = {"annotate", "archive", "D1mr", "DLmr"};
    static const char *const meant[][2] = {
        {"anotate", "annotate"}, {"arhcive", "archive"}, {"dlmr", "DLmr"}, {"zzzzzzz", ""}};
    for (size_t i = 0; i < COUNT_OF(meant); i++) {
        struct nearest nearest = {.typed = span_of(meant[i][0])};
        for (size_t j = 0; j < COUNT_OF(names); j++)
            nearest_offer(&nearest, names[j]);
        assert_string_equal(nearest_is_close(&nearest) ? nearest.best : "", meant[i][1]);
    }
}

static void a_message_is_one_harmless_line(void **state)
{
    (void)state;
    char text[100] = "";
    struct diag diag = {.stream = fmemopen(text, sizeof text, "w")};
    assert_false(diag_error(&diag, "a\nb", 7, "bad %s", "\x1b[2J"));
    assert_int_equal(fclose(diag.stream), 0);
    assert_string_equal(text, "linelight: a b:7: bad  [2J\n");
    assert_int_equal(diag.errors, 1);
    diag_free(&diag);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spans_stop_at_their_end),
        cmocka_unit_test(whole_numbers_fit_64_bits_or_fail),
        cmocka_unit_test(decimals_are_exact),
        cmocka_unit_test(sums_notice_overflow),
        cmocka_unit_test(paths_normalise),
        cmocka_unit_test(any_bytes_become_printable),
        cmocka_unit_test(interned_text_keeps_its_id_and_place),
        cmocka_unit_test(an_index_yields_every_id_of_a_hash),
        cmocka_unit_test(an_arena_aligns_and_clears),
        cmocka_unit_test(the_nearest_name_forgives_a_slip),
        cmocka_unit_test(a_message_is_one_harmless_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
