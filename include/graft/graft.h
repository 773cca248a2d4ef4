// Graft as a library: compile a map once, and run it as often as you like, from any number of threads.
//
//   const graft::Map map = graft::Map::fromFile("maps/readings.map");
//   const std::string result = map.transform(message);
//
// Everything here throws graft::Error when it fails. An exception from one of your callbacks comes out unchanged.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "graft/errors.h"

namespace graft {

GRAFT_API std::string_view version();

// ---- Where data comes from and goes to ----

/// One document, or for `files` several. gzip is undone on the way.
struct GRAFT_API Input {
  enum class Kind { Files, File, Memory, Reader };
  /// Fills up to `size` bytes and gives their number, which is 0 only at the end.
  using Reader = std::function<std::size_t(char* into, std::size_t size)>;

  static Input file(std::string path);
  /// A file, or a folder or a pattern such as "in/*.csv", whose files are read in the order of their names.
  static Input files(std::string pattern);
  /// The bytes are not copied, and must outlive the run.
  static Input memory(std::string_view bytes, std::string name = "<memory>");
  static Input stream(std::istream& stream, std::string name = "<stream>");
  static Input reader(Reader read, std::string name = "<stream>");
  static Input standardInput();

  /// This input in a format, such as "json" or "csv(delimiter = ';')".
  Input as(std::string format) &&;

  Kind kind = Kind::File;
  std::string name;    ///< The path, or the name that messages show.
  std::string format;  ///< If empty: by the name's extension, else the structure's, else by the first bytes.
  std::string_view bytes;
  Reader read;
};

/// Where a result goes. Files and memory change only if the whole run succeeds; streams get bytes as they are made.
struct GRAFT_API Output {
  enum class Kind { File, Memory, Writer };
  using Writer = std::function<void(std::string_view bytes)>;

  /// A path that ends in ".gz" is compressed. For a branch that repeats, a path with fields, such as "out/{@id}.xml",
  /// makes a file of each occurrence; `{{` and `}}` then stand for braces.
  static Output file(std::string path);
  /// Replaces the string's content.
  static Output memory(std::string& into);
  static Output stream(std::ostream& stream);
  static Output writer(Writer write);
  static Output standardOutput();

  /// This output in a format, such as "xml(indent = false)".
  Output as(std::string format) &&;
  /// This output for one child of the output root, as a document of its own.
  Output of(std::string branch) &&;
  /// This file with rows added at its end, for CSV and JSON Lines.
  Output appending() &&;

  Kind kind = Kind::File;
  std::string name;    ///< The path.
  std::string format;  ///< If empty: by the name's extension, else the structure's, else the input's.
  std::string branch;  ///< If empty: the whole output.
  bool append = false;
  bool fields = true;  ///< Whether braces in the path can be fields. Clear it for a path that is made from data.
  std::string* into = nullptr;
  Writer write;
};

// ---- Running ----

using Parameters = std::map<std::string, std::string>;

/// Reads `name=value` lines. `#` starts a comment line.
GRAFT_API Parameters readParameters(const std::string& path);

/// What a run may use. None of it changes the result.
struct Settings {
  unsigned threads = 0;        ///< 0: all that the process may use. A small input starts none.
  std::size_t memory = 0;      ///< Bytes of held data, past which it goes to disk. 0: a quarter of what there is.
  std::size_t batchBytes = 0;  ///< How much input a thread takes at a time. 0: the default.
  const std::atomic<bool>* cancel = nullptr;  ///< Once this is true, the run ends with Fault::Cancelled.
};

/// A record that had a data error, and was left out.
struct Reject {
  Diagnostic error;
  std::string record;  ///< Its source text.
};

struct Progress {
  std::uint64_t records = 0;
  std::uint64_t bytes = 0;
  std::optional<std::uint64_t> totalBytes;  ///< Unknown for a stream.
};

struct Report {
  std::uint64_t read = 0;  ///< Records.
  std::uint64_t rejected = 0;
  std::vector<std::pair<std::string, std::uint64_t>> written;  ///< By branch.
  std::vector<Diagnostic> warnings;
  double seconds = 0;
};

GRAFT_API std::string toJson(const Report& report);

/// A piece of a file that can be mapped alone. See Map::split.
struct Part {
  std::uint64_t begin = 0;  ///< Bytes [begin, end) of the file.
  std::uint64_t end = 0;
  std::uint32_t line = 1;
  std::string opening;  ///< What makes those bytes a whole document.
  std::string closing;
};

/// A lookup input in memory. Copies share it, and it serves any number of runs of the Map that loaded it, also at once.
class Lookup {
 public:
  struct State;
  std::shared_ptr<const State> state;
};

struct RunOptions {
  Parameters parameters;
  /// By name, without `$`. One that is not here is read from its default file, on every run.
  std::map<std::string, Lookup> lookups;
  /// With either of these, a record with a data error is set aside, and the result is that of the input without it.
  /// `rejects` gets them as JSON Lines.
  std::optional<Output> rejects;
  std::function<void(const Reject&)> onReject;
  /// Gets the Report as JSON. As a file, it appears together with the other outputs, so not if the run fails.
  std::optional<Output> report;
  bool validate = false;  ///< Also check the parts of the input that the map does not read.
  /// Called between batches, by one thread at a time. It starts again if the input needs a second pass.
  std::function<void(const Progress&)> onProgress;
  std::optional<Part> part;  ///< Map only this piece of the one input.
  Settings settings;
};

// ---- Functions of your own ----

/// Container: an element that holds only other elements. Any: known only when the map runs.
enum class ValueType { Container, Any, String, Int32, Int64, Decimal, Double, Boolean, Date, Time, DateTime };

/// No value, or a value. Decimals are text with all their digits, and dates and times are ISO 8601 text.
using Scalar = std::variant<std::monostate, std::string, std::int64_t, double, bool>;

struct HostFunction {
  std::string name;
  std::vector<ValueType> parameters;  ///< Arguments are converted to these. Any of them may have no value.
  ValueType result = ValueType::String;
  /// Called from many threads at once, in no set order, and perhaps twice for one record. A std::exception that it
  /// throws becomes a data error at the record.
  std::function<Scalar(const std::vector<Scalar>& arguments)> call;
  std::string summary;
};

// ---- Maps ----

/// The texts that a map consists of: itself, its structures and the files that it uses.
struct Definitions {
  std::string map;                           ///< The map's path among `texts`.
  std::map<std::string, std::string> texts;  ///< By path, such as "orders.structure".
};

/// An element of the output, with its type.
struct Field {
  std::string name;  ///< As in the map: "id", "@id", "cbc:ID", or "*" for any name.
  ValueType type = ValueType::Container;
  std::optional<int> scale;
  bool optional = false;
  bool nullable = false;
  bool repeats = false;
  bool list = false;            ///< Its one child repeats, and JSON shows it as a bare array.
  std::vector<Field> children;  ///< Where a recursive type meets itself again, the Field is Any and has none.
};

struct LookupInfo {
  std::string name;
  std::optional<std::string> defaultFile;  ///< From the working folder. It may be a pattern.
};

struct ParameterInfo {
  std::string name;
  ValueType type = ValueType::String;
  bool required = false;
};

/// A checked map. It never changes; copies are cheap and share it.
class GRAFT_API Map {
 public:
  static Map fromFile(const std::string& path, const std::vector<HostFunction>& functions = {});
  /// Reads no definition from disk.
  static Map fromTexts(const Definitions& definitions, const std::vector<HostFunction>& functions = {});

