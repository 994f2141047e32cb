#include "parsers/model/ownership.h"
#include "tests/unit/support/unit.h"

static void code_has_an_owner(void **state)
{
    static const struct {
        const char *name, *file, *object;
        enum source_state source;
        enum owner owner;
    } cases[] = {
        {"f", "/home/a/p.c", "/home/a/p", SOURCE_MISSING, OWNER_USER},
        {"f", "/usr/src/app/p.c", "/usr/local/bin/p", SOURCE_MISSING, OWNER_USER},
        {"f", "/home/a/go/src/p/p.go", "", SOURCE_MISSING, OWNER_USER},
        {"f", "p.c", "/usr/bin/p", SOURCE_FOUND, OWNER_USER},
        {"f", "p.c", "/usr/bin/p", SOURCE_MISSING, OWNER_LIBRARY},
        {"f", "/opt/gcc/include/c++/12/vector", "/home/a/p", SOURCE_FOUND, OWNER_LIBRARY},
        {"f", "/home/a/.cargo/registry/src/x/lib.rs", "/home/a/p", SOURCE_OUTSIDE, OWNER_LIBRARY},
        {"f", "./malloc/./malloc/malloc.c", "", SOURCE_MISSING, OWNER_LIBRARY},
        {"f", "./src/../p.c", "", SOURCE_FOUND, OWNER_USER},
        {"f", "", "[vdso]", SOURCE_MISSING, OWNER_LIBRARY},
        {"f", "", "[kernel.kallsyms]", SOURCE_MISSING, OWNER_KERNEL},
        {"f", "", "/lib/modules/6.1/ext4.ko.xz", SOURCE_MISSING, OWNER_KERNEL},
        {"f_[k]", "", "", SOURCE_MISSING, OWNER_KERNEL},
        {"f", "", "/home/a/sim.kokkos", SOURCE_MISSING, OWNER_UNKNOWN},
        {"malloc", "", "", SOURCE_MISSING, OWNER_UNKNOWN},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct source_file file = {.path = cases[i].file, .state = cases[i].source};
        assert_int_equal(ownership_of_code(cases[i].name, &file, cases[i].object), cases[i].owner);
    }
}

static void an_installed_program_may_be_the_users(void **state)
{
    (void)state;
    assert_true(ownership_is_installed("/nix/store/x-p/bin/p"));
    assert_false(ownership_is_library_path("/nix/store/x-p/bin/p"));
    assert_true(ownership_is_library_path("/usr/lib/libz.so"));
}

static void an_inlined_header_stays_the_librarys(void **state)
{
    (void)state;
    struct diag diag = {0};
    struct profile *profile = read_text("# callgrind format\nevents: Ir\nob=/p\nfl=p.c\nfn=f\n"
                                        "3 10\nfi=/usr/include/c++/12/vector\n900 20\n",
                                        &diag);
    assert_non_null(profile);
    unsigned seen = 0;
    for (uint32_t id = 1; id < profile->locations.count; id++) {
        const struct location *location = &profile->locations.at[id];
        assert_int_equal(ownership_of_function(profile, location->function), OWNER_USER);
        assert_int_equal(ownership_of_location(profile, id),
                         location->line == 900 ? OWNER_LIBRARY : OWNER_USER);
        seen++;
    }
    assert_int_equal(seen, 2);
    assert_int_equal(ownership_of_location(profile, UNKNOWN), OWNER_UNKNOWN);
    profile_free(profile);
    diag_free(&diag);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(code_has_an_owner),
        cmocka_unit_test(an_installed_program_may_be_the_users),
        cmocka_unit_test(an_inlined_header_stays_the_librarys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
