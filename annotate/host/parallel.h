/* parallel.h: runs independent tasks on several threads. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Calls `task` once for each index below `count`, on up to `jobs` threads. No new task starts after
 * one returns false, and the result is then false. */
bool parallel_for(uint32_t count, unsigned jobs, bool (*task)(void *context, uint32_t index),
                  void *context);
