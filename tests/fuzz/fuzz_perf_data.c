#include "annotate/host/files.h"
#include "annotate/load/perf/data.h"
#include "tests/fuzz/fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO(diag) diag = {0};
    AUTO(study) study = {0};
    int fd = memfd_create("fuzz", MFD_CLOEXEC);
    REQUIRE(file_write_all(fd, fuzz_bytes(data, size)));
    struct input *input = input_from_memory(SPAN(""), "fuzz", &diag);
    struct format_request request = {
        .symbols = symbols_open(&(struct symbols_options){.jobs = 1}, &diag),
        .labelling = {.wanted = size % 16 < 8},
    };
    const char *unhandled;
    struct profile *profile = perf_data_read_natively(input, &request, fd, NULL, &unhandled);
    REQUIRE(!!profile + !!unhandled + !!diag.errors == 1);
    REQUIRE(!profile || diag.warnings || !profile_partial(profile));
    if (profile && study_add(&study, profile, &diag))
        fuzz_study(&study);
    symbols_close(request.symbols);
    input_close(input);
    close(fd);
    return 0;
}
