// Describes, edits and tries out definitions that need not be saved: everything that an editor needs from the engine.
//
// Files are named by their path inside the folder. An element is named by its key, which is its path as a map spells
// it: "/order/@id" or "$states/state/code", and "" or "$states" for a root. Failures and refusals throw Error.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "graft/errors.h"

namespace graft::authoring {

enum class FileKind { Structure, Map, Job, Sample, Schema };

struct FileEntry {
  std::string path;
  FileKind kind = FileKind::Sample;
  std::uint64_t size = 0;
  std::string stamp;  ///< Changes when the file does.
};

/// A folder that nothing gets out of, by `..`, an absolute path or a link.
class GRAFT_API Folder {
 public:
  explicit Folder(const std::string& path);

  const std::string& root() const { return root_; }
  bool holds(const std::string& path) const;
  /// The absolute path. Throws if it leads outside.
  std::string locate(const std::string& path) const;
  /// `path` from the root, if it is an absolute path under it.
  std::string shorten(const std::string& path) const;

  std::vector<FileEntry> list() const;
  /// A definition's text, or nothing if there is no such file.
  std::optional<std::string> read(const std::string& path) const;
  /// Writes a definition whole or not at all. False, with nothing written, if what `read` gives is not `expected`.
  bool save(const std::string& path, std::string_view text, const std::optional<std::string>& expected) const;

  using Write = std::function<void(std::string_view bytes)>;
  /// Makes a sample or schema of what `produce` writes. False, with nothing written, if there is one and not `replace`.
  bool store(const std::string& path, bool replace, const std::function<void(const Write&)>& produce) const;

