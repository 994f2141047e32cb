#include "annotate/cli/output.h"

#include "annotate/cli/arguments.h"
#include "annotate/cli/options.h"
#include "annotate/host/files.h"
#include "annotate/host/progress.h"
#include "annotate/host/staging.h"
#include "annotate/render/records.h"
#include "parsers/base/path.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    DEFAULT_WIDTH = 120,
    JSON_VERSION = 1,
};

static const char *output_path(const struct invocation *invocation)
{
    const char *path = argument_value(invocation, &option_output);
    return path && strcmp(path, "-") != 0 ? path : NULL;
}

bool output_form(struct invocation *invocation, enum form *form)
{
    static const struct {
        const char *ending;
        enum form form;
    } endings[] = {
        {".txt", FORM_TEXT},  {".tsv", FORM_TSV},           {".csv", FORM_CSV},
        {".json", FORM_JSON}, {".md", FORM_MARKDOWN},       {".html", FORM_HTML},
        {".htm", FORM_HTML},  {".markdown", FORM_MARKDOWN},
    };
    const char *path = output_path(invocation);
    const struct option *format = argument_given(invocation, &option_format_of_lines)
                                      ? &option_format_of_lines
                                      : &option_format;
    *form = (enum form)argument_choice(invocation, format);
    if (!path)
        return true;
    bool names_folder = span_ends(span_of(path), "/") || file_is_folder(path);
    if (argument_given(invocation, format))
        return !names_folder ||
               arguments_refuse(invocation, "--format writes one file, and '%s' is a folder", path);
    const char *ending = strrchr(path_basename(path), '.');
    for (size_t i = 0; ending && i < COUNT_OF(endings); i++) {
        if (span_is_ignoring_case(span_of(ending), endings[i].ending)) {
            *form = endings[i].form;
            return true;
        }
    }
    *form = FORM_SITE;
    if (names_folder)
        return true;
    return arguments_refuse(
        invocation,
        "cannot tell what to write to '%s': end it in .html or .md, or in / for a "
        "folder",
        path);
}

static bool goes_to_terminal(const struct invocation *invocation)
{
    return !output_path(invocation) && isatty(STDOUT_FILENO);
}

bool output_look(struct invocation *invocation, struct look *look)
{
    uint32_t width = DEFAULT_WIDTH;
    struct winsize size;
    if (goes_to_terminal(invocation) && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col)
        width = size.ws_col;
    if (!argument_number(invocation, &option_width, &width))
        return false;
    *look = (struct look){.exact = argument_given(invocation, &option_exact), .width = width};
    return true;
}

static bool uses_color(const struct invocation *invocation)
{
    const char *when = argument_value(invocation, &option_color);
    if (when && strcmp(when, "auto") != 0)
        return strcmp(when, "always") == 0;
    return goes_to_terminal(invocation) && !span_of(getenv("NO_COLOR")).size &&
           !span_is(span_of(getenv("TERM")), "dumb");
}

struct templates *output_templates(struct invocation *invocation)
{
    if (!invocation->templates)
        invocation->templates =
            templates_open(argument_value(invocation, &option_templates), invocation->diag);
    return invocation->templates;
}

static void end_progress(struct invocation *invocation)
{
    progress_end(invocation->progress);
    invocation->progress = NULL;
}

void output_end(struct invocation *invocation)
{
    end_progress(invocation);
    templates_close(invocation->templates);
    invocation->templates = NULL;
}

static void add_filters(const struct invocation *invocation, struct value *data)
{
    struct value *filters = value_add_list(data, "filters");
    ARRAY_EACH (sentence, invocation->filtered)
        value_add_text(filters, NULL, *sentence);
}

void output_add_globals(struct invocation *invocation, struct value *data)
{
    value_add_text(data, "version", LINELIGHT_VERSION);
    value_add_bool(data, "color", uses_color(invocation));
    value_add_text(data, "esc", "\x1b");
    add_filters(invocation, data);
    struct value *warnings = value_add_list(data, "warnings");
    /* Reports get published, so they name a file without the folders above it. */
    ARRAY_EACH (message, invocation->diag->messages)
        if (message->severity == SEVERITY_WARNING)
            value_add_printf(warnings, NULL, "%s%s%s",
                             message->file ? path_basename(message->file) : "",
                             message->file ? ": " : "", message->text);
}

