#include "annotate/cli/site.h"

#include "annotate/host/parallel.h"
#include "annotate/host/site_folder.h"
#include "annotate/view/html/links.h"
#include "annotate/view/html/pages.h"

/* The pages of source files come after these. */
enum page {
    PAGE_INDEX,
    PAGE_STYLE,
    PAGE_SCRIPT,
    PAGE_FUNCTIONS,
    PAGE_FIRST_SOURCE,
};

static const struct {
    const char *path, *template_name;
} fixed_pages[PAGE_FIRST_SOURCE] = {
    [PAGE_INDEX] = {"index.html", "html/report"},
    [PAGE_STYLE] = {"linelight.css", "html/site-style"},
    [PAGE_SCRIPT] = {"linelight.js", "html/site-script"},
    [PAGE_FUNCTIONS] = {FUNCTIONS_PAGE, "html/functions-page"},
};

struct writing {
    const struct website *site;
    struct site_folder *folder;
    uint32_t page_count;
    struct diag *diags; /* One for each page, as threads cannot share one. */
};

static bool write_page(void *context, uint32_t page)
{
    struct writing *writing = context;
    const struct website *site = writing->site;
    if (page == PAGE_FUNCTIONS && !site->plan->homeless.count)
        return true;
    progress_steps(site->progress, page, writing->page_count);
    AUTO(arena) arena = {0};
    struct value *data = value_new_object(&arena);
    value_add_members(data, page == PAGE_INDEX ? site->overview : site->common);
    const char *path, *template_name = "html/source-page";
    if (page >= PAGE_FIRST_SOURCE) {
        uint32_t file = site->plan->listed_files.at[page - PAGE_FIRST_SOURCE];
        path = link_page_path(&arena, site->plan, file);
        page_add_source(data, site->plan, file);
    } else {
        path = fixed_pages[page].path;
        template_name = fixed_pages[page].template_name;
        if (page == PAGE_FUNCTIONS)
            page_add_functions(data, site->plan);
    }
    AUTO(buffer) out = {0};
    return templates_render(site->templates, template_name, data, &out, &writing->diags[page]) &&
           site_folder_add(writing->folder, path, buffer_span(&out));
}

bool site_write(const struct website *site, struct diag *diag)
{
    struct writing writing = {
        .site = site,
        .folder = site_folder_open(site->folder, diag),
        .page_count = PAGE_FIRST_SOURCE + site->plan->listed_files.count,
    };
    writing.diags = memory_zeroed(writing.page_count, sizeof *writing.diags);
    progress_phase(site->progress, "writing", site->folder);
    bool ok = parallel_for(writing.page_count, site->jobs, write_page, &writing);
    /* A faulty template fails alike on every page, so one page's messages are enough. */
    for (uint32_t page = 0; page < writing.page_count; page++) {
        if (!diag->errors)
            ARRAY_EACH (message, writing.diags[page].messages)
                diag_report(diag, message->severity, message->file, message->line, "%s",
                            message->text);
        diag_free(&writing.diags[page]);
    }
    ok = ok && site_folder_commit(writing.folder);
    site_folder_close(writing.folder);
    free(writing.diags);
    return ok;
}
