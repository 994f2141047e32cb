#include "annotate/render/templates.h"

#include "annotate/host/files.h"
#include "annotate/host/staging.h"
#include "annotate/render/builtin.h"
#include "annotate/render/mustache/render.h"
#include "parsers/base/limits.h"
#include "parsers/base/path.h"
#include "parsers/text/nearest.h"

#include <errno.h>
#include <fts.h>

#define ENDING ".mustache"

static const struct folder {
    const char *name;
    struct mustache_options options;
} folders[] = {
    {"html", {escape_html, .hides_homes = true}},
    {"markdown", {escape_markdown, .hides_homes = true, .guards_commands = true}},
    {"text", {escape_text, .guards_commands = true}},
    {"make", {.escape = escape_text}},
};

struct template_file {
    const char *path;   /* From the folder of templates. */
    const char *origin; /* For messages. */
    struct span bytes;
    struct mustache *parsed;
    bool built_in; /* It has a built-in file's path, whoever wrote it. */
    bool included;
};

struct templates {
    ARRAY(struct template_file) files;
    struct arena arena;
};

static const struct folder *folder_of(const char *path)
{
    struct span name = {path, strcspn(path, "/")};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (span_is(name, folders[i].name))
            return &folders[i];
    return NULL;
}

static struct span bytes_of(const struct builtin_file *file)
{
    return (struct span){(const char *)file->bytes, file->size};
}

static struct template_file *find_file(const struct templates *templates, const char *stem,
                                       const char *ending)
{
    ARRAY_EACH (file, templates->files) {
        struct span path = span_of(file->path);
        if (span_take(&path, stem) && span_is(path, ending))
            return file;
    }
    return NULL;
}

static bool add_user_file(struct templates *templates, const char *path, const char *origin,
                          struct diag *diag)
{
    struct buffer bytes = {0};
    bool ok = file_read(origin, LIMIT_SOURCE_BYTES, &bytes) ||
              diag_error(diag, origin, 0, "cannot read this template: %s", strerror(errno));
    struct template_file file = {
        .path = arena_copy(&templates->arena, span_of(path)),
        .origin = arena_copy(&templates->arena, span_of(origin)),
        .bytes = {arena_copy(&templates->arena, buffer_span(&bytes)), bytes.size},
    };
    buffer_free(&bytes);
    struct template_file *replaced = find_file(templates, path, "");
    /* A script of the user's also replaces the template that gathers several under its name. */
    if (!replaced && span_ends(span_of(path), ".js"))
        replaced = find_file(templates, path, ENDING);
    file.built_in = replaced != NULL;
    if (replaced)
        *replaced = file;
    else
        ARRAY_PUSH(templates->files, file);
    return ok;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Editors and version control leave files of their own, and the folder may hold other things. */
static bool is_beside_the_point(const FTSENT *entry)
{
    struct span name = span_of(entry->fts_name);
    if (span_starts(name, ".") || span_ends(name, "~"))
        return true;
    return entry->fts_level == 1 && !folder_of(entry->fts_name) && !span_ends(name, ENDING);
}

static bool add_user_folder(struct templates *templates, const char *folder, struct diag *diag)
{
    if (!file_is_folder(folder))
        return diag_error(diag, folder, 0,
                          "no such folder of templates; 'linelight templates DIR' writes one");
    char *roots[] = {arena_copy(&templates->arena, span_of(folder)), NULL};
    size_t prefix = strlen(folder) + !span_ends(span_of(folder), "/");
    FTS *walk = memory_checked(fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, by_name));
    bool ok = true, any = false;
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        if (entry->fts_level > 0 && is_beside_the_point(entry)) {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE) {
            ok = add_user_file(templates, entry->fts_path + prefix, entry->fts_path, diag);
            any = true;
        } else if (entry->fts_errno) {
            ok =
                diag_error(diag, entry->fts_path, 0, "cannot read: %s", strerror(entry->fts_errno));
        }
    }
    fts_close(walk);
    if (ok && !any)
        diag_note(diag, folder, 0,
                  "has no files in html/, markdown/ or text/, so it changes nothing");
    return ok;
}

static const char *nearest_partial(struct templates *templates, const char *folder,
                                   const char *name)
{
    struct nearest nearest = {.typed = span_of(name)};
    ARRAY_EACH (file, templates->files) {
        struct span path = span_of(file->path);
        span_take_suffix(&path, ENDING);
        if (span_take(&path, folder) && span_take(&path, "/"))
            nearest_offer(&nearest, arena_copy(&templates->arena, path));
    }
    return nearest_is_close(&nearest) ? nearest.best : NULL;
}

