#include "annotate/analysis/diff/fairness.h"

#include "parsers/base/path.h"
#include "parsers/model/events.h"
#include "parsers/model/ownership.h"

#include <math.h>

#define PERIOD_TOLERANCE 0.01

struct fairness {
    const struct metric *metric;
    const struct study *const *studies;
    struct diag *diag;
    struct arena arena;
};

PRINTF_LIKE(3, 4)
static void say(struct fairness *fairness, enum severity severity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(&fairness->arena, format, arguments);
    va_end(arguments);
    ARRAY_EACH (message, fairness->diag->messages)
        if (strcmp(message->text, text) == 0)
            return;
    diag_report(fairness->diag, severity, NULL, 0, "%s", text);
}

static const char *fact_of(const struct fairness *fairness, enum side side, const char *key)
{
    return profile_fact(fairness->metric->side[side].profile, key);
}

static void compare(struct fairness *fairness, const char *what, const char *before,
                    const char *after)
{
    if (before && after && strcmp(before, after) != 0)
        say(fairness, SEVERITY_WARNING,
            "the runs may not be comparable: the %s was '%.300s' and is '%.300s'", what, before,
            after);
}

/* What `record` noted is used only if both sides have it, as a profiler words it differently. */
static void choose_texts(const struct fairness *fairness, const char *key, const char *texts[SIDES])
{
    if (texts[SIDE_OLD] && texts[SIDE_NEW])
        return;
    for (enum side side = 0; side < SIDES; side++)
        if (fact_of(fairness, side, key))
            texts[side] = fact_of(fairness, side, key);
}

