# One layout serves `cmake --install`, CPack and the wheel: bin/cudalint finds the rest in ../lib/cudalint.

set(private_directory lib/cudalint)
set(doc_directory share/doc/cudalint)

set_target_properties(cudalint PROPERTIES INSTALL_RPATH "$ORIGIN/../${private_directory}")
if(NOT CUDALINT_STATIC_LLVM)
  set_property(TARGET cudalint APPEND PROPERTY INSTALL_RPATH ${LLVM_LIBRARY_DIR})
endif()
install(TARGETS cudalint RUNTIME DESTINATION bin)

file(REAL_PATH ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include clang_headers)
install(DIRECTORY ${clang_headers}/ DESTINATION ${private_directory}/clang/${LLVM_VERSION_MAJOR}/include)
install(FILES ${z3_library} DESTINATION ${private_directory})

install(FILES cmake/cudalintConfig.cmake DESTINATION share/cmake/cudalint)
install(FILES LICENSE NOTICE README.md DESTINATION ${doc_directory})
install(DIRECTORY docs DESTINATION ${doc_directory})

# Z3's wheel has no licence text. Debian's LLVM brings Debian's Z3 along, which has it.
set(libraries llvm z3 yaml-cpp zlib zstd libstdc++)
set(packages llvm-${LLVM_VERSION_MAJOR}-dev libz3-4 libyaml-cpp-dev zlib1g-dev libzstd-dev libstdc++6)
foreach(library package IN ZIP_LISTS libraries packages)
  file(REAL_PATH /usr/share/doc/${package}/copyright licence)
  if(EXISTS ${licence})
    install(FILES ${licence} DESTINATION ${doc_directory}/licenses RENAME ${library}.txt)
  else()
    message(STATUS "No licence text found for ${library}; add it before you pass a package on")
  endif()
endforeach()
