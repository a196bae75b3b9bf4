/* A problem: a subject, and the failure that it must go on showing. It is all of a reduction that
 * never changes, and a database holds it whole, so that it needs no original tree. Thread-safe. */
#pragma once

#include "compiler/compiler.h"
#include "predicate/predicate.h"

/* What the user allows a result to be. */
struct wishes {
    gboolean keep_names, keep_includes, allow_invalid;
};

struct problem {
    char *name; /* for the default folder */
    struct subject *subject;
    struct toolkit toolkit;
    struct conditions conditions;
    struct wishes wishes;
    struct outcome *failure;
    struct predicate predicate;
    int runs, failures; /* of the original */
    double seconds;     /* that one of those took */
};

/* Takes over `subject`. */
struct problem *problem_new(const char *name, const struct observation *observation,
                            struct subject *subject, struct wishes wishes);
void problem_free(struct problem *problem);
typedef struct problem Problem;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Problem, problem_free)

static inline const struct recipe *problem_recipe(const struct problem *problem)
{
    return &problem->subject->recipe;
}

static inline const struct compiler *problem_compiler(const struct problem *problem)
{
    return problem->subject->recipe.build.compiler;
}

/* The text that it begins with. */
static inline GBytes *problem_source(const struct problem *problem)
{
    return problem->subject->unit.text;
}

/* Whether the compiler puts a prelude of its own before a text whose prelude section stands for
 * that. */
bool problem_gets_prelude(const struct problem *problem);
/* Whether Clang must find each step no worse. A script alone decides what it wants. */
static inline bool problem_is_guarded(const struct problem *problem)
{
    return !problem->wishes.allow_invalid && problem->failure->kind != OUTCOME_SCRIPT;
}
/* The form of a unit for a compiler that puts none there. */
static inline enum form problem_plain_form(const struct problem *problem)
{
    return problem_compiler(problem)->is_self_contained ? FORM_WHOLE : FORM_BARE;
}
/* Its build with these flags; and the same with the toolkit's driver, for questions. They borrow
 * all. */
struct invocation problem_build(const struct problem *problem, const GPtrArray *flags);
struct invocation problem_driver(const struct problem *problem, const GPtrArray *flags);
/* Whether all that the control adds is the linking of device code across several sources. */
bool problem_lacks_linking(const struct problem *problem, const struct settings *settings);
/* A recursion that is merely deep is reduced until it barely overflows the stack, and how much of
 * that a tool uses varies from run to run. So it is scrubbed and verified with this, a sixteenth
 * less. For another failure it is 0. */
size_t problem_tight_stack(const struct problem *problem);
/* About how long it takes to verify the text that it begins with. */
double problem_whole_seconds(const struct problem *problem);
