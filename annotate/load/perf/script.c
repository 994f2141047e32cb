#include "annotate/load/perf/script.h"

#include "annotate/host/files.h"
#include "annotate/host/process.h"
#include "parsers/formats/perf_script/losses.h"
#include "parsers/model/builder.h"

#include <errno.h>
#include <signal.h>

/* perf would otherwise fetch debug files, and print numbers in the user's locale. */
#define PLAIN_PERF "DEBUGINFOD_URLS=", "LC_ALL=C"

/* 9d1c0e5f0c4b1f7e2a6d3b8c5e4f7a1b2c3d4e5f /usr/lib/x86_64-linux-gnu/libc.so.6 */
static void add_build_ids(struct profile *profile, const char *path)
{
    static const char *const environment[] = {PLAIN_PERF, NULL};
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

/* perf warns of lost samples at its end, and then knows of more than their records tell. */
static void heed_warnings(const struct input *input, struct span said, struct profile *profile)
{
    bool is_known = doubts_find(&profile->doubts, DOUBT_LOST_SAMPLES);
    struct perf_losses losses = {0};
    for (struct span rest = said, line; span_take_line(&rest, &line);)
        perf_losses_read(&losses, line);
    perf_losses_doubt(&losses, profile);
    if ((losses.any && !is_known) || span_contains(said, "WARNING"))
        report_perf(input, SEVERITY_WARNING, "samples may be missing; perf says", said);
}

/* The user's settings may say where perf keeps binaries, but must not turn the stacks over, and
 * perf has no flag for that. So it reads them from its standard input, with a last word of ours. */
static bool start_script(const char *path, struct process *perf)
{
    static const char *const configured[] = {PLAIN_PERF, "PERF_CONFIG=/dev/stdin", NULL};
    struct buffer settings = {0}, home = {0};
    const char *own = getenv("PERF_CONFIG");
    buffer_printf(&home, "%s/.perfconfig", span_of(getenv("HOME")).at);
    file_read(own ? own : buffer_string(&home), LIMIT_SOURCE_BYTES, &settings);
    buffer_add_string(&settings, "\n[call-graph]\norder = callee\n");
    /* Without --force, perf refuses a file that belongs to another user. It would unwind no more
     * than 127 frames of a stack's copy, of which the largest holds 8,192. */
    const char *arguments[] = {"perf",
                               "script",
                               "--force",
                               "--header",
                               "--show-mmap-events",
                               "--show-lost-events",
                               "--no-inline",
                               "--max-stack=8192",
                               "-i",
                               path,
                               NULL};
    struct command_line command = {.arguments = arguments,
                                   .environment = configured,
                                   .input = buffer_span(&settings),
                                   .output = STREAM_PIPE,
                                   .errors = STREAM_CAPTURE};
    bool started = process_start(&command, perf);
    buffer_free(&settings);
    buffer_free(&home);
    return started;
}

static struct profile *run_script(struct input *input, const char *path,
                                  const struct format_request *request, const char *reason)
{
    struct process perf;
    if (!start_script(path, &perf)) {
        diag_report(input->diag, SEVERITY_ERROR, input->name, 0,
                    "it holds %s, which only perf can read, and perf cannot be run: %s; install "
                    "perf, or bring the output of "
                    "'perf script --header --show-mmap-events'",
                    reason, strerror(errno));
        return NULL;
    }
    struct input *text = input_from_fd(perf.output, input->name, input->diag);
    text->one_thread = input->one_thread;
    bool printed = input_peek(text).size > 0;
    struct profile *profile =
        printed ? formats_read(text, (struct format_request){.name = "perf-script",
                                                             .detail = request->detail,
                                                             .labelling = request->labelling})
                : NULL;
    input_close(text);

    AUTO(buffer) errors = {0};
    int status = process_wait(&perf, NULL, &errors);
    struct span said = buffer_span(&errors);
    if (!printed || (status != 0 && status != 128 + SIGPIPE)) {
        report_perf(input, SEVERITY_ERROR, "'perf script' could not read it", said);
        profile_free(profile);
        profile = NULL;
    } else if (profile) {
        heed_warnings(input, said, profile);
    }
    return profile;
}

struct profile *script_read(struct input *input, const char *path,
                            const struct format_request *request, const char *reason)
{
    struct profile *profile = run_script(input, path, request, reason);
    if (profile) {
        profile->recorded_at = input->modified_at;
        add_build_ids(profile, path);
    }
    return profile;
}
