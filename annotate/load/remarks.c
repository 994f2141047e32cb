#include "annotate/load/remarks.h"

#include "annotate/host/files.h"
#include "annotate/load/formats.h"
#include "annotate/symbols/names/demangle.h"
#include "parsers/base/path.h"
#include "parsers/formats/remarks/gcc.h"
#include "parsers/formats/remarks/llvm.h"
#include "parsers/model/ownership.h"

enum {
    WARNINGS_SHOWN = 5,
    CALLEE_COLUMNS = 60,
};

/* A file of a profile. */
struct target {
    const char *name; /* Its base name. */
    const struct profile *profile;
    const struct source_file *file;
    uint32_t part; /* The profile's place in the study. */
};

struct annotating {
    struct study *study;
    ARRAY(struct target) targets; /* By name, and then in the study's order. */
    struct strings own_functions; /* Their brief names. */
    struct arena arena;
};

bool remarks_recognise(struct input *input)
{
    if (formats_is_binary(input))
        return false;
    struct span start = input_peek(input), name = span_of(input->name);
    /* LLVM leaves an empty file for a source that it has nothing to say about. */
    if (!start.size)
        return !input->failed && span_ends(name, ".yaml");
    return llvm_remarks_recognise(start) ||
           (gcc_remarks_recognise(start) && !formats_recognise(input));
}

bool remarks_read(struct input *input, struct remarks *remarks)
{
    return llvm_remarks_recognise(input_peek(input)) ? llvm_remarks_read(input, remarks)
                                                     : gcc_remarks_read(input, remarks);
}

static int by_name(const void *left, const void *right)
{
    const struct target *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : ORDER(a->part, b->part);
}

static const char *brief_name(struct arena *arena, const char *raw)
{
    return name_brief(arena, name_stem(arena, name_readable(arena, raw)), CALLEE_COLUMNS);
}

static void survey(struct annotating *annotating)
{
    struct profiles profiles = annotating->study->profiles;
    for (uint32_t part = 0; part < profiles.count; part++) {
        const struct profile *profile = profiles.at[part];
        ARRAY_EACH (file, profile->files)
            ARRAY_PUSH(annotating->targets,
                       (struct target){path_basename(file->path), profile, file, part});
        for (uint32_t id = 1; id < profile->functions.count; id++)
            if (profile->functions.at[id].file &&
                ownership_of_function(profile, id) != OWNER_LIBRARY)
                strings_id(&annotating->own_functions,
                           span_of(brief_name(&annotating->arena, profile->functions.at[id].name)));
    }
    ARRAY_SORT(annotating->targets, by_name);
}

static uint32_t count_before(const struct annotating *annotating, const char *name)
{
    uint32_t low = 0;
    for (uint32_t high = annotating->targets.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (strcmp(annotating->targets.at[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* One path must end in the other. The first profile with such a file decides, and NULL means that
 * it has several, or that none has any. */
static const struct target *target_of(struct annotating *annotating, const char *path)
{
    const char *name = path_basename(path);
    const struct target *found = NULL;
    bool several = false;
    for (uint32_t i = count_before(annotating, name); i < annotating->targets.count; i++) {
        const struct target *each = &annotating->targets.at[i];
        if (strcmp(each->name, name) != 0 || (found && found->part != each->part))
            break;
        struct span other = span_of(path_normalise(&annotating->arena, each->file->path));
        while (span_take(&other, "../"))
            continue;
        if (span_is(other, path))
            return each;
        if (path_common_suffix(path, other.at) <
            MIN(path_components(path), path_components(other.at)))
            continue;
        several |= found != NULL;
        found = each;
    }
    return several ? NULL : found;
}

/* A saved run has the text that the source had then, and no date. If it is still where it was, an
 * edit between the run and the remarks, in either order, shows that they saw different texts. */
static bool is_stale(const struct target *target, int64_t written_at)
{
    struct stat status;
    if (!written_at || target->file->modified_at)
        return written_at && target->file->modified_at > written_at;
    if (!target->profile->recorded_at || stat(target->file->path, &status) != 0)
        return false;
    int64_t edited_at = file_modified_at(&status);
    return (edited_at > written_at) != profile_predates(target->profile, edited_at);
}

static const char *words_for_loop(struct arena *arena, const struct remark *remark)
{
    const char *detail = remark->detail;
    if (!remark->missed)
        return arena_printf(arena, "loop vectorised%s%s%s", *detail ? " " : "", detail,
                            remark->mixed ? ", though not in every copy or build" : "");
    bool elsewhere =
        remark->cause.file == remark->place.file && remark->cause.line != remark->place.line;
    return arena_printf(arena, "loop not vectorised%s%s%s", *detail ? ": " : "", detail,
                        elsewhere ? arena_printf(arena, " (line %u)", remark->cause.line) : "");
}

/* NULL for a call into a library, which no one expects to be inlined. */
static const char *words_for_call(struct annotating *annotating, const struct remark *remark)
{
    const char *callee = brief_name(&annotating->arena, remark->callee);
    if (remark->lacks_body && strings_find(&annotating->own_functions, span_of(callee)) == NO_ID)
        return NULL;
    const char *cause = remark->lacks_body ? "it is defined in another file" : remark->detail;
    return arena_printf(&annotating->study->arena, "%s not inlined%s%s", callee, *cause ? ": " : "",
                        cause);
}

void remarks_annotate(struct remarks *remarks, struct study *study, bool by_date, struct diag *diag)
{
    if (!remarks->all.count)
        return;
    struct annotating annotating = {.study = study};
    survey(&annotating);
    remarks_sift(remarks);
    uint32_t placed = 0, stale_files = 0;
    for (const struct remark *each = remarks->all.at, *end = each + remarks->all.count;
         each < end;) {
        const char *path = each->place.file;
        const struct target *target = target_of(&annotating, path);
        const char *file = target ? arena_copy(&study->arena, span_of(target->file->path)) : NULL;
        bool any_stale = false, stale = false;
        for (int64_t judged = 0; each < end && each->place.file == path; each++) {
            if (!target)
                continue;
            if (by_date && judged != each->written_at)
                stale = is_stale(target, judged = each->written_at);
            const char *text = each->topic == TOPIC_LOOP ? words_for_loop(&study->arena, each)
                                                         : words_for_call(&annotating, each);
            if (text)
                ARRAY_PUSH(
                    study->annotations,
                    (struct annotation){file, each->place.line,
                                        each->missed ? ANNOTATION_MISSED : ANNOTATION_OPTIMISED,
                                        each->compiler, text, each->topic, stale});
            any_stale |= stale;
            placed++;
        }
        if (any_stale && stale_files++ < WARNINGS_SHOWN)
            diag_warning(diag, path, 0,
                         "the compiler's remarks are out of date, as they are of another version "
                         "of this source; delete them, build and profile again");
    }
    if (!placed && remarks->all.count)
        diag_note(diag, NULL, 0,
                  "none of the compiler's remarks, such as those on %s, fits just one source file "
                  "of the profile",
                  remarks->all.at->place.file);
    free(annotating.targets.at);
    strings_free(&annotating.own_functions);
    arena_free(&annotating.arena);
}
