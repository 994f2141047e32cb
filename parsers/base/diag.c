#include "parsers/base/diag.h"

#include "parsers/base/utf8.h"

#include <inttypes.h>

static void print_message(FILE *stream, const struct message *message)
{
    static const char *const labels[] = {
        [SEVERITY_NOTE] = "note: ", [SEVERITY_WARNING] = "warning: ", [SEVERITY_ERROR] = ""};
    AUTO(buffer) out = {0};
    if (message->file) {
        utf8_add_printable(&out, span_of(message->file));
        if (message->line)
            buffer_printf(&out, ":%" PRIu64, message->line);
        buffer_add_string(&out, ": ");
    }
    buffer_add_string(&out, labels[message->severity]);
    utf8_add_printable(&out, span_of(message->text));
    fprintf(stream, "linelight: %s\n", buffer_string(&out));
}

/* A command that renders a run twice meets the same doubts twice. */
static bool is_repeated_warning(const struct diag *diag, const struct message *message)
{
    enum {
        REMEMBERED = 100
    };
    uint32_t count = diag->messages.count;
    for (uint32_t i = MAX(count, REMEMBERED) - REMEMBERED; i < count; i++) {
        const struct message *earlier = &diag->messages.at[i];
        if (message->severity == SEVERITY_WARNING && earlier->severity == SEVERITY_WARNING &&
            earlier->line == message->line && strcmp(earlier->text, message->text) == 0 &&
            span_equal(span_of(earlier->file), span_of(message->file)))
            return true;
    }
    return false;
}

void diag_vreport(struct diag *diag, enum severity severity, const char *file, uint64_t line,
                  const char *format, va_list arguments)
{
    struct message message = {
        .severity = severity,
        .file = file ? arena_copy(&diag->arena, span_of(file)) : NULL,
        .line = line,
        .text = arena_vprintf(&diag->arena, format, arguments),
    };
    if (is_repeated_warning(diag, &message))
        return;
    ARRAY_PUSH(diag->messages, message);
    diag->warnings += severity == SEVERITY_WARNING;
    diag->errors += severity == SEVERITY_ERROR;
    if (diag->stream)
        print_message(diag->stream, &message);
}

void diag_report(struct diag *diag, enum severity severity, const char *file, uint64_t line,
                 const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_vreport(diag, severity, file, line, format, arguments);
    va_end(arguments);
}

void diag_free(struct diag *diag)
{
    free(diag->messages.at);
    arena_free(&diag->arena);
    *diag = (struct diag){0};
}
