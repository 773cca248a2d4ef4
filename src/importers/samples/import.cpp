#include "importers/samples/import.h"

#include <algorithm>
#include <deque>
#include <format>

#include "diagnostics/fail.h"
#include "importers/loading.h"
#include "importers/samples/describe.h"
#include "io/pipeline.h"

namespace graft::core {
namespace {

// A batch holds few rows that are wider than this, so its survey would cost more to make and merge than it saves, and
// each lane would hold one. Such a batch is surveyed in its turn instead.
constexpr std::size_t kWidestOfBatch = 2000;

// Reads documents of any shape, in batches that may end at any depth.
class AnyReader {
 public:
  AnyReader(const ImportOptions& options, bool guessTypes)
      : threads_(options.threads == 0 ? availableThreads() : options.threads),
        batchBytes_(options.batchBytes),
        guessTypes_(guessTypes),
        lanes_(pipelineLanes(threads_)) {
    projections_.all.push_back({.element = &root_, .divisible = true});
  }

  // Calls `deliver(survey, batch)` for each batch in order.
  void read(const Sample& sample, Callback<void(const Survey&, const ParsedBatch&)> deliver) {
    Document document(sample.input->name(), 0);
    const std::unique_ptr<ReadPlan> plan = sample.format->readPlan(projections_);
    const std::unique_ptr<Cutter> cutter = plan->open(*sample.input, document, batchBytes_);
    std::vector<std::unique_ptr<BatchParser>> parsers(lanes_.size());
    const auto take = [&](std::size_t number) { return cutter->next(lanes_[number].batch); };
    const auto work = [&](std::size_t number) {
      Lane& lane = lanes_[number];
      if (!parsers[number]) parsers[number] = plan->parser();
      lane.arena.reset();
      parsers[number]->parse(lane.batch, document, lane.arena, lane.parsed);
      lane.survey = std::make_unique<Survey>(Survey::Settings{guessTypes_, document.tabular, kWidestOfBatch});
      lane.survey->add(*lane.parsed.root);
    };
    const auto handOver = [&](std::size_t number) {
      deliver(*lanes_[number].survey, lanes_[number].parsed);
      return true;
    };
    runPipeline(threads_, {take, work, handOver});
  }

 private:
  struct Lane {
    Batch batch;
    Arena arena;
    ParsedBatch parsed;
    std::unique_ptr<Survey> survey;
  };

  unsigned threads_;
  std::size_t batchBytes_;
  bool guessTypes_;
  Element root_{.name = "*", .local = "*", .wildcard = true, .content = anyElement().content};
  Projections projections_;
  std::deque<Lane> lanes_;
};

std::string describeName(const QualifiedName& name) {
  return std::format("`{}`{}", name.local, name.uri.empty() ? "" : " in the namespace " + quotedText(name.uri));
}

std::optional<std::string> outlineOf(const std::vector<Sample>& samples) {
  std::vector<Input*> inputs;
  for (const Sample& sample : samples) {
    if (sample.format->name() != samples.front().format->name() || sample.formatText != samples.front().formatText) {
      return std::nullopt;
    }
    inputs.push_back(sample.input.get());
  }
  return samples.front().format->outline(inputs);
}

bool lacksColumns(const Sketch& sketch) {
  if (sketch.type == "list") return sketch.children.front().type == "any";
  return std::ranges::any_of(sketch.children, lacksColumns);
}

// A table with no rows shows its columns only in its header.
void addColumns(Sketch& sketch, const Element& outline) {
  if (!lacksColumns(sketch)) return;
  if (sketch.type != "list") {
    for (Sketch& sheet : sketch.children) {
      for (const Element* other : outline.content->children) {
        if (other->name == sheet.local) addColumns(sheet, *other);
      }
    }
    return;
  }
  Sketch& row = sketch.children.front();
  row.type.clear();
  if (!outline.content->list) return;
  for (const Element* column : outline.content->children.front()->content->children) {
    const Sketch::Kind kind = column->attribute ? Sketch::Kind::Attribute : Sketch::Kind::Element;
    row.children.push_back({.kind = kind, .local = column->local, .type = "string", .options = {{"nullable", "true"}}});
  }
}

class SampleImporter {
 public:
  SampleImporter(const ImportOptions& options, bool guessTypes)
      : reader_(options, guessTypes), guessTypes_(guessTypes) {
    traits_.applyTypes = options.types;
  }

