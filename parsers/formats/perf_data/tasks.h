/* tasks.h: what each process had mapped, and what each thread was called, at any moment.
 * Give it the records in any order, settle it, and then ask, from any number of threads.
 * All zeroes knows of nothing. */
#pragma once

#include "parsers/formats/perf_data/header.h"
#include "parsers/formats/perf_data/spaces.h"

enum image_kind {
    IMAGE_FILE,
    IMAGE_VDSO,
    IMAGE_GENERATED, /* Memory that a JIT compiler filled. The path is that of its list of names. */
    IMAGE_KERNEL,    /* Or one of its modules. */
};

/* Something that holds code. All of it is the key. */
struct perf_image {
    const char *path;     /* As perf prints it. */
    const char *build_id; /* "" unless its mapping's record has one. */
    enum image_kind kind;
};

/* Otherwise its addresses mean something only as they ran. */
static inline bool tasks_is_in_file(const struct perf_image *image)
{
    return image->kind == IMAGE_FILE || image->kind == IMAGE_VDSO;
}

struct perf_mapping {
    uint64_t start, end, offset;
    uint32_t image;
};

ARRAY_TYPE(task_states, struct task_state);

struct perf_tasks {
    ARRAY(struct perf_image) images;
    /* A symbol of the kernel and where it was, which differs from boot to boot; or NULL. */
    const char *kernel_mark;
    uint64_t kernel_mark_address;
    uint32_t kernel_image, kernel_space; /* Once it is settled. */

    struct strings texts;
    struct index image_index;
    ARRAY(struct perf_mapping) mappings;
    ARRAY(struct task_change) changes;
    struct task_states processes, threads;
    struct spaces spaces;
};

/* Whether tasks_take_record has a use for it. */
bool tasks_want(const struct perf_record *record);
/* False if the record is too short. */
bool tasks_take_record(struct perf_tasks *tasks, const struct perf_record *record, uint64_t moment);
void tasks_settle(struct perf_tasks *tasks);

/* Equal spaces hold the same mappings. */
uint32_t tasks_space(const struct perf_tasks *tasks, uint32_t pid, uint64_t moment);
/* NULL if no code is mapped there. */
const struct perf_mapping *tasks_mapping(const struct perf_tasks *tasks, uint32_t space,
                                         uint64_t address);
/* "" if it is unknown. */
const char *tasks_thread_name(const struct perf_tasks *tasks, uint32_t tid, uint64_t moment);

void tasks_free(struct perf_tasks *tasks);
