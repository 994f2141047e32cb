#include "annotate/record/valgrind_review.h"

#include "annotate/host/files.h"
#include "parsers/base/path.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    NEGLIGIBLE_PART = 100,      /* Less than one part in so many changes no verdict. */
    COST_OF_SPAWNING = 1000000, /* Far more than a child needs to get from fork to exec. */
};

/* One program that a process ran, as its log tells. */
struct image {
    pid_t process, parent;
    const char *command;
    bool is_fork;     /* It is a copy of its parent, which has not called exec yet. */
    bool is_finished; /* Valgrind summed it up. */
    int signal;       /* What ended it, or 0. */
    const char *unknown_instruction; /* Its first bytes, or NULL. */
};

struct traced {
    pid_t id;
    struct id_list images;
    struct string_list profiles;
    uint64_t cost, first_cost;
    bool dumped_at_fork, dumped_at_exec, first_dump_is_at_exec, has_cut_file;
};

struct review {
    struct stage *stage;
    struct arena *arena;
    ARRAY(struct image) images;
    ARRAY(struct traced) processes; /* The program's own comes first. */
    struct index index;
    uint64_t total;
};

static struct traced *process_of(struct review *review, pid_t id)
{
    uint32_t position = index_intern(&review->index, KEYED(review->processes, sizeof id), &id);
    if (position == review->processes.count)
        ARRAY_PUSH(review->processes, (struct traced){.id = id});
    return &review->processes.at[position];
}

static const struct traced *parent_of(const struct review *review, const struct image *image)
{
    uint32_t position =
        index_find(&review->index, KEYED(review->processes, sizeof image->parent), &image->parent);
    return position == NO_ID ? NULL : &review->processes.at[position];
}

/* The rest of the line that has the label; empty if none has. */
static struct span text_after(struct span text, const char *label)
{
    size_t at = span_find(text, label);
    text = span_from(text, at == SPAN_NOT_FOUND ? text.size : at + strlen(label));
    return span_trim(span_take_field(&text, '\n'));
}

static uint64_t number_after(struct span text, const char *label)
{
    struct span rest = text_after(text, label);
    uint64_t number;
    return span_to_unsigned(span_take_word(&rest), &number) ? number : 0;
}

/* ==12447== Command: ./w 100
 * ==12447== Parent PID: 12432
 * vex amd64->IR: unhandled instruction bytes: 0x62 0xF2 0xFD 0x48 0x19
 * ==12447== Process terminating with default action of signal 4 (SIGILL)
 * ==12447== I   refs:      43,260,886 */
static void read_log(struct review *review, const struct valgrind_file *file)
{
    struct buffer log = {0};
    file_read(file->path, SIZE_MAX, &log);
    struct span text = buffer_span(&log), bytes = text_after(text, "IR: unhandled instruction");
    struct image image = {
        .process = file->process,
        .parent = (pid_t)number_after(text, "== Parent PID: "),
        .command = arena_copy(review->arena, text_after(text, "== Command: ")),
        .is_finished = span_contains(text, " refs:"),
        .signal = (int)number_after(text, "terminating with default action of signal "),
        .unknown_instruction = bytes.size ? arena_copy(review->arena, bytes) : NULL,
    };
    if (!review->images.count)
        buffer_add(&review->stage->said, text);
    buffer_free(&log);
    /* The user can make Valgrind quiet. */
    if (!*image.command)
        return;
    struct traced *process = process_of(review, file->process);
    ARRAY_PUSH(process->images, review->images.count);
    ARRAY_PUSH(review->images, image);
}

/* The first count of the line that ends a whole profile. False if there is no such line. Where
 * a tool writes none, every process weighs the same. */
static bool read_total(const struct profiler *profiler, const char *path, off_t size,
                       uint64_t *total)
{
    char end[1024];
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = pread(fd, end, sizeof end, MAX(size - (off_t)sizeof end, 0));
    close(fd);
    struct span text = {end, (size_t)MAX(got, 0)};
    if (profiler->ending) {
        *total = !profiler->keeps_largest;
        return span_ends(text, profiler->ending);
    }
    bool is_ended = span_take_suffix(&text, "\n");
    while (span_take_suffix(&text, "\n"))
        continue;
    text = span_from(text, span_find_last(text, '\n') + 1);
    *total = number_after(text, ":");
    return is_ended && (span_starts(text, "totals:") || span_starts(text, "summary:"));
}

