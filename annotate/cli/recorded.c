#include "annotate/cli/recorded.h"

#include "annotate/archive/pack.h"
#include "annotate/archive/pack_folder.h"
#include "annotate/cli/arguments.h"
#include "annotate/cli/input.h"
#include "annotate/cli/output.h"
#include "annotate/host/provenance.h"
#include "annotate/load/sides.h"
#include "parsers/base/path.h"
#include "parsers/text/nearest.h"

#include <inttypes.h>
#include <sys/random.h>

const struct option option_with = {
    .name = "with",
    .argument = "TOOL,...",
    .help = "Any of " PROFILER_NAMES,
};
const struct option option_tool_flag = {
    .name = "tool-flag",
    .argument = "TOOL=FLAG",
    .help = "Pass one more word to a tool; repeatable",
};

#define FLAGS_OPTION(tool)                                                                         \
    {                                                                                              \
        .name = tool "-flags", .argument = "FLAGS",                                                \
        .help = "More flags for " tool ", split at spaces"                                         \
    }

const struct option option_flags[] = {FLAGS_OPTION("callgrind"), FLAGS_OPTION("cachegrind"),
                                      FLAGS_OPTION("perf"),      FLAGS_OPTION("perf-stat"),
                                      FLAGS_OPTION("dhat"),      FLAGS_OPTION("massif"),
                                      FLAGS_OPTION("strace")};

static bool parse_tool(struct invocation *invocation, struct span name, int *tool)
{
    struct nearest nearest = {.typed = name};
    for (*tool = 0; *tool < PROFILER_COUNT; ++*tool) {
        if (span_is(name, profilers[*tool].name))
            return true;
        nearest_offer(&nearest, profilers[*tool].name);
    }
    return arguments_refuse(
        invocation, "cannot record with '%.*s' (there are " PROFILER_NAMES "); did you mean '%s'?",
        SPAN_ARG(name), nearest.best);
}

static bool plan_option(struct invocation *invocation, struct given_option given,
                        struct recording_plan *plan)
{
    struct span value = span_of(given.value), name = span_of(given.option->name);
    int tool;
    if (given.option == &option_with) {
        do {
            if (!parse_tool(invocation, span_trim(span_take_field(&value, ',')), &tool))
                return false;
            plan->wanted[tool] = true;
        } while (value.size);
    } else if (given.option == &option_tool_flag) {
        name = span_take_field(&value, '=');
        if (!value.size)
            return arguments_refuse(invocation,
                                    "--tool-flag needs TOOL=FLAG, as in callgrind=--cache-sim=yes");
        if (!parse_tool(invocation, name, &tool))
            return false;
        ARRAY_PUSH(plan->flags[tool], value.at);
    } else if (span_take_suffix(&name, "-flags") && parse_tool(invocation, name, &tool)) {
        for (struct span word; (word = span_take_word(&value)).size;)
            ARRAY_PUSH(plan->flags[tool], arena_copy(&invocation->arena, word));
    }
    return true;
}

bool recorded_plan(struct invocation *invocation, const struct option *repeat,
                   struct recording_plan *plan)
{
    plan->binaries = argument_values(invocation, &option_binary);
    ARRAY_EACH (given, invocation->options)
        if (!plan_option(invocation, *given, plan))
            return false;
    if (!argument_number(invocation, repeat, &plan->repeats))
        return false;
    if (argument_given(invocation, repeat) && !plan->repeats)
        return arguments_refuse(invocation, "--repeat needs a number from 1");
    return (uint64_t)MAX(plan->repeats, 1) * MAX(plan->sizes.count, 1) <= LIMIT_RUNS ||
           arguments_refuse(invocation, "that makes more runs than the limit of %d", LIMIT_RUNS);
}

void recorded_free_plan(struct recording_plan *plan)
{
    for (int tool = 0; tool < PROFILER_COUNT; tool++)
        free(plan->flags[tool].at);
    free(plan->sizes.at);
}

/* Messages leave out the temporary folder, which is gone by the time that anyone reads them. */
static bool load_quietly(struct invocation *invocation, struct load load, const char *scratch,
                         struct study *study)
{
    struct diag *diag = invocation->diag, held = {0};
    invocation->diag = &held;
    bool ok = input_load(invocation, load, study);
    invocation->diag = diag;
    ARRAY_EACH (message, held.messages) {
        bool is_temporary = span_starts(span_of(message->file), scratch);
        diag_report(diag, message->severity,
                    is_temporary ? path_basename(message->file) : message->file, message->line,
                    "%s", message->text);
    }
    diag_free(&held);
    return ok;
}

static bool runs_gprof(const struct subject *subject)
{
    for (int tool = 0; tool < PROFILER_COUNT; tool++)
        if (profilers[tool].needs_pg && subject_count_stages(subject, &profilers[tool]))
            return true;
    return false;
}

