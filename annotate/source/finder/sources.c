#include "annotate/source/finder/sources.h"

#include "annotate/source/finder/evidence.h"
#include "annotate/source/finder/privacy.h"
#include "annotate/source/finder/roots.h"
#include "annotate/source/finder/source_text.h"
#include "annotate/source/finder/staleness.h"

#include <sys/stat.h>

enum {
    WARNINGS_SHOWN = 5, /* Of each kind. */
    TIES_EXAMINED = 8,
};

/* A doubt about a text is a trouble too, with the same number. */
enum {
    TROUBLE_AMBIGUOUS = SOURCE_UNLIKE + 1,
    TROUBLE_UNREADABLE,
    TROUBLE_COUNT,
};

static const char *const trouble_summaries[] = {
    [TROUBLE_AMBIGUOUS] = "with several equally good matches",
    [TROUBLE_UNREADABLE] = "that cannot be read",
    [SOURCE_NEWER] = "newer than the profile",
    [SOURCE_SHORTER] = "shorter than the profile expects",
    [SOURCE_UNLIKE] = "without the functions that the profile names",
};

struct disk_file {
    struct source_text text;
    const char *found_as;
    uint32_t best_claim; /* The verdict that fits it best, or NO_ID. */
    bool warned;
};

/* What became of one path. */
struct verdict {
    enum source_state state;
    const char *problem;
    struct candidate candidate;
    uint32_t disk_file;
    uint32_t names_found;
    uint32_t doubts;
};

struct finder {
    struct roots *roots;
    enum source_dates dates;
    struct path_evidence known;
    struct verdict *verdicts;  /* One for each of the known's paths. */
    struct strings real_paths; /* Numbers the disk files. */
    ARRAY(struct disk_file) disk_files;
    struct strings labels; /* Each `found_as` in use. */
    ARRAY(struct span) labelled_texts;
    uint32_t troubles[TROUBLE_COUNT];
    struct diag *diag;
    struct arena arena;
};

static void warn(struct finder *finder, unsigned trouble, const char *file, const char *problem,
                 const char *advice)
{
    if (finder->troubles[trouble]++ < WARNINGS_SHOWN)
        diag_warning(finder->diag, file, 0, "%s%s", problem, advice);
}

static uint32_t load(struct finder *finder, const char *real)
{
    uint32_t id = strings_id(&finder->real_paths, span_of(real));
    if (id < finder->disk_files.count)
        return id;
    struct source_text text = {.problem = "withheld, as it may be private and is not source code"};
    if (!privacy_withholds(real))
        text = source_text_read(real);
    ARRAY_PUSH(finder->disk_files, (struct disk_file){.text = text, .best_claim = NO_ID});
    return id;
}

static bool is_confirmed(const struct evidence *evidence, const struct verdict *verdict)
{
    return verdict->names_found * 2 > evidence->name_count;
}

static bool sizes_differ(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) != 0 || stat(b, &second) != 0 || first.st_size != second.st_size;
}

/* A file that was edited since the run raises a doubt too, so one alone does not rule it out. */
static bool is_plausible(const struct evidence *evidence, const struct verdict *verdict)
{
    const struct candidate *candidate = &verdict->candidate;
    bool confirmed = is_confirmed(evidence, verdict), nameless = !evidence->name_count;
    if (evidence->system) {
        bool deep = candidate->suffix > 1;
        return !verdict->doubts &&
               (confirmed ? candidate->named || deep : nameless && candidate->named && deep);
    }
    if (verdict->doubts)
        return verdict->doubts == 1 &&
               (nameless || verdict->names_found * 2 >= evidence->name_count);
    return nameless || verdict->names_found || candidate->named || candidate->whole;
}

