#include "annotate/archive/unpack.h"
#include "annotate/cli/commands.h"
#include "annotate/cli/options.h"
#include "annotate/cli/output.h"
#include "annotate/host/files.h"
#include "annotate/render/guards.h"
#include "parsers/base/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static enum status check_members(const char *path, struct members *members, struct diag *diag)
{
    if (file_is_folder(path))
        return unpack_folder(path, UNPACK_TO_VERIFY, members, diag) ? STATUS_DONE : STATUS_EXCEEDED;
    bool is_standard = strcmp(path, "-") == 0;
    int fd = is_standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return command_status(diag_error(diag, path, 0, "cannot open: %s", strerror(errno)));
    bool whole = unpack_archive(fd, NULL, is_standard ? "standard input" : path, UNPACK_TO_VERIFY,
                                members, diag);
    close(fd);
    return whole ? STATUS_DONE : STATUS_EXCEEDED;
}

static enum status verify(struct invocation *invocation, const char *path)
{
    AUTO(members) members = {0};
    enum status status = check_members(path, &members, invocation->diag);
    if (status == STATUS_DONE) {
        AUTO(buffer) line = {0};
        utf8_add_printable(&line, span_of(path));
        guard_commands(&line, 0);
        buffer_printf(&line, ": OK, %u member%s as in the manifest\n", members.list.count,
                      members.list.count == 1 ? "" : "s");
        status = command_status(output_to(invocation, NULL, buffer_span(&line)));
    }
    return status;
}

static enum status run(struct invocation *invocation)
{
    enum status worst = STATUS_DONE;
    ARRAY_EACH (path, invocation->operands) {
        enum status status = verify(invocation, *path);
        worst = MAX(worst, status);
    }
    return worst;
}

const struct command command_verify = {
    .name = "verify",
    .operands = "ARCHIVE...",
    .summary = "Check every member of a saved run against its manifest",
    .example = "linelight verify before.tar.gz",
    .options = OPTIONS(&option_strict),
    .least_operands = 1,
    .run = run,
};
