/* The front end's cross-reference listing (--xref). */
#pragma once

#include "compiler/trace.h"

/* The tool read `skipped_lines` before `text`, and its messages name the lines (int) in `reported`.
 */
struct trace *xref_read(const char *listing, const GArray *reported, GBytes *text,
                        int skipped_lines);