 private:
  std::string root_;
};

/// One definition in a folder, seen with the unsaved texts that stand in for files.
struct Subject {
  const Folder& folder;
  std::string path;
  std::map<std::string, std::string> drafts;
};

// Describing

struct Member {
  std::string name;
  std::string step;  ///< A member's key is its parent's, "/" and this.
  std::uint32_t min = 1;
  std::optional<std::uint32_t> max;
  std::size_t content = 0;  ///< In Tree::contents.
};

struct Content {
  std::string type;  ///< Empty for a pure container.
  std::vector<Member> children;
};

/// A structure. Contents are shared and may be recursive, so expand them on demand.
struct Tree {
  std::string key;
  std::string file;  ///< Empty if the map's statements are the shape.
  std::string format;
  std::string data;  ///< A lookup's default file.
  Member root;
  std::vector<Content> contents;
};

enum class Role { Value, Loop, Filter, Join };

struct Link {
  std::string source;
  std::string target;
  Role role = Role::Value;
  std::string partner;   ///< Of a join: the input that `source` is compared with.
  bool implied = false;  ///< By `*`.
  bool broken = false;   ///< One of its ends is no longer in its structure.
};

/// What one statement says of an output element.
struct Rule {
  std::string target;
  std::uint32_t line = 0;
  std::string value;
  std::string loop;  ///< All that follows `for`.
  std::string filter;
  std::string block;      ///< The block that it stands in, if any: such a rule is edited as text.
  bool computed = false;  ///< The value is more than a path.
  bool joins = false;
  bool implied = false;
};

/// An element that the map names and its structure lacks.
struct Missing {
  std::string parent;
  std::string step;
};

struct Problem {
  Diagnostic diagnostic;
  std::optional<std::string> element;  ///< In a map, an output element.
};

struct Description {
  std::vector<Problem> problems;
  std::vector<Tree> inputs;    ///< A map's input, then its lookups.
  std::optional<Tree> output;  ///< A map's output, or the structure itself.
  std::vector<Rule> rules;
  std::vector<Link> links;
  std::vector<Missing> missingInputs;
  std::vector<Missing> missingOutputs;
  std::vector<std::string> unmapped;              ///< Required output elements that nothing fills.
  std::vector<std::string> unfollowed;            ///< Output elements below which `*` goes on, but is not described.
  std::map<std::string, std::string> parameters;  ///< With the text of their defaults.
};

/// Mistakes are described, not thrown.
/// `*` may have no end: past a few hundred elements it is followed only into `open`.
GRAFT_API Description describe(const Subject& subject, const std::vector<std::string>& open = {});

/// What a structure's text says of one element.
struct Declaration {
  std::string type;  ///< With its options.
  std::string inherits;
  std::string origin;              ///< If the element is inherited: the type or structure that declares it.
  std::vector<std::string> bases;  ///< What it could inherit.
};
GRAFT_API Declaration declarationOf(const Subject& structure, const std::string& element);

// Editing

enum class Field { Value, Filter, Loop };

/// One of the expressions of an output element.
struct Spot {
  std::string element;
  std::size_t rule = 0;  ///< Which of the element's rules.
  Field field = Field::Value;
};

enum class Action {
  Connect,        ///< Maps `source` to the element, with the loops above it.
  Join,           ///< Joins on the lookup's key `source` and the input element `text`.
  Retarget,       ///< Gives the statements of `source`, an output element that is gone, to the element.
  Disconnect,     ///< Removes the rule.
  Write,          ///< Sets the expression, or its `node`, to `text`. Empty text removes it.
  Prune,          ///< Takes `node` out. A call leaves its first argument.
  PlaceInput,     ///< Sets `node` to the path of `source`.
  PlaceFunction,  ///< Wraps `node` in the function `text`.
  AddLookup,      ///< Of the structure in the file `source`, with the data in the file `text`.
  // On structures:
  Add,  ///< A child called `text`.
  Rename,
  Copy,
  Remove,
  SetType,
  SetOccurrences,
  Inherit,
};

struct Edit {
  Action action = Action::Write;
  Spot spot;
  std::vector<std::size_t> node;  ///< The argument to take at each level of the expression.
  std::string source;
  std::string text;
  std::string answer;  ///< To the question that the same edit gave before.
};

struct Answer {
  std::string id;
  std::string label;
  std::string detail;
};

/// The new text, in which only the lines concerned differ; or else a question.
struct Outcome {
  std::string text;
  std::optional<std::string> element;  ///< The one to show next.
  std::string question;
  std::vector<Answer> answers;
};
GRAFT_API Outcome applyEdit(const Subject& subject, const Edit& edit);

/// The text of a structure for a sample, XSD or JSON Schema. An empty `root` leaves the choice to the importer.
GRAFT_API std::string importFile(const Folder& folder, const std::string& path, const std::string& root);
GRAFT_API std::string startStructure(const std::string& root, const std::string& format);
/// The text of a map, to be saved as the subject, from one structure's file to another's.
GRAFT_API std::string startMap(const Subject& map, const std::string& input, const std::string& output);

struct Candidate {
  std::string text;
  std::string kind;  ///< "element", "variable" or "function".
  std::string detail;
};

struct Completion {
  std::string typed;  ///< The end of the text that a candidate replaces.
  std::vector<Candidate> candidates;
};
/// What may follow `before`: the start of the expression at `spot` or, with no spot, of the map's text.
GRAFT_API Completion complete(const Subject& map, const std::optional<Spot>& spot, const std::string& before);

// Trying out

struct Trial {
  std::map<std::string, std::string> files;  ///< By Tree::key. A lookup that is not here has its default.
  std::map<std::string, std::string> parameters;
  const std::atomic<bool>* cancel = nullptr;  ///< When set, the work ends with Fault::Cancelled.
};

/// The sample in the folder that fits a structure best, if any does.
GRAFT_API std::optional<std::string> findSample(const Subject& structure);

struct SampleValues {
  std::map<std::string, std::string> values;  ///< By key, from the root.
  std::size_t records = 0;                    ///< Among the first of the file.
};
/// The values of a sample, with occurrence `record` (from 0) of each outermost repeating element.
GRAFT_API SampleValues readSample(const Subject& structure, const std::string& sample, std::size_t record);

struct Branch {
  std::string name;
  std::string format;
  bool whole = false;  ///< All of the output, rather than one child of its root.
  std::uint64_t written = 0;
  std::string text;
  std::vector<std::vector<std::string>> table;  ///< With its header first.
  std::string notTabular;                       ///< Why there is no table, if one was asked for.
  bool clipped = false;                         ///< There is more than is shown.
};

struct Report {
  std::vector<Branch> branches;
  std::uint64_t read = 0;
  std::uint64_t rejected = 0;
  std::vector<Problem> problems;  ///< The first rejects, the warnings, and the error that ended the run.
  bool failed = false;
  bool partial = false;  ///< Only the first records were read.
};
GRAFT_API Report preview(const Subject& map, const Trial& trial, bool asTables);

/// A file that a run made, kept aside for as long as `read` lives.
struct Download {
  std::string name;
  std::uint64_t size = 0;
  std::function<std::size_t(std::uint64_t offset, char* into, std::size_t size)> read;
};

struct Delivery {
  std::string format;    ///< If empty, the output's own.
  bool oneFile = false;  ///< Rather than one for each branch.
};
/// Maps the whole input. The downloads are those of the report's branches, and then the rejects if there are any.
GRAFT_API Report runWhole(const Subject& map, const Trial& trial, const Delivery& delivery,
                          std::vector<Download>& downloads);

/// An expression as a tree of functions.
struct TraceNode {
  enum class Kind { Empty, Literal, Path, Call, Loop };

  Kind kind = Kind::Empty;
  std::string text;                                ///< As written.
  std::string function;                            ///< Of a call.
  std::string parameter;                           ///< That it is the argument for.
  bool optional = false;                           ///< An empty slot that may stay so.
  std::vector<std::optional<std::string>> values;  ///< The first that it had; none if it was not evaluated.
  std::vector<TraceNode> arguments;
};
/// The expression at `spot`, with each node's values for record `record` (from 0), as far as the map can be run.
GRAFT_API TraceNode trace(const Subject& map, const Trial& trial, const Spot& spot, std::size_t record);

}  // namespace graft::authoring
