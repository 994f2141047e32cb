#include "annotate/analysis/matching/pairing.h"
#include "annotate/analysis/tally/part_set.h"
#include "tests/unit/support/unit.h"

static bool forbids_the_first(const void *context, const uint32_t pair[2])
{
    (void)context;
    return pair[0] != 0;
}

/* Both lists end in NULL. `partners` has a digit or a dash for each of the first. */
static void assert_pairs(const char *const *first, const char *const *second, pairing_test *allows,
                         const char *partners)
{
    const char *const *sides[] = {first, second};
    struct pairing pairing = pairing_new(9, 9);
    for (unsigned side = 0; side < 2; side++)
        for (uint32_t id = 0; sides[side][id]; id++)
            pairing_offer_path(&pairing, side, id, sides[side][id], 0);
    pairing_settle(&pairing, allows, NULL);
    for (uint32_t id = 0; first[id]; id++)
        assert_int_equal(pairing.partners[0].at[id],
                         partners[id] == '-' ? NO_ID : (uint32_t)(partners[id] - '0'));
    pairing_free(&pairing);
}

#define PATHS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void the_longest_suffix_pairs_first(void **state)
{
    (void)state;
    assert_pairs(PATHS("/a/x/u.c", "/a/y/u.c", "v.c"), PATHS("/b/z/u.c", "/b/x/u.c", "w.c"), NULL,
                 "10-");
}

static void a_tie_pairs_nothing_even_at_a_shorter_suffix(void **state)
{
    (void)state;
    assert_pairs(PATHS("a/x/u.c", "b/x/u.c", "y/u.c"), PATHS("c/x/u.c", "z/u.c"), NULL, "---");
}

static void a_forbidden_pair_still_stands_in_the_way(void **state)
{
    (void)state;
    assert_pairs(PATHS("x/u.c", "y/u.c", "v.c"), PATHS("x/u.c", "z/u.c", "v.c"), forbids_the_first,
                 "--2");
}

static void a_set_holds_any_part(void **state)
{
    (void)state;
    struct arena arena = {0};
    const struct part_set *one = part_set_with(&arena, NULL, 9),
                          *two = part_set_with(&arena, one, 300);
    assert_true(part_set_has(two, 9) && part_set_has(two, 300));
    assert_false(part_set_has(one, 300) || part_set_has(two, 300 % 64));
    assert_int_equal(part_set_bits(one), 512);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_longest_suffix_pairs_first),
        cmocka_unit_test(a_tie_pairs_nothing_even_at_a_shorter_suffix),
        cmocka_unit_test(a_forbidden_pair_still_stands_in_the_way),
        cmocka_unit_test(a_set_holds_any_part),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
