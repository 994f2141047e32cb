#include "annotate/load/inputs.h"

#include "annotate/archive/saved_run.h"
#include "annotate/host/files.h"
#include "annotate/load/formats.h"
#include "annotate/symbols/resolve/addresses.h"
#include "parsers/base/path.h"
#include "parsers/formats/timings/reader.h"

struct loader {
    const struct load *load;
    struct study *study;
    struct symbols *symbols;
    struct diag *diag;
    ARRAY(const struct producer *) known_partial;
};

static void warn_if_idle(const struct profile *profile, struct diag *diag)
{
    if (!profile_has_cost(profile))
        diag_warning(diag, profile->origin, 0, "the profile holds no cost%s",
                     profile_has(profile, TRAIT_SEES_PROGRAM | TRAIT_SEES_SYSTEM)
                         ? "; let the program run for longer, so that it is sampled"
                         : "");
}

/* Whether the profile is partial, and the first of its producer to be. */
static bool is_newly_partial(struct loader *loader, const struct profile *profile)
{
    if (!profile_partial(profile))
        return false;
    ARRAY_EACH (known, loader->known_partial)
        if (*known == profile->producer)
            return false;
    ARRAY_PUSH(loader->known_partial, profile->producer);
    return true;
}

/* A reader warns of the damage that it meets, but a saved run only carries the mark. */
static bool warn_if_partial(struct loader *loader, const char *name)
{
    ARRAY_EACH (profile, loader->study->profiles)
        if (is_newly_partial(loader, *profile))
            diag_warning(loader->diag, name, 0,
                         "its %s figures are partial: of only a part of the run (%s)",
                         (*profile)->producer->name, profile_partial(*profile));
    return true;
}

static bool read_input(struct loader *loader, struct input *input, const char *path)
{
    const struct load *load = loader->load;
    if (saved_run_recognise(input_peek_magic(input)))
        return saved_run_read(input, path, loader->study) && warn_if_partial(loader, input->name);
    if (load->takes_timings && !formats_recognise(input) && timings_recognise(input))
        return timings_read(input, NULL, loader->study);
    struct format_request request = {load->format_name, load->detail, loader->symbols, path,
                                     load->labelling};
    request.labelling.wanted |= load->detail == DETAIL_INSTRUCTIONS;
    struct profile *profile = formats_read(input, request);
    if (!profile)
        return false;
    is_newly_partial(loader, profile);
    warn_if_idle(profile, input->diag);
    symbols_resolve(loader->symbols, profile);
    return study_add(loader->study, profile, input->diag);
}

static bool read_path(struct loader *loader, const char *path)
{
    struct diag *diag = loader->diag;
    progress_phase(loader->load->progress, "reading", path_basename(path));
    if (file_is_folder(path))
        return saved_folder_read(path, loader->study, diag) && warn_if_partial(loader, path);
    struct input *input = input_open(path, diag);
    if (!input)
        return false;
    input_watch(input, progress_bytes, loader->load->progress);
    input->one_thread = loader->load->jobs == 1;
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

static void note_peaks(const struct study *study, struct diag *diag)
{
    ARRAY_EACH (profile, study->profiles)
        if (profile_fact(*profile, FACT_PEAK))
            diag_note(diag, (*profile)->origin, 0, "peaks do not add up, so peak-bytes is %s",
                      profile_fact(*profile, FACT_PEAK));
}

static bool read_notes(const char *path, struct study *study, struct diag *diag)
{
    if (!path)
        return true;
    struct input *input = input_open(path, diag);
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

bool load_study(const struct load *load, struct study *study, struct diag *diag)
{
    struct symbols_options options = {
        .binaries = load->binaries,
        .old_side = load->old_side,
        .disassemble = load->detail == DETAIL_INSTRUCTIONS,
        .jobs = load->jobs,
    };
    struct loader loader = {
        .load = load, .study = study, .symbols = symbols_open(&options, diag), .diag = diag};
    bool ok = loader.symbols != NULL;
    for (uint32_t i = 0; ok && i < load->inputs.count; i++)
        ok = is_thread_stub(load->inputs, load->inputs.at[i]) ||
             read_path(&loader, load->inputs.at[i]);
    symbols_close(loader.symbols);
    free(loader.known_partial.at);
    progress_phase(load->progress, "linelight", load->next_phase);
    if (ok && !study->profiles.count)
        return diag_error(diag, load->inputs.at[0], 0,
                          "there is no profile here; for times alone, use 'linelight timings'");
    note_peaks(study, diag);
    bool needs_sources =
        load->wants_sources || load->inputs.count > 1 || filters_are_on(&load->filters);
    return ok && read_notes(load->notes_path, study, diag) &&
           (!needs_sources || sources_find(study, &load->roots, diag)) &&
           filters_apply(&load->filters, study, !load->old_side, diag);
}
