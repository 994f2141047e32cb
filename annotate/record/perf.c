#include "annotate/record/perf.h"

#include "annotate/host/files.h"
#include "annotate/record/thinning.h"
#include "parsers/model/profile.h"

#include <errno.h>
#include <sys/resource.h>
#include <unistd.h>

/* Keeps out of ~/.debug; and without the watch for BPF programs, perf ends a second sooner. */
#define PERF_RECORD "perf", "record", "--no-buildid-cache", "--no-bpf-event"
#define PARANOID_SETTING "/proc/sys/kernel/perf_event_paranoid"

/* Each sample copies so much of the stack, to be unwound later. The rates are whole fractions of
 * the standard one, out of step with any round timer, and as high as one perf can write away while
 * every core is busy. */
#define DEEP_STACKS "--call-graph=dwarf,32768"
#define STACKS_AT_ANY_RATE "--call-graph=dwarf,8192"
enum {
    RATE = 1993,
    MANY_CORES = 8,
    RATE_ON_MANY_CORES = 997,
    KEPT_BYTES = 256 << 20,      /* Of all runs together, */
    LEAST_KEPT_BYTES = 16 << 20, /* but at least so much of each. */
};

static const char *explain_refusal(struct setup *setup, struct span said)
{
    if (!span_contains(said, "perf_event_paranoid") && !span_contains(said, "ermission") &&
        !span_contains(said, "not permitted"))
        return arena_printf(setup->arena, "it does not work here, and says: %s",
                            stage_quote(said, setup->arena));
    AUTO(buffer) setting = {0};
    file_read(PARANOID_SETTING, 0, &setting);
    const char *why = arena_printf(
        setup->arena,
        "the kernel refuses it (kernel.perf_event_paranoid is %s). An administrator can allow it "
        "with 'sysctl kernel.perf_event_paranoid=2'; a container must also allow perf_event_open. "
        "callgrind and cachegrind need no permission",
        setting.size ? stage_quote(buffer_span(&setting), setup->arena) : "unknown");
    return why;
}

/* Tries the setup's words so far and then these, on a command that does nothing. If that works they
 * are added, and the result is NULL. Otherwise it is why not. */
#define TRY(setup, ...) try_words(setup, (const char *const[]){__VA_ARGS__, NULL})

static const char *try_words(struct setup *setup, const char *const *words)
{
    static const char *const environment[] = {"LC_ALL=C", NULL};
    uint32_t without = setup->arguments.count;
    stage_add_words(setup, words);
    uint32_t with = setup->arguments.count;
    SETUP_ADD(setup, "-o", arena_printf(setup->arena, "%s/trial", setup->folder), "--", "/bin/sh",
              "-c", ":");
    ARRAY_PUSH(setup->arguments, NULL);
    struct command_line command = {.arguments = setup->arguments.at,
                                   .environment = environment,
                                   .output = STREAM_DISCARD,
                                   .errors = STREAM_CAPTURE};
    struct buffer said = {0};
    const char *why =
        process_run(&command, NULL, &said) ? explain_refusal(setup, buffer_span(&said)) : NULL;
    buffer_free(&said);
    setup->arguments.count = why ? without : with;
    return why;
}

static const char *choose_event(struct setup *setup)
{
    static const char *const events[] = {"cycles", "cpu-clock", "cpu-clock:u"};
    const char *why = TRY(setup, "-e", events[0]);
    for (size_t i = 1; why && i < COUNT_OF(events); i++)
        why = TRY(setup, "-e", events[i]);
    if (!why && (stage_has_flag(setup, "-e") || stage_has_flag(setup, "--event")))
        setup->arguments.count -= 2;
    return why;
}

/* Some kernels refuse a user who may not profile the kernel any stacks, unless only the program's
 * part of them is asked for. */
static void ask_for_allowed_stacks(struct setup *setup)
{
    if (TRY(setup, "-g", "--no-buildid"))
        SETUP_ADD(setup, "--user-callchains");
    else
        setup->arguments.count -= 2;
}

/* perf's own buffers hold only a few stacks, and overflow whenever it has to wait for a core. These
 * share what we may lock in memory. */
static void enlarge_buffers(struct setup *setup, uint64_t cores)
{
    enum {
        MOST_MIB = 32
    };
    struct rlimit limit = {0};
    getrlimit(RLIMIT_MEMLOCK, &limit);
    uint64_t allowed = limit.rlim_cur >> 20, mib = MOST_MIB / 2;
    while (mib * cores / 2 > MOST_MIB)
        mib /= 2;
    if (mib * cores > allowed && geteuid() == 0 &&
        !TRY(setup, arena_printf(setup->arena, "--mmap-pages=%dM", (int)mib)))
        return;
    while (mib * cores > allowed)
        mib /= 2;
    if (mib)
        TRY(setup, arena_printf(setup->arena, "--mmap-pages=%dM", (int)mib));
}

