
#include <algorithm>
#include <filesystem>
#include <format>
#include <map>
#include <set>

#include "importers/importers.h"
#include "importers/name_matching.h"
#include "syntax/printing.h"

namespace graft::core {
namespace {

// A named type that is mapped in several places is spelled out only if it is about this small.
constexpr std::size_t kRepeatedLines = 20;
// Once a draft is this long, the rest is left to `*`.
constexpr std::size_t kMostLines = 5000;

using Pair = std::pair<const Content*, const Content*>;  // input and output

// Statements, with the comments among them.
struct Lines {
  std::string text;
  bool mapped = false;
};

// Where the right sides of a block read.
struct Scope {
  std::vector<const Content*> contents;  // the current element's is the last, after those of its parents
  std::set<const Element*> taken;        // its children that have a namesake in the output
  std::set<const Element*> used;         // those that have one further out, where the output is nested deeper
  bool guessed = false;                  // the loop has another name than the element that it fills
};

bool isValue(const Content& content) {
  const auto isAttribute = [](const Element* child) { return child->attribute; };
  return content.type != Type::None && std::ranges::all_of(content.children, isAttribute);
}

std::string referenceTo(const Structure& structure, const std::string& mapPath) {
  namespace fs = std::filesystem;
  const fs::path file = fs::absolute(structure.source->name).lexically_normal();
  const fs::path folder = fs::absolute(mapPath.empty() ? "draft.map" : mapPath).lexically_normal().parent_path();
  const fs::path path = file.lexically_relative(folder);
  const std::string name = structure.name + ".structure";
  const bool isPlain = spellName(structure.name) == structure.name;
  const bool lookedUp = path == name || path == "structures/" + name || path == "../structures/" + name;
  return isPlain && lookedUp ? structure.name : spellText(path.generic_string());
}

class Drafter {
 public:
  std::string draft(const Content& input, const Content& output) {
    countUses({&input, &output});
    if (input.type == Type::Any || output.type == Type::Any) return ". = .\n";
    return enter({.contents = {&input}}, output).text;
  }

 private:
  // Counts the places where each pair of contents meets by name, other than inside itself.
  void countUses(const Pair& pair) {
    if (open_.contains(pair) || ++uses_[pair] > 1) return;
    open_.insert(pair);
    std::size_t size = 1;
    for (const Element* child : pair.second->children) {
      const Element* match = matchChild(*pair.first, *child);
      if (match == nullptr) continue;
      const Pair below{match->content, child->content};
      countUses(below);
      size += isValue(*child->content) || open_.contains(below) ? 1 : sizes_[below];
    }
    sizes_[pair] = std::min(size, kMostLines);
    open_.erase(pair);
  }

  bool suitsStar(const Pair& pair) {
    const auto [entry, isNew] = suitsStar_.try_emplace(pair);
    if (isNew) entry->second = namesakesFit(*pair.first, *pair.second);
    return entry->second;
  }

  // The statements for `output`, where the current element is new.
  Lines enter(Scope scope, const Content& output) {
    const Content& input = *scope.contents.back();
    Lines lines;
    if (output.type != Type::None && input.type != Type::None) lines = {". = .\n", true};
    open_.insert({&input, &output});
    fill(std::move(scope), output, lines);
    open_.erase({&input, &output});
    return lines;
  }

  void fill(Scope scope, const Content& output, Lines& lines) {
    const Content& input = *scope.contents.back();
    for (const Element* child : output.children) scope.taken.insert(matchChild(input, *child));
    std::vector<bool> mapped;
    bool star = false;
    for (const Element* child : output.children) {
      const auto isLike = [child](const Element* other) { return other->name == child->name; };
      star = star || (child->wildcard && std::ranges::any_of(input.children, isLike));
      const std::string statement = child->wildcard ? "" : statementFor(scope, *child);
      mapped.push_back(!statement.empty());
      lines.mapped = lines.mapped || mapped.back();
      lines.text += mapped.back() ? statement : requiredIn(nullptr, *child, "");
    }
    if (star) lines = {lines.text + "*\n", true};
    lines.text += requiredChoices(output, mapped, "");
  }

  std::string statementFor(const Scope& scope, const Element& output) {
    ++lines_;
    const Content& input = *scope.contents.back();
    if (const Element* match = matchChild(input, output); match != nullptr && !scope.used.contains(match)) {
      return statementFrom(scope, {match, spellStep(*match), {match}}, output, false);
    }
    if (output.content->type != Type::None) {
      const Found value = findValue(scope, output);
      return value.element != nullptr ? statementFrom(scope, value, output, false) : "";
    }
    if (lines_ > kMostLines || !guessing_.insert(output.content).second) return "";
    std::string statement = guessContainer(scope, output);
    guessing_.erase(output.content);
    return statement;
  }