static struct verdict examine(struct finder *finder, const struct evidence *evidence,
                              const struct candidate *candidate, const char *outside)
{
    if (outside && !candidate->certain && !candidate->named &&
        sizes_differ(outside, candidate->real))
        return (struct verdict){.state = SOURCE_MISSING};
    struct verdict verdict = {.state = SOURCE_FOUND, .candidate = *candidate};
    verdict.disk_file = load(finder, candidate->real);
    struct source_text *text = &finder->disk_files.at[verdict.disk_file].text;
    if (text->problem) {
        bool namesake = evidence->system && !candidate->certain;
        return (struct verdict){.state = namesake ? SOURCE_MISSING : SOURCE_UNREADABLE,
                                .problem = namesake ? NULL : text->problem};
    }
    if (candidate->certain)
        return verdict;
    verdict.names_found = evidence_names_in(evidence, buffer_string(&text->bytes));
    bool relative = *evidence->path != '/' && !span_contains(span_of(evidence->path), ":/");
    verdict.doubts += evidence->last_line > text->lines;
    verdict.doubts += relative && !candidate->named && !candidate->whole;
    if (is_plausible(evidence, &verdict))
        return verdict;
    struct verdict refusal = {.state = SOURCE_MISSING};
    if (!evidence->system)
        refusal.problem = arena_printf(&finder->arena, "not found (%s seems to be another file)",
                                       candidate->from_root);
    return refusal;
}

static struct verdict report_tie(struct finder *finder, const struct evidence *evidence,
                                 const struct candidates *found)
{
    const struct candidate *best = found->best.at;
    bool alike = strcmp(best[0].from_root, best[1].from_root) == 0;
    const char *more = "";
    if (found->best.count >= ROOTS_MOST_TIES)
        more = " (and many more)";
    else if (found->best.count > 2)
        more = arena_printf(&finder->arena, " (and %u more)", found->best.count - 2);
    const char *problem = arena_printf(&finder->arena, "ambiguous: %s and %s%s match equally well",
                                       alike ? best[0].real : best[0].from_root,
                                       alike ? best[1].real : best[1].from_root, more);
    if (!evidence->system)
        warn(finder, TROUBLE_AMBIGUOUS, evidence->path, problem,
             "; choose with --source-dir or --map-path");
    return (struct verdict){.state = SOURCE_AMBIGUOUS, .problem = problem};
}

static void explain_absence(const struct evidence *evidence, const struct candidates *found,
                            struct verdict *verdict)
{
    if (found->outside) {
        verdict->state = SOURCE_OUTSIDE;
        verdict->problem = "outside the source folders (add one with --source-dir)";
    } else if (evidence->system) {
        verdict->problem = "system source, not found";
    } else if (!verdict->problem) {
        verdict->problem = found->partial
                               ? "not found in a folder too large to search (give --source-dir)"
                               : "not found";
    }
}

/* A file that was edited in place gives way to a copy in a folder that the user named. */
static void prefer_named_copy(struct finder *finder, const struct evidence *evidence,
                              struct verdict *verdict)
{
    const struct source_text *text = &finder->disk_files.at[verdict->disk_file].text;
    if (!profile_predates(evidence->latest, text->modified) && text->lines >= evidence->last_line)
        return;
    struct candidates found = roots_search(finder->roots, evidence->path, ROOT_NAMED, ROOT_NAMED);
    if (found.best.count == 1) {
        struct verdict copy = examine(finder, evidence, found.best.at, NULL);
        if (copy.state == SOURCE_FOUND && !copy.doubts &&
            (evidence->name_count ? is_confirmed(evidence, &copy) : copy.candidate.covered))
            *verdict = copy;
    }
    free(found.best.at);
}

