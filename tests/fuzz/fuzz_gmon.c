#include "parsers/formats/gprof/gmon.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct diag diag = {0};
    struct gmon gmon = {0};
    struct input *input = input_from_memory(fuzz_bytes(data, size), "fuzz", &diag);
    if (gmon_probe(input_peek_magic(input))) {
        bool ok = gmon_parse(input, &gmon);
        REQUIRE(ok == !diag.errors);
        for (uint32_t i = 0; ok && i < gmon.bins.count; i++) {
            const struct gmon_bin *bin = &gmon.bins.at[i];
            REQUIRE(bin->low < bin->high && bin->low % 2 == 0 && bin->high % 2 == 0);
            REQUIRE(bin->samples && gmon.rate);
        }
    }
    gmon_free(&gmon);
    input_close(input);
    diag_free(&diag);
    return 0;
}
