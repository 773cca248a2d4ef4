#include "formats/xml/reader.h"

#include <algorithm>
#include <new>

#include "formats/xml/binder.h"
#include "formats/xml/cutter.h"
#include "formats/xml/diagnosis.h"
#include "formats/xml/text_checks.h"

namespace graft::core::xml {
namespace {

// With these flags pugixml moves no text, so each name stands at the same offset in its copy as in the source.
constexpr unsigned kParseFlags = pugi::parse_minimal | pugi::parse_embed_pcdata;

void keepEarlier(std::optional<Flaw>& kept, std::optional<Flaw> other) {
  if (other && (!kept || other->at < kept->at)) kept = std::move(other);
}

void endWithZeros(Buffer& buffer) { std::memset(buffer.room(1), 0, Buffer::kPadding); }

class Parser : public BatchParser {
 public:
  explicit Parser(const Vocabulary& vocabulary) : binder_(vocabulary) {}

  void parse(const Batch& batch, Document& document, Arena& arena, ParsedBatch& parsed) override {
    batch_ = &batch;
    context_ = static_cast<const BatchContext*>(batch.context.get());
    source_.clear();
    source_.append(batch.opening);
    source_.append(batch.text.view());
    source_.append(batch.closing);
    endWithZeros(source_);

    std::optional<Flaw> flaw = findCharacterFlaw(text());
    keepEarlier(flaw, findTextFlaw(text(), context_ != nullptr ? context_->dtd.get() : nullptr));
    const pugi::xml_parse_result result = parseCopy();
    std::optional<Flaw> late;
    if (!flaw && result) {
      late = bind(document, arena, parsed);
      if (!late) return;
    }

    // Every check has its say, so that the first flaw is the one reported wherever the batch ends.
    keepEarlier(flaw, findFlawInMarkup());
    if (!flaw) flaw = late.value_or(Flaw{source_.data() + result.offset, result.description()});
    if (closeBefore(*flaw)) keepEarlier(flaw, bind(document, arena, parsed));
    raise(*flaw, document);
  }

 private:
  std::string_view text() const { return source_.view().substr(batch_->opening.size(), batch_->text.size()); }

  pugi::xml_parse_result parseCopy() {
    copy_.clear();
    copy_.append(source_.view());
    copy_.append('\0');
    const pugi::xml_parse_result result =
        tree_.load_buffer_inplace(copy_.data(), copy_.size(), kParseFlags, pugi::encoding_utf8);
    if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
    return result;
  }

  std::optional<Flaw> bind(Document& document, Arena& arena, ParsedBatch& parsed) {
    try {
      const BatchSource source{source_.view(), text(), copy_.data(), {batch_->line, batch_->column}};
      const char* const end = binder_.bind(tree_.first_child(), source, document, arena, parsed);
      return findEpilogFlaw(textBetween(end, source.whole.end()));
    } catch (Flaw& flaw) {
      return std::move(flaw);
    }
  }

  std::optional<Flaw> findFlawInMarkup() const {
    const std::string_view text = this->text();
    const auto lineOf = [&](const char* tag) {
      if (tag >= text.begin()) return positionAfter({batch_->line}, text.substr(0, tag - text.begin())).line;
      const auto depth = static_cast<std::size_t>(std::count<const char*>(source_.data(), tag, '<'));
      return context_ != nullptr && depth < context_->opened.size() ? context_->opened[depth].line : 1;
    };
    return findMarkupFlaw(source_.view(), lineOf);
  }

  // Makes a document of what comes before `flaw`. False if there is none.
  bool closeBefore(Flaw& flaw) {
    const std::size_t offset = flaw.at - source_.data();
    const Progress progress = progressTo(flaw.at, source_.view());
    std::string closing;
    for (std::size_t i = progress.openTags.size(); i-- > 0;)
      closing.append("</").append(tagName(progress.openTags[i])) += '>';
    source_.truncate(progress.end - source_.data());
    source_.append(closing);
    endWithZeros(source_);
    flaw.at = source_.data() + offset;
    return static_cast<bool>(parseCopy());
  }

  [[noreturn]] void raise(Flaw& flaw, const Document& document) const {
    const std::string whole = batch_->opening + std::string(batch_->text.view());
    const std::size_t offset = std::clamp<std::size_t>(flaw.at - source_.data(), batch_->opening.size(), whole.size());
    const Position position =
        positionAfter({batch_->line, batch_->column}, batch_->text.view().substr(0, offset - batch_->opening.size()));
    Diagnostic diagnostic{
        .place = {document.name, static_cast<std::uint32_t>(position.line + document.lineShift), position.column},
        .message = std::move(flaw.message),
        .hint = std::move(flaw.hint)};
    for (const std::string_view tag : progressTo(whole.data() + offset, whole).openTags) {
      if (diagnostic.path.size() > kLongestPath) break;
      diagnostic.path.append(diagnostic.path.empty() ? "" : "/").append(tagName(tag));
    }
    throw Error(Fault::Data, std::move(diagnostic));
  }

  static constexpr std::size_t kLongestPath = 500;

  const Batch* batch_ = nullptr;
  const BatchContext* context_ = nullptr;
  Buffer source_;
  Buffer copy_;
  pugi::xml_document tree_;
  Binder binder_;
};

class XmlReadPlan : public ReadPlan {
 public:
  XmlReadPlan(const Projections& projections, Options options)
      : vocabulary_(projections), options_(std::move(options)) {}

  std::unique_ptr<Cutter> open(Input& input, Document& document, std::size_t batchBytes) const override {
    return makeCutter(readProlog(input.open(), document.name, options_), vocabulary_, document, batchBytes);
  }
  std::unique_ptr<BatchParser> parser() const override { return std::make_unique<Parser>(vocabulary_); }

 private:
  Vocabulary vocabulary_;
  Options options_;
};

}  // namespace

std::unique_ptr<ReadPlan> makeReadPlan(const Projections& projections, const Options& options) {
  return std::make_unique<XmlReadPlan>(projections, options);
}

}  // namespace graft::core::xml
