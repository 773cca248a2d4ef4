// Changes to a structure's text. An inherited element is changed by an override in its heir's block.

#include <algorithm>
#include <format>

#include "api/authoring/edits.h"
#include "diagnostics/fail.h"
#include "structures/structure_syntax.h"
#include "syntax/printing.h"

namespace graft::authoring {
namespace {

using core::ElementSyntax;

// The statement that says most of an element's path, and how much of it that is.
struct Stated {
  const ElementSyntax* syntax = nullptr;
  std::size_t depth = 0;
};

void findStated(const ElementSyntax& block, const Trail& from, const Trail& element, Stated& best) {
  for (const ElementSyntax& child : block.children) {
    Trail reached = from;
    for (const core::Word& step : child.path) reached = reached.down(step.text);
    if (!element.within(reached)) continue;
    if (!child.isChoice() && reached.depth() >= best.depth) best = {&child, reached.depth()};
    findStated(child, reached, element, best);
  }
}

// The statement that a name in the same text stands in.
const ElementSyntax* statementNaming(const ElementSyntax& syntax, Span name) {
  if (!syntax.isChoice() && syntax.path.back().span.begin == name.begin) return &syntax;
  for (const ElementSyntax& child : syntax.children) {
    if (const ElementSyntax* found = statementNaming(child, name)) return found;
  }
  return nullptr;
}

// Puts one part of a heading in place of the old, or else after the parts before it.
Splice restating(std::optional<Span> old, std::size_t after, const std::string& text) {
  if (old && !text.empty()) return replacing(*old, text);
  return {after, old ? old->end : after, text.empty() ? "" : ' ' + text};
}

template <class Part>
std::optional<Span> spanOf(const std::optional<Part>& part) {
  return part ? std::optional(part->span) : std::nullopt;
}

Splice restating(const ElementSyntax& syntax, Action part, const std::string& text) {
  const std::size_t afterName = syntax.path.back().span.end;
  const std::size_t afterOccurs = syntax.occurs ? syntax.occurs->span.end : afterName;
  if (part == Action::SetOccurrences) return restating(spanOf(syntax.occurs), afterName, text);
  if (part == Action::SetType) return restating(spanOf(syntax.type), afterOccurs, text);
  return restating(spanOf(syntax.inherits), syntax.type ? syntax.type->span.end : afterOccurs, text);
}

// What a user typed as a name, which may have its backticks already.
std::string bareName(const std::string& typed) {
  if (typed.empty()) core::failUsage("an element needs a name");
  return typed.size() > 2 && typed.starts_with('`') && typed.ends_with('`') ? typed.substr(1, typed.size() - 2) : typed;
}

class StructureEditor {
 public:
  StructureEditor(const Subject& subject, const std::string& key)
      : subject_(subject),
        sources_(subject),
        structure_(sources_.structure(subject.path)),
        element_(trailOf(key, {rootOf(*structure_)})) {
    core::Mistakes none;
    syntax_ = core::parseStructure(*structure_->source, none);
    if (!element_.lost.empty() || !syntax_.root) core::failUsage(std::format("there is no element `{}`", key));
    stated_ = {&*syntax_.root, 1};
    findStated(*syntax_.root, element_.upTo(1), element_, stated_);
  }

  Declaration declaration() {
    Declaration result{.origin = origin()};
    const core::Content& content = element_.content();
    if (content.list || content.type != core::Type::None)
      result.type = content.list ? "list" : core::typeName(content.type);
    if (const ElementSyntax* syntax = isStated() ? stated_.syntax : declaringSyntax()) {
      if (syntax->type && !syntax->type->name.text.empty()) result.type = syntax->type->span.text();
      if (const auto& inherits = syntax->inherits) {
        result.inherits = inherits->span.text().substr(inherits->base.word.span.begin - inherits->span.begin);
      }
    }
    for (const ElementSyntax& type : syntax_.types) result.bases.push_back(core::spellName(type.path.front().text));
    std::map<std::string, std::string> files = subject_.drafts;
    for (const FileEntry& file : subject_.folder.list()) files.try_emplace(file.path);
    for (const auto& [path, text] : files) {
      if (path.ends_with(".structure") && path != subject_.path) result.bases.push_back(sources_.referenceTo(path));
    }
    return result;
  }

  Outcome run(const Edit& edit) {
    Outcome outcome;
    if (edit.action == Action::Add) {
      addChild(bareName(edit.text));
    } else if (edit.action == Action::Copy) {
      outcome.element = copy();
    } else if (edit.action == Action::Rename || edit.action == Action::Remove) {
      outcome = renameOrRemove(edit);
      if (!outcome.question.empty()) return outcome;
    } else {
      restate(edit.action, edit.text);
    }
    outcome.text = spliced(structure_->source->text, splices_);
    Subject edited = subject_;
    edited.drafts[subject_.path] = outcome.text;
    Sources sources(edited);
    core::Mistakes mistakes;
    sources.library().structure(sources.own(), mistakes);
    refuseNewMistakes({}, mistakes);
    return outcome;
  }

 private:
  bool isStated() const { return stated_.depth == element_.depth(); }
  Trail parent() const { return element_.upTo(element_.depth() - 1); }

  // In this file, wherever that is.
  const ElementSyntax* declaringSyntax() const {
    const Span name = element_.last().span;
    if (name.source != structure_->source.get()) return nullptr;
    for (const ElementSyntax& type : syntax_.types) {
      if (const ElementSyntax* found = statementNaming(type, name)) return found;
    }
    return syntax_.root ? statementNaming(*syntax_.root, name) : nullptr;
  }

