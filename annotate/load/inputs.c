#include "annotate/load/inputs.h"

#include "annotate/archive/saved_run.h"
#include "annotate/host/files.h"
#include "annotate/load/duplicates.h"
#include "annotate/load/formats.h"
#include "annotate/load/hybrid.h"
#include "annotate/load/perf/data.h"
#include "annotate/load/program_files.h"
#include "annotate/load/remarks.h"
#include "annotate/load/sizes.h"
#include "annotate/load/stack_roots.h"
#include "annotate/symbols/resolve/addresses.h"
#include "parsers/base/path.h"
#include "parsers/formats/timings/reader.h"
#include "parsers/model/builder.h"

struct loader {
    const struct load *load;
    struct study *study;
    struct run_key key; /* Of the input that is being read. */
    struct symbols *symbols;
    struct diag *diag;
    const char *path; /* Of the input that is being read. */
    struct duplicates duplicates;
    struct remarks *remarks;
    const char *remarks_path; /* The last input that had them, or NULL. */
    bool failed;
};

static void warn_if_idle(const struct profile *profile, struct diag *diag)
{
    if (!profile_has_cost(profile))
        diag_warning(diag, profile->origin, 0, "the profile holds no cost%s",
                     profile_has(profile, TRAIT_SEES_PROGRAM | TRAIT_SEES_SYSTEM)
                         ? "; let the program run for longer, so that it is sampled"
                         : "");
}

static void report_doubt(const struct loader *loader, const char *name,
                         const struct profile *profile, const struct doubt *doubt)
{
    struct arena arena = {0};
    const char *advice = doubt_advice(doubt);
    const char *tool = profile->producer->name;
    const struct load *load = loader->load;
    bool is_harmless = doubt->kind == DOUBT_BROKEN_STACKS && load->judges_self_cost &&
                       !filters_are_on(&load->filters);
    diag_report(loader->diag, load->weighs_doubts || is_harmless ? SEVERITY_NOTE : SEVERITY_WARNING,
                name, 0, "%s%s%s%s",
                doubt->kind == DOUBT_PARTIAL
                    ? arena_printf(&arena, "its %s figures are partial: ", tool)
                    : "",
                doubt_message(&arena, doubt, tool), advice ? "; " : "", span_of(advice).at);
    arena_free(&arena);
}

/* A copy cannot be told from a second process that did the same work. Adding it to a baseline would
 * hide growth, so there it is refused. */
static bool is_repeat(struct loader *loader, const char *name, struct run_key key,
                      const struct profile *profile)
{
    const struct load *load = loader->load;
    if (load->inputs.count == 1 || load->inputs_differ)
        return false;
    struct duplicate earlier = duplicates_find(&loader->duplicates, loader->path, key, profile);
    if (earlier.likeness == LIKENESS_COPY && load->old_side)
        loader->failed =
            !diag_error(loader->diag, name, 0,
                        "this is the same as %s; give a baseline once, or if these are "
                        "two processes, join them with 'linelight archive'",
                        earlier.path);
    else if (earlier.likeness == LIKENESS_COPY)
        diag_report(loader->diag, SEVERITY_NOTE, name, 0,
                    "this is the same as %s; they add up, as two processes", earlier.path);
    else if (earlier.likeness == LIKENESS_SAME && strcmp(earlier.path, loader->path) != 0)
        diag_warning(loader->diag, name, 0,
                     "its %s profile was given before, as %s; it counts once",
                     profile->producer->name, earlier.path);
    return earlier.likeness == LIKENESS_SAME;
}

/* Repeats and sizes would each say much the same. */
static bool is_known_of_other_run(const struct study *study, struct run_key key,
                                  const struct profile *profile, const struct doubt *doubt)
{
    const struct profile *own = study_profile_of_run(study, key, profile->producer);
    ARRAY_EACH (run, study->runs)
        ARRAY_EACH (other, run->profiles)
            if (*other != own && (*other)->producer == profile->producer &&
                doubts_find(&(*other)->doubts, doubt->kind))
                return true;
    return false;
}

/* Every profile passes here, fresh or saved, while it is still apart from the other shards. */
static bool admit(void *context, struct run_key key, struct profile *profile)
{
    struct loader *loader = context;
    const char *name = strcmp(loader->path, "-") == 0 ? profile->origin : loader->path;
    if (loader->load->sizes &&
        decimal_to_double(key.size) != decimal_to_double(loader->study->door.size)) {
        loader->failed =
            loader->failed ||
            !diag_error(loader->diag, name, 0, "this run has its own sizes; leave out --sizes");
        return false;
    }
    hybrid_add_sums(profile);
    if (is_repeat(loader, name, key, profile))
        return false;
    if (!profile->saved && stack_roots_come_first(profile)) {
        loader->failed = !diag_error(
            loader->diag, name, 0,
            "its stacks have their root first, as 'order = caller' in ~/.perfconfig makes them; "
            "give perf.data itself, or the text of 'PERF_CONFIG=/dev/null perf script'");
        return false;
    }
    stack_roots_check(profile);
    /* A reader has warned of the damage that it met. */
    ARRAY_EACH (doubt, profile->doubts)
        if ((profile->saved || (doubt->kind == DOUBT_BROKEN_STACKS && profile->stacks.count)) &&
            !is_known_of_other_run(loader->study, key, profile, doubt))
            report_doubt(loader, name, profile, doubt);
    return true;
}

