/* scratch_folder.h: runs a test in an empty folder of its own, which is removed afterwards. */
#pragma once

#include "parsers/base/span.h"

/* For cmocka_unit_test_setup_teardown. The state is the folder's real path. */
int scratch_folder_enter(void **state);
int scratch_folder_leave(void **state);

/* Creates the folders above the file too. */
void scratch_folder_write(const char *path, struct span bytes);
