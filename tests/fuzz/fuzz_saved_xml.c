/* Whatever reads as a saved run must tally, and read again once it has been written out. */
#include "annotate/archive/xml/model_read.h"
#include "annotate/archive/xml/model_write.h"
#include "tests/fuzz/fuzz.h"

static bool read_run(struct span xml, struct study *study)
{
    struct diag diag = {0};
    struct input *input = input_from_memory(xml, "fuzz", &diag);
    bool ok = model_read(input, NULL, study);
    REQUIRE(ok == !diag.errors);
    input_close(input);
    diag_free(&diag);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct study study = {0}, again = {0};
    struct buffer written = {0};
    struct diag diag = {0};
    if (read_run(fuzz_bytes(data, size), &study)) {
        fuzz_study(&study);
        if (model_write(&study, NULL, &written, &diag))
            REQUIRE(read_run(buffer_span(&written), &again));
    }
    diag_free(&diag);
    buffer_free(&written);
    study_free(&again);
    study_free(&study);
    return 0;
}
