#include "annotate/symbols/elf/debug_file.h"

#include "parsers/base/path.h"

#include <elfutils/libdwelf.h>
#include <limits.h>
#include <zlib.h>

#define SYSTEM_FOLDER "/usr/lib/debug"

/* Links are followed, as the debug file lies beside the real file. */
static const char *real_folder(const struct elf_file *file, struct arena *arena)
{
    char path[PATH_MAX];
    return path_folder(arena, realpath(file->path, path) ? path : file->path);
}

/* /usr/lib/debug/.build-id/9d/1c0e5f0c4b1f7e2a6d3b8c5e4f7a1b2c3d4e5f.debug */
static void add_id_paths(struct string_list *paths, const char *id, const char *folder,
                         struct arena *arena)
{
    const char *roots[] = {folder, arena_printf(arena, "%s/.debug", folder), SYSTEM_FOLDER};
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        ARRAY_PUSH(*paths, arena_printf(arena, "%s/.build-id/%.2s/%s.debug", roots[i], id, id + 2));
}

static void add_link_paths(struct string_list *paths, const char *name, const char *folder,
                           struct arena *arena)
{
    ARRAY_PUSH(*paths, arena_printf(arena, "%s/%s", folder, name));
    ARRAY_PUSH(*paths, arena_printf(arena, "%s/.debug/%s", folder, name));
    ARRAY_PUSH(*paths, arena_printf(arena, SYSTEM_FOLDER "%s/%s", folder, name));
}

static bool belongs_to(const struct elf_file *debug, const struct elf_file *binary,
                       const GElf_Word *checksum)
{
    if (*binary->build_id && *debug->build_id)
        return strcmp(binary->build_id, debug->build_id) == 0;
    return checksum && crc32_z(0, (const Bytef *)debug->bytes.at, debug->bytes.size) == *checksum;
}

bool debug_file_find(const struct elf_file *binary, const struct string_list *offered,
                     struct elf_file *found, struct arena *arena)
{
    const char *folder = real_folder(binary, arena);
    GElf_Word checksum;
    const char *link = dwelf_elf_gnu_debuglink(binary->elf, &checksum);
    struct string_list paths = {0};
    ARRAY_EACH (path, *offered)
        ARRAY_PUSH(paths, *path);
    if (*binary->build_id)
        add_id_paths(&paths, binary->build_id, folder, arena);
    add_link_paths(&paths,
                   link ? link : arena_printf(arena, "%s.debug", path_basename(binary->path)),
                   folder, arena);
    ARRAY_EACH (path, paths) {
        if (!elf_file_open(found, *path, arena) && elf_file_has_lines(found) &&
            belongs_to(found, binary, link ? &checksum : NULL))
            break;
        elf_file_close(found);
    }
    free(paths.at);
    return found->elf != NULL;
}

struct shared_link {
    const char *name, *id;
};

/* .gnu_debugaltlink holds a name and a build id. DWARF 5's .debug_sup holds a version, a flag, a
 * name, and a checksum after its size; the shared file has one too, with no name. */
static struct shared_link read_shared_link(const struct elf_file *file, struct arena *arena)
{
    Elf_Scn *standard = elf_file_section(file, "debug_sup");
    struct span rest = standard ? span_from(elf_section_bytes(standard), 3)
                                : elf_section_bytes(elf_file_section(file, "gnu_debugaltlink"));
    const char *name = arena_copy(arena, span_take_field(&rest, '\0'));
    rest = span_from(rest, standard ? 1 : 0);
    return (struct shared_link){name, arena_hex(arena, rest)};
}

const char *debug_file_find_shared(const struct elf_file *file, struct elf_file *found,
                                   struct arena *arena)
{
    struct shared_link link = read_shared_link(file, arena);
    if (!*link.name)
        return NULL;
    const char *folder = real_folder(file, arena);
    const char *named =
        *link.name == '/' ? link.name : arena_printf(arena, "%s/%s", folder, link.name);
    struct string_list paths = {0};
    ARRAY_PUSH(paths, named);
    if (*link.id)
        add_id_paths(&paths, link.id, folder, arena);
    ARRAY_EACH (path, paths) {
        if (!elf_file_open(found, *path, arena) &&
            !strcmp(link.id,
                    *found->build_id ? found->build_id : read_shared_link(found, arena).id))
            break;
        elf_file_close(found);
    }
    free(paths.at);
    return found->elf ? NULL : named;
}
