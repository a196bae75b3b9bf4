c_compiler: [gcc]
c_compiler_version: ["13"]
# One library is loaded into nvcc's own tools, so it must ask little of the system's glibc.
c_stdlib: [sysroot]
c_stdlib_version: ["2.28"]
