#include "annotate/archive/saved_run.h"

#include "annotate/archive/container/format.h"
#include "annotate/archive/container/reader.h"
#include "annotate/archive/unpack.h"
#include "annotate/archive/xml/in.h"
#include "annotate/archive/xml/model_read.h"

bool saved_run_recognise(struct span magic)
{
    return container_recognise(magic) || xml_has_root(magic, MODEL_ROOT) ||
           xml_has_root(magic, MANIFEST_ROOT);
}

bool saved_run_read_members(struct members *members, const char *name, struct study *study,
                            struct diag *diag)
{
    struct span model = buffer_span(&members_find(members, MODEL_MEMBER)->bytes);
    struct input *input =
        input_from_memory(model, arena_printf(&members->arena, "%s: " MODEL_MEMBER, name), diag);
    bool ok = model_read(input, members, study);
    input_close(input);
    return ok;
}

bool saved_run_read(struct input *input, const char *path, struct study *study)
{
    struct span magic = input_peek_magic(input);
    if (xml_has_root(magic, MANIFEST_ROOT))
        return diag_error(input->diag, input->name, 0,
                          "it is only a part of a saved run; give the folder that holds it");
    if (!container_recognise(magic))
        return model_read(input, NULL, study);
    AUTO(members) members = {0};
    return unpack_input(input, path, UNPACK_TO_READ, &members) &&
           saved_run_read_members(&members, input->name, study, input->diag);
}

bool saved_run_unpack(const char *path, struct members *members)
{
    AUTO(diag) quiet = {0};
    struct input *input = input_open(path, &quiet);
    if (!input)
        return false;
    bool ok = container_recognise(input_peek_magic(input)) &&
              unpack_input(input, path, UNPACK_TO_READ, members);
    input_close(input);
    return ok && !quiet.messages.count;
}

bool saved_folder_read(const char *path, struct study *study, struct diag *diag)
{
    AUTO(members) members = {0};
    return unpack_folder(path, UNPACK_TO_READ, &members, diag) &&
           saved_run_read_members(&members, path, study, diag);
}
