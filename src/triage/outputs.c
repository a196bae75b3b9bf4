/* The output folder: a result folder for each bug, triage.json, junit.xml and index.html. */
#include "triage/batch.h"

#include "base/files.h"
#include "base/json.h"
#include "base/message.h"
#include "base/text.h"
#include "report/folder.h"
#include "triage/markup.h"

void check_outputs(const char *folder)
{
    static const char *const names[] = { "triage.json", "junit.xml", "index.html" };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(folder, names[i], NULL);
        g_autofree char *text = NULL;
        if (g_file_get_contents(path, &text, NULL, NULL) && !strstr(text, GENERATOR))
            die("%s is not cureduce's. Move it away, or name another folder with -o.", path);
    }
}

static const json_t *bug_named(const json_t *results, const char *name)
{
    const json_t *bugs = json_object_get(results, "bugs");
    for (size_t i = 0; i < json_array_size(bugs); i++)
        if (strcmp(json_get_text(json_array_get(bugs, i), "bug"), name) == 0)
            return json_array_get(bugs, i);
    return NULL;
}

/* A compiler failure is a failure, a broken environment an error, and the user's own errors are
 * skipped. */
static char *junit(const json_t *results)
{
    const json_t *jobs = json_object_get(results, "jobs");
    g_autoptr(Document) cases = document_new("junit.xml", DOCUMENT_PROSE);
    int failures = 0, errors = 0, skipped = 0;
    for (size_t i = 0; i < json_array_size(jobs); i++) {
        const json_t *job = json_array_get(jobs, i),
                     *bug = bug_named(results, json_get_text(job, "bug"));
        const char *class = json_get_text(job, "class");
        write_markup(cases, "  <testcase classname=\"nvcc\" name=\"%s [%.8s]\">",
                     json_get_text(job, "name"), json_get_text(job, "id"));
        if (bug && ++failures)
            write_markup(cases, "<failure type=\"%s\" message=\"%s\"/>", json_get_text(bug, "bug"),
                         json_get_text(bug, "title"));
        else if (json_object_get(job, "reason") && ++errors)
            write_markup(cases, "<error message=\"%s\"/>", json_get_text(job, "reason"));
        else if (text_matches(class, "ordinary|not checked") && ++skipped)
            write_markup(cases, "<skipped message=\"%s\"/>", class);
        write_markup(cases, "</testcase>\n");
    }
    return g_strdup_printf(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"" GENERATOR
        "\" tests=\"%zu\" failures=\"%d\" errors=\"%d\" skipped=\"%d\">\n%s</testsuite>\n",
        json_array_size(jobs), failures, errors, skipped, cases->text->str);
}

/* A file that the user has edited is never replaced. */
static void write_bug(json_t *bug, const char *folder)
{
    g_autofree char *own = g_build_filename(folder, json_get_text(bug, "bug"), NULL);
    bool reduced = json_is_object(json_object_get(bug, "report"));
    g_autoptr(GPtrArray) documents = reduced ? folder_read(json_get_text(bug, "folder")) : NULL;
    g_autoptr(GError) error = NULL;
    if (documents && !folder_write(own, documents, false, &error))
        say("%s", error->message);
    json_object_del(bug, "folder");
}

static void write_text(const char *folder, const char *name, char *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    file_replace(path, text, 0666);
    g_free(text);
}

void write_outputs(json_t *results, const char *folder)
{
    const json_t *bugs = json_object_get(results, "bugs");
    folder_make(folder, 0777);
    for (size_t i = 0; i < json_array_size(bugs); i++)
        write_bug(json_array_get(bugs, i), folder);
    json_set_text(results, "generator", GENERATOR);
    write_text(folder, "triage.json", json_format(results, true));
    write_text(folder, "junit.xml", junit(results));
    g_autoptr(Document) page = results_page(results);
    write_text(folder, page->name, g_strdup(page->text->str));
}
