#include "annotate/analysis/budget/rules.h"
#include "tests/unit/support/unit.h"

static void reads_each_form(void **state)
{
    (void)state;
    static const struct budget_rule expected[] = {
        {.text = "Ir +2%", .event = "Ir", .kind = BUDGET_GROWTH, .limit = {2, 0}},
        {.text = "seconds 0.25", .event = "seconds", .limit = {25, 2}},
        {.text = "\"L1 misses\" 2.0005k", .event = "L1 misses", .limit = {20005, 1}},
        {.text = "D1mr 30.5% file src/io.c",
         .event = "D1mr",
         .kind = BUDGET_SHARE,
         .limit = {305, 1},
         .scope = BUDGET_FILE,
         .glob = "src/io.c"},
        {.text = "Ir 1.5M inclusive function sort*",
         .event = "Ir",
         .limit = {1500000, 0},
         .scope = BUDGET_FUNCTION,
         .inclusive = true,
         .glob = "sort*"},
        {.text = "Ir\t0 function operator new*",
         .event = "Ir",
         .scope = BUDGET_FUNCTION,
         .glob = "operator new*"},
        {.text = "Ir 0 file 'my #1.c'", .event = "Ir", .scope = BUDGET_FILE, .glob = "my #1.c"},
    };
    struct budget_rules rules = {0};
    struct diag diag = {0};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_true(budget_add_file(&rules, span_of(expected[i].text), "budgets", &diag));
        const struct budget_rule *rule = &rules.all.at[i];
        assert_string_equal(rule->event, expected[i].event);
        assert_int_equal(rule->kind, expected[i].kind);
        assert_int_equal(rule->limit.units, expected[i].limit.units);
        assert_int_equal(rule->limit.scale, expected[i].limit.scale);
        assert_int_equal(rule->scope, expected[i].scope);
        assert_int_equal(rule->inclusive, expected[i].inclusive);
        assert_true(span_equal(span_of(rule->glob), span_of(expected[i].glob)));
    }
    budget_rules_free(&rules);
}

static void refuses_what_is_doubtful(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "a rule is"},
        {"Ir", "a rule is"},
        {"Ir -5", "not a limit"},
        {"Ir +5", "not a limit"},
        {"Ir ++5%", "not a limit"},
        {"Ir 1,000", "not a limit"},
        {"Ir 1m", "not a limit"},
        {"Ir 1k%", "not a limit"},
        {"Ir 99999999T", "not a limit"},
        {"L1 misses 5", "quote an event"},
        {"\"L1 misses 5", "not closed"},
        {"Ir 2%", "write +2% for growth"},
        {"Ir 5 inclusive", "followed by 'function"},
        {"Ir 5 inclusive file a.c", "followed by 'function"},
        {"Ir 5 fn main", "unexpected 'fn'"},
        {"Ir 5 function", "needs a name"},
        {"Ir 5 function \"a\" b", "closing quote"},
        {"Ir 5 function a\nIr 6", "one line"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct budget_rules rules = {0};
        struct diag diag = {0};
        assert_false(budget_add_rule(&rules, span_of(cases[i][0]), &diag));
        assert_true(was_reported(&diag, cases[i][1]));
        assert_int_equal(rules.all.count, 0);
        budget_rules_free(&rules);
        diag_free(&diag);
    }
}

static void a_file_has_comments_and_errors_have_lines(void **state)
{
    (void)state;
    struct budget_rules rules = {0};
    struct diag diag = {0};
    struct span text = SPAN("# all\r\n\r\nIr 5 function f()#1 # why\r\nIr x\nDr 1\nDw\n");
    assert_false(budget_add_file(&rules, text, "budgets", &diag));
    assert_int_equal(rules.all.count, 2);
    assert_string_equal(rules.all.at[0].glob, "f()#1");
    assert_int_equal(rules.all.at[1].line, 5);
    assert_int_equal(diag.messages.count, 2);
    assert_string_equal(diag.messages.at[0].file, "budgets");
    assert_int_equal(diag.messages.at[0].line, 4);
    assert_int_equal(diag.messages.at[1].line, 6);

    assert_false(budget_add_file(&rules, SPAN("# Ir 5\n"), "empty", &diag));
    assert_true(was_reported(&diag, "holds no budget"));
    budget_rules_free(&rules);
    diag_free(&diag);
}

static void limits_compare_exactly(void **state)
{
    (void)state;
    static const struct {
        const char *rule;
        struct decimal most; /* The largest cost that passes. */
        int64_t base;
    } cases[] = {
        {"Ir 1.5M", {1500000, 0}, 0},
        {"Ir 9007199254740993", {9007199254740993, 0}, 0},
        {"seconds 0.3", {300, 3}, 0},
        {"Ir 2.5", {2, 0}, 0},
        {"Ir 29% file a.c", {29, 0}, 100},
        {"Ir +7%", {107, 0}, 100},
        {"Ir +0%", {INT64_MAX - 1, 0}, INT64_MAX - 1},
        {"Ir +0.000000001%", {9000000000090000000, 0}, 9000000000000000000},
        {"Ir +500%", {0, 0}, 0},
    };
    struct budget_rules rules = {0};
    struct diag diag = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(budget_add_rule(&rules, span_of(cases[i].rule), &diag));
        struct decimal cost = cases[i].most;
        assert_false(budget_is_exceeded(&rules.all.at[i], cost, cases[i].base));
        cost.units++;
        assert_true(budget_is_exceeded(&rules.all.at[i], cost, cases[i].base));
    }
    budget_rules_free(&rules);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_each_form),
        cmocka_unit_test(refuses_what_is_doubtful),
        cmocka_unit_test(a_file_has_comments_and_errors_have_lines),
        cmocka_unit_test(limits_compare_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
