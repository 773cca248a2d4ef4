#include "runtime/gather.h"

#include "io/pipeline.h"
#include "runtime/node_checks.h"

namespace graft::core {
namespace {

// Nodes are quicker to search than packed rows only while they fit the processor's cache.
constexpr std::size_t kMostUnpacked = std::size_t{1} << 20;
// Nodes can be this many times the size of their text.
constexpr std::size_t kNodeGrowth = 32;

// A record that could not be read is an error here and now, not at each place that would come across it.
void takeOutBroken(Node& node, const Batch& batch, std::vector<Rejection>* found) {
  for (const Element* element : node.element->content->children) {
    if (element->content->children.empty()) continue;
    for (Node* child = node.slots()[element->index]; child != nullptr; child = child->next) {
      if (child->kind != NodeKind::Broken) {
        takeOutBroken(*child, batch, found);
      } else if (element->repeats()) {
        if (found == nullptr) failBroken(*child);
        found->push_back(makeRejection(*child, describeBroken(*child), &batch));
        child->rejected = true;
      }
    }
  }
}

}  // namespace

unsigned threadsOf(const RunSettings& settings) {
  return settings.threads != 0 ? settings.threads : availableThreads();
}

std::unique_ptr<HeldTree> Gathering::read(const FormattedInput& input, Document& document) {
  struct Lane {
    Reader::Lease work;
    Node* piece = nullptr;
    std::uint64_t records = 0;
    std::vector<Rejection> rejections;
    bool packs = false;
    std::vector<PackedRows::Piece> rows;
  };
  const std::size_t budget = reading.onlySearched.empty() ? 0 : memoryBudget(settings.memory);
  for (std::size_t i = packed.size(); i < reading.onlySearched.size(); ++i) {
    packed.emplace_back(reading.onlySearched[i], budget / reading.onlySearched.size());
  }
  // A header is usually in the first batch, and then no other should be read.
  const unsigned threads = mayStopEarly && !reading.repeats() ? 1 : threadsOf(settings);
  const std::shared_ptr<const Reader> reader = reading.reader(input.format);
  const Projection& projection = reading.projections.root();
  std::vector<Lane> lanes(pipelineLanes(threads));
  auto tree = std::make_unique<HeldTree>(memory, lanes.size(), true);
  BatchStream stream(*input.input, document, reader, {settings.batchBytes, previewBytes});
  const auto take = [&](std::size_t number) {
    throwIfCancelled(settings.cancel);
    Lane& lane = lanes[number];
    if (!stream.next(lane.work)) return false;
    bytes += lane.work->batch.text.size();
    lane.packs = bytes > std::min(kMostUnpacked, budget / kNodeGrowth / 4);
    return true;
  };
  const auto work = [&](std::size_t number) {
    Lane& lane = lanes[number];
    Node& root = lane.work->parse(document);
    lane.records = countRecords(root, nullptr);
    if (rejections != nullptr) rejections->prune(root, lane.work->batch, lane.rejections);
    takeOutBroken(root, lane.work->batch, rejections == nullptr ? nullptr : &lane.rejections);
    if (!lane.rejections.empty()) sweepRejected(root);
    lane.rows.resize(packed.size());
    for (std::size_t i = 0; lane.packs && i < packed.size(); ++i) {
      packed[i].takeOut(root, projection, lane.rows[i], *tree, number);
    }
    lane.piece = tree->copy(root, &projection, &document.node, number);
  };
  const auto deliver = [&](std::size_t number) {
    Lane& lane = lanes[number];
    tree->merge(lane.piece);
    for (std::size_t i = 0; i < packed.size(); ++i) packed[i].add(lane.rows[i], *tree);
    records += lane.records;
    warnings.note(reading, lane.work->parsed);
    if (lane.work->batch.last) warnings.completed(reading);
    if (rejections != nullptr) rejections->add(lane.rejections);
    return !mayStopEarly || !isSettled(*tree->root, projection, reader->format->name() == "xml");
  };
  runPipeline(threads, {take, work, deliver});
  cutShort = cutShort || stream.cutShort();
  return tree;
}

std::vector<const PackedRows*> Gathering::packedRows() const {
  std::vector<const PackedRows*> filled;
  for (const PackedRows& rows : packed) {
    if (rows.records().pieceCount() > 0) filled.push_back(&rows);
  }
  return filled;
}

HeldLookup::HeldLookup(const Reading& reading, const std::vector<FormattedInput>& inputs, const RunSettings& settings)
    : memory(settings.memory) {
  Warnings found;
  Gathering gathering{reading, settings, &memory, found};
  roots.indexes.memory = &memory;
  for (const FormattedInput& input : inputs) {
    Document& document = documents.emplace_back(input.input->name(), documents.size());
    document.lookup = true;
    input.input->release();
    roots.roots.push_back(trees.emplace_back(gathering.read(input, document))->root);
  }
  roots.packed = gathering.packedRows();
  packed.swap(gathering.packed);
  if (!inputs.empty()) warnings = found.finish(inputs[0].input->name());
}

}  // namespace graft::core