static struct verdict seek(struct finder *finder, const struct evidence *evidence)
{
    unsigned kinds = evidence->saved ? ROOT_NAMED : ROOT_NAMED | ROOT_CURRENT;
    struct candidates found =
        roots_search(finder->roots, evidence->path, kinds, evidence->system ? ROOT_NAMED : kinds);
    struct verdict verdict = {.state = SOURCE_MISSING};
    uint32_t count = MIN(found.best.count, TIES_EXAMINED);
    for (uint32_t i = 0; i < count && verdict.state == SOURCE_MISSING; i++)
        verdict = examine(finder, evidence, &found.best.at[i], found.outside);
    if (verdict.state == SOURCE_MISSING)
        explain_absence(evidence, &found, &verdict);
    else if (found.best.count > 1)
        verdict = report_tie(finder, evidence, &found);
    else if (verdict.state == SOURCE_UNREADABLE)
        warn(finder, TROUBLE_UNREADABLE, evidence->path, verdict.problem, "");
    else if (!verdict.candidate.named)
        prefer_named_copy(finder, evidence, &verdict);
    free(found.best.at);
    return verdict;
}

static int by_strength(const struct verdict *a, const struct verdict *b)
{
    if (a->candidate.certain || b->candidate.certain)
        return ORDER(a->candidate.certain, b->candidate.certain);
    if (a->candidate.suffix != b->candidate.suffix)
        return ORDER(a->candidate.suffix, b->candidate.suffix);
    return ORDER(b->doubts, a->doubts);
}

/* Whether a weaker claim is likely to be the same file, as another build spelled it. */
static bool is_other_spelling(const struct evidence *evidence, const struct verdict *verdict,
                              const struct evidence *stronger)
{
    if (verdict->candidate.whole)
        return true;
    bool other_tools = !evidence_shares_profile(evidence, stronger);
    int signs = verdict->candidate.covered +
                (verdict->candidate.covered && verdict->candidate.suffix > 1) +
                is_confirmed(evidence, verdict) + other_tools;
    return !verdict->doubts && signs >= 2;
}

static void settle_rival_claims(struct finder *finder)
{
    const struct evidence *paths = finder->known.paths.at;
    for (uint32_t i = 0; i < finder->known.paths.count; i++) {
        const struct verdict *verdict = &finder->verdicts[i];
        if (verdict->state != SOURCE_FOUND)
            continue;
        uint32_t *best = &finder->disk_files.at[verdict->disk_file].best_claim;
        if (*best == NO_ID || by_strength(verdict, &finder->verdicts[*best]) > 0)
            *best = i;
    }
    for (uint32_t i = 0; i < finder->known.paths.count; i++) {
        struct verdict *verdict = &finder->verdicts[i];
        if (verdict->state != SOURCE_FOUND)
            continue;
        uint32_t best = finder->disk_files.at[verdict->disk_file].best_claim;
        if (by_strength(verdict, &finder->verdicts[best]) < 0 &&
            !is_other_spelling(&paths[i], verdict, &paths[best])) {
            verdict->state = SOURCE_MISSING;
            verdict->problem = arena_printf(&finder->arena, "not found (%s is another file)",
                                            verdict->candidate.from_root);
        }
    }
}

/* A file that came with its text shares its label only with a file that has the same text. */
static void reserve_labels(struct finder *finder, const struct study *study)
{
    ARRAY_EACH (profile, study->profiles)
        ARRAY_EACH (file, (*profile)->files)
            if (file->found_as && strings_id(&finder->labels, span_of(file->found_as)) ==
                                      finder->labelled_texts.count)
                ARRAY_PUSH(finder->labelled_texts, file->text);
}

static bool label_is_free(const struct finder *finder, const char *label, struct span text)
{
    uint32_t id = strings_find(&finder->labels, span_of(label));
    return id == NO_ID ||
           (id < finder->labelled_texts.count && span_equal(finder->labelled_texts.at[id], text));
}

/* The path from the root, with as many folders above that as make it unique. */
static const char *choose_label(struct finder *finder, const struct candidate *candidate,
                                struct span text)
{
    const char *label = candidate->from_root;
    while (label > candidate->real && !label_is_free(finder, label, text))
        for (label--; label > candidate->real && label[-1] != '/';)
            label--;
    return strings_intern(&finder->labels, span_of(label));
}