  Imported import(const std::vector<Sample>& samples) {
    for (const Sample& sample : samples) {
      traits_.ownTypes =
          traits_.ownTypes || sample.format->name().starts_with("json") || sample.format->name() == "xlsx";
      reader_.read(sample, [this](const Survey& batch, const ParsedBatch& parsed) { takeIn(batch, parsed); });
      endSample();
    }
    StructureSketch structure = describeSurvey(*survey_->folded(), traits_);
    const Sample& first = samples.front();
    structure.format = first.formatText.empty() ? std::string(first.format->name()) : first.formatText;
    nameRoot(structure);
    if (traits_.tabular && lacksColumns(structure.root)) {
      if (const auto outline = outlineOf(samples)) addColumns(structure.root, *loadStructureText(*outline)->root);
    }
    return {printSketch(structure), std::move(warnings_)};
  }

 private:
  void takeIn(const Survey& batch, const ParsedBatch& parsed) {
    const Node& root = *parsed.root;
    if (!sample_) {
      if (!survey_) traits_.tabular = documentOf(root).tabular;
      sample_ = std::make_unique<Survey>(Survey::Settings{guessTypes_, traits_.tabular});
    }
    if (!root.resumed && root.detail != nullptr && !root.detail->name.local.empty()) checkRootName(root);
    if (batch.overflowed()) {
      sample_->addWhole(root);
    } else {
      sample_->merge(batch, root);
    }
    warnings_.insert(warnings_.end(), parsed.warnings.begin(), parsed.warnings.end());
  }

  // Only a merge matches columns whose names differ in case, so each sample has a survey of its own until it ends.
  void endSample() {
    if (!survey_) {
      survey_ = std::move(sample_);
    } else if (sample_) {
      survey_->mergeAll(*sample_);
      sample_.reset();
    }
  }

  void checkRootName(const Node& root) {
    const QualifiedName name{std::string(root.detail->name.local), std::string(root.detail->name.uri)};
    if (rootName_.local.empty()) {
      rootName_ = name;
      rootPrefix_ = root.detail->name.prefix;
    } else if (name != rootName_) {
      failDataAt(placeOf(root),
                 std::format("the root is {}, but that of the first sample is {}", describeName(name),
                             describeName(rootName_)),
                 "a structure has one root, so import documents of different kinds apart");
    }
  }

  void nameRoot(StructureSketch& structure) const {
    Sketch& root = structure.root;
    root.local = rootName_.local;
    root.uri = rootName_.uri;
    if (!root.uri.empty()) structure.prefixes[root.uri] = rootPrefix_;
    if (root.local.empty()) root.local = root.type == "list" ? "rows" : traits_.tabular ? "workbook" : "root";
  }

  AnyReader reader_;
  bool guessTypes_;
  SampleTraits traits_;
  std::unique_ptr<Survey> sample_;  // of the one that is being read
  std::unique_ptr<Survey> survey_;  // of those before it
  QualifiedName rootName_;
  std::string rootPrefix_;
  std::vector<Diagnostic> warnings_;
};

}  // namespace

Imported importSamples(const std::vector<Sample>& samples, const ImportOptions& options) {
  return SampleImporter(options, true).import(samples);
}

std::string structureForCopying(const std::vector<Sample>& inputs, const ImportOptions& options) {
  if (std::optional<std::string> outline = options.types ? std::nullopt : outlineOf(inputs)) return *outline;
  return SampleImporter(options, options.types).import(inputs).text;
}

void readThrough(const Sample& sample) {
  AnyReader({.threads = 1}, false).read(sample, [](const Survey&, const ParsedBatch&) {});
}

}  // namespace graft::core
