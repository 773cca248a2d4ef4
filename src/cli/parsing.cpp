// The commands, their options and their help.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdlib>

#include "cli/commands.h"
#include "cli/terminal.h"

namespace graft::cli {
namespace {

// An empty value is most often a shell variable that was not set, and must not pass for "not given".
CLI::Option* given(CLI::Option* option, const char* valueName) {
  const auto check = [](const std::string& value) -> std::string { return value.empty() ? "the value is empty" : ""; };
  return option->type_name(valueName)->check(check, "");
}

// CLI11 would read -1 as the largest size.
std::string requireWholeSize(const std::string& size) {
  return size.find_first_of("-.,") == std::string::npos ? "" : "write a whole number and a unit, such as 1500M or 2G";
}

class Command {
 public:
  Command(CLI::App& app, Arguments& arguments, const char* name, const char* summary, int (*run)(const Arguments&),
          const char* examples)
      : arguments_(arguments), command_(app.add_subcommand(name, summary)) {
    command_->group("Commands")->footer(std::string("Examples:\n") + examples);
    command_->callback([&arguments, run] { arguments.command = run; });
  }

  CLI::Option* subject(const char* name, const char* help) {
    return command_->add_option(name, arguments_.subject, help)->type_name("");
  }
  CLI::Option* files(const char* name, const char* help) {
    return given(command_->add_option(name, arguments_.files, help), "");
  }
  void option(const char* name, const char* valueName, std::string& value, const char* help) {
    given(command_->add_option(name, value, help), valueName);
  }
  void repeated(const char* name, const char* valueName, std::vector<std::string>& values, const char* help) {
    given(command_->add_option(name, values, help), valueName)->allow_extra_args(false);
  }
  void flag(const char* name, bool& value, const char* help) { command_->add_flag(name, value, help); }

  void outputOption() {
    option("-o,--output", "FILE", arguments_.output, "Where to write; standard output if there is none");
  }
  void inputOptions() {
    files("INPUT", "Files, folders or patterns; standard input if there are none");
    option("--from", "FORMAT", arguments_.from, "The inputs' format: xml, csv, tsv, json, jsonl or xlsx, with options");
    command_->add_option("--threads", arguments_.settings.threads, "The most threads to use; by default, all")
        ->type_name("N")
        ->check(CLI::Range(1, 1024).description(""));
    command_->add_option("--memory", arguments_.settings.memory, "Memory for held data, such as 500M or 2G")
        ->type_name("SIZE")
        ->transform(CLI::AsSizeValue(false).description(""))
        ->transform(CLI::Validator(requireWholeSize, ""));
  }
  void runOptions() {
    inputOptions();
    option("--to", "FORMAT", arguments_.to, "The output's format, with options");
    flag("--append", arguments_.append, "Add rows to a CSV or JSON Lines file");
    option("--rejects", "FILE", arguments_.rejects, "Put records with errors in this JSON Lines file, and go on");
    flag("--validate", arguments_.validate, "Check all of the input, not only what is read");
    option("--report", "FILE", arguments_.report, "Write the counts and warnings as JSON");
  }
  void typesOption() { flag("--types", arguments_.types, "Infer numbers, dates and booleans from text"); }