bool output_allowed(struct invocation *invocation)
{
    if (!invocation->diag->warnings || !argument_given(invocation, &option_strict))
        return true;
    return !invocation->diag->errors &&
           diag_error(invocation->diag, NULL, 0, "there were warnings, and --strict is given");
}

bool output_write(struct invocation *invocation, const char *path, struct span bytes)
{
    if (path)
        return staging_write_file(path, bytes, invocation->diag);
    end_progress(invocation);
    /* A reader that has seen enough, such as head, is no failure. */
    return file_write_all(STDOUT_FILENO, bytes) || errno == EPIPE ||
           diag_error(invocation->diag, "standard output", 0, "cannot write: %s", strerror(errno));
}

bool output_to(struct invocation *invocation, const char *path, struct span bytes)
{
    return output_allowed(invocation) &&
           output_write(invocation, span_is(span_of(path), "-") ? NULL : path, bytes);
}

bool output_bytes(struct invocation *invocation, struct span bytes)
{
    return output_to(invocation, output_path(invocation), bytes);
}

bool output_render_within(struct invocation *invocation, const char *name, size_t most_bytes,
                          output_filler *fill, void *context, struct buffer *out)
{
    struct templates *templates = output_templates(invocation);
    bool ok = templates != NULL, again = ok;
    size_t start = out->size;
    for (unsigned shortening = 0; again; shortening++) {
        AUTO(arena) arena = {0};
        struct value *data = value_new_object(&arena);
        bool can_shrink = fill(context, data, shortening);
        out->size = start;
        ok = templates_render(templates, name, data, out, invocation->diag);
        again = ok && can_shrink && out->size - start > most_bytes;
    }
    return ok;
}

bool output_template(struct invocation *invocation, enum form form, const char *name,
                     struct value *data)
{
    struct templates *templates = output_templates(invocation);
    if (!templates)
        return false;
    const char *folder = form == FORM_TEXT ? "text" : form == FORM_MARKDOWN ? "markdown" : "html";
    const char *path = output_path(invocation);
    if (form == FORM_SITE)
        path = arena_printf(&invocation->arena, "%s/index.html", path);
    output_add_globals(invocation, data);
    AUTO(buffer) out = {0};
    return templates_render(templates, arena_printf(&invocation->arena, "%s/%s", folder, name),
                            data, &out, invocation->diag) &&
           output_to(invocation, path, buffer_span(&out));
}

static const char *path_to_open(struct invocation *invocation, const struct value *place)
{
    const char *given = arena_copy(&invocation->arena, value_get(place, "path")->text);
    const char *found_as = arena_copy(&invocation->arena, value_get(place, "found_as")->text);
    if (!*found_as)
        return given;
    struct string_list folders = argument_values(invocation, &option_source_dir);
    ARRAY_EACH (folder, folders) {
        const char *path = arena_printf(&invocation->arena, "%s/%s", *folder, found_as);
        if (access(path, R_OK) == 0)
            return path;
    }
    return access(found_as, R_OK) != 0 && access(given, R_OK) == 0 ? given : found_as;
}

bool output_quickfix(struct invocation *invocation, struct value *places)
{
    if (!value_is_true(places))
        diag_note(invocation->diag, NULL, 0, "there is no source line to jump to");
    VALUE_EACH (place, places)
        value_add_text(place, "file", path_to_open(invocation, place));
    struct value *data = value_new_object(&invocation->arena);
    value_add(data, "places", places);
    return output_template(invocation, FORM_TEXT, "quickfix", data);
}

bool output_records(struct invocation *invocation, enum form form, struct value *data)
{
    AUTO(buffer) out = {0};
    if (form == FORM_JSON) {
        value_add_int(data, "version", JSON_VERSION);
        add_filters(invocation, data);
        records_json(data, &out);
    } else {
        (form == FORM_TSV ? records_tsv : records_csv)(value_get(data, "columns"),
                                                       value_get(data, "rows"), &out);
    }
    return output_bytes(invocation, buffer_span(&out));
}
