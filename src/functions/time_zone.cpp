#include <unicode/basictz.h>

#include <cmath>

#include "diagnostics/fail.h"
#include "functions/declare.h"
#include "functions/families.h"
#include "values/calendar.h"
#include "values/convert.h"

namespace graft::core {
namespace {

class Zone {
 public:
  static constexpr std::size_t kTexts = 1;

  explicit Zone(Text name) {
    if (MomentReader reader{name}; reader.offset(fixed_) && reader.rest.empty()) return;
    fixed_ = {};
    // Abbreviations are ambiguous: to ICU, BST is Bangladesh.
    if (name.contains('/')) rules_.reset(icu::TimeZone::createTimeZone(icu::UnicodeString::fromUTF8(name)));
    if (rules_ == nullptr || *rules_ == icu::TimeZone::getUnknown()) {
      failUsage("unknown time zone " + quotedText(name),
                R"(use a name such as "Europe/Paris", or "UTC", or an offset such as "+02:00")");
    }
  }

  // The moment at which this zone's clocks stand when it is `seconds` in UTC.
  Moment at(Integer seconds) const {
    Moment moment = fixed_;
    if (rules_) {
      Offsets offsets;
      rules_->getOffset(static_cast<UDate>(seconds) * 1000, false, offsets.standard, offsets.summer, offsets.status);
      moment.offset = offsets.minutes();
    }
    moment.seconds = seconds + Integer{moment.offset} * 60;
    return moment;
  }
  // The reverse. A time that the clocks skip or show twice has the offset from before the change.
  Integer utcOf(Integer seconds) const {
    if (!rules_) return seconds - Integer{fixed_.offset} * 60;
    Offsets offsets;
    static_cast<const icu::BasicTimeZone&>(*rules_).getOffsetFromLocal(
        static_cast<UDate>(seconds) * 1000, UCAL_TZ_LOCAL_FORMER, UCAL_TZ_LOCAL_FORMER, offsets.standard,
        offsets.summer, offsets.status);
    return seconds - Integer{offsets.minutes()} * 60;
  }

 private:
  struct Offsets {
    std::int16_t minutes() const { return static_cast<std::int16_t>(std::lround((standard + summer) / 60'000.0)); }

    std::int32_t standard = 0;  // in milliseconds
    std::int32_t summer = 0;
    UErrorCode status = U_ZERO_ERROR;
  };

  Moment fixed_;
  std::unique_ptr<icu::TimeZone> rules_;
};

Value toTimeZone(When when, const Zone& to, const Zone* from) {
  const Moment& source = when.moment();
  if (when.kind() == Value::Kind::Time) failValue("a time needs a date to change its zone", toText(when));
  const bool local = source.offset == Moment::kLocal;
  if (local && from == nullptr) {
    failValue("the time has no offset, so its zone is not known", toText(when),
              R"(name that zone last: ToTimeZone(t, "UTC", "Europe/Paris"))");
  }
  Moment moment = to.at(local ? from->utcOf(source.seconds) : source.seconds - Integer{source.offset} * 60);
  if (!withinCalendar(moment.seconds)) failValue("the result lies outside the years 1 to 9999", toText(when));
  moment.nanoseconds = source.nanoseconds;
  moment.fractionDigits = source.fractionDigits;
  return Value::ofMoment(Value::Kind::DateTime, moment);
}

}  // namespace

void addTimeZoneFunctions(Registry& registry) {
  Family(registry, "date")
      .add<toTimeZone>({
          .name = "ToTimeZone",
          .summary = "The same instant on the clocks of another zone: a name such as Europe/Paris, UTC or an offset. "
                     "`from` is the zone of a time that has no offset.",
          .parameters = {"when", "to", "from"},
          .examples = {{R"(ToTimeZone("2024-07-01T00:30+02:00", "America/New_York"))", "2024-06-30T18:30:00-04:00"},
                       {R"(ToTimeZone("2050-07-01T12:00", "UTC", "Europe/Paris"))", "2050-07-01T10:00:00Z"}},
          .type = always<Type::DateTime>,
      });
}

}  // namespace graft::core
