# Answers find_package(ASC) with g++ as the Ascend C compiler, so an export builds unchanged.
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
set(CMAKE_ASC_RUN_MODE "host-stand-in")
get_filename_component(STAND_IN "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)

function(link_stand_in)
    add_library(stand_in STATIC "${STAND_IN}/machine.cpp" "${STAND_IN}/numbers.cpp" "${STAND_IN}/transfers.cpp")
    target_compile_options(stand_in PRIVATE -std=c++17 -O1 -Wall)
    target_link_libraries(demo PRIVATE stand_in pthread)
endfunction()

include_directories("${STAND_IN}/include")
cmake_language(DEFER CALL link_stand_in)
