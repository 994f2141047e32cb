#include "annotate/record/replay.h"

#include "parsers/base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BLOCK_BYTES = 64 * 1024
};

void replay_begin(struct replay *replay, bool several_runs)
{
    *replay = (struct replay){.source = -1, .sink = -1, .start = lseek(STDIN_FILENO, 0, SEEK_CUR)};
    struct stat status;
    if (several_runs && fstat(STDIN_FILENO, &status) == 0 &&
        (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)))
        replay->source = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
}

bool replay_rewind(struct replay *replay)
{
    int ends[2];
    if (replay->start >= 0)
        lseek(STDIN_FILENO, replay->start, SEEK_SET);
    if (replay->source < 0)
        return true;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    /* As we keep this end too, feeding a child that has closed its own raises no SIGPIPE. */
    dup2(ends[0], STDIN_FILENO);
    close(ends[0]);
    fcntl(ends[1], F_SETFL, O_NONBLOCK);
    replay->sink = ends[1];
    replay->sent = 0;
    return true;
}

static void read_more(struct replay *replay)
{
    ssize_t size = read(replay->source, buffer_reserve(&replay->bytes, BLOCK_BYTES), BLOCK_BYTES);
    if (size > 0)
        replay->bytes.size += (size_t)size;
    else if (size == 0 || (errno != EINTR && errno != EAGAIN))
        replay->source_ended = true;
}

/* Reads no further ahead than the run does: the pipe may be endless, or never be closed. */
void replay_feed(struct replay *replay, int milliseconds)
{
    struct span unsent = span_from(buffer_span(&replay->bytes), replay->sent);
    if (!unsent.size && replay->source_ended)
        replay_close(replay);
    struct pollfd wanted = {.fd = unsent.size ? replay->sink : replay->source,
                            .events = unsent.size ? POLLOUT : POLLIN};
    if (poll(&wanted, replay->sink >= 0, milliseconds) <= 0)
        return;
    if (unsent.size) {
        ssize_t size = write(replay->sink, unsent.at, unsent.size);
        replay->sent += (size_t)MAX(size, 0);
    } else {
        read_more(replay);
    }
}

void replay_close(struct replay *replay)
{
    if (replay->sink >= 0)
        close(replay->sink);
    replay->sink = -1;
}

void replay_end(struct replay *replay)
{
    replay_close(replay);
    if (replay->source >= 0) {
        dup2(replay->source, STDIN_FILENO);
        close(replay->source);
    }
    buffer_free(&replay->bytes);
}
