#include "formats/xml/writer.h"

#include "diagnostics/fail.h"
#include "formats/xml/copier.h"
#include "formats/xml/pen.h"
#include "io/decoding.h"

namespace graft::core::xml {
namespace {

class XmlWriter final : public Writer {
 public:
  explicit XmlWriter(const Tags& tags) : pen_(out, tags) { frames_.reserve(8); }

  void leaf(const Element& element, const Value& value, const Name* name) override {
    if (element.attribute) return attribute(element, value, name);
    if (frames_.empty() || element.wildcard || value.missing() || (value.isText() && value.text().empty()) ||
        needsDeclaration(tagOf(element))) {
      open(element, name);
      text(element, value);
      return close(element);
    }
    const Tag& tag = tagOf(element);
    beginChild();
    // Most of the output is such leaves, so they ask for room once.
    if (value.isText() ? isOrdinary(value.text()) : element.content->spelling.plain()) {
      char* to = out.room(2 * tag.end.size() + (value.isText() ? value.text().size() : kPlainBytes));
      to = Buffer::copyBytes(to, tag.start);
      *to++ = '>';
      to = value.isText() ? Buffer::copyBytes(to, value.text()) : writePlain(to, value);
      return out.commit(Buffer::copyBytes(to, tag.end));
    }
    out.append(tag.start);
    out.append('>');
    appendSpelled(out, value, *element.content, Within::Text);
    out.append(tag.end);
  }

  void open(const Element& element, const Name* name) override {
    const bool root = frames_.empty();
    const Tag& tag = tagOf(element);
    beginChild();
    frames_.push_back({&tag, tag.end, pen_.scope(), flat() || tag.mixed});
    if (element.wildcard && name != nullptr) {
      openWildcard(tag, *name);
    } else {
      out.append(tag.start);
      if (needsDeclaration(tag)) pen_.declare("", tag.uri, tag.space);
    }
    if (root) {
      for (const Tags::Declaration& one : pen_.tags.declarations()) pen_.declare(one.prefix, one.uri, one.space);
    }
    state_ = State::InStartTag;
  }

  void text(const Element& element, const Value& value) override {
    if (isNil(value, *element.content)) return pen_.nil();
    if (value.isText() && value.text().empty()) return;
    endStartTag();
    appendSpelled(out, value, *element.content, Within::Text);
    state_ = State::AfterText;
  }

  void close(const Element& /*element*/) override {
    const Frame& frame = frames_.back();
    if (state_ == State::AfterChild && !frame.flat) pen_.newLine(frames_.size() - 1);
    out.append(state_ == State::InStartTag ? "/>" : frame.endTag);
    pen_.leave(frame.outer);
    frames_.pop_back();
    state_ = State::AfterChild;
    if (frames_.empty()) out.append('\n');
  }

  void copy(const Element& element, const Node& node) override {
    if (!copier_) copier_ = std::make_unique<Copier>(pen_);
    if (element.attribute) {
      return attribute(element, copier_->valueOf(node), node.detail != nullptr ? &node.detail->name : nullptr);
    }
    if (!node.resumed) beginChild();
    copier_->copy(element, tagOf(element), node, frames_.size(), flat());
    if (frames_.empty() && !node.unfinished) out.append('\n');
  }

  Mark mark() const override {
    return {out.size(), static_cast<std::uint32_t>(frames_.size()), static_cast<std::uint32_t>(state_),
            std::bit_cast<std::uint64_t>(pen_.scope())};
  }

  void rollback(const Mark& mark) override {
    out.truncate(mark.size);
    frames_.resize(mark.depth);
    state_ = static_cast<State>(mark.state);
    pen_.leave(std::bit_cast<Pen::Scope>(mark.extra));
  }

  std::unique_ptr<Writer> fragment(const std::vector<const Element*>& path) const override {
    auto writer = std::make_unique<XmlWriter>(pen_.tags);
    for (std::size_t i = 0; i + 1 < path.size(); ++i) writer->open(*path[i], nullptr);
    writer->state_ = State::AfterChild;
    writer->out.clear();
    return writer;
  }

