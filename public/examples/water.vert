#version 300 es
// The tabs are one program. Rename `surface` here,
// and linking says that the fragment shader misses
// it.
#include "waves.glsl"

uniform mat4 viewProjection;
in vec2 grid;
out vec3 surface;

void main() {
    surface = vec3(grid.x, height(grid), grid.y);
    gl_Position = viewProjection * vec4(surface, 1.0);
}
