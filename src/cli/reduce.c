/* cureduce FILE, and cureduce --check */
#include "cli/cli.h"

#include "base/json.h"
#include "base/message.h"
#include "base/stop.h"

static const char summary_text[] =
    "Reduces a program that makes nvcc fail to a few lines that fail in the same way.\n\n"
    "  cureduce crash.cu --signature scope_stk.c         runs nvcc -c crash.cu\n"
    "  cureduce crash.cu -- -std=c++20 -arch=sm_90       after --, flags for nvcc\n"
    "  cureduce -- nvcc -Iinc -x cu -c a.cpp -o a.o      or a whole command from a build log\n\n"
    "Subcommands, each with its own --help: log, show, export, resume, triage, capture.\n"
    "Exit status: 0 a verified result was written, 1 the input does not fail as asked,\n"
    "2 bad usage or environment, 128+N ended by signal N.";

/* Values are taken as file names, so that they stay the bytes that were given. */
#define TEXT G_OPTION_ARG_FILENAME
#define SWITCH G_OPTION_ARG_NONE

static void check_options(const struct options *options)
{
    if (options->files->len == 0 && options->words->len == 0)
        die("give a source file, or a command after --. See --help.");
    if (options->signature && !*options->signature)
        die("--signature is empty. Leave it out to have the failure detected.");
    if (options->good && (options->good_flags || options->good_nvcc))
        die("--good is a whole command, so it cannot go with --good-flags or --good-nvcc.");
    if (options->test &&
        (options->run || options->good || options->good_flags || options->good_nvcc || options->signature))
        die("--test alone decides what is interesting, so it cannot go with --run, --signature or a control.");
}

int run_reduce(int argc, char **argv)
{
    struct options o = { .report = show_progress };
    g_autofree char *workers = NULL, *time_limit = NULL, *timeout = NULL, *memory = NULL;
    gboolean json = FALSE, check = FALSE, version = FALSE;
    const GOptionEntry entries[] = {
        { "signature", 0, 0, TEXT, &o.signature, "What the output must hold, as text or a PCRE2 pattern", "TEXT" },
        { "output", 'o', 0, TEXT, &o.folder, "The result folder (NAME.repro)", "DIR" },
        { "db", 0, 0, TEXT, &o.database, "The history (NAME.cureduce.db)", "FILE" },
        { "jobs", 'j', 0, TEXT, &workers, "Probes at a time (the cores, as far as memory allows)", "N" },
        { "nvcc", 0, 0, TEXT, &o.nvcc, "The compiler (the command's own, $NVCC, $CUDACXX, PATH)", "PATH" },
        { "time-limit", 0, 0, TEXT, &time_limit, "Stop then, with the best verified result so far", "SECONDS" },
        { "json", 0, 0, SWITCH, &json, "Print one summary object", NULL },
        { "check", 0, 0, SWITCH, &check,
          "Only identify the failure, and ask Clang's opinion; with --db, save it for `resume`", NULL },
        { "keep-names", 0, 0, SWITCH, &o.keep_names, "Do not rename identifiers", NULL },
        { "keep-includes", 0, 0, SWITCH, &o.keep_includes, "Keep #include <...> lines; reduce only your own code",
          NULL },
        { "allow-invalid", 0, 0, SWITCH, &o.allow_invalid, "Let the result be code that Clang rejects", NULL },
        { "no-snapshots", 0, 0, SWITCH, &o.no_snapshots, "Start the failing tool anew for each probe", NULL },
        { "timeout", 0, 0, TEXT, &timeout, "A compile that takes longer is a hang (300)", "SECONDS" },
        { "memory", 0, 0, TEXT, &memory, "A tool that takes more has run away (8G, less if less is free)", "SIZE" },
        { "good-flags", 0, 0, TEXT, &o.good_flags, "Control: with these flags too, it must succeed", "FLAGS" },
        { "good-nvcc", 0, 0, TEXT, &o.good_nvcc, "Control: with this nvcc it must succeed", "PATH" },
        { "good", 0, 0, TEXT, &o.good, "Control: this command must succeed", "COMMAND" },
        { "run", 0, 0, TEXT, &o.run, "Run this after the build; the failure is its status and output", "COMMAND" },
        { "test", 0, 0, TEXT, &o.test, "Let a C-Vise script decide: exit 0 is interesting", "SCRIPT" },
        { "toolkit", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o.toolkits,
          "Try the result on this release too (repeatable)", "PATH" },
        { "archive", 0, 0, SWITCH, &o.archive, "Also pack the result as DIR.tar.gz", NULL },
        { "version", 0, 0, SWITCH, &version, "Print the version", NULL },
        { 0 },
    };
    struct arguments arguments =
        parse_arguments(argc, argv, "[FILE...] [-- FLAGS | -- COMMAND]", summary_text, entries);
    int status = 0;
    if (version) {
        print_text("cureduce " PACKAGE_VERSION "\n");
    } else {
        o.files = arguments.before;
        o.words = arguments.after;
        o.workers = (int)MIN(positive_integer("-j", workers), 1024);
        o.timeout = positive_number("--timeout", timeout);
        o.memory = memory_size("--memory", memory);
        check_options(&o);
        stop_watch(positive_number("--time-limit", time_limit));
        g_autoptr(json_t) summary = summary_new(json);
        status = check ? job_check(&o, summary) : job_reduce(&o, summary);
        if (json)
            print_json(summary);
    }
    arguments_release(&arguments);
    options_release(&o);
    return status;
}