 private:
  Arguments& arguments_;
  CLI::App* command_;
};

void addDataCommands(CLI::App& app, Arguments& arguments) {
  Command run(app, arguments, "run", "Run a map or a job", runCommand,
              "  graft run orders.map orders.xml -o orders.csv\n"
              "  graft run readings.map readings.xml -o valid=valid.xml -o invalid=invalid.csv\n"
              "  graft run orders.map 'in/*.csv' --from 'csv(delimiter = \";\")' --rejects bad.jsonl -o all.json\n"
              "  graft run orders.map orders.csv -o 'order=out/{@id}.xml'\n"
              "  graft run nightly.job --params site.properties");
  run.subject("MAP", "A .map or .job file")->required();
  run.repeated("-o,--output", "[BRANCH=]FILE", arguments.outputs, "Where to write the output, or one branch of it");
  run.repeated("--lookup", "NAME=FILE", arguments.lookups, "The file for one of the map's lookups");
  run.repeated("--param", "NAME=VALUE", arguments.parameters, "The value of a parameter");
  run.repeated("--params", "FILE", arguments.parameterFiles, "Parameters from name=value lines");
  run.runOptions();

  Command convert(app, arguments, "convert", "Change a file's format, with no map", convertCommand,
                  "  graft convert orders.xml -o orders.json\n"
                  "  graft convert sales.xlsx --from 'xlsx(sheet = \"2024\")' --to csv\n"
                  "  graft convert catalogue.xml --loop inventory/sku -o stock.csv");
  convert.outputOption();
  convert.option("--structure", "FILE", arguments.structure, "The inputs' structure; by default it is inferred");
  convert.typesOption();
  convert.option("--loop", "PATH", arguments.loop, "The repeating element that gives a table's rows");
  convert.runOptions();

  Command validate(app, arguments, "validate", "List every way in which files break a structure", validateCommand,
                   "  graft validate invoice.structure 'in/*.xml'");
  validate.subject("STRUCTURE", "A .structure file")->required();
  validate.inputOptions();
}

void addDefinitionCommands(CLI::App& app, Arguments& arguments) {
  Command import(app, arguments, "import", "Make a structure from samples, an XSD or a JSON Schema", importCommand,
                 "  graft import january.xml february.xml -o orders.structure\n"
                 "  graft import customers.csv --types\n"
                 "  graft import invoice.xsd --root Invoice -o invoice.structure");
  import.outputOption();
  import.typesOption();
  import.option("--root", "NAME", arguments.root, "The element of a schema to start from");
  import.inputOptions();

  Command draft(app, arguments, "new", "Draft a map between two structures, or write a map's output structure",
                newCommand,
                "  graft new orders.structure dockets.structure -o dockets.map\n"
                "  graft new totals.map -o totals.structure");
  draft.files("FILE", "The input and output structures, or a map")->required();
  draft.outputOption();

  Command(app, arguments, "check", "Report the mistakes in structures, maps and jobs", checkCommand,
          "  graft check maps/*.map jobs/nightly.job")
      .files("FILE", "Definitions, or folders of them")
      ->required();

  Command format(app, arguments, "fmt", "Give definitions the standard layout", formatCommand,
                 "  graft fmt maps structures\n"
                 "  graft fmt --check orders.map");
  format.files("FILE", "Definitions, or folders of them")->required();
  format.flag("--check", arguments.checkOnly, "Change nothing; list the files that would change, and fail");

  Command(app, arguments, "explain", "Say what a map streams, holds and computes", explainCommand,
          "  graft explain orders.map")
      .subject("MAP", "A .map file")
      ->required();

  Command(app, arguments, "eval", "Print the value of an expression", evalCommand,
          R"(  graft eval 'ParseDateTime("31.12.2024", "dd.MM.y")')")
      .subject("EXPR", "An expression that reads no input")
      ->required();

  Command functions(app, arguments, "functions", "List the functions, or describe one", functionsCommand,
                    "  graft functions\n"
                    "  graft functions PadLeft");
  functions.subject("NAME", "A function");
}

std::string describeMistake(const CLI::App& app, const CLI::ParseError& error, const std::string& firstWord) {
  if (app.get_subcommands().empty() && !firstWord.starts_with('-')) return "there is no command `" + firstWord + "`";
  return error.what();
}

}  // namespace

std::optional<int> parseArguments(int count, char** words, Arguments& arguments) {
  const std::string first = count > 1 ? words[1] : "";
  if (first == "edit") startEditor({words + 2, words + count});
  if (first == "help" && count == 3 && words[2] == std::string("edit")) startEditor({"--help"});
  // An expression may begin with a minus sign.
  if (first == "eval" && count == 3 && words[2] != std::string("-h") && words[2] != std::string("--help")) {
    arguments.command = evalCommand;
    arguments.subject = words[2];
    return std::nullopt;
  }
  // For the tests, which run every case in tiny batches too.
  if (const char* bytes = std::getenv("GRAFT_BATCH_BYTES")) {
    arguments.settings.batchBytes = std::strtoull(bytes, nullptr, 10);
  }

  CLI::App app("Graft maps data between XML, CSV, JSON and Excel.\n", "graft");
  app.set_version_flag("--version", "graft " + std::string(version()));
  app.require_subcommand(1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->label("Positionals", "Arguments");
  app.get_formatter()->label("REQUIRED", "");
  addDataCommands(app, arguments);
  addDefinitionCommands(app, arguments);
  app.add_subcommand("edit", "Open the visual editor on a folder")->group("Commands");
  app.footer(
      "Examples:\n"
      "  graft convert orders.xml -o orders.csv\n"
      "  graft import orders.xml -o orders.structure\n"
      "  graft run orders.map orders.xml -o dockets.json\n\n"
      "`graft COMMAND --help` says more. Exit status: 0 done; 1 bad data; 2 bad usage or definition;\n"
      "3 a data file could not be found, read or written.");
  if (count < 2) {
    say(app.help());
    return kBadUsage;
  }
  try {
    if (first == "help") {
      app.parse(std::string(count > 2 ? words[2] : "") + " --help");
    } else {
      app.parse(count, words);
    }
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    const std::string command = app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name() + " ";
    refuse(describeMistake(app, error, first), "see `graft " + command + "--help`");
  }
  return std::nullopt;
}

}  // namespace graft::cli
