#include "annotate/archive/manifest.h"

#include "annotate/archive/container/digest.h"
#include "annotate/archive/container/format.h"
#include "annotate/archive/xml/provenance.h"

#define SEAL_START "<seal"

static const char *const role_words[] = {
    [ROLE_MANIFEST] = "manifest",
    [ROLE_MODEL] = "model",
    [ROLE_SOURCE] = "source",
    [ROLE_NOTES] = "notes",
    [ROLE_INPUT] = "input",
    [ROLE_REPORT] = "report",
    NULL,
};

bool manifest_role_is_read(enum member_role role)
{
    return role != ROLE_INPUT && role != ROLE_REPORT;
}

bool manifest_fits_limits(const struct members *members, const char *name, struct diag *diag)
{
    uint64_t held = 0, all = 0;
    if (members->list.count > LIMIT_MEMBERS)
        return diag_error(diag, name, 0, "it has more members than the limit of %d", LIMIT_MEMBERS);
    ARRAY_EACH (member, members->list) {
        held += manifest_role_is_read(member->role) ? member->size : 0;
        all += member->size;
        if (held > LIMIT_HELD_BYTES)
            return diag_error(diag, name, 0,
                              "with %s, the model, sources and notes are over the limit of %d GiB",
                              member->name, LIMIT_HELD_BYTES >> 30);
        if (all > LIMIT_ARCHIVE_BYTES)
            return diag_error(diag, name, 0, "with %s, the members are over the limit of %d GiB",
                              member->name, (int)(LIMIT_ARCHIVE_BYTES >> 30));
    }
    return true;
}

static void write_build_ids(struct xml_out *out, const struct study *study)
{
    AUTO(strings) written = {0};
    ARRAY_EACH (profile, study->profiles) {
        ARRAY_EACH (object, (*profile)->objects) {
            uint32_t known = written.texts.count;
            if (!*object->build_id || strings_id(&written, span_of(object->build_id)) < known)
                continue;
            xml_open(out, "binary");
            xml_put(out, "path", object->path);
            xml_put(out, "build-id", object->build_id);
            xml_close(out);
        }
    }
}

static void write_member(struct xml_out *out, const struct member *member)
{
    xml_open(out, "member");
    xml_put(out, "name", member->name);
    xml_put(out, "role", role_words[member->role]);
    xml_put_integer(out, "size", (int64_t)member->size);
    xml_put(out, "sha256", member->digest);
    xml_close(out);
}

/* The manifest cannot list itself, so it ends with the digest of all that precedes "<seal". */
static void write_seal(struct xml_out *out, const struct buffer *bytes)
{
    char digest[DIGEST_TEXT_SIZE];
    xml_open(out, "seal");
    xml_out_flush(out);
    digest_of(span_head(buffer_span(bytes), bytes->size - strlen(SEAL_START)), digest);
    xml_put(out, "sha256", digest);
    xml_close(out);
}

void manifest_add(struct members *members, const struct study *study)
{
    struct buffer bytes = {0};
    struct xml_out out;
    xml_out_begin(&out, &bytes, MANIFEST_ROOT);
    xml_put(&out, "writer", "linelight " LINELIGHT_VERSION);
    provenance_write(&out, study);
    write_build_ids(&out, study);
    ARRAY_EACH (member, members->list)
        write_member(&out, member);
    write_seal(&out, &bytes);
    xml_out_end(&out);
    members_add_bytes(members, MANIFEST_MEMBER, ROLE_MANIFEST, &bytes);
}

/* <member name="sources/grid.c" role="source" size="612" sha256="9f86d0...0a08"/> */
static void read_member(struct xml_in *in, struct members *listed)
{
    enum member_role role = (enum member_role)xml_get_word(in, "role", role_words);
    struct span name = xml_get(in, "name");
    if (!member_name_is_safe(name) || role == ROLE_MANIFEST || span_is(name, MANIFEST_MEMBER)) {
        xml_fail(in, "'%.*s' cannot be a member of a saved run", SPAN_ARG(span_head(name, 200)));
        return;
    }
    struct member *member = members_add(listed, arena_copy(&listed->arena, name), role);
    if (!member) {
        xml_fail(in, "it lists %.*s twice", SPAN_ARG(name));
        return;
    }
    xml_require(in, "size");
    member->size = (uint64_t)xml_get_integer(in, "size", 0, INT64_MAX, 0);
    struct span digest = xml_get(in, "sha256");
    if (digest.size == DIGEST_TEXT_SIZE - 1)
        memcpy(member->digest, digest.at, digest.size);
    else
        xml_fail(in, "%s has no SHA-256", member->name);
}

static bool seal_holds(struct span bytes)
{
    size_t sealed = span_find(bytes, SEAL_START);
    char digest[DIGEST_TEXT_SIZE];
    digest_of(span_head(bytes, sealed), digest);
    struct span rest = span_from(bytes, sealed);
    return span_take(&rest, SEAL_START " sha256=\"") && span_take(&rest, digest) &&
           span_is(rest, "\"/>\n</" MANIFEST_ROOT ">\n");
}

bool manifest_read(struct span bytes, const char *name, struct members *listed, struct diag *diag)
{
    struct input *input = input_from_memory(bytes, name, diag);
    struct study described = {0}; /* The model repeats the provenance, and is where it is used. */
    struct xml_in in;
    xml_in_begin(&in, input, MANIFEST_ROOT);
    while (xml_next_child(&in, 0)) {
        if (xml_is(&in, "member"))
            read_member(&in, listed);
        else if (xml_is(&in, "provenance"))
            provenance_read(&in, &described);
        else if (!xml_is(&in, "binary") && !xml_is(&in, "seal"))
            xml_unexpected(&in);
    }
    bool ok = xml_in_end(&in);
    study_free(&described);
    input_close(input);
    if (!ok)
        return false;
    if (!seal_holds(bytes))
        return diag_error(diag, name, 0, "it is damaged: it does not match its own SHA-256");
    const struct member *model = members_find(listed, MODEL_MEMBER);
    if (!model || model->role != ROLE_MODEL)
        return diag_error(diag, name, 0, "it does not list " MODEL_MEMBER " as the model");
    return manifest_fits_limits(listed, name, diag);
}
