#include "report/report.h"

#include "base/files.h"
#include "base/json.h"
#include "base/message.h"
#include "base/process.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#define FACTS_FILE "report.json"

static char *checksum(const char *text)
{
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

/* report.json lists the checksums of what was written, and of what that replaced in case a run was
 * killed between.
 */
static json_t *read_manifest(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, FACTS_FILE, NULL);
    g_autoptr(json_t) report = json_load_file(path, 0, NULL);
    json_t *manifest = json_object_get(report, "checksums");
    if (!json_is_object(manifest) &&
        (file_exists(path) || g_file_test(path, G_FILE_TEST_IS_SYMLINK)))
        die("%s is not cureduce's. Move it away, or name another folder with -o.", path);
    return json_is_object(manifest) ? json_incref(manifest) : json_object();
}

/* The checksum of a file that may be replaced, or NULL if there is none. */
static char *check_replaceable(const char *folder, const json_t *manifest, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!file_exists(path) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return NULL;
    g_autofree char *text = NULL;
    g_autoptr(GPtrArray) known = json_get_strings(manifest, name);
    char *sum = g_file_get_contents(path, &text, NULL, NULL) ? checksum(text) : NULL;
    if (!sum || strings_find(known, sum) < 0)
        die("%s was edited or is not cureduce's, and will not be overwritten. Move it away, or "
            "name another folder "
            "with -o.",
            path);
    return sum;
}

void report_check_folder(const char *folder)
{
    static const char *const usual[] = { "repro.cu", "repro.sh", "report.md" };
    g_autofree char *existing = path_absolute(folder, NULL);
    while (!file_exists(existing)) {
        g_autofree char *child = existing;
        existing = g_path_get_dirname(child);
    }
    if (!g_file_test(existing, G_FILE_TEST_IS_DIR))
        die("the result folder cannot be made: %s is a file.", existing);
    if (access(existing, W_OK | X_OK) != 0)
        die("cannot write the result to %s: %s", existing, strerror(errno));
    g_autoptr(json_t) manifest = read_manifest(folder);
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
        g_free(check_replaceable(folder, manifest, usual[i]));
    for (void *entry = json_object_iter(manifest); entry;
         entry = json_object_iter_next(manifest, entry))
        g_free(check_replaceable(folder, manifest, json_object_iter_key(entry)));
}

/* Holds only what was just written, under a neutral top folder, with no owner's name. */
static void write_archive(const char *folder, const GPtrArray *names)
{
    g_autofree char *absolute = path_absolute(folder, NULL);
    g_autofree char *archive = g_strconcat(absolute, ".tar.gz", NULL);
    g_autoptr(GPtrArray) command = strings_from_shell(
        "tar --owner=0 --group=0 --numeric-owner --transform=s,^,repro/, --force-local -cz");
    strings_addf(command, "--file=%s", archive);
    strings_add(command, "--");
    strings_extend(command, names);
    g_autofree char *output = process_ask(command, NULL, absolute);
    if (!output)
        die("tar could not write %s.", archive);
}

static void write_into(const char *folder, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    folder_make(parent, 0777);
    file_replace(path, text, g_str_has_suffix(name, ".sh") ? 0777 : 0666);
}

void report_write(const char *folder, json_t *report, const struct bundle *bundle, bool archive)
{
    g_autoptr(GPtrArray) names = strings_copy(bundle->names);
    g_autoptr(GPtrArray) texts =
        strings_copy(bundle->texts); /* these bytes were verified; JSON holds only UTF-8 */
    const json_t *sources = json_object_get(report, "sources");
    for (size_t i = names->len; i < json_array_size(sources); i++) {
        strings_add(names, json_get_text(json_array_get(sources, i), "name"));
        strings_add(texts, json_get_text(json_array_get(sources, i), "text"));
    }
    strings_add(names, "repro.sh");
    g_ptr_array_add(texts, report_script(report));
    strings_add(names, "report.md");
    g_ptr_array_add(texts, report_markdown(report));

    g_autoptr(json_t) before = read_manifest(folder);
    json_t *manifest = json_object();
    for (guint i = 0; i < names->len; i++) {
        json_t *sums = json_pack("[o]", json_take_text(checksum(strings_at(texts, i))));
        char *old = check_replaceable(folder, before, strings_at(names, i));
        if (old)
            json_array_append_new(sums, json_take_text(old));
        json_object_set_new(manifest, strings_at(names, i), sums);
    }
    for (void *entry = json_object_iter(before); entry;
         entry = json_object_iter_next(before, entry)) {
        const char *name = json_object_iter_key(entry);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *stale = strings_find(names, name) < 0 && path_is_within(path, folder)
                                     ? check_replaceable(folder, before, name)
                                     : NULL;
        if (stale)
            remove(path);
    }
    json_object_set_new(report, "checksums", manifest);
    g_autofree char *facts = json_format(report, true);
    write_into(folder, FACTS_FILE, facts);
    for (guint i = 0; i < names->len; i++)
        write_into(folder, strings_at(names, i), strings_at(texts, i));
    strings_add(names, FACTS_FILE);
    if (archive)
        write_archive(folder, names);
}