/* desc: Trigger: --dump-before=execve */
static void read_profile(struct review *review, const struct valgrind_file *file)
{
    struct stat status;
    uint64_t cost;
    /* Valgrind creates a file at once, and leaves it empty in a process that is killed. */
    if (stat(file->path, &status) != 0 || !status.st_size)
        return;
    struct traced *process = process_of(review, file->process);
    if (!read_total(review->stage->setup->profiler, file->path, status.st_size, &cost)) {
        process->has_cut_file = true;
        return;
    }
    if (review->stage->setup->profiler->ending && process->images.count)
        review->images.at[process->images.at[process->images.count - 1]].is_finished = true;
    struct buffer start = {0};
    file_read(file->path, 0, &start);
    struct span trigger = text_after(buffer_span(&start), "desc: Trigger: --dump-before=");
    bool at_exec = span_contains(trigger, "exec");
    process->dumped_at_exec |= at_exec;
    process->dumped_at_fork |= span_contains(trigger, "ork") || span_contains(trigger, "spawn");
    buffer_free(&start);
    if (!process->profiles.count) {
        process->first_cost = cost;
        process->first_dump_is_at_exec = at_exec;
    }
    process->cost += cost;
    review->total += cost;
    ARRAY_PUSH(process->profiles, file->path);
}

/* A child's first log names its parent's command, unless exec replaced it before it was set aside.
 * The parent of an orphan is unknown, and may be any process before it. */
static bool is_fork(const struct review *review, uint32_t position)
{
    const struct image *image = &review->images.at[position];
    const struct traced *parent = parent_of(review, image);
    for (uint32_t i = 0; i < (parent ? parent->images.count : position); i++)
        if (!strcmp(review->images.at[parent ? parent->images.at[i] : i].command, image->command))
            return true;
    return false;
}

static const char *name_of(const struct review *review, const struct image *image)
{
    struct span command = span_of(image->command);
    return arena_copy(review->arena, span_take_word(&command));
}

/* Whether it is a shell, a shell's script, or another program whose job is to start the user's.
 * What they do is little, and the same in every run. */
static bool is_launcher(const struct review *review, const struct image *image)
{
    static const char *const launchers[] = {
        "sh",    "ash",    "bash",   "dash",    "ksh",     "zsh",     "env",  "nice",
        "nohup", "setsid", "stdbuf", "taskset", "timeout", "numactl", "chrt", "setarch"};
    const char *path = name_of(review, image), *name = path_basename(path);
    struct buffer start = {0};
    if (program_find(path, review->arena))
        file_read(program_find(path, review->arena), 0, &start);
    struct span line = buffer_span(&start);
    line = span_take_field(&line, '\n');
    if (span_take(&line, "#!")) {
        struct span interpreter = span_take_word(&line);
        interpreter = span_ends(interpreter, "/env") ? span_take_word(&line) : interpreter;
        name = path_basename(arena_copy(review->arena, interpreter));
    }
    buffer_free(&start);
    for (size_t i = 0; i < COUNT_OF(launchers); i++)
        if (strcmp(name, launchers[i]) == 0)
            return true;
    return false;
}

static void doubt_instruction(struct review *review, const struct image *image)
{
    struct stage *stage = review->stage;
    stage->tool_fault = arena_printf(
        review->arena,
        "Valgrind ended %s at %s; build it without -march=native or the like, or record with perf",
        name_of(review, image),
        span_starts(span_of(image->unknown_instruction), "bytes: 0x62 ")
            ? "an AVX-512 instruction, which it cannot run"
            : "an instruction that it does not know");
    stage_doubt(stage, DOUBT_PARTIAL, "%s", stage->tool_fault);
}

/* How the program's own process ended shows in its exit status. SIGPIPE is a pipeline's usual way
 * to end a writer. */
