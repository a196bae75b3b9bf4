#include "compiler/subject.h"

#include "base/text.h"

struct subject *subject_new(void)
{
    struct subject *subject = g_new0(struct subject, 1);
    subject->settings = settings_new();
    subject->recipe.executables = strings_new();
    subject->recipe.build.inputs = strings_new();
    subject->recipe.control.inputs = strings_new();
    return subject;
}

static void build_release(struct build *build)
{
    g_free(build->program);
    g_ptr_array_unref(build->inputs);
}

void subject_free(struct subject *subject)
{
    unit_release(&subject->unit);
    build_release(&subject->recipe.build);
    build_release(&subject->recipe.control);
    g_ptr_array_unref(subject->recipe.executables);
    g_clear_pointer(&subject->recipe.parts, g_ptr_array_unref);
    g_free(subject->recipe.run);
    g_free(subject->recipe.stage);
    json_decref(subject->recipe.launch);
    g_free(subject->recipe.signature);
    g_free(subject->recipe.checker);
    settings_release(&subject->settings);
    g_free(subject);
}

void build_set(struct build *build, const struct compiler *compiler, const char *program,
               GPtrArray *inputs)
{
    struct build changed = { compiler, g_strdup(program), inputs };
    build_release(build);
    *build = changed;
}
