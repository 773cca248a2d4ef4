// The tools around maps: importing structures, drafting, checking and formatting definitions, and trying expressions.
// Everything here throws graft::Error when it fails.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "graft/graft.h"

namespace graft {

/// The text of a new definition, and what its reader should know.
struct Draft {
  std::string text;
  std::vector<Diagnostic> warnings;
};

struct ImportOptions {
  bool types = false;  ///< Infer numbers, dates and booleans from text, where no value changes by it.
  std::string root;    ///< For a schema: the element to start from.
  Settings settings;
};

/// A structure that fits all the samples, or that says what an XSD or a JSON Schema says.
GRAFT_API Draft importStructure(const std::vector<Input>& samples, const ImportOptions& options = {});

/// A map between two structure files, by matching names. It names them as seen from `mapPath`, where it is to be saved.
GRAFT_API Draft draftMap(const std::string& inputStructure, const std::string& outputStructure,
                         const std::string& mapPath);

/// The output structure of the map in that file, such as the one that `output NAME as FORMAT` implies.
GRAFT_API std::string outputStructureOf(const std::string& mapPath);

/// Checks a structure, map or job file, by its extension. Throws all its mistakes at once, and gives its warnings.
GRAFT_API std::vector<Diagnostic> checkFile(const std::string& path, const std::vector<HostFunction>& functions = {});

/// A definition in the standard layout, with its comments. The extension of `name` tells what kind it is.
GRAFT_API std::string formatText(const std::string& name, std::string text);

/// The text of each value of an expression that reads no input.
GRAFT_API std::vector<std::string> evaluate(const std::string& expression,
                                            const std::vector<HostFunction>& functions = {});

struct FunctionHelp {
  struct Example {
    std::string expression;
    std::string result;  ///< A line for each value.
  };

  std::string name;
  std::string family;     ///< logic, number, text, date, conversion, aggregate or context.
  std::string signature;  ///< "PadLeft(value, width[, fill])"
  std::string summary;
  std::vector<Example> examples;
};

/// Every built-in function, family by family.
GRAFT_API std::vector<FunctionHelp> listFunctions();
/// One of them, whatever the case of its name.
GRAFT_API FunctionHelp describeFunction(const std::string& name);

/// The files that Input::files reads for a file, folder or pattern, in order.
GRAFT_API std::vector<std::string> listFiles(const std::string& pattern);

/// The whole text of a definition file.
GRAFT_API std::string readText(const std::string& path);
/// Writes `text` as a run would: a file appears whole or not at all.
GRAFT_API void writeText(const Output& output, std::string_view text);

}  // namespace graft
