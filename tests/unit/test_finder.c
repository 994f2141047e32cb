#include "tests/unit/support/unit.h"

#include "annotate/host/files.h"
#include "annotate/source/finder/sources.h"
#include "parsers/model/builder.h"
#include "tests/unit/support/scratch_folder.h"

#include <unistd.h>

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
#define LIBC "/usr/lib/x86_64-linux-gnu/libc.so.6"

/* Each test runs in `project`, a folder inside the scratch folder. */
static struct study study;
static struct source_roots roots;
static struct diag diag;

static int set_up(void **state)
{
    roots = (struct source_roots){.current_folder = true};
    return scratch_folder_enter(state) || !file_make_folders("project/.git") || chdir("project");
}

static int tear_down(void **state)
{
    study_free(&study);
    study = (struct study){0};
    diag_free(&diag);
    free(roots.folders.at);
    free(roots.path_maps.at);
    return scratch_folder_leave(state);
}

static void put(const char *path, const char *text)
{
    scratch_folder_write(path, span_of(text));
}

static const char *absolute(void **state, const char *path)
{
    return arena_printf(&diag.arena, "%s/%s", (const char *)*state, path);
}

static struct profile *begin(const struct producer *tool)
{
    struct profile *profile = profile_new(tool, DETAIL_LINES, "run");
    assert_true(study_add(&study, profile, &diag));
    return profile;
}

static struct profile *latest(void)
{
    return study.profiles.count ? study.profiles.at[study.profiles.count - 1]
                                : begin(producer_named("callgrind"));
}

static void ran_in(const char *object, const char *path, const char *name, uint32_t line)
{
    struct profile *profile = latest();
    uint32_t file = build_file(profile, span_of(path));
    uint32_t function =
        build_function(profile, span_of(name), file, build_object(profile, span_of(object)));
    build_location(profile, (struct location){.function = function, .file = file, .line = line});
}

static void ran(const char *path, const char *name, uint32_t line)
{
    ran_in("", path, name, line);
}

static void find(void)
{
    assert_true(sources_find(&study, &roots, &diag));
}

static const struct source_file *file_of(const char *path)
{
    ARRAY_EACH (profile, study.profiles)
        ARRAY_EACH (file, (*profile)->files)
            if (strcmp(file->path, path) == 0)
                return file;
    abort();
}

static void assert_found(const char *path, const char *found_as)
{
    assert_int_equal(file_of(path)->state, SOURCE_FOUND);
    assert_string_equal(file_of(path)->found_as, found_as);
}

static void assert_absent(const char *path, enum source_state state)
{
    assert_int_equal(file_of(path)->state, state);
    assert_int_equal(file_of(path)->text.size, 0);
    assert_non_null(file_of(path)->problem);
}

static void the_longest_suffix_wins(void **state)
{
    put("sort.c", "void sort() {}\n");
    put("deep/a/util.c", "a\n");
    put("deep/b/util.c", "b\n");
    put("io.c", "");
    ran("/home/ann/proj/sort.c", "sort", 1);
    ran("C:\\proj\\b\\util.c", "", 1);
    ran(absolute(state, "project/./io.c"), "made_by_a_macro", 0);
    ran("/home/ann/proj/gone.c", "gone", 1);
    find();
    assert_found("/home/ann/proj/sort.c", "sort.c");
    assert_found("C:\\proj\\b\\util.c", "deep/b/util.c");
    assert_span_is(file_of("C:\\proj\\b\\util.c")->text, "b\n");
    assert_found(absolute(state, "project/./io.c"), "io.c");
    assert_absent("/home/ann/proj/gone.c", SOURCE_MISSING);
    assert_int_equal(diag.messages.count, 0);
}

static void a_tie_is_reported_and_a_named_folder_breaks_it(void **state)
{
    (void)state;
    put("a/util.c", "int f;\n");
    put("b/util.c", "int f;\n");
    ran("/x/util.c", "f", 1);
    find();
    assert_absent("/x/util.c", SOURCE_AMBIGUOUS);
    assert_true(was_reported(&diag, "a/util.c and b/util.c"));
    ARRAY_PUSH(roots.folders, "b");
    find();
    assert_found("/x/util.c", "b/util.c");
}

static void the_work_tree_around_is_a_root(void **state)
{
    (void)state;
    put("src/a.c", "a\n");
    assert_true(file_make_folders("build"));
    assert_int_equal(chdir("build"), 0);
    ran("../src/a.c", "", 1);
    ran("/ci/src/a.c", "", 1);
    find();
    assert_found("../src/a.c", "src/a.c");
    assert_found("/ci/src/a.c", "src/a.c");
}

