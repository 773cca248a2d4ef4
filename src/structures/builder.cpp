// Each element's content is made on demand and one level deep: its children exist, but their own contents wait. So a
// type may contain itself, even with overrides, and only a base that needs itself is a cycle. Every name written makes
// at most one element, so nothing is ever expanded.
#include "structures/builder.h"

#include <algorithm>
#include <filesystem>
#include <format>
#include <ranges>
#include <unordered_map>
#include <unordered_set>

#include "diagnostics/limits.h"
#include "structures/base_files.h"
#include "structures/child_index.h"
#include "structures/namespaces.h"
#include "structures/type_options.h"

namespace graft::core {
namespace {

// What one statement says about an element. Until `step` reaches the end of its path, it is about one further down.
struct Edit {
  const ElementSyntax* syntax;
  std::size_t step;

  bool arrived() const { return step == syntax->path.size(); }
};

// An element of this file whose content may not be made yet.
struct Draft {
  Element* element = nullptr;
  const Element* original = nullptr;  // the inherited element that it overrides
  std::vector<Edit> edits;
  bool isType = false;
  bool resolving = false;
};

// A content while its children are added and overridden.
struct Workpiece {
  explicit Workpiece(Content& worked) : content(&worked), children(worked) {}

  Content* content;
  ChildIndex children;
  std::unordered_map<std::uint32_t, Draft*> own;  // the children that no other content shares
};

std::vector<std::string> childNames(const Content& content) {
  std::vector<std::string> names;
  names.reserve(content.children.size());
  for (const Element* child : content.children) names.push_back(child->name);
  return names;
}

bool isAlternative(const Content& content, std::uint32_t index) {
  return std::ranges::any_of(content.choices,
                             [&](const Choice& choice) { return std::ranges::contains(choice.members, index); });
}

void checkElement(const Element& element, Mistakes& mistakes) {
  const Content& content = *element.content;
  const auto refuse = [&](std::string_view fault, std::string hint) {
    mistakes.add(element.span, std::format("`{}` {}", element.name, fault), std::move(hint));
  };
  if (element.attribute && (content.type == Type::None || !content.children.empty())) {
    refuse("is an attribute, so it has a type and no children", std::format("write `{} string`", element.name));
  } else if (element.attribute && element.repeats() && !element.wildcard) {
    refuse("is an attribute, so it cannot repeat", "write `0..1`, or make it an element");
  } else if (content.type == Type::Any && !content.children.empty()) {
    refuse("is of type any, so it has no children of its own", "for some known children, add `* 0..* any` to them");
  } else if (content.list && (content.children.size() != 1 || !content.children.front()->repeats())) {
    refuse("is a list, so it has one child, which repeats", "write `list { item 0..* ... }`");
  }
}

class Builder {
 public:
  Builder(Structure& structure, Library& library, Mistakes& mistakes)
      : structure_(structure),
        mistakes_(mistakes),
        syntax_(parseStructure(*structure.source, mistakes)),
        namespaces_(syntax_, mistakes),
        bases_(structure, syntax_, library, mistakes),
        wellWritten_(mistakes.empty()) {}

  void run() {
    structure_.format = syntax_.format;
    for (const ElementSyntax& type : syntax_.types) declareType(type);
    if (syntax_.root) {
      declareRoot(*syntax_.root);
    } else if (wellWritten_) {
      mistakes_.add({structure_.source.get()}, "this structure has no root element", "add one: `name { ... }`");
    }
    // NOLINTNEXTLINE(modernize-loop-convert): resolving adds drafts
    for (std::size_t i = 0; i < drafts_.size(); ++i) resolve(drafts_[i]);
    if (syntax_.root) followBaseRoot(*syntax_.root);
  }

 private:
  Draft& addDraft(Element element) {
    element.content = nullptr;
    Draft& draft = drafts_.emplace_back();
    draft.element = &structure_.elements.emplace_back(std::move(element));
    draftOf_.emplace(draft.element, &draft);
    return draft;
  }

  Draft& declareTop(const ElementSyntax& syntax, std::string_view what) {
    Draft& draft = addDraft(namespaces_.element(syntax.path.front()));
    draft.edits.push_back({&syntax, syntax.path.size()});
    if (syntax.path.size() > 1 || draft.element->attribute) {
      mistakes_.add(syntax.path.front().span, std::format("{} has a plain name, without `/` or `@`", what));
    }
    if (syntax.occurs && (syntax.occurs->min != 1 || syntax.occurs->max != 1)) {
      mistakes_.add(syntax.occurs->span, std::format("{} has no occurrences", what),
                    "only an element inside another can repeat: `rows list { row 0..* { ... } }`");
    }
    return draft;
  }

