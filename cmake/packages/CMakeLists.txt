# Puts an installed tree, CUDALINT_TREE, into the wheel, the .deb and the tarball. It compiles nothing.
cmake_minimum_required(VERSION 3.25)
project(cudalint VERSION ${SKBUILD_PROJECT_VERSION} LANGUAGES NONE)

install(DIRECTORY ${CUDALINT_TREE}/ DESTINATION . USE_SOURCE_PERMISSIONS)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Static analyzer and linter for CUDA C++")
set(CPACK_PACKAGE_DESCRIPTION "Finds races, overruns and slow memory accesses in CUDA kernels, without a GPU.")
set(CPACK_PACKAGE_CONTACT "The cudalint project")
set(CPACK_PACKAGE_FILE_NAME cudalint-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
# dpkg-shlibdeps would name the versions of the machine that builds.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.28), libgcc-s1 | libgcc1, libstdc++6 (>= 4.8)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++ | libstdc++-dev")
include(CPack)
