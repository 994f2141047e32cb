#include "tests/unit/support/scratch_folder.h"

#include "annotate/host/staging.h"
#include "tests/unit/support/unit.h"

#include <ftw.h>
#include <limits.h>
#include <unistd.h>

static char starting_folder[PATH_MAX];

int scratch_folder_enter(void **state)
{
    char path[] = "/tmp/linelight-test-XXXXXX";
    if (!getcwd(starting_folder, sizeof starting_folder) || !mkdtemp(path))
        return -1;
    *state = realpath(path, NULL);
    return chdir(path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int scratch_folder_leave(void **state)
{
    int failed = chdir(starting_folder) || nftw(*state, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return failed;
}

void scratch_folder_write(const char *path, struct span bytes)
{
    struct diag diag = {.stream = stderr};
    assert_true(staging_write_file(path, bytes, &diag));
    diag_free(&diag);
}