static void doubt_ending(struct review *review, const struct image *image)
{
    struct stage *stage = review->stage;
    int signal = image->signal;
    if (signal == SIGILL && image->unknown_instruction) {
        doubt_instruction(review, image);
    } else if (image->process == review->processes.at[0].id || signal == SIGPIPE) {
        return;
    } else if (signal) {
        const char *text = arena_printf(review->arena, "a signal (%s) ended the child process %s",
                                        strsignal(signal), name_of(review, image));
        stage_doubt(stage, DOUBT_FAILED, "%s", text);
        if (signal == SIGABRT || signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE)
            stage->crash = text;
    } else if (!image->is_finished && !stage_has_flag(stage->setup, "--trace-children")) {
        stage_doubt(stage, DOUBT_UNSEEN_WORK,
                    "the child process %s was killed before Valgrind could write its counts",
                    name_of(review, image));
    }
}

static void doubt_exec(struct review *review, const struct traced *process)
{
    for (uint32_t i = 0; i + 1 < process->images.count && !process->dumped_at_exec; i++) {
        const struct image *image = &review->images.at[process->images.at[i]];
        if (!image->is_fork && !is_launcher(review, image))
            stage_doubt(review->stage, DOUBT_UNSEEN_WORK,
                        "%s called exec, which drops all that was counted before it",
                        name_of(review, image));
    }
}

/* The most that a child can have taken over from its parent, and then written as its own. */
static uint64_t inherited_by(const struct review *review, const struct traced *process)
{
    const struct image *first = &review->images.at[process->images.at[0]];
    const struct traced *parent = parent_of(review, first);
    parent = parent ? parent : &review->processes.at[0];
    bool wrote_as_fork =
        (first->is_fork && process->images.count == 1) || process->first_dump_is_at_exec;
    if (parent == process || !wrote_as_fork || parent->dumped_at_fork ||
        (first->is_fork && is_launcher(review, first)))
        return 0;
    return parent->profiles.count ? MIN(process->first_cost, parent->cost) : process->first_cost;
}

static void doubt_processes(struct review *review)
{
    struct stage *stage = review->stage;
    uint64_t inherited = 0;
    bool dumps_at_exec = false;
    ARRAY_EACH (process, review->processes) {
        if (!process->images.count)
            continue;
        bool is_child = process != review->processes.at;
        review->images.at[process->images.at[0]].is_fork =
            is_child && is_fork(review, process->images.at[0]);
        if (!stage->outcome.stopped)
            doubt_ending(review, &review->images.at[process->images.at[process->images.count - 1]]);
        doubt_exec(review, process);
        inherited += inherited_by(review, process);
        dumps_at_exec |= process->dumped_at_exec;
        if (is_child && process->first_dump_is_at_exec && process->first_cost > COST_OF_SPAWNING)
            stage->cost_before_exec += process->first_cost;
    }
    if (inherited > review->total / NEGLIGIBLE_PART)
        stage_doubt(stage, DOUBT_COUNTED_TWICE, STAGE_FORKS_COUNT_AGAIN,
                    stage->setup->profiler->name, review->processes.count);
    if (!dumps_at_exec && !stage->setup->profiler->ending && stage->earlier &&
        stage->earlier->cost_before_exec > review->total / NEGLIGIBLE_PART)
        stage_doubt(stage, DOUBT_UNSEEN_WORK,
                    "a forked process called exec, which drops all that it had done before");
}

/* A process that was killed, or still runs, has a reason for its file to be cut or missing. */
static bool has_lost_file(const struct review *review, const struct traced *process)
{
    if (!process->images.count)
        return process->has_cut_file;
    return review->images.at[process->images.at[process->images.count - 1]].is_finished &&
           (process->has_cut_file || !process->profiles.count);
}

const char *valgrind_review(struct stage *stage, const struct valgrind_files *files)
{
    struct review review = {.stage = stage, .arena = stage->setup->arena};
    ARRAY_EACH (file, *files)
        (file->is_log ? read_log : read_profile)(&review, file);
    doubt_processes(&review);
    bool is_damaged = false;
    ARRAY_EACH (process, review.processes) {
        is_damaged |= has_lost_file(&review, process);
        ARRAY_EACH (path, process->profiles)
            ARRAY_PUSH(stage->files, *path);
        free(process->profiles.at);
        free(process->images.at);
    }
    free(review.processes.at);
    free(review.images.at);
    index_free(&review.index);
    return is_damaged ? "Valgrind could not write the whole of its profile" : NULL;
}
