#include "unit.h"

#include "syntax/lexer.h"
#include "syntax/sections.h"

#include <signal.h>

GBytes *text_of(const char *source)
{
    GString *text = g_string_new(NULL);
    section_open(text, "repro.cu");
    normal_append_source(text, source, DIALECT_CXX);
    return g_string_free_to_bytes(text);
}

char *source_path(const char *relative)
{
    return g_build_filename(SOURCE_TREE, relative, NULL);
}

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN);
    g_test_init(&argc, &argv, NULL);
    add_syntax_tests();
    add_edit_tests();
    add_command_tests();
    add_failure_tests();
    add_reducer_tests();
    add_guess_tests();
    add_cache_tests();
    add_engine_tests();
    return g_test_run();
}
