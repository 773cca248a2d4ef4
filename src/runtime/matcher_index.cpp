#include <deque>

#include "diagnostics/fail.h"
#include "io/pipeline.h"
#include "runtime/matcher.h"
#include "runtime/varint.h"

namespace graft::core {

void Matcher::indexNodes(Context& context, Index& index) const {
  // A table is filled at random, which takes far too long once it is on the disk.
  const std::size_t share = index.memory.runBudget() / 16;
  std::pmr::vector<std::uint32_t> last(&index.memory);
  const Restore lasting(context.arena, context.run.hasPackedRows() ? &index.fetched : context.arena);
  source_->each(context, [&](const Value& candidate) {
    context.tick();
    context.locals[slot_] = candidate;
    const KeyScratch key(context);
    const Arena::Mark mark = context.arena->mark();
    const bool keyed = appendKey(context, key.buffer, &Key::key);
    context.rewind(mark, nullptr);
    if (!keyed) return true;
    if (index.byHash || index.keys.bytes() + index.others.size() * sizeof(Index::Entry) > share) {
      if (!index.byHash) index.byHash.emplace(2 * share);
      index.byHash->add({hashKey(key.view()), 0, std::bit_cast<std::uint64_t>(candidate.node())});
      return true;
    }
    const std::uint32_t number = index.keys.add(key.view());
    if (number == index.first.size()) {
      index.first.push_back({candidate.node(), KeyTable::kNone});
      last.push_back(KeyTable::kNone);
    } else {
      const auto added = static_cast<std::uint32_t>(index.others.size());
      index.others.push_back({candidate.node(), KeyTable::kNone});
      (last[number] == KeyTable::kNone ? index.first[number] : index.others[last[number]]).next = added;
      last[number] = added;
    }
    return true;
  });
}

void Matcher::indexPackedRows(const Context& context, Index& index) const {
  struct Lane {
    Lane(const Code& code, const Context& caller) : context(code.makeContext(caller.run, arena)) {
      context.locals = caller.locals;
      context.depth = caller.depth;
    }
    Arena arena;
    Context context;
    Buffer scratch;
    std::size_t piece = 0;
    std::vector<HashIndex::Entry> entries;
  };
  const PackedRows& rows = *index.rows;
  HashIndex& byHash = index.byHash ? *index.byHash : index.byHash.emplace(rows.takeIndexBudget());
  const unsigned threads = keysAreOwn_ ? context.run.threads : 1;
  std::deque<Lane> lanes;
  while (lanes.size() < pipelineLanes(threads)) lanes.emplace_back(code_, context);
  std::size_t taken = 0;
  const auto take = [&](std::size_t number) {
    throwIfCancelled(context.run.cancel);
    lanes[number].piece = taken;
    return taken++ < rows.records().pieceCount();
  };
  const auto work = [&](std::size_t number) {
    Lane& lane = lanes[number];
    lane.entries.clear();
    rows.records().eachInPiece(lane.piece, lane.scratch, [&](const RecordSpool::Record& row) {
      lane.context.rewind({}, nullptr);
      lane.context.locals[slot_] = Value::ofNode(rows.fetch(row, lane.arena));
      const KeyScratch key(lane.context);
      if (appendKey(lane.context, key.buffer, &Key::key)) {
        lane.entries.push_back({hashKey(key.view()), static_cast<std::uint32_t>(row.bytes.size()), row.offset});
      }
      return true;
    });
  };
  const auto deliver = [&](std::size_t number) {
    for (const HashIndex::Entry& entry : lanes[number].entries) byHash.add(entry);
    return true;
  };
  runPipeline(threads, {take, work, deliver});
}

// Null if a key fails: whether that is an error depends on the rest of the condition, which only a scan can tell.
std::shared_ptr<const Index> Matcher::build(Context& context, HeldMemory& memory) const {
  auto index = std::make_shared<Index>(memory);
  index->rows = packedRows(context);
  const Restore<Blame*> none(context.blame, nullptr);
  const Restore place(context.lastRead, context.lastRead);
  try {
    indexNodes(context, *index);
    if (index->rows != nullptr) indexPackedRows(context, *index);
    if (index->byHash) index->byHash->finish();
  } catch (const Error& error) {
    if (error.fault != Fault::Data) throw;
    return nullptr;
  }
  return index;
}

const Index* Matcher::index(Context& context) const {
  Site& site = context.sites[site_];
  if (fixed_ && site.indexed) return site.index.get();
  const KeyScratch identity(context);
  appendVarint(identity.buffer, site_);
  const Node* held = nullptr;
  const Inputs::Lifetime lifetime = inputs_.identify(context, identity.buffer, &held);
  if (lifetime == Inputs::Lifetime::Unknown) return nullptr;
  const bool again = site.identity == identity.view();
  if (again && site.indexed) return site.index.get();
  site.identity = identity.view();
  site.indexed = false;
  const RunData& run = context.run;
  const auto rooted = [&] { return held != nullptr && held->parent->element == nullptr; };
  if (fixed_ || (lifetime == Inputs::Lifetime::Run && inputs_.parts.size() == 1 && rooted())) {
    SharedIndexes& shared = lookup_ >= 0                                   ? run.lookups[lookup_]->indexes
                            : held != nullptr && !run.inputIndexes.empty() ? *run.inputIndexes[documentOf(*held).number]
                                                                           : run.input.indexes;
    SharedIndexes::Entry& entry = shared.entryFor(fixed_ && !signature_.empty() ? signature_ : site.identity);
    const std::lock_guard lock(entry.mutex);
    if (!entry.index) entry.index = build(context, *shared.memory);
    site.index = *entry.index;
  } else if (again) {  // a list that is searched only once is quicker scanned
    site.index = build(context, *run.input.indexes.memory);
  } else {
    return nullptr;
  }
  site.identity = identity.view();
  site.indexed = true;
  return site.index.get();
}

}  // namespace graft::core
