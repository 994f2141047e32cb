/* process_tree.h: the processes that descend from this one, as /proc shows them at one moment. */
#pragma once

#include "parsers/base/array.h"

#include <stdbool.h>
#include <sys/types.h>

struct descendant {
    pid_t id, parent;
    bool ended; /* It only waits to be reaped. */
};

struct process_tree {
    struct descendant *at; /* Parents come before their children. */
    uint32_t count, capacity;
};

/* Leaves out those in `others`, which may be NULL, and all below them. The caller frees `at`. */
struct process_tree process_tree_read(const struct process_tree *others);

bool process_tree_has(const struct process_tree *tree, pid_t id);
