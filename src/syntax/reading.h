/* The phases of syntax_parse(), in order. */
#pragma once

#include "syntax/syntax.h"

/* Pairs ( [ and {, then the angle brackets. Learns which names are templates on the way. */
void match_brackets(struct syntax *s);
/* Builds the nodes, and learns the other roles. */
void parse_nodes(struct syntax *s);
