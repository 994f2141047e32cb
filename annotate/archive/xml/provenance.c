#include "annotate/archive/xml/provenance.h"

void provenance_write(struct xml_out *out, const struct study *study)
{
    const struct provenance *provenance = &study->provenance;
    xml_open(out, "provenance");
    xml_put(out, "label", provenance->label);
    xml_put(out, "date", provenance->date);
    xml_put(out, "command", provenance->command);
    if (provenance->has_exit_status)
        xml_put_integer(out, "exit-status", provenance->exit_status);
    xml_put(out, "cpu", provenance->cpu);
    xml_put(out, "commit", provenance->commit);
    if (provenance->commit)
        xml_put(out, "dirty", provenance->dirty ? "true" : "false");
    xml_put(out, "pairing", provenance->pairing);
    for (size_t i = 0; producer_at(i); i++) {
        if (!study_version(study, producer_at(i)))
            continue;
        xml_open(out, "tool");
        xml_put(out, "name", producer_at(i)->name);
        xml_put(out, "version", study_version(study, producer_at(i)));
        xml_close(out);
    }
    xml_close(out);
}

const struct producer *xml_get_producer(struct xml_in *in, const char *name)
{
    struct span text = xml_get(in, name);
    if (producer_find(text))
        return producer_find(text);
    xml_fail(in, "'%.*s' is not a tool that this linelight knows", SPAN_ARG(span_head(text, 40)));
    return producer_at(0);
}

static void fill(struct xml_in *in, const char *name, struct study *study, const char **field)
{
    if (!*field)
        *field = xml_get_copy(in, name, &study->arena);
}

/* <provenance date="2026-03-01T10:00:00Z" command="./grid 512" exit-status="0">
 *   <tool name="callgrind" version="valgrind-3.19.0"/> */
void provenance_read(struct xml_in *in, struct study *study)
{
    struct provenance *provenance = &study->provenance;
    fill(in, "label", study, &provenance->label);
    fill(in, "date", study, &provenance->date);
    fill(in, "command", study, &provenance->command);
    fill(in, "cpu", study, &provenance->cpu);
    fill(in, "commit", study, &provenance->commit);
    fill(in, "pairing", study, &provenance->pairing);
    provenance->dirty |= xml_get_flag(in, "dirty");
    /* A failure of any one run is worth knowing of. */
    if (xml_has(in, "exit-status") && !provenance->exit_status) {
        provenance->has_exit_status = true;
        provenance->exit_status = (int)xml_get_integer(in, "exit-status", 0, 255, 0);
    }
    while (xml_next_child(in, 1)) {
        if (!xml_is(in, "tool"))
            xml_unexpected(in);
        const struct producer *producer = xml_get_producer(in, "name");
        study_note_version(study, producer, xml_get_copy(in, "version", &study->arena));
    }
}
