#version 320 es
struct Surface { vec2 at; float weight; };
in vec4 position;
out Shading { flat ivec2 ids; mat2x3 frame; } shading;
out Surface surface;
out vec2 place[2];
flat out int vertex;
out float unread;

void main() {
    shading.ids = ivec2(-3, gl_InstanceID);
    shading.frame = mat2x3(1, 2, 3, 4, 5, 6);
    surface = Surface(vec2(7, 8), 10.0);
    place = vec2[](position.xy, vec2(gl_VertexID == 1, gl_VertexID == 2));
    vertex = 4;
    unread = 1.0;
    gl_Position = position;
}
