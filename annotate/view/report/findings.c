#include "annotate/view/report/findings.h"

#include "annotate/analysis/findings/seek.h"
#include "annotate/symbols/names/spelling.h"
#include "annotate/view/words/numbers.h"
#include "annotate/view/words/wording.h"
#include "parsers/base/buffer.h"

#include <math.h>

enum {
    NAME_WIDTH = 40,
};

struct sentence {
    struct arena *arena;
    const struct tally *tally;
    const struct finding *finding;
    const char *subject; /* What the kind is about, as in "allocation". */
    struct buffer text;
};

#define SAY(sentence, ...) buffer_printf(&(sentence)->text, __VA_ARGS__)

/* Sampled shares do not deserve decimals. Nothing but the whole is "100%". */
static const char *percent(const struct sentence *sentence, double share)
{
    static const double rounding = 1e-9;
    if (share > 0 && share < 0.005)
        return "<1%";
    if (share >= 0.995 && share < 1 - rounding)
        return ">99%";
    return arena_printf(sentence->arena, "%.0f%%", share * 100);
}

static const char *noun_for(const struct measure *measure)
{
    if (measure->type->noun)
        return measure->type->noun;
    return *measure->meaning ? measure->meaning : measure->name;
}

/* "49% of D1 read misses" */
static const char *portion_text(const struct sentence *sentence, struct portion portion)
{
    return arena_printf(sentence->arena, "%s of %s", percent(sentence, portion.share),
                        noun_for(portion.measure));
}

static const char *name_of(const struct sentence *sentence, uint32_t function)
{
    return wording_function(sentence->arena, sentence->tally, function, NAME_WIDTH);
}

static const char *line_text(const struct sentence *sentence, uint32_t id)
{
    const struct tally_line *line = &sentence->tally->lines.at[id];
    return wording_place(sentence->arena, sentence->tally, line->file, line->number);
}

/* "grid.c:14"; for a function, "column_sum (grid.c:10)", or "memcpy (libc.so.6)". */
static const char *spot_text(const struct sentence *sentence, struct spot spot, bool is_own)
{
    if (spot.line)
        return line_text(sentence, spot.line);
    const struct tally_function *function = &sentence->tally->functions.at[spot.function];
    const char *where =
        is_own && function->file != UNKNOWN
            ? wording_place(sentence->arena, sentence->tally, function->file, function->line)
            : wording_object(sentence->tally, function->object);
    const char *name = name_of(sentence, spot.function);
    return *where ? arena_printf(sentence->arena, "%s (%s)", name, where) : name;
}

static const char *own_spot(const struct sentence *sentence)
{
    return spot_text(sentence, sentence->finding->spot, !sentence->finding->in_system);
}

static const char *count_of(const struct sentence *sentence, double count)
{
    return number_text(sentence->arena, (struct decimal){llround(MIN(count, 9e18)), 0}, "", false);
}

static const char *time_of(const struct sentence *sentence, double seconds)
{
    int64_t ns = llround(MIN(seconds * 1e9, 9e18));
    return ns ? number_text(sentence->arena, (struct decimal){ns, 0}, "ns", false) : "0 s";
}

static void say_hot(struct sentence *sentence)
{
    const struct finding *finding = sentence->finding;
    SAY(sentence, "%s", own_spot(sentence));
    /* Where a table of lines names no function, its title stands in for one. */
    if (finding->spot.line &&
        !profile_has(sentence->tally->columns.at[finding->own.measure->column].profile,
                     TRAIT_QUOTES_SOURCE) &&
        !name_is_missing(sentence->tally->functions.at[finding->spot.function].name))
        SAY(sentence, " in %s", name_of(sentence, finding->spot.function));
    SAY(sentence, " has %s", portion_text(sentence, finding->own));
    if (finding->top_line)
        SAY(sentence, "; its costliest line is %s, with %s", line_text(sentence, finding->top_line),
            percent(sentence, finding->top_share));
}

