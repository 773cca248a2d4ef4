#include "runtime/documents.h"

#include <algorithm>

#include "runtime/lane.h"

namespace graft::core {
namespace {

struct PassFailure {
  Error error;
};

// Puts a feed's bytes into a document, at the point that its writer has come to.
class Splice final : public Sink {
 public:
  Splice(Writer& writer, Sink& sink) : writer_(writer), sink_(sink) {}

  void write(std::string_view bytes) override {
    constexpr std::size_t kEnoughToJoin = 64;
    if (bytes.empty()) return;
    if (!std::exchange(joined_, true)) {
      writer_.splice(bytes.substr(0, kEnoughToJoin));
      bytes.remove_prefix(std::min(bytes.size(), kEnoughToJoin));
      sink_.write(writer_.out.view());
      writer_.out.clear();
    }
    sink_.write(bytes);
  }

 private:
  Writer& writer_;
  Sink& sink_;
  bool joined_ = false;
};

class Documents final : private StreamedValues, private Blame {
 public:
  Documents(Attempt& attempt, const std::vector<Sink*>& sinks) : attempt_(attempt), written_(sinks.size()) {
    for (std::size_t i = 0; i < sinks.size(); ++i) outputs_.emplace_back(*this, i, *sinks[i]);
    for (const Feed& feed : attempt.plan.feeds) {
      FeedState& state = attempt.feeds.emplace_back(feed, attempt.data.memory);
      state.sink = &state.spool;
      if (feed.production != nullptr) state.origin = outputs_[feed.output].writer.get();
    }
    awaited_.resize(attempt.feeds.size());
    attempt.data.streamed = this;
  }

  std::vector<WrittenCounts> write() {
    while (started_ < outputs_.size()) outputs_[started_++].write();
    const bool readToEnd = attempt_.passed || (attempt_.inputs.gathering && !attempt_.inputs.gathering->mayStopEarly);
    if (!readToEnd) runPass(attempt_, {}, !attempt_.plan.mayRestart);
    return std::move(written_);
  }

 private:
  struct Output final : StreamedOutput {
    Output(Documents& all, std::size_t number, Sink& sink)
        : all(all), number(number), sink(sink), writer(all.attempt_.request.destinations[number].plan->writer()) {}

    void write() {
      const Attempt& attempt = all.attempt_;
      const PlanKey::Output& key = attempt.plan.key.outputs[number];
      Arena arena(attempt.data.memory);
      Context context = attempt.code.makeContext(attempt.data, arena);
      if (attempt.rejections != nullptr) context.blame = &all;
      Emitter emitter(attempt.code, context, *writer, *attempt.request.destinations[number].plan, key.mirrors);
      emitter.readsPart = attempt.request.part || attempt.request.previewBytes != 0;
      emitter.document(*key.root, key.branch, this, all.written_[number]);
      flush();
    }

    std::optional<std::uint64_t> emit(const Production& production) override {
      const auto found = all.attempt_.plan.statementFeeds.find({number, &production});
      if (found == all.attempt_.plan.statementFeeds.end()) return std::nullopt;
      FeedState& state = all.attempt_.feeds[found->second->number];
      Splice splice(*writer, sink);
      state.sink = &splice;
      all.complete(state);
      state.spool.copyTo(splice);
      state.spool.clear();
      if (state.feed.kind == Feed::Kind::Mirror)
        all.written_[number].emplace_back(state.feed.branch, state.mirroredRecords.load());
      return state.count;
    }

    void flush() override {
      sink.write(writer->out.view());
      writer->out.clear();
    }

    Documents& all;
    std::size_t number;
    Sink& sink;
    std::unique_ptr<Writer> writer;
  };

  // A worker finds its results done: a feed runs only after those that it needs.
  const Value* resultOf(const Term& term) override {
    const auto found = attempt_.plan.valueFeeds.find(&term);
    if (found == attempt_.plan.valueFeeds.end()) return nullptr;
    FeedState& state = attempt_.feeds[found->second->number];
    if (!state.done) complete(state);
    if (state.error) throw Error(*state.error);
    return &state.result;
  }

  void reject(Error& error, const List& items, Context& context) override {
    std::vector<Rejection> found;
    blameLate(error, items, context, attempt_.plan, found);
    attempt_.rejections->add(found);
  }

  void complete(FeedState& state) {
    // An error in a pass is no error of the expression that happened to start it, so no Try or reject may take it.
    try {
      awaited_[state.feed.number] = true;
      for (const std::size_t need : state.feed.needs) complete(attempt_.feeds[need]);
      // The other documents come to their first feeds, so that those need no spool either.
      while (!state.done && started_ < outputs_.size()) outputs_[started_++].write();
      if (!state.done) runReadyFeeds();
    } catch (Error& error) {
      throw PassFailure{std::move(error)};
    }
  }

  bool isReady(const FeedState& state) {
    const Feed& feed = state.feed;
    const auto done = [&](std::size_t need) { return attempt_.feeds[need].done; };
    if (state.done || !std::ranges::all_of(feed.needs, done)) return false;
    if (awaited_[feed.number] || feed.needsPosition || feed.guards.empty())
      return awaited_[feed.number] || !feed.needsPosition;
    Arena arena;
    Context context = attempt_.code.makeContext(attempt_.data, arena);
    try {
      return std::ranges::all_of(feed.guards, [&](const Term* guard) { return attempt_.code.holds(guard, context); });
    } catch (const Error&) {
      return false;  // the document will meet that error itself
    }
  }

  void runReadyFeeds() {
    std::vector<FeedState*> ready;
    bool last = !attempt_.plan.mayRestart;
    for (FeedState& state : attempt_.feeds) {
      if (isReady(state)) {
        ready.push_back(&state);
      } else if (!state.done) {
        last = false;
      }
    }
    runPass(attempt_, ready, last);
  }

  Attempt& attempt_;
  std::deque<Output> outputs_;
  std::size_t started_ = 0;
  std::vector<bool> awaited_;
  std::vector<WrittenCounts> written_;
};

}  // namespace

std::vector<WrittenCounts> writeDocuments(Attempt& attempt, const std::vector<Sink*>& sinks) {
  try {
    return Documents(attempt, sinks).write();
  } catch (PassFailure& failure) {
    throw std::move(failure.error);
  }
}

}  // namespace graft::core
