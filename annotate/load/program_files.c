#include "annotate/load/program_files.h"

#include "annotate/source/finder/own_files.h"
#include "annotate/symbols/dwarf/places.h"
#include "parsers/model/ownership.h"

void program_files_add(const struct load *load, struct study *study, struct diag *diag)
{
    AUTO(strings) binaries = {0};
    AUTO(strings) compiled = {0};
    ARRAY_EACH (path, load->binaries)
        strings_id(&binaries, span_of(*path));
    ARRAY_EACH (profile, study->profiles) {
        if ((*profile)->saved)
            return;
        ARRAY_EACH (object, (*profile)->objects)
            if (*object->path && !ownership_is_installed(object->path))
                strings_id(&binaries, span_of(object->path));
    }
    ARRAY_EACH (path, binaries.texts) {
        const char *problem;
        struct binary *binary = binary_open(path->at, &load->binaries, &problem);
        if (binary)
            places_list_files(binary, &compiled);
        binary_close(binary);
    }
    own_files_find(study, &compiled, &load->roots, diag);
}
