#include "parsers/model/events.h"
#include "tests/unit/support/unit.h"

static void names_are_known_whatever_their_modifiers(void **state)
{
    static const char *const cases[][2] = {
        {"cycles:u", "cycles"},
        {"cpu-cycles", "cycles"},
        {"cpu_core/cycles/u", "cycles"},
        {"cpu-cycles/period=1000/", "cycles"},
        {"branch-instructions:k", "branches"},
        {"cpu-clock/freq=99/", "cpu-clock"},
        {"task-clock:uH", "task-clock"},
        {"Ir", "Ir"},
        {"Ir/call", ""},
        {"cpu-clocks", ""},
        {"", ""},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(event_type_of(span_of(cases[i][0]))->name, cases[i][1]);
    assert_true(event_is("cpu_atom/dTLB-loads/u", SPAN("dTLB-loads")));
    assert_false(event_is("dTLB-loads", SPAN("")));
}

static void each_row_is_whole_and_can_be_reached(void **state)
{
    (void)state;
    for (const struct event_type *type = NULL; (type = event_next_type(type));) {
        assert_ptr_equal(event_type_of(span_of(type->name)), type);
        assert_int_equal(type->penalty > 0,
                         type->role == ROLE_CACHE_MISSES || type->role == ROLE_MISPREDICTS);
        assert_int_equal(!type->tries, !type->attempts);
        if (type->deeper)
            assert_int_equal(event_type_of(span_of(type->deeper))->penalty, PENALTY_FAR);
    }
}

static void scopes_differ_by_pmu_and_by_modifiers(void **state)
{
    (void)state;
    assert_true(event_scopes_agree("cpu_core/cycles/u", "cpu_core/instructions/u"));
    assert_false(event_scopes_agree("cpu_core/cycles/u", "cpu_atom/instructions/u"));
    assert_false(event_scopes_agree("cycles:u", "instructions"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_known_whatever_their_modifiers),
        cmocka_unit_test(each_row_is_whole_and_can_be_reached),
        cmocka_unit_test(scopes_differ_by_pmu_and_by_modifiers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
