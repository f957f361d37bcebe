#version 300 es
struct Surface { vec2 at; float weight; };
in vec4 position;
uniform highp sampler2D heights;
out Surface surface;
out vec2 unread, corner;
flat out ivec2 ids;
void main() {
    unread = vec2(7, 8);
    surface = Surface(unread, texture(heights, vec2(0.4375, 0.1875)).x);
    corner = vec2(gl_VertexID == 1, gl_VertexID == 2);
    ids = ivec2(-3, gl_InstanceID);
    gl_Position = position;
}
