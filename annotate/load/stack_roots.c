#include "annotate/load/stack_roots.h"

#include "parsers/base/path.h"
#include "parsers/model/builder.h"
#include "parsers/model/ownership.h"

#include <fnmatch.h>

/* Even good recordings have a few samples in code that cannot be unwound. */
enum {
    TOLERATED_PERCENT = 5,
    TOLERATED_SAMPLES = 4,
    PERF_MOST_FRAMES = 127,
};

/* Frame pointers lead no further than the first function that keeps none, which is often the one
 * that calls main or a thread's function. So a root is any of the frames around that point. */
static const char *const roots[] = {
    "main",
    "_start",
    "__libc_start_*",
    "libc_start_main_stage2",
    "__run_exit_handlers",
    /* Threads: glibc, musl, C++, OpenMP, Rust. */
    "start_thread",
    "clone",
    "clone3",
    "__clone*",
    "__GI___clone*",
    "start",
    "execute_native_thread_routine*",
    "gomp_thread_start",
    "__kmp_launch_*",
    "*thread_start*",
    /* Coroutines have stacks of their own. */
    "__start_context",
    "make_fcontext",
    /* Go, Free Pascal, Fortran, Rust, OCaml, Java. */
    "runtime.goexit*",
    "runtime.main",
    "runtime.mstart*",
    "runtime.mcall*",
    "runtime.morestack*",
    "runtime.systemstack*",
    "runtime.rt0_go*",
    "PASCALMAIN",
    "$main",
    "*THREADMAIN*",
    "MAIN__",
    "*lang_start*",
    "caml_start_program",
    "caml_program",
    "call_stub",
    "thread_native_entry*",
};

enum frame_kind {
    FRAME_UNSEEN,
    FRAME_ROOT,
    FRAME_NAMED,
    FRAME_UNNAMED, /* In a binary without symbols, so it may be a root. */
    FRAME_STRAY,   /* Not in any code: what an unwinder finds once it has lost its way. */
    FRAME_SYSTEM,  /* The kernel and the loader also run before and after the program. */
};

static enum frame_kind kind_of(const struct profile *profile, uint32_t id)
{
    const struct function *function = &profile->functions.at[id];
    struct span object = span_of(profile->objects.at[function->object].path);
    struct span base = span_of(path_basename(object.at));
    if (ownership_of_function(profile, id) == OWNER_KERNEL || span_starts(base, "ld-") ||
        span_starts(base, "ld.so") || span_starts(base, "ld64.so"))
        return FRAME_SYSTEM;
    if (!*function->name || strcmp(function->name, UNKNOWN_SYMBOL) == 0)
        return span_starts(object, "/") && !span_starts(object, "//anon") ? FRAME_UNNAMED
                                                                          : FRAME_STRAY;
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        if (fnmatch(roots[i], function->name, 0) == 0)
            return FRAME_ROOT;
    return FRAME_NAMED;
}

/* `kinds` remembers each function's. `stopped_early` is known, or else false. */
static bool is_broken(const struct profile *profile, struct stack stack, enum frame_kind *kinds,
                      bool stopped_early)
{
    enum frame_kind outermost = FRAME_UNSEEN;
    uint32_t own_frames = 0;
    for (uint32_t depth = stack.depth; depth-- > 0;) {
        const struct location *real =
            profile_outermost(profile, profile->frames.at[stack.first + depth]);
        if (!kinds[real->function])
            kinds[real->function] = kind_of(profile, real->function);
        enum frame_kind kind = kinds[real->function];
        if (kind == FRAME_ROOT)
            return false;
        if (kind == FRAME_STRAY && !stopped_early)
            continue;
        outermost = outermost ? outermost : kind;
        own_frames += kind != FRAME_SYSTEM;
    }
    if (!own_frames || outermost == FRAME_SYSTEM)
        return false;
    return stopped_early || outermost == FRAME_NAMED || own_frames == 1 ||
           stack.depth >= PERF_MOST_FRAMES;
}

/* A function that all stacks start in is a root by any name, if it calls more than the kernel and
 * nothing calls it: no function that is seen then lacks cost. */
