#include "annotate/symbols/resolve/binaries.h"

#include <sys/stat.h>

const char *binaries_option(const struct symbols *symbols)
{
    return symbols->options.old_side ? "--old-binary" : "--binary";
}

struct binary *binaries_open(struct symbols *symbols, const char *path, const char **problem)
{
    struct stat status;
    if (stat(path, &status) == 0)
        ARRAY_EACH (entry, symbols->binaries)
            if (entry->binary->file.device == status.st_dev &&
                entry->binary->file.inode == status.st_ino)
                return entry->binary;
    struct binary *binary = binary_open(path, &symbols->options.binaries, problem);
    if (binary)
        ARRAY_PUSH(symbols->binaries, (struct open_binary){.binary = binary});
    return binary;
}

struct symbols *symbols_open(const struct symbols_options *options, struct diag *diag)
{
    struct symbols *symbols = memory_zeroed(1, sizeof *symbols);
    symbols->options = *options;
    symbols->diag = diag;
    ARRAY_EACH (path, options->binaries) {
        const char *problem = "";
        if (!binaries_open(symbols, *path, &problem)) {
            diag_report(diag, SEVERITY_ERROR, *path, 0, "cannot use it with %s: %s",
                        binaries_option(symbols), problem);
            symbols_close(symbols);
            return NULL;
        }
    }
    ARRAY_EACH (entry, symbols->binaries)
        entry->named = true;
    return symbols;
}

/* Only now is it known that no input had a use for a named binary. */
void symbols_close(struct symbols *symbols)
{
    if (!symbols)
        return;
    ARRAY_EACH (entry, symbols->binaries) {
        if (entry->wanted && !entry->used && !entry->reported && !symbols->diag->errors)
            diag_warning(symbols->diag, entry->binary->file.path, 0,
                         "this %s does not match any program or library in the input, and "
                         "was not used; give the very build that was profiled",
                         binaries_option(symbols));
        binary_close(entry->binary);
    }
    free(symbols->binaries.at);
    strings_free(&symbols->said);
    free(symbols);
}

void binaries_mark_used(struct symbols *symbols, const struct binary *binary)
{
    ARRAY_EACH (entry, symbols->binaries) {
        const struct elf_file *file = &entry->binary->file;
        entry->used = entry->used || entry->binary == binary ||
                      elf_build_ids_agree(file->build_id, binary->file.build_id) ||
                      span_equal(file->bytes, binary->file.bytes) ||
                      span_equal(file->bytes, binary->debug_file.bytes);
    }
}

void binaries_mark_reported(struct symbols *symbols, const struct binary *binary)
{
    ARRAY_EACH (entry, symbols->binaries)
        entry->reported |= entry->binary == binary;
}

void binaries_say(struct symbols *symbols, enum severity severity, const char *path,
                  const char *format, ...)
{
    struct arena arena = {0};
    struct span key = span_of(arena_printf(&arena, "%s\n%s", path, format));
    if (strings_find(&symbols->said, key) == NO_ID) {
        strings_id(&symbols->said, key);
        va_list arguments;
        va_start(arguments, format);
        diag_vreport(symbols->diag, severity, path, 0, format, arguments);
        va_end(arguments);
    }
    arena_free(&arena);
}

bool binaries_is_newer(const struct binary *binary, const struct profile *profile)
{
    return profile_predates(profile, binary->file.modified_at);
}

void binaries_warn_newer(struct symbols *symbols, const struct binary *binary,
                         const struct profile *profile)
{
    binaries_say(symbols, SEVERITY_WARNING, binary->file.path,
                 "it is newer than %s, so the names and lines from it may not be those that ran; "
                 "if it was rebuilt, profile it again",
                 profile->origin);
}

void binaries_warn_of_fault(struct symbols *symbols, const struct binary *binary)
{
    if (binary->debug_fault)
        binaries_say(symbols, SEVERITY_WARNING, binary->file.path, "%s", binary->debug_fault);
}

void binaries_note_no_lines(struct symbols *symbols, const struct binary *binary)
{
    if (binary->debug_fault)
        return;
    const char *cause = binary->stripped ? "it is stripped" : "it has no debug information";
    if (binary_dwarf_file(binary))
        cause = "its debug information does not cover the code that ran, or cannot be read";
    binaries_say(symbols, SEVERITY_NOTE, binary->file.path,
                 "%s, so its cost has no source lines; rebuild with -g%s, or give its debug file "
                 "with %s",
                 cause, binary->stripped ? " and without -s or strip" : "",
                 binaries_option(symbols));
}
