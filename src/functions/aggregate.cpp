#include "functions/declare.h"
#include "functions/families.h"
#include "functions/operations.h"
#include "functions/text_work.h"
#include "values/convert.h"

namespace graft::core {
namespace {

// A value that outlives the record that it came from.
class Kept {
 public:
  bool empty() const { return value_.missing(); }
  Value get() const { return value_.isText() ? Value::ofText(text_) : value_; }
  Value copyTo(Arena& arena) const { return value_.isText() ? Value::ofText(arena.copy(text_)) : value_; }
  void set(const Value& value) {
    value_ = value;
    if (value.isText()) text_ = value.text();
  }

 private:
  Value value_;
  std::string text_;
};

template <bool Mean>
class Total final : public Accumulator {
 public:
  bool add(const Value& value) override {
    if (value.missing()) return true;
    total_ = addNumbers(total_, value);
    ++count_;
    return true;
  }
  Value result(Arena& /*arena*/) const override {
    if (!Mean) return total_;
    return count_ == 0 ? Value() : divideNumbers(total_, Value::ofInteger(count_));
  }

 private:
  Value total_ = Value::ofInteger(0);
  Integer count_ = 0;
};

class Count final : public Accumulator {
 public:
  bool add(const Value& value) override {
    count_ += value.missing() ? 0 : 1;
    return true;
  }
  Value result(Arena& /*arena*/) const override { return Value::ofInteger(count_); }

 private:
  Integer count_ = 0;
};

template <int Sign>
class ExtremeValue final : public Accumulator {
 public:
  bool add(const Value& value) override {
    // An empty element among prices or dates is not the least of them.
    if (value.missing() || (value.isText() && trimSpace(value.text()).empty())) return true;
    bool ordered = true;
    if (best_.empty() || Sign * orderOperands(value, best_.get(), ordered) > 0) best_.set(value);
    return true;
  }
  Value result(Arena& arena) const override { return best_.copyTo(arena); }

 private:
  Kept best_;
};

template <bool First>
class End final : public Accumulator {
 public:
  bool add(const Value& value) override {
    if (!value.missing() && (!First || kept_.empty())) kept_.set(value);
    return !First || kept_.empty();
  }
  Value result(Arena& arena) const override { return kept_.copyTo(arena); }

 private:
  Kept kept_;
};

class Join final : public Accumulator {
 public:
  explicit Join(const Value& separator) : separator_(toText(separator)) {}
  bool add(const Value& value) override {
    if (value.missing()) return true;
    checkTextSize(text_.size() + separator_.size() + value.text().size());
    if (started_) text_.append(separator_);
    text_.append(value.text());
    started_ = true;
    return true;
  }
  Value result(Arena& arena) const override { return started_ ? Value::ofText(arena.copy(text_.view())) : Value(); }

 private:
  std::string separator_;
  Buffer text_;
  bool started_ = false;
};

class Exists final : public Accumulator {
 public:
  bool add(const Value& value) override {
    found_ = found_ || value.kind() != Value::Kind::Absent;
    return !found_;
  }
  Value result(Arena& /*arena*/) const override { return Value::ofBoolean(found_); }

 private:
  bool found_ = false;
};

class All final : public Accumulator {
 public:
  bool add(const Value& value) override {
    holds_ = holds_ && (value.missing() || value.isTrue());
    return holds_;
  }
  Value result(Arena& /*arena*/) const override { return Value::ofBoolean(holds_); }

 private:
  bool holds_ = true;
};

// An aggregate has at most one argument after its values.
template <class Fold>
Fold start(const Value& option) {
  if constexpr (std::is_default_constructible_v<Fold>) {
    return Fold();
  } else {
    return Fold(option);
  }
}

template <class Fold>
class Aggregate final : public Expression {
 public:
  explicit Aggregate(Arguments arguments)
      : values_(arguments[0].expression), option_(arguments.size() > 1 ? arguments[1].expression : nullptr) {}
  Value evaluate(Evaluation& evaluation) const override {
    Fold fold = start<Fold>(option_ != nullptr ? option_->evaluate(evaluation) : Value());
    values_->each(evaluation, [&](const Value& value) { return fold.add(value); });
    return fold.result(*evaluation.arena);
  }

