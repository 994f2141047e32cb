#include "annotate/record/program.h"

#include "annotate/host/files.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

static bool can_run(const char *path)
{
    return access(path, X_OK) == 0 && !file_is_folder(path);
}

const char *program_find(const char *name, struct arena *arena)
{
    if (strchr(name, '/'))
        return can_run(name) ? name : NULL;
    const char *folders = getenv("PATH");
    for (struct span rest = span_of(folders ? folders : "/bin:/usr/bin"); rest.size;) {
        struct span folder = span_take_field(&rest, ':');
        folder = folder.size ? folder : SPAN(".");
        const char *path = arena_printf(arena, "%.*s/%s", SPAN_ARG(folder), name);
        if (can_run(path))
            return path;
    }
    return NULL;
}

/* Linking with -pg brings in the call that starts the clock. */
static bool starts_gmon(Elf *elf, Elf_Scn *section, const GElf_Shdr *header)
{
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        struct span name = span_of(elf_strptr(elf, header->sh_link, symbol.st_name));
        if (span_is(name, "__monstartup") || span_is(name, "monstartup"))
            return true;
    }
    return false;
}

static void inspect_sections(Elf *elf, struct program *program)
{
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL;
         (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header);) {
        struct span name = span_of(elf_strptr(elf, names, header.sh_name));
        if (span_ends(name, "debug_line") || span_is(name, ".gnu_debuglink"))
            program->has_debug_information = true;
        if (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM)
            program->writes_gmon |= starts_gmon(elf, section, &header);
    }
}

static bool refuse(const char *name, struct diag *diag)
{
    if (!strchr(name, '/') && can_run(name))
        return diag_error(diag, name, 0, "cannot run it: it is not on PATH; write ./%s", name);
    return diag_error(diag, name, 0, "cannot run it: %s",
                      !strchr(name, '/')        ? "it is not on PATH"
                      : access(name, X_OK) != 0 ? strerror(errno)
                                                : "it is a folder");
}

bool program_inspect(const char *name, struct program *program, struct arena *arena,
                     struct diag *diag)
{
    *program = (struct program){.path = program_find(name, arena)};
    if (!program->path)
        return refuse(name, diag);
    int fd = open(program->path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return true;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    program->is_elf = elf_kind(elf) == ELF_K_ELF;
    if (program->is_elf)
        inspect_sections(elf, program);
    elf_end(elf);
    close(fd);
    return true;
}
