/* Moves another machine's paths to this one's. */
#pragma once

#include "compiler/command.h"

/* `maps` (optional) holds FROM=TO, where TO is absolute. The longest FROM wins. */
char *map_paths(const char *word, char **maps);
/* The same for each of a list, in place. */
void map_each(GPtrArray *words, char **maps);

/* A FROM=TO with which a missing file would be one under a `folder`; NULL if there is none. */
char *suggest_map(const char *missing, const char *folder);
