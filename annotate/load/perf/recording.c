#include "annotate/load/perf/recording.h"

#include "annotate/host/files.h"
#include "annotate/symbols/resolve/builds.h"
#include "parsers/base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

struct found_binary {
    struct binary *binary;
    bool was_sought, is_owned;
};

/* False, with errno set, if there is no such part or it cannot be read. */
static bool add_part(struct perf_header *header, const char *path)
{
    struct stat status;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool ok = fd >= 0 && fstat(fd, &status) == 0;
    if (fd >= 0)
        ARRAY_PUSH(header->parts, (struct perf_part){fd, 0, ok ? (uint64_t)status.st_size : 0});
    return ok;
}

static uint32_t count_parts(const char *folder)
{
    struct dirent **entries = NULL;
    uint64_t count = 1, number;
    for (int i = scandir(folder, &entries, NULL, NULL); i-- > 0; free(entries[i])) {
        struct span name = span_of(entries[i]->d_name);
        if (span_take(&name, "data.") && span_to_unsigned(name, &number) && number < INT32_MAX)
            count = MAX(count, number + 1);
    }
    free(entries);
    return (uint32_t)count;
}

static bool open_parts(struct perf_header *header, const char *path)
{
    if (!path)
        return diag_error(header->diag, header->name, 0,
                          "its samples are in other files, as 'perf record --threads' made it; "
                          "give the folder that holds them all");
    const char *folder = path_folder(&header->arena, path);
    for (uint32_t i = 0, count = count_parts(folder); i < count; i++) {
        const char *part = arena_printf(&header->arena, "%s/data.%u", folder, i);
        if (!add_part(header, part))
            return diag_error(header->diag, part, 0,
                              "cannot open this part of what 'perf record --threads' wrote: %s",
                              strerror(errno));
    }
    return true;
}

bool perf_recording_open(struct perf_recording *recording, int fd, const char *path)
{
    struct perf_header *header = &recording->header;
    if (!perf_header_read(header, fd) || (header->has_more_parts && !open_parts(header, path)) ||
        !perf_outline_read(&recording->outline, header))
        return false;
    if (header->has_more_parts && header->parts.count <= header->buffers)
        header->cut =
            arena_printf(&header->arena, "its folder lacks data.%u", header->parts.count - 1);
    struct utsname system = {0};
    uname(&system);
    recording->machine = machine_named(header->machine ? header->machine : system.machine);
    if (!recording->machine && recording->outline.has_stack_copies)
        header->unhandled = "copies of the stack on a machine other than x86-64 and AArch64";
    recording->binaries =
        memory_zeroed(recording->outline.tasks.images.count, sizeof *recording->binaries);
    return true;
}

void perf_recording_free(struct perf_recording *recording)
{
    for (uint32_t i = 0; recording->binaries && i < recording->outline.tasks.images.count; i++)
        if (recording->binaries[i].is_owned)
            binary_close(recording->binaries[i].binary);
    for (uint32_t i = 1; i < recording->header.parts.count; i++)
        close(recording->header.parts.at[i].fd);
    free(recording->binaries);
    perf_outline_free(&recording->outline);
    perf_header_free(&recording->header);
}

const char *perf_recording_build_id(const struct perf_recording *recording, uint32_t image)
{
    const struct perf_image *own = &recording->outline.tasks.images.at[image];
    return *own->build_id ? own->build_id
                          : perf_header_build_id(&recording->header, span_of(own->path));
}

bool perf_recording_is_of_this_release(const struct perf_recording *recording)
{
    struct utsname system = {0};
    uname(&system);
    return !recording->header.release || strcmp(recording->header.release, system.release) == 0;
}

/* The library that the kernel maps into every process is in no file. Its sections come last. */
static struct binary *open_own_vdso(struct arena *arena)
{
    const ElfW(Ehdr) *start = (const void *)getauxval(AT_SYSINFO_EHDR); /* NOLINT(*int-to-ptr) */
    int fd = start ? memfd_create("vdso", MFD_CLOEXEC) : -1;
    if (fd < 0)
        return NULL;
    const char *problem;
    file_write_all(fd, (struct span){(const char *)start,
                                     start->e_shoff + (size_t)start->e_shnum * start->e_shentsize});
    struct binary *binary = binary_open(arena_printf(arena, "/proc/self/fd/%d", fd),
                                        &(struct string_list){0}, &problem);
    close(fd);
    return binary;
}

static struct binary *find_vdso(struct perf_recording *recording, const char *build_id)
{
    struct arena *arena = &recording->header.arena;
    struct binary *own = open_own_vdso(arena);
    if (own && (*build_id ? elf_build_ids_agree(build_id, own->file.build_id)
                          : perf_recording_is_of_this_release(recording)))
        return own;
    binary_close(own);
    const char *problem;
    return binary_open(builds_cached_path(arena, build_id, "vdso"), &(struct string_list){0},
                       &problem);
}

struct binary *perf_recording_binary(struct perf_recording *recording, uint32_t image)
{
    struct found_binary *found = &recording->binaries[image];
    const struct perf_image *own = &recording->outline.tasks.images.at[image];
    if (found->was_sought)
        return found->binary;
    const char *build_id = perf_recording_build_id(recording, image);
    found->was_sought = true;
    found->is_owned = own->kind == IMAGE_VDSO;
    if (own->kind == IMAGE_VDSO)
        found->binary = find_vdso(recording, build_id);
    else if (own->kind == IMAGE_FILE)
        found->binary = builds_find(recording->symbols, own->path, build_id);
    return found->binary;
}