  void declareType(const ElementSyntax& syntax) {
    Draft& draft = declareTop(syntax, "a type");
    draft.isType = true;
    const Word& name = syntax.path.front();
    if (!types_.emplace(name.text, &draft).second) {
      mistakes_.add(name.span, std::format("the type `{}` is declared twice", name.text));
    }
  }

  void declareRoot(const ElementSyntax& syntax) {
    root_ = declareTop(syntax, "the root").element;
    namespaces_.checkPrefix(*root_, mistakes_);
    structure_.root = root_;
  }

  // A root that inherits a whole structure describes the same documents, unless it says otherwise.
  void followBaseRoot(const ElementSyntax& syntax) {
    if (!syntax.inherits || !syntax.inherits->path.empty()) return;
    const Structure* base = bases_.loaded(syntax.inherits->base.word.text);
    if (base == nullptr) return;
    if (!structure_.format) structure_.format = base->format;
    if (root_->name == base->root->local && !namespaces_.hasDefault()) {
      root_->name = base->root->name;
      root_->prefix = base->root->prefix;
      root_->uris = base->root->uris;
    }
  }

  // Null if a mistake has been reported.
  const Content* contentOf(const Element& element, Span neededAt) {
    if (element.content != nullptr) return broken_.contains(element.content) ? nullptr : element.content;
    Draft& draft = *draftOf_.at(&element);
    if (draft.resolving) {
      mistakes_.add(neededAt, std::format("`{}` inherits from itself", element.name));
      return nullptr;
    }
    if (depth_ >= limits::kNesting) {
      mistakes_.add(neededAt, std::format("this inherits through more than {} others", limits::kNesting));
      return nullptr;
    }
    resolve(draft);
    return contentOf(element, neededAt);
  }

  const Element* findBase(const Reference& reference) {
    const Word& name = reference.word;
    if (const auto type = types_.find(name.text); !reference.isPath && type != types_.end())
      return type->second->element;
    const Structure* base = bases_.load(reference);
    return base == nullptr ? nullptr : base->root;
  }

  const Content* inheritedContent(const InheritsSyntax& inherits) {
    const Element* element = findBase(inherits.base);
    const Content* content = element == nullptr ? nullptr : contentOf(*element, inherits.span);
    for (const Word& step : inherits.path) {
      if (content == nullptr) break;
      const Element* child = ChildIndex(*content).find(namespaces_.element(step));
      if (child == nullptr) {
        reportNoChild(*element, *content, step);
        return nullptr;
      }
      element = child;
      content = contentOf(*child, inherits.span);
    }
    return content;
  }

  void reportNoChild(const Element& parent, const Content& content, const Word& name) {
    std::string hint = suggestName(name.text, childNames(content));
    if (hint.empty() && name.text == parent.name) hint = "a path starts below the root, without its name";
    mistakes_.add(name.span, std::format("`{}` has no child `{}`", parent.name, name.text), std::move(hint));
  }

  void resolve(Draft& draft) {
    if (draft.element->content != nullptr) return;
    draft.resolving = true;
    ++depth_;
    // An `inherits` replaces all that came before it.
    const auto inherits = [](const Edit& edit) { return edit.arrived() && edit.syntax->inherits; };
    const auto last = std::ranges::find_if(std::views::reverse(draft.edits), inherits);
    const bool hasBase = last != draft.edits.rend() || draft.original != nullptr;
    const Content* base = nullptr;
    if (last != draft.edits.rend()) {
      const std::optional<InheritsSyntax>& stated = last->syntax->inherits;
      if (stated) base = inheritedContent(*stated);
      draft.edits.erase(draft.edits.begin(), last.base() - 1);
    } else if (draft.original != nullptr) {
      base = contentOf(*draft.original, draft.element->span);
    }
    const auto changes = [](const Edit& edit) {
      return !edit.arrived() || edit.syntax->type || !edit.syntax->children.empty();
    };
    const bool shared = base != nullptr && std::ranges::none_of(draft.edits, changes);
    draft.element->content = shared ? base : makeContent(draft, base, hasBase && base == nullptr);
    if (wellWritten_ && !broken_.contains(draft.element->content)) checkElement(*draft.element, mistakes_);
    --depth_;
    draft.resolving = false;
  }

  const Content* makeContent(const Draft& draft, const Content* base, bool baseIsBroken) {
    Content& content = base == nullptr ? structure_.contents.emplace_back() : structure_.contents.emplace_back(*base);
    content.typeName = draft.isType ? draft.element->name : std::string();
    if (baseIsBroken) broken_.insert(&content);
    Workpiece work(content);
    for (const Edit& edit : draft.edits) {
      if (!edit.arrived()) {
        editChild(*draft.element, work, edit);
        continue;
      }
      const std::optional<Configured>& type = edit.syntax->type;
      if (type && !applyType(*type, content, mistakes_)) {
        reportUnknownType(type->name);
        broken_.insert(&content);
      }
      if (content.type == Type::Any) {
        content.children.clear();
        content.choices.clear();
        work = Workpiece(content);
      }
      editChildren(*draft.element, work, *edit.syntax);
    }
    return &content;
  }

