#include "tests/unit/support/unit.h"

#include "annotate/render/records.h"

static void check_table(void (*write)(const struct value *, const struct value *, struct buffer *),
                        const char *name, const char *expected)
{
    struct arena arena = {0};
    struct value *columns = value_new_list(&arena), *rows = value_new_list(&arena);
    value_add_text(columns, NULL, "delta");
    value_add_text(columns, NULL, "calls");
    value_add_text(columns, NULL, "name");
    struct value *row = value_add_object(rows, NULL);
    value_add_text(row, "name", name);
    value_add_decimal(row, "delta", (struct decimal){-15, 1});
    struct buffer out = {0};
    write(columns, rows, &out);
    assert_string_equal(buffer_string(&out), expected);
    buffer_free(&out);
    arena_free(&arena);
}

static void tsv_is_exact_and_unquoted(void **state)
{
    (void)state;
    check_table(records_tsv, "=\"a\"\tb\n", "delta\tcalls\tname\n-1.5\t\t=\"a\" b \n");
    check_table(records_tsv, NULL, "delta\tcalls\tname\n-1.5\t\t\n");
}

static void csv_quotes_and_disarms_formulas(void **state)
{
    (void)state;
    check_table(records_csv, "", "delta,calls,name\r\n-1.5,,\r\n");
    check_table(records_csv, "f(a, \"b\")", "delta,calls,name\r\n-1.5,,\"f(a, \"\"b\"\")\"\r\n");
    check_table(records_csv, "-[A b]", "delta,calls,name\r\n-1.5,,'-[A b]\r\n");
    check_table(records_csv, "\t=f(1,2)", "delta,calls,name\r\n-1.5,,\"' =f(1,2)\"\r\n");
}

static void json_keeps_every_digit_and_character(void **state)
{
    (void)state;
    struct arena arena = {0};
    struct value *top = value_new_object(&arena);
    struct value *list = value_add_list(top, "a\"");
    value_add_decimal(list, NULL, (struct decimal){INT64_MAX, 9});
    value_add_object(list, NULL);
    value_add_bool(value_add_list(list, NULL), NULL, true);
    value_add_span(top, "text", SPAN("\xe9\n\0"));
    value_add_text(top, "control", "\xc2\x9b");
    value_add_null(top, "none");
    struct buffer out = {0};
    records_json(top, &out);
    assert_string_equal(buffer_string(&out), "{\n"
                                             "  \"a\\\"\": [\n"
                                             "    9223372036.854775807,\n"
                                             "    {},\n"
                                             "    [\n"
                                             "      true\n"
                                             "    ]\n"
                                             "  ],\n"
                                             "  \"text\": \"é\\n\\u0000\",\n"
                                             "  \"control\": \"\\u009B\",\n"
                                             "  \"none\": null\n"
                                             "}\n");
    out.size = 0;
    records_json(list->members.first, &out);
    assert_string_equal(buffer_string(&out), "9223372036.854775807\n");
    buffer_free(&out);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tsv_is_exact_and_unquoted),
        cmocka_unit_test(csv_quotes_and_disarms_formulas),
        cmocka_unit_test(json_keeps_every_digit_and_character),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
