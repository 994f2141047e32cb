#include "annotate/load/perf/name_lists.h"

#include "annotate/host/files.h"
#include "annotate/symbols/resolve/builds.h"

enum {
    MOST_LIST_BYTES = 1 << 30
};

/* Only regular files, as anyone can put a pipe in /tmp. */
static struct span read_text(struct buffer *text, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        !file_read(path, MOST_LIST_BYTES, text))
        text->size = 0;
    return buffer_span(text);
}

/* Of the names at one address, perf takes the last. */
static int compare_names(const void *left, const void *right)
{
    const struct listed_name *a = left, *b = right;
    return a->start != b->start ? ORDER(a->start, b->start) : ORDER(a->name.at, b->name.at);
}

static void sort(struct name_list *list)
{
    for (uint32_t i = 1; i < list->names.count; i++) {
        if (list->names.at[i].start < list->names.at[i - 1].start) {
            ARRAY_SORT(list->names, compare_names);
            return;
        }
    }
}

/* 7f3c9c005a40 1b8 JS:*fold /srv/app.js:12:14 */
void name_list_read_generated(struct name_list *list, const char *path)
{
    for (struct span rest = read_text(&list->text, path), line; span_take_line(&rest, &line);) {
        struct listed_name entry;
        if (!span_to_hex(span_take_word(&line), &entry.start) ||
            !span_to_hex(span_take_word(&line), &entry.size))
            continue;
        entry.name = span_trim(line);
        if (entry.name.size)
            ARRAY_PUSH(list->names, entry);
    }
    sort(list);
}

static bool is_running_kernel(const struct perf_recording *recording, const char *build_id,
                              struct arena *arena)
{
    if (!*build_id)
        return perf_recording_is_of_this_release(recording);
    AUTO(buffer) notes = {0};
    return strstr(arena_hex(arena, read_text(&notes, "/sys/kernel/notes")), build_id) != NULL;
}

/* ffffffff816c9a60 T vma_link
 * ffffffffc0a51000 t ext4_llseek\t[ext4]
 * Returns the address of the mark, which is 0 where the kernel hides its addresses. */
static uint64_t read_kernel_symbols(struct name_list *list, const char *path, const char *mark,
                                    uint64_t mark_address)
{
    uint64_t found = 0;
    for (struct span rest = read_text(&list->text, path), line; span_take_line(&rest, &line);) {
        struct listed_name entry = {.size = UINT32_MAX};
        if (!span_to_hex(span_take_field(&line, ' '), &entry.start))
            continue;
        struct span type = span_take_field(&line, ' ');
        entry.name = span_take_field(&line, '\t');
        if (!found && span_is(entry.name, mark))
            found = entry.start;
        /* After a reboot the kernel has moved as a whole, but its modules are anywhere. */
        bool is_usable = !line.size || found == mark_address;
        if (is_usable && type.size && strchr("tTwW", *type.at) && !span_starts(entry.name, "$"))
            ARRAY_PUSH(list->names, entry);
    }
    return found;
}

void name_list_read_kernel(struct name_list *list, const struct perf_recording *recording)
{
    const struct perf_tasks *tasks = &recording->outline.tasks;
    if (!tasks->kernel_mark_address)
        return;
    struct arena arena = {0};
    const char *build_id = perf_recording_build_id(recording, tasks->kernel_image);
    const char *path = is_running_kernel(recording, build_id, &arena)
                           ? "/proc/kallsyms"
                           : builds_cached_path(&arena, build_id, "kallsyms");
    uint64_t mark = read_kernel_symbols(list, path, tasks->kernel_mark, tasks->kernel_mark_address);
    arena_free(&arena);
    if (!mark)
        list->names.count = 0;
    ARRAY_EACH (entry, list->names)
        entry->start += tasks->kernel_mark_address - mark;
    sort(list);
}

const struct listed_name *name_list_find(const struct name_list *list, uint64_t address)
{
    uint32_t low = 0, high = list->names.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (list->names.at[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const struct listed_name *entry = low ? &list->names.at[low - 1] : NULL;
    return entry && address - entry->start < entry->size ? entry : NULL;
}

void name_list_free(struct name_list *list)
{
    free(list->names.at);
    buffer_free(&list->text);
}
