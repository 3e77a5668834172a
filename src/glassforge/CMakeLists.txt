glassforge_layer(core LINKS CURL::libcurl OpenSSL::Crypto ZLIB::ZLIB pugixml::pugixml ${ZIP_LIBRARY})
target_include_directories(glassforge_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
target_include_directories(glassforge_core SYSTEM PRIVATE ${ZIP_INCLUDE_DIR})
target_link_libraries(glassforge_core PUBLIC fmt::fmt nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)
target_compile_features(glassforge_core PUBLIC cxx_std_20)
target_compile_definitions(glassforge_core PRIVATE GLASSFORGE_VERSION="${PROJECT_VERSION}")

glassforge_layer(learn USES core LINKS Eigen3::Eigen hwy::hwy)

glassforge_layer(alloy USES learn LINKS Eigen3::Eigen hwy::hwy)
glassforge_embed(alloy default_model ${PROJECT_SOURCE_DIR}/models/default.model)
glassforge_embed(alloy paper_model ${PROJECT_SOURCE_DIR}/models/paper.model)

glassforge_layer(atoms USES core LINKS hwy::hwy)

glassforge_layer(analysis USES atoms learn LINKS Eigen3::Eigen hwy::hwy ${VORO_LIBRARY})
target_include_directories(glassforge_analysis SYSTEM PRIVATE ${VORO_INCLUDE_DIR})

glassforge_layer(md USES atoms LINKS Eigen3::Eigen hwy::hwy)
if(glassforge_with_cuda)
  # A library of its own, so that nvcc sees none of the other libraries' headers and flags.
  add_library(glassforge_cuda_kernels STATIC md/cuda/kernels.cu)
  target_include_directories(glassforge_cuda_kernels PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(glassforge_md PRIVATE glassforge_cuda_kernels CUDA::cudart_static)
  set_source_files_properties(md/cuda/card.cpp PROPERTIES COMPILE_DEFINITIONS GLASSFORGE_WITH_CUDA)
endif()

glassforge_layer(lab USES md analysis LINKS tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})
glassforge_embed(lab plasticity_model ${PROJECT_SOURCE_DIR}/models/plasticity.json)

glassforge_layer(report USES core)
glassforge_embed(report plotly_script ${PLOTLY_SCRIPT})
glassforge_embed(report page_script ${CMAKE_CURRENT_SOURCE_DIR}/report/page.js)
glassforge_embed(report page_style ${CMAKE_CURRENT_SOURCE_DIR}/report/page.css)

glassforge_layer(commands USES alloy lab report)

# commands/FAMILY/NAME_command.cpp defines NAME_command(); the registry lists them all.
file(GLOB command_files CONFIGURE_DEPENDS commands/*/*_command.cpp)
list(TRANSFORM command_files REPLACE "^.*/([^/]+)\\.cpp$" "\\1()" OUTPUT_VARIABLE calls)
list(SORT calls)
list(TRANSFORM calls REPLACE "(.+)" "Command \\1" OUTPUT_VARIABLE declarations)
list(JOIN calls ", " calls)
string(APPEND declarations ";")
configure_file(${PROJECT_SOURCE_DIR}/cmake/registry.cpp.in registry.cpp @ONLY)
target_sources(glassforge_commands PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/registry.cpp)
