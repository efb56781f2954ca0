#include "vtkm_lite/io/detail/xml/xml_document.hpp"

#include <expat.h>

#include <algorithm>
#include <exception>
#include <memory>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::detail {
namespace {

constexpr std::size_t kDeepest = 32;
constexpr std::size_t kNowhere = std::string_view::npos;

/// The length of the tag, comment or the like that starts `text`.
std::size_t markup_length(std::string_view text) {
  using Ends = std::pair<std::string_view, std::string_view>;
  for (const auto& [open, close] :
       {Ends("<!--", "-->"), Ends("<![CDATA[", "]]>"), Ends("<?", "?>")}) {
    if (!text.starts_with(open)) continue;
    const std::size_t end = text.find(close, open.size());
    return end == kNowhere ? text.size() : end + close.size();
  }
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (quote == 0 && text[i] == '>') return i + 1;
    if (quote != 0 ? text[i] == quote : text[i] == '"' || text[i] == '\'') {
      quote = quote != 0 ? '\0' : text[i];
    }
  }
  return text.size();
}

/// Feeds expat one tag at a time, so that two things can bypass it: raw appended data, which is not
/// XML, and the text of inline arrays, which it would copy on one thread.
class Parser {
 public:
  explicit Parser(XmlDocument& document) : document_(document), at_(document.text.data()) {
    if (!expat_) throw std::bad_alloc();
    XML_SetUserData(expat_.get(), this);
    XML_SetElementHandler(expat_.get(), on_start, on_end);
    XML_SetCharacterDataHandler(expat_.get(), on_text);
  }

  void parse() {
    naming([&] { return line_of(document_.text, at_); }, [&] { feed_all(); });
  }

 private:
  void feed_all() {
    std::string_view rest = trim_front(document_.text);
    while (!rest.empty() && !inside("AppendedData")) {
      check_interrupt();
      std::size_t run = (std::min)(rest.find('<'), rest.size());
      if (inside_array() && rest.substr(0, run).find('&') == kNowhere) {
        add_run(rest.substr(0, run));
        rest.remove_prefix(std::exchange(run, 0));
      }
      at_ = rest.data() + run;
      const std::size_t length = run + markup_length(rest.substr(run));
      // Definitions may hold entities that expand without limit.
      const std::string_view markup = rest.substr(run, length - run);
      if (markup.starts_with("<!DOCTYPE") && markup.find('[') != kNowhere)
        fail("a VTK file cannot have a DOCTYPE with definitions");
      feed(rest.substr(0, length));
      rest.remove_prefix(length);
      if (!document_.root.name.empty() && open_.empty()) return;
    }
    rest = trim_front(rest);
    if (rest.empty()) fail("the file is cut off");
    if (rest.starts_with('_')) document_.appended = rest.substr(1);
  }

  void feed(std::string_view text) {
    constexpr std::size_t kMostAtOnce = std::size_t{1} << 30;
    if (text.size() > kMostAtOnce) fail("a tag or its text is longer than 1 GiB");
    const auto status = XML_Parse(expat_.get(), text.data(), static_cast<int>(text.size()), 0);
    if (failure_) std::rethrow_exception(failure_);
    if (status != XML_STATUS_OK)
      fail("bad XML: {}", XML_ErrorString(XML_GetErrorCode(expat_.get())));
  }

  [[nodiscard]] bool inside(std::string_view name) const {
    return !open_.empty() && open_.back()->name == name;
  }

  [[nodiscard]] bool inside_array() const { return !open_.empty() && open_.back()->is_array(); }

  void add_run(std::string_view run) {
    XmlElement& array = *open_.back();
    if (trim_front(run).empty()) return;
    if (array.text().empty()) {
      array.viewed = run;
    } else {
      add_text(run);
    }
  }

  void add_text(std::string_view text) {
    XmlElement& array = *open_.back();
    if (array.copied.empty()) array.copied = array.viewed;
    array.copied += text;
  }

  void start(const char* name, const char** attributes) {
    if (open_.size() == kDeepest) fail("elements are nested more than {} deep", kDeepest);
    XmlElement& element = open_.empty() ? document_.root : open_.back()->children.emplace_back();
    element.name = name;
    element.at = at_;
    for (; *attributes != nullptr; attributes += 2) {
      element.attributes.emplace_back(attributes[0], attributes[1]);
    }
    open_.push_back(&element);
  }

  /// An exception must not pass through expat.
  template <class Work>
  static void guarded(void* self, const Work& work) {
    auto& parser = *static_cast<Parser*>(self);
    try {
      if (!parser.failure_) work(parser);
    } catch (...) {
      parser.failure_ = std::current_exception();
    }
  }

  static void XMLCALL on_start(void* self, const char* name, const char** attributes) {
    guarded(self, [&](Parser& parser) { parser.start(name, attributes); });
  }

  static void XMLCALL on_end(void* self, const char* /*name*/) {
    guarded(self, [](Parser& parser) { parser.open_.pop_back(); });
  }

  static void XMLCALL on_text(void* self, const char* text, int length) {
    guarded(self, [&](Parser& parser) {
      if (parser.inside_array()) parser.add_text({text, static_cast<std::size_t>(length)});
    });
  }

  XmlDocument& document_;
  const char* at_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> expat_{XML_ParserCreate(nullptr),
                                                                      XML_ParserFree};
  std::vector<XmlElement*> open_;
  std::exception_ptr failure_;
};

}  // namespace

std::optional<std::string_view> XmlElement::find(std::string_view attribute) const {
  for (const auto& [key, value] : attributes) {
    if (key == attribute) return value;
  }
  return std::nullopt;
}

std::string_view XmlElement::attribute(std::string_view attribute) const {
  if (const auto value = find(attribute)) return *value;
  fail("<{}> has no {}", name, attribute);
}

const XmlElement& XmlElement::child(std::string_view element) const {
  const std::vector<const XmlElement*> found = all(element);
  if (found.empty()) fail("<{}> has no <{}>", name, element);
  return *found.front();
}

std::vector<const XmlElement*> XmlElement::all(std::string_view element) const {
  std::vector<const XmlElement*> found;
  for (const XmlElement& child : children) {
    if (child.name == element) found.push_back(&child);
  }
  return found;
}

std::vector<const XmlElement*> XmlElement::arrays() const {
  std::vector<const XmlElement*> found;
  for (const XmlElement& child : children) {
    if (child.is_array()) found.push_back(&child);
  }
  return found;
}

XmlDocument::XmlDocument(std::string_view file_text) : text(file_text) {
  Parser(*this).parse();
  if (root.name != "VTKFile")
    fail("is XML, but starts with {} and not VTKFile", excerpt(root.name));
}

}  // namespace vtkm_lite::detail
