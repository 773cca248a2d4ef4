// Definitions that Graft writes itself: structures from samples and schemas, and maps from names.
// Every text is in the standard layout. Failures throw Error.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/format.h"
#include "structures/library.h"

namespace graft::core {

struct Sample {
  std::shared_ptr<Input> input;  // it is never released, so it can be read again
  std::shared_ptr<const Format> format;
  // For the structure's `format` line, such as `csv(delimiter = ";")`. Empty: the format's name.
  std::string formatText;
};

struct ImportOptions {
  bool types = false;    // apply the types that the text looks like, rather than name them in comments
  unsigned threads = 0;  // 0: all that the process may use
  std::size_t batchBytes = std::size_t{128} << 10;
};

struct Imported {
  std::string text;  // of a structure
  std::vector<Diagnostic> warnings;
};

// One structure that all the samples fit. There is at least one.
Imported importSamples(const std::vector<Sample>& samples, const ImportOptions& options);

enum class SchemaKind { Xsd, JsonSchema };

// Which kind of schema the input is, by its name and first bytes; nothing for a sample.
std::optional<SchemaKind> schemaKind(Input& input);

// The structure that the schema at `path` describes. That file, and those that it refers to, are read only through
// `reader`. `root` names a global element or a definition; if it is empty, the schema must make the root evident.
Imported importSchema(SchemaKind kind, const std::string& path, const std::string& root,
                      const DefinitionReader& reader = readDefinitionFile);

struct ConvertOptions {
  ImportOptions import;
  std::string structure;  // the path of the inputs' structure; empty: import it from the inputs
  std::string loop;       // the path of the repeating element that gives the rows; empty: keep every loop
};

// To run it: `Library library(conversion.reader); checkMap(conversion.map, library, functions, mistakes)`.
struct Conversion {
  std::shared_ptr<const SourceText> map;
  DefinitionReader reader;  // gives the map and the structures that it names, and passes other paths on
  std::vector<Diagnostic> warnings;
};

// The definitions that copy the inputs.
Conversion planConversion(const std::vector<Sample>& inputs, const ConvertOptions& options,
                          const DefinitionReader& reader = readDefinitionFile);

// A map that fills `output` from the elements of `input` with matching names, and lists in comments the required
// elements that are left. It names the structures as seen from `mapPath`, where it is to be saved; an empty path stands
// for a file in the working folder.
std::string draftMap(const Structure& input, const Structure& output, const std::string& mapPath);

}  // namespace graft::core
