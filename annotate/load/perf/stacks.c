#include "annotate/load/perf/stacks.h"

#include "annotate/host/parallel.h"
#include "annotate/load/perf/naming.h"
#include "parsers/formats/perf_script/samples.h"
#include "parsers/model/events.h"
#include "parsers/model/labels.h"

enum {
    MOST_THREADS = 16,
    SAMPLES_PER_THREAD = 256, /* With fewer, starting a thread costs more than it saves. */
};

struct walked {
    uint64_t period, moment;
    uint32_t event, pid, tid, depth;
    enum stack_end end;
};

/* All that one thread has to itself. */
struct worker {
    struct perf_block block;
    ARRAY(struct walked) samples;
    struct walk_frames frames;
    struct site_cache cache;
};

struct pass {
    struct perf_recording *recording;
    struct site_table sites;
    struct name_list kernel_names;

    /* These need the lock. */
    pthread_mutex_t lock;
    pthread_cond_t turn_has_passed;
    struct perf_blocks blocks;
    uint64_t blocks_taken, turn;

    /* These need the turn. */
    struct perf_samples samples;
    uint32_t *columns; /* The profile's event for each of the recording's. */
    struct walk_frames located;
    struct id_list stack;
    struct costs ends; /* By stack and enum stack_end. Whole ones are not counted. */
    bool failed;
};

static bool add_column(struct pass *pass, uint32_t id, const char *name)
{
    struct perf_weight weight;
    if (!perf_samples_weigh(&pass->samples, span_of(name), SPAN("0"), &weight))
        return false;
    pass->columns[id] = weight.event;
    return true;
}

/* An event that perf was given twice, as in two groups, measures the same run twice. So the two
 * must not add up, and the second becomes cycles#2:u. */
static bool add_event(struct pass *pass, uint32_t id)
{
    struct perf_header *header = &pass->recording->header;
    const struct perf_event_attr *settings = &header->events.at[id].settings;
    const char *name = perf_header_event_name(header, &header->events.at[id]);
    pass->samples.has_chains |= !!(settings->sample_type & PERF_SAMPLE_CALLCHAIN);
    if (!add_column(pass, id, name))
        return false;
    uint32_t first = pass->columns[id], repeats = 0;
    for (const struct perf_event *other = header->events.at; other < header->events.at + id;
         other++)
        repeats += other->settings.type == settings->type &&
                   other->settings.config == settings->config &&
                   strcmp(perf_header_event_name(header, other), name) == 0;
    if (!repeats)
        return true;
    const char *rest = span_end(event_spelling_of(name).base);
    if (!add_column(
            pass, id,
            arena_printf(&header->arena, "%.*s#%u%s", (int)(rest - name), name, repeats + 1, rest)))
        return false;
    struct event *events = pass->samples.reading->profile->events.at;
    events[pass->columns[id]].unit = events[first].unit;
    return true;
}

/* A recording too short for any sample still has its events, except the one for perf's own use. */
static bool add_events(struct pass *pass)
{
    const struct perf_recording *recording = pass->recording;
    bool ok = true;
    ARRAY_EACH (event, recording->outline.events)
        ok = ok && add_event(pass, *event);
    for (uint32_t id = 0; !recording->outline.samples && id < recording->header.events.count;
         id++) {
        const struct perf_event_attr *settings = &recording->header.events.at[id].settings;
        if (settings->type != PERF_TYPE_SOFTWARE || settings->config != PERF_COUNT_SW_DUMMY)
            ok = ok && add_event(pass, id);
    }
    return ok && perf_samples_weigh(&pass->samples, SPAN(""), SPAN(""), &(struct perf_weight){0});
}

/* The first pass has checked every record. One that has changed since shows in the count. */
static void walk_block(struct worker *worker, const struct perf_header *header)
{
    worker->samples.count = worker->frames.count = 0;
    struct span rest = buffer_span(&worker->block.records);
    struct perf_sample sample;
    for (struct perf_record record; fields_take_record(&rest, &record);) {
        if (record.head.type != PERF_RECORD_SAMPLE ||
            perf_sample_decode(header, &worker->block, &record, &sample))
            continue;
        uint32_t first = worker->frames.count;
        enum stack_end end = walk_sample(&worker->cache, &sample, &worker->frames);
        /* A tracepoint counts its hits, as in perf's text, which has no period for it. */
        bool is_hit = sample.event->settings.type == PERF_TYPE_TRACEPOINT;
        ARRAY_PUSH(worker->samples,
                   (struct walked){is_hit ? 1 : sample.period, sample.moment,
                                   (uint32_t)(sample.event - header->events.at), sample.pid,
                                   sample.tid, worker->frames.count - first, end});
    }
}