static void judge_text(struct finder *finder, const struct mention *mention,
                       struct disk_file *disk_file)
{
    const struct verdict *verdict = &finder->verdicts[mention->evidence];
    struct source_file *file = mention->file;
    struct staleness_signs signs = {
        .newer =
            finder->dates != DATES_IGNORED && profile_predates(mention->profile, file->modified_at),
        .unlike = finder->known.paths.at[mention->evidence].name_count && !verdict->names_found &&
                  !verdict->candidate.certain && !verdict->candidate.whole,
        .lines = disk_file->text.lines,
        .last_line = mention->last_line,
    };
    staleness_judge(mention->profile, file, signs);
    if (file->doubt && !disk_file->warned)
        warn(finder, file->doubt, disk_file->found_as, file->problem,
             "; profile again, or give the sources that ran with --source-dir");
    disk_file->warned = disk_file->warned || file->doubt;
    if (finder->dates == DATES_COUNT_UNLESS_NAMED && verdict->candidate.named &&
        !mention->profile->saved) {
        signs.newer = false;
        staleness_judge(mention->profile, file, signs);
    }
}

static const char *keep(struct profile *profile, const char *text)
{
    return strings_intern(&profile->strings, span_of(text));
}

static void deliver(struct finder *finder, const struct mention *mention)
{
    const struct verdict *verdict = &finder->verdicts[mention->evidence];
    struct source_file *file = mention->file;
    /* What a saved run says of a file that it lacks is worth more than "not found". */
    if (verdict->state == SOURCE_MISSING && file->state != SOURCE_NOT_SOUGHT)
        return;
    file->state = verdict->state;
    file->problem = keep(mention->profile, verdict->problem);
    if (verdict->state != SOURCE_FOUND)
        return;
    struct disk_file *disk_file = &finder->disk_files.at[verdict->disk_file];
    struct span text = buffer_span(&disk_file->text.bytes);
    if (!disk_file->found_as)
        disk_file->found_as = choose_label(finder, &verdict->candidate, text);
    file->text = (struct span){arena_copy(&mention->profile->arena, text), text.size};
    file->found_as = keep(mention->profile, disk_file->found_as);
    file->modified_at = disk_file->text.modified;
    judge_text(finder, mention, disk_file);
}

static void finder_free(struct finder *finder)
{
    ARRAY_EACH (disk_file, finder->disk_files)
        buffer_free(&disk_file->text.bytes);
    free(finder->disk_files.at);
    free(finder->labelled_texts.at);
    strings_free(&finder->real_paths);
    strings_free(&finder->labels);
    evidence_free(&finder->known);
    roots_close(finder->roots);
    arena_free(&finder->arena);
}

bool sources_find(struct study *study, const struct source_roots *roots, struct diag *diag)
{
    struct finder finder = {.roots = roots_open(roots, diag), .dates = roots->dates, .diag = diag};
    if (!finder.roots)
        return false;
    finder.known = evidence_gather(study);
    finder.verdicts = arena_alloc(&finder.arena, finder.known.paths.count, sizeof *finder.verdicts);
    ARRAY_EACH (evidence, finder.known.paths)
        roots_expect(finder.roots, evidence->path);
    for (uint32_t i = 0; i < finder.known.paths.count; i++)
        finder.verdicts[i] = seek(&finder, &finder.known.paths.at[i]);
    settle_rival_claims(&finder);
    reserve_labels(&finder, study);
    ARRAY_EACH (mention, finder.known.mentions)
        deliver(&finder, mention);
    for (int trouble = 0; trouble < TROUBLE_COUNT; trouble++)
        if (finder.troubles[trouble] > WARNINGS_SHOWN)
            diag_warning(diag, NULL, 0, "sources %s: %u more", trouble_summaries[trouble],
                         finder.troubles[trouble] - WARNINGS_SHOWN);
    finder_free(&finder);
    return true;
}
