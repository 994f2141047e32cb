#include "tests/fuzz/fuzz.h"

#include "annotate/analysis/query/hot_remarks.h"
#include "annotate/load/formats.h"
#include "annotate/load/remarks.h"
#include "parsers/formats/remarks/gcc.h"
#include "parsers/formats/remarks/llvm.h"
#include "parsers/model/builder.h"

static void place(struct remarks *remarks, struct span source, struct diag *diag)
{
    struct input *input = input_from_memory(
        SPAN("events: Ir\nfl=/src/sum.c\nfn=sum\n4 10\n5 90\nsummary: 100\n"), "profile", diag);
    struct profile *profile =
        formats_read(input, (struct format_request){.name = "cachegrind", .detail = DETAIL_LINES});
    input_close(input);
    REQUIRE(profile);
    build_source_text(profile, 1, source);
    AUTO(study) study = {0};
    study_add(&study, profile, diag);
    remarks_annotate(remarks, &study, false, diag);
    struct tally *tally = tally_new(&study, TALLY_LINES);
    AUTO(hot_remarks) hot = hot_remarks_of(tally);
    ARRAY_EACH (remark, hot.all)
        REQUIRE(remark->first <= 5 && remark->last >= 4);
    tally_free(tally);
}

static void read_with(bool (*read)(struct input *input, struct remarks *remarks), struct span bytes)
{
    AUTO(diag) diag = {0};
    AUTO(remarks) remarks = {0};
    struct input *input = input_from_memory(bytes, "fuzz", &diag);
    remarks_recognise(input);
    bool ok = read(input, &remarks);
    input_close(input);
    REQUIRE(ok == !diag.errors);
    if (ok)
        place(&remarks, bytes, &diag);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_with(gcc_remarks_read, fuzz_bytes(data, size));
    read_with(llvm_remarks_read, fuzz_bytes(data, size));
    return 0;
}
