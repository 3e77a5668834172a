include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Other projects get all the layers as one shared library, so that they need none of its own
# dependencies except those that its headers name.
list(TRANSFORM GLASSFORGE_LAYERS REPLACE "(.+)" "$<TARGET_OBJECTS:glassforge_\\1>" OUTPUT_VARIABLE objects)
add_library(glassforge_library SHARED ${objects})
set_target_properties(glassforge_library PROPERTIES
  EXPORT_NAME glassforge
  OUTPUT_NAME glassforge
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_libraries(glassforge_library PRIVATE glassforge_commands PUBLIC fmt::fmt nlohmann_json::nlohmann_json)
target_include_directories(glassforge_library INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(glassforge_library PUBLIC cxx_std_20)
set_target_properties(glassforge_library glassforge_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS glassforge_cli)
install(TARGETS glassforge_library EXPORT glassforge)
install(DIRECTORY src/glassforge TYPE INCLUDE FILES_MATCHING PATTERN "*.hpp")
install(FILES LICENSE THIRD_PARTY.md CITATION.cff TYPE DOC)
install(DIRECTORY licenses TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/glassforge)
install(EXPORT glassforge NAMESPACE glassforge:: FILE glassforgeTargets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(glassforgeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/glassforgeConfig.cmake ${PROJECT_BINARY_DIR}/glassforgeConfigVersion.cmake
        DESTINATION ${package_folder})
