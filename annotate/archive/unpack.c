#include "annotate/archive/unpack.h"

#include "annotate/archive/container/digest.h"
#include "annotate/archive/container/format.h"
#include "annotate/archive/container/reader.h"
#include "annotate/archive/manifest.h"
#include "annotate/host/files.h"

#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define DIFFERS "is damaged: its size or SHA-256 is not the one in the manifest"
#define NOT_PLAIN "is a link or a special file, which a saved run never holds"

struct unpacking {
    const char *name;
    enum unpack_purpose purpose;
    struct diag *diag;
    struct members *listed;
    struct members found; /* In an archive, whatever their order. */
    const char *top;      /* The archive's one folder. */
    uint64_t bytes, held_bytes;
    bool has_manifest, faulty, stopped;
    struct arena arena;
};

static void report(struct unpacking *unpacking, const char *member, const char *fault)
{
    diag_report(unpacking->diag, SEVERITY_ERROR, unpacking->name, 0, "%s %s", member, fault);
    unpacking->faulty = true;
    unpacking->stopped |= unpacking->purpose != UNPACK_TO_VERIFY;
}

static void stop(struct unpacking *unpacking, const char *member, const char *fault)
{
    report(unpacking, member, fault);
    unpacking->stopped = true;
}

static bool is_held(enum unpack_purpose purpose, enum member_role role)
{
    return purpose != UNPACK_TO_VERIFY &&
           (manifest_role_is_read(role) || (purpose == UNPACK_TO_COPY && role == ROLE_INPUT));
}

static bool is_same(const struct member *found, const struct member *listed)
{
    return found->size == listed->size && strcmp(found->digest, listed->digest) == 0;
}

/* Before the manifest is known, only the name tells what a member is for. */
static enum member_role role_by_name(const char *name)
{
    if (span_starts(span_of(name), INPUTS_FOLDER "/"))
        return ROLE_INPUT;
    return span_starts(span_of(name), "report.") ? ROLE_REPORT : ROLE_SOURCE;
}

/* "./linelight-run/sources/grid.c" gives "sources/grid.c". NULL if it is not in the top folder. */
static const char *name_in_top_folder(struct unpacking *unpacking, const char *path)
{
    struct span rest = span_of(path);
    span_take(&rest, "./");
    if (!member_name_is_safe(rest))
        return NULL;
    struct span top = span_take_field(&rest, '/');
    if (!unpacking->top && rest.size)
        unpacking->top = arena_copy(&unpacking->arena, top);
    return rest.size && span_is(top, unpacking->top) ? rest.at : NULL;
}

static bool fits(struct unpacking *unpacking, const char *name, uint64_t size, bool held)
{
    if (strcmp(name, MANIFEST_MEMBER) == 0 && size > LIMIT_MANIFEST_BYTES)
        stop(unpacking, name, "is larger than the limit of 64 MiB");
    else if (size > LIMIT_ARCHIVE_BYTES - unpacking->bytes)
        stop(unpacking, name, "takes the members over the limit of 64 GiB");
    else if (held &&
             size > (uint64_t)LIMIT_HELD_BYTES + LIMIT_MANIFEST_BYTES - unpacking->held_bytes)
        stop(unpacking, name, "takes what is held in memory over the limit of 1 GiB");
    return !unpacking->stopped;
}

static void read_content(struct unpacking *unpacking, struct container *container,
                         struct member *member, bool held)
{
    struct digest digest = digest_start();
    for (struct span block; (block = container_read(container)).size &&
                            fits(unpacking, member->name, digest.size + block.size, held);) {
        digest_add(&digest, block);
        if (held)
            buffer_add(&member->bytes, block);
    }
    member->size = digest.size;
    digest_finish(&digest, member->digest);
    unpacking->bytes += member->size;
    unpacking->held_bytes += member->bytes.size;
    if (container_failure(container))
        stop(unpacking, member->name,
             arena_printf(&unpacking->arena, "cannot be read: %s", container_failure(container)));
}

