#include "annotate/host/provenance.h"

#include "annotate/host/files.h"
#include "annotate/host/process.h"
#include "parsers/base/path.h"

#define LAST_SECOND_OF_9999 UINT64_C(253402300799)

bool provenance_now(struct moment *moment, struct diag *diag)
{
    struct span text = span_of(getenv("SOURCE_DATE_EPOCH"));
    uint64_t seconds = (uint64_t)time(NULL);
    if (text.size && (!span_to_unsigned(text, &seconds) || seconds > LAST_SECOND_OF_9999))
        return diag_error(diag, NULL, 0,
                          "SOURCE_DATE_EPOCH is '%s', but must be a number of seconds since 1970",
                          text.at);
    *moment = (struct moment){(time_t)seconds, text.size > 0};
    return true;
}

const char *provenance_first_line(const char *const *arguments, struct arena *arena)
{
    static const char *const environment[] = {"LC_ALL=C", NULL};
    struct command_line command = {.arguments = arguments,
                                   .environment = environment,
                                   .output = STREAM_CAPTURE,
                                   .errors = STREAM_DISCARD};
    AUTO(buffer) output = {0};
    bool ok = process_run(&command, &output, NULL) == 0;
    struct span rest = buffer_span(&output);
    return ok ? arena_copy(arena, span_trim(span_take_field(&rest, '\n'))) : NULL;
}

/* model name	: Intel(R) Xeon(R) Processor */
static const char *cpu_name(struct arena *arena)
{
    AUTO(buffer) text = {0};
    const char *name = NULL;
    file_read("/proc/cpuinfo", 0, &text); /* The first block holds the first processor. */
    for (struct span rest = buffer_span(&text), line; !name && span_take_line(&rest, &line);)
        if (span_is(span_trim(span_take_field(&line, ':')), "model name"))
            name = arena_copy(arena, span_trim(line));
    return name;
}

const char *provenance_commit(struct arena *arena)
{
    static const char *const head[] = {"git", "rev-parse", "--verify", "HEAD", NULL};
    return provenance_first_line(head, arena);
}

/* Untracked files do not make a tree dirty: profiles and archives are usually among them. */
static void note_commit(struct provenance *provenance, struct arena *arena)
{
    static const char *const status[] = {"git",         "--no-optional-locks",  "status",
                                         "--porcelain", "--untracked-files=no", NULL};
    provenance->commit = provenance_commit(arena);
    if (!provenance->commit)
        return;
    const char *change = provenance_first_line(status, arena);
    provenance->dirty = !change || *change;
}

static void take_fact(struct study *study, const char **field, const struct profile *profile,
                      const char *key)
{
    const char *value = profile_fact(profile, key);
    if (!*field && value)
        *field = arena_copy(&study->arena, span_of(value));
}

void provenance_complete(struct study *study, struct moment moment)
{
    struct provenance *provenance = &study->provenance;
    ARRAY_EACH (run, study->runs) {
        ARRAY_EACH (profile, run->profiles) {
            (*profile)->origin = path_basename((*profile)->origin);
            if (moment.fixed)
                (*profile)->recorded_at = 0;
        }
    }
    ARRAY_EACH (profile, study->profiles) {
        take_fact(study, &provenance->command, *profile, FACT_COMMAND);
        take_fact(study, &provenance->cpu, *profile, FACT_CPU);
        study_note_version(study, (*profile)->producer, profile_fact(*profile, FACT_CREATOR));
    }
    /* A run that has a date was saved before, perhaps elsewhere and from another commit. */
    if (provenance->date)
        return;
    struct tm parts;
    char date[32];
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&moment.seconds, &parts));
    provenance->date = arena_copy(&study->arena, span_of(date));
    if (!provenance->cpu)
        provenance->cpu = cpu_name(&study->arena);
    if (!provenance->commit)
        note_commit(provenance, &study->arena);
}
