/* An oracle runs a candidate text and says how it fails. */
#pragma once

#include "base/edit.h"
#include "nvcc/xref.h"
#include "oracle/failure.h"

struct oracle {
    /* Thread-safe. Gives up after `seconds`, or when `*cancel` is set. */
    struct failure *(*probe)(struct oracle *oracle, const struct draft *draft, double seconds,
                             const atomic_bool *cancel);
    /* The same, but it goes on after the first error, so that the output tells of many. */
    struct failure *(*explain)(struct oracle *oracle, const struct draft *draft, double seconds);
    /* Optional, where those two end a run as soon as it looks like the failure: the same, to the run's end. */
    struct failure *(*confirm)(struct oracle *oracle, const struct draft *draft, const atomic_bool *cancel);
    /* Optional: what the front end does with a text (see nvcc/xref.h), or NULL. */
    struct trace *(*trace)(struct oracle *oracle, GBytes *text, double seconds);
    /* Optional: the drafts to come are made from this text. */
    void (*rebase)(struct oracle *oracle, GBytes *text);
    void (*free)(struct oracle *oracle);
    /* Two oracles with one name give the same verdicts. */
    char *name;
    bool slow; /* a probe costs far more than asking Clang */
};

static inline void oracle_free(struct oracle *oracle)
{
    if (oracle) {
        g_free(oracle->name);
        oracle->free(oracle);
    }
}
