# The libraries that the engine is built on, as one target.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(ICU REQUIRED COMPONENTS i18n uc data)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_package(TBB REQUIRED)
find_package(XercesC REQUIRED)
find_package(ZLIB REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(graft_packages REQUIRED IMPORTED_TARGET re2 libzip libisal)

# The command line starts in half the time with Xerces and ICU from their archives, where the system has those.
# pugixml's archive saves an indirect call for each step from node to node.
set(graft_archives)
foreach(name pugixml xerces-c icui18n icuuc icudata)
  find_library(GRAFT_ARCHIVE_${name} lib${name}.a)
  list(APPEND graft_archives ${GRAFT_ARCHIVE_${name}})
endforeach()
add_library(graft_archives INTERFACE)
if(NOT graft_archives MATCHES NOTFOUND)
  set(graft_has_archives ON)
  target_link_libraries(graft_archives INTERFACE ${graft_archives} ${CMAKE_DL_LIBS})
endif()
add_library(graft_shared_objects INTERFACE)
target_link_libraries(graft_shared_objects INTERFACE pugixml::pugixml XercesC::XercesC ICU::i18n ICU::uc ICU::data)
set(archives_or_shared $<IF:$<BOOL:$<TARGET_PROPERTY:GRAFT_USES_ARCHIVES>>,graft_archives,graft_shared_objects>)

add_library(graft_libraries INTERFACE)
target_link_libraries(graft_libraries INTERFACE
  Threads::Threads simdjson::simdjson TBB::tbb
  ${archives_or_shared} ZLIB::ZLIB nlohmann_json::nlohmann_json PkgConfig::graft_packages)
