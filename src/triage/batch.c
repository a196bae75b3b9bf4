#include "triage/batch.h"

#include "base/json.h"

#include <string.h>

const char *const stage_names[] = { "check", "reduce", "patch" };

char *job_file(const struct batch *batch, const json_t *job, const char *name)
{
    return g_build_filename(batch->work, json_get_text(job, "id"), name, NULL);
}

char *job_outcome_path(const struct batch *batch, const json_t *job, enum stage_of_triage stage)
{
    g_autofree char *name = g_strconcat(stage_names[stage], ".json", NULL);
    return job_file(batch, job, name);
}

json_t *job_outcome(const struct batch *batch, const json_t *job, enum stage_of_triage stage)
{
    g_autofree char *path = job_outcome_path(batch, job, stage);
    return json_load_file(path, 0, NULL);
}

bool is_of_this_run(const struct batch *batch, const json_t *outcome)
{
    return strcmp(json_get_text(outcome, "run"), json_get_text(batch->facts, "run")) == 0;
}

const json_t *bug_named(const json_t *bugs, const char *name)
{
    for (size_t i = 0; i < json_array_size(bugs); i++)
        if (strcmp(json_get_text(json_array_get(bugs, i), "bug"), name) == 0)
            return json_array_get(bugs, i);
    return NULL;
}
