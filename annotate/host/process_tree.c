#include "annotate/host/process_tree.h"

#include "annotate/host/files.h"

#include <dirent.h>
#include <stdio.h>
#include <unistd.h>

/* 4242 (a name) S 4241 4242 ... */
static bool read_process(const char *entry, struct buffer *text, struct descendant *process)
{
    char path[sizeof "/proc/18446744073709551615/stat"];
    uint64_t id, parent;
    if (!span_to_unsigned(span_of(entry), &id))
        return false;
    snprintf(path, sizeof path, "/proc/%d/stat", (int)id);
    text->size = 0;
    if (!file_read(path, SIZE_MAX, text))
        return false;
    struct span rest = span_from(buffer_span(text), span_find_last(buffer_span(text), ')') + 1);
    bool ended = span_is(span_take_word(&rest), "Z");
    if (!span_to_unsigned(span_take_word(&rest), &parent))
        return false;
    *process = (struct descendant){(pid_t)id, (pid_t)parent, ended};
    return true;
}

static struct process_tree read_all(void)
{
    struct process_tree all = {0};
    AUTO(buffer) text = {0};
    struct descendant process;
    DIR *folder = opendir("/proc");
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (read_process(entry->d_name, &text, &process))
            ARRAY_PUSH(all, process);
    if (folder)
        closedir(folder);
    return all;
}

struct process_tree process_tree_read(const struct process_tree *others)
{
    struct process_tree all = read_all(), tree = {0};
    for (uint32_t done = 0; done <= tree.count; done++) {
        pid_t parent = done ? tree.at[done - 1].id : getpid();
        ARRAY_EACH (process, all)
            if (process->parent == parent && !(others && process_tree_has(others, process->id)))
                ARRAY_PUSH(tree, *process);
    }
    free(all.at);
    return tree;
}

bool process_tree_has(const struct process_tree *tree, pid_t id)
{
    ARRAY_EACH (process, *tree)
        if (process->id == id)
            return true;
    return false;
}
