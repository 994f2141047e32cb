#include "tests/unit/support/unit.h"

#include "annotate/host/files.h"
#include "annotate/render/templates.h"
#include "tests/unit/support/scratch_folder.h"

#define TEST(name) cmocka_unit_test_setup_teardown(name, scratch_folder_enter, tear_down)

static struct diag diag;

static int tear_down(void **state)
{
    diag_free(&diag);
    return scratch_folder_leave(state);
}

/* NULL if rendering fails. */
static const char *render(const char *name)
{
    struct templates *templates = templates_open("mine/", &diag);
    assert_non_null(templates);
    struct value *data = value_new_object(&diag.arena);
    value_add_text(data, "name", "<a|b>");
    struct buffer out = {0};
    bool ok = templates_render(templates, name, data, &out, &diag);
    const char *text = ok ? arena_copy(&diag.arena, buffer_span(&out)) : NULL;
    buffer_free(&out);
    templates_close(templates);
    return text;
}

static void the_folder_chooses_the_escaper(void **state)
{
    (void)state;
    scratch_folder_write("mine/html/own.mustache", SPAN("\xef\xbb\xbf{{name}} {{{name}}}"));
    scratch_folder_write("mine/markdown/own.mustache", SPAN("{{name}}"));
    scratch_folder_write("mine/text/own.mustache", SPAN("{{name}}"));
    assert_string_equal(render("html/own"), "&lt;a|b&gt; <a|b>");
    assert_string_equal(render("markdown/own"), "\\<a\\|b>");
    assert_string_equal(render("text/own"), "<a|b>");
    assert_null(render("text/absent"));
    assert_true(was_reported(&diag, "no template text/absent"));
}

static void other_endings_are_inserted_as_they_are(void **state)
{
    (void)state;
    scratch_folder_write("mine/html/own.mustache", SPAN(" {{> own.css}}\n {{> own_part}}\n"));
    scratch_folder_write("mine/html/own.css", SPAN("a{{b}}\nc\n"));
    scratch_folder_write("mine/html/own_part.mustache", SPAN("d\ne\n"));
    assert_string_equal(render("html/own"), "a{{b}}\nc\n d\n e\n");
    assert_int_equal(diag.messages.count, 1);
    assert_string_equal(diag.messages.at[0].file, "mine/html/own.mustache");
    assert_true(was_reported(&diag, "replaces no built-in template"));
}

static void an_unknown_partial_gets_the_nearest(void **state)
{
    (void)state;
    scratch_folder_write("mine/text/own.mustache", SPAN("\n{{> own_prat}}"));
    scratch_folder_write("mine/text/own_part.mustache", SPAN(""));
    assert_null(render("text/own"));
    const struct message *last = &diag.messages.at[diag.messages.count - 1];
    assert_string_equal(last->text, "unknown partial 'own_prat'; did you mean 'own_part'?");
    assert_string_equal(last->file, "mine/text/own.mustache");
    assert_int_equal(last->line, 2);
}

static void a_folder_that_does_nothing_is_reported(void **state)
{
    (void)state;
    assert_null(templates_open("mine", &diag));
    assert_true(file_make_folders("mine"));
    templates_close(templates_open("mine", &diag));
    assert_true(was_reported(&diag, "changes nothing"));
    scratch_folder_write("mine/top.mustache", SPAN(""));
    templates_close(templates_open("mine", &diag));
    assert_true(was_reported(&diag, "move it into"));
    assert_int_equal(diag.errors, 1);
}

static void exported_files_override_and_edits_are_kept(void **state)
{
    (void)state;
    assert_true(templates_export("mine", &diag));
    assert_true(templates_export("mine", &diag));
    scratch_folder_write("mine/text/top.mustache", SPAN("edited"));
    assert_int_equal(diag.messages.count, 0);
    assert_false(templates_export("mine", &diag));

    struct templates *templates = templates_open("mine", &diag);
    struct buffer out = {0};
    assert_true(
        templates_render(templates, "text/top", value_new_object(&diag.arena), &out, &diag));
    assert_span_is(buffer_span(&out), "edited");
    buffer_free(&out);
    assert_int_equal(diag.messages.count, 1);
    templates_close(templates);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_folder_chooses_the_escaper),
        TEST(other_endings_are_inserted_as_they_are),
        TEST(an_unknown_partial_gets_the_nearest),
        TEST(a_folder_that_does_nothing_is_reported),
        TEST(exported_files_override_and_edits_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