static void say_rate(struct sentence *sentence)
{
    const struct finding *finding = sentence->finding;
    if (finding->attempts)
        SAY(sentence, " (%s of its %s %s)", percent(sentence, finding->rate), finding->attempts,
            finding->kind == FINDING_MISPREDICTS ? "go wrong" : "miss");
}

static void say_run(struct sentence *sentence)
{
    if (sentence->finding->run)
        SAY(sentence, "Run %u", sentence->finding->run);
    else
        SAY(sentence, "The run");
}

static void say_counted_misses(struct sentence *sentence)
{
    const struct finding *finding = sentence->finding;
    say_run(sentence);
    SAY(sentence, " has %s %s", count_of(sentence, decimal_to_double(finding->counter->value)),
        finding->counter->name);
    say_rate(sentence);
    SAY(sentence, ", which may cost up to %s of its cycles", percent(sentence, finding->share));
}

static void say_misses(struct sentence *sentence)
{
    const struct finding *finding = sentence->finding;
    if (finding->counter) {
        say_counted_misses(sentence);
        return;
    }
    SAY(sentence, "%s", own_spot(sentence));
    if (finding->caller.function)
        SAY(sentence, ", reached mostly from %s,", spot_text(sentence, finding->caller, true));
    SAY(sentence, " has %s", portion_text(sentence, finding->own));
    if (finding->deeper.measure)
        SAY(sentence, " and %s", portion_text(sentence, finding->deeper));
    if (finding->instructions.measure)
        SAY(sentence, " on %s", portion_text(sentence, finding->instructions));
    say_rate(sentence);
    if (!finding->time.measure)
        return;
    if (finding->time_line == finding->spot.line)
        SAY(sentence, ", and takes");
    else if (finding->time_line)
        SAY(sentence, "; %s beside it takes", line_text(sentence, finding->time_line));
    else
        SAY(sentence, "; %s takes", name_of(sentence, finding->spot.function));
    SAY(sentence, " %s", portion_text(sentence, finding->time));
}

static void say_cheap_calls(struct sentence *sentence)
{
    const struct finding *finding = sentence->finding;
    double each = finding->call_cost, seconds = event_seconds_per(finding->call_measure->unit);
    SAY(sentence, "%s has %s in %s calls of ", own_spot(sentence),
        portion_text(sentence, finding->own), count_of(sentence, (double)finding->calls));
    if (seconds > 0)
        SAY(sentence, "%.2g ns each", each * seconds * 1e9);
    else
        SAY(sentence, "%s each", number_counted(sentence->arena, llround(each), "instruction"));
    if (finding->caller.function)
        SAY(sentence, ", mostly from %s", spot_text(sentence, finding->caller, true));
}

/* " in 1.00M calls to malloc" */
static void say_callee(struct sentence *sentence, const struct spending *spending)
{
    if (name_is_missing(sentence->tally->functions.at[spending->callee].name))
        return;
    SAY(sentence, spending->indirect ? " by way of " : " in ");
    if (spending->calls > 1)
        SAY(sentence, "%s calls to ", count_of(sentence, (double)spending->calls));
    SAY(sentence, "%s", name_of(sentence, spending->callee));
}

static void say_spending(struct sentence *sentence, const struct spending *spending,
                         const char *share)
{
    SAY(sentence, "%s %s %s%s", spot_text(sentence, spending->spot, spending->traced),
        spending->traced ? "spends" : "has", spending->estimated ? "about " : "", share);
    say_callee(sentence, spending);
}

static void say_spendings(struct sentence *sentence)
{
    static const double nearly_all = 0.9;
    const struct spending *first = sentence->finding->spendings, *second = first + 1;
    if (first->traced && first->share >= nearly_all * sentence->finding->share) {
        SAY(sentence, ", %sall from %s", first->share < sentence->finding->share ? "nearly " : "",
            own_spot(sentence));
        say_callee(sentence, first);
        return;
    }
    SAY(sentence, ": ");
    say_spending(sentence, first, percent(sentence, first->share));
    if (!second->traced)
        return;
    SAY(sentence, ", and ");
    if (second->spot.line == first->spot.line && second->spot.function == first->spot.function) {
        SAY(sentence, "%s", percent(sentence, second->share));
        say_callee(sentence, second);
    } else {
        say_spending(sentence, second, percent(sentence, second->share));
    }
}

