#include "annotate/record/program.h"

#include "annotate/host/files.h"
#include "annotate/symbols/elf/binary.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>
#include <wordexp.h>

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

const char *const *program_words(const char *text, struct arena *arena)
{
    const char **words = arena_alloc(arena, strlen(text) + 4, sizeof *words);
    struct span rest = span_of(text);
    if (strpbrk(text, "|&;<>(){}$`*?[#\n") || span_contains(span_take_word(&rest), "="))
        return memcpy(words, (const char *[]){"sh", "-c", text}, 3 * sizeof *words);
    wordexp_t split;
    if (wordexp(text, &split, WRDE_NOCMD) != 0)
        return NULL;
    for (size_t i = 0; i < split.we_wordc; i++)
        words[i] = arena_copy(arena, span_of(split.we_wordv[i]));
    wordfree(&split);
    return *words ? words : NULL;
}

/* Linking with -pg brings in the call that starts the clock. */
static void inspect_symbols(Elf *elf, Elf_Scn *section, const GElf_Shdr *header,
                            struct program *program)
{
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        struct span name = span_of(elf_strptr(elf, header->sh_link, symbol.st_name));
        program->writes_gmon |= span_is(name, "__monstartup") || span_is(name, "monstartup");
        program->can_fork |= span_is(name, "fork") || span_is(name, "_Fork") ||
                             span_is(name, "daemon") || span_is(name, "forkpty");
    }
}

static void inspect_sections(Elf *elf, struct program *program)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL;
         (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header);) {
        if (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM)
            inspect_symbols(elf, section, &header, program);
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

static void inspect_file(const char *path, struct program *program)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    program->is_elf = elf_kind(elf) == ELF_K_ELF;
    if (program->is_elf)
        inspect_sections(elf, program);
    elf_end(elf);
    close(fd);
}

bool program_inspect(const char *const *command, const char *folder, struct program *program,
                     struct arena *arena, struct diag *diag)
{
    const char *name = command[0];
    if (folder && *name != '/' && strchr(name, '/'))
        name = arena_printf(arena, "%s/%s", folder, name);
    *program =
        (struct program){.path = program_find(name, arena), .command = command, .folder = folder};
    if (!program->path)
        return refuse(name, diag);
    inspect_file(program->path, program);
    return true;
}

bool program_of_process(pid_t id, struct program *program, struct arena *arena, struct diag *diag)
{
    *program = (struct program){.path = arena_printf(arena, "/proc/%d/exe", id), .id = id};
    if (access(program->path, F_OK) != 0)
        return diag_error(diag, NULL, 0, "cannot record process %d: %s", id,
                          errno == ENOENT ? "no program runs under that id"
                                          : "it belongs to another user, or forbids it");
    struct buffer text = {0};
    file_read(arena_printf(arena, "/proc/%d/cmdline", id), SIZE_MAX, &text);
    const char **words = arena_alloc(arena, text.size + 2, sizeof *words);
    program->command = words;
    struct span rest = buffer_span(&text);
    do
        *words++ = arena_copy(arena, span_take_field(&rest, '\0'));
    while (rest.size);
    buffer_free(&text);
    inspect_file(program->path, program);
    return true;
}

bool program_has_lines(const struct program *program, const struct string_list *binaries)
{
    const char *problem;
    struct binary *binary = binary_open(program->path, binaries, &problem);
    bool has_lines = binary && binary_dwarf_file(binary);
    binary_close(binary);
    return has_lines;
}

bool program_can_fork(const char *path)
{
    struct program program = {0};
    inspect_file(path, &program);
    return program.can_fork;
}
