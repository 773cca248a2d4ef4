// An aggregate inside a loop often has the same inputs as on an earlier turn: a share of a total, a sum by key.
// Remembering it keeps such maps linear.
#include <algorithm>

#include "runtime/code.h"
#include "runtime/varint.h"

namespace graft::core {
namespace {

Value withText(const Value& value, const std::string& text, Context& context) {
  return value.isText() ? Value::ofText(context.arena->copy(text)) : value;
}

class Remembered final : public Expression {
 public:
  Remembered(const Term& term, std::unique_ptr<Expression> aggregate, Code& code)
      : term_(term), aggregate_(std::move(aggregate)), inputs_(code.inputsOf(term)), site_(code.makeSite()) {
    remembers_ = !code.dependencies.of(term).onHost;
  }

  Value evaluate(Evaluation& evaluation) const override {
    Context& context = contextOf(evaluation);
    if (context.run.streamed != nullptr) {
      if (const Value* result = context.run.streamed->resultOf(term_)) return *result;
    }
    if (!remembers_ || context.run.tracer != nullptr) return aggregate_->evaluate(context);
    const KeyScratch identity(context);
    switch (inputs_.identify(context, identity.buffer)) {
      case Inputs::Lifetime::Unknown:
        return aggregate_->evaluate(context);
      case Inputs::Lifetime::Batch:
        return lastOrNew(context, identity);
      default:
        return knownOrNew(context, identity);
    }
  }

 private:
  Value lastOrNew(Context& context, const KeyScratch& identity) const {
    Site& site = context.sites[site_];
    if (site.identity == identity.view()) return withText(site.value, site.text, context);
    const Value value = aggregate_->evaluate(context);
    site.identity = identity.view();
    site.value = value;
    if (value.isText()) site.text = value.text();
    return value;
  }

  Value knownOrNew(Context& context, const KeyScratch& identity) const {
    constexpr std::size_t kMostKnown = 50'000;
    Site& site = context.sites[site_];
    const std::uint32_t number = site.known ? site.known->find(identity.view()) : KeyTable::kNone;
    if (number != KeyTable::kNone)
      return withText(site.knownValues[number].first, site.knownValues[number].second, context);
    const Value value = aggregate_->evaluate(context);
    if (!site.known || site.known->size() == kMostKnown) {
      site.known = std::make_unique<KeyTable>();
      site.knownValues.clear();
    }
    if (site.known->add(identity.view()) == site.knownValues.size()) {
      site.knownValues.emplace_back(value, value.isText() ? value.text() : std::string_view());
    }
    return value;
  }

  const Term& term_;
  std::unique_ptr<Expression> aggregate_;
  Inputs inputs_;
  std::size_t site_;
  bool remembers_;
};

}  // namespace

Inputs::Lifetime Inputs::identify(Context& context, Buffer& out, const Node** held) const {
  Lifetime lifetime = Lifetime::Run;
  const Restore<Blame*> none(context.blame, nullptr);
  const Restore place(context.lastRead, context.lastRead);
  for (const Expression* part : parts) {
    Value value;
    try {
      value = part->evaluate(context);
    } catch (const Error& error) {
      if (error.fault != Fault::Data) throw;
      return Lifetime::Unknown;
    }
    out.append(static_cast<char>(value.kind()));
    if (const Node* node = value.node()) {
      if (node->fetched) return Lifetime::Unknown;  // such a row is small, and has no lasting address
      out.append(bytesOf(node));
      // An address can be used again, by the next batch or the next input.
      appendVarint(out, node->held ? documentOf(*node).number : context.epoch);
      if (!node->held) lifetime = Lifetime::Batch;
      if (node->held && held != nullptr && !documentOf(*node).lookup) *held = node;
    } else if (value.kind() == Value::Kind::List) {
      appendVarint(out, value.list()->serial);
      lifetime = Lifetime::Batch;
    } else {
      const std::size_t start = out.size();
      appendValue(out, value);
      out.append(bytesOf(static_cast<std::uint32_t>(out.size() - start)));
    }
  }
  return lifetime;
}

Inputs Code::inputsOf(const Term& term) {
  const std::vector<Anchor> free = dependencies.of(term).anchors;
  Inputs inputs;
  const auto enter = [&](const Term& part) {
    const std::vector<Anchor>& anchors = dependencies.of(part).anchors;
    const auto isFree = [&](const Anchor& anchor) { return std::ranges::contains(free, anchor); };
    if (anchors.empty()) return false;
    if (&part == &term || part.shape.many || !std::ranges::all_of(anchors, isFree)) return true;
    inputs.parts.push_back(compile(&part));
    return false;
  };
  Walker(program, enter).term(term);
  return inputs;
}

std::unique_ptr<Expression> rememberAggregate(const Term& term, std::unique_ptr<Expression> aggregate, Code& code) {
  return std::make_unique<Remembered>(term, std::move(aggregate), code);
}

}  // namespace graft::core
