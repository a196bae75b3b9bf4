/* Finds an nvcc command in one line of a log, whatever stands before and after it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct line_command {
    GPtrArray *words; /* from nvcc on; NULL if its quotes do not match */
    char *directory;  /* that the line changes to before, or NULL */
    bool translated;  /* it was for Windows */
    bool lacks_words; /* that a shell would have got from another program */
};

/* Returns whether there is one. */
bool line_command_find(struct line_command *found, const char *line);
void line_command_release(struct line_command *found);
