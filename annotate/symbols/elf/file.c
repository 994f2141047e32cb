#include "annotate/symbols/elf/file.h"

#include "annotate/host/files.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

bool elf_build_ids_agree(const char *a, const char *b)
{
    size_t shared = MIN(strlen(a), strlen(b));
    return shared && strncmp(a, b, shared) == 0;
}

static const char *map_file(struct elf_file *file, int fd)
{
    elf_version(EV_CURRENT);
    /* A private mapping, as compressed sections are unpacked in place. */
    file->elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
    if (!file->elf || elf_kind(file->elf) != ELF_K_ELF || !gelf_getehdr(file->elf, &file->header))
        return "it is not an ELF file";
    if (file->header.e_type == ET_CORE)
        return "it is a core dump";
    file->bytes.at = elf_rawfile(file->elf, &file->bytes.size);
    file->fd = fd;
    file->holds_fd = elf_file_section(file, "debug_addr") != NULL;
    if (!file->bytes.at || (!file->holds_fd && elf_cntl(file->elf, ELF_C_FDDONE) != 0))
        return elf_errmsg(-1);
    return file->header.e_shoff >= file->bytes.size ? "it was cut short" : NULL;
}

const char *elf_file_open(struct elf_file *file, const char *path, struct arena *arena)
{
    *file = (struct elf_file){0};
    struct stat status;
    if (stat(path, &status) != 0)
        return strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "it is not a regular file";
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return strerror(errno);
    const char *problem = map_file(file, fd);
    if (!file->holds_fd)
        close(fd);
    if (problem) {
        elf_file_close(file);
        return problem;
    }
    const void *id = NULL;
    ssize_t id_size = dwelf_elf_gnu_build_id(file->elf, &id);
    file->build_id = id_size > 0 ? arena_hex(arena, (struct span){id, (size_t)id_size}) : "";
    file->path = arena_copy(arena, span_of(path));
    file->modified_at = file_modified_at(&status);
    file->device = status.st_dev;
    file->inode = status.st_ino;
    return NULL;
}

void elf_file_close(struct elf_file *file)
{
    elf_end(file->elf);
    if (file->holds_fd)
        close(file->fd);
    *file = (struct elf_file){0};
}

/* Only the table of sections is ever changed, so its pages stay. Where libelf could not map the
 * file, its bytes are on the heap, and start no page. */
void elf_file_release(const struct elf_file *file)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), size = file->bytes.size;
    size_t table = file->header.e_shoff, table_size = file->header.e_shnum * sizeof(Elf64_Shdr);
    if (!file->elf || (uintptr_t)file->bytes.at % page || !table_size)
        return;
    size_t after = (table + table_size + page - 1) / page * page;
    madvise((void *)file->bytes.at, table - table % page, MADV_DONTNEED);
    if (after < size)
        madvise((void *)(file->bytes.at + after), size - after, MADV_DONTNEED);
}

const char *elf_file_section_name(const struct elf_file *file, Elf_Scn *section)
{
    size_t names;
    GElf_Shdr header;
    if (elf_getshdrstrndx(file->elf, &names) != 0 || !gelf_getshdr(section, &header) ||
        header.sh_type == SHT_NOBITS)
        return "";
    const char *name = elf_strptr(file->elf, names, header.sh_name);
    return name ? name : "";
}

Elf_Scn *elf_file_section(const struct elf_file *file, const char *name)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
        if (span_ends(span_of(elf_file_section_name(file, section)), name))
            return section;
    return NULL;
}

struct span elf_section_bytes(Elf_Scn *section)
{
    const Elf_Data *data = elf_getdata(section, NULL);
    return data && data->d_buf ? (struct span){data->d_buf, data->d_size} : SPAN("");
}
