#include "runner/recipe.h"

#include "base/json.h"
#include "base/text.h"

void recipe_init(struct recipe *recipe)
{
    g_autoptr(json_t) nothing = json_object();
    recipe_from_json(recipe, nothing);
}

static void invocation_release(struct invocation *invocation)
{
    g_free(invocation->program);
    g_ptr_array_unref(invocation->flags);
    g_ptr_array_unref(invocation->inputs);
}

void recipe_release(struct recipe *recipe)
{
    invocation_release(&recipe->build);
    invocation_release(&recipe->control);
    g_free(recipe->run);
    g_free(recipe->script);
    g_free(recipe->signature);
    g_free(recipe->sanitizer);
    g_ptr_array_unref(recipe->includes);
}

static json_t *invocation_to_json(const struct invocation *invocation)
{
    return json_pack("{so sb so so}", "program", json_text(invocation->program), "is_nvcc",
                     invocation->is_nvcc, "flags", json_from_strings(invocation->flags), "inputs",
                     json_from_strings(invocation->inputs));
}

json_t *recipe_to_json(const struct recipe *recipe)
{
    return json_pack("{so so so so so so so}", "build", invocation_to_json(&recipe->build),
                     "control", invocation_to_json(&recipe->control), "run", json_text(recipe->run),
                     "script", json_text(recipe->script), "signature", json_text(recipe->signature),
                     "sanitizer", json_text(recipe->sanitizer), "includes",
                     json_from_strings(recipe->includes));
}

static char *optional_text(const json_t *json, const char *key)
{
    return g_strdup(json_string_value(json_object_get(json, key)));
}

static struct invocation invocation_from_json(const json_t *json)
{
    return (struct invocation){ optional_text(json, "program"), json_get_flag(json, "is_nvcc"),
                                json_get_strings(json, "flags"), json_get_strings(json, "inputs") };
}

void recipe_from_json(struct recipe *recipe, const json_t *json)
{
    *recipe = (struct recipe){ .build = invocation_from_json(json_object_get(json, "build")),
                               .control = invocation_from_json(json_object_get(json, "control")),
                               .run = optional_text(json, "run"),
                               .script = optional_text(json, "script"),
                               .signature = optional_text(json, "signature"),
                               .sanitizer = optional_text(json, "sanitizer"),
                               .includes = json_get_strings(json, "includes") };
}

GPtrArray *invocation_arguments(const struct invocation *invocation, const struct bundle *bundle)
{
    GPtrArray *arguments = strings_copy(invocation->flags);
    if (bundle->form == FORM_BARE && invocation->is_nvcc)
        strings_add(arguments, NO_PRELUDE_FLAG);
    for (guint i = 0; i < invocation->inputs->len; i++) {
        const char *input = strings_at(invocation->inputs, i);
        if (g_path_is_absolute(input) || strings_find(bundle->names, input) >= 0)
            strings_add(arguments, input);
    }
    return arguments;
}