static bool asks_for_dwarf(const struct setup *setup)
{
    return stage_has_flag(setup, "dwarf") || stage_has_flag(setup, "--call-graph=dwarf");
}

/* Whether perf will write one plain file from its start to its end. */
static bool writes_plainly(const struct setup *setup)
{
    static const char *const others[] = {"-z",        "--compression",   "--aio",
                                         "--threads", "--switch-output", "--buildid-all"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (stage_has_flag(setup, others[i]))
            return false;
    return true;
}

static const char *path_in(const struct setup *setup, const char *name)
{
    return arena_printf(setup->arena, "%s/%s", setup->folder, name);
}

const char *perf_set_up(struct setup *setup)
{
    SETUP_ADD(setup, PERF_RECORD);
    const char *why = choose_event(setup);
    if (why)
        return why;
    ask_for_allowed_stacks(setup);
    uint64_t cores = (uint64_t)MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
    bool has_rate = stage_has_flag(setup, "-F") || stage_has_flag(setup, "--freq") ||
                    stage_has_flag(setup, "-c") || stage_has_flag(setup, "--count");
    bool has_stacks = stage_has_flag(setup, "-g") || stage_has_flag(setup, "--call-graph");
    bool copies_stacks = !has_stacks || asks_for_dwarf(setup);
    if (copies_stacks)
        enlarge_buffers(setup, cores);
    /* perf would look for build ids in its file at the end, when we have consumed that. */
    setup->trims = copies_stacks && writes_plainly(setup);
    if (setup->trims && TRY(setup, "--buildid-mmap"))
        SETUP_ADD(setup, "--no-buildid");
    if (!has_stacks)
        SETUP_ADD(setup, has_rate ? STACKS_AT_ANY_RATE : DEEP_STACKS);
    if (!has_rate) {
        setup->rate = !copies_stacks       ? STANDARD_SAMPLING_RATE
                      : cores > MANY_CORES ? RATE_ON_MANY_CORES
                                           : RATE;
        SETUP_ADD(setup, "-F", arena_printf(setup->arena, "%u", setup->rate));
    }
    SETUP_ADD(setup, "-o", path_in(setup, setup->trims ? "raw" : setup->profiler->file_name));
    /* Being quiet also hides why a flag or a process is refused. */
    if (!setup->flags.count && !setup->program->id)
        SETUP_ADD(setup, "--quiet");
    return NULL;
}

static struct thinning *thinning_of(struct stage *stage)
{
    const struct setup *setup = stage->setup;
    if (!stage->state)
        stage->state = thinning_new(
            path_in(setup, "raw"), path_in(setup, setup->profiler->file_name),
            setup->rate ? MAX(KEPT_BYTES / setup->runs, LEAST_KEPT_BYTES) : UINT64_MAX, 1);
    return stage->state;
}

bool perf_watch(void *context)
{
    struct stage *stage = context;
    return !stage->setup->trims || thinning_follow(thinning_of(stage));
}

const char *perf_collect(struct stage *stage)
{
    const struct setup *setup = stage->setup;
    struct thinned thinned = {.step = 1};
    if (setup->trims && !thinning_finish(thinning_of(stage), &thinned))
        return errno == ENODATA ? "perf did not finish its file" : strerror(errno);
    stage->rate = (double)setup->rate / thinned.step;
    /* The samples tell the program's time without perf's own. */
    if (setup->rate && setup->trims)
        stage->outcome.cpu_seconds = (double)thinned.samples / setup->rate;
    stage_list_files(stage);
    return NULL;
}

bool perf_thin(struct stage *stage, double rate)
{
    const char *path = stage->files.at[0], *raw = arena_printf(stage->setup->arena, "%s.raw", path);
    unsigned step = (unsigned)(stage->rate / rate);
    struct thinned thinned;
    stage->rate = rate;
    return rename(path, raw) == 0 &&
           thinning_finish(thinning_new(raw, path, UINT64_MAX, step), &thinned);
}

const char *perf_set_up_stat(struct setup *setup)
{
    const char *why = TRY(setup, "perf", "stat");
    SETUP_ADD(setup, "-o", path_in(setup, setup->profiler->file_name));
    ARRAY_PUSH(setup->environment, "LC_ALL=C");
    return why;
}
