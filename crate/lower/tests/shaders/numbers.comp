#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { vec4 singles; dvec3 doubles; f16vec3 halves; int64_t wide; int8_t byte; };

void main() {
    singles = vec4(0.1, -0.0, 1e-42, -1.0 / 0.0);
    doubles = dvec3(0.1lf, 1e300lf, 1e-310lf);
    halves = f16vec3(0.1hf, 6e-8hf, 1.0hf / 0.0hf);
    byte = int8_t(-3);
    wide = -5000000000l;
}
