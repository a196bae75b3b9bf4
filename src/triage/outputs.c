/* The output folder: a result folder for each bug, triage.json, junit.xml and index.html. */
#include "triage/batch.h"

#include "base/files.h"
#include "base/json.h"
#include "base/message.h"

#include "report/folder.h"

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

/* A file that the user has edited is never replaced. */
static void write_bug(json_t *bug, const char *folder)
{
    g_autofree char *own = g_build_filename(folder, json_get_text(bug, "bug"), NULL);
    bool reduced = json_is_string(json_object_get(bug, "folder"));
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
    write_text(folder, "junit.xml", results_junit(results));
    g_autoptr(Document) page = results_page(results);
    write_text(folder, page->name, g_strdup(page->text->str));
}
