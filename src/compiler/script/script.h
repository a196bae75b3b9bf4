#pragma once

#include "compiler/compiler.h"

/* A test script in the manner of C-Vise, which stands for the whole build: it "fails" where it
 * exits with 0. */
extern const struct compiler script_compiler;
