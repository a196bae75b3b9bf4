#include "compiler/nvcc/pipeline.h"

#include "base/text.h"

#include <string.h>

bool tool_runs_alone(const char *tool)
{
    return text_matches(tool, "\\A(cudafe\\+\\+|cicc|ptxas)\\z");
}

static void free_step(void *data)
{
    struct step *step = data;
    g_free(step->tool);
    g_ptr_array_unref(step->arguments);
    g_free(step);
}

static char *expand_variables(const struct pipeline *pipeline, const char *program)
{
    g_autofree char *name = text_capture(program, "\\A\\$(\\w+)");
    g_auto(GStrv) variables = name ? pipeline_environment(pipeline, NULL) : NULL;
    const char *value = name ? g_environ_getenv(variables, name) : NULL;
    return value ? g_strconcat(value, program + 1 + strlen(name), NULL) : g_strdup(program);
}

static void add_step(struct pipeline *pipeline, const char *line)
{
    g_autoptr(GPtrArray) arguments = strings_from_shell(line);
    if (!arguments || arguments->len == 0 || text_matches(line, "\\A(--|rm )"))
        return;
    g_autofree char *program = arguments->pdata[0];
    arguments->pdata[0] = expand_variables(pipeline, program);
    char *tool =
        text_capture(program, "(?:\\A|/)(cudafe\\+\\+|cicc|ptxas|nvlink|fatbinary|bin2c)\\z");
    struct step *step = g_new(struct step, 1);
    *step = (struct step){ tool ? tool : g_strdup(TOOL_HOST), g_steal_pointer(&arguments) };
    g_ptr_array_add(pipeline->steps, step);
}

struct pipeline *pipeline_parse(const char *output)
{
    struct pipeline *pipeline = g_new(struct pipeline, 1);
    *pipeline = (struct pipeline){ g_ptr_array_new_with_free_func(free_step), strings_new() };
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!g_str_has_prefix(*line, "#$ "))
            continue;
        if (text_matches(*line + 3, "\\A\\w+="))
            strings_add(pipeline->variables, *line + 3);
        else
            add_step(pipeline, *line + 3);
    }
    return pipeline;
}

struct pipeline *pipeline_of_one(const char *program, const GPtrArray *arguments)
{
    g_autoptr(GPtrArray) command = strings_copy(arguments);
    g_ptr_array_insert(command, 0, g_strdup(program));
    g_autofree char *line = strings_to_shell(command);
    struct pipeline *pipeline = pipeline_parse("");
    add_step(pipeline, line);
    return pipeline;
}

void pipeline_free(struct pipeline *pipeline)
{
    if (!pipeline)
        return;
    g_ptr_array_unref(pipeline->steps);
    g_ptr_array_unref(pipeline->variables);
    g_free(pipeline);
}

char *pipeline_strip(const char *output)
{
    return text_replace(output, "^(#\\$ |# --error ).*\\n", "");
}

const struct step *pipeline_last(const struct pipeline *pipeline)
{
    return pipeline->steps->len ? pipeline->steps->pdata[pipeline->steps->len - 1] : NULL;
}

const struct step *pipeline_back_to(const struct pipeline *pipeline, const struct step *from,
                                    const char *tool)
{
    bool reached = false;
    for (guint i = pipeline->steps->len; i-- > 0;) {
        const struct step *step = pipeline->steps->pdata[i];
        reached |= step == from;
        if (reached && strcmp(step->tool, tool) == 0)
            return step;
    }
    return NULL;
}

char **pipeline_environment(const struct pipeline *pipeline, char **environment)
{
    for (guint i = 0; i < pipeline->variables->len; i++) {
        g_auto(GStrv) setting = g_strsplit(strings_at(pipeline->variables, i), "=", 2);
        environment = g_environ_setenv(environment, setting[0], setting[1], TRUE);
    }
    return environment;
}

const char *step_value(const struct step *step, const char *option)
{
    for (guint i = 1; i < step->arguments->len; i++) {
        const char *word = strings_at(step->arguments, i);
        if (strcmp(word, option) == 0 && i + 1 < step->arguments->len)
            return strings_at(step->arguments, i + 1);
        if (g_str_has_prefix(word, option) && word[strlen(option)] == '=')
            return word + strlen(option) + 1;
    }
    return NULL;
}

const char *step_input(const struct step *step)
{
    bool reads_ptx = strcmp(step->tool, "ptxas") == 0;
    for (guint i = step->arguments->len; i-- > 1;)
        if (g_str_has_suffix(strings_at(step->arguments, i), reads_ptx ? ".ptx" : ".ii"))
            return strings_at(step->arguments, i);
    return NULL;
}