static void nothing_outside_the_roots_is_read(void **state)
{
    put("../project2/secret.c", "secret\n");
    put(".git/config", "secret\n");
    assert_int_equal(symlink("../project2/secret.c", "link.c"), 0);
    assert_int_equal(symlink("../project2", "linked"), 0);
    assert_int_equal(symlink(".git/config", "config.c"), 0);
    assert_int_equal(mkfifo("pipe.c", 0600), 0);
    const char *paths[] = {absolute(state, "project2/secret.c"),
                           "../project2/secret.c",
                           "link.c",
                           "linked/secret.c",
                           ".git/config",
                           "config.c"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        ran(paths[i], "", 1);
    ran("pipe.c", "", 1);
    find();
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_absent(paths[i], SOURCE_OUTSIDE);
    assert_absent("pipe.c", SOURCE_MISSING);
}

static void a_saved_profile_is_not_sought_in_the_current_folder(void **state)
{
    (void)state;
    put("a.c", "a\n");
    begin(producer_named("perf"))->saved = true;
    ran("a.c", "", 1);
    find();
    assert_absent("a.c", SOURCE_MISSING);
}

static void the_longest_map_applies_at_whole_folders(void **state)
{
    (void)state;
    put("../one/lib/a.c", "one\n");
    put("../two/a.c", "two\n");
    ARRAY_PUSH(roots.path_maps, "/build=../one");
    ARRAY_PUSH(roots.path_maps, "/build/lib/=../two");
    ARRAY_PUSH(roots.path_maps, "/build/lib/a=../one");
    ran("/build/lib/a.c", "f", 1);
    find();
    assert_span_is(file_of("/build/lib/a.c")->text, "two\n");
}

static void bad_roots_are_errors(void **state)
{
    (void)state;
    ARRAY_PUSH(roots.path_maps, "old");
    assert_false(sources_find(&study, &roots, &diag));
    assert_true(was_reported(&diag, "OLD=NEW"));
    ARRAY_PUSH(roots.folders, "nowhere");
    assert_false(sources_find(&study, &roots, &diag));
    assert_true(was_reported(&diag, "--source-dir needs a folder"));
}

static void system_sources_do_not_take_namesakes(void **state)
{
    (void)state;
    put("malloc.c", "void *malloc(size_t size);\n");
    put("string.h", "\n");
    put("a/errno.h", "\n");
    put("b/errno.h", "\n");
    ran_in(LIBC, "malloc.c", "malloc", 1);
    ran("/usr/include/x/string.h", "", 1);
    ran("/usr/include/x/errno.h", "", 1);
    begin(producer_named("cachegrind"));
    ran("./malloc/./malloc/malloc.c", "malloc", 3300);
    find();
    assert_absent("malloc.c", SOURCE_MISSING);
    assert_absent("/usr/include/x/string.h", SOURCE_MISSING);
    assert_absent("/usr/include/x/errno.h", SOURCE_MISSING);
    assert_absent("./malloc/./malloc/malloc.c", SOURCE_MISSING);
    assert_int_equal(diag.messages.count, 0);
}

static void system_sources_are_found_where_the_user_has_them(void **state)
{
    (void)state;
    put("../glibc/malloc/malloc.c", "_int_malloc (mstate av)\n");
    ARRAY_PUSH(roots.folders, "../glibc");
    ran_in(LIBC, "./malloc/./malloc/malloc.c", "_int_malloc", 1);
    find();
    assert_found("./malloc/./malloc/malloc.c", "malloc/malloc.c");
}

static void evidence_of_another_file_rules_a_match_out(void **state)
{
    put("main.c", "int main;\n");
    put("../other/main.c", "int main(void);\n");
    put("src/lib.rs", "fn mine() {}\n");
    ran(absolute(state, "other/main.c"), "main", 1);
    ran("/cargo/rand/src/lib.rs", "rand::next", 1);
    find();
    assert_absent(absolute(state, "other/main.c"), SOURCE_OUTSIDE);
    assert_absent("/cargo/rand/src/lib.rs", SOURCE_MISSING);
}

static void decorated_and_inlined_names_do_not_rule_a_match_out(void **state)
{
    (void)state;
    static const char *const names[] = {"void ns::sort<int>(int*)",
                                        "sort.part.0",
                                        "sort'2",
                                        "__grid_MOD_sort",
                                        "sort_",
                                        "SORT",
                                        "_ZL4sortPi",
                                        "P$DEMO_$$_SORT",
                                        "MAIN__",
                                        "(anonymous namespace)::sort(int)",
                                        "0x4010",
                                        "_GLOBAL__sub_I_main"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = arena_printf(&diag.arena, "/x/%zu.c", i);
        put(path + strlen("/x/"), "sort\n");
        ran(path, names[i], 1);
    }
    put("inline.h", "swap\n");
    ran("/x/inline.h", "main", 1);
    ran("/x/0.c", "main", 1);
    find();
    for (uint32_t i = 1; i < latest()->files.count; i++)
        assert_int_equal(latest()->files.at[i].state, SOURCE_FOUND);
}

static void a_better_claim_wins_but_other_spellings_share(void **state)
{
    (void)state;
    put("a/util.h", "\n");
    put("sort.c", "sort\n");
    ran("/x/a/util.h", "", 1);
    ran("/x/b/util.h", "", 1);
    ran("/x/project/sort.c", "sort", 1);
    ran("/second/sort.c", "sort", 1);
    begin(producer_named("gprof"));
    ran("sort.c", "sort", 1);
    find();
    assert_found("/x/a/util.h", "a/util.h");
    assert_absent("/x/b/util.h", SOURCE_MISSING);
    assert_found("/x/project/sort.c", "sort.c");
    assert_found("/second/sort.c", "sort.c");
    assert_found("sort.c", "sort.c");
}

static void different_files_get_different_labels(void **state)
{
    (void)state;
    put("../a/util.c", "a\n");
    put("../b/util.c", "b\n");
    ARRAY_PUSH(roots.folders, "../a");
    ARRAY_PUSH(roots.folders, "../b");
    ran("/x/a/util.c", "", 1);
    ran("/x/b/util.c", "", 1);
    find();
    assert_span_is(file_of("/x/b/util.c")->text, "b\n");
    assert_string_not_equal(file_of("/x/a/util.c")->found_as, file_of("/x/b/util.c")->found_as);
}

static void every_encoding_becomes_utf8_with_lf(void **state)
{
    (void)state;
    put("ends.c", "\xef\xbb\xbf\ta\r\nb\rc\r\r\n");
    put("latin.c", "caf\xe9 \x80 \xc3\xa9");
    scratch_folder_write("little.c", SPAN("\xff\xfex\0\r\0\n\0\x3d\xd8\x00\xde\x3d\xd8y\0"));
    scratch_folder_write("big.c", SPAN("\xfe\xff\0\xe9\0\n"));
    scratch_folder_write("binary.c", SPAN("x\0y"));
    put("huge.c", "");
    assert_int_equal(truncate("huge.c", LIMIT_SOURCE_BYTES + 1), 0);
    static const char *const paths[] = {"ends.c", "latin.c",  "little.c",
                                        "big.c",  "binary.c", "huge.c"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        ran(paths[i], "", 1);
    find();
    assert_span_is(file_of("ends.c")->text, "\ta\nb\nc\n\n");
    assert_span_is(file_of("latin.c")->text, "café € é");
    assert_span_is(file_of("little.c")->text, "x\n\U0001f600\ufffdy");
    assert_span_is(file_of("big.c")->text, "é\n");
    assert_absent("binary.c", SOURCE_UNREADABLE);
    assert_absent("huge.c", SOURCE_UNREADABLE);
    assert_true(was_reported(&diag, "source size limit"));
}

static void a_short_source_is_flagged(void **state)
{
    (void)state;
    put("a.c", "f\nlast");
    put("b.c", "g\n");
    ran("/x/a.c", "f", 2);
    ran("/x/b.c", "g", 2000000000);
    find();
    assert_string_equal(file_of("/x/a.c")->problem, "");
    assert_found("/x/b.c", "b.c");
    assert_non_null(strstr(file_of("/x/b.c")->problem, "shorter"));
    assert_int_equal(diag.warnings, 1);
}

static void many_newer_sources_give_few_warnings(void **state)
{
    (void)state;
    latest()->recorded_at = 1;
    for (int i = 0; i < 30; i++) {
        const char *path = arena_printf(&diag.arena, "%d.c", i);
        put(path, "\n");
        ran(path, "", 1);
    }
    find();
    assert_non_null(strstr(file_of("29.c")->problem, "newer than the profile"));
    assert_int_equal(diag.warnings, 6);
    assert_true(was_reported(&diag, "25 more"));
}

static void an_edited_source_gives_way_to_a_named_copy(void **state)
{
    put("a.c", "f\n");
    put("../kept/a.c", "f\nas it ran\n");
    ARRAY_PUSH(roots.folders, "../kept");
    ran(absolute(state, "project/a.c"), "f", 2);
    find();
    assert_span_is(file_of(absolute(state, "project/a.c"))->text, "f\nas it ran\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_longest_suffix_wins),
        TEST(a_tie_is_reported_and_a_named_folder_breaks_it),
        TEST(the_work_tree_around_is_a_root),
        TEST(nothing_outside_the_roots_is_read),
        TEST(a_saved_profile_is_not_sought_in_the_current_folder),
        TEST(the_longest_map_applies_at_whole_folders),
        TEST(bad_roots_are_errors),
        TEST(system_sources_do_not_take_namesakes),
        TEST(system_sources_are_found_where_the_user_has_them),
        TEST(evidence_of_another_file_rules_a_match_out),
        TEST(decorated_and_inlined_names_do_not_rule_a_match_out),
        TEST(a_better_claim_wins_but_other_spellings_share),
        TEST(different_files_get_different_labels),
        TEST(every_encoding_becomes_utf8_with_lf),
        TEST(a_short_source_is_flagged),
        TEST(many_newer_sources_give_few_warnings),
        TEST(an_edited_source_gives_way_to_a_named_copy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