/* The old side of a comparison has its sources here, unless a folder is named for them. */
static bool load_subject(struct invocation *invocation, const struct recording *recording,
                         struct subject *subject, struct study *study)
{
    bool is_old = subject == recording->subjects.at && recording->subjects.count > 1;
    uint32_t option_count = invocation->options.count;
    if (subject->program.folder)
        ARRAY_PUSH(invocation->options,
                   (struct given_option){&option_old_source_dir, subject->program.folder});
    struct subject_files files = subject_files(subject, NULL);
    struct load load = {.inputs = files.paths,
                        .keys = files.keys.at,
                        .detail = DETAIL_INSTRUCTIONS,
                        .inputs_differ = true,
                        .wants_sources = true,
                        .wants_own_files = true,
                        .old_side = is_old && argument_given(invocation, &option_old_source_dir)};
    /* A gmon.out does not name its program. */
    if (subject->program.writes_gmon && runs_gprof(subject))
        ARRAY_PUSH(invocation->options,
                   (struct given_option){load.old_side ? &option_old_binary : &option_binary,
                                         subject->program.path});
    bool ok = load_quietly(invocation, load, recording->folder, study);
    invocation->options.count = option_count;
    free(files.paths.at);
    free(files.keys.at);
    if (ok && is_old && !load.old_side)
        sides_forget_edited(study, invocation->diag);
    if (ok)
        subject_describe(subject, study, invocation->diag);
    return ok;
}

/* The figures of every run are saved, but only the shown ones keep their originals and machine
 * code, which would take many times the room. */
static bool add_members(const struct subject *subject, struct study *study, struct members *members,
                        const char *folder, struct diag *diag)
{
    ARRAY_EACH (run, study->runs)
        ARRAY_EACH (profile, run->profiles)
            if (*profile != study_profile(study, (*profile)->producer))
                (*profile)->instructions.count = 0;
    struct subject_files files = subject_files(subject, study);
    bool ok = true;
    ARRAY_EACH (path, files.paths) {
        const char *name = path_basename(*path);
        ok = ok && members_add_file(members, name, ROLE_INPUT, *path, diag);
        if (ok)
            members_find(members, name)->is_private = span_starts(span_of(name), "perf.data");
    }
    free(files.paths.at);
    free(files.keys.at);
    return ok && pack_study(study, members, folder, diag);
}

struct saving {
    const char *const *folders;
    const char *label, *pairing;
    struct moment now;
    struct staging *stagings[SIDES];
    struct members members[SIDES];
};

static bool prepare(struct invocation *invocation, struct recording *recording, enum side side,
                    struct saving *saving)
{
    struct subject *subject = &recording->subjects.at[side];
    AUTO(study) study = {0};
    if (!load_subject(invocation, recording, subject, &study))
        return false;
    study.provenance.label = saving->label;
    study.provenance.pairing = saving->pairing;
    provenance_complete(&study, saving->now);
    /* The work tree's commit is that of the new side. */
    if (saving->pairing && side == SIDE_OLD)
        study.provenance.commit = NULL;
    return add_members(subject, &study, &saving->members[side], saving->folders[side],
                       invocation->diag);
}

static const char *new_pairing(struct arena *arena)
{
    uint64_t number;
    if (getentropy(&number, sizeof number) != 0)
        number = (uint64_t)time(NULL);
    return arena_printf(arena, "%016" PRIx64, number);
}

bool recorded_save(struct invocation *invocation, const struct recording_plan *plan,
                   const char *const *folders, const char *label)
{
    struct diag *diag = invocation->diag;
    uint32_t count = plan->command_count;
    struct saving saving = {folders, label,
                            .pairing = count > 1 ? new_pairing(&invocation->arena) : NULL};
    if (!provenance_now(&saving.now, diag))
        return false;
    for (enum side side = 0; side < count; side++)
        if (!pack_folder_is_usable(folders[side], diag))
            return false;
    /* They come first, so that the recording's way with signals takes the place of their own. */
    for (enum side side = 0; side < count; side++)
        saving.stagings[side] = staging_new(true, diag);
    struct recording recording;
    bool ok = recording_begin(&recording, plan, diag) && recording_run(&recording);
    for (enum side side = 0; ok && side < count; side++)
        ok = prepare(invocation, &recording, side, &saving);
    ok = ok && output_allowed(invocation) && !supervisor_cancelled();
    for (enum side side = 0; side < count; side++) {
        ok = ok && pack_folder(&saving.members[side], folders[side], saving.stagings[side], diag);
        staging_free(saving.stagings[side]);
        members_free(&saving.members[side]);
    }
    recording_end(&recording);
    return ok;
}
