#include "annotate/load/perf_data.h"

#include "annotate/host/files.h"
#include "annotate/host/process.h"
#include "annotate/load/formats.h"
#include "parsers/model/builder.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

/* perf would otherwise fetch debug files, and print numbers in the user's locale. */
static const char *const environment[] = {"DEBUGINFOD_URLS=", "LC_ALL=C", NULL};

bool perf_data_recognise(struct span magic)
{
    return span_starts(magic, "PERFILE2") || span_starts(magic, "2ELIFREP");
}

/* perf seeks in its input, so what comes from a pipe or a compressed file is copied first.
 * The descriptor stays open across exec. -1, with a message, on failure. */
static int copy_input(struct input *input)
{
    char block[64 * 1024];
    int fd = memfd_create("perf.data", 0);
    bool ok = fd >= 0;
    for (size_t size; ok && (size = input_bytes(input, block, sizeof block));)
        ok = file_write_all(fd, (struct span){block, size});
    if (!ok)
        diag_report(input->diag, SEVERITY_ERROR, input->name, 0, "cannot copy it for perf: %s",
                    strerror(errno));
    if (ok && !input->failed)
        return fd;
    if (fd >= 0)
        close(fd);
    return -1;
}

static bool is_plain_file(const struct input *input, const char *path)
{
    if (!input->modified_at || strcmp(path, "-") == 0)
        return false;
    AUTO(buffer) start = {0};
    file_read(path, 0, &start); /* Stops after the first block. */
    return perf_data_recognise(buffer_span(&start));
}

/* 9d1c0e5f0c4b1f7e2a6d3b8c5e4f7a1b2c3d4e5f /usr/lib/x86_64-linux-gnu/libc.so.6 */
static void add_build_ids(struct profile *profile, const char *path)
{
    const char *arguments[] = {"perf", "buildid-list", "--force", "-i", path, NULL};
    struct command_line command = {.arguments = arguments,
                                   .environment = environment,
                                   .output = STREAM_CAPTURE,
                                   .errors = STREAM_DISCARD};
    AUTO(buffer) listing = {0};
    if (process_run(&command, &listing, NULL) != 0)
        listing.size = 0;
    struct span rest = buffer_span(&listing), line;
    while (span_take_line(&rest, &line)) {
        struct span id = span_take_field(&line, ' ');
        ARRAY_EACH (object, profile->objects)
            if (!*object->build_id && span_is(span_trim(line), object->path))
                object->build_id = build_text(profile, id);
    }
}

/* What perf said, on one line and within reason. */
static void report_perf(const struct input *input, enum severity severity, const char *opening,
                        struct span said)
{
    enum {
        MOST_BYTES = 400
    };
    AUTO(buffer) text = {0};
    for (struct span line; span_take_line(&said, &line) && text.size < MOST_BYTES;)
        if (span_trim(line).size)
            buffer_printf(&text, " %.*s", SPAN_ARG(span_head(span_trim(line), MOST_BYTES)));
    diag_report(input->diag, severity, input->name, 0, "%s%s%s", opening, text.size ? ":" : "",
                buffer_string(&text));
}

static struct profile *run_script(struct input *input, const char *path, enum detail detail)
{
    /* Without --force, perf refuses a file that belongs to another user. */
    const char *arguments[] = {"perf",        "script", "--force", "--header", "--show-mmap-events",
                               "--no-inline", "-i",     path,      NULL};
    struct command_line command = {.arguments = arguments,
                                   .environment = environment,
                                   .output = STREAM_PIPE,
                                   .errors = STREAM_CAPTURE};
    struct process perf;
    if (!process_start(&command, &perf)) {
        diag_report(input->diag, SEVERITY_ERROR, input->name, 0,
                    "cannot run perf to read it: %s; install perf, or bring the output of "
                    "'perf script --header --show-mmap-events'",
                    strerror(errno));
        return NULL;
    }
    struct input *text = input_from_fd(perf.output, input->name, input->diag);
    text->one_thread = input->one_thread;
    bool printed = input_peek(text).size > 0;
    struct profile *profile =
        printed
            ? formats_read(text, (struct format_request){.name = "perf-script", .detail = detail})
            : NULL;
    input_close(text);

    AUTO(buffer) errors = {0};
    int status = process_wait(&perf, NULL, &errors);
    struct span said = buffer_span(&errors);
    if (!printed || (status != 0 && status != 128 + SIGPIPE)) {
        report_perf(input, SEVERITY_ERROR, "'perf script' could not read it", said);
        profile_free(profile);
        profile = NULL;
    } else if (profile && (span_contains(said, " lost ") || span_contains(said, "WARNING"))) {
        report_perf(input, SEVERITY_WARNING, "samples may be missing; perf says", said);
    }
    return profile;
}

struct profile *perf_data_read(struct input *input, const char *path, enum detail detail)
{
    char copy_path[sizeof "/proc/self/fd/2147483647"];
    int copy = -1;
    if (!is_plain_file(input, path)) {
        copy = copy_input(input);
        if (copy < 0)
            return NULL;
        snprintf(copy_path, sizeof copy_path, "/proc/self/fd/%d", copy);
        path = copy_path;
    }
    struct profile *profile = run_script(input, path, detail);
    if (profile) {
        profile->recorded_at = input->modified_at;
        add_build_ids(profile, path);
    }
    if (copy >= 0)
        close(copy);
    return profile;
}
