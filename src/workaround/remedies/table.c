#include "workaround/remedies/remedy.h"

/* clang-format off */
#define REMEDIES(X) \
    X(name_parameters) \
    X(name_struct) \
    X(spell_out_auto) \
    X(static_constant) \
    X(parenthesize) \
    X(qualify_member) \
    X(equivalent_call) \
    X(name_type) \
    X(name_constant) \
    X(spell_out_name) \
    X(name_temporary) \
    X(if_for_conditional) \
    X(name_namespace) \
    X(functor_for_lambda) \
    X(define_outside) \
    X(opaque_concept) \
    X(hide_unused) \
    X(keep_from_inlining) \
    X(keep_from_unrolling) \
    X(give_own_address)
/* clang-format on */

#define DECLARE(name) extern const struct remedy name;
#define ADDRESS(name) &(name),

REMEDIES(DECLARE)

const struct remedy *const remedies[] = { REMEDIES(ADDRESS) NULL };

GPtrArray *amendments_for(const struct syntax *s, const bool *needed)
{
    return amendments_by(remedies, s, needed);
}