  // The type or structure that declares the element, if its heir does not.
  std::string origin() const {
    const Span name = element_.last().span;
    if (isStated() && stated_.syntax->path.size() == 1) return "";
    if (isStated()) {
      Stated above{&*syntax_.root, 1};
      findStated(*above.syntax, element_.upTo(1), element_.upTo(stated_.depth - stated_.syntax->path.size()), above);
      return above.syntax->inherits ? above.syntax->inherits->base.word.text : "";
    }
    if (name.source != structure_->source.get()) return stemOf(name.source->name);
    for (const ElementSyntax& type : syntax_.types) {
      if (type.span.begin <= name.begin && name.end <= type.span.end) return type.path.front().text;
    }
    return structure_->name;
  }

  void addInside(const ElementSyntax& syntax, const std::string& line) {
    if (syntax.braces) {
      splices_.push_back(addingToBlock(*syntax.braces, {line}));
    } else {
      splices_.push_back(replacingStatement(syntax.span, blockOf(std::string(syntax.span.text()), {line})));
    }
  }

  void restate(Action part, std::string text) {
    if (text.find_first_of("\r\n{}") != std::string::npos) core::failUsage("this is more than a part of one element");
    if (part == Action::Inherit && !text.empty()) text.insert(0, "inherits ");
    if (!isStated()) {
      if (text.empty())
        core::failUsage(std::format("this comes from `{}`", origin()), "an heir can change it, but not drop it");
      addInside(*stated_.syntax, std::format("{} {}", element_.below(stated_.depth), text));
      return;
    }
    const ElementSyntax& syntax = *stated_.syntax;
    const bool declared = syntax.path.size() == 1 && !hasHeirAbove();
    splices_.push_back(restating(syntax, part, text == "1..1" && declared ? "" : text));
    // The type that a new element starts with would override the base's.
    if (part == Action::Inherit && !text.empty() && isPlainString(syntax)) {
      splices_.insert(splices_.begin(), restating(syntax, Action::SetType, ""));
    }
  }

  // Whether the element's parent may have this child from a base.
  bool hasHeirAbove() const {
    for (std::size_t depth = 1; depth < element_.depth() && syntax_.root; ++depth) {
      Stated above{&*syntax_.root, 1};
      findStated(*above.syntax, element_.upTo(1), element_.upTo(depth), above);
      if (above.syntax->inherits) return true;
    }
    return false;
  }

  static bool isPlainString(const ElementSyntax& syntax) {
    return syntax.type && syntax.type->span.text() == "string" && !syntax.braces;
  }

  void addChild(const std::string& name) {
    if (const Trail child = element_.down(name); child.lost.empty() && child.last().name == name) {
      core::failUsage(std::format("`{}` has a child `{}` already", element_.last().name, name));
    }
    const std::string line = core::spellName(name) + (element_.content().list ? " 0..* string" : " string");
    const ElementSyntax& syntax = *stated_.syntax;
    if (!isStated()) {
      addInside(syntax, std::format("{}/{}", element_.below(stated_.depth), line));
    } else if (isPlainString(syntax) && !syntax.inherits && !name.starts_with('@')) {
      // A leaf that gets a child element becomes a container.
      const Splice untyped = restating(syntax, Action::SetType, "");
      const std::string heading(syntax.span.text().substr(0, untyped.begin - syntax.span.begin));
      splices_.push_back(replacingStatement(syntax.span, blockOf(heading, {line})));
    } else {
      addInside(syntax, line);
    }
  }

  std::string copy() {
    if (element_.depth() == 1) core::failUsage("a structure has one root");
    if (!origin().empty()) {
      core::failUsage(std::format("`{}` is inherited from `{}`", element_.last().name, origin()),
                      "copy it there, or add a new element that inherits it");
    }
    std::string name;
    for (int number = 2; name.empty() || parent().down(name).last().name == name; ++number) {
      name = element_.last().name + std::to_string(number);
    }
    const ElementSyntax& syntax = *stated_.syntax;
    const std::string rest(syntax.span.text().substr(syntax.path.back().span.end - syntax.span.begin));
    splices_.push_back(addingAfter(syntax.span, {core::spellName(name) + rest}));
    return parent().key() + '/' + core::spellName(name);
  }

  Outcome renameOrRemove(const Edit& edit) {
    const bool removes = edit.action == Action::Remove;
    const std::string& name = element_.last().name;
    if (removes && element_.depth() == 1) core::failUsage("a structure needs its root");
    const ElementSyntax* syntax = isStated() ? stated_.syntax : declaringSyntax();
    if (syntax == nullptr || (syntax->path.size() > 1 && !(removes && isStated()))) {
      core::failUsage(std::format("`{}` is inherited from `{}`", name, origin()), "change it there, for all the heirs");
    }
    if (!isStated() && edit.answer.empty()) {
      return {.question = std::format("`{}` belongs to `{}`", name, origin()),
              .answers = {{"all", removes ? "Remove it there" : "Rename it there", "every heir changes"}}};
    }
    if (removes) {
      splices_.push_back(removingStatement(syntax->span));
      return {.element = parent().key()};
    }
    const std::string step = core::spellName(bareName(edit.text));
    splices_.push_back(replacing(syntax->path.back().span, step));
    return {.element = element_.depth() == 1 ? "" : parent().key() + '/' + step};
  }

  const Subject& subject_;
  Sources sources_;
  std::shared_ptr<const core::Structure> structure_;
  Trail element_;
  core::StructureSyntax syntax_;
  Stated stated_;
  std::vector<Splice> splices_;
};

}  // namespace

Outcome editStructure(const Subject& subject, const Edit& edit) {
  return StructureEditor(subject, edit.spot.element).run(edit);
}

Declaration declarationOf(const Subject& structure, const std::string& element) {
  return StructureEditor(structure, element).declaration();
}

}  // namespace graft::authoring
