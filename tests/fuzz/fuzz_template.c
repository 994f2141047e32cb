/* The input is a template, and after a form feed the partial that all of its {{> tags}} name. */
#include "annotate/render/mustache/parse.h"
#include "annotate/render/mustache/render.h"
#include "tests/fuzz/fuzz.h"

/* Lists have one element, or else nested sections would rightly take for ever. */
static struct value *sample_data(struct arena *arena)
{
    struct value *data = value_new_object(arena);
    value_add_text(data, "name", "a<b> & \"c\" | *d*\x1b\xff");
    value_add_text(data, "empty", "");
    value_add_bool(data, "yes", true);
    value_add_bool(data, "no", false);
    value_add_null(data, "null");
    value_add_list(data, "none");
    struct value *row = value_add_object(value_add_list(data, "rows"), NULL);
    value_add_decimal(row, "cost", (struct decimal){-1250, 3});
    value_add_int(value_add_list(row, "cells"), NULL, INT64_MIN);
    value_add_text(value_add_object(data, "file"), "path", "two\nlines");
    return data;
}

static void link_partials(struct mustache *template, const struct mustache *partial)
{
    ARRAY_EACH (node, template->nodes)
        if (node->kind == MUSTACHE_PARTIAL && strcmp(node->name, "missing") != 0)
            node->partial = partial;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct mustache_options ways[] = {
        {.escape = escape_html, .hides_homes = true},
        {.escape = escape_markdown, .lenient = true},
        {.escape = escape_text, .guards_commands = true, .lenient = true}};
    struct span rest = fuzz_bytes(data, size);
    struct mustache *page = mustache_parse("page", span_take_field(&rest, '\f'));
    struct mustache *partial = mustache_parse("partial", rest);
    link_partials(page, partial);
    link_partials(partial, partial);
    struct arena arena = {0};
    const struct value *values = sample_data(&arena);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct diag diag = {0};
        struct buffer out = {0};
        bool ok = mustache_render(page, values, ways[i], &out, &diag);
        REQUIRE(ok == !diag.errors);
        buffer_free(&out);
        diag_free(&diag);
    }
    arena_free(&arena);
    mustache_free(partial);
    mustache_free(page);
    return 0;
}