  void reportUnknownType(const Word& name) {
    mistakes_.add(name.span, std::format("there is no built-in type `{}`", name.text),
                  types_.contains(name.text) ? std::format("write `inherits {}`", name.text) : suggestType(name.text));
  }

  void editChildren(const Element& parent, Workpiece& work, const ElementSyntax& block) {
    std::unordered_set<const Element*> named;
    const auto edit = [&](const ElementSyntax& syntax) {
      Element* child = editChild(parent, work, {&syntax, 0});
      if (child != nullptr && syntax.path.size() == 1 && !named.insert(child).second) {
        mistakes_.add(syntax.path.front().span, std::format("`{}` is declared twice in `{}`", child->name, parent.name),
                      "to let it repeat, write `0..*` after its name");
      }
      return child;
    };
    for (const ElementSyntax& syntax : block.children) {
      if (!syntax.isChoice()) {
        edit(syntax);
        continue;
      }
      const OccursSyntax occurs = syntax.occurs.value_or(OccursSyntax());
      Choice choice{.required = occurs.min > 0, .repeats = occurs.max > 1};
      for (const ElementSyntax& member : syntax.children) {
        const std::size_t before = work.content->children.size();
        Element* child = edit(member);
        if (child == nullptr) continue;
        if (child->index < before) {
          mistakes_.add(member.path.front().span, "a `one of` declares new children, and this one is there already",
                        "to override an alternative, name it outside `one of`");
          continue;
        }
        // Choosing an alternative that may be left out is choosing none.
        if (member.occurs && member.occurs->min == 0) choice.required = false;
        if (choice.repeats && !child->attribute) child->max = kUnbounded;
        child->min = 0;
        choice.members.push_back(child->index);
      }
      work.content->choices.push_back(std::move(choice));
    }
  }

  // Adds or overrides the child that the edit names next, and leaves the rest of the edit to that child.
  Element* editChild(const Element& parent, Workpiece& work, Edit edit) {
    Content& content = *work.content;
    const ElementSyntax& syntax = *edit.syntax;
    const Word& name = syntax.path[edit.step++];
    Element wanted = namespaces_.element(name);
    const Element* existing = work.children.find(wanted);
    Draft* draft = nullptr;
    if (existing == nullptr) {
      const bool declares = edit.arrived() && (edit.step == 1 || syntax.type || syntax.inherits || syntax.braces);
      if (!broken_.contains(&content)) {
        if (!declares) reportNoChild(parent, content, name);
        if (declares) namespaces_.checkPrefix(wanted, mistakes_);
      }
      if (!declares) return nullptr;
      wanted.index = content.children.size();
      draft = &addDraft(std::move(wanted));
      content.children.push_back(draft->element);
      work.children.add(*draft->element);
    } else if (const auto own = work.own.find(existing->index); own != work.own.end()) {
      draft = own->second;
    } else {
      draft = &addDraft(*existing);
      draft->original = existing;
      content.children[existing->index] = draft->element;
    }
    Element& child = *draft->element;
    work.own.emplace(child.index, draft);
    draft->edits.push_back(edit);
    if (edit.arrived()) child.span = name.span;
    if (edit.arrived() && syntax.occurs) {
      child.min = existing != nullptr && isAlternative(content, child.index) ? 0 : syntax.occurs->min;
      child.max = syntax.occurs->max;
    }
    return &child;
  }

  Structure& structure_;
  Mistakes& mistakes_;
  const StructureSyntax syntax_;
  const Namespaces namespaces_;
  BaseFiles bases_;
  const bool wellWritten_;  // else some of the text was passed over, and what seems to be missing may be there
  Element* root_ = nullptr;
  std::deque<Draft> drafts_;
  std::unordered_map<const Element*, Draft*> draftOf_;
  std::unordered_map<std::string_view, Draft*> types_;
  std::unordered_set<const Content*> broken_;  // a mistake left them incomplete
  std::size_t depth_ = 0;
};

}  // namespace

std::shared_ptr<const Structure> buildStructure(const std::shared_ptr<const SourceText>& source, Library& library,
                                                Mistakes& mistakes) {
  const auto structure = std::make_shared<Structure>();
  structure->name = std::filesystem::path(source->name).stem().string();
  structure->source = source;
  Builder(*structure, library, mistakes).run();
  return mistakes.empty() ? structure : nullptr;
}

}  // namespace graft::core