 private:
  const Expression* values_;
  const Expression* option_;
};

template <class Fold>
void addAggregate(Family& family, Function function) {
  function.accumulate = [](std::span<const Value> options) -> std::unique_ptr<Accumulator> {
    return std::make_unique<Fold>(start<Fold>(options.empty() ? Value() : options[0]));
  };
  family.addNode<Aggregate<Fold>>(std::move(function));
}

Parameter values(Wants wants) { return {.name = "values", .wants = wants, .several = true}; }

Type itemType(Arguments arguments) { return arguments[0].type; }

Type meanType(Arguments arguments) {
  const Type type = arguments[0].type;
  return type == Type::Double || type == Type::Any ? type : Type::Decimal;
}

Type sumType(Arguments arguments) {
  const Type type = arguments[0].type;
  return type == Type::Int32 || type == Type::Int64 ? Type::Int64 : meanType(arguments);
}

void addNumberAggregates(Family& family) {
  addAggregate<Total<false>>(family, {
                                         .name = "Sum",
                                         .summary = "The total of the values; 0 if there are none.",
                                         .parameters = {values(Wants::Number)},
                                         .examples = {{R"(Sum(Split("1.10 2.20", " ")))", "3.30"},
                                                      {"Sum(. * . for Range(1, 4) where . != 2)", "26"}},
                                         .check = sumType,
                                     });
  addAggregate<Count>(family, {
                                  .name = "Count",
                                  .summary = "How many values or elements there are. Nulls do not count.",
                                  .parameters = {values(Wants::Presence)},
                                  .examples = {{"Count(Range(1, 12))", "12"}, {"Count(null)", "0"}},
                                  .check = always<Type::Int64>,
                              });
  addAggregate<ExtremeValue<-1>>(family, {
                                             .name = "Minimum",
                                             .summary = "The least value, in the order of `<`. Blank text is skipped.",
                                             .parameters = {values(Wants::Anything)},
                                             .examples = {{R"(Minimum(Split("10,9,,11", ",")))", "9"}},
                                             .check = itemType,
                                         });
  addAggregate<ExtremeValue<1>>(family,
                                {
                                    .name = "Maximum",
                                    .summary = "The greatest value, in the order of `<`. Blank text is skipped.",
                                    .parameters = {values(Wants::Anything)},
                                    .examples = {{R"(Maximum(Split("2024-03-01 2023-12-31", " ")))", "2024-03-01"}},
                                    .check = itemType,
                                });
  addAggregate<Total<true>>(family, {
                                        .name = "Average",
                                        .summary = "The mean of the values; no value if there are none.",
                                        .parameters = {values(Wants::Number)},
                                        .examples = {{"Average(Range(1, 4))", "2.5"}, {"Average(Range(1, 0))", ""}},
                                        .check = meanType,
                                    });
}

}  // namespace

void addAggregateFunctions(Registry& registry) {
  Family family(registry, "aggregate");
  addNumberAggregates(family);
  addAggregate<End<true>>(family, {
                                      .name = "First",
                                      .summary = "The first value that is not null.",
                                      .parameters = {values(Wants::Anything)},
                                      .examples = {{R"(First(Split("a/b/c", "/")))", "a"}},
                                      .check = itemType,
                                  });
  addAggregate<End<false>>(family, {
                                       .name = "Last",
                                       .summary = "The last value that is not null.",
                                       .parameters = {values(Wants::Anything)},
                                       .examples = {{R"(Last(Split("a/b/c", "/")))", "c"}},
                                       .check = itemType,
                                   });
  addAggregate<Join>(
      family, {
                  .name = "Join",
                  .summary = "The values as one text, with the separator between them; no value if there are none.",
                  .parameters = {values(Wants::Text), {"separator", Wants::Text}},
                  .examples = {{R"(Join(Range(1, 3), ", "))", "1, 2, 3"}},
                  .check = always<Type::String>,
              });
  family.addDeclaration({
      .name = "Distinct",
      .summary = "The values without repeats, in the order in which they first appear.",
      .parameters = {values(Wants::Anything)},
      .examples = {{R"(Distinct(Split("b,a,b", ",")))", "b\na"}},
      .givesSeveral = true,
      .check = itemType,
  });
  addAggregate<Exists>(
      family, {
                  .name = "Exists",
                  .summary = "Whether there is any value or element, even a null one.",
                  .parameters = {values(Wants::Presence)},
                  .examples = {{"Exists(. for Range(1, 3) where . > 2)", "true"}, {"Exists(Range(1, 0))", "false"}},
                  .check = always<Type::Boolean>,
              });
  addAggregate<All>(family,
                    {
                        .name = "All",
                        .summary = "Whether none of the tests is false; true if there are none.",
                        .parameters = {values(Wants::Boolean)},
                        .examples = {{"All(. > 0 for Range(1, 3))", "true"}, {"All(. > 1 for Range(1, 3))", "false"}},
                        .check = always<Type::Boolean>,
                    });
}

}  // namespace graft::core