static uint32_t locate(struct pass *pass, struct site *site)
{
    if (site->location == UNKNOWN) {
        ARRAY_PUSH(pass->located, site);
        site->location = build_blank_location(pass->samples.reading->profile);
    }
    return site->location;
}

static struct labels labels_of(const struct perf_recording *recording, const struct walked *sample)
{
    return (struct labels){
        .thread = tasks_thread_name(&recording->outline.tasks, sample->tid, sample->moment),
        .pid = sample->pid,
        .tid = sample->tid,
        .time = recording->header.is_timed ? sample->moment : LABELS_NO_TIME,
    };
}

static bool enter_block(struct pass *pass, const struct worker *worker)
{
    struct profile *profile = pass->samples.reading->profile;
    uint32_t next = 0;
    ARRAY_EACH (sample, worker->samples) {
        struct id_list stack = {pass->stack.at, 0, pass->stack.capacity};
        while (stack.count < sample->depth) {
            uint32_t location = locate(pass, worker->frames.at[next++]);
            ARRAY_PUSH(stack, location);
        }
        pass->stack = stack;
        struct perf_weight weight = {.event = pass->columns[sample->event],
                                     .period = (int64_t)sample->period};
        if (profile->labelling.wanted)
            weight.labels = labels_of(pass->recording, sample);
        if (sample->end != STACK_WHOLE) {
            perf_samples_flush(&pass->samples);
            costs_write(&pass->ends, build_stack_id(profile, stack.at, stack.count))[sample->end]++;
        }
        if (!perf_samples_add(&pass->samples, weight, &stack, false))
            return false;
    }
    return true;
}

static void work(struct pass *pass, struct worker *worker)
{
    pthread_mutex_lock(&pass->lock);
    while (perf_blocks_next(&pass->blocks, &worker->block)) {
        uint64_t ticket = pass->blocks_taken++;
        pthread_mutex_unlock(&pass->lock);
        walk_block(worker, &pass->recording->header);

        pthread_mutex_lock(&pass->lock);
        while (pass->turn != ticket)
            pthread_cond_wait(&pass->turn_has_passed, &pass->lock);
        pthread_mutex_unlock(&pass->lock);
        pass->failed = pass->failed || !enter_block(pass, worker);

        pthread_mutex_lock(&pass->lock);
        pass->turn++;
        pthread_cond_broadcast(&pass->turn_has_passed);
    }
    pthread_mutex_unlock(&pass->lock);
}

/* The kernel takes as long to print its names as a large file takes to read, so that comes first.
 */
static bool run_task(void *context, uint32_t task)
{
    struct pass *pass = context;
    if (task == 0 && pass->recording->outline.has_kernel_samples)
        name_list_read_kernel(&pass->kernel_names, pass->recording);
    AUTO_FREE struct worker *worker = memory_zeroed(1, sizeof *worker);
    worker->cache.table = &pass->sites;
    work(pass, worker);
    buffer_free(&worker->block.records);
    free(worker->samples.at);
    free(worker->frames.at);
    return true;
}

static bool read_samples(struct pass *pass)
{
    struct perf_recording *recording = pass->recording;
    struct profile *profile = pass->samples.reading->profile;
    uint64_t wanted = 1 + recording->outline.samples / SAMPLES_PER_THREAD;
    unsigned threads = (unsigned)MIN(wanted, MIN(recording->symbols->options.jobs, MOST_THREADS));
    if (profile->labelling.wanted && recording->header.is_timed && recording->outline.samples)
        labels_start(profile, recording->outline.first_moment);
    parallel_for(MAX(threads, 1U), threads, run_task, pass);
    sites_end_unwinding(&pass->sites);
    if (pass->failed || pass->blocks.failed)
        return false;
    perf_samples_flush(&pass->samples);
    if ((uint64_t)profile->events.at[pass->samples.samples].total != recording->outline.samples)
        return reading_error(pass->samples.reading, "the file changed while it was being read");
    naming_fill(profile, recording, &pass->kernel_names, pass->located);
    stack_roots_check_unwound(profile, &pass->ends);
    return true;
}

bool stacks_read(struct reading *reading, struct perf_recording *recording)
{
    struct pass pass = {
        .recording = recording,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .turn_has_passed = PTHREAD_COND_INITIALIZER,
        .blocks = {.header = &recording->header},
        .samples = {.reading = reading},
        .ends = {.width = STACK_ENDS},
        .columns = memory_zeroed(recording->header.events.count, sizeof *pass.columns),
    };
    sites_open(&pass.sites, recording);
    bool ok = add_events(&pass) && read_samples(&pass);
    sites_close(&pass.sites);
    name_list_free(&pass.kernel_names);
    perf_blocks_free(&pass.blocks);
    perf_samples_free(&pass.samples);
    costs_free(&pass.ends);
    free(pass.columns);
    free(pass.located.at);
    free(pass.stack.at);
    return ok;
}
