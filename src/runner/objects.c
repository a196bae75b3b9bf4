#include "runner/objects.h"

#include "base/files.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

struct objects {
    char *folder;
};

struct objects *objects_new(void)
{
    struct objects *objects = g_new(struct objects, 1);
    objects->folder = scratch_folder();
    return objects;
}

void objects_free(struct objects *objects)
{
    scratch_remove(objects->folder);
    g_free(objects);
}

static void hash_with_includes(GChecksum *hash, const struct bundle *bundle, guint index,
                               bool *seen)
{
    const char *text = strings_at(bundle->texts, index);
    seen[index] = true;
    g_checksum_update(hash, (const guchar *)text, (gssize)strlen(text) + 1);
    for (guint i = 0; i < bundle->names->len; i++) {
        g_autofree char *quoted = g_strdup_printf("\"%s\"", strings_at(bundle->names, i));
        if (!seen[i] && strstr(text, quoted))
            hash_with_includes(hash, bundle, i, seen);
    }
}

static char *object_path(const struct objects *objects, const struct invocation *compile,
                         const struct bundle *bundle)
{
    g_autoptr(GPtrArray) command = invocation_command(compile);
    g_autofree char *line = strings_to_shell(command);
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree bool *seen = g_new0(bool, bundle->names->len);
    g_checksum_update(hash, (const guchar *)line, -1);
    hash_with_includes(hash, bundle,
                       (guint)strings_find(bundle->names, strings_at(compile->inputs, 0)), seen);
    return g_strdup_printf("%s/%s.o", objects->folder, g_checksum_get_string(hash));
}

/* Returns NULL once `object` is there. What the compiler said is kept beside it. */
static struct outcome *make_object(const char *object, const struct invocation *compile,
                                   const char *folder, const struct patience *patience,
                                   GString *said)
{
    g_autofree char *log = g_strconcat(object, ".log", NULL);
    g_autofree char *before = file_exists(object) ? file_contents(log) : NULL;
    if (before) {
        g_string_append(said, before);
        return NULL;
    }
    g_autofree char *fresh = g_build_filename(folder, "fresh.o", NULL);
    g_autoptr(GPtrArray) flags = strings_copy(compile->flags);
    strings_addf(flags, "-o=%s", fresh);
    struct invocation to_fresh = *compile;
    to_fresh.flags = flags;
    g_autoptr(Outcome) outcome = compile->compiler->run(&to_fresh, folder, patience);
    if (outcome->kind != OUTCOME_SUCCESS)
        return g_steal_pointer(&outcome);
    g_string_append(said, outcome->output);
    file_replace(log, outcome->output, 0600);
    rename(fresh, object);
    return NULL;
}

struct outcome *objects_compile(struct objects *objects, const struct invocation *compile,
                                const struct bundle *bundle, const char *folder,
                                const struct patience *patience, GString *said, char **object)
{
    *object = object_path(objects, compile, bundle);
    return make_object(*object, compile, folder, patience, said);
}

struct outcome *objects_build(struct objects *objects, const struct invocation *invocation,
                              const struct bundle *bundle, const char *folder,
                              const struct patience *patience, GString *said)
{
    const struct compiler *compiler = invocation->compiler;
    g_autoptr(GPtrArray) compiling = compiler->object_flags(invocation->flags);
    g_assert(compiling);
    g_autoptr(GPtrArray) linked = strings_new();
    for (guint i = 0; i < invocation->inputs->len; i++) {
        const char *input = strings_at(invocation->inputs, i);
        if (g_path_is_absolute(input)) {
            strings_add(linked, input);
            continue;
        }
        g_autoptr(GPtrArray) one = strings_of(input, NULL);
        struct invocation compile = { compiler, invocation->program, compiling, one,
                                      invocation->conditions };
        char *object;
        struct outcome *failure =
            objects_compile(objects, &compile, bundle, folder, patience, said, &object);
        g_ptr_array_add(linked, object);
        if (failure)
            return failure;
    }
    g_autoptr(GPtrArray) linking =
        flags_with_role(compiler, invocation->flags, ~(unsigned)FLAG_LANGUAGE);
    struct invocation link = { compiler, invocation->program, linking, linked,
                               invocation->conditions };
    return compiler->run(&link, folder, patience);
}
