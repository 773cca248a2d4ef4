// One reading of the inputs: batches are cut in order, mapped on any thread, and delivered in order.
#include <algorithm>

#include "io/pipeline.h"
#include "runtime/lane.h"
#include "runtime/tally.h"

namespace graft::core {
namespace {

bool isOrdered(const FeedState* state) { return state->feed.ordered; }

class Pass {
 public:
  Pass(Attempt& attempt, const std::vector<FeedState*>& feeds, bool last)
      : attempt_(attempt),
        feeds_(feeds),
        last_(last),
        threads_(attempt.data.threads),
        lanes_(pipelineLanes(threads_)),
        ordered_(std::ranges::any_of(feeds, isOrdered)),
        tally_(attempt.request.validate && !attempt.request.part) {}

  void run() {
    start();
    try {
      runPipeline(threads_, {[&](std::size_t number) { return take(lane(number)); },
                             [&](std::size_t number) { work(lane(number)); },
                             [&](std::size_t number) { return deliver(lane(number)); }});
    } catch (const Error& error) {
      // An aggregate keeps its error until it is used, but it met that one first.
      for (const FeedState* each : feeds_) {
        if (error.fault == Fault::Data && each->error && !each->feed.tried) throw Error(*each->error);
      }
      throw;
    }
    attempt_.read = std::max(attempt_.read, read_);
    attempt_.passed = true;
    if (!attempt_.cutShort) attempt_.warnings.completed(*attempt_.plan.streamed);
    for (std::size_t i = 0; i < feeds_.size(); ++i) finish(i);
    if (attempt_.rejections == nullptr) return;
    attempt_.rejections->settle();
    attempt_.rejections->recordsUsed = true;
  }

 private:
  Lane& lane(std::size_t number) {
    if (!lanes_[number]) lanes_[number] = std::make_unique<Lane>(attempt_, feeds_);
    return *lanes_[number];
  }

  void start() {
    const auto holds = [](const FeedState* each) { return each->feed.loop != nullptr && holdsTurns(*each->feed.loop); };
    const auto holders = static_cast<std::size_t>(std::count_if(feeds_.begin(), feeds_.end(), holds));
    const auto ordered = std::count_if(feeds_.begin(), feeds_.end(), isOrdered);
    if (ordered > 0) keyBudget_ = memoryBudget(attempt_.request.settings.memory) / 2 / ordered;
    for (FeedState* state : feeds_) {
      const Feed& feed = state->feed;
      if (feed.loop == nullptr) continue;
      Context context = attempt_.code.makeContext(attempt_.data, state->arena);
      attempt_.code[feed.loop].start(context, state->loop);
      if (holds(state)) {
        const std::size_t budget = memoryBudget(attempt_.request.settings.memory) / 2 / holders;
        state->holder.emplace(*feed.loop, state->loop.limit, budget, attempt_.data.memory);
        state->codec.emplace(feed, attempt_.plan.records, attempt_.inputs.documents);
      }
      if (feed.kind != Feed::Kind::Aggregate) continue;
      std::vector<Value> arguments;
      for (std::size_t i = 1; i < feed.term->operands.size(); ++i) {
        arguments.push_back(attempt_.code[feed.term->operands[i]].evaluate(context));
      }
      state->accumulator = feed.term->function->accumulate(arguments);
    }
  }

  bool take(Lane& lane) {
    const std::vector<FormattedInput>& inputs = attempt_.request.inputs;
    for (; input_ < inputs.size(); ++input_) {
      throwIfCancelled(attempt_.data.cancel);
      if (!stream_) {
        stream_ = attempt_.inputs.open(input_, last_);
        reader_ = attempt_.plan.streamed->reader(inputs[input_].format);
      }
      if (lane.reader != reader_) {
        lane.work = reader_->lease();
        lane.reader = reader_;
      }
      lane.input = input_;
      if (stream_->next(lane.work->batch, &lane.open)) return true;
      attempt_.cutShort = attempt_.cutShort || stream_->cutShort();
      stream_.reset();
    }
    return false;
  }

