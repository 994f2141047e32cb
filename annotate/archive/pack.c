#include "annotate/archive/pack.h"

#include "annotate/archive/container/format.h"
#include "annotate/archive/manifest.h"
#include "annotate/archive/xml/model_write.h"
#include "annotate/host/files.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>

struct kind {
    const char *suffix;
    int (*set_format)(struct archive *archive);
    int (*add_filter)(struct archive *archive);
    const char *options;
};

static const struct kind kinds[] = {
    {".tar.gz", archive_write_set_format_pax_restricted, archive_write_add_filter_gzip,
     "gzip:!timestamp"},
    {".tgz", archive_write_set_format_pax_restricted, archive_write_add_filter_gzip,
     "gzip:!timestamp"},
    {".tar.zst", archive_write_set_format_pax_restricted, archive_write_add_filter_zstd, ""},
    {".zip", archive_write_set_format_zip, archive_write_add_filter_none, ""},
};

struct packer {
    struct archive *archive;
    const char *path;
    int fd, error;
    uint64_t written;
    time_t date;
    struct diag *diag;
};

static const struct kind *kind_of(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_ends(span_of(path), kinds[i].suffix))
            return &kinds[i];
    return NULL;
}

bool pack_is_archive_name(const char *path)
{
    return kind_of(path);
}

bool pack_study(const struct study *study, struct members *members, const char *path,
                struct diag *diag)
{
    struct buffer model = {0};
    bool ok = model_write(study, members, &model, diag);
    members_add_bytes(members, MODEL_MEMBER, ROLE_MODEL, &model);
    if (!ok || !manifest_fits_limits(members, path, diag))
        return false;
    manifest_add(members, study);
    return members_find(members, MANIFEST_MEMBER)->size <= LIMIT_MANIFEST_BYTES ||
           diag_error(diag, path, 0, "its manifest would be over the limit of %d MiB",
                      LIMIT_MANIFEST_BYTES >> 20);
}

/* A failure is only noted: libarchive does not release everything once a write has failed. */
static la_ssize_t write_block(struct archive *archive, void *context, const void *bytes,
                              size_t size)
{
    (void)archive;
    struct packer *packer = context;
    if (!packer->error && !file_write_all(packer->fd, (struct span){bytes, size}))
        packer->error = errno;
    packer->written += size;
    return (la_ssize_t)size;
}

static bool check(struct packer *packer, bool ok)
{
    return (ok && !packer->error) ||
           diag_error(packer->diag, packer->path, 0, "cannot write: %s",
                      packer->error ? strerror(packer->error)
                                    : span_of(archive_error_string(packer->archive)).at);
}

static bool add_block(void *context, struct span block)
{
    struct packer *packer = context;
    return check(packer, archive_write_data(packer->archive, block.at, block.size) ==
                             (la_ssize_t)block.size);
}

static bool add_member(struct packer *packer, const struct member *member)
{
    AUTO(buffer) name = {0};
    buffer_printf(&name, TOP_FOLDER "/%s", member->name);
    struct archive_entry *entry = memory_checked(archive_entry_new());
    archive_entry_set_pathname(entry, buffer_string(&name));
    archive_entry_set_mode(entry, AE_IFREG | (member->is_private ? 0600 : 0644));
    archive_entry_set_size(entry, (la_int64_t)member->size);
    archive_entry_set_mtime(entry, packer->date, 0);
    bool ok = check(packer, archive_write_header(packer->archive, entry) == ARCHIVE_OK) &&
              member_copy(member, add_block, packer, packer->diag);
    archive_entry_free(entry);
    return ok;
}

/* In the order of their roles, so that a reader meets the manifest first. */
static bool add_members(struct packer *packer, const struct members *members)
{
    for (unsigned role = ROLE_MANIFEST; role <= ROLE_REPORT; role++)
        ARRAY_EACH (member, members->list)
            if (member->role == role && !add_member(packer, member))
                return false;
    return true;
}

/* A zip holds local times, and libarchive takes the zone from the environment. NULL unsets it. */
static void set_time_zone(const char *zone)
{
    if (zone)
        setenv("TZ", zone, 1);
    else
        unsetenv("TZ");
    tzset();
}

static bool write_archive(struct packer *packer, const struct members *members)
{
    const struct kind *kind = kind_of(packer->path);
    struct archive *archive = packer->archive = memory_checked(archive_write_new());
    bool ok =
        check(packer,
              kind->set_format(archive) == ARCHIVE_OK && kind->add_filter(archive) == ARCHIVE_OK &&
                  archive_write_set_options(archive, kind->options) == ARCHIVE_OK &&
                  archive_write_set_bytes_in_last_block(archive, 1) == ARCHIVE_OK &&
                  archive_write_open(archive, packer, NULL, write_block, NULL) == ARCHIVE_OK) &&
        add_members(packer, members) && check(packer, archive_write_close(archive) == ARCHIVE_OK);
    archive_write_free(archive);
    if (ok && kind->set_format == archive_write_set_format_zip &&
        packer->written > LIMIT_HELD_BYTES)
        return diag_error(packer->diag, packer->path, 0,
                          "it would be over the limit of %d GiB for a zip file; use .tar.zst",
                          LIMIT_HELD_BYTES >> 30);
    return ok;
}

bool pack_archive(const struct members *members, const char *path, time_t date, struct diag *diag)
{
    struct staging *staging = staging_new(true, diag);
    struct packer packer = {.path = path, .date = date, .diag = diag};
    bool is_private = false;
    ARRAY_EACH (member, members->list)
        is_private |= member->is_private;
    packer.fd = is_private ? staging_open_private(staging, path) : staging_open(staging, path);
    const char *set_zone = getenv("TZ");
    AUTO_FREE char *zone = set_zone ? memory_string(set_zone) : NULL;
    set_time_zone("UTC0");
    bool ok = packer.fd >= 0 && write_archive(&packer, members) && staging_commit(staging);
    set_time_zone(zone);
    staging_free(staging);
    return ok;
}
