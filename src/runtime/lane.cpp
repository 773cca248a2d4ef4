#include "runtime/lane.h"

#include <cstring>

#include "runtime/varint.h"

namespace graft::core {
namespace {

// Whether its turns leave values behind, which may be in the arena.
bool keepsValues(const FeedState& state) {
  return (state.feed.production == nullptr && !state.holder) || !state.loop.carried.empty() ||
         !state.loop.earlier.empty();
}

}  // namespace

void blameLate(Error& error, const List& items, const Context& context, const Plan& plan,
               std::vector<Rejection>& found) {
  placeError(error, context);
  const auto add = [&](const Node& node) {
    const Node* record = plan.statementRecords.empty() ? nullptr : recordAround(node, plan.statementRecords);
    const bool isStatements = record != nullptr && plan.statementRecords.contains(record->element);
    found.push_back(makeRejection(isStatements ? *record : node, error.diagnostics[0], nullptr));
  };
  if (const Node* owner = ownerOfBadValue(error, context, *items.values[0].node())) return add(*owner);
  for (std::size_t i = 0; i < items.size; ++i) {
    if (const Node* node = items.values[i * items.width].node()) add(*node);
  }
}

Lane::Lane(Attempt& attempt, const std::vector<FeedState*>& feeds)
    : rows(attempt.data.memory),
      attempt_(attempt),
      arena_(attempt.data.memory),
      context_(attempt.code.makeContext(attempt.data, arena_)),
      byFeed_(attempt.feeds.size()),
      marks_(feeds.size()) {
  for (FeedState* state : feeds) {
    const Feed& feed = state->feed;
    Output& output = outputs.emplace_back();
    output.state = state;
    byFeed_[feed.number] = &output;
    if (feed.loop != nullptr) output.loop = &attempt.code[feed.loop];
    if (feed.production == nullptr) continue;
    output.writer = state->origin->fragment(feed.path);
    output.emitter.emplace(attempt.code, context_, *output.writer, *attempt.request.destinations[feed.output].plan,
                           attempt.plan.key.outputs[feed.output].mirrors);
    output.emitter->standIn({feed.path.begin(), feed.path.end() - 1});
  }
}

void Lane::reject(Error& error, const List& items, Context& context) {
  blameLate(error, items, context, attempt_.plan, rejections);
}

void Lane::startWork() {
  arena_.reset();
  ++context_.epoch;
  context_.wholes.clear();
  context_.blame = nullptr;
  context_.record = context_.lastRead = nullptr;
}

void Lane::produce(Output& output) {
  const Feed& feed = output.state->feed;
  if (feed.production != nullptr) {
    output.count += output.emitter->turn(*feed.production, *feed.path.back()) ? 1 : 0;
    if (!inUnit_) output.relieve();
    return;
  }
  attempt_.code[feed.value].each(context_, [&](const Value& value) {
    output.values.push_back(value);
    return true;
  });
}

bool Lane::takeTurn(Output& output, const Node* record) {
  FeedState& state = *output.state;
  const LoopCode& loop = *output.loop;
  const bool groups = !loop.loop.groupBy.empty();
  if (state.feed.ordered && !groups && !loop.isNew(context_, state.loop)) return true;
  if (!state.holder) {
    if (state.feed.ordered && !loop.count(context_, state.loop)) return false;
    produce(output);
    return state.loop.turns < state.loop.limit;
  }
  const KeyScratch key(context_);
  if (groups) {
    loop.appendGroupKey(context_, key.buffer);
  } else {
    loop.appendSortKey(context_, key.buffer);
  }
  packed_.clear();
  state.codec->pack(packed_, record, context_, scratch_);
  appendBytes(output.held, key.view());
  appendBytes(output.held, packed_.view());
  if (!inUnit_) output.relieve();
  return true;
}

void Lane::describe(Error& error, Output& output) {
  context_.streamed = nullptr;
  if (output.emitter) output.emitter->recover(error);
  placeError(error, context_);
  Diagnostic& diagnostic = error.diagnostics[0];
  const Feed& feed = output.state->feed;
  if (error.fault == Fault::Data && diagnostic.statement.line == 0) {
    diagnostic.statement = (feed.production != nullptr ? feed.production->span : feed.term->span).place();
  }
}

// An aggregate's error is raised if and when its result is used, unless a record is rejected for it.
bool Lane::keepsErrors(const Output& output) const {
  return output.state->feed.production == nullptr && (attempt_.rejections == nullptr || output.state->feed.tried);
}

void Lane::keepError(Output& output, Callback<void()> work) {
  try {
    work();
  } catch (Error& error) {
    describe(error, output);
    if (error.fault != Fault::Data || !keepsErrors(output)) throw;
    output.error = std::move(error);
  }
}

void Lane::mapRecord(Output& output, const Node& record) {
  FeedState& state = *output.state;
  const bool keepsError = keepsErrors(output);
  if (state.loop.turns >= state.loop.limit || (keepsError && (output.error || state.satisfied))) return;
  context_.lastRead = context_.record = &record;
  const auto turn = [&] { return takeTurn(output, &record); };
  const auto admit = [&] {
    if (state.feed.loop->source->kind == Term::Kind::Records) {
      output.loop->admit(context_, state.loop, Value::ofNode(&record), turn);
    } else {
      context_.streamed = &record;
      output.loop->admitAll(context_, state.loop, turn);
    }
  };
  mapping_ = &output;
  const Arena::Mark scratch = arena_.mark();
  if (!keepsError) {
    admit();  // visitRecord describes its errors: to catch and throw again here would double the cost of a reject
  } else {
    keepError(output, admit);
  }
  mapping_ = nullptr;
  if (!keepsValues(state)) context_.rewind(scratch, &record);
}

void Lane::mapUnmatched(Output& output, Callback<void()> passOn) {
  constexpr std::size_t kTurnsAtOnce = 1024;
  startWork();
  FeedState& state = *output.state;
  if (state.satisfied) return;
  if (attempt_.rejections != nullptr && !state.feed.tried) context_.blame = this;
  std::size_t turns = 0;
  const auto turn = [&] {
    const bool goesOn = takeTurn(output, nullptr);
    if (++turns % kTurnsAtOnce == 0) passOn();
    return goesOn && !state.satisfied;
  };
  keepError(output, [&] { output.loop->admitUnmatched(context_, state.loop, turn, keepsValues(state)); });
  passOn();
}

void Lane::mapRow(Output& output, const char* row, std::int64_t index) {
  const FeedState& state = *output.state;
  const Loop& loop = *state.feed.loop;
  Rows::Header header;
  std::memcpy(&header, row, sizeof header);
  const char* at = row + sizeof header;
  const std::size_t width = loop.variables.size();
  auto* variables = reinterpret_cast<Value*>(arena_.allocate(header.members * (width + 1) * sizeof(Value)));
  Value* records = variables + header.members * width;
  for (std::size_t i = 0; i < header.members; ++i) {
    records[i] = Value::ofNode(state.codec->unpack(at, variables + i * width, arena_, scratch_));
  }
  ++context_.epoch;
  output.loop->enter(context_, variables, header.members);
  if (loop.index != kNoSlot) context_.locals[loop.index] = Value::ofInteger(index);
  context_.lastRead = context_.record = records[0].node();
  const std::uint64_t blamed = context_.blamed;
  try {
    if (!state.holder->regroups()) return produce(output);
    KeyScratch key(context_);
    output.loop->appendDistinctKey(context_, key.buffer);
    const std::size_t distinctSize = key.view().size();
    output.loop->appendSortKey(context_, key.buffer);
    appendBytes(output.held, key.view().substr(0, distinctSize));
    appendBytes(output.held, key.view().substr(distinctSize));
    appendBytes(output.held, {row, sizeof header + header.bytes});
  } catch (Error& error) {
    describe(error, output);
    if (error.fault != Fault::Data) throw;
    if (context_.blame != nullptr && context_.record != nullptr) {
      if (context_.blamed == blamed) reject(error, {records, header.members}, context_);
    } else if (state.feed.production == nullptr) {
      output.error = std::move(error);
    } else {
      throw;
    }
  }
}

void Lane::mapRows(Output& output) {
  startWork();
  if (attempt_.rejections != nullptr && !output.state->feed.tried) context_.blame = this;
  const char* row = rows.bytes.data();
  for (std::int64_t i = 1; i <= rows.count && !output.error; ++i) {
    mapRow(output, row, rows.before + i);
    if (output.values.empty()) arena_.reset();
    Rows::Header header;
    std::memcpy(&header, row, sizeof header);
    row += sizeof header + header.bytes;
  }
}

void Lane::deliver(Output& output) {
  FeedState& state = *output.state;
  if (output.writer) {
    output.writtenEarlier.drain(output.writer->out, [&](std::string_view bytes) { state.sink->write(bytes); });
  }
  state.count += std::exchange(output.count, 0);
  try {
    for (const Value& value : output.values) {
      if (state.satisfied) break;
      if (state.accumulator) {
        if (!state.accumulator->add(value)) state.satisfied = true;
      } else {
        state.values.push_back(value.isText() ? Value::ofText(state.arena.copy(value.text())) : value);
        if (!state.feed.term->shape.many) state.satisfied = true;
      }
    }
  } catch (Error& error) {
    error.diagnostics[0].place = state.feed.term->span.place();
    output.error = std::move(error);
  }
  output.values.clear();
  if (output.error && !state.satisfied.exchange(true)) state.error = std::move(output.error);
  output.error.reset();
}

}  // namespace graft::core
