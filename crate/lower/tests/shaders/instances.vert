#version 460
#pragma STDGL invariant(all)
const vec2 CORNERS[3] = vec2[](vec2(0), vec2(2, 0), vec2(0, 2));

void main() {
    gl_Position = vec4(CORNERS[gl_VertexID], gl_InstanceID, 1);
}
