/* A recipe: the commands that make a bundle fail, run cold as repro.sh runs them. Thread-safe. */
#pragma once

#include "compiler/nvcc/toolchain.h"
#include "source/bundle.h"

/* What the build is called when it is to be run. */
#define PROGRAM_NAME "repro"

struct invocation {
    char *program; /* NULL: there is none */
    bool is_nvcc;
    GPtrArray *flags;
    GPtrArray
        *inputs; /* names in a bundle, in order, or absolute paths of files that are only linked */
};

struct recipe {
    struct invocation build;
    struct invocation control; /* must succeed wherever the build fails */
    char *run;                 /* a shell command that follows each, or NULL */
    char *script;              /* the user's test, in place of all that; or NULL */
    char *signature;           /* for `run`: the output that counts; or NULL */
    char *sanitizer;     /* compute-sanitizer, which the control's run must pass too; or NULL */
    GPtrArray *includes; /* see bundle_make() */
};

void recipe_init(struct recipe *recipe);
void recipe_release(struct recipe *recipe);
json_t *recipe_to_json(const struct recipe *recipe);
void recipe_from_json(struct recipe *recipe, const json_t *json);

/* The arguments for a bundle, without the inputs that it no longer has. */
GPtrArray *invocation_arguments(const struct invocation *invocation, const struct bundle *bundle);

/* Objects that were compiled before, by the text and flags that made them. */
struct objects *objects_new(void);
void objects_free(struct objects *objects);

struct attempt {
    const struct toolchain *toolchain;
    const struct recipe *recipe;
    const struct invocation *invocation; /* the recipe's build or control, or a variation */
    const struct patience *patience;     /* NULL: the toolchain's time limit */
    struct objects *objects; /* optional: compile each source apart, unless it is there */
};

/* Builds a bundle in a fresh folder, and runs it if the recipe says so. */
struct outcome *recipe_attempt(const struct attempt *attempt, const struct bundle *bundle);
/* Runs the recipe's `run` in a folder that holds the program. */
struct outcome *recipe_run_program(const struct attempt *attempt, const char *folder,
                                   const char *build_output);
