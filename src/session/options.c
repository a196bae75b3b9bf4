#include "session/options.h"

void options_release(struct options *options)
{
    const struct request *request = &options->request;
    char *strings[] = { options->folder,    options->database,   request->program,
                        request->signature, request->good_flags, request->good_program,
                        request->good,      request->run,        request->test };
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
        g_free(strings[i]);
    g_strfreev(options->toolkits);
}
