#include "tests/unit/support/unit.h"

#include "annotate/archive/manifest.h"

static void names_are_safe_and_free_on_every_file_system(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"src/a.c", "sources/src/a.c"},
        {"../../src/A.c", "sources/~1/A.c"},
        {"src", "sources/~2/src"},
        {"src/a.c/b.c", "sources/~3/b.c"},
        {"/etc/./x/../passwd", "sources/etc/passwd"},
        {"C:\\x\\caf\xc3\xa9\n.c", "sources/C_/x/caf___.c"},
        {"~1/A.c", "sources/_1/A.c"},
        {"..", "sources/unnamed"},
    };
    struct members members = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *name = members_free_name(&members, "sources", cases[i][0]);
        assert_string_equal(name, cases[i][1]);
        assert_true(member_name_is_safe(span_of(name)));
        assert_non_null(members_add(&members, name, ROLE_SOURCE));
    }
    members_free(&members);
}

static void a_manifest_cannot_lead_out_of_its_folder(void **state)
{
    (void)state;
    static const char *const names[] = {"", "/a", "../a", "a/../../b", "a//b", "a/", "./a", "a\\b"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct members members = {0}, listed = {0};
        struct diag diag = {0};
        members_add_bytes(&members, names[i], ROLE_SOURCE, &(struct buffer){0});
        manifest_add(&members, &(struct study){0});
        assert_false(manifest_read(buffer_span(&members.list.at[1].bytes), "m", &listed, &diag));
        assert_true(was_reported(&diag, "cannot be a member"));
        members_free(&members);
        members_free(&listed);
        diag_free(&diag);
    }
}

static void every_byte_of_a_manifest_is_sealed(void **state)
{
    (void)state;
    struct members members = {0};
    members_add_bytes(&members, "run.xml", ROLE_MODEL, &(struct buffer){0});
    manifest_add(&members, &(struct study){.provenance.label = "before"});
    struct buffer *bytes = &members.list.at[1].bytes;
    buffer_string(bytes);
    for (size_t i = 0; i <= bytes->size; i++) {
        struct members listed = {0};
        struct diag diag = {0};
        bytes->at[i] ^= 1; /* The last lies past the end. */
        assert_int_equal(manifest_read(buffer_span(bytes), "m", &listed, &diag), i == bytes->size);
        bytes->at[i] ^= 1;
        members_free(&listed);
        diag_free(&diag);
    }
    members_free(&members);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_safe_and_free_on_every_file_system),
        cmocka_unit_test(a_manifest_cannot_lead_out_of_its_folder),
        cmocka_unit_test(every_byte_of_a_manifest_is_sealed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
