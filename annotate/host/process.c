#include "annotate/host/process.h"

#include "annotate/host/files.h"
#include "parsers/base/array.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void close_if_open(int fd)
{
    if (fd >= 0)
        close(fd);
}

/* A file in memory cannot fill up as a pipe does, so neither side can block the other. */
static int memory_file(struct span content)
{
    int fd = memfd_create("linelight", MFD_CLOEXEC);
    if (fd >= 0 && (!file_write_all(fd, content) || lseek(fd, 0, SEEK_SET) < 0)) {
        close(fd);
        return -1;
    }
    return fd;
}

/* Gives the child's end of a stream, and ours if we keep one. */
static bool open_stream(enum process_stream kind, int *theirs, int *ours)
{
    int ends[2];
    switch (kind) {
    case STREAM_INHERIT:
        return true;
    case STREAM_DISCARD:
        *theirs = open("/dev/null", O_WRONLY | O_CLOEXEC);
        break;
    case STREAM_PIPE:
        if (pipe2(ends, O_CLOEXEC) != 0)
            return false;
        *ours = ends[0];
        *theirs = ends[1];
        break;
    case STREAM_CAPTURE:
        *ours = memory_file(SPAN(""));
        *theirs = *ours < 0 ? -1 : fcntl(*ours, F_DUPFD_CLOEXEC, 0);
        break;
    }
    return *theirs >= 0;
}

static bool is_replaced(const char *variable, const char *const *settings)
{
    size_t name_size = strcspn(variable, "=") + 1;
    for (; settings && *settings; settings++)
        if (strncmp(variable, *settings, name_size) == 0)
            return true;
    return false;
}

static int spawn(const struct command_line *line, const int streams[3], pid_t *id)
{
    AUTO_FREE struct string_list environment = {0};
    for (char **variable = environ; *variable; variable++)
        if (!is_replaced(*variable, line->environment))
            ARRAY_PUSH(environment, *variable);
    for (const char *const *setting = line->environment; setting && *setting; setting++)
        ARRAY_PUSH(environment, *setting);
    ARRAY_PUSH(environment, NULL);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int fd = 0; fd < 3; fd++)
        if (streams[fd] >= 0)
            posix_spawn_file_actions_adddup2(&actions, streams[fd], fd);
    if (line->folder)
        posix_spawn_file_actions_addchdir_np(&actions, line->folder);

    /* Signals that this program ignores would otherwise stay ignored in the child. */
    posix_spawnattr_t attributes;
    sigset_t defaults;
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGPIPE);
    sigaddset(&defaults, SIGXFSZ);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    int error = posix_spawnp(id, line->arguments[0], &actions, &attributes,
                             (char *const *)line->arguments, (char *const *)environment.at);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

bool process_start(const struct command_line *line, struct process *process)
{
    *process = (struct process){.output = -1, .errors = -1, .piped = line->output == STREAM_PIPE};
    int streams[3] = {line->inherits_input ? -1 : memory_file(line->input), -1, -1};
    bool opened = (line->inherits_input || streams[0] >= 0) &&
                  open_stream(line->output, &streams[1], &process->output) &&
                  open_stream(line->errors, &streams[2], &process->errors);
    int error = opened ? spawn(line, streams, &process->id) : errno;
    for (int fd = 0; fd < 3; fd++)
        close_if_open(streams[fd]);
    if (opened && !error)
        return true;
    close_if_open(process->output);
    close_if_open(process->errors);
    errno = error;
    return false;
}

static void collect(int fd, struct buffer *into)
{
    if (fd >= 0 && into && lseek(fd, 0, SEEK_SET) == 0)
        file_read_all(fd, SIZE_MAX, into);
    close_if_open(fd);
}

int process_wait(struct process *process, struct buffer *output, struct buffer *errors)
{
    if (process->piped) {
        close(process->output);
        process->output = -1;
    }
    int status = 0;
    while (waitpid(process->id, &status, 0) < 0 && errno == EINTR)
        continue;
    collect(process->output, output);
    collect(process->errors, errors);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int process_run(const struct command_line *line, struct buffer *output, struct buffer *errors)
{
    struct process process;
    return process_start(line, &process) ? process_wait(&process, output, errors) : -1;
}