/* Version 1 of the format has the program's exit status, and no doubt to go with it. */
static void doubt_if_failed(const struct loader *loader)
{
    struct study *study = loader->study;
    bool is_unsaid = study->provenance.exit_status && !study_is_partial(study);
    ARRAY_EACH (run, study->runs)
        ARRAY_EACH (profile, run->profiles)
            is_unsaid = is_unsaid && !doubts_find(&(*profile)->doubts, DOUBT_FAILED);
    ARRAY_EACH (profile, study->profiles) {
        if (!is_unsaid || !(*profile)->saved)
            continue;
        struct doubt doubt = {DOUBT_FAILED, .text = arena_printf(&study->arena, "exit status %d",
                                                                 study->provenance.exit_status)};
        build_doubt(*profile, doubt);
        report_doubt(loader, (*profile)->origin, *profile, &doubt);
    }
}

static bool read_input(struct loader *loader, struct input *input, const char *path)
{
    const struct load *load = loader->load;
    if (saved_run_recognise(input_peek_magic(input)))
        return saved_run_read(input, path, loader->study);
    if (remarks_recognise(input)) {
        loader->remarks_path = path;
        return remarks_read(input, loader->remarks);
    }
    if (load->takes_timings && !formats_recognise(input) && timings_recognise(input))
        return timings_read(input, NULL, loader->study);
    struct format_request request = {load->format_name, load->detail, loader->symbols, path,
                                     load->labelling};
    request.labelling.wanted |= load->detail == DETAIL_INSTRUCTIONS;
    struct profile *profile = formats_read(input, request);
    if (!profile)
        return false;
    warn_if_idle(profile, input->diag);
    symbols_resolve(loader->symbols, profile);
    return study_add_to_run(loader->study, loader->key, profile, input->diag);
}

static bool read_path(struct loader *loader, const char *path)
{
    struct diag *diag = loader->diag;
    loader->path = path;
    progress_phase(loader->load->progress, "reading", path_basename(path));
    if (loader->load->unpacked)
        return saved_run_read_members(loader->load->unpacked, path, loader->study, diag);
    if (file_is_folder(path) && !(path = perf_data_in_folder(path, &loader->study->arena)))
        return saved_folder_read(loader->path, loader->study, diag);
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
    AUTO(remarks) remarks = {0};
    loader.remarks = &remarks;
    bool ok = loader.symbols != NULL;
    study->jobs = load->jobs;
    study->door = (struct study_door){
        .admits = admit, .context = &loader, .skips_code = load->detail != DETAIL_INSTRUCTIONS};
    for (uint32_t i = 0; ok && i < load->inputs.count; i++) {
        if (load->keys)
            loader.key = load->keys[i];
        if (load->sizes)
            study->door.size = load->sizes[i];
        ok = is_thread_stub(load->inputs, load->inputs.at[i]) ||
             (read_path(&loader, load->inputs.at[i]) && !loader.failed);
    }
    symbols_close(loader.symbols);
    study->door = (struct study_door){0};
    duplicates_free(&loader.duplicates);
    doubt_if_failed(&loader);
    progress_phase(load->progress, "linelight", load->next_phase);
    if (ok && !study->profiles.count && loader.remarks_path)
        return diag_error(diag, loader.remarks_path, 0,
                          "a compiler's remarks have no cost; give a profile beside them");
    if (ok && !study->profiles.count)
        return diag_error(diag, load->inputs.at[0], 0,
                          "there is no profile here; for times alone, use 'linelight timings'");
    note_peaks(study, diag);
    bool needs_sources = load->wants_sources || load->inputs.count > 1 ||
                         filters_are_on(&load->filters) || study_has_sizes(study);
    if (!ok || (load->sizes && !sizes_review(study, diag)) ||
        !read_notes(load->notes_path, study, diag) ||
        (needs_sources && !sources_find(study, &load->roots, diag)))
        return false;
    remarks_annotate(&remarks, study, load->roots.dates != DATES_IGNORED, diag);
    if (load->wants_own_files)
        program_files_add(load, study, diag);
    return filters_apply(&load->filters, study, !load->old_side, diag);
}