static void read_manifest(struct unpacking *unpacking, const struct member *member)
{
    const char *name = arena_printf(&unpacking->arena, "%s: " MANIFEST_MEMBER, unpacking->name);
    unpacking->has_manifest =
        manifest_read(buffer_span(&member->bytes), name, unpacking->listed, unpacking->diag);
    if (!unpacking->has_manifest)
        unpacking->faulty = unpacking->stopped = true;
}

static void read_member(struct unpacking *unpacking, struct container *container, const char *name,
                        struct archive_entry *entry)
{
    struct member *member = members_add(&unpacking->found, name, role_by_name(name));
    if (!member) {
        report(unpacking, name, "is there twice");
        return;
    }
    bool is_manifest = strcmp(name, MANIFEST_MEMBER) == 0;
    const struct member *listed = members_find(unpacking->listed, name);
    uint64_t size = (uint64_t)archive_entry_size(entry);
    /* The final comparison would say the same, but only after unpacking whatever this is. */
    if (unpacking->has_manifest && unpacking->purpose != UNPACK_TO_VERIFY) {
        if (!listed)
            stop(unpacking, name, "is not in the manifest");
        else if (archive_entry_size_is_set(entry) && size != listed->size)
            stop(unpacking, name, DIFFERS);
    }
    bool held = is_manifest || is_held(unpacking->purpose, listed ? listed->role : member->role);
    if (!unpacking->stopped && fits(unpacking, name, size, held))
        read_content(unpacking, container, member, held);
    if (!unpacking->stopped && is_manifest)
        read_manifest(unpacking, member);
}

static void read_entries(struct unpacking *unpacking, struct container *container)
{
    struct archive_entry *entry;
    for (uint32_t count = 0; !unpacking->stopped && (entry = container_next(container)); count++) {
        const char *path = span_of(archive_entry_pathname(entry)).at;
        if (count > 2 * LIMIT_MEMBERS)
            stop(unpacking, path, "is past the limit on the number of members");
        else if (archive_entry_filetype(entry) == AE_IFDIR)
            continue;
        else if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry))
            stop(unpacking, path, NOT_PLAIN);
        else if (!name_in_top_folder(unpacking, path))
            stop(unpacking, path,
                 "does not lie in the one top folder, so this is not a whole linelight archive");
        else
            read_member(unpacking, container, name_in_top_folder(unpacking, path), entry);
    }
}

static void compare_with_manifest(struct unpacking *unpacking)
{
    ARRAY_EACH (listed, unpacking->listed->list) {
        struct member *found = members_find(&unpacking->found, listed->name);
        if (unpacking->stopped)
            return;
        if (!found) {
            report(unpacking, listed->name, "is missing");
        } else if (!is_same(found, listed)) {
            report(unpacking, listed->name, DIFFERS);
        } else if (is_held(unpacking->purpose, listed->role) && found->bytes.size != found->size) {
            report(unpacking, listed->name, "is not where a member of its role belongs");
        } else {
            listed->bytes = found->bytes;
            found->bytes = (struct buffer){0};
        }
    }
    ARRAY_EACH (found, unpacking->found.list)
        if (!unpacking->stopped && strcmp(found->name, MANIFEST_MEMBER) != 0 &&
            !members_find(unpacking->listed, found->name))
            report(unpacking, found->name, "is not in the manifest");
}

bool unpack_archive(int fd, struct input *input, const char *name, enum unpack_purpose purpose,
                    struct members *members, struct diag *diag)
{
    struct unpacking unpacking = {
        .name = name, .purpose = purpose, .diag = diag, .listed = members};
    struct container *container = container_open(fd, input);
    read_entries(&unpacking, container);
    const char *failure = unpacking.stopped ? NULL : container_failure(container);
    if (!unpacking.stopped && unpacking.has_manifest)
        compare_with_manifest(&unpacking);
    else if (!unpacking.stopped && !failure)
        stop(&unpacking, MANIFEST_MEMBER,
             "is missing, so this is not a whole linelight archive; if it holds profiles, unpack "
             "it and give those");
    if (failure)
        stop(&unpacking, "the archive cannot be read to its end:", failure);
    container_close(container);
    members_free(&unpacking.found);
    arena_free(&unpacking.arena);
    return !unpacking.faulty;
}

