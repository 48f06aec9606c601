#pragma once

#include <string>
#include <vector>

#include <plimsoll/cli/invocation.h>
#include <plimsoll/formats/write/output_paths.h>

// The files that a command line reads and writes.
namespace plimsoll {

// Whether the flag's value is a file or folder that is read.
bool NamesInput(const Setting& setting);

// Lists the input files, with each folder expanded to the files read from it. Throws InputError.
std::vector<std::string> InputFilesOf(const Invocation& call);

std::vector<OutputPath> OutputsOf(const Invocation& call);

// Throws InputError if an output would overwrite an input, another output, or the file to which
// standard output is redirected.
void CheckOutputs(const Invocation& call);

}  // namespace plimsoll
