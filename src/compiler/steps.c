#include "compiler/steps.h"

void steps_free(struct steps *steps)
{
    pipeline_free(steps->pipeline);
    g_ptr_array_unref(steps->talkative);
    g_ptr_array_unref(steps->traced);
    g_free(steps);
}