  /// Reads the inputs in turn, once for all the outputs.
  Report run(const std::vector<Input>& inputs, const std::vector<Output>& outputs,
             const RunOptions& options = {}) const;
  /// From one document in memory to the whole output, in the formats of the two structures.
  std::string transform(std::string_view document, const RunOptions& options = {}) const;
  Lookup loadLookup(const std::string& name, const std::vector<Input>& inputs, const Settings& settings = {}) const;

  const std::vector<Diagnostic>& warnings() const;
  /// In plain words: what streams, what is held in memory and why, and each statement's tree of functions.
  std::string explain() const;
  std::vector<ParameterInfo> parameters() const;
  std::vector<LookupInfo> lookups() const;
  /// The children of the output root.
  std::vector<std::string> branches() const;
  /// The root of the document that an Output for `branch` gets: the output root if `branch` is empty, the branch if it
  /// is single, and the output root with only that child if it repeats.
  Field shape(const std::string& branch = {}) const;
  /// The name of the format that the output's structure gives, or "" if it gives none.
  std::string outputFormat() const;
  /// What fromTexts needs to make this map again, elsewhere.
  Definitions definitions() const;

  /// Why mapping a file's parts, or `severalFiles`, one by one would not give the result of mapping them together: a
  /// sentence for each reason, such as a sort or a total. None if it would.
  std::vector<std::string> needsWholeInput(const std::string& branch = {}, bool severalFiles = false) const;
  /// Pieces of about `partBytes` that together hold each record once. None if the input cannot be cut by bytes.
  std::vector<Part> split(const Input& input, std::uint64_t partBytes) const;

  struct State;
  explicit Map(std::shared_ptr<const State> state) : state_(std::move(state)) {}

 private:
  std::shared_ptr<const State> state_;
};

// ---- Without a map ----

struct ConvertOptions {
  std::string structure;  ///< A structure file. If empty, the structure is inferred from the inputs.
  bool types = false;     ///< Infer numbers, dates and booleans from text, where no value changes by it.
  std::string loop;       ///< The path of the element that makes a table's rows.
  RunOptions run;
};

/// Writes the inputs' data in the output's format.
GRAFT_API Report convert(const std::vector<Input>& inputs, const Output& output, const ConvertOptions& options = {});

/// Passes each violation of the structure in that file to `onViolation`, in order. Gives the number of records read.
GRAFT_API std::uint64_t validate(const std::string& structure, const std::vector<Input>& inputs,
                                 const std::function<void(const Diagnostic&)>& onViolation,
                                 const Settings& settings = {});

// ---- Jobs ----

/// What one step of a job did, over all the times that it ran.
struct StepReport {
  Place place;
  std::string step;  ///< Such as "run customers", "convert" or "move".
  std::uint64_t times = 0;
  Report totals;
};

struct JobReport {
  std::vector<StepReport> steps;  ///< In the job file's order.
  double seconds = 0;
};

GRAFT_API std::string toJson(const JobReport& report);

struct JobOptions {
  Parameters parameters;
  /// Called as warnings arise, by one thread at a time. They are in the report too.
  std::function<void(const Diagnostic&)> onWarning;
  Settings settings;
};

/// A checked job, with its maps compiled. It never changes; copies are cheap and share it.
class GRAFT_API Job {
 public:
  static Job fromFile(const std::string& path, const std::vector<HostFunction>& functions = {});
  /// Runs the steps in order, and stops at the first that fails.
  JobReport run(const JobOptions& options = {}) const;
  /// Those of its maps.
  const std::vector<Diagnostic>& warnings() const;
  std::vector<ParameterInfo> parameters() const;

  struct State;
  explicit Job(std::shared_ptr<const State> state) : state_(std::move(state)) {}

 private:
  std::shared_ptr<const State> state_;
};

}  // namespace graft
