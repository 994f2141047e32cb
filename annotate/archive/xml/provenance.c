#include "annotate/archive/xml/provenance.h"

void provenance_write(struct xml_out *out, const struct provenance *provenance)
{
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
    for (int tool = 0; tool < TOOL_COUNT; tool++) {
        if (!provenance->tool_versions[tool])
            continue;
        xml_open(out, "tool");
        xml_put(out, "name", tool_name((enum tool)tool));
        xml_put(out, "version", provenance->tool_versions[tool]);
        xml_close(out);
    }
    xml_close(out);
}

enum tool xml_get_tool(struct xml_in *in, const char *name)
{
    enum tool tool = TOOL_CALLGRIND;
    struct span text = xml_get(in, name);
    if (!tool_from_name(text, &tool))
        xml_fail(in, "'%.*s' is not a tool that this linelight knows",
                 SPAN_ARG(span_head(text, 40)));
    return tool;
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
    provenance->dirty |= xml_get_flag(in, "dirty");
    /* A failure of any one run is worth knowing of. */
    if (xml_has(in, "exit-status") && !provenance->exit_status) {
        provenance->has_exit_status = true;
        provenance->exit_status = (int)xml_get_integer(in, "exit-status", 0, 255, 0);
    }
    while (xml_next_child(in, 1)) {
        if (xml_is(in, "tool"))
            fill(in, "version", study, &provenance->tool_versions[xml_get_tool(in, "name")]);
        else
            xml_unexpected(in);
    }
}