static bool has_one_root(const struct profile *profile)
{
    uint32_t root = NO_ID;
    bool calls = false;
    ARRAY_EACH (stack, profile->stacks) {
        if (!stack->depth)
            continue;
        uint32_t last = profile->frames.at[stack->first + stack->depth - 1];
        uint32_t function = profile_outermost(profile, last)->function;
        if (stack->depth >= PERF_MOST_FRAMES ||
            (root == NO_ID ? kind_of(profile, function) != FRAME_NAMED : function != root))
            return false;
        root = function;
        for (uint32_t depth = 0; depth + 1 < stack->depth; depth++) {
            uint32_t callee =
                profile_outermost(profile, profile->frames.at[stack->first + depth])->function;
            if (callee == root)
                return false;
            calls = calls || kind_of(profile, callee) != FRAME_SYSTEM;
        }
    }
    return calls;
}

static void doubt_if_many(struct profile *profile, struct doubt doubt)
{
    if (doubt.count > TOLERATED_SAMPLES && doubt.count > doubt.whole / (100 / TOLERATED_PERCENT))
        build_doubt(profile, doubt);
}

void stack_roots_check(struct profile *profile)
{
    uint32_t samples = profile_find_event(profile, SPAN("samples"));
    if (!profile_has(profile, TRAIT_SEES_SYSTEM) || samples == NO_ID ||
        doubts_find(&profile->doubts, DOUBT_BROKEN_STACKS) || has_one_root(profile))
        return;
    enum frame_kind *kinds = memory_zeroed(profile->functions.count, sizeof *kinds);
    struct doubt doubt = {DOUBT_BROKEN_STACKS, .whole = profile->events.at[samples].magnitude};
    uint64_t too_deep = 0;
    for (uint32_t id = 0; id < profile->stacks.count; id++) {
        if (!is_broken(profile, profile->stacks.at[id], kinds, false))
            continue;
        uint64_t count = decimal_magnitude(costs_read(&profile->stack_costs, id)[samples]);
        doubt.count += count;
        too_deep += profile->stacks.at[id].depth >= PERF_MOST_FRAMES ? count : 0;
    }
    free(kinds);
    doubt.text = too_deep > doubt.count / 2 ? DOUBT_TEXT_TOO_DEEP : "";
    doubt_if_many(profile, doubt);
}

void stack_roots_check_unwound(struct profile *profile, const struct costs *ends)
{
    AUTO_FREE enum frame_kind *kinds = memory_zeroed(profile->functions.count, sizeof *kinds);
    uint32_t samples = profile_find_event(profile, SPAN("samples"));
    struct doubt doubt = {DOUBT_BROKEN_STACKS, .whole = profile->events.at[samples].magnitude};
    uint64_t too_deep = 0;
    for (uint32_t id = 0; id < ends->rows; id++) {
        const int64_t *counts = costs_read(ends, id);
        int64_t stopped = counts[STACK_OUT_OF_COPY] + counts[STACK_LOST];
        doubt.count += (uint64_t)counts[STACK_WITH_GAP];
        if (!stopped || !is_broken(profile, profile->stacks.at[id], kinds, true))
            continue;
        doubt.count += (uint64_t)stopped;
        too_deep += (uint64_t)counts[STACK_OUT_OF_COPY];
    }
    doubt.text = too_deep > doubt.count / 2 ? DOUBT_TEXT_SHORT_COPY : DOUBT_TEXT_NO_TABLES;
    doubt_if_many(profile, doubt);
}

/* These start a program or thread, and do next to nothing themselves. */
static bool only_starts(struct span name)
{
    return span_is(name, "_start") || span_is(name, "start_thread") ||
           span_starts(name, "__libc_start_") || span_ends(name, "clone3") ||
           span_ends(name, "__clone");
}

bool stack_roots_come_first(const struct profile *profile)
{
    uint32_t samples = profile_find_event(profile, SPAN("samples"));
    if (!profile_has(profile, TRAIT_SEES_SYSTEM) || samples == NO_ID)
        return false;
    uint64_t reversed = 0;
    for (uint32_t id = 0; id < profile->stacks.count; id++) {
        struct stack stack = profile->stacks.at[id];
        if (stack.depth < 2)
            continue;
        const uint32_t *frames = &profile->frames.at[stack.first];
        uint32_t first = profile_outermost(profile, frames[0])->function;
        uint32_t second = profile_outermost(profile, frames[1])->function;
        if (only_starts(span_of(profile->functions.at[first].name)) &&
            (stack.depth > 2 || strcmp(profile->functions.at[second].name, "main") == 0))
            reversed += decimal_magnitude(costs_read(&profile->stack_costs, id)[samples]);
    }
    return reversed > MAX(profile->events.at[samples].magnitude / 2, TOLERATED_SAMPLES);
}
