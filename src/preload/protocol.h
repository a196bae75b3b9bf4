/* What cureduce and the library that it preloads into nvcc's tools say to each other.
 *
 * The library reports in lines on the tool's standard error, so that they keep their place in its
 * output:
 *
 *     <NOTE_MARK>TOOL WHAT DETAIL...
 *
 *     signal N FRAME...     a fatal signal
 *     overflow N FRAME...   the same from a stack overflow, with the frames that recur
 *     message 0 FRAME...    where the first internal error was written
 *     spin MS FRAME...      its CPU time, and the frames common to all samples of the last period
 *     cpu MS                its CPU time at its end
 *     open 0 NAME           a file was opened for writing (in a fork of a snapshot)
 *     fork 0                a fork of a snapshot has started
 *     exit N                and has ended
 *
 * A frame is a hexadecimal offset in the tool's own executable or libraries, innermost first.
 */
#pragma once

#include <limits.h>
#include <stdint.h>

#define NOTE_MARK "\001cureduce "

/* Names the input file. At its end the tool becomes a snapshot, and serves requests on standard
 * input. */
#define ENV_SNAPSHOT "CUREDUCE_SNAPSHOT"
/* A tool that opens a file of this name has its files written out when it crashes or spins. */
#define XREF_FILE "cureduce.xref"
/* The period of spin notes, in milliseconds of CPU time. */
#define ENV_SPIN "CUREDUCE_SPIN_MS"

/* Has GCC and Clang be watched too. */
#define ENV_WATCH_HOST "CUREDUCE_WATCH_HOST"

/* Names a folder of files that are read in place of others. Each is named after the device and the
 * inode of the one that it stands for. */
#define ENV_OVERLAY "CUREDUCE_OVERLAY"
#define OVERLAY_NAME "%jx-%jx"

enum { NOTE_FRAMES = 24, REQUEST_RUNGS = 16 };

/* The descriptors that come with a request. One socket for each rung follows. */
enum { REQUEST_INPUT, REQUEST_OUTPUT, REQUEST_LIFELINE, REQUEST_DESCRIPTORS };

/* Asks a snapshot to fork, and to read the rest of its input from REQUEST_INPUT. */
struct fork_request {
    uint32_t rung_count;
    uint32_t
        rungs[REQUEST_RUNGS]; /* rising offsets in that input at which to leave new snapshots */
    char stop_at[64];         /* exit instead of opening this file */
    char directory[PATH_MAX];
};
