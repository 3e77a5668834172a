# glassforge_layer(NAME [USES layers...] [LINKS libraries...])
# A static library of the sources under src/glassforge/NAME.
function(glassforge_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  if(NOT sources)
    file(CONFIGURE OUTPUT ${name}_empty.cpp CONTENT "")
    set(sources ${CMAKE_CURRENT_BINARY_DIR}/${name}_empty.cpp)
  endif()
  add_library(glassforge_${name} STATIC ${sources})
  list(TRANSFORM layer_USES PREPEND glassforge_)
  target_link_libraries(glassforge_${name} PUBLIC ${layer_USES} PRIVATE ${layer_LINKS})

  # Highway includes these files once for each instruction set, so they cannot share a unity file.
  list(FILTER sources INCLUDE REGEX "_simd\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                              COMPILE_OPTIONS ${glassforge_simd_options})
endfunction()

# glassforge_embed(LAYER FUNCTION FILE)
# Builds FILE into a layer, where `std::string_view glassforge::embedded::FUNCTION()` returns it.
function(glassforge_embed layer function file)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${function}.cpp)
  # The checksum in the source makes compiler caches see a changed file.
  file(SHA256 ${file} checksum)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.cpp.in ${source} @ONLY)
  target_sources(glassforge_${layer} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