  void splice(std::string_view bytes) override {
    endStartTag();
    out.append(bytes);
    state_ = State::AfterChild;
  }

 private:
  // Of the innermost open element.
  enum class State : std::uint8_t { InStartTag, AfterText, AfterChild };

  struct Frame {
    const Tag* tag = nullptr;
    std::string_view endTag;
    Pen::Scope outer;
    bool flat = false;            // nothing inside is indented
    bool freeAttributes = false;  // data has named one of its attributes
  };

  const Tag& tagOf(const Element& element) const {
    return frames_.empty() ? pen_.tags.root() : (*frames_.back().tag->children)[element.index];
  }
  bool flat() const { return frames_.empty() ? !pen_.tags.indent() : frames_.back().flat; }
  bool needsDeclaration(const Tag& tag) const {
    return tag.prefix.empty() && pen_.namespaces().unprefixed().space != tag.space;
  }

  void endStartTag() {
    if (state_ == State::InStartTag) out.append('>');
  }

  void beginChild() {
    if (frames_.empty()) return out.append(pen_.tags.xmlDeclaration());
    endStartTag();
    state_ = State::AfterChild;
    if (!frames_.back().flat) pen_.newLine(frames_.size());
  }

  // The name that data gives, in the structure's namespace unless it has its own.
  Name wildcardName(const Tag& tag, const Name& given) {
    const std::string_view local = pen_.allowedName(given.local);
    if (given.uri.empty() || given.uri == tag.uri) return {local, tag.prefix, tag.uri};
    return {local, pen_.freePrefix(pen_.keep(std::string(given.prefix)), given.uri), pen_.keep(std::string(given.uri))};
  }

  // A foreign namespace always gets a prefix, so that the default one is the same here as in a fragment.
  void openWildcard(const Tag& tag, const Name& given) {
    const Name name = wildcardName(tag, given);
    out.append('<');
    const std::size_t nameBegin = out.size();
    pen_.name(name);
    frames_.back().endTag = pen_.keep("</" + std::string(out.view().substr(nameBegin)) + '>');
    if (needsDeclaration(tag)) pen_.declare("", tag.uri, tag.space);
    pen_.declare(name.prefix, name.uri);
  }

  void attribute(const Element& element, const Value& value, const Name* name) {
    if (frames_.empty()) failUsage("the attribute `" + element.name + "` cannot be a document of its own");
    if (isNil(value, *element.content)) return;
    const Tag& tag = tagOf(element);
    if (element.wildcard && name != nullptr) {
      pen_.beginAttribute(wildcardName(tag, *name));
      frames_.back().freeAttributes = true;
    } else {
      out.append(tag.start);
    }
    if (frames_.back().freeAttributes) pen_.refuseRepeatedAttribute();
    appendSpelled(out, value, *element.content, Within::Attribute);
    out.append('"');
  }

  Pen pen_;
  std::vector<Frame> frames_;
  State state_ = State::AfterChild;
  std::unique_ptr<Copier> copier_;
};

class XmlWritePlan : public WritePlan {
 public:
  XmlWritePlan(const Element& root, const Options& options) : tags_(root, options) {}

  std::unique_ptr<Writer> writer() const override { return std::make_unique<XmlWriter>(tags_); }
  ChildOrder childOrder() const override { return ChildOrder::AttributesFirst; }
  bool mirrors(std::string_view format) const override { return format == "xml"; }
  // An object's "@key" becomes an attribute, wherever it stands.
  bool copiesWhole(std::string_view format) const override { return format == "json"; }
  std::unique_ptr<Sink> encode(Sink& file) const override {
    return tags_.encoding().empty() ? nullptr : encodeText(file, tags_.encoding(), Unencodable::CharacterReference);
  }

 private:
  Tags tags_;
};

}  // namespace

std::unique_ptr<WritePlan> makeWritePlan(const Element& root, const Options& options) {
  return std::make_unique<XmlWritePlan>(root, options);
}

}  // namespace graft::core::xml
