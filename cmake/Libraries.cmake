# The libraries that the engine is built on, as one target.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS i18n uc data)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_package(TBB REQUIRED)
find_package(XercesC REQUIRED)
find_package(ZLIB REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(graft_packages REQUIRED IMPORTED_TARGET re2 libzip libisal)

# The command line takes Xerces from its archive, where there is one: see src/cli/no_network.cpp.
find_library(GRAFT_XERCES_ARCHIVE libxerces-c.a)
add_library(graft_xerces_archive INTERFACE)
if(GRAFT_XERCES_ARCHIVE)
  target_link_libraries(graft_xerces_archive INTERFACE ${GRAFT_XERCES_ARCHIVE} ICU::uc ICU::data)
endif()
set(xerces $<IF:$<BOOL:$<TARGET_PROPERTY:GRAFT_STATIC_XERCES>>,graft_xerces_archive,XercesC::XercesC>)

add_library(graft_libraries INTERFACE)
target_link_libraries(graft_libraries INTERFACE
  Threads::Threads fmt::fmt ICU::i18n ICU::uc ICU::data pugixml::pugixml simdjson::simdjson TBB::tbb
  ${xerces} ZLIB::ZLIB nlohmann_json::nlohmann_json PkgConfig::graft_packages)
