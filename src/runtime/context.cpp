#include "runtime/context.h"

#include <algorithm>
#include <chrono>
#include <format>

#include "diagnostics/fail.h"
#include "diagnostics/limits.h"

namespace graft::core {

void throwIfCancelled(const std::atomic<bool>* cancel) {
  if (cancel != nullptr && cancel->load(std::memory_order_relaxed)) {
    throw Error(Fault::Cancelled, Diagnostic{.message = "the run was cancelled"});
  }
}

Value currentInstant() {
  const auto since = std::chrono::system_clock::now().time_since_epoch();
  const Moment now{
      .seconds = std::chrono::duration_cast<std::chrono::seconds>(since).count(), .offset = 0, .zulu = true};
  return Value::ofMoment(Value::Kind::DateTime, now);
}

bool RunData::hasPackedRows() const {
  return !input.packed.empty() ||
         std::ranges::any_of(lookups, [](const HeldRoots* each) { return !each->packed.empty(); });
}

Context::Context(const RunData& run, Arena& arena, std::size_t slotCount, std::size_t siteCount)
    : Evaluation{.arena = &arena, .now = run.now}, run(run), locals(slotCount), sites(siteCount) {}

std::span<const Node* const> Context::roots(Slot slot) const {
  const std::vector<const Node*>& all = run.input.roots;
  const Node* node = slot == kNoSlot || all.size() == 1 ? nullptr : locals[slot].node();
  return node == nullptr ? std::span(all) : std::span(all).subspan(documentOf(*node).number, 1);
}

const Node* Context::whole(const Node* node) const {
  for (const auto& [piece, all] : wholes) {
    if (piece == node) return all;
  }
  return node;
}

const List* Context::makeList(const std::vector<Value>& values, std::size_t width, bool group) {
  auto* copies = reinterpret_cast<Value*>(arena->allocate(values.size() * sizeof(Value)));
  std::ranges::uninitialized_copy(values, std::span(copies, values.size()));
  return new (arena->allocate(sizeof(List))) List{copies, values.size() / width, width, ++lists, group};
}

bool Context::guardedAll(const List& items, bool member, Callback<bool()> work) {
  const Node* node = items.values[0].node();
  if (blame == nullptr || node == nullptr || !node->element->repeats() || documentOf(*node).lookup) return work();
  if (record != nullptr && (!member || node->element != record->element)) return work();
  const Restore mapped(record, node);
  const std::uint64_t before = blamed;
  try {
    return work();
  } catch (Error& error) {
    if (error.fault != Fault::Data) throw;
    // After a member has been rejected the group is another, and the next attempt tells whether that one fails.
    if (blamed++ == before) blame->reject(error, items, *this);
    return true;
  }
}

CallFrame::CallFrame(Context& context, Slot first, Slot end) : context_(context), first_(first), count_(end - first) {
  if (context.depth >= limits::kRecursion) {
    failData(std::format("calls or elements are nested more than {} deep", limits::kRecursion),
             "a function or block that calls itself needs a condition that ends it, and the data must have no cycle");
  }
  context.tick();
  saved_ = reinterpret_cast<Value*>(context.arena->allocate(count_ * sizeof(Value)));
  std::uninitialized_copy_n(context.locals.begin() + first, count_, saved_);
  ++context.depth;
}

CallFrame::~CallFrame() {
  std::copy_n(saved_, count_, context_.locals.begin() + first_);
  --context_.depth;
}

}  // namespace graft::core
