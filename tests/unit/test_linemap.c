#include "annotate/source/linemap/pairs.h"
#include "parsers/base/buffer.h"
#include "tests/unit/support/unit.h"

static void assert_each_line_once(const struct linemap *map)
{
    uint32_t old_lines = 0, new_lines = 0;
    for (uint32_t i = 0; i < map->pairs.count; i++) {
        struct line_pair pair = map->pairs.at[i];
        assert_int_equal(pair.old_line == 0, pair.status == CODE_ADDED);
        assert_int_equal(pair.new_line == 0, pair.status == CODE_REMOVED);
        if (pair.old_line) {
            old_lines++;
            assert_int_equal(map->before.pair_of[pair.old_line], i);
        }
        if (pair.new_line) {
            assert_int_equal(pair.new_line, ++new_lines);
            assert_int_equal(map->after.pair_of[pair.new_line], i);
        }
    }
    assert_int_equal(old_lines, map->before.count);
    assert_int_equal(new_lines, map->after.count);
}

/* In the new order: "3" is old line 3 unchanged, "~3" is it edited, "-3" removed, "+" added. */
static void assert_maps(const char *before, const char *after, const char *expected)
{
    static const char *const marks[] = {"", "~", "+", "-"};
    struct linemap *map = linemap_new(span_of(before), span_of(after));
    struct buffer actual = {0};
    assert_each_line_once(map);
    ARRAY_EACH (pair, map->pairs)
        buffer_printf(&actual, " %s%.0u", marks[pair->status], pair->old_line);
    assert_span_is(span_trim(buffer_span(&actual)), expected);
    buffer_free(&actual);
    linemap_free(map);
}

static void layout_does_not_count(void **state)
{
    (void)state;
    assert_maps("if(a){\nb=c+1;\n}", "\tif (a) {\r\n    b = c + 1;  \r\n}\r\n", "1 2 3");
    assert_maps("puts(\"a, b\");\n", "puts(\"a,b\");\n", "~1");
    assert_maps("int x = a;\n", "intx = a;\n", "~1");
    assert_maps("", "", "");
    assert_maps("", "a\n", "+");
    assert_maps("a\n", "", "-1");
}

#define UP "int up(int i)\n{\n    i++;\n    i++;\n    return i;\n}\n"
#define ON "int on(int i)\n{\n    i++;\n    return i;\n}\n"

static void a_moved_function_keeps_its_repeated_lines(void **state)
{
    (void)state;
    assert_maps(UP ON, ON UP, "7 8 9 10 11 1 2 3 4 5 6");
    assert_maps(UP ON, ON "int up(int i)\n{\n    i += 2;\n    i++;\n    return i;\n}\n",
                "7 8 9 10 11 1 2 ~3 4 5 6");

    struct linemap *map = linemap_new(SPAN(UP ON), SPAN(ON UP));
    ARRAY_EACH (pair, map->pairs)
        assert_int_equal(pair->moved, pair->old_line > 6);
    linemap_free(map);
}

static void an_edit_is_found_by_likeness_not_by_number(void **state)
{
    (void)state;
    assert_maps("f() {\nfor (i = 0; i < strlen(s); i++)\ng(i);\n",
                "f() {\nsize_t n = strlen(s);\nfor (i = 0; i < n; i++)\ng(i);\n", "1 + ~2 3");
    assert_maps("a;\nopen_file();\nb;\n", "a;\ntotal += 2;\nb;\n", "1 -2 + 3");
    assert_maps("a;\nx = 1;\nb;\n", "a;\ny();\nx = 1; /* set once, here, for good */\nb;\n",
                "1 + ~2 3");
    assert_maps("a;\nsum += x;\nb;\n", "a;\n// sum += x;\nb;\n", "1 -2 + 3");
    assert_maps("a;\nx = f(1);\nb;\nc;\n", "a;\nb;\nc;\nx = f(2);\n", "1 -2 3 4 +");
}

#define ROWS "for (i = 0; i < n; i++)\n"
#define COLUMNS "for (j = 0; j < n; j++)\n"

static void swapped_loop_headers_stay_themselves(void **state)
{
    (void)state;
    assert_maps("f:\n" COLUMNS ROWS "s += a[i][j];\n", "f:\n" ROWS COLUMNS "s += b[i][j];\n",
                "1 3 2 ~4");
    assert_maps("f:\n" COLUMNS ROWS "x;\ng:\n" COLUMNS ROWS "y;\n",
                "f:\n" ROWS COLUMNS "x;\ng:\n" ROWS COLUMNS "y;\n", "1 3 2 4 5 7 6 8");
}