static void say_whole(struct sentence *sentence)
{
    SAY(sentence, "%s %s", sentence->subject, portion_text(sentence, sentence->finding->own));
}

static void say_cause(struct sentence *sentence)
{
    const struct finding *finding = sentence->finding;
    const struct tally_function *function = &sentence->tally->functions.at[finding->spot.function];
    say_whole(sentence);
    if (!finding->in_system ||
        (!name_is_missing(function->name) && finding->kind != FINDING_NO_SYMBOLS))
        say_spendings(sentence);
    else if (function->object != UNKNOWN && finding->kind != FINDING_KERNEL)
        SAY(sentence, ", the largest part in %s",
            wording_object(sentence->tally, function->object));
}

static void say_library(struct sentence *sentence)
{
    const struct finding *finding = sentence->finding;
    if (finding->spendings->share < finding->share)
        say_cause(sentence);
    else
        say_spending(sentence, finding->spendings, portion_text(sentence, finding->own));
}

static void say_kernel(struct sentence *sentence)
{
    const struct finding *finding = sentence->finding;
    if (finding->own.measure) {
        say_cause(sentence);
        return;
    }
    say_run(sentence);
    SAY(sentence, " spends %s of its CPU time in the kernel (%s of %s)",
        percent(sentence, finding->share), time_of(sentence, finding->seconds),
        time_of(sentence, finding->out_of));
}

static void say_waiting(struct sentence *sentence)
{
    const struct finding *finding = sentence->finding;
    say_run(sentence);
    SAY(sentence, " is off the CPU for %s of its %s, which no profile of CPU time shows",
        percent(sentence, finding->share), time_of(sentence, finding->out_of));
}

static void say_unseen(struct sentence *sentence)
{
    const struct finding *finding = sentence->finding;
    SAY(sentence, "gprof misses %s of the CPU time: it saw %s, and %s %s",
        percent(sentence, finding->share), time_of(sentence, finding->out_of - finding->seconds),
        finding->tool, time_of(sentence, finding->out_of));
}

static void say_few_samples(struct sentence *sentence)
{
    const struct finding *finding = sentence->finding;
    if (finding->samples < 1)
        SAY(sentence, "%s has no samples, so it cannot say where the time goes", finding->tool);
    else
        SAY(sentence, "%s has only %s, so its shares can be off by %.0f percentage points",
            finding->tool, number_counted(sentence->arena, llround(finding->samples), "sample"),
            finding->margin * 100);
}

static const struct wording {
    const char *kind;
    void (*say)(struct sentence *sentence);
    const char *hint, *subject;
} wordings[FINDING_KIND_COUNT] = {
    [FINDING_HOT_LINE] = {"hot-line", say_hot, "Run it less often, or do less in it.", NULL},
    [FINDING_HOT_FUNCTION] = {"hot-function", say_hot,
                              "Look for a better algorithm here before tuning lines.", NULL},
    [FINDING_CACHE_MISSES] = {"cache-misses", say_misses,
                              "Walk memory in the order it is laid out, work in blocks, or make "
                              "the data smaller.",
                              NULL},
    [FINDING_MISPREDICTS] = {"branch-misses", say_misses,
                             "Sort or group the data, or compute the result without a branch.",
                             NULL},
    [FINDING_CHEAP_CALLS] = {"cheap-calls", say_cheap_calls,
                             "Call it less often, or let the compiler inline it (-O2, -flto).",
                             NULL},
    [FINDING_LIBRARY] = {"library", say_library,
                         "Call it less often or on less data; keep a result that does not change.",
                         "Library code takes"},
    [FINDING_ALLOCATION] = {"allocation", say_cause,
                            "Allocate once and reuse the memory, or reserve room in advance.",
                            "Allocating and freeing take"},
    [FINDING_IO] = {"io", say_cause,
                    "Read and write less, in larger pieces, and do not flush after each one.",
                    "Input and output take"},
    [FINDING_PAGE_FAULTS] = {"page-faults", say_cause,
                             "The first touch of each page enters the kernel: use less memory, or "
                             "reuse it.",
                             "Page faults take"},
    [FINDING_KERNEL] = {"kernel", say_kernel,
                        "Make fewer system calls ('strace -c' counts them), and touch less new "
                        "memory.",
                        "The kernel takes"},
    [FINDING_INSTRUMENTATION] = {"instrumentation", say_whole,
                                 "Build without -pg for every tool but gprof.",
                                 "Counting calls for gprof (mcount) takes"},
    [FINDING_NO_SYMBOLS] = {"no-symbols", say_cause,
                            "Build with -g and do not strip, or install the debug symbols.",
                            "Code without symbols has"},
    [FINDING_WAITING] = {"waiting", say_waiting,
                         "It sleeps, or waits for input, a disk, a lock or a free core.", NULL},
    [FINDING_UNSEEN] = {"unseen-time", say_unseen,
                        "gprof does not see shared libraries or the kernel; perf does.", NULL},
    [FINDING_FEW_SAMPLES] = {"few-samples", say_few_samples,
                             "Give the program more work, or count exactly with callgrind.", NULL},
};

