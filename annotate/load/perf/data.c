#include "annotate/load/perf/data.h"

#include "annotate/host/files.h"
#include "annotate/load/perf/script.h"
#include "annotate/load/perf/stacks.h"
#include "parsers/formats/perf_script/facts.h"
#include "parsers/formats/perf_script/losses.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* -1 unless it is a regular file that starts as perf.data does. */
static int open_plain(const char *path)
{
    char magic[8];
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return -1;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 || (pread(fd, magic, sizeof magic, 0) == sizeof magic &&
                   perf_header_recognise((struct span){magic, sizeof magic})))
        return fd;
    close(fd);
    return -1;
}

const char *perf_data_in_folder(const char *folder, struct arena *arena)
{
    struct span stem = span_of(folder);
    span_take_suffix(&stem, "/");
    const char *path = arena_printf(arena, "%.*s/data", SPAN_ARG(stem));
    int fd = open_plain(path);
    if (fd < 0)
        return NULL;
    close(fd);
    return path;
}

/* The builds that ran are listed after the samples, so what comes from a pipe or a compressed file
 * is copied first. The descriptor stays open across exec. -1, with a message, on failure. */
static int copy_input(struct input *input)
{
    char block[64 * 1024];
    AUTO(buffer) path = {0};
    buffer_printf(&path, "%s/linelight-XXXXXX", file_temporary_folder());
    buffer_string(&path);
    int fd = mkstemp(path.at);
    bool ok = fd >= 0 && unlink(path.at) == 0;
    for (size_t size; ok && (size = input_bytes(input, block, sizeof block));)
        ok = file_write_all(fd, (struct span){block, size});
    if (!ok)
        diag_report(input->diag, SEVERITY_ERROR, input->name, 0,
                    "cannot copy it to %s: %s; set TMPDIR to another folder, or give a plain file",
                    file_temporary_folder(), strerror(errno));
    if (ok && !input->failed)
        return fd;
    if (fd >= 0)
        close(fd);
    return -1;
}

static void describe(struct reading *reading, const struct perf_recording *recording)
{
    const struct perf_header *header = &recording->header;
    struct profile *profile = reading->profile;
    perf_facts_add(profile, SPAN("perf version"), span_of(header->version));
    perf_facts_add(profile, SPAN("cpudesc"), span_of(header->cpu));
    perf_facts_add(profile, SPAN("cmdline"), span_of(header->command));
    if (header->cut)
        reading_cut_short(reading, header->cut);
    uint64_t lost = recording->outline.lost;
    perf_losses_doubt(&(struct perf_losses){.any = lost > 0, .count = lost}, profile);
    if (lost)
        diag_warning(header->diag, header->name, 0, PERF_LOSSES_WARNING);
}

struct profile *perf_data_read_natively(struct input *input, const struct format_request *request,
                                        int fd, const char *path, const char **unhandled)
{
    AUTO(perf_recording) recording = {.header = {.name = input->name, .diag = input->diag},
                                      .symbols = request->symbols};
    bool ok = perf_recording_open(&recording, fd, path);
    *unhandled = ok ? recording.header.unhandled : NULL;
    if (!ok || *unhandled)
        return NULL;
    struct reading reading = reading_begin(input, "perf", request->detail, request->labelling);
    ok = stacks_read(&reading, &recording);
    if (ok)
        describe(&reading, &recording);
    return reading_end(&reading, ok);
}

struct profile *perf_data_read(struct input *input, const struct format_request *request)
{
    int fd = strcmp(request->path, "-") == 0 ? -1 : open_plain(request->path);
    const char *path = fd < 0 ? NULL : request->path, *unhandled;
    if (!path && (fd = copy_input(input)) < 0)
        return NULL;
    struct profile *profile = perf_data_read_natively(input, request, fd, path, &unhandled);
    if (unhandled) {
        AUTO(buffer) own = {0};
        buffer_printf(&own, "/proc/self/fd/%d", fd);
        profile = script_read(input, path ? path : buffer_string(&own), request, unhandled);
    }
    close(fd);
    return profile;
}