static uint32_t random_below(unsigned short seed[3], uint32_t bound)
{
    return (uint32_t)nrand48(seed) % bound;
}

enum {
    FUNCTIONS = 12,
    BODY_LINES = 9,
};

/* A line of the function of that number. The edited form of one differs in one word. */
static void add_line(struct buffer *text, uint32_t function, uint32_t line, bool edited)
{
    static const char *const repeated[] = {"{", "i++;", "if (i) {", "i++;", NULL, "}", "}", ""};
    if (line == 0)
        buffer_printf(text, "void f%u(void)\n", function);
    else if (repeated[line - 1])
        buffer_printf(text, "%s\n", repeated[line - 1]);
    else
        buffer_printf(text, "sum = %s(i, %u);\n", edited ? "fast" : "slow", function);
}

static void check_random_edit(unsigned short seed[3])
{
    struct buffer before = {0}, after = {0};
    uint32_t order[FUNCTIONS] = {0};
    for (uint32_t function = 0; function < FUNCTIONS; function++) {
        uint32_t place = random_below(seed, function + 1);
        order[function] = order[place];
        order[place] = function;
        for (uint32_t line = 0; line < BODY_LINES; line++)
            add_line(&before, function, line, false);
    }
    ARRAY(struct line_pair) expected = {0};
    for (uint32_t i = 0, new_line = 0; i < FUNCTIONS * BODY_LINES; i++) {
        uint32_t function = order[i / BODY_LINES], line = i % BODY_LINES;
        bool edited = line == 5 && random_below(seed, 2);
        if (line < BODY_LINES - 2 && random_below(seed, 10) == 0)
            buffer_printf(&after, "trace%u();\n", ++new_line);
        buffer_repeat(&after, ' ', random_below(seed, 9));
        add_line(&after, function, line, edited);
        new_line++;
        if (line < BODY_LINES - 1)
            ARRAY_PUSH(expected, (struct line_pair){function * BODY_LINES + line + 1, new_line,
                                                    edited ? CODE_CHANGED : CODE_SAME, false});
    }
    struct linemap *map = linemap_new(buffer_span(&before), buffer_span(&after));
    assert_each_line_once(map);
    ARRAY_EACH (pair, expected) {
        struct line_pair actual = map->pairs.at[map->before.pair_of[pair->old_line]];
        assert_int_equal(actual.new_line, pair->new_line);
        assert_int_equal(actual.status, pair->status);
    }
    linemap_free(map);
    free(expected.at);
    buffer_free(&before);
    buffer_free(&after);
}

static void follows_shuffled_and_edited_functions(void **state)
{
    (void)state;
    unsigned short seed[3] = {4, 5, 6};
    for (int round = 0; round < 300; round++)
        check_random_edit(seed);
}

/* Of 100,000 lines with so many different texts, about one in `rarity` is edited. */
static void check_long_file(uint32_t texts, uint32_t rarity)
{
    unsigned short seed[3] = {7, 8, 9};
    struct buffer before = {0}, after = {0};
    uint32_t untouched = 0, same = 0;
    for (uint32_t line = 0; line < 100000; line++) {
        uint32_t text = random_below(seed, texts);
        bool edited = random_below(seed, rarity) == 0;
        untouched += !edited;
        buffer_printf(&before, "x += a%u;\n", text);
        buffer_printf(&after, "x %s a%u;\n", edited ? "-=" : "+=", text);
    }
    struct linemap *map = linemap_new(buffer_span(&before), buffer_span(&after));
    assert_each_line_once(map);
    ARRAY_EACH (pair, map->pairs)
        same += pair->status == CODE_SAME;
    assert_in_range(same, untouched - untouched / 100, untouched);
    assert_in_range(map->pairs.count, 100000, 102000);
    linemap_free(map);
    buffer_free(&before);
    buffer_free(&after);
}

static void copes_with_long_files(void **state)
{
    (void)state;
    check_long_file(1, 1000);
    check_long_file(2, 100);
    check_long_file(1000000, 10);
    check_long_file(1000000, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layout_does_not_count),
        cmocka_unit_test(a_moved_function_keeps_its_repeated_lines),
        cmocka_unit_test(an_edit_is_found_by_likeness_not_by_number),
        cmocka_unit_test(swapped_loop_headers_stay_themselves),
        cmocka_unit_test(follows_shuffled_and_edited_functions),
        cmocka_unit_test(copes_with_long_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
