/* The cases of the Mustache specification, where a copy lies beside the source tree. */
#include "tests/unit/support/unit.h"

#include "annotate/host/files.h"
#include "annotate/render/mustache/parse.h"
#include "annotate/render/mustache/render.h"

#include <jansson.h>

#define SPEC_FOLDER "../shared/mustache-spec"

static void add_json(struct value *to, const char *key, json_t *json)
{
    if (json_is_object(json)) {
        struct value *object = value_add_object(to, key);
        for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
            add_json(object, json_object_iter_key(at), json_object_iter_value(at));
    } else if (json_is_array(json)) {
        struct value *list = value_add_list(to, key);
        for (size_t i = 0; i < json_array_size(json); i++)
            add_json(list, NULL, json_array_get(json, i));
    } else if (json_is_number(json)) {
        value_add_double(to, key, json_number_value(json), 6);
    } else if (json_is_boolean(json)) {
        value_add_bool(to, key, json_is_true(json));
    } else {
        value_add_text(to, key, json_string_value(json));
    }
}

static const char *text_of(json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static void check_case(json_t *test)
{
    ARRAY(struct mustache *) parsed = {0};
    ARRAY_PUSH(parsed, mustache_parse("", span_of(text_of(test, "template"))));
    json_t *partials = json_object_get(test, "partials");
    for (void *at = json_object_iter(partials); at; at = json_object_iter_next(partials, at)) {
        const char *name = json_object_iter_key(at);
        ARRAY_PUSH(parsed, mustache_parse(name, span_of(text_of(partials, name))));
    }
    ARRAY_EACH (template, parsed)
        ARRAY_EACH (node, (*template)->nodes)
            ARRAY_EACH (partial, parsed)
                if (node->kind == MUSTACHE_PARTIAL && strcmp(node->name, (*partial)->origin) == 0)
                    node->partial = *partial;

    struct diag diag = {.stream = stderr};
    struct value *holder = value_new_list(&diag.arena);
    add_json(holder, NULL, json_object_get(test, "data"));
    struct buffer out = {0};
    struct mustache_options options = {.escape = escape_html, .lenient = true};
    assert_true(mustache_render(parsed.at[0], holder->members.first, options, &out, &diag));
    if (strcmp(buffer_string(&out), text_of(test, "expected")) != 0)
        fail_msg("%s gave \"%s\"", text_of(test, "name"), out.at);
    buffer_free(&out);
    diag_free(&diag);
    ARRAY_EACH (template, parsed)
        mustache_free(*template);
    free(parsed.at);
}

static void passes_every_required_case(void **state)
{
    (void)state;
    static const char *const files[] = {
        SPEC_FOLDER "/comments.json",      SPEC_FOLDER "/delimiters.json",
        SPEC_FOLDER "/interpolation.json", SPEC_FOLDER "/inverted.json",
        SPEC_FOLDER "/partials.json",      SPEC_FOLDER "/sections.json",
    };
    if (!file_is_folder(SPEC_FOLDER))
        skip();
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        json_t *spec = json_load_file(files[i], 0, NULL);
        json_t *tests = json_object_get(spec, "tests");
        for (size_t j = 0; j < json_array_size(tests); j++, count++)
            check_case(json_array_get(tests, j));
        json_decref(spec);
    }
    assert_int_equal(count, 136);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(passes_every_required_case)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
