/* Whether a treatment has arrived in the files as it was meant. Main thread only. */
#pragma once

#include "workaround/site.h"

enum arrival {
    NOT_AS_MEANT,
    AS_MEANT,
    WITH_OTHER_STRINGS, /* as meant, but a macro makes a string of some of it */
};

/* `amended` is the unit that the files give with the treatment carried to them IN_CHECK. It must be
 * the site's unit with the treatment. An edit of a macro reaches all its uses, so there may be more
 * changes, but only such as the same remedies propose there. */
enum arrival arrival_of(const struct site *site, const struct treatment *treatment,
                        GBytes *amended);