bool unpack_input(struct input *input, const char *path, enum unpack_purpose purpose,
                  struct members *members)
{
    /* A file is opened afresh, so that its compression is checked too. */
    struct stat status;
    bool is_file = strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    int fd = is_file ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    bool ok = unpack_archive(fd, input, input->name, purpose, members, input->diag);
    if (fd >= 0)
        close(fd);
    return ok;
}

/* Opens a plain file below the folder, through no link. -1, with errno set, otherwise. */
static int open_below(const char *folder, const char *name)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (struct span rest = span_of(name); fd >= 0 && rest.size;) {
        char step[LIMIT_MEMBER_NAME_BYTES + 1];
        struct span component = span_take_field(&rest, '/');
        snprintf(step, sizeof step, "%.*s", SPAN_ARG(component));
        struct stat status;
        int next = -1;
        if (fstatat(fd, step, &status, AT_SYMLINK_NOFOLLOW) == 0) {
            errno = ELOOP;
            if (rest.size ? S_ISDIR(status.st_mode) : S_ISREG(status.st_mode))
                next = openat(fd, step, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        }
        int error = errno;
        close(fd);
        errno = error;
        fd = next;
    }
    return fd;
}

static const char *why_not_open(void)
{
    return errno == ENOENT ? "is missing" : errno == ELOOP ? NOT_PLAIN : "cannot be opened";
}

/* Adds the content to `bytes`, unless that is NULL. Returns what is wrong, or NULL. */
static const char *check_file(const char *folder, const struct member *listed, struct buffer *bytes)
{
    int fd = open_below(folder, listed->name);
    if (fd < 0)
        return why_not_open();
    struct digest digest = digest_start();
    char block[64 * 1024];
    ssize_t size = 0;
    while (digest.size <= listed->size &&
           (size = TEMP_FAILURE_RETRY(read(fd, block, sizeof block))) > 0) {
        digest_add(&digest, (struct span){block, (size_t)size});
        if (bytes)
            buffer_add(bytes, (struct span){block, (size_t)size});
    }
    close(fd);
    struct member found = {.size = digest.size};
    digest_finish(&digest, found.digest);
    return size < 0 ? "cannot be read" : is_same(&found, listed) ? NULL : DIFFERS;
}

bool unpack_folder_has(const char *path, const struct member *member)
{
    return !check_file(path, member, NULL);
}

bool unpack_manifest(const char *path, struct members *members, struct diag *diag)
{
    int fd = open_below(path, MANIFEST_MEMBER);
    if (fd < 0 && errno == ENOENT)
        return diag_error(diag, path, 0,
                          "this folder has no " MANIFEST_MEMBER ", so 'linelight record' did not "
                          "write it; name the profiles in it instead");
    if (fd < 0)
        return diag_error(diag, path, 0, MANIFEST_MEMBER " %s", why_not_open());
    AUTO(buffer) bytes = {0};
    const char *name = arena_printf(&members->arena, "%s/" MANIFEST_MEMBER, path);
    bool ok = (file_read_all(fd, LIMIT_MANIFEST_BYTES, &bytes) ||
               diag_error(diag, name, 0, "cannot read: %s", strerror(errno))) &&
              manifest_read(buffer_span(&bytes), name, members, diag);
    close(fd);
    return ok;
}

bool unpack_folder(const char *path, enum unpack_purpose purpose, struct members *members,
                   struct diag *diag)
{
    if (!unpack_manifest(path, members, diag))
        return false;
    struct unpacking unpacking = {.name = path, .purpose = purpose, .diag = diag};
    ARRAY_EACH (member, members->list) {
        bool needed = is_held(purpose, member->role);
        if (unpacking.stopped || (!needed && purpose != UNPACK_TO_VERIFY))
            continue;
        /* An original input may be huge, and can be copied from where it lies. */
        bool held = needed && manifest_role_is_read(member->role);
        if (!held)
            member->path = arena_printf(&members->arena, "%s/%s", path, member->name);
        const char *fault = check_file(path, member, held ? &member->bytes : NULL);
        if (fault)
            report(&unpacking, member->name, fault);
    }
    return !unpacking.faulty;
}
