#include "tests/fuzz/fuzz.h"

#include "parsers/formats/timings/reader.h"

#include <math.h>

static void read_times(struct span bytes, const char *unit)
{
    struct diag diag = {0};
    struct study study = {0};
    struct input *input = input_from_memory(bytes, "fuzz", &diag);
    timings_recognise(input);
    bool ok = timings_read(input, unit, &study);
    input_close(input);
    REQUIRE(ok == !diag.errors);
    REQUIRE(!ok || study.timings.count);
    ARRAY_EACH (timing, study.timings)
        REQUIRE(!ok || (isfinite(timing->ms) && timing->ms >= 0));
    study_free(&study);
    diag_free(&diag);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_times(fuzz_bytes(data, size), NULL);
    read_times(fuzz_bytes(data, size), "ms");
    return 0;
}
