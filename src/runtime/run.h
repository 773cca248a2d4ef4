// Runs a checked map from Inputs to Sinks. Files, names and the choice of formats are the caller's business.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "formats/format.h"
#include "maps/program.h"

namespace graft::core {

class HeldLookup;

struct FormattedInput {
  std::shared_ptr<Input> input;
  // Plans are cached by the address of this, so pass the same object for the same format and options.
  std::shared_ptr<const Format> format;
};

struct Destination {
  // A child of the output root, or null for the whole. The plan was made for Engine::rootFor(branch).
  const Element* branch = nullptr;
  std::shared_ptr<const WritePlan> plan;
  Sink* sink = nullptr;  // gets the writer's bytes; the caller applies WritePlan::encode and finishes it
};

struct Reject {
  Diagnostic diagnostic;
  std::string record;  // its source text
};

// Gets the value of a term of the map (Term::span says which) and the record that it was evaluated for, which is null
// outside any loop. Several values come one by one. An element comes as Kind::Node.
using Tracer = std::function<void(const Term& term, const Value& value, const Node* record)>;

// A piece of a file that can be mapped alone: opening + bytes [begin, end) + closing is a document.
struct FilePart {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::uint32_t line = 1;  // of `begin`
  std::string opening;
  std::string closing;
};

struct RunSettings {
  unsigned threads = 0;    // 0: all that the process may use
  std::size_t memory = 0;  // for held data, in bytes; 0: a quarter of what the process may use
  std::size_t batchBytes = std::size_t{64} << 10;
  const std::atomic<bool>* cancel = nullptr;  // when set, the run ends with Fault::Cancelled
};

struct RunRequest {
  std::vector<FormattedInput> inputs;
  std::vector<Destination> destinations;
  std::vector<std::shared_ptr<const HeldLookup>> lookups;  // one for each of Program::lookups
  std::map<std::string, std::string> parameters;           // converted to each parameter's type
  bool validate = false;
  RunSettings settings;
  // If set, a record with a data error goes here, in input order, and the result is that of the input without it.
  std::function<void(const Reject&)> reject;
  // Called between batches with the records read so far in this pass, by one thread at a time. It may throw.
  std::function<void(std::uint64_t records)> progress;
  // Map only this piece of the one input; what lies outside the records is still read from the whole file.
  std::optional<FilePart> part;
  // For previews: stop reading each input after this many bytes, at the end of a batch, as if it ended there.
  std::uint64_t previewBytes = 0;
  // Needs an Engine built for tracing. The run is on one thread.
  Tracer tracer;
};

struct RunResult {
  std::uint64_t read = 0;
  std::uint64_t rejected = 0;
  // Occurrences written by the outermost loops, by the child of the output root that they are in or are.
  std::vector<std::pair<std::string, std::uint64_t>> written;
  std::vector<Diagnostic> warnings;
  bool cutShort = false;  // by previewBytes
};

// A map ready to run, any number of times and from any number of threads.
class Engine {
 public:
  explicit Engine(std::shared_ptr<const Program> program, bool tracing = false);
  ~Engine();

  const Program& program() const;
  // The root of the document that holds `branch`: the branch itself if it is single, the output root cut down to that
  // child if it repeats, and the output root for null.
  const Element& rootFor(const Element* branch) const;

  // Reads what the map needs of Program::lookups[index] into memory. The result can serve many runs at once.
  std::shared_ptr<const HeldLookup> loadLookup(std::size_t index, const std::vector<FormattedInput>& inputs,
                                               const RunSettings& settings) const;
  RunResult run(const RunRequest& request) const;

  // In plain words: what streams, what is held and why, and the tree of functions for each statement.
  std::string explain() const;
  // Why the results of pieces or separate files cannot simply be put one after the other, for this branch (null: all);
  // one sentence for each reason, and none if they can.
  std::vector<std::string> needsWholeInput(const Element* branch, bool severalFiles) const;
  // Pieces of about `partBytes` that together hold each record once. None if the input cannot be split by bytes.
  std::vector<FilePart> split(const FormattedInput& input, std::uint64_t partBytes) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Reports every violation of `structure` in the inputs, in order, and gives the number of records read.
std::uint64_t validateInputs(const Structure& structure, const std::vector<FormattedInput>& inputs,
                             const RunSettings& settings, const std::function<void(const Diagnostic&)>& report);

// An expression that reads no input, for `graft eval` and jobs. Gives the text of each of its values.
class Formula {
 public:
  // Throws a definition Error. The variables are strings.
  Formula(const Expr& expression, const std::vector<std::string>& variables, const Registry& functions);
  ~Formula();
  std::vector<std::string> evaluate(const std::vector<std::string>& values) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace graft::core
