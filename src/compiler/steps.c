#include "compiler/steps.h"

void steps_free(struct steps *steps)
{
    pipeline_free(steps->pipeline);
    g_ptr_array_unref(steps->talkative);
    g_clear_pointer(&steps->traced, g_ptr_array_unref);
    g_free(steps);
}
