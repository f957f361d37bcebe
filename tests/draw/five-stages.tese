#version 450
layout(triangles, equal_spacing, ccw) in;
in vec2 controlAt[];
patch in float idSum;
out vec3 evaluated;

void main() {
    evaluated = vec3(mat3x2(controlAt[0], controlAt[1], controlAt[2]) * gl_TessCoord, idSum);
    gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
}