static struct stated_finding state(struct arena *arena, const struct tally *tally,
                                   const struct finding *finding)
{
    const struct wording *wording = &wordings[finding->kind];
    struct sentence sentence = {
        .arena = arena, .tally = tally, .finding = finding, .subject = wording->subject};
    wording->say(&sentence);
    struct stated_finding stated = {
        .kind = wording->kind,
        .text = arena_copy(arena, buffer_span(&sentence.text)),
        .hint = wording->hint,
        .share = MIN(finding->share, 1),
    };
    buffer_free(&sentence.text);
    /* It points at what the user can edit. */
    struct spot spot =
        finding->in_system && finding->caller.function ? finding->caller : finding->spot;
    if (finding->kind == FINDING_INSTRUMENTATION)
        return stated;
    const struct tally_function *function = &tally->functions.at[spot.function];
    stated.function = spot.function;
    stated.file = spot.line ? tally->lines.at[spot.line].file : function->file;
    stated.line = spot.line ? tally->lines.at[spot.line].number : function->line;
    return stated;
}

struct stated_findings {
    struct stated_finding *at;
    uint32_t count;
};

static struct stated_findings findings_of(struct arena *arena, const struct selection *selection)
{
    struct findings found = findings_seek(selection);
    struct stated_findings stated = {arena_alloc(arena, found.count, sizeof *stated.at), 0};
    ARRAY_EACH (finding, found)
        stated.at[stated.count++] = state(arena, selection->tally, finding);
    free(found.at);
    return stated;
}

void findings_add(struct value *to, const struct selection *selection, finding_link *link,
                  void *context)
{
    enum {
        SHARE_DECIMALS = 4
    };
    const struct tally *tally = selection->tally;
    struct stated_findings findings = findings_of(value_arena(to), selection);
    value_add_bool(to, "has_findings", findings.count > 0);
    struct value *list = value_add_list(to, "findings");
    ARRAY_EACH (finding, findings) {
        struct value *item = value_add_object(list, NULL);
        const char *name = tally->functions.at[finding->function].name;
        value_add_text(item, "kind", finding->kind);
        value_add_text(item, "text", finding->text);
        bool repeats = finding != findings.at && strcmp(finding[-1].hint, finding->hint) == 0;
        value_add_text(item, "hint", repeats ? "" : finding->hint);
        value_add_double(item, "share", finding->share, SHARE_DECIMALS);
        value_add_text(item, "function", *name ? name : NULL);
        value_add_text(item, "file", finding->file ? tally->files.at[finding->file].path : NULL);
        if (finding->line)
            value_add_int(item, "line", finding->line);
        else
            value_add_null(item, "line");
        value_add_text(item, "url", link ? link(context, finding) : NULL);
    }
}