static bool takes_value(struct span option)
{
    static const char *const names[] = {"--event",  "--freq",       "--count",
                                        "--output", "--call-graph", "--delay",
                                        "--cpu",    "--mmap-pages", "--clockid"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (span_is(option, names[i]))
            return true;
    /* -o, or flags that end in it, as in -go; but not -F999. */
    size_t flags = 1;
    while (flags < option.size && strchr("agqNBsdT", option.at[flags]))
        flags++;
    return flags + 1 == option.size && strchr("eFcomCDkjrGptu", option.at[flags]);
}

/* /usr/bin/perf record -g -o old.data ./sort -n 100 */
const char *fairness_command(const char *command)
{
    struct span rest = span_of(command), tool = span_take_word(&rest);
    if (!span_contains(tool, "perf") || !span_is(span_take_word(&rest), "record"))
        return command;
    for (struct span word = SPAN("");
         !span_is(word, "--") && span_starts(span_trim_left(rest), "-");) {
        word = span_take_word(&rest);
        if (takes_value(word))
            span_take_word(&rest);
    }
    return span_trim_left(rest).at;
}

/* build-old/sort -n 100: the folder that a program was built in makes no difference. */
static const char *without_folder(struct fairness *fairness, const char *command)
{
    struct span rest = span_of(command);
    const char *program = arena_copy(&fairness->arena, span_take_word(&rest));
    return arena_printf(&fairness->arena, "%s%.*s", path_basename(program),
                        SPAN_ARG(span_trim_right(rest)));
}

static const char *size_of(struct fairness *fairness, enum side side)
{
    AUTO_FREE struct study_sizes sizes =
        study_sizes(fairness->studies[side], fairness->metric->side[side].profile);
    return sizes.count ? arena_printf(&fairness->arena, "%.15g", sizes.at[sizes.count - 1].size)
                       : NULL;
}

static void compare_runs(struct fairness *fairness)
{
    const struct provenance *before = &fairness->studies[SIDE_OLD]->provenance;
    const struct provenance *after = &fairness->studies[SIDE_NEW]->provenance;
    const char *commands[SIDES] = {before->command, after->command};
    const char *cpus[SIDES] = {before->cpu, after->cpu};
    choose_texts(fairness, FACT_COMMAND, commands);
    choose_texts(fairness, FACT_CPU, cpus);
    for (enum side side = 0; side < SIDES; side++)
        commands[side] = fairness_command(commands[side]);
    /* Whoever compares two commands in turn means them to differ. */
    bool is_paired = before->pairing && span_is(span_of(after->pairing), before->pairing);
    if (!is_paired &&
        strcmp(without_folder(fairness, commands[0]), without_folder(fairness, commands[1])) != 0)
        compare(fairness, "command", commands[SIDE_OLD], commands[SIDE_NEW]);
    compare(fairness, "largest size", size_of(fairness, SIDE_OLD), size_of(fairness, SIDE_NEW));
    compare(fairness, "CPU", cpus[SIDE_OLD], cpus[SIDE_NEW]);
    if (before->has_exit_status && after->has_exit_status)
        compare(fairness, "exit status", arena_printf(&fairness->arena, "%d", before->exit_status),
                arena_printf(&fairness->arena, "%d", after->exit_status));
}

static void compare_tools(struct fairness *fairness)
{
    const struct profile *before = fairness->metric->side[SIDE_OLD].profile;
    const struct profile *after = fairness->metric->side[SIDE_NEW].profile;
    compare(fairness, "tool", before->producer->name, after->producer->name);
    if (before->producer == after->producer)
        compare(fairness, "tool", profile_fact(before, FACT_CREATOR),
                profile_fact(after, FACT_CREATOR));
}

/* The cache events may be another tool's than the metric's, and their totals are shown too. */
static void compare_caches(struct fairness *fairness)
{
    ARRAY_EACH (profile, fairness->studies[SIDE_NEW]->profiles) {
        const struct profile *before =
            study_profile(fairness->studies[SIDE_OLD], (*profile)->producer);
        before = before ? before : fairness->metric->side[SIDE_OLD].profile;
        ARRAY_EACH (fact, (*profile)->facts)
            if (span_ends(span_of(fact->key), FACT_CACHE_SUFFIX))
                compare(fairness, arena_printf(&fairness->arena, "%s geometry", fact->key),
                        profile_fact(before, fact->key), profile_fact(*profile, fact->key));
    }
}

static bool has_kernel_code(const struct profile *profile)
{
    for (uint32_t id = 0; id < profile->functions.count; id++)
        if (ownership_of_function(profile, id) == OWNER_KERNEL)
            return true;
    return false;
}

/* The clocks are paired whatever their modifiers, as perf chooses those by who runs it. */
static void compare_clocks(struct fairness *fairness)
{
    const struct metric_side *sides = fairness->metric->side;
    for (enum side side = 0; metric_has_places(fairness->metric) && side < SIDES; side++) {
        const char *own = sides[side].profile->events.at[sides[side].event].name;
        const char *other = sides[!side].profile->events.at[sides[!side].event].name;
        if (event_omits_kernel(other) && !event_omits_kernel(own) &&
            has_kernel_code(sides[side].profile))
            say(fairness, SEVERITY_WARNING,
                "the runs may not be comparable: %s includes time in the kernel, and %s does not",
                own, other);
    }
}

bool fairness_periods_differ(const struct metric *metric)
{
    return fabs(metric->period_ratio - 1) > PERIOD_TOLERANCE;
}

static void state_assumptions(struct fairness *fairness)
{
    const struct metric *metric = fairness->metric;
    if (fairness_periods_differ(metric))
        say(fairness, SEVERITY_WARNING,
            "the runs were sampled at different frequencies, so their numbers of samples are not "
            "comparable; compare %s instead",
            metric->side[SIDE_NEW].profile->events.at[0].name);
    if (metric->sampled && !metric->tested && !metric->repeated)
        say(fairness, SEVERITY_NOTE,
            "the number of samples behind %s is not known, so any change in it may be noise",
            metric->name);
    else if (metric->producer->assumption)
        say(fairness, SEVERITY_NOTE, "the verdicts assume that %s", metric->producer->assumption);
}

void fairness_report(const struct metric *metric, const struct study *const studies[SIDES],
                     struct diag *diag)
{
    struct fairness fairness = {.metric = metric, .studies = studies, .diag = diag};
    compare_tools(&fairness);
    compare_runs(&fairness);
    compare_caches(&fairness);
    compare_clocks(&fairness);
    state_assumptions(&fairness);
    arena_free(&fairness.arena);
}
