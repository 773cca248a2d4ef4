#include <algorithm>

#include "runtime/attempt.h"

namespace graft::core {
namespace {

// A FilePart as a document.
class PartSource final : public Source {
 public:
  PartSource(std::shared_ptr<const Seekable> file, const FilePart& part)
      : file_(std::move(file)), opening_(part.opening), closing_(part.closing), next_(part.begin), end_(part.end) {}

  std::size_t read(char* into, std::size_t size) override {
    if (opening_.empty() && next_ < end_) {
      const std::size_t count = file_->readAt(next_, into, std::min<std::uint64_t>(size, end_ - next_));
      next_ += count;
      return count;
    }
    std::string_view& text = opening_.empty() ? closing_ : opening_;
    const std::size_t count = text.copy(into, size);
    text.remove_prefix(count);
    return count;
  }

 private:
  std::shared_ptr<const Seekable> file_;
  std::string_view opening_;
  std::string_view closing_;
  std::uint64_t next_;
  std::uint64_t end_;
};

std::int64_t linesIn(std::string_view text) {
  std::int64_t count = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text.substr(i + 1, 1) != "\n")) ++count;
  }
  return count;
}

}  // namespace

MainInputs::MainInputs(const Program& program, const Plan& plan, const RunRequest& request, RunData& data,
                       Warnings& warnings, Rejections* rejections)
    : plan_(plan),
      request_(request),
      data_(data),
      outside_(request.inputs.size()),
      oneByOne_(plan.key.severalInputs && plan.outside && !plan.needsAllRoots && !plan.holdsTurns &&
                !plan.feeds.empty()) {
  for (const FormattedInput& each : request.inputs) {
    Document& document = wholeDocuments_.emplace_back(each.input->name(), wholeDocuments_.size());
    documents.push_back(&document);
    Node* root = makeNode(bareRoots_, *program.input->root, &document.node);
    root->held = true;
    data.input.roots.push_back(root);
  }
  if (oneByOne_) data.inputIndexes.resize(documents.size());
  if (request.part) {
    const std::string& opening = request.part->opening;
    documents[0] = &partDocument_.emplace(documents[0]->name, 0);
    partDocument_->lineShift = std::int64_t{request.part->line} - 1 - linesIn(opening);
  }
  if (plan.outside) {
    gathering.emplace(Gathering{*plan.outside, request.settings, data.memory, warnings, request.previewBytes,
                                !plan.feeds.empty() || request.validate, rejections});
  }
}

void MainInputs::gather(std::size_t number) {
  const FormattedInput& input = request_.inputs[number];
  if (!gathering->mayStopEarly && !plan_.mayRestart) input.input->release();
  Outside& outside = *(outside_[number] = std::make_unique<Outside>());
  outside.tree = gathering->read(input, wholeDocuments_[number]);
  outside.indexes.memory = data_.input.indexes.memory;
  data_.input.roots[number] = outside.tree->root;
  if (!plan_.key.severalInputs) data_.input.packed = gathering->packedRows();
  if (oneByOne_) data_.inputIndexes[number] = &outside.indexes;
}

void MainInputs::gatherFirst() {
  for (std::size_t number = 0; gathering && !oneByOne_ && number < documents.size(); ++number) gather(number);
}

std::unique_ptr<BatchStream> MainInputs::open(std::size_t number, bool last) {
  if (oneByOne_) gather(number);
  const FormattedInput& input = request_.inputs[number];
  if (request_.part) {
    partInput_ = pipeInput(input.input->name(), std::make_unique<PartSource>(input.input->seekable(), *request_.part));
  }
  Input& bytes = request_.part ? *partInput_ : *input.input;
  if (last || request_.part) bytes.release();
  return std::make_unique<BatchStream>(bytes, *documents[number], plan_.streamed->reader(input.format),
                                       StreamLimits{request_.settings.batchBytes, request_.previewBytes},
                                       plan_.records.hasContext() ? &plan_.records : nullptr, data_.memory);
}

void MainInputs::close(std::size_t number) {
  if (oneByOne_) outside_[number].reset();
}

}  // namespace graft::core
