#pragma once

#include "compiler/compiler.h"

/* Names a kernel or variable that is to be instantiated, as nvrtcAddNameExpression() does. */
#define NAME_OPTION "--name-expression="

/* Its program is the library, which a helper loads. */
extern const struct compiler nvrtc_compiler;
