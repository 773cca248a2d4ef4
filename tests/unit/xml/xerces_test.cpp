// Xerces is the oracle: both parsers must refuse the same documents, and read the same from the others.
#include "formats/xml/xerces.h"

#include <catch2/catch.hpp>
#include <xercesc/parsers/SAX2XMLReaderImpl.hpp>
#include <xercesc/sax2/Attributes.hpp>
#include <xercesc/sax2/DefaultHandler.hpp>

#include "xml/support.h"
#include "xml/transcript.h"

namespace graft::core::xml {
namespace {

class Transcriber : public xercesc::DefaultHandler {
 public:
  std::string out;

  void startElement(const XMLCh* uri, const XMLCh* local, const XMLCh* /*name*/,
                    const xercesc::Attributes& attributes) override {
    open(uri, local);
    for (XMLSize_t i = 0; i < attributes.getLength(); ++i) {
      out += '@';
      open(attributes.getURI(i), attributes.getLocalName(i));
      out += fromXerces(attributes.getValue(i)) + ')';
    }
  }
  void endElement(const XMLCh* /*uri*/, const XMLCh* /*local*/, const XMLCh* /*name*/) override { out += ')'; }
  void characters(const XMLCh* text, XMLSize_t size) override { out += fromXerces(std::u16string(text, size).c_str()); }

 private:
  void open(const XMLCh* uri, const XMLCh* local) {
    if (*uri != 0) out += '{' + fromXerces(uri) + '}';
    out += fromXerces(local) + '(';
  }
};

std::string transcribe(const std::string& text) {
  Transcriber transcriber;
  ClosedResolver resolver;
  xercesc::SAX2XMLReaderImpl parser;
  parser.setFeature(xercesc::XMLUni::fgXercesSchema, false);
  parser.setXMLEntityResolver(&resolver);
  parser.setContentHandler(&transcriber);
  parser.setErrorHandler(&transcriber);
  try {
    parser.parse(*std::unique_ptr<xercesc::InputSource>(xercesSource(text, "in.xml")));
  } catch (const xercesc::SAXParseException& error) {
    return '!' + fromXerces(error.getMessage());
  }
  return transcriber.out;
}

std::string transcriptByXerces(const std::string& text) {
  std::string result;
  withXerces([&] { result = transcribe(text); });
  return result;
}

TEST_CASE("generated documents read as in Xerces") {
  Generator generator(2);
  for (int round = 0; round < 1000; ++round) {
    const std::string text = generator.document(round % 3 == 0);
    CAPTURE(text);
    const std::string expected = transcriptByXerces(text);
    REQUIRE(expected.starts_with("r("));
    REQUIRE(transcript(text, {.batchBytes = generator.below(400)}) == expected);
  }
}

TEST_CASE("mutated documents are refused, or read, as in Xerces") {
  constexpr int kRounds = 6000;
  Generator generator(3);
  int refused = 0;
  for (int round = 0; round < kRounds; ++round) {
    const std::string text = generator.mutated(generator.document(round % 5 == 0));
    const std::string expected = transcriptByXerces(text);
    const std::string actual = transcript(text, {.batchBytes = generator.below(400)});
    // Xerces takes whatever follows `1.` for a version, and minds colons in a DTD's names, which Graft does not.
    if (actual.ends_with("this is not a version of XML")) continue;
    if (expected.starts_with("!colon is illegal") && text.contains("<!DOCTYPE")) continue;
    CAPTURE(text, expected, actual);
    refused += expected.starts_with('!') ? 1 : 0;
    CHECK((expected.starts_with('!') ? actual.starts_with('!') : actual == expected));
  }
  CHECK(refused > kRounds / 2);
  CHECK(refused < kRounds * 9 / 10);
}

}  // namespace
}  // namespace graft::core::xml
