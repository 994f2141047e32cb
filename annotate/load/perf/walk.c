#include "annotate/load/perf/walk.h"

enum {
    MOST_STEPS = 16384 /* Twice what the largest copy of a stack can hold. */
};

struct walk {
    struct site_cache *cache;
    const struct perf_recording *recording;
    const struct perf_sample *sample;
    struct walk_frames frames;
    uint32_t user_space;
};

static struct site *add(struct walk *walk, uint32_t space, uint64_t address, uint32_t traits)
{
    struct site *site = sites_find(walk->cache, space, address, traits);
    ARRAY_PUSH(walk->frames, site);
    return site;
}

static bool begin(const struct walk *walk, struct step_state *state)
{
    const struct perf_sample *sample = walk->sample;
    return step_begin(state, walk->recording->machine, sample->event->settings.sample_regs_user,
                      sample->registers, sample->stack);
}

/* On AArch64 the chain misses the caller of a function that has not saved its return address. So
 * perf records that register too. */
static void add_caller_of_leaf(struct walk *walk, uint64_t leaf, struct span rest)
{
    const struct machine *machine = walk->recording->machine;
    const struct perf_sample *sample = walk->sample;
    if (!machine || machine->elf_machine != EM_AARCH64 || !sample->registers.size)
        return;
    struct step_state state;
    begin(walk, &state);
    const struct step_rule *rule =
        sites_find(walk->cache, walk->user_space, leaf, SITE_IS_UNWOUND)->rule;
    uint64_t caller = state.registers[machine->return_address] & machine->address_mask;
    if (rule && (rule->kept & state.known) >> machine->return_address & 1 && caller &&
        caller != fields_word(&(struct fields){.rest = rest}))
        add(walk, walk->user_space, caller, SITE_IS_CALLER);
}

/* The first address after a mark is where that code was interrupted. */
static void add_chain(struct walk *walk, bool with_user)
{
    uint32_t space = walk->user_space, traits = 0;
    bool is_user = true;
    for (struct fields chain = {.rest = walk->sample->chain}; chain.rest.size;) {
        uint64_t address = fields_word(&chain);
        if (address >= (uint64_t)PERF_CONTEXT_MAX) {
            is_user = address == (uint64_t)PERF_CONTEXT_USER;
            traits = address == (uint64_t)PERF_CONTEXT_KERNEL ? SITE_IN_KERNEL : 0;
            space = is_user  ? walk->user_space
                    : traits ? walk->recording->outline.tasks.kernel_space
                             : SPACE_EMPTY;
        } else if (with_user || !is_user) {
            add(walk, space, address, traits);
            if (!traits && is_user)
                add_caller_of_leaf(walk, address, chain.rest);
            traits |= SITE_IS_CALLER;
        }
    }
}

static enum stack_end unwind(struct walk *walk, struct step_state *state)
{
    const struct site *site = add(walk, walk->user_space, state->address, SITE_IS_UNWOUND);
    enum step_result result = STEP_LOST;
    bool has_gap = false;
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        result = site->rule ? step_to_caller(state, site->rule) : STEP_LOST;
        if (result != STEP_TAKEN)
            break;
        bool is_caller = !state->was_interrupted;
        struct site *next = sites_find(walk->cache, walk->user_space, state->address - is_caller,
                                       SITE_IS_UNWOUND | (is_caller ? SITE_IS_CALLER : 0));
        if (next->is_false)
            break;
        if (site->rule->traits & STEP_MAY_SKIP) {
            add(walk, SPACE_EMPTY, 0, SITE_IS_CALLER);
            has_gap = true;
        }
        ARRAY_PUSH(walk->frames, next);
        site = next;
    }
    if (has_gap || result == STEP_AT_END)
        return has_gap ? STACK_WITH_GAP : STACK_WHOLE;
    bool is_guess = site->rule && site->rule->traits & STEP_MAY_SKIP;
    return result == STEP_OUT_OF_COPY && !is_guess ? STACK_OUT_OF_COPY : STACK_LOST;
}

enum stack_end walk_sample(struct site_cache *cache, const struct perf_sample *sample,
                           struct walk_frames *frames)
{
    const struct perf_recording *recording = cache->table->recording;
    const struct perf_tasks *tasks = &recording->outline.tasks;
    const struct perf_event_attr *settings = &sample->event->settings;
    struct walk walk = {cache, recording, sample, *frames,
                        tasks_space(tasks, sample->pid, sample->moment)};
    bool in_kernel = sample->mode == PERF_RECORD_MISC_KERNEL;
    bool wants_copy = settings->sample_type & PERF_SAMPLE_CALLCHAIN &&
                      settings->sample_type & PERF_SAMPLE_STACK_USER;
    struct step_state state;
    bool unwinds =
        wants_copy && sample->stack.size && sample->registers.size && begin(&walk, &state);
    add_chain(&walk, !unwinds);
    /* While a process starts or ends, the kernel works for it with no stack to copy. */
    enum stack_end end = unwinds                    ? unwind(&walk, &state)
                         : wants_copy && !in_kernel ? STACK_LOST
                                                    : STACK_WHOLE;
    if (walk.frames.count == frames->count)
        add(&walk, in_kernel ? tasks->kernel_space : walk.user_space, sample->address,
            in_kernel ? SITE_IN_KERNEL : 0);
    *frames = walk.frames;
    return end;
}
