#pragma once

#include "compiler/compiler.h"

/* Clang, on CUDA too, and GCC, where they are the compiler and not nvcc's host. */
extern const struct compiler clang_compiler, gcc_compiler;