  static Found findValue(const Scope& scope, const Element& output) {
    if (!isValue(*output.content)) return {};
    if (Found nested = findNested(*scope.contents.back(), output, scope.taken); nested.element != nullptr)
      return nested;
    std::string up;
    for (std::size_t i = scope.contents.size() - 1; scope.guessed && i-- > 0;) {
      up += "../";
      const Element* match = matchChild(*scope.contents[i], output);
      if (match != nullptr && !match->repeats()) return {match, up + spellStep(*match)};
    }
    return {};
  }

  // For a container that has no namesake: a loop with like children, or else the values at hand.
  std::string guessContainer(Scope scope, const Element& output) {
    // A schema's optional parts share names such as `ID` with everything.
    const bool doubtful = output.min == 0 && !output.content->typeName.empty();
    if (output.repeats()) {
      const Found loop = findLoop(*scope.contents.back(), output, scope.taken, doubtful);
      if (loop.element != nullptr) return statementFrom(scope, loop, output, true);
    }
    if (doubtful) return "";
    scope.used = scope.taken;
    Lines lines;
    fill(std::move(scope), *output.content, lines);
    return lines.mapped ? std::format("{} {{\n{}}}\n", spellStep(output), lines.text) : "";
  }

  std::string statementFrom(const Scope& scope, const Found& source, const Element& output, bool guessed) {
    const Content& input = *source.element->content;
    const std::string name = spellStep(output);
    const bool tooMany = source.element->repeats() && !output.repeats();
    const std::string path = source.path + (tooMany ? "[1]" : "");
    const std::string remark = tooMany ? "  # only the first of several" : "";
    if (isValue(*output.content) && (input.type != Type::None || output.content->type == Type::Any)) {
      return std::format("{} = {}{}\n{}", name, path, remark, requiredBelow(&input, *output.content, name + "/"));
    }
    const Pair pair{&input, output.content};
    const bool endless = open_.contains(pair) || lines_ > kMostLines;
    if ((endless || (uses_[pair] > 1 && sizes_[pair] > kRepeatedLines)) && suitsStar(pair)) {
      return std::format("{} for {} {{ * }}{}\n{}", name, path, remark,
                         requiredBelow(&input, *output.content, name + "/"));
    }
    if (endless) return std::format("# not mapped, since `*` cannot copy all of it: {} for {}\n", name, path);
    Scope inner{.contents = scope.contents, .guessed = guessed};
    for (const Element* step : source.steps) inner.contents.push_back(step->content);
    return std::format("{} for {} {{{}\n{}}}\n", name, path, remark, enter(std::move(inner), *output.content).text);
  }

  // Comments for what is required at and below `output` and is not among the children of `input`, if there is one.
  std::string requiredIn(const Content* input, const Element& output, const std::string& above) {
    const Element* match = input != nullptr ? matchChild(*input, output) : nullptr;
    if (output.wildcard || (match == nullptr && output.min == 0)) return "";
    const std::string path = above + spellStep(output);
    const std::string below = requiredBelow(match != nullptr ? match->content : nullptr, *output.content, path + "/");
    const bool itself = match == nullptr && (output.content->type != Type::None || below.empty());
    return (itself ? std::format("# required, not mapped: {}\n", path) : "") + below;
  }

  // Pairs that match by name may have no end, so each is looked into once.
  std::string requiredBelow(const Content* input, const Content& output, const std::string& above) {
    const Pair pair{input, &output};
    if (input == &output || lines_ > kMostLines || !listed_.insert(pair).second) return "";
    std::string comments;
    std::vector<bool> mapped;
    for (const Element* child : output.children) {
      mapped.push_back(input != nullptr && matchChild(*input, *child) != nullptr);
      comments += requiredIn(input, *child, above);
    }
    if (input == nullptr || isValue(output)) listed_.erase(pair);
    if (input == nullptr) ++lines_;
    return comments + requiredChoices(output, mapped, above);
  }

  static std::string requiredChoices(const Content& output, const std::vector<bool>& mapped, const std::string& above) {
    std::string comments;
    for (const Choice& choice : output.choices) {
      const auto isMapped = [&mapped](std::uint32_t member) { return mapped[member]; };
      if (!choice.required || std::ranges::any_of(choice.members, isMapped)) continue;
      std::string names;
      for (const std::uint32_t member : choice.members) {
        names += (names.empty() ? "" : ", ") + above + spellStep(*output.children[member]);
      }
      comments += std::format("# required, not mapped: one of {}\n", names);
    }
    return comments;
  }

  std::map<Pair, std::size_t> uses_;
  std::map<Pair, std::size_t> sizes_;
  std::map<Pair, bool> suitsStar_;
  std::set<Pair> open_;
  std::set<Pair> listed_;
  std::set<const Content*> guessing_;
  std::size_t lines_ = 0;
};

}  // namespace

std::string draftMap(const Structure& input, const Structure& output, const std::string& mapPath) {
  const std::string statements = Drafter().draft(*input.root->content, *output.root->content);
  return formatDefinition({"draft.map", std::format("input {}\noutput {}\n\n{}", referenceTo(input, mapPath),
                                                    referenceTo(output, mapPath), statements)});
}

}  // namespace graft::core
