#include "annotate/load/inputs.h"

#include "annotate/analysis/tally/tables.h"
#include "annotate/archive/saved_run.h"
#include "annotate/cli/arguments.h"
#include "annotate/cli/options.h"
#include "annotate/host/files.h"
#include "annotate/host/progress.h"
#include "annotate/load/formats.h"
#include "annotate/source/finder/sources.h"
#include "annotate/symbols/resolve/addresses.h"
#include "parsers/base/path.h"
#include "parsers/formats/timings/reader.h"
#include "parsers/text/nearest.h"

#include <unistd.h>

struct loader {
    struct invocation *invocation;
    struct study *study;
    struct symbols *symbols;
    const char *format_name;
    enum detail detail;
    bool takes_timings, one_thread;
    bool known_partial[TOOL_COUNT];
};

bool load_jobs(struct invocation *invocation, unsigned *jobs)
{
    enum {
        MOST_JOBS = 64
    };
    uint32_t count = 0;
    if (!argument_number(invocation, &option_jobs, &count))
        return false;
    if (!count)
        count = (uint32_t)MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
    *jobs = MIN(count, MOST_JOBS);
    return true;
}

unsigned name_flags(const struct invocation *invocation)
{
    return argument_given(invocation, &option_raw_names) ? TALLY_RAW_NAMES : 0;
}

/* A tool's name stands for its text format, and its binary format is always known by content. */
static bool check_format_name(struct loader *loader)
{
    const char *name = loader->format_name;
    if (!name)
        return true;
    if (strcmp(name, "perf") == 0)
        name = loader->format_name = "perf-script";
    struct nearest nearest = {.typed = span_of(name)};
    const char *names = "";
    for (size_t i = 0; formats_name(i); i++) {
        if (strcmp(name, formats_name(i)) == 0)
            return true;
        nearest_offer(&nearest, formats_name(i));
        names = arena_printf(&loader->invocation->arena, "%s%s%s", names, i ? ", " : "",
                             formats_name(i));
    }
    return arguments_refuse(loader->invocation,
                            "unknown input format '%s' (there are %s); did you mean '%s'?", name,
                            names, nearest.best);
}

static void warn_if_idle(const struct profile *profile, struct diag *diag)
{
    if (!profile_has_cost(profile))
        diag_warning(diag, profile->origin, 0, "the profile holds no cost%s",
                     profile->tool == TOOL_GPROF || profile->tool == TOOL_PERF
                         ? "; let the program run for longer, so that it is sampled"
                         : "");
}

/* A reader warns of the damage that it meets, but a saved run only carries the mark. */
static bool warn_if_partial(struct loader *loader, const char *name)
{
    ARRAY_EACH (each, loader->study->profiles) {
        const struct profile *profile = *each;
        if (profile->partial && !loader->known_partial[profile->tool])
            diag_warning(loader->invocation->diag, name, 0,
                         "its %s figures are partial: of only a part of the run (%s)",
                         tool_name(profile->tool), profile->partial);
        loader->known_partial[profile->tool] = profile->partial != NULL;
    }
    return true;
}

static bool read_input(struct loader *loader, struct input *input, const char *path)
{
    struct span magic = input_peek_magic(input);
    if (saved_run_recognise(magic))
        return saved_run_read(input, path, loader->study) && warn_if_partial(loader, input->name);
    struct profile *profile;
    if (is_gmon(magic))
        profile = gmon_read(loader->symbols, input, path);
    else if (is_perf_data(magic))
        profile = perf_data_read(input, path, loader->detail);
    else if (loader->takes_timings && timings_recognise(input))
        return timings_read(input, NULL, loader->study);
    else
        profile = formats_read(input, loader->format_name, loader->detail);
    if (!profile)
        return false;
    loader->known_partial[profile->tool] |= profile->partial != NULL;
    warn_if_idle(profile, input->diag);
    symbols_resolve(loader->symbols, profile);
    return study_add(loader->study, profile, input->diag);
}

static bool read_path(struct loader *loader, const char *path)
{
    struct diag *diag = loader->invocation->diag;
    progress_phase(loader->invocation->progress, "reading", path_basename(path));
    if (file_is_folder(path))
        return saved_folder_read(path, loader->study, diag) && warn_if_partial(loader, path);
    struct input *input = input_open(path, diag);
    if (!input)
        return false;
    input_watch(input, progress_bytes, loader->invocation->progress);
    input->one_thread = loader->one_thread;
    bool ok = read_input(loader, input, path);
    input_close(input);
    return ok;
}

/* With --separate-threads=yes, callgrind leaves an empty NAME beside NAME-01, NAME-02 and so on. */
static bool is_thread_stub(struct string_list inputs, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size)
        return false;
    ARRAY_EACH (other, inputs) {
        struct span rest = span_of(*other);
        uint64_t thread;
        if (span_take(&rest, path) && span_take(&rest, "-") && span_to_unsigned(rest, &thread))
            return true;
    }
    return false;
}

static bool read_notes(struct invocation *invocation, struct study *study)
{
    const char *path = argument_value(invocation, &option_notes);
    if (!path)
        return true;
    struct input *input = input_open(path, invocation->diag);
    if (!input)
        return false;
    struct buffer text = {0};
    for (struct span line; text.size <= LIMIT_SOURCE_BYTES && input_line(input, &line);) {
        buffer_add(&text, line);
        buffer_add_char(&text, '\n');
    }
    bool ok = !input->failed && (text.size <= LIMIT_SOURCE_BYTES ||
                                 diag_error(input->diag, path, 0, "larger than the limit of %d MiB",
                                            LIMIT_SOURCE_BYTES >> 20));
    study->notes = arena_copy(&study->arena, buffer_span(&text));
    buffer_free(&text);
    input_close(input);
    return ok;
}

static bool find_sources(struct invocation *invocation, const struct load *load,
                         struct study *study)
{
    struct source_roots roots = {.folders = argument_values(invocation, &option_old_source_dir)};
    if (!load->old_side)
        roots = (struct source_roots){.current_folder = true,
                                      .folders = argument_values(invocation, &option_source_dir),
                                      .path_maps = argument_values(invocation, &option_map_path)};
    return sources_find(study, &roots, invocation->diag);
}

bool load_study(struct invocation *invocation, const struct load *load, struct study *study)
{
    bool several = load->inputs.count > 1;
    struct loader loader = {
        .invocation = invocation,
        .study = study,
        .format_name = argument_value(invocation, &option_input_format),
        .detail = load->detail,
        .takes_timings = load->takes_timings,
    };
    struct symbols_options options = {
        .binaries =
            argument_values(invocation, load->old_side ? &option_old_binary : &option_binary),
        .old_side = load->old_side,
        .disassemble = load->detail == DETAIL_INSTRUCTIONS,
    };
    bool ok = check_format_name(&loader) && load_jobs(invocation, &options.jobs) &&
              (loader.symbols = symbols_open(&options, invocation->diag)) != NULL;
    loader.one_thread = options.jobs == 1;
    for (uint32_t i = 0; ok && i < load->inputs.count; i++)
        ok = is_thread_stub(load->inputs, load->inputs.at[i]) ||
             read_path(&loader, load->inputs.at[i]);
    symbols_close(loader.symbols);
    progress_phase(invocation->progress, "linelight", invocation->command->name);
    if (ok && !study->profiles.count)
        return diag_error(invocation->diag, load->inputs.at[0], 0,
                          "there is no profile here; for times alone, use 'linelight timings'");
    return ok && read_notes(invocation, study) &&
           (!(load->wants_sources || several) || find_sources(invocation, load, study));
}
