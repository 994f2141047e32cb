#include "annotate/symbols/symbols.h"

struct symbols {
    struct diag *diag;
};

struct symbols *symbols_open(const struct symbols_options *options, struct diag *diag)
{
    (void)options;
    struct symbols *symbols = memory_zeroed(1, sizeof *symbols);
    symbols->diag = diag;
    return symbols;
}

void symbols_close(struct symbols *symbols)
{
    free(symbols);
}

void symbols_resolve(struct symbols *symbols, struct profile *profile)
{
    (void)symbols;
    (void)profile;
}

bool is_gmon(struct span magic)
{
    return span_starts(magic, "gmon") && memchr(magic.at, '\0', MIN(magic.size, 8));
}

struct profile *gmon_read(struct symbols *symbols, struct input *input, const char *path)
{
    (void)path;
    diag_report(symbols->diag, SEVERITY_ERROR, input->name, 0, "bring the output of gprof");
    return NULL;
}
