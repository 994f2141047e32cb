#include "annotate/archive/originals.h"

#include "annotate/archive/container/format.h"
#include "annotate/archive/container/reader.h"
#include "annotate/archive/stack_memory.h"
#include "annotate/archive/unpack.h"
#include "annotate/host/files.h"
#include "parsers/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static bool copy_stream(int from, int to)
{
    char block[64 * 1024];
    ssize_t size;
    while ((size = TEMP_FAILURE_RETRY(read(from, block, sizeof block))) > 0)
        if (!file_write_all(to, (struct span){block, (size_t)size}))
            return false;
    return size == 0 && lseek(to, 0, SEEK_SET) == 0;
}

/* The path of a copy in memory, or NULL with a message. Programs that we start can open it too. */
static const char *copy_of_pipe(struct members *members, const char *path, struct diag *diag)
{
    bool is_standard = strcmp(path, "-") == 0;
    int from = is_standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    int copy = from < 0 ? -1 : memfd_create("input", 0);
    bool ok = copy >= 0 && copy_stream(from, copy) && (!is_standard || dup2(copy, from) >= 0);
    if (!ok)
        diag_report(diag, SEVERITY_ERROR, path, 0, "cannot read: %s", strerror(errno));
    if (from >= 0 && !is_standard)
        close(from);
    return ok ? arena_printf(&members->arena, "/proc/self/fd/%d", copy) : NULL;
}

static bool holds_stack_memory(const struct member *member)
{
    AUTO(diag) unheard = {0};
    struct input *input = member->path
                              ? input_open(member->path, &unheard)
                              : input_from_memory(buffer_span(&member->bytes), "", &unheard);
    bool holds = input && stack_memory_is_in(input);
    input_close(input);
    return holds;
}

static void take_inputs(struct members *members, struct members *found, bool keeps_memory,
                        struct diag *diag)
{
    ARRAY_EACH (input, found->list) {
        if (input->role != ROLE_INPUT)
            continue;
        input->is_private = holds_stack_memory(input);
        if (input->is_private && !keeps_memory) {
            diag_note(diag, path_basename(input->name), 0,
                      "this original is left out, as it holds raw stack memory, and with it the "
                      "program's environment; its figures are saved, and --keep-stack-memory "
                      "keeps the file too");
            continue;
        }
        const char *name = members_free_name(members, INPUTS_FOLDER, path_basename(input->name));
        struct member *member = members_add(members, name, ROLE_INPUT);
        name = member->name;
        *member = *input;
        member->name = name;
        member->path = input->path ? arena_copy(&members->arena, span_of(input->path)) : NULL;
        input->bytes = (struct buffer){0};
    }
}

static bool find_in_file(struct members *found, const char *path, const char *name,
                         struct diag *diag)
{
    struct input *input = input_open(path, diag);
    bool ok =
        input && (container_recognise(input_peek_magic(input))
                      ? unpack_input(input, path, UNPACK_TO_COPY, found)
                      : !input->failed && members_add_file(found, name, ROLE_INPUT, path, diag));
    input_close(input);
    return ok;
}

/* The copy of a pipe lasts, so its path belongs to `members`. */
static bool find_originals(struct members *members, struct members *found, const char **path,
                           struct diag *diag)
{
    struct stat status;
    bool is_standard = strcmp(*path, "-") == 0;
    if (!is_standard && (stat(*path, &status) != 0 || S_ISREG(status.st_mode)))
        return find_in_file(found, *path, path_basename(*path), diag);
    if (!is_standard && S_ISDIR(status.st_mode))
        return unpack_folder(*path, UNPACK_TO_COPY, found, diag);
    const char *copy = copy_of_pipe(members, *path, diag);
    if (copy && !is_standard)
        *path = copy;
    return copy && find_in_file(found, copy, is_standard ? "standard-input" : "pipe", diag);
}

bool originals_add(struct members *members, const char **path, bool keeps_memory, struct diag *diag)
{
    AUTO(members) found = {0};
    bool ok = find_originals(members, &found, path, diag);
    if (ok)
        take_inputs(members, &found, keeps_memory, diag);
    return ok;
}
