// The built-in functions, a file for each. Registry::builtIn calls these.
#pragma once

namespace graft::core {

class Registry;

void addComparisonFunctions(Registry& registry);
void addLogicFunctions(Registry& registry);
void addNumberFunctions(Registry& registry);
void addNumberFormatFunctions(Registry& registry);
void addTextFunctions(Registry& registry);
void addLetterFunctions(Registry& registry);
void addRegexFunctions(Registry& registry);
void addBase64Functions(Registry& registry);
void addDateFunctions(Registry& registry);
void addTimeZoneFunctions(Registry& registry);
void addConversionFunctions(Registry& registry);
void addAggregateFunctions(Registry& registry);
void addContextFunctions(Registry& registry);

}  // namespace graft::core