static void link_partials(struct templates *templates, const struct template_file *file)
{
    struct arena *arena = &templates->arena;
    const char *folder = path_folder(arena, file->path);
    ARRAY_EACH (node, file->parsed->nodes) {
        if (node->kind != MUSTACHE_PARTIAL)
            continue;
        const char *path = path_normalise(arena, arena_printf(arena, "%s/%s", folder, node->name));
        struct template_file *partial = find_file(templates, path, ENDING);
        if (!partial)
            partial = find_file(templates, path, "");
        if (partial) {
            node->partial = partial->parsed;
            partial->included = true;
        } else {
            node->nearest_partial = nearest_partial(templates, folder, node->name);
        }
    }
}

static void parse_all(struct templates *templates)
{
    ARRAY_EACH (file, templates->files) {
        struct span text = file->bytes;
        span_take(&text, "\xef\xbb\xbf");
        bool is_template = span_ends(span_of(file->path), ENDING);
        file->parsed = (is_template ? mustache_parse : mustache_verbatim)(file->origin, text);
    }
    ARRAY_EACH (file, templates->files)
        link_partials(templates, file);
}

static void note_unused(const struct template_file *file, struct diag *diag)
{
    const char *unused = "replaces no built-in template, and no template includes it";
    struct nearest nearest = {.typed = span_of(file->path)};
    for (const struct builtin_file *builtin = builtin_files; builtin->name; builtin++)
        nearest_offer(&nearest, builtin->name);
    if (!folder_of(file->path))
        diag_note(diag, file->origin, 0, "%s; move it into html/, markdown/ or text/", unused);
    else if (nearest_is_close(&nearest))
        diag_note(diag, file->origin, 0, "%s; did you mean %s?", unused, nearest.best);
    else
        diag_note(diag, file->origin, 0, "%s", unused);
}

struct templates *templates_open(const char *user_folder, struct diag *diag)
{
    struct templates *templates = memory_zeroed(1, sizeof *templates);
    for (const struct builtin_file *builtin = builtin_files; builtin->name; builtin++) {
        struct template_file file = {
            .path = builtin->name,
            .origin = arena_printf(&templates->arena, "(built in) %s", builtin->name),
            .bytes = bytes_of(builtin),
            .built_in = true,
        };
        ARRAY_PUSH(templates->files, file);
    }
    if (user_folder && !add_user_folder(templates, user_folder, diag)) {
        templates_close(templates);
        return NULL;
    }
    parse_all(templates);
    ARRAY_EACH (file, templates->files)
        if (!file->built_in && !file->included)
            note_unused(file, diag);
    return templates;
}

void templates_close(struct templates *templates)
{
    if (!templates)
        return;
    ARRAY_EACH (file, templates->files)
        mustache_free(file->parsed);
    free(templates->files.at);
    arena_free(&templates->arena);
    free(templates);
}

bool templates_render(struct templates *templates, const char *name, const struct value *data,
                      struct buffer *out, struct diag *diag)
{
    const struct template_file *file = find_file(templates, name, ENDING);
    const struct folder *folder = folder_of(name);
    if (!file || !folder)
        return diag_error(diag, NULL, 0, "there is no template %s" ENDING, name);
    return mustache_render(file->parsed, data, folder->options, out, diag);
}

static bool is_edited(const char *path, struct span original)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    struct buffer bytes = {0};
    bool same = S_ISREG(status.st_mode) && file_read(path, original.size, &bytes) &&
                span_equal(buffer_span(&bytes), original);
    buffer_free(&bytes);
    return !same;
}

bool templates_export(const char *folder, struct diag *diag)
{
    if (!*folder)
        return diag_error(diag, NULL, 0, "the name of the folder for the templates is empty");
    struct arena arena = {0};
    const char *separator = span_ends(span_of(folder), "/") ? "" : "/";
    struct staging *staging = staging_new(false, diag);
    bool ok = true;
    for (const struct builtin_file *file = builtin_files; ok && file->name; file++) {
        const char *path = arena_printf(&arena, "%s%s%s", folder, separator, file->name);
        if (is_edited(path, bytes_of(file)))
            ok = diag_error(diag, path, 0,
                            "differs from the built-in template, so nothing was written; "
                            "remove it or choose another folder");
        else
            ok = staging_add(staging, path, bytes_of(file));
    }
    ok = ok && staging_commit(staging);
    staging_free(staging);
    arena_free(&arena);
    return ok;
}
