// The only file that includes CLI11, which is slow to compile.

#include "vtkm_lite/cli/run.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "vtkm_lite/cli/command.hpp"
#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kWrongUsage = 2;

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options = command.options;
  if (command.locates_cells) {
    options.push_back({"--locator", kLocatorChoices, "How cells are searched"});
    options.push_back({"--tolerance", "D|inf",
                       "How far outside every cell a point may be and still go to the nearest"});
  }
  if (command.inputs != Inputs::none) {
    options.push_back({"--columns", "X,Y[,Z]",
                       "The coordinates in a CSV of points, by name or by number from 1"});
    options.push_back(
        {"--blocks", "A,B", "The blocks to read, by name or by number; the default is all"});
  }
  options.push_back(
      {"--device", kDeviceChoices, "Where to compute; auto takes a GPU for a large job"});
  options.push_back({"--threads", "N", "CPU threads; the default is all cores"});
  options.push_back({"-o,--output", "FILE", "Where to write; the extension chooses the format"});
  return options;
}

/// Shows an option's values as they are declared.
class Help : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    const std::string values = option->get_type_name();
    return (values.empty() ? "" : " " + values) +
           (option->get_required() && option->nonpositional() ? " (required)" : "");
  }

  /// Later versions of CLI11 would put a short name and a long one in columns of their own.
  std::string make_option(const CLI::Option* option, bool positional) const override {
    std::string text = "  " + make_option_name(option, positional) + make_option_opts(option);
    const std::size_t width = get_column_width();
    text += text.size() < width ? std::string(width - text.size(), ' ')
                                : '\n' + std::string(width, ' ');
    return text + make_option_desc(option) + '\n';
  }
};

void declare(CLI::App& app, const Command& command) {
  CLI::App& parser = *app.add_subcommand(command.name, command.summary);
  if (command.inputs != Inputs::none) {
    CLI::Option* input = parser.add_option("INPUT")
                             ->description("A VTK file: legacy, XML, VTKHDF or a series")
                             ->required();
    if (command.inputs == Inputs::many) input->expected(1, -1)->allow_extra_args();
  }
  for (const Option& option : options_of(command)) {
    const auto values = static_cast<int>(detail::split(option.values, ' ').size());
    CLI::Option* added = option.values.empty()
                             ? parser.add_flag(option.name)->disable_flag_override()
                             : parser.add_option(option.name)->type_size(values)->expected(1);
    added->description(option.help)->type_name(option.values)->required(option.required);
  }
}

Arguments::Given given_to(const CLI::App& parser) {
  Arguments::Given given;
  for (const CLI::Option* option : parser.get_options()) {
    if (option->count() > 0) given[option->get_name()] = option->results();
  }
  return given;
}

/// Returns the command's notes.
std::vector<std::string> parse_and_run(const std::vector<std::string>& arguments, std::ostream& out,
                                       Progress& progress, Team& team) {
  CLI::App app("Locates points in VTK meshes and samples their fields, on the CPU or a GPU.",
               "vtkm-lite");
  app.allow_windows_style_options(false);
  app.formatter(std::make_shared<Help>());
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->column_width(32);
  app.set_version_flag("--version", std::string("vtkm-lite " VTKM_LITE_VERSION));
  app.require_subcommand(0, 1);
  const std::vector<Command> all = commands();
  std::vector<std::string> names;
  for (const Command& command : all) {
    declare(app, command);
    names.push_back(command.name);
  }

  const std::string first = arguments.empty() ? "" : arguments.front();
  const auto command =
      std::find_if(all.begin(), all.end(), [&](const Command& each) { return each.name == first; });
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& request) {
    app.exit(request, out, out);
    return {};
  } catch (const CLI::ParseError& error) {
    if (command != all.end())
      throw UsageError(std::string(error.what()) + "; see 'vtkm-lite " + first + " --help'");
  }
  if (command == all.end()) {
    throw UsageError(
        (arguments.empty() ? "a command is needed" : detail::excerpt(first) + " is not a command") +
        "; the commands are " + detail::join(names, ", ") + "; see 'vtkm-lite --help'");
  }
  Invocation call(given_to(*app.get_subcommand(first)), out, progress, team);
  if (call.has("--output")) call.protect_inputs({call.path("--output")});
  command->run(call);
  return call.notes();
}

}  // namespace

int run(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err,
        bool terminal, Team* team) {
  const auto report = [&](const char* message, int status) {
    err << "vtkm-lite: " << message << '\n';
    return status;
  };
  try {
    Progress progress(terminal ? &err : nullptr);
    Team alone;
    const std::vector<std::string> notes =
        parse_and_run(arguments, out, progress, team != nullptr ? *team : alone);
    progress.clear();
    for (const std::string& note : notes) report(note.c_str(), 0);
    return 0;
  } catch (const UsageError& error) {
    return report(error.what(), kWrongUsage);
  } catch (const std::bad_alloc&) {
    return report("out of memory", kFailure);
  } catch (const std::exception& error) {
    return report(error.what(), kFailure);
  }
}

}  // namespace vtkm_lite::cli