  static void keepingFailure(Lane& lane, void (Lane::*step)()) {
    try {
      if (!lane.failure) (lane.*step)();
    } catch (...) {
      lane.failure = std::current_exception();
    }
  }

  void work(Lane& lane) const {
    keepingFailure(lane, &Lane::parse);
    if (!ordered_) keepingFailure(lane, &Lane::mapBatch);
  }

  bool deliver(Lane& lane) {
    if (ordered_) keepingFailure(lane, &Lane::mapBatch);
    for (Lane::Output& output : lane.outputs) {
      if (!lane.failure || !output.writer) lane.deliver(output);
    }
    if (lane.failure) std::rethrow_exception(lane.failure);
    const Reading& reading = *attempt_.plan.streamed;
    tally_.add(*lane.work, reading.projections.root(), [](const Node& node, Diagnostic diagnostic) {
      placeAt(diagnostic, node);
      throw Error(Fault::Data, std::move(diagnostic));
    });
    attempt_.warnings.note(reading, lane.work->parsed);
    for (FeedState* state : feeds_) {
      if (state->feed.ordered) state->loop.settle(keyBudget_);
    }
    for (Lane::Output& output : lane.outputs) hold(lane, output);
    deliverRejections(lane);
    if (lane.work->batch.last) attempt_.inputs.close(lane.input);
    read_ += lane.records;
    if (attempt_.request.progress) attempt_.request.progress(read_);
    return true;
  }

  void hold(Lane& lane, Lane::Output& output) const {
    std::optional<Holder>& holder = output.state->holder;
    if (!holder) return;
    output.passOnTurns();
    if (!holder->streams() || !holder->take(lane.rows, attempt_.request.settings.batchBytes)) return;
    lane.mapRows(output);
    lane.deliver(output);
  }

  void deliverRejections(Lane& lane) const {
    if (attempt_.rejections != nullptr) attempt_.rejections->add(lane.rejections);
  }

  void drain(std::size_t feed) {
    Holder& holder = *feeds_[feed]->holder;
    holder.close();
    const auto take = [&](std::size_t number) {
      throwIfCancelled(attempt_.data.cancel);
      return holder.take(lane(number).rows, attempt_.request.settings.batchBytes);
    };
    const auto work = [&](std::size_t number) { lane(number).mapRows(lane(number).outputs[feed]); };
    const auto deliver = [&](std::size_t number) {
      Lane::Output& output = lane(number).outputs[feed];
      holder.addRows(output.held.view());
      output.held.clear();
      lane(number).deliver(output);
      deliverRejections(lane(number));
      if (attempt_.request.progress) attempt_.request.progress(read_);
      return true;
    };
    runPipeline(threads_, {take, work, deliver});
  }

  void finish(std::size_t feed) {
    FeedState& state = *feeds_[feed];
    if (state.loop.matched) {
      Lane& last = lane(0);
      Lane::Output& output = last.outputs[feed];
      last.mapUnmatched(output, [&] {
        last.deliver(output);
        output.passOnTurns();
        state.loop.settle(keyBudget_);
      });
      deliverRejections(last);
    }
    if (state.holder && state.holder->regroups()) drain(feed);
    if (state.holder) drain(feed);
    state.holder.reset();
    state.loop = {};
    state.list = {state.values.data(), state.values.size()};
    try {
      state.result = state.accumulator ? state.accumulator->result(state.arena) : Value::ofList(&state.list);
    } catch (Error& error) {
      error.diagnostics[0].place = state.feed.term->span.place();
      if (!state.error) state.error = std::move(error);
    }
    state.done = true;
  }

  Attempt& attempt_;
  const std::vector<FeedState*>& feeds_;
  bool last_;
  unsigned threads_;
  std::vector<std::unique_ptr<Lane>> lanes_;
  bool ordered_;
  std::size_t keyBudget_ = 0;
  Tally tally_;
  std::size_t input_ = 0;
  std::shared_ptr<const Reader> reader_;
  std::unique_ptr<BatchStream> stream_;
  std::uint64_t read_ = 0;
};

}  // namespace

void runPass(Attempt& attempt, const std::vector<FeedState*>& feeds, bool last) { Pass(attempt, feeds, last).run(); }

}  // namespace graft::core
