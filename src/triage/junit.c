/* junit.xml. A bug is a failure and an unchecked job an error. Known bugs and the user's own errors
 * are skipped. */
#include "triage/batch.h"

#include "base/json.h"
#include "base/text.h"
#include "triage/markup.h"

struct suite {
    struct document *cases;
    int tests, failures, errors, skipped;
};

static void add_failure(struct suite *suite, const json_t *bug)
{
    const json_t *report = json_object_get(bug, "report");
    const char *name = json_get_text(bug, "bug"), *title = json_get_text(bug, "title");
    suite->failures++;
    write_markup(suite->cases, "<failure type=\"%s\" message=\"%s\">%s\n", name, title, title);
    if (json_is_object(report)) {
        g_autoptr(GPtrArray) words = json_get_strings(report, "command");
        g_autofree char *command = strings_to_shell(words);
        const char *source =
            json_get_text(json_array_get(json_object_get(report, "sources"), 0), "text");
        write_markup(suite->cases, "\n%s\n%s\n\nSee %s/report.md.\n",
                     json_get_flag(report, "finished") ? source : "", command, name);
    }
    write_markup(suite->cases, "</failure>");
}

static void add_job(struct suite *suite, const json_t *job, const json_t *bug)
{
    const char *class = json_get_text(job, "class"), *reason = json_get_text(job, "reason");
    suite->tests++;
    write_markup(suite->cases, "  <testcase classname=\"nvcc\" name=\"%s [%.8s]\">",
                 json_get_text(job, "name"), json_get_text(job, "id"));
    if (json_get_flag(bug, "known")) {
        suite->skipped++;
        write_markup(suite->cases, "<skipped message=\"known bug %s: %s %s\"/>",
                     json_get_text(bug, "bug"), json_get_text(bug, "title"),
                     json_get_text(bug, "note"));
    } else if (bug) {
        add_failure(suite, bug);
    } else if (*reason) {
        suite->errors++;
        write_markup(suite->cases, "<error message=\"%s\">not checked: %s</error>", reason, reason);
    } else if (strcmp(class, "ordinary error") == 0) {
        suite->skipped++;
        write_markup(suite->cases, "<skipped message=\"%s\"/>", class);
    }
    write_markup(suite->cases, "</testcase>\n");
}

static void add_passing(struct suite *suite, const char *name, const char *more)
{
    suite->tests++;
    write_markup(suite->cases, "  <testcase classname=\"nvcc\" name=\"%s%s\"></testcase>\n", name,
                 more);
}

char *results_junit(const json_t *results)
{
    const json_t *jobs = json_object_get(results, "jobs"),
                 *known = json_object_get(results, "known");
    g_autoptr(Document) cases = document_new("junit.xml", DOCUMENT_PROSE);
    struct suite suite = { .cases = cases };
    for (size_t i = 0; i < json_array_size(jobs); i++) {
        const json_t *job = json_array_get(jobs, i);
        add_job(&suite, job,
                bug_named(json_object_get(results, "bugs"), json_get_text(job, "bug")));
    }
    for (size_t i = 0; i < json_array_size(known); i++)
        if (strcmp(json_get_text(json_array_get(known, i), "state"), "fixed") == 0)
            add_passing(&suite, json_get_text(json_array_get(known, i), "bug"), " is fixed");
    if (suite.tests == 0) /* Jenkins fails a build whose report has no test */
        add_passing(&suite, "no compile failed", "");
    return g_strdup_printf(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"" GENERATOR
        "\" tests=\"%d\" failures=\"%d\" errors=\"%d\" skipped=\"%d\">\n%s</testsuite>\n",
        suite.tests, suite.failures, suite.errors, suite.skipped, cases->text->str);
}
