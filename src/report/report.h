/* The result folder. All of it is made from one JSON object, the report, which docs/reports.md
 * describes. */
#pragma once

#include "source/bundle.h"

#include <jansson.h>

/* Fatal unless a result can go there without replacing a file that cureduce did not write, or that
 * was edited. */
void report_check_folder(const char *folder);
/* Writes the sources, repro.sh, report.md and report.json, and with `archive` FOLDER.tar.gz too. */
void report_write(const char *folder, json_t *report, const struct bundle *bundle, bool archive);

char *report_markdown(const json_t *report);
char *report_script(const json_t *report);
